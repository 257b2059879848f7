"""The lesson in progress: its text, its question or challenge, and the way on."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from playground.core.messages import tr
from playground.engine.experiment import Experiment, new_origin
from playground.files.work import same_points
from playground.lessons.challenges import judge
from playground.lessons.course import shipped_lessons
from playground.lessons.lesson import Lesson, Step, revealed
from playground.lessons.quotes import filled
from playground.lessons.setups import set_up
from playground.ui.state.settings import keep_progress
from playground.ui.state.store import Store
from playground.ui.widgets.basic import (
    WrappedButton,
    boxed,
    column,
    configured,
    icon_button,
    label,
    push_button,
    row,
)
from playground.ui.workers.file_tasks import FileTasks
from playground.ui.workers.studies import StudyRunner


@dataclass(frozen=True)
class _Page:
    """A step, with the engine's figures in its text."""

    start: Experiment
    after: Experiment  # the reveal
    text: str
    ask: str
    reveal: str

    @classmethod
    def of(cls, lesson: Lesson, index: int) -> "_Page":
        step, start = lesson.steps[index], lesson.start(index)
        ask, reveal = (step.question.ask, step.question.reveal) if step.question else ("", "")
        after = revealed(step, start)
        text = filled(step.text, start)
        return cls(start, after, text, filled(ask, start), filled(reveal, after))


def _replaced_by(now: Experiment, new: Experiment) -> Experiment:
    """Other points are another piece of work, so that the student's own are kept."""
    return replace(new, origin=now.origin if same_points(now.data, new.data) else new_origin())


