"""Where the points come from: the data set, its main settings, and its truth."""

from collections.abc import Iterable, Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QFrame,
    QSpacerItem,
    QStyle,
    QStyleOptionComboBox,
    QWidget,
)

from playground.core.data.dataset import FIRST_PLACED_ID, Dataset
from playground.core.data.names import shown_column
from playground.core.messages import tr, trn
from playground.core.params import Knob
from playground.core.task import Task
from playground.core.text import listed, shortened
from playground.engine import edits
from playground.engine.edits.sources import (
    axis_columns,
    choose_inputs,
    class_columns,
    named_columns,
    spare_columns,
)
from playground.engine.experiment import Experiment
from playground.engine.notices import identifier_inputs
from playground.files.importing.photos import sampling_note
from playground.ui.panels.locks import show_locks
from playground.ui.state.store import Store
from playground.ui.truth.actions import TruthActions, has_own_truth, holds_truth_tool, invitation
from playground.ui.truth.editor import TruthEditor
from playground.ui.truth.tools import PAINT, SKETCH
from playground.ui.widgets.basic import (
    Chooser,
    boxed,
    column,
    configured,
    label,
    push_button,
    row,
    tip,
    tool_button,
)
from playground.ui.widgets.column_list import ColumnPopup
from playground.ui.widgets.form import KnobForm
from playground.ui.widgets.visibility import set_shown

# It is at least this high, so that the model's controls keep their places.
_HEIGHT = 180
_MOST_NAMED = 4
_BRIEF = 72  # there is room for one note of this length
_MAIN, _OTHERS = ("extra", "size", "noise"), ("outliers", "label_noise")


def edits_truth(store: Store) -> bool:
    """Whether the panel has all that shapes the truth. Otherwise some of it is under More."""
    experiment = store.experiment
    return experiment.data.is_plane and (has_own_truth(experiment) or holds_truth_tool(store))


def recipe_knobs(store: Store) -> tuple[list[Knob], list[Knob]]:
    """A generator's sliders: those for this panel, and those for More."""
    recipe = store.experiment.data.recipe
    knobs = {knob.path: knob for knob in recipe.knobs()} if recipe else {}
    if store.experiment.task is not Task.CLASSIFICATION:
        knobs.pop("label_noise", None)
    main, others = ([knobs[path] for path in paths if path in knobs] for paths in (_MAIN, _OTHERS))
    if store.focus is not None:  # a lesson's step has the others only if it names them
        # A name that the model has too, such as a Gaussian process's noise, means the model's.
        named = store.focus - store.experiment.model.params().keys()
        main = [knob for knob in main if store.offers("data") or knob.path in named]
        return main + [knob for knob in others if knob.path in named], []
    return (main + others, []) if edits_truth(store) else (main, others)


def _keys(experiment: Experiment) -> Iterator[str]:
    yield tr("Hold A for other samples.")
    if SKETCH.applies(experiment):
        yield tr("Press D to redraw the truth.")
    elif PAINT.applies(experiment):
        yield tr("Press B to paint the truth.")


def _reasons(data: Dataset, indices: Iterable[int]) -> dict[str, str]:
    """Why some of these columns are no default inputs, by name."""
    asides = [index for index in indices if data.columns[index].aside]
    return {name: tr(data.columns[at[0]].aside) for name, at in named_columns(data, asides).items()}


class _ColumnChooser(Chooser):
    """A long name ends in an ellipsis, and not in half a letter."""

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        super().initStyleOption(option)
        field = QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(*field, self).width() - 2
        whole = self.currentText()
        option.currentText = self.fontMetrics().elidedText(whole, Qt.TextElideMode.ElideRight, room)


