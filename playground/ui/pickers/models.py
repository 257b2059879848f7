"""Chooses the model."""

from functools import partial

from playground.core.messages import tr
from playground.engine import edits
from playground.ui.state.store import Store
from playground.ui.widgets.basic import Chooser


class ModelPicker(Chooser):
    def __init__(self, store: Store) -> None:
        super().__init__(tr("Model"), partial(store.apply, edits.choose_model))
        self._store = store
        store.adjusted.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        data, model = self._store.experiment.data, self._store.experiment.model
        kinds = dict.fromkeys([*edits.suited(data, model.task), type(model)])
        self.offer(((kind, tr(kind.title)) for kind in kinds), type(model))
