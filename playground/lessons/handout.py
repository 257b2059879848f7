"""What a lesson's handout holds, with or without the answers. ui/export puts it on paper."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.progress import part
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Experiment
from playground.engine.headlines import title_of
from playground.lessons.challenges import Challenge, judge
from playground.lessons.glossary import glossary
from playground.lessons.homework.terms import is_handed_out
from playground.lessons.lesson import Illustration, Lesson, Question, Step, revealed
from playground.lessons.markup import escaped, known_terms_in
from playground.lessons.quotes import filled, has_quotes
from playground.lessons.rules import sealed, unsealed


@dataclass(frozen=True)
class Prose:
    text: str  # marked up
    style: Literal["title", "heading", "label", "text", "aside", "entry"] = "text"


@dataclass(frozen=True)
class Choice:
    text: str
    ticked: bool = False


@dataclass(frozen=True)
class Blank:
    lines: int  # to write on


@dataclass(frozen=True)
class Staged:
    """What an experiment has on its stage."""

    experiment: Experiment
    with_chart: bool  # whether the chart is on show too
    in_challenge: bool = False


class PageEnd:
    """The steps after a question build on its answer, so they are overleaf."""


Part = Prose | Choice | Blank | PageEnd | Staged | Illustration
Section = list[Part]  # which stays on one page, if it can


def sections_of(lesson: Lesson, answers: bool) -> Iterator[Section]:
    """The progress that it reports covers what is done with each section."""
    if answers and is_handed_out(lesson):
        raise PlaygroundError(tr("This is a student's copy of the lesson, so it has no answers."))
    secrets, terms = _Secrets(), set[str]()
    opening: Section = [Prose(escaped(lesson.title), "title")]
    if answers:
        opening.append(Prose(escaped(tr("With the answers")), "aside"))
    elif any(step.question or step.challenge for step in lesson.steps):
        opening += Prose(escaped(tr("Name")), "aside"), Blank(1)
    for index, step in enumerate(lesson.steps):
        with part(index, len(lesson.steps)):
            start = lesson.start(index)
            picture = _picture(step, start) if answers else secrets.picture(step, start)
            heading = Prose(escaped(f"{index + 1}. {step.title}"), "heading")
            text = Prose(_filled(step.text, start))
            sections = [[*opening, heading, text, picture, *_asked(step, start, answers)]]
            sections += _answered(step, start) if answers else ()
            for section in sections:
                texts = (each.text for each in section if isinstance(each, Prose | Choice))
                terms.update(*map(known_terms_in, texts))
                yield section
        opening = []
    entries = sorted(map(glossary().__getitem__, terms), key=lambda term: term.title.casefold())
    if entries:
        explained = (Prose(f"**{escaped(term.title)}.** {term.text}", "entry") for term in entries)
        yield [Prose(escaped(tr("Glossary")), "heading"), *explained]


class _Secrets:
    """A step may carry on from an earlier one's answer, and its picture must not tell that."""

    def __init__(self) -> None:
        self._revealed: list[Experiment] = []
        self._solutions: list[Experiment] = []
        self._tested: list[Experiment] = []  # the starts of challenges

    def picture(self, step: Step, start: Experiment) -> Part:
        told = start in self._revealed or start.fit_key() in self._solutions
        if step.challenge:
            self._tested.append(start)
            if (solution := step.challenge.solution_from(start)) is not None:
                self._solutions.append(solution.fit_key())
        if (after := revealed(step, start)) != start:
            self._revealed.append(after)
        if told and not (step.picture or step.challenge or step.question):
            return Prose(escaped(tr("The picture is left out, since it shows an answer.")), "aside")
        return _picture(step, start, any(start.data.has_rows_of(e.data) for e in self._tested))


def _picture(step: Step, start: Experiment, withheld: bool = False) -> Part:
    withheld |= step.challenge is not None
    shown = sealed(start) if withheld else start
    return step.picture or Staged(shown, _has_chart(step, False), withheld)


def _has_chart(step: Step, after: bool) -> bool:
    offered = step.offered(after)
    return offered is None or "chart" in offered


def _filled(text: str, about: Experiment, shown: Experiment | None = None) -> str:
    return filled(text, about, evaluate(shown or about)) if has_quotes(text) else text


def _label(text: str) -> Prose:
    return Prose(escaped(text), "label")


def _bullets(lines: list[str]) -> Prose:
    return Prose("\n".join(f"- {escaped(line[:1].upper() + line[1:])}" for line in lines))


def _asked(step: Step, start: Experiment, answers: bool) -> Iterator[Part]:
    if question := step.question:
        yield _label(tr("Question"))
        yield Prose(_filled(question.ask, start))
        for index, choice in enumerate(question.choices):
            yield Choice(_filled(choice, start), answers and index == question.answer)
        if not answers and (question.written or not question.choices):
            yield Blank(4 if question.written else 2)
    if step.challenge:
        yield _label(tr("Goals"))
        yield _bullets(_goals(step, step.challenge, start))
        if not answers:
            yield from (Prose(escaped(tr("Your settings, and why")), "aside"), Blank(2))
    if question and not (answers or question.written):
        yield from (Prose(escaped(tr("Answer before you turn the page.")), "aside"), PageEnd())


def _goals(step: Step, challenge: Challenge, start: Experiment) -> list[str]:
    """Each with its figure at the start, as the window lists them."""
    rules, lines = step.rules(start), [goal.text(start) for goal in challenge.goals]
    assert rules is not None
    with suppress(PlaygroundError):
        for index, found in enumerate(judge(challenge, rules, start, committed=False).outcomes):
            if not math.isnan(found.value):
                lines[index] = tr("{goal} (now {score})", goal=found.goal, score=found.shown)
    return lines


def _answered(step: Step, start: Experiment) -> list[Section]:
    reveal = list(_reveal(step, step.question, start)) if step.question else []
    solution = list(_solution(step, step.challenge, start)) if step.challenge else []
    parts = (tr("Answer"), reveal), (tr("Solution"), solution)
    return [[_label(title), *section] for title, section in parts if section]


def _reveal(step: Step, question: Question, start: Experiment) -> Iterator[Part]:
    after = revealed(step, start)
    if question.reveal:
        yield Prose(_filled(question.reveal, after))
    if not step.picture and (after, _has_chart(step, True)) != (start, _has_chart(step, False)):
        yield Staged(after, _has_chart(step, True))


def _solution(step: Step, challenge: Challenge, start: Experiment) -> Iterator[Part]:
    solution, rules = challenge.solution_from(start), step.rules(start)
    if challenge.hint:
        yield Prose(tr("*Hint:* {hint}", hint=_filled(challenge.hint, start)))
    if solution is not None and rules is not None:
        solution = unsealed(solution)
        if solution.guess is None:  # or else it was made by hand, and the picture shows it
            yield Prose(f"**{escaped(title_of(solution))}**")
        outcomes = judge(challenge, rules, solution).outcomes
        yield _bullets([tr("{goal}: {score}", goal=o.goal, score=o.shown) for o in outcomes])
        yield Staged(solution, _has_chart(step, True))
    if challenge.debrief:
        yield Prose(_filled(challenge.debrief, unsealed(start), solution))
