"""The model and its hyperparameters."""

from functools import partial

from PySide6.QtWidgets import QFrame

from playground.core.messages import tr
from playground.engine import edits
from playground.models import Randomised
from playground.ui.state.store import Store
from playground.ui.widgets.basic import Chooser, column, configured, label, push_button, row
from playground.ui.widgets.form import KnobForm


class ModelPanel(QFrame):
    def __init__(self, store: Store) -> None:
        super().__init__()
        configured(self, objectName="card")
        self._store = store
        self.chooser = Chooser("Model", partial(store.apply, edits.choose_model))
        self.form = KnobForm(store, partial(store.apply, edits.set_knob))
        self.reseed = push_button("", partial(store.apply, edits.reseed))
        top = row(label("MODEL", "heading"), self.chooser)
        top.setStretch(1, 1)
        self.setLayout(column(top, self.form, self.reseed, None, spacing=8, margin=9))
        store.adjusted.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        experiment = self._store.experiment
        model = experiment.model
        kinds = dict.fromkeys([*edits.suited(experiment.data, model.task), type(model)])
        self.chooser.offer(((kind, kind.title) for kind in kinds), type(model))
        offers = self._store.offers
        knobs = [k for k in model.knobs() if offers("settings", k.path.split(".")[0], k.path)]
        self.form.show_knobs(knobs, experiment.scale)
        self.chooser.setEnabled(offers("model"))
        self.reseed.setText(tr(model.reseed_title) if isinstance(model, Randomised) else "")
        self.reseed.setVisible(isinstance(model, Randomised) and offers("settings", "seed"))
        self.setVisible(bool(knobs) or offers("model", "seed"))
