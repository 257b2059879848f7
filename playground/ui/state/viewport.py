"""Which part of the plane is on show. Only the user, or new data, ever moves it."""

from PySide6.QtCore import QObject, Signal

from playground.core.marks import Box
from playground.engine.experiment import Experiment
from playground.engine.scene.framing import home_box
from playground.engine.scene.maps import Map
from playground.engine.scene.panes import around, shared_aspect
from playground.ui.state.store import Store


class Viewport(QObject):
    """All panes show it. pyqtgraph's own links would line them up by their places on screen."""

    moved = Signal()
    zoom_wanted = Signal(float)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._seen = store.experiment
        self.wanted = _home(self._seen)  # what must be in view, whatever the canvas's shape
        self.aspect = shared_aspect(self._seen)
        self._framed: list[Map] = []  # the maps that the view was last set for
        store.adjusted.connect(self._follow)
        store.reported.connect(self._follow_map)

    def fit(self) -> None:
        self.aspect = shared_aspect(self._store.experiment)
        boxes = [home_box(each.experiment, False, each) for each in self._framed]
        self.show(around(boxes) if boxes else _home(self._store.experiment, False))

    def zoom(self, factor: float) -> None:
        self.zoom_wanted.emit(factor)

    def show(self, box: Box) -> None:
        self.wanted = box
        self.moved.emit()

    def _follow(self) -> None:
        before, now = self._seen, self._store.experiment
        self._seen = now
        other_panes = _has_other_points(now, before) or _has_other_points(before, now)
        if before.space != now.space or (other_panes and now.data.is_plane):
            self._framed = []
            self.aspect = shared_aspect(now)
            self.show(_home(now))
        elif _geometry(before) != _geometry(now):
            # The old scales may have shown points that lie outside what was asked for.
            self.aspect = shared_aspect(now)
            self.show(around([self.wanted, _home(now)]) if before.task != now.task else self.wanted)

    def _follow_map(self) -> None:
        """A new map is a new set of coordinates, in which the old view means nothing."""
        maps = [picture.map for picture in self._store.pictures if picture.map]
        if maps and maps != self._framed:
            self._framed = maps
            self.fit()


def _home(experiment: Experiment, with_domain: bool = True) -> Box:
    return around([home_box(pane, with_domain) for pane in experiment.panes()])


def _has_other_points(experiment: Experiment, other: Experiment) -> bool:
    """Whether a pinned pane has points that no pane of the other has."""
    known = {id(data.values) for data in other.data_sets}
    return any(id(data.values) not in known for data in experiment.data_sets[1:])


def _geometry(experiment: Experiment) -> list[bool]:
    """Of the pane that sets the aspect: the first whose model measures distances."""
    panes = experiment.panes() if experiment.task.is_spatial else []
    return [pane.scales_inputs for pane in panes if pane.model.isotropic][:1]
