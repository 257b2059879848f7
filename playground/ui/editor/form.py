"""The fields of the step in hand. An edit changes its own field, and leaves the rest."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLineEdit, QScrollArea

from playground.core.messages import tr
from playground.ui.editor.challenge import ChallengeFold
from playground.ui.editor.controls import ControlsFold
from playground.ui.editor.draft import Draft
from playground.ui.editor.measuring import Measures
from playground.ui.editor.parts import Fold
from playground.ui.editor.picture import PictureFold
from playground.ui.editor.question import QuestionFold
from playground.ui.editor.states import States
from playground.ui.editor.text import TextTools
from playground.ui.state.document import Document
from playground.ui.widgets.basic import boxed, column, configured
from playground.ui.workers.worker import Gate


class StepForm(QScrollArea):
    def __init__(self, document: Document, draft: Draft, states: States, gate: Gate) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        store = document.store
        self._draft = draft
        self._place: object = None
        self.measures = Measures(store, gate)
        self.tools = tools = TextTools(store, states, self.measures, gate)
        self.title = configured(QLineEdit(placeholderText=tr("Step title")), objectName="strong")
        self.title.setAccessibleName(tr("Step title"))
        self.title.textEdited.connect(lambda text: draft.change_step("title", title=text))
        self.prose = tools.field(
            tr("Step text"),
            tr("One idea, in a few sentences"),
            lambda text: draft.change_step("text", text=text),
        )
        self.prose.least_lines = 3
        self.text = self.prose.box
        self.controls = ControlsFold(store, draft, states)
        self.question = QuestionFold(store, draft, states, tools)
        self.challenge = ChallengeFold(store, draft, states, tools, self.measures, gate)
        self.picture = PictureFold(document, draft)
        self._folds = self.controls, self.question, self.challenge, self.picture
        for fold in self._folds:
            fold.toggle.clicked.connect(partial(self._open, fold))
        layout = column(self.title, self.prose, column(*self._folds, spacing=0), None, spacing=4)
        layout.setContentsMargins(10, 2, 10, 6)
        self.setWidget(boxed(layout, "paper"))
        self.workers = [each.runner.worker for each in (self.measures, tools, self.challenge)]
        self.workers.append(self.measures.solution_runner.worker)
        draft.replaced.connect(self._fill)

    def _open(self, fold: Fold) -> None:
        """One at a time, and scrolled into sight once it has its size."""
        if fold.toggle.isChecked():
            for other in self._folds:
                other.toggle.setChecked(other is fold)
            QTimer.singleShot(30, self, lambda: self.verticalScrollBar().setValue(fold.y()))

    def _fill(self) -> None:
        draft, step = self._draft, self._draft.step
        self.title.setText(step.title)
        self.prose.show_text(step.text)
        self.tools.refresh()
        if self._place != (place := (draft.work, draft.index, len(draft.lesson.steps))):
            self._place = place
            parts = None, step.question, step.challenge, step.picture
            for fold, part in zip(self._folds, parts, strict=True):
                fold.toggle.setChecked(part is not None)
            self.verticalScrollBar().setValue(0)
