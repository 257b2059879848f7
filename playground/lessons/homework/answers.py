"""What a student has done in a lesson."""

import time
from collections.abc import Callable
from typing import Annotated, Any, Generic, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from playground.core.messages import tr, trn
from playground.core.text import listed
from playground.files.experiments.saved_data import Count
from playground.lessons.course import translated
from playground.lessons.homework.identity import Outline, lesson_id, outlines_of, paired
from playground.lessons.lesson import MAX_STEPS, Lesson

MAX_NAME = 100
E = TypeVar("E")  # an Experiment, or its saved form
F = TypeVar("F")


class StepAnswers(Struct, Generic[E], frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    seen: bool = False
    revealed: bool = False
    choice: Count | None = None  # the first that was made
    peeked: bool = False  # whether the answer was revealed before that
    written: str = ""
    hinted: bool = False
    solution_seen: bool = False
    unaided: Count = 0  # how many commits came before the solution was seen
    commits: tuple[E, ...] = ()
    left: E | None = None  # the experiment as the student left it

    @property
    def answered(self) -> bool:
        return self.choice is not None or bool(self.written or self.commits)

    def noted(self, **changes: Any) -> "StepAnswers[E]":
        if self.choice is not None:
            changes.pop("choice", None)
        if self.solution_seen:
            changes.pop("solution_seen", None)
        elif changes.get("solution_seen"):
            changes["unaided"] = len(self.commits)
        return replace(self, **changes)

    def after(self, older: "StepAnswers[E]") -> "StepAnswers[E]":
        """With whatever only an older copy has. Neither a choice nor an attempt is given back."""
        solver = older if older.solution_seen else self
        return StepAnswers(
            self.seen or older.seen,
            self.revealed or older.revealed,
            self.choice if older.choice is None else older.choice,
            older.peeked or (self.peeked and older.choice is None),
            self.written or older.written,
            self.hinted or older.hinted,
            solver.solution_seen,
            solver.unaided,
            max(self.commits, older.commits, key=len),
            self.left or older.left,
        )


class Answers(Struct, Generic[E], frozen=True, forbid_unknown_fields=True, kw_only=True):
    student: Annotated[str, Meta(max_length=MAX_NAME)]
    lesson: Annotated[str, Meta(max_length=100)]  # its id
    title: str = ""
    changed: Annotated[float, Meta(ge=0, le=3e10)] = 0.0  # in seconds since 1970
    step: Count = 0  # the one on show
    finished: bool = False
    outlines: Annotated[tuple[Outline, ...], Meta(max_length=MAX_STEPS)]
    steps: Annotated[tuple[StepAnswers[E], ...], Meta(min_length=1, max_length=MAX_STEPS)]

    def with_step(self, index: int, step: StepAnswers[E]) -> "Answers[E]":
        steps = *self.steps[:index], step, *self.steps[index + 1 :]
        return replace(self, steps=steps, changed=time.time())

    def converted(self, convert: Callable[[int, E], F]) -> "Answers[F]":
        """With each experiment in another form. `convert` is also given its step's index."""
        answers: Any = self
        steps = (
            replace(
                step,
                commits=tuple(convert(index, each) for each in step.commits),
                left=step.left and convert(index, step.left),
            )
            for index, step in enumerate(answers.steps)
        )
        return replace(answers, steps=tuple(steps))

    def places_in(self, other: "Answers[Any]") -> dict[int, int]:
        """For these steps, those of `other` that asked the same thing about the same data."""
        pairs = paired(other.outlines, self.outlines).items()
        return {own: its for own, its in pairs if self.outlines[own].matches(other.outlines[its])}

    def applying(self, other: "Answers[F]") -> dict[int, StepAnswers[F]]:
        """What `other` says to these steps. A choice follows its words, if those have moved."""
        found = {}
        for own, its in self.places_in(other).items():
            step, now = other.steps[its], self.outlines[own].wording[1:]
            words = dict(enumerate(other.outlines[its].wording[1:]))
            chosen = None if step.choice is None else words.get(step.choice)
            found[own] = replace(step, choice=now.index(chosen)) if now.count(chosen) == 1 else step
        return found

    def merged(self, other: "Answers[E]") -> "Answers[E]":
        """With all in `other` that still applies."""
        steps, is_newer = list(self.steps), other.changed > self.changed
        for own, theirs in self.applying(other).items():
            steps[own] = theirs.after(steps[own]) if is_newer else steps[own].after(theirs)
        return replace(
            self,
            steps=tuple(steps),
            step=min(other.step, len(steps) - 1) if is_newer else self.step,
            finished=self.finished or other.finished,
            changed=max(self.changed, other.changed),
        )

    def left_out_of(self, other: "Answers[Any]") -> list[int]:
        """The steps with answers that do not apply to `other`."""
        kept = other.places_in(self).values()
        return [n for n, step in enumerate(self.steps) if step.answered and n not in kept]

    def unanswered(self) -> list[int]:
        return [
            index
            for index, (asked, step) in enumerate(zip(self.outlines, self.steps, strict=True))
            if (asked.choices and step.choice is None and not step.peeked)
            or (asked.written and not step.written.strip())
            or (asked.challenge and not step.commits)
        ]


def gaps_in_words(answers: Answers[Any]) -> str:
    """Which steps are unanswered, and how to answer them. Empty if none is."""
    if not (gaps := answers.unanswered()):
        return ""
    texts = [
        trn(
            "Step {steps} is still unanswered.",
            "Steps {steps} are still unanswered.",
            len(gaps),
            steps=listed((str(index + 1) for index in gaps), 30),
        )
    ]
    if any(answers.outlines[index].challenge for index in gaps):
        texts.append(tr("A challenge counts only once you press Commit."))
    if any(answers.steps[index].peeked and answers.steps[index].revealed for index in gaps):
        texts.append(tr("Where the answer is revealed, Back asks the question again."))
    return " ".join(texts)


def blank_answers(lesson: Lesson, student: str) -> Answers[Any]:
    """`lesson` has the student's own data."""
    lesson = translated(lesson, "en")  # so that the file is the same in every language
    return Answers(
        student=student,
        lesson=lesson_id(lesson),
        title=lesson.title,
        outlines=outlines_of(lesson),
        steps=(StepAnswers(),) * len(lesson.steps),
    )
