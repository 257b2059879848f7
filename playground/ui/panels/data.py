"""Where the points come from, and how they are split and scaled."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QFormLayout, QFrame, QToolButton

from playground.core.dataset import FIRST_PLACED_ID
from playground.core.generators import GENERATORS
from playground.core.params import Knob, Number
from playground.core.task import Task
from playground.core.text import counted
from playground.engine import edits
from playground.engine.experiment import Experiment
from playground.engine.generated import blank
from playground.engine.training import Split
from playground.files.samples import SAMPLES
from playground.ui.controls import KnobForm
from playground.ui.store import Store
from playground.ui.widgets import (
    Chooser,
    boxed,
    column,
    configured,
    keep_icon,
    label,
    row,
    tip,
    tool_button,
)

_TEST_SHARE = Number(
    "Test share", "The share of the points set aside for testing.", 0, 90, whole=True, suffix=" %"
)
_OWN, _OPEN, _BLANK = "own", "open", "Blank canvas"

Edit = Callable[[Experiment], Experiment]


def _sources() -> dict[str, tuple[Task | None, Edit]]:
    sources: dict[str, tuple[Task | None, Edit]] = {
        generator.title: (generator.task, partial(edits.load_generator, name=name))
        for name, generator in GENERATORS.items()
    }
    sources |= {sample.title: (sample.tasks[0], sample.load) for sample in SAMPLES}
    sources[_BLANK] = None, lambda e: edits.load(e, blank(e.task), e.task)
    return sources


class DataPanel(QFrame):
    def __init__(self, store: Store, open_file: Callable[[], None]) -> None:
        super().__init__()
        configured(self, objectName="card")
        self._store, self._open_file, self._sources = store, open_file, _sources()
        self.source = Chooser("Data", self._choose_source)
        self.redraw = self._button("Draw a new sample", "dice-multiple-outline", self._redraw)
        self._credit = label(name="help", wrap=True)
        self.recipe = KnobForm(store, partial(store.apply, edits.set_recipe), compact=True)

        self.across = Chooser("Across", partial(self._choose_column, 0))
        self.up = Chooser("Up", partial(self._choose_column, 1))
        self.classes = Chooser("Class", partial(store.apply, edits.choose_grouping))
        self._form = QFormLayout(verticalSpacing=4)
        self._form.setContentsMargins(0, 0, 0, 0)
        for chooser in (self.across, self.up, self.classes):
            self._form.addRow(chooser.accessibleName(), chooser)
        self._columns = boxed(self._form)

        self.share = KnobForm(store, self._set_share, compact=True)
        self.reshuffle = self._button("Reshuffle", "shuffle-variant", self._reshuffle, text=True)
        self.reshuffle.defaultAction().setToolTip("Set other points aside for testing")
        self.standardize = QCheckBox("Standardise")
        self.standardize.clicked.connect(lambda on: store.apply(edits.set_standardize, on))
        self.counts = label(name="help", wrap=True)

        top = row(label("DATA", "heading"), self.source, self.redraw)
        top.setStretch(1, 1)
        last = row(self.standardize, None, self.reshuffle, spacing=0)
        parts = top, self._credit, self.recipe, self._columns, self.share, self.counts, last
        self.setLayout(column(*parts, spacing=4, margin=9))
        store.changed.connect(self._refresh)
        self._refresh()

    def _button(
        self, title: str, icon: str, act: Callable[[], None], text: bool = False
    ) -> QToolButton:
        action = QAction(title, self)
        keep_icon(action, icon, self._store)
        action.triggered.connect(act)
        return tool_button(action, text)

    def _choose_source(self, key: str) -> None:
        if key == _OPEN:
            self._open_file()
        elif key != _OWN:
            self._store.apply(self._sources[key][1])
        self._refresh()

    def _choose_column(self, axis: int, index: int) -> None:
        used = list(self._store.experiment.data.used)
        if index in used:
            used[used.index(index)] = used[axis]
        used[axis] = index
        self._store.apply(edits.choose_columns, tuple(used))

    def _redraw(self) -> None:
        if recipe := self._store.experiment.data.recipe:
            self._store.apply(edits.set_recipe, "seed", recipe.seed + 1)

    def _reshuffle(self) -> None:
        self._store.apply(edits.reshuffle)

    def _set_share(self, path: str, percent: float) -> None:
        self._store.apply(edits.set_test_share, percent / 100)

    def _source_options(self, current: str) -> list[tuple[str | None, str]]:
        options: list[tuple[str | None, str]] = (
            [] if current in self._sources else [(_OWN, current)]
        )
        for task in Task:
            titles = [title for title, (suits, _) in self._sources.items() if suits is task]
            if titles:
                options += [(None, task.value.upper()), *((title, title) for title in titles)]
        return [*options, (None, "YOUR OWN"), (_BLANK, _BLANK), (_OPEN, "Open a file…")]

    def _refresh(self) -> None:
        experiment = self._store.experiment
        data, task = experiment.data, experiment.task
        current = data.name if data.name in self._sources else _OWN
        self.source.offer(self._source_options(data.name), current)
        self._credit.setText(data.credit)
        self._credit.setVisible(bool(data.credit))
        knobs = data.recipe.knobs() if data.recipe else []
        self.recipe.show_knobs([knob for knob in knobs if knob.path in ("size", "noise")])
        self.recipe.setVisible(bool(knobs))
        self.redraw.setVisible(bool(knobs))

        names = list(enumerate(column.name for column in data.columns))
        from_table = (
            data.recipe is None and data.is_plane and bool(np.any(data.ids < FIRST_PLACED_ID))
        )
        self._columns.setVisible(from_table)
        if from_table:
            self.across.offer(names, data.used[0])
            self.up.offer(names, data.used[1])
            self.classes.offer(enumerate(g.name for g in data.groupings), data.grouping)
            choice = task is Task.CLASSIFICATION and len(data.groupings) > 1
            self._form.setRowVisible(self.classes, choice)
        skipped = int(np.sum(~data.complete(task)))
        split = Split.of(experiment)
        counts = f"{len(split.train):,} training, {counted(len(split.test), 'test point')}."
        left_out = f" {counted(skipped, 'row')} left out for a missing value." if skipped else ""
        self.counts.setText(counts + left_out)

        self.share.show_knobs([Knob("share", _TEST_SHARE, round(100 * experiment.test_share))])
        self.reshuffle.setEnabled(experiment.test_share > 0)
        self.standardize.setChecked(experiment.standardize)
        self.standardize.setEnabled(not experiment.model.scale_free)
        self.standardize.setToolTip(
            tip(
                "This model gives the same fit whatever the units."
                if experiment.model.scale_free
                else "Scale each input by the training points' mean and spread."
            )
        )
