"""Which part of the plane is on show. Only the user, or new data, ever moves it."""

from PySide6.QtCore import QObject, Signal

from playground.core.marks import Box
from playground.engine.experiment import Experiment
from playground.engine.scene.framing import aspect, home_box
from playground.engine.scene.maps import Map
from playground.ui.state.store import Store


class Viewport(QObject):
    """All panes show it. pyqtgraph's own links would line them up by their places on screen."""

    moved = Signal()
    zoom_wanted = Signal(float)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._seen = store.experiment
        self.wanted = home_box(self._seen)  # what must be in view, whatever the canvas's shape
        self.aspect = aspect(self._seen)
        self._framed: Map | None = None  # the map that the view was last set for
        store.adjusted.connect(self._follow)
        store.reported.connect(self._follow_map)

    def fit(self) -> None:
        self.aspect = aspect(self._store.experiment)
        self.show(home_box(self._store.experiment, False, self._store.map))

    def zoom(self, factor: float) -> None:
        self.zoom_wanted.emit(factor)

    def show(self, box: Box) -> None:
        self.wanted = box
        self.moved.emit()

    def _follow(self) -> None:
        before, now = self._seen, self._store.experiment
        self._seen = now
        if before.space != now.space:
            self._framed = None
            self.aspect = aspect(now)
            self.show(home_box(now))
        elif _geometry(before) != _geometry(now):
            self.aspect = aspect(now)
            self.moved.emit()

    def _follow_map(self) -> None:
        """A new map is a new set of coordinates, in which the old view means nothing."""
        if self._store.map not in (None, self._framed):
            self._framed = self._store.map
            self.fit()


def _geometry(experiment: Experiment) -> tuple[bool, bool]:
    return experiment.model.isotropic and experiment.task.is_spatial, experiment.scales_inputs