class LessonPanel(QFrame):
    play_wanted = Signal()

    def __init__(self, store: Store, file_tasks: FileTasks, checker: StudyRunner) -> None:
        super().__init__()
        configured(self, objectName="lesson", visible=False)
        self._store, self._file_tasks, self._checker = store, file_tasks, checker
        self.lesson: Lesson | None = None
        self.index = 0
        self._page: _Page | None = None
        self._guesses: dict[int, int | None] = {}  # by step; None where it was just revealed
        self._left: dict[int, Experiment] = {}  # each step as the student left it
        self._hinted = False
        self.place = label(name="help", wrap=True)
        self.heading = label(name="title", wrap=True)
        self.verdict = label(name="verdict", wrap=True)
        self.text = label(name="prose", wrap=True)
        self.choices = [WrappedButton(partial(self._answer, index)) for index in range(4)]
        self._help = push_button(tr("Hint"), self._help_out)
        self._back = push_button(tr("◀ Back"), partial(self.advance, -1), tr("Page Up"))
        self._next = push_button("", partial(self.advance, 1), tr("Page Down"))
        configured(self._next, accessibleName=tr("Next"), objectName="primary")
        reset = icon_button(store, tr("Reset this step"), "restore", self._reset)
        leave = icon_button(store, tr("Leave the lesson"), "close", self.leave)
        top = row(self.place, reset, leave, spacing=0)
        top.setStretch(0, 1)
        story = column(top, self.heading, self.text, *self.choices, spacing=5)
        self.setLayout(column(story, row(self._help, None), self.verdict, spacing=5, margin=10))
        # The window puts these under the column, where they stay in one place from step to step.
        self.buttons = boxed(row(self._back, self._next, margin=8), "pager")
        self.buttons.hide()

        store.reported.connect(self._check)
        store.adjusted.connect(self._name_next)
        checker.updated.connect(self._show_verdict)

    @property
    def _step(self) -> Step:
        return self.lesson.steps[self.index] if self.lesson else Step()

    @property
    def _asking(self) -> bool:
        return self._step.question is not None and self.index not in self._guesses

    def start(self, lesson: Lesson, index: int = 0) -> None:
        self._go(lesson, index, afresh=True)

    def leave(self) -> None:
        if self.lesson is not None:
            self._file_tasks.cancel()
            self.lesson = self._page = None
            self.hide()
            self._store.come_back()

    def _following(self) -> Lesson | None:
        course = list(shipped_lessons().values())
        later = [after for own, after in pairwise(course) if own is self.lesson]
        return next(iter(later), None)

    @property
    def _unplayed(self) -> bool:
        """Whether the step opens on an animation that is still at its start."""
        now = self._store.experiment
        at_start = self._page is not None and now == self._page.start and 0 in (now.step, now.fold)
        return at_start and self._step.question is None

    def advance(self, by: int) -> None:
        """As on a slide, forward first reveals an answer or plays an animation."""
        if self.lesson is None or self._file_tasks.worker.busy:  # a second press would skip a step
            return
        if by > 0 and self._asking:
            self._answer(None)
        elif by > 0 and self._unplayed:
            self.play_wanted.emit()
        elif by < 0 and self.index in self._guesses:
            self._reset()
        elif 0 <= self.index + by < len(self.lesson.steps):
            self._go(self.lesson, self.index + by)
        elif by > 0:
            keep_progress(self.lesson, len(self.lesson.steps))
            if following := self._following():
                self.start(following)
            else:
                self.leave()

    def _controls(self) -> tuple[str, ...] | None:
        step = self._step
        also = step.question.also if step.question and not self._asking else ()
        return None if step.controls is None else (*step.controls, *also)

    def _go(self, lesson: Lesson, index: int, afresh: bool = False) -> None:
        def show(page: _Page) -> None:
            self._checker.expect(None, None)  # the last step's verdict says nothing of this one
            self._left[self.index] = self._store.experiment
            if afresh:
                self._guesses, self._left = {}, {}
            self.lesson, self.index, self._page, self._hinted = lesson, index, page, False
            self._store.visit(self._left.get(index, page.start), self._controls())
            keep_progress(lesson, index)
            self._refresh()
            self.show()

        def failed(why: str) -> None:
            text = tr("Step {number} of the lesson cannot be shown.", number=index + 1)
            self._store.refuse(f"{text} {why}")

        page = partial(_Page.of, lesson, index)
        self._file_tasks.run(tr("Setting up the step…"), page, show, failed)

    def _reset(self) -> None:
        if (page := self._page) is not None:
            self._guesses.pop(self.index, None)
            self._store.apply(_replaced_by, page.start)
            self._store.set_focus(self._controls())
            self._refresh()

    def _answer(self, guess: int | None) -> None:
        if self._page is not None and self._asking:
            self._guesses[self.index], page = guess, self._page
            if page.after is not page.start:
                self._store.apply(_replaced_by, page.after)
            self._store.set_focus(self._controls())
            self._refresh()

    def _help_out(self) -> None:
        challenge, page = self._step.challenge, self._page
        solution = challenge and (self._hinted or not challenge.hint) and challenge.solution
        if page and solution:
            self._store.apply(lambda now: _replaced_by(now, set_up(page.start, solution)))
        self._hinted = True
        self._refresh()

    def _prose(self, asking: bool, hinted: bool) -> str:
        page, step = self._page, self._step
        assert page is not None
        if step.question:
            return f"{page.text} {page.ask}".strip() if asking else page.reveal or page.text
        if hinted and step.challenge and step.challenge.hint:
            return " ".join([page.text, tr("Hint: {hint}", hint=step.challenge.hint)])
        return page.text

    def _refresh(self) -> None:
        if self.lesson is None or self._page is None:
            return
        step, count = self._step, len(self.lesson.steps)
        place = tr("{number} of {count}", number=self.index + 1, count=count)
        self.place.setText(" · ".join([self.lesson.title, place.replace(" ", "\u00a0")]))
        self.heading.setText(step.title)
        self.text.setText(self._prose(self._asking, self._hinted))
        choices = step.question.choices if step.question else ()
        for index, button in enumerate(self.choices):
            button.setVisible(index < len(choices))
            if step.question and index < len(choices):
                right = index == step.question.answer
                guessed = self._guesses.get(self.index) == index
                mark = "" if self._asking else "✓ " if right else "✗ " if guessed else ""
                button.show_text(mark + choices[index])
                button.setEnabled(self._asking or bool(mark))
        challenge = step.challenge
        hints = bool(challenge and challenge.hint and not self._hinted)
        self._help.setText(tr("Hint") if hints else tr("Show a solution"))
        self._help.setVisible(hints or bool(challenge and challenge.solution))
        self._back.setEnabled(self.index > 0 or self.index in self._guesses)
        self._name_next()
        self._show_verdict()

    def _name_next(self) -> None:
        if self.lesson is not None:
            last = tr("Next lesson ▶") if self._following() else tr("Finish")
            onward = tr("Next ▶") if self.index < len(self.lesson.steps) - 1 else last
            answered = tr("Play ▶") if self._unplayed else onward
            self._next.setText(tr("Reveal ▶") if self._asking else answered)

    def _check(self) -> None:
        challenge, page, report = self._step.challenge, self._page, self._store.report
        rules = self._step.rules(page.start) if page else None
        if challenge is None or page is None or rules is None or report is None:
            self._checker.expect(None, None)
        elif not report.draft:
            self._checker.expect(page.start.origin, report.experiment)
            self._checker.ask(lambda: [judge(challenge, rules, report.experiment, report)])

    def _show_verdict(self) -> None:
        verdict = self._checker.answer if self._step.challenge else None
        solved = bool(verdict and verdict.solved)
        if solved and self.lesson and self.index == len(self.lesson.steps) - 1:
            keep_progress(self.lesson, len(self.lesson.steps))
        text = f"{'✓ ' * solved}{verdict.outcomes}" if verdict else ""
        configured(self.verdict, text=text, solved=solved)
        self.verdict.setVisible(self._step.challenge is not None)
        self.style().polish(self.verdict)
