"""The model, and the settings that make it stiffer or more flexible."""

from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from playground.core.messages import tr
from playground.core.params import Knob, Number
from playground.engine import edits
from playground.engine.edits.comparing import counterpart_pin, pin_counterpart
from playground.engine.validation.ranges import suited_knobs
from playground.lessons.rules import setting_names
from playground.models import Counterpart, Randomised
from playground.ui.panels.locks import show_locks
from playground.ui.state.store import Store
from playground.ui.widgets.basic import column, configured, push_button
from playground.ui.widgets.form import KnobForm
from playground.ui.widgets.visibility import set_shown


def offered_knobs(store: Store) -> list[Knob]:
    knobs = suited_knobs(store.experiment)
    return [knob for knob in knobs if store.offers("settings", *setting_names(knob.path))]


def main_knobs(store: Store) -> list[Knob]:
    """Those that need no click on More. A lesson's step has chosen its own."""
    return [
        knob
        for knob in offered_knobs(store)
        if store.focus is not None
        or knob.path.split(".")[0] == "kernel"
        or knob.path in store.experiment.model.approximations
        or knob.path in store.experiment.model.in_sight
        or (isinstance(knob.param, Number) and knob.param.flexibility)
    ]


class ModelPanel(QFrame):
    def __init__(self, store: Store, picker: QWidget) -> None:
        super().__init__()
        configured(self, objectName="panel")
        self._store = store
        self.picker = picker
        self.form = KnobForm(store, partial(store.apply, edits.set_knob))
        self.reseed = push_button("", partial(store.apply, edits.reseed))
        self.beside = push_button("", partial(store.apply, pin_counterpart))
        self.setLayout(column(picker, self.form, self.reseed, self.beside, spacing=8, margin=10))
        store.adjusted.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        store, model, knobs = self._store, self._store.experiment.model, main_knobs(self._store)
        self.form.show_knobs(knobs, store.experiment.scale)
        show_locks(store, self.form, knobs, "settings")
        for knob in knobs if store.focus is None else ():
            if isinstance(knob.param, Number):
                spread = partial(store.apply, edits.spread, knob.path)
                self.form.control(knob.path).offer_spread(spread)
        configured(self.picker, visible=store.offers("model"), enabled=store.allows("model"))
        self.reseed.setEnabled(store.allows("seed", "settings"))
        self.reseed.setText(tr(model.reseed_title) if isinstance(model, Randomised) else "")
        self.reseed.setVisible(isinstance(model, Randomised) and store.offers("settings", "seed"))
        self.beside.setVisible(isinstance(model, Counterpart) and store.offers("model"))
        if isinstance(model, Counterpart):
            self.beside.setText(tr(model.counterpart_title))
            self.beside.setEnabled(counterpart_pin(store.experiment) not in store.experiment.pins)
        set_shown(self, bool(knobs) or store.offers("model", "seed"))
