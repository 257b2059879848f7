"""What the engine has to say in a step: the figures in its text, and how its goals stand."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from playground.engine.evaluate import Report
from playground.lessons.challenges import Verdict, judge
from playground.ui.lessons.page import Words
from playground.ui.lessons.step import Phase
from playground.ui.lessons.story import Story
from playground.ui.state.store import Store
from playground.ui.workers.studies import StudyRunner


@dataclass(frozen=True)
class _Found:
    words: Words
    verdict: Verdict | None


class Reading(QObject):
    updated = Signal()

    def __init__(self, store: Store, story: Story, runner: StudyRunner) -> None:
        super().__init__()
        self._store = store
        self._story = story
        self._runner = runner
        story.changed.connect(self._ask)
        store.reported.connect(self._ask)
        runner.updated.connect(self.updated)

    @property
    def words(self) -> Words:
        step, found = self._story.step, self._runner.answer
        return found.words if found else step.words if step else Words()

    @property
    def verdict(self) -> Verdict | None:
        return self._runner.answer.verdict if self._runner.answer else None

    @property
    def failure(self) -> str:
        return self._runner.notice.text if self._runner.notice else ""

    def _is_current(self, report: Report) -> bool:
        """Under the hand the picture may lag, and the text goes with the picture."""
        store = self._store
        return not report.draft and (store.in_gesture or report.experiment == store.experiment)

    def _ask(self) -> None:
        step, report = self._story.step, self._store.report
        if step is None or not (step.page.step.challenge or step.page.quotes_figures):
            self._runner.expect(None, None)
            return
        page, rules, phase = step.page, step.rules, step.phase
        topic = page, phase, step.asking
        if report is None or not self._is_current(report):
            self._runner.expect(topic, None)
            return

        # The question stays on show, and is still about the points that it was asked of.
        asked = step.words if step.notes.revealed and page.reveals_other_points else None

        def find() -> list[_Found]:
            challenge, verdict = page.step.challenge, None
            if challenge and rules:
                committed = phase is not Phase.OPEN
                verdict = judge(challenge, rules, report.experiment, report, committed)
            words = page.words(report)
            return [_Found(words.asked_as(asked) if asked else words, verdict)]

        self._runner.expect(topic, (report.experiment.fit_key(), report.experiment.guess))
        self._runner.ask(find)
