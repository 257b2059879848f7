"""Marks one student's answers against the lecturer's lesson. See docs/homework.md."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any

import msgspec
import numpy as np
from msgspec import structs

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.progress import Cancelled, checkpoint, watched_by, work_time
from playground.core.text import quoted
from playground.engine.experiment import Display, Experiment
from playground.lessons.challenges import Verdict, judge
from playground.lessons.course import shipped_lessons
from playground.lessons.homework.answer_files import SavedAnswer, SavedAnswers
from playground.lessons.homework.answers import StepAnswers
from playground.lessons.homework.identity import OWN, Outline, digest, lesson_id, paired, summary_of
from playground.lessons.homework.personal import seeds_for, varied
from playground.lessons.homework.storage import Book
from playground.lessons.homework.submissions import rebuilt
from playground.lessons.lesson import Lesson

MOST_SECONDS = 10.0  # for one student's attempts at one challenge
_MOST_JUDGED = 10  # where there is no limit to the attempts


@dataclass(frozen=True)
class StepMark:
    choice: int | None = None
    right: bool = False
    written: str = ""
    result: str = ""  # of a challenge
    attempts: int = 0
    values: tuple[float, ...] = ()  # of the attempt that counts, for each goal
    note: str = ""
    applies: bool = True  # False: it was answered about other data, or another question


class _TooSlow(Cancelled):
    pass


@contextmanager
def _time_limit() -> Iterator[None]:
    outer, deadline = copy_context(), work_time() + MOST_SECONDS

    def watch(done: float | None) -> None:
        outer.run(checkpoint)
        if work_time() > deadline:
            raise _TooSlow

    with watched_by(watch), np.errstate(all="ignore"):
        yield


def _alike(then: Outline, now: Outline) -> bool:
    """Whether the question reads much the same."""
    old, new = (sorted(" ".join(each.wording)[:600].split()) for each in (then, now))
    return then.wording == now.wording or SequenceMatcher(None, old, new).ratio() > 0.5


class Marker:
    """Students with the same data and the same answer share one verdict."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson, self._id = lesson, lesson_id(lesson)
        self._shared = Book.blank(lesson, "")
        self._verdicts: dict[str, Verdict] = {}

    @property
    def outlines(self) -> tuple[Outline, ...]:
        return self._shared.answers.outlines

    def why_not_its(self, answers: SavedAnswers) -> str:
        """Why these are answers to another lesson, or "" if they are to this one."""
        pairs = paired(answers.outlines, self.outlines)
        if answers.lesson == self._id:
            return "" if pairs else tr("They are to a version of this lesson with other steps.")
        title = quoted(answers.title, 80)
        # A lesson that has no id goes by its title, in which a typo may have been mended.
        if pairs and answers.lesson.startswith(OWN) and self._id.startswith(OWN):
            both = [(answers.outlines[then], self.outlines[now]) for now, then in pairs.items()]
            if all(then.matches(now) and _alike(then, now) for then, now in both):
                return ""
        if shipped := shipped_lessons().get(answers.lesson):
            title = quoted(shipped.title, 80)
            return tr("They are to the built-in lesson {title}.", title=title)
        if answers.lesson.startswith(OWN):
            return tr("They are to another lesson file, with the title {title}.", title=title)
        return tr(
            "They are to the homework {title}. Mark them with the LECTURER ONLY file "
            "that was saved when that was set.",
            title=title,
        )

    def marks(self, answers: SavedAnswers) -> dict[int, StepMark]:
        """For each step that asks something."""
        seeds = seeds_for(self.lesson, answers.student)
        starts = {n: varied(self._shared.start(n), seed) for n, seed in seeds.items()}
        outlines = (
            structs.replace(each, data=summary_of(starts[n].data)) if n in starts else each
            for n, each in enumerate(self.outlines)
        )
        asked = structs.replace(self._shared.answers, outlines=tuple(outlines))
        given, places, marks = asked.applying(answers), asked.places_in(answers), {}
        for index, outline in enumerate(self.outlines):
            if not any(outline.form):
                continue
            if index not in given:
                note = tr("It was answered about other data, or was another question.")
                marks[index] = StepMark(result="other-data", note=note, applies=False)
                continue
            mark = self._question(index, given[index])
            then = answers.outlines[places[index]]
            if self._id not in shipped_lessons() and not _alike(then, outline):
                mark = replace(mark, note=tr("The student saw the question in other words."))
            if outline.challenge:
                start = starts.get(index) or self._shared.start(index)
                mark = self._challenge(index, start, given[index], mark)
            marks[index] = mark
        return marks

    def _question(self, index: int, given: StepAnswers[Any]) -> StepMark:
        if (question := self.lesson.steps[index].question) is None:
            return StepMark()
        choice = given.choice if given.choice in range(len(question.choices)) else None
        written = given.written * question.written
        if given.peeked and (choice is not None or written):
            return StepMark(choice, False, written, note=tr("The answer had been revealed first."))
        return StepMark(choice, choice == question.answer, written)

    def _challenge(
        self,
        index: int,
        start: Experiment,
        given: StepAnswers[SavedAnswer],
        mark: StepMark,
    ) -> StepMark:
        """It is solved if any attempt that was allowed solves it. If none does, the last counts."""
        commits = given.commits[: given.unaided] if given.solution_seen else given.commits
        allowed = self.lesson.homework.attempts if self.lesson.homework else 0
        commits = commits[:allowed] if allowed else commits[-_MOST_JUDGED:]
        mark = replace(mark, attempts=len(given.commits))
        verdicts = []
        try:
            with _time_limit():
                for commit in reversed(commits):
                    verdicts.append(self._verdict(index, start, commit))
                    if verdicts[-1].solved:
                        break
        except _TooSlow:
            note = tr(
                "Fitting it took over {seconds:g} s. Open it to judge it.", seconds=MOST_SECONDS
            )
            return replace(mark, result="too-slow", note=note)
        if not verdicts:
            return replace(mark, result="solution-seen" if given.solution_seen else "no-attempt")
        verdict = verdicts[-1] if verdicts[-1].solved else verdicts[0]
        result = "solved" if verdict.solved else "broke-rule" if verdict.broken else "unsolved"
        values = tuple(outcome.value for outcome in verdict.outcomes)
        return replace(mark, result=result, values=values, note=verdict.broken or mark.note)

    def _verdict(self, index: int, start: Experiment, sent: SavedAnswer) -> Verdict:
        bare = structs.replace(sent.experiment, display=Display(), pins=(), shelf=(), kernel=None)
        answer = SavedAnswer(bare, sent.same_points)
        key = digest(msgspec.json.encode([index, summary_of(start.data), answer]).decode())
        if key not in self._verdicts:
            step = self.lesson.steps[index]
            rules = step.rules(start)
            assert step.challenge is not None and rules is not None
            try:
                self._verdicts[key] = judge(step.challenge, rules, rebuilt(start, answer))
            except PlaygroundError as fault:
                self._verdicts[key] = Verdict(broken=str(fault))
        return self._verdicts[key]
