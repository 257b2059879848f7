"""Chooses the data set."""

from collections.abc import Callable
from functools import partial

from playground.core.data.generators import GENERATORS
from playground.core.data.kinds import Kind
from playground.core.messages import tr
from playground.core.task import Task
from playground.engine import edits
from playground.engine.edits.generated import OWN_NAMES, blank, blank_objects
from playground.engine.experiment import Experiment
from playground.files.samples import SAMPLES
from playground.ui.state.store import Store
from playground.ui.widgets.basic import Chooser
from playground.ui.workers.file_tasks import FileTasks

_OWN, _OPEN = "own", "open"


def _blank_objects(kind: Kind, experiment: Experiment) -> Experiment:
    return edits.load(experiment, blank_objects(kind), Task.CLASSIFICATION)


class DataPicker(Chooser):
    def __init__(self, store: Store, file_tasks: FileTasks, open_file: Callable[[], None]) -> None:
        super().__init__(tr("Data"), self._choose)
        self._store, self._file_tasks, self._open_file = store, file_tasks, open_file
        self._sources: dict[str, Callable[[Experiment], Experiment]] = {
            g.title: partial(edits.load_generator, name=name) for name, g in GENERATORS.items()
        }
        self._sources |= {sample.title: sample.load for sample in SAMPLES}
        self._sources["Blank canvas"] = lambda e: edits.load(e, blank(e.task), e.task)
        for kind in (Kind.STRINGS, Kind.TREES, Kind.GRAPHS):
            self._sources[OWN_NAMES[kind]] = partial(_blank_objects, kind)
        store.adjusted.connect(self._refresh)
        self._refresh()

    def _choose(self, key: str) -> None:
        if key == _OPEN:
            self._open_file()
        elif sample := next((s for s in SAMPLES if s.title == key and not s.plane), None):
            title = tr("Opening {name}…", name=tr(key))
            self._file_tasks.run(title, sample.dataset, lambda _: self._store.apply(sample.load))
        elif key != _OWN:
            self._file_tasks.cancel()
            self._store.apply(self._sources[key])
        self._refresh()

    def _refresh(self) -> None:
        name = self._store.experiment.data.name
        own = [] if name in self._sources else [(_OWN, tr(name))]
        options = [*own, *((key, tr(key)) for key in self._sources), (_OPEN, tr("Open a file…"))]
        self.offer(options, _OWN if own else name)
