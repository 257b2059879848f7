"""What is one click away: the model's other settings, the test set, and validation."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QFrame

from playground.core.messages import tr, tr_later
from playground.core.params import Knob, Number
from playground.engine import edits
from playground.engine.photos import compresses
from playground.engine.training import Split, is_validated
from playground.ui.panels.data import edits_truth, recipe_knobs
from playground.ui.panels.model import main_knobs, offered_knobs
from playground.ui.state.store import Store
from playground.ui.truth.actions import TruthActions
from playground.ui.truth.tools import SKETCH
from playground.ui.widgets.basic import (
    Disclosure,
    boxed,
    column,
    configured,
    icon_button,
    label,
    row,
    tip,
    tool_button,
)
from playground.ui.widgets.form import KnobForm
from playground.ui.widgets.terms import TermButton
from playground.ui.widgets.visibility import set_shown

_TEST_SHARE = Number(
    tr_later("Test share"),
    tr_later("The share of the points set aside for testing."),
    0,
    90,
    whole=True,
    suffix=" %",
)


class MorePanel(QFrame):
    def __init__(self, store: Store) -> None:
        super().__init__()
        configured(self, objectName="bare")
        self._store = store
        apply = store.apply
        self.settings = KnobForm(store, partial(apply, edits.set_knob))
        self.standardize = QCheckBox(tr("Standardise"))
        self.standardize.clicked.connect(lambda on: apply(edits.set_standardize, on))
        self.share = KnobForm(store, self._set_share, compact=True)
        self.counts = label(name="help", wrap=True)
        self.reshuffle = icon_button(
            store, tr("Reshuffle"), "shuffle-variant", self._reshuffle, text=True
        )
        self.reshuffle.defaultAction().setToolTip(tr("Set other points aside for testing"))
        actions = TruthActions.of(store)
        self.recipe = KnobForm(store, partial(apply, edits.set_recipe), compact=True)
        self.another = tool_button(actions.another, text=True)
        self.reshape = icon_button(store, tr("Reshape the truth"), "draw", actions.take_tool, True)
        self.reshape.defaultAction().setToolTip(tr("Redraw, drag or retype the true curve (D)"))
        self.validation = KnobForm(store, partial(apply, edits.set_validation), compact=True)
        self.walk = QCheckBox(tr("Walk through the folds"))
        self.walk.clicked.connect(lambda on: apply(edits.set_fold, 0 if on else None))

        parts = self.share, self.counts, self.reshuffle
        self._data = boxed(column(*parts, self.recipe, self.another, self.reshape, spacing=4))
        self._validation = boxed(column(self.validation, self.walk, spacing=4))
        line = row(self.standardize, None)
        self._scaling = boxed(line)
        line.addWidget(TermButton(store, self._scaling, lambda: ["standardize"]))
        scaling = column(self._scaling, self._data, spacing=4)
        self._body = boxed(column(self.settings, scaling, self._validation, spacing=12))
        self.toggle = Disclosure(store, tr("More"))
        self.toggle.setToolTip(tr("Other settings, the test share, standardising and validation"))
        self.toggle.toggled.connect(self._refresh)
        layout = column(self.toggle, self._body, spacing=4)
        layout.setContentsMargins(10, 4, 10, 8)
        self.setLayout(layout)
        store.adjusted.connect(self._refresh)
        store.brush_changed.connect(self._refresh)
        self._refresh()

    def _set_share(self, path: str, percent: float) -> None:
        self._store.apply(edits.set_test_share, percent / 100)

    def _reshuffle(self) -> None:
        self._store.apply(edits.reshuffle)

    def _refresh(self) -> None:
        store, experiment = self._store, self._store.experiment
        # A lesson's step shows what it is about, with no click.
        self.toggle.setVisible(store.focus is None)
        self._body.setVisible(store.focus is not None or self.toggle.isChecked())
        if self._body.isHidden():
            if self.parent() is not None:  # or it would open as a window of its own
                self.show()
            return
        main = {knob.path for knob in main_knobs(store)}
        others = [knob for knob in offered_knobs(store) if knob.path not in main]
        self.settings.show_knobs(others, experiment.scale)
        self.settings.setVisible(bool(others))

        split, free = Split.of(experiment), experiment.model.scale_free
        self._data.setVisible(store.offers("data"))
        self._data.setEnabled(store.rules is None)  # all of it would change the test points
        scalable = experiment.data.objects is None and store.offers("data", "standardize")
        may_scale = not free and store.allows("standardize", "data")
        self._scaling.setVisible(scalable)
        configured(self.standardize, checked=experiment.standardize, enabled=may_scale)
        scaled = tr("Scale each input by the training points' mean and spread.")
        same = tr("This model gives the same fit whatever the units.")
        self.standardize.setToolTip(tip(same if free else scaled))
        self.share.show_knobs([Knob("share", _TEST_SHARE, round(100 * experiment.test_share))])
        counts = {"train": len(split.pool), "test": len(split.test)}
        self.counts.setText(tr("Training: {train:,}. Test: {test:,}.", **counts))
        self.reshuffle.defaultAction().setEnabled(experiment.test_share > 0)
        for widget in (self.share, self.counts, self.reshuffle):
            widget.setVisible(experiment.test_share > 0 or not compresses(experiment))
        _, knobs = recipe_knobs(store)
        self.recipe.show_knobs(knobs)
        self.recipe.setVisible(bool(knobs))
        built_in = experiment.data.recipe is not None and not edits_truth(store)
        self.another.setVisible(built_in)
        self.reshape.setVisible(built_in and store.focus is None and SKETCH.applies(experiment))

        self._validation.setVisible(is_validated(experiment) and store.offers("validation"))
        self._validation.setEnabled(store.allows("validation"))
        self.validation.show_knobs(experiment.validation.knobs())
        self.walk.setEnabled(experiment.validation.method != "holdout")
        self.walk.setChecked(experiment.fold is not None)
        parts = self.settings, self._scaling, self._data, self._validation
        set_shown(self, not all(part.isHidden() for part in parts))
