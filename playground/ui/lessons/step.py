"""The step on show, and what the student does in it: answer, commit, try again."""

from dataclasses import replace
from enum import Enum, auto

from PySide6.QtCore import QObject, Signal

from playground.engine.experiment import Experiment, new_origin
from playground.files.work import same_points
from playground.lessons.homework.answers import StepAnswers
from playground.lessons.quotes import quoted_names
from playground.lessons.rules import Rules, sealed, unsealed
from playground.ui.homework.notebook import Notebook
from playground.ui.lessons.page import Page, Words
from playground.ui.state.store import Store


class Phase(Enum):
    OPEN = auto()
    COMMITTED = auto()
    SOLUTION = auto()  # the lecturer's is on show, in place of the committed answer


def _in_place_of(now: Experiment, new: Experiment) -> Experiment:
    """Other points are another piece of work, so that the student's own are kept."""
    return replace(new, origin=now.origin if same_points(now.data, new.data) else new_origin())


class OpenStep(QObject):
    changed = Signal()

    def __init__(
        self, store: Store, notebook: Notebook, index: int, page: Page, words: Words
    ) -> None:
        super().__init__()
        self._store = store
        self._notebook = notebook
        self.index = index
        self.page = page
        self.words = words  # as they are before any edit
        self.choice = self.notes.choice  # the latest. The notebook keeps the first
        # A committed answer is kept with its test points on show.
        left, spent = self.notes.left, notebook.attempts_left(index) == 0
        done = self.notes.commits and (spent or left is None or not left.display.hide_test)
        self.phase = Phase.COMMITTED if done else Phase.OPEN

    @property
    def notes(self) -> StepAnswers:
        return self._notebook.step(self.index)

    @property
    def asking(self) -> bool:
        return self.page.step.question is not None and not self.notes.revealed

    @property
    def is_answerable(self) -> bool:
        question = self.page.step.question
        return question is not None and bool(question.choices or question.written)

    @property
    def is_marked(self) -> bool:
        """Whether its answer counts. Then only the student's own answer leads to the reveal."""
        return self._notebook.reviewing or (self._notebook.is_homework and self.is_answerable)

    @property
    def opening(self) -> Experiment:
        return self.page.after if self.notes.revealed else self.page.start

    @property
    def rules(self) -> Rules | None:
        rules = self.page.step.rules(self.page.start)
        return rules and replace(rules, committed=not self.may_commit)

    @property
    def may_commit(self) -> bool:
        is_open = self.page.step.challenge is not None and self.phase is Phase.OPEN
        return is_open and not self._notebook.reviewing

    @property
    def may_try_again(self) -> bool:
        allowed = self._notebook.attempts_left(self.index) != 0 and not self._notebook.reviewing
        return self.phase is not Phase.OPEN and allowed

    @property
    def may_show_solution(self) -> bool:
        exists = self.page.solution is not None and not self._notebook.is_homework
        return exists and self.phase is Phase.COMMITTED

    def as_left(self) -> Experiment:
        if self.phase is Phase.OPEN:
            return self.notes.left or self.opening
        return unsealed(self.notes.commits[-1])

    @property
    def _quotes_validation(self) -> bool:
        step = self.page.step
        reveal = step.question.reveal if step.question and self.notes.revealed else ""
        return "cv_error" in quoted_names(step.text) + quoted_names(reveal)

    def show(self, experiment: Experiment) -> None:
        """It starts a new history, so that Undo cannot lead round a reveal or a commit."""
        self._store.end_gesture()
        offered = self.page.step.offered(self.notes.revealed)
        if offered is not None and self._quotes_validation:
            offered = *offered, "validation-score"
        if self._store.awaits_choice:  # only what the question may be about
            offered = tuple(name for name in offered or () if name in ("chart", "inside"))
        self._store.visit(experiment, offered, self.rules)
        self.changed.emit()

    def keep(self) -> None:
        """Notes the experiment on show, unless it is only the step's own."""
        if self.phase is Phase.OPEN and not self._store.in_gesture:
            now = self._store.experiment
            left = None if now == self.opening and not self.notes.commits else now
            if left is not self.notes.left:
                self._notebook.note(self.index, left=left)

    def _show_instead(self, new: Experiment) -> None:
        self.show(_in_place_of(self._store.experiment, new))

    def reveal(self, choice: int | None = None) -> None:
        self.choice = choice
        page, notes, question = self.page, self.notes, self.page.step.question
        chosen = choice is not None or notes.choice is not None
        answered = chosen if question and question.choices else bool(notes.written.strip())
        peeked = notes.peeked or (self.is_answerable and not answered)
        self._notebook.note(self.index, revealed=True, choice=choice, peeked=peeked)
        self._show_instead(self._store.experiment if page.after is page.start else page.after)

    def ask_again(self, before: Experiment) -> None:
        self._notebook.note(self.index, revealed=False)
        self._show_instead(self._store.experiment if self.page.after is self.page.start else before)

    def write(self, text: str) -> None:
        if self.asking:
            self._notebook.note(self.index, written=text)

    def reset(self) -> None:
        if self.notes.revealed and not self.is_marked:
            self.ask_again(self.page.start)
        if self.phase is Phase.OPEN:
            self._store.apply(_in_place_of, self.opening)

    def hint(self) -> None:
        self._notebook.note(self.index, hinted=True)
        self.changed.emit()

    def commit(self) -> None:
        if self.may_commit:
            self._store.end_gesture()
            answer, self.phase = self._store.experiment, Phase.COMMITTED
            self._notebook.commit(self.index, answer)
            self._notebook.note(self.index, left=unsealed(answer))
            self.show(unsealed(answer))

    def try_again(self) -> None:
        if self.may_try_again:
            self.phase = Phase.OPEN
            self._show_instead(sealed(self.notes.commits[-1]))

    def show_solution(self) -> None:
        if self.may_show_solution and self.page.solution is not None:
            self.phase = Phase.SOLUTION
            self._notebook.note(self.index, solution_seen=True)
            self._show_instead(unsealed(self.page.solution))
