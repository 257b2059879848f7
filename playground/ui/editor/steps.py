"""The list of steps, and the line that says whether the window shows the one in hand."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QFrame, QListWidget, QWidget

from playground.core.messages import tr, tr_later
from playground.engine import edits
from playground.lessons.lesson import Step
from playground.lessons.markup import escaped
from playground.ui.editor.draft import Draft
from playground.ui.editor.states import States
from playground.ui.state.store import Store
from playground.ui.widgets.basic import (
    Chooser,
    column,
    configured,
    icon_button,
    label,
    push_button,
    row,
)

_SHOWS = {
    "start": tr_later("✓ The window shows this step."),
    "reveal": tr_later("✓ The window shows the answer."),
    "solution": tr_later("✓ The window shows the solution."),
    None: tr_later("The window differs from this step."),
}
_HOW = tr_later(
    "Set up the data, the model and the stage as a step should show them. "
    "Add that as a step, and write its text here."
)
_STAGES = {
    "canvas": tr_later("Stage: canvas"),
    "chart": tr_later("Stage: chart"),
    "inside": tr_later("Stage: inside"),
    "gallery": tr_later("Stage: examples"),
}


def _entry(step: Step) -> str:
    """What it holds comes first, since a long title is cut."""
    parts = (step.picture, tr("Picture")), (step.question, tr("Question"))
    held = [name for part, name in (*parts, (step.challenge, tr("Challenge"))) if part]
    return " · ".join(dict.fromkeys(filter(None, [*held, step.title])))


class StepList(QWidget):
    added = Signal()

    def __init__(self, store: Store, draft: Draft, states: States) -> None:
        super().__init__()
        self._store, self._draft, self._states = store, draft, states
        self.list = configured(QListWidget(), accessibleName=tr("Steps"), maximumHeight=92)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._up = icon_button(
            store, tr(tr_later("Up", "move it up")), "arrow-up", partial(draft.move, -1)
        )
        self._down = icon_button(store, tr("Down"), "arrow-down", partial(draft.move, 1))
        self._delete = icon_button(store, tr("Delete"), "delete-outline", draft.delete)
        self._add_step = push_button(tr("Add the current state as a step"), self._add)
        self._add_step.setObjectName("primary")
        self._recap = push_button(
            tr("Add a recap"), self._add_recap, tr("A last step, with a bullet for each step")
        )
        steps = row(self.list, column(self._up, self._down, self._delete, spacing=0), spacing=2)
        self.setLayout(column(steps, row(self._add_step, self._recap, None, spacing=4), spacing=4))
        self.list.currentRowChanged.connect(self._select)
        self.list.itemClicked.connect(lambda: states.show())
        draft.changed.connect(self._refresh)

    def _refresh(self) -> None:
        steps, index = self._draft.lesson.steps, self._draft.index
        with QSignalBlocker(self.list):
            while self.list.count() > len(steps):
                self.list.takeItem(len(steps))
            self.list.addItems([""] * (len(steps) - self.list.count()))
            for number, step in enumerate(steps):
                self.list.item(number).setText(f"{number + 1}. {_entry(step)}")
            self.list.setCurrentRow(index)
        self._up.defaultAction().setEnabled(index > 0)
        self._down.defaultAction().setEnabled(index < len(steps) - 1)
        self._delete.defaultAction().setEnabled(bool(steps))
        self._recap.setEnabled(bool(steps))

    def _select(self, index: int) -> None:
        if index >= 0:
            unkept = not self._states.loading and self._states.on_show is None
            lost = tr("The window's earlier state is in no step. Edit ▸ Undo brings it back.")
            self._draft.select(index)
            self._draft.said.emit(lost if unkept else "")

    def _add(self) -> None:
        draft, title = self._draft, tr(self._store.experiment.model.title)
        earlier = (step for step in draft.lesson.steps[draft.index :: -1] if not step.picture)
        step = Step(
            title, controls=next(earlier, Step()).controls, experiment=self._states.window()
        )
        draft.insert(step, draft.index + 1)
        self.added.emit()

    def _add_recap(self) -> None:
        steps = self._draft.lesson.steps
        titles = dict.fromkeys(step.title for step in steps if step.title and not step.challenge)
        text = "\n".join(f"- {escaped(title)}" for title in titles)
        recap = Step(tr("Recap"), text, controls=(), experiment=self._states.window())
        self._draft.insert(recap, len(steps))
        self.added.emit()


class StateBar(QFrame):
    def __init__(self, store: Store, draft: Draft, states: States) -> None:
        super().__init__()
        configured(self, objectName="notice")
        self._store, self._draft, self._states = store, draft, states
        self.text = label(wrap=True)
        self._update = push_button(
            tr("Update the step"),
            lambda: draft.change_step(setup=None, experiment=states.window()),
            tr("The step then starts as the window is now"),
        )
        self._show = push_button(
            tr("Revert"), states.show, tr("Put the window back to the start of the step")
        )
        self._stage = Chooser(tr("On the stage"), self._choose_stage)
        self._stage.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        self._stage.setToolTip(tr("What has the large place in the window"))
        buttons = row(self._update, self._show, None, self._stage, spacing=4)
        layout = column(self.text, buttons, spacing=3)
        layout.setContentsMargins(10, 5, 10, 5)
        self.setLayout(layout)
        store.changed.connect(self.refresh)
        states.loaded.connect(self.refresh)

    def refresh(self) -> None:
        if self._states.loading or not self.isVisible():
            return
        now, part = self._store.experiment, self._states.on_show
        stages = [name for name in _STAGES if name != "gallery" or not now.data.is_plane]
        self._stage.offer(((name, tr(_STAGES[name])) for name in stages), now.display.stage)
        has_steps = bool(self._draft.lesson.steps)
        self.text.setText(tr(_SHOWS[part] if has_steps else _HOW))
        for button in (self._update, self._show):
            configured(button, visible=has_steps, enabled=part != "start")
        kind = "hint" if not has_steps else "" if part else "warning"
        if self.property("kind") != kind:
            self.setProperty("kind", kind)
            for widget in (self, self.text):
                self.style().polish(widget)

    def showEvent(self, event: object) -> None:
        self.refresh()

    def _choose_stage(self, stage: str) -> None:
        self._store.apply(lambda now: edits.set_display(now, stage=stage))
