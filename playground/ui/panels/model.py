"""The model and its hyperparameters."""

from functools import partial

from PySide6.QtWidgets import QFrame

from playground.engine import edits
from playground.models import models_for
from playground.ui.controls import KnobForm
from playground.ui.store import Store
from playground.ui.widgets import Chooser, column, configured, label, push_button, row


class ModelPanel(QFrame):
    def __init__(self, store: Store) -> None:
        super().__init__()
        configured(self, objectName="card")
        self._store = store
        self.chooser = Chooser("Model", partial(store.apply, edits.choose_model))
        self.form = KnobForm(store, partial(store.apply, edits.set_knob))
        self.reseed = push_button("", partial(store.apply, edits.reseed))
        self._limit = label(name="help", wrap=True)
        top = row(label("MODEL", "heading"), self.chooser)
        top.setStretch(1, 1)
        self.setLayout(column(top, self.form, self.reseed, None, self._limit, spacing=8, margin=9))
        store.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        experiment = self._store.experiment
        model = experiment.model
        self.chooser.offer(((kind, kind.title) for kind in models_for(model.task)), type(model))
        self.form.show_knobs(model.knobs(), experiment.unit)
        self.reseed.setText(model.reseed_title)
        self.reseed.setVisible(bool(model.reseed_title))
        self._limit.setText(f"Takes up to {model.max_points:,} points.")
