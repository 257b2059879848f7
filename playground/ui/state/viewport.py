"""Which part of the plane is on show. Only the user, or new data, ever moves it."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from playground.core.arrays import Floats
from playground.core.marks import Box
from playground.engine.experiment import Experiment
from playground.engine.scene.framing import aspect, home_box, widened
from playground.engine.scene.maps import Map
from playground.ui.state.store import Store


class Viewport(QObject):
    moved = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._seen = store, store.experiment
        self._wanted, self._aspect = home_box(self._seen), aspect(self._seen)
        self._size = 1.0, 1.0
        self._framed: Map | None = None  # the map that the view was last set for
        store.adjusted.connect(self._follow)
        store.reported.connect(self._follow_map)

    @property
    def box(self) -> Box:
        return widened(self._wanted, self._aspect, *self._size)

    @property
    def wanted(self) -> Box:
        """What must be in view, whatever the shape of the canvas."""
        return self._wanted

    def resize(self, width: float, height: float) -> None:
        self._size = width, height
        self.moved.emit()

    def fit(self) -> None:
        self._aspect = aspect(self._store.experiment)
        self._show(home_box(self._store.experiment, False, self._store.map))

    def pan(self, by: Floats) -> None:
        self._show_corners(self._corners() + by)

    def zoom(self, factor: float, around: Floats | None = None) -> None:
        corners = self._corners()
        centre = corners.mean(axis=0) if around is None else around
        self._show_corners(centre + (corners - centre) / factor)

    def _corners(self) -> Floats:
        return np.array(self.box).reshape(2, 2).T

    def _show_corners(self, corners: Floats) -> None:
        spans, size = corners[1] - corners[0], np.abs(corners).max(axis=0)
        # Any further, and neighbouring pixels would be the same floating-point number.
        if np.all((spans > size * 1e-11) & (spans > 1e-110) & (size < 1e110)):
            (left, bottom), (right, top) = corners.tolist()
            self._show((left, right, bottom, top))

    def _show(self, box: Box) -> None:
        self._wanted = box
        self.moved.emit()

    def _follow(self) -> None:
        before, now = self._seen, self._store.experiment
        self._seen = now
        if before.space != now.space:
            self._framed = None
            self._aspect = aspect(now)
            self._show(home_box(now))
        elif _geometry(before) != _geometry(now):
            self._aspect = aspect(now)
            self.moved.emit()

    def _follow_map(self) -> None:
        """A new map is a new set of coordinates, in which the old view means nothing."""
        if self._store.map not in (None, self._framed):
            self._framed = self._store.map
            self.fit()


def _geometry(experiment: Experiment) -> tuple[bool, bool]:
    return experiment.model.isotropic and experiment.task.is_spatial, experiment.scales_inputs
