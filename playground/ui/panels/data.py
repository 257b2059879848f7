"""Where the points come from: the data set, and its two main settings."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QFormLayout, QFrame, QSpacerItem, QWidget

from playground.core.data.dataset import FIRST_PLACED_ID, Dataset
from playground.core.messages import tr, trn
from playground.core.params import Knob
from playground.core.task import Task
from playground.engine import edits
from playground.ui.state.store import Store
from playground.ui.widgets.basic import Chooser, boxed, column, configured, label, row, tip
from playground.ui.widgets.form import KnobForm

# It is at least this high, so that the model's controls keep their places.
_HEIGHT = 146


def recipe_knobs(data: Dataset) -> list[Knob]:
    """A generator's sliders, those that matter most first."""
    knobs = {knob.path: knob for knob in data.recipe.knobs()} if data.recipe else {}
    return [knobs[path] for path in ("extra", "size", "noise") if path in knobs]


class DataPanel(QFrame):
    def __init__(self, store: Store, picker: QWidget) -> None:
        super().__init__()
        configured(self, objectName="panel")
        self._store = store
        self.picker = picker
        self.recipe = KnobForm(store, partial(store.apply, edits.set_recipe), compact=True)
        self.across = Chooser(tr("Across"), partial(self._choose_column, 0))
        self.up = Chooser(tr("Up"), partial(self._choose_column, 1))
        self.classes = Chooser(tr("Class"), partial(store.apply, edits.choose_grouping))
        self._form = QFormLayout(verticalSpacing=4)
        self._form.setContentsMargins(0, 0, 0, 0)
        for chooser in (self.across, self.up, self.classes):
            self._form.addRow(chooser.accessibleName(), chooser)
        self._columns = boxed(self._form)
        self.every = configured(QCheckBox(), accessibleName=tr("Use all columns"))
        self.every.setToolTip(tr("The canvas then shows a map of them"))
        self.every.clicked.connect(lambda on: store.apply(edits.use_all_columns, on))
        self.remarks = label(name="help", wrap=True)
        parts = picker, self.recipe, self._columns, self.every, self.remarks, None
        self._strut = QSpacerItem(0, 0)
        layout = row(column(*parts, spacing=4), spacing=0, margin=10)
        layout.addItem(self._strut)
        self.setLayout(layout)
        store.adjusted.connect(self._refresh)
        self._refresh()

    def _choose_column(self, axis: int, index: int) -> None:
        used = list(self._store.experiment.data.used)
        if index in used:
            used[used.index(index)] = used[axis]
        used[axis] = index
        self._store.apply(edits.choose_columns, tuple(used))

    def _refresh(self) -> None:
        store = self._store
        data, task, whole = store.experiment.data, store.experiment.task, store.offers("data")
        knobs = [knob for knob in recipe_knobs(data) if store.offers("data", knob.path)]
        self.setVisible(whole or bool(knobs))
        self._strut.changeSize(0, _HEIGHT * (store.focus is None))
        self.picker.setVisible(whole)
        self.recipe.show_knobs(knobs)
        for knob in knobs if store.focus is None else ():
            if knob.path != "extra":  # those panes would not share their axes
                spread = partial(store.apply, edits.spread_recipe, knob.path)
                self.recipe.control(knob.path).offer_spread(spread)
        self.recipe.setVisible(bool(knobs))

        table = whole and data.recipe is None and bool((data.ids < FIRST_PLACED_ID).any())
        width = len(edits.all_columns(data, task)) if table else 0
        self.every.setVisible(width > 2 and not data.shows_images)
        self.every.setText(tr("Use all {count} columns", count=width))
        self.every.setChecked(len(data.used) > 2)
        self._columns.setVisible(table and data.is_plane)
        if table and data.is_plane:
            names = list(enumerate(column.name for column in data.columns))
            self.across.offer(names, data.used[0])
            self.up.offer(names, data.used[1])
            self.classes.offer(enumerate(g.name for g in data.groupings), data.grouping)
            choice = task is Task.CLASSIFICATION and len(data.groupings) > 1
            self._form.setRowVisible(self.classes, choice)

        remarks = [] if data.is_plane else [tr(data.credit)]
        if skipped := int((~data.complete(task)).sum()):
            remarks.append(
                trn(
                    "{count:,} row left out for a missing value.",
                    "{count:,} rows left out for a missing value.",
                    skipped,
                )
            )
        remarks += [tr("Point here for notes on the file.")] if data.notes else []
        self.remarks.setText("\n".join(filter(None, remarks)))
        self.remarks.setToolTip(tip(" ".join(data.notes)))
        self.remarks.setVisible(whole and any(remarks))
