"""Chooses the model."""

import math
from functools import partial

from playground.core.caching import cached_property
from playground.core.messages import tr
from playground.core.task import Task
from playground.engine import edits
from playground.models import Model, estimators, models_for
from playground.plugins import MissingModel, is_built_in
from playground.ui.dialogs.estimators import choose_estimator
from playground.ui.pickers.button import PickerButton
from playground.ui.pickers.cards import Card, CardPopup
from playground.ui.pickers.sketches import model_sketch
from playground.ui.state.plugins import Plugins
from playground.ui.state.store import Store
from playground.ui.state.tasks import Tasks


class ModelPicker(PickerButton):
    def __init__(self, store: Store, plugins: Plugins) -> None:
        super().__init__(store, tr("Model"))
        self._plugins = plugins
        self._cards: dict[type[Model], Card] = {}
        self._shown: type[Model] | None = None
        store.adjusted.connect(self._refresh)
        self._refresh()

    @cached_property
    def popup(self) -> CardPopup:
        popup = CardPopup(self.window(), self._store, tr("Models"), packed=True)
        popup.add_button(tr("Write your own…"), "pencil-outline", self._plugins.write_template)
        popup.add_button(tr("Load a plug-in…"), "folder-open-outline", self._plugins.choose_file)
        if estimators.installed():
            choose = partial(choose_estimator, self, self._store)
            popup.add_button(tr("scikit-learn estimator…"), "magnify", choose)
        return popup

    def open(self) -> None:
        experiment = self._store.experiment
        kinds = dict.fromkeys([*edits.suited(experiment.data, experiment.task), self._shown])
        groups = {experiment.task: [kind for kind in kinds if kind]}
        if experiment.task.supervised and not self._store.in_lesson:
            # Ranking has no tab, so the way into it and out of it is here.
            if experiment.task is Task.RANKING:
                shown = edits.change_task(experiment, Task.REGRESSION, None).data
                groups = {Task.REGRESSION: edits.suited(shown, Task.REGRESSION), **groups}
            groups.setdefault(Task.RANKING, models_for(Task.RANKING))
        headed = {task.label: [*filter(is_built_in, own)] for task, own in groups.items()}
        headed[tr("Your own")] = [k for own in groups.values() for k in own if not is_built_in(k)]
        offered = [(heading, [*map(self._card, own)]) for heading, own in headed.items() if own]
        # Wide rather than tall, so that all are seen at once.
        across = min(max(math.ceil(max(map(len, headed.values())) / 2), 3), 5)
        self.popup.offer(offered, (174, 88), across, self)

    def _card(self, kind: type[Model]) -> Card:
        if kind not in self._cards:
            self._cards[kind] = Card(
                self._store,
                partial(model_sketch, kind),
                tr(kind.title),
                tr(kind.description),
                partial(Tasks.of(self._store).choose, kind),
            )
        self._cards[kind].current = kind is self._shown
        return self._cards[kind]

    def _refresh(self) -> None:
        if (kind := type(self._store.experiment.model)) is not self._shown:
            self._shown = kind
            title = tr(kind.title)
            if issubclass(kind, MissingModel):
                title = tr("{model} (missing)", model=title)
            self.show_choice(title, tr(kind.description), partial(model_sketch, kind))
