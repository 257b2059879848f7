"""A step made ready to show. All of this runs on a worker."""

from dataclasses import dataclass, replace

from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment
from playground.lessons.lesson import Lesson, Question, Step, revealed
from playground.lessons.quotes import filled, has_quotes


def texts_of(step: Step) -> list[str]:
    question, challenge = step.question or Question(""), step.challenge
    texts = [step.text, question.ask, *question.choices, question.reveal]
    return texts + ([challenge.hint, challenge.debrief] if challenge else [])


@dataclass(frozen=True)
class Words:
    """A step's texts, with the engine's figures in them."""

    text: str = ""
    ask: str = ""
    choices: tuple[str, ...] = ()
    reveal: str = ""
    hint: str = ""
    debrief: str = ""

    def asked_as(self, before: "Words") -> "Words":
        return replace(self, text=before.text, ask=before.ask, choices=before.choices)


@dataclass(frozen=True, eq=False)
class Page:
    step: Step
    start: Experiment
    after: Experiment  # the reveal
    solution: Experiment | None

    @classmethod
    def of(cls, lesson: Lesson, index: int) -> "Page":
        step, start = lesson.steps[index], lesson.start(index)
        solution = step.challenge.solution_from(start) if step.challenge else None
        return cls(step, start, revealed(step, start), solution)

    @property
    def quotes_figures(self) -> bool:
        return any(map(has_quotes, texts_of(self.step)))

    @property
    def reveals_other_points(self) -> bool:
        return self.after.data != self.start.data

    def words(self, shown: Report | None = None) -> Words:
        question, challenge = self.step.question or Question(""), self.step.challenge
        return Words(
            filled(self.step.text, self.start, shown),
            filled(question.ask, self.start, shown),
            tuple(filled(choice, self.start, shown) for choice in question.choices),
            filled(question.reveal, self.after, shown),
            filled(challenge.hint, self.start, shown) if challenge else "",
            filled(challenge.debrief, self.start, shown) if challenge else "",
        )
