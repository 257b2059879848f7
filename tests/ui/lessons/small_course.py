"""Lessons for the window's tests, with one step of each kind."""

from playground.lessons.challenges import Challenge, Goal
from playground.lessons.course import ShippedLesson
from playground.lessons.lesson import Illustration, Lesson, Question, Step
from playground.lessons.setups import Setup

SINE = Setup(data="sine", model="polynomial", set={"degree": 3})
FIGURES = Step(
    "Figures",
    "At degree 3 it is {train_error}, and now {train_error now}.",
    controls=("degree",),
    setup=SINE,
)
CHOICE = Step(
    "A choice",
    "Ten points.",
    controls=("degree",),
    setup=SINE,
    question=Question(
        "What of degree 9?",
        "The test error is {test_error}.",
        ("Both lower", "Only **one** lower", "Both higher"),
        answer=1,
        then=Setup(set={"degree": 9}),
    ),
)
WRITTEN = Step(
    "In words", controls=(), setup=SINE, question=Question("Why?", "Because.", written=True)
)
CHALLENGE = Step(
    "Challenge",
    "Mend it.",
    controls=("degree",),
    setup=Setup(data="sine", model="polynomial", set={"degree": 9}),
    challenge=Challenge(
        (Goal("test_error", below=0.4), Goal("degree", below=6)),
        keep=("points",),
        hint="Go lower.",
        debrief="Fewer bends.",
        solution=Setup(set={"degree": 3}),
    ),
)
PICTURE = Step("A picture", "Look.", Illustration("Nothing"), controls=())
_START = {"centers": [[-0.9, 0.8], [-0.6, 0.9], [0.9, 0.9]]}
RUN = Step(
    "A run",
    "J is {objective now}.",
    controls=("player",),
    setup=Setup(data="blobs", model="kmeans", test_share=0, set=_START, step=0),
)
LONG_RUN = Step(
    "A long run",
    controls=("player",),
    setup=Setup(data="sine", model="network-regression", set={"epochs": 100}, step=0),
)
FOLDS = Step("Folds", controls=("player",), setup=Setup(data="sine", model="polynomial", fold=0))
SEARCH = Step(
    "A search",
    controls=("chart",),
    setup=Setup(data="blobs", recipe={"size": 20}, model="knn", chart="kd-tree", chart_step=1),
)

COURSE = {
    title.lower(): ShippedLesson(title=title, description="About it.", cover=0, steps=steps)
    for title, steps in {
        "First": (FIGURES, CHOICE, WRITTEN, CHALLENGE),
        "Second": (RUN, PICTURE, FOLDS, SEARCH, CHOICE),
    }.items()
}


def begin(user, *steps, **fields):
    """Opens a lesson of these steps, and gives its column."""
    if fields.get("homework"):
        user.window.lesson.start(Lesson(title="Homework", steps=steps, **fields))
        prompt = user.window.notebook.prompt
        user.write("Your full name", "Ana", prompt).press("Start", prompt)
    else:
        user.window.lesson.start(Lesson(title="Trial", steps=steps, **fields))
    return user.wait().window.story
