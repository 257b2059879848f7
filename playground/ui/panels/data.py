"""Where the points come from, and how they are split and scaled."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QCheckBox, QFormLayout, QFrame

from playground.core.data.dataset import FIRST_PLACED_ID
from playground.core.data.generators import GENERATORS
from playground.core.data.kinds import Kind
from playground.core.params import Knob, Number
from playground.core.task import Task
from playground.core.text import counted
from playground.engine import edits
from playground.engine.edits.generated import blank, blank_objects
from playground.engine.experiment import Experiment
from playground.engine.training import Split
from playground.files.samples import SAMPLES
from playground.ui.state.store import Store
from playground.ui.widgets.basic import (
    Chooser,
    boxed,
    column,
    configured,
    icon_button,
    label,
    row,
    tip,
)
from playground.ui.widgets.form import KnobForm
from playground.ui.workers.file_tasks import FileTasks

_TEST_SHARE = Number(
    "Test share", "The share of the points set aside for testing.", 0, 90, whole=True, suffix=" %"
)
_OWN, _OPEN = "own", "open"
_BEYOND, _YOURS = "BEYOND THE PLANE", "YOUR OWN"

Edit = Callable[[Experiment], Experiment]


def _blank_objects(kind: Kind, experiment: Experiment) -> Experiment:
    return edits.load(experiment, blank_objects(kind), Task.CLASSIFICATION)


def _sources() -> dict[str, tuple[str, Edit]]:
    """By title: the heading that it stands under, and the edit that loads it."""
    sources: dict[str, tuple[str, Edit]] = {
        generator.title: (
            _BEYOND if generator.padded else generator.task.upper(),
            partial(edits.load_generator, name=name),
        )
        for name, generator in GENERATORS.items()
    }
    sources |= {s.title: (s.tasks[0].upper() if s.plane else _BEYOND, s.load) for s in SAMPLES}
    sources["Blank canvas"] = _YOURS, lambda e: edits.load(e, blank(e.task), e.task)
    for kind in (Kind.STRINGS, Kind.TREES, Kind.GRAPHS):
        sources[f"Your own {kind}"] = _YOURS, partial(_blank_objects, kind)
    return sources


class DataPanel(QFrame):
    def __init__(self, store: Store, file_tasks: FileTasks, open_file: Callable[[], None]) -> None:
        super().__init__()
        configured(self, objectName="card")
        self._store, self._open_file, self._sources = store, open_file, _sources()
        self._file_tasks = file_tasks
        self._shown: object = None
        self.source = Chooser("Data", self._choose_source)
        self.redraw = icon_button(store, "Draw a new sample", "dice-multiple-outline", self._redraw)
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
        self.every = configured(QCheckBox(), accessibleName="Use all columns")
        self.every.setToolTip("The canvas then shows a map of them")
        self.every.clicked.connect(lambda on: store.apply(edits.use_all_columns, on))

        self.share = KnobForm(store, self._set_share, compact=True)
        self.reshuffle = icon_button(
            store, "Reshuffle", "shuffle-variant", self._reshuffle, text=True
        )
        self.reshuffle.defaultAction().setToolTip("Set other points aside for testing")
        self.standardize = QCheckBox("Standardise")
        self.standardize.clicked.connect(lambda on: store.apply(edits.set_standardize, on))
        self.counts = label(name="help", wrap=True)

        top = row(label("DATA", "heading"), self.source, self.redraw)
        top.setStretch(1, 1)
        last = row(self.standardize, None, self.reshuffle, spacing=0)
        self._splitting = boxed(
            column(self._columns, self.every, self.share, self.counts, last, spacing=4)
        )
        parts = top, self._credit, self.recipe, self._splitting
        self.setLayout(column(*parts, spacing=4, margin=9))
        store.adjusted.connect(self._refresh)
        self._refresh()

    def _choose_source(self, key: str) -> None:
        if key == _OPEN:
            self._open_file()
        elif sample := next((s for s in SAMPLES if s.title == key and not s.plane), None):
            self._file_tasks.run(
                f"Opening {key}…", sample.dataset, lambda _: self._store.apply(sample.load)
            )
        elif key != _OWN:
            self._file_tasks.cancel()
            self._store.apply(self._sources[key][1])
        self._shown = None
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
        for heading in (*(task.upper() for task in Task), _BEYOND, _YOURS):
            if titles := [title for title, (under, _) in self._sources.items() if under == heading]:
                options += [(None, heading), *((title, title) for title in titles)]
        return [*options, (_OPEN, "Open a file…")]

    def _refresh(self) -> None:
        experiment = self._store.experiment
        data, task = experiment.data, experiment.task
        skipped, split = int(np.sum(~data.complete(task))), Split.of(experiment)
        # A drag changes nothing here, and should not pay for it.
        state = (
            experiment.origin,
            data.name,
            data.used,
            data.grouping,
            data.recipe,
            task,
            skipped,
            len(split.train),
            len(split.test),
            experiment.test_share,
            experiment.standardize,
            type(experiment.model),
            self._store.focus,
        )
        if state == self._shown:
            return
        self._shown = state
        self.setVisible(self._store.offers("data", "size", "noise", "extra"))
        self.source.setEnabled(self._store.offers("data"))
        self._splitting.setVisible(self._store.offers("data"))
        current = data.name if data.name in self._sources else _OWN
        self.source.offer(self._source_options(data.name), current)
        self._credit.setText(data.credit)
        self._credit.setVisible(bool(data.credit))
        knobs = data.recipe.knobs() if data.recipe else []
        self.recipe.show_knobs(
            [
                knob
                for knob in knobs
                if knob.path not in ("name", "seed") and self._store.offers("data", knob.path)
            ]
        )
        self.recipe.setVisible(bool(knobs))
        self.redraw.setVisible(bool(knobs))

        names = list(enumerate(column.name for column in data.columns))
        from_table = data.recipe is None and bool(np.any(data.ids < FIRST_PLACED_ID))
        width = len(edits.all_columns(data, task))
        self.every.setVisible(from_table and width > 2 and not data.shows_images)
        configured(self.every, text=f"Use all {width} columns", checked=len(data.used) > 2)
        self._columns.setVisible(from_table and data.is_plane)
        if from_table and data.is_plane:
            self.across.offer(names, data.used[0])
            self.up.offer(names, data.used[1])
            self.classes.offer(enumerate(g.name for g in data.groupings), data.grouping)
            choice = task is Task.CLASSIFICATION and len(data.groupings) > 1
            self._form.setRowVisible(self.classes, choice)
        counts = f"{len(split.train):,} training, {counted(len(split.test), 'test point')}."
        left_out = f" {counted(skipped, 'row')} left out for a missing value." if skipped else ""
        noted = " Point here for notes on the file." if data.notes else ""
        self.counts.setText(counts + left_out + noted)
        self.counts.setToolTip(tip(" ".join(data.notes)))

        self.share.show_knobs([Knob("share", _TEST_SHARE, round(100 * experiment.test_share))])
        self.reshuffle.defaultAction().setEnabled(experiment.test_share > 0)
        self.standardize.setChecked(experiment.standardize)
        self.standardize.setEnabled(not experiment.model.scale_free)
        self.standardize.setVisible(data.objects is None)
        self.standardize.setToolTip(
            tip(
                "This model gives the same fit whatever the units."
                if experiment.model.scale_free
                else "Scale each input by the training points' mean and spread."
            )
        )