class DataPanel(QFrame):
    def __init__(self, store: Store, picker: QWidget) -> None:
        super().__init__()
        configured(self, objectName="panel")
        self._store = store
        self.picker = picker
        self.recipe = KnobForm(store, partial(store.apply, edits.set_recipe), compact=True)
        self.across = _ColumnChooser(tr("Across"), partial(self._choose_column, 0))
        self.up = _ColumnChooser(tr("Up"), partial(self._choose_column, 1))
        self.target = _ColumnChooser(tr("Target"), partial(self._choose_column, -1))
        self.classes = _ColumnChooser(tr("Class"), partial(store.apply, edits.choose_grouping))
        self._form = QFormLayout(verticalSpacing=4)
        self._form.setContentsMargins(0, 0, 0, 0)
        for chooser in (self.across, self.up, self.target, self.classes):
            self._form.addRow(chooser.accessibleName(), chooser)
        self._columns = boxed(self._form)
        self.every = configured(QCheckBox(), accessibleName=tr("Use all columns"))
        self.every.setToolTip(tr("The canvas then shows a map of them"))
        self.every.clicked.connect(lambda on: store.apply(edits.use_all_columns, on))
        self.some = push_button("", self._offer_columns, tr("Use any set of the table's columns"))
        self.some.setAccessibleName(tr("Choose columns"))
        self.left_out = label(name="help", wrap=True)
        self.remarks = label(name="help", wrap=True)
        self.truth = TruthEditor(store)
        self.another = tool_button(TruthActions.of(store).another, text=True)
        self._key = label(name="help", wrap=True)
        self.invite = configured(push_button("", self._start_truth), objectName="primary")
        self._why = label(name="help", wrap=True)
        self._invitation = boxed(column(self.invite, self._why, spacing=4))
        drawn = self._invitation, self.truth, self.recipe, self.another, self._key
        columns = self._columns, self.every, self.some, self.left_out
        parts = picker, *drawn, *columns, self.remarks, None
        self._strut = QSpacerItem(0, 0)
        layout = row(column(*parts, spacing=4), spacing=0, margin=10)
        layout.addItem(self._strut)
        self.setLayout(layout)
        store.adjusted.connect(self._refresh)
        store.brush_changed.connect(self._refresh)
        self._refresh()

    def _start_truth(self) -> None:
        """Points that were drawn by hand stay."""
        actions, experiment = TruthActions.of(self._store), self._store.experiment
        if len(experiment.data):
            actions.take_tool()
        else:
            actions.start(experiment.task)

    def _choose_column(self, axis: int, index: int) -> None:
        used = list(self._store.experiment.data.used)
        if index in used:
            used[used.index(index)] = used[axis]
        used[axis] = index
        self._store.apply(edits.choose_columns, tuple(used))

    def _offer_columns(self) -> None:
        data, task = self._store.experiment.data, self._store.experiment.task
        inputs = data.used[: len(data.input_columns(task))]
        offered = sorted([*inputs, *spare_columns(data, task)])
        places = named_columns(data, offered)

        def choose(names: list[str]) -> None:
            self._store.apply(choose_inputs, [at for name in names for at in places[name]])

        popup = ColumnPopup(self._store, tr("Tick the columns to use as inputs."), choose)
        popup.open_at(self.some, list(places), named_columns(data, inputs), _reasons(data, offered))

    def _show_columns(self, data: Dataset, task: Task, table: bool) -> None:
        choice = table and data.objects is None and data.photo is None
        width = len(named_columns(data, edits.all_columns(data, task))) if choice else 0
        count = len(named_columns(data, data.used))
        spare = spare_columns(data, task) if choice else []
        self.every.setVisible(width > 2 and not data.shows_images)
        target = int(task is Task.REGRESSION)  # it is in use, but the lists count only inputs
        self.every.setText(tr("Use all {count} columns", count=max(width - target, 0)))
        self.every.setChecked(count == width)
        self.some.setVisible(width > 2 or bool(spare) or (choice and len(data.used) > count))
        some = tr("{count:,} of {total:,} columns…", count=count - target, total=width - target)
        self.some.setText(tr("Choose columns…") if data.is_plane or count == width else some)
        self._show_left_out({} if data.credit or data.shows_images else _reasons(data, spare))
        shown = {
            self.across: data.is_plane,
            self.up: data.is_plane,
            self.target: task is Task.REGRESSION and not data.is_plane,
            self.classes: data.learns_classes(task) and len(data.groupings) > 1,
        }
        shown[self.classes] &= data.image_shape is None
        self._columns.setVisible(width > 0 and any(shown.values()))
        if width and any(shown.values()):
            classes = class_columns(data) if data.learns_classes(task) else []
            axes = sorted({*axis_columns(data), *data.used} - set(classes))
            names = [(at, shown_column(data, data.columns[at].name)) for at in axes]
            for chooser, axis in ((self.across, 0), (self.up, -1), (self.target, -1)):
                chooser.offer(names, data.used[axis])
            titles = (shown_column(data, each.name) for each in data.groupings)
            self.classes.offer(enumerate(titles), data.grouping)
            for chooser, applies in shown.items():
                self._form.setRowVisible(chooser, applies)

    def _show_left_out(self, reasons: dict[str, str]) -> None:
        names = listed((shortened(name, 20) for name in reasons), _MOST_NAMED)
        text = tr(
            "Left out: {names}. “Choose columns” says why, and brings them back.", names=names
        )
        if len(reasons) == 1:
            text = tr(
                "Left out: {name} ({reason}). “Choose columns” brings it back.",
                name=names,
                reason=next(iter(reasons.values())),
            )
        self.left_out.setText(text)
        self.left_out.setVisible(bool(reasons))

    def _refresh(self) -> None:
        store = self._store
        data, task, whole = store.experiment.data, store.experiment.task, store.offers("data")
        knobs, _ = recipe_knobs(store)
        shapes, again = (name in (store.focus or ()) for name in ("truth", "another"))
        set_shown(self, whole or bool(knobs) or shapes or again)
        self._strut.changeSize(0, _HEIGHT * (store.focus is None))
        self.picker.setVisible(whole)
        self.recipe.show_knobs(knobs)
        show_locks(store, self.recipe, knobs, "data")
        self.picker.setEnabled(store.rules is None)
        for knob in knobs if store.focus is None else ():
            if knob.path != "extra":  # those panes would not share their axes
                spread = partial(store.apply, edits.spread_recipe, knob.path)
                self.recipe.control(knob.path).offer_spread(spread)
        self.recipe.setVisible(bool(knobs))

        table = whole and data.recipe is None and bool((data.ids < FIRST_PLACED_ID).any())
        editing = whole and edits_truth(store)
        self.truth.setVisible(editing or shapes)
        self.another.setVisible((editing or again) and data.recipe is not None)
        self._key.setVisible(store.focus is None and not editing and data.recipe is not None)
        self._key.setText("\n".join(_keys(store.experiment)))
        by_hand = data.is_plane and data.recipe is None and not table and task is not Task.RANKING
        self._invitation.setVisible(store.focus is None and by_hand and not editing)
        title, line = invitation(task)
        self.invite.setText(title)
        self._why.setText(line)

        self._show_columns(data, task, table)

        remarks = [] if data.is_plane else [tr(data.credit)]
        if skipped := int((~data.complete(task)).sum()):
            remarks.append(
                trn(
                    "{count:,} row left out for a missing value.",
                    "{count:,} rows left out for a missing value.",
                    skipped,
                )
            )
        if names := identifier_inputs(store.experiment):
            named = listed((shortened(name, 20) for name in names), _MOST_NAMED)
            remarks.append(tr("Identifier in use: {names}. Scores may be too good.", names=named))
        notes = (sampling_note(data.photo),) if data.photo and data.notes else data.notes
        brief = [note for note in notes if len(note) <= _BRIEF][-1:]
        shown = notes if data.photo else brief
        remarks += shown
        if len(shown) < len(notes):
            remarks.append(tr("Point here for notes on the data."))
        self.remarks.setText("\n".join(filter(None, remarks)))
        self.remarks.setToolTip(tip(" ".join(notes)))
        self.remarks.setVisible(whole and any(remarks))
