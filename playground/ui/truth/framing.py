"""Keeps a typed curve in view, and the points that noise throws out of it."""

from PySide6.QtCore import QObject

from playground.core.arrays import Floats
from playground.core.data.dataset import Role
from playground.engine import edits
from playground.engine.experiment import Experiment
from playground.engine.scene.framing import home_box
from playground.ui.state.store import Store
from playground.ui.state.viewport import Viewport

_LEAST_SHARE = 0.25  # of the view's height, that the curve and its points must need


class TruthFraming(QObject):
    """A pen draws where the view is, but a formula or noise may put points anywhere."""

    def __init__(self, store: Store, viewport: Viewport) -> None:
        super().__init__(store)
        self._store = store
        self._viewport = viewport
        self._seen = store.experiment
        store.adjusted.connect(self._follow)
        store.gesture_ended.connect(self._follow)

    def _follow(self) -> None:
        if self._store.in_gesture:
            return
        before, after = self._seen, self._store.experiment
        self._seen, old, new = after, before.truth, after.truth
        if new is None or not (before.data.is_plane and after.data.is_plane):
            return
        if new.formula and (old is None or old.formula != new.formula):
            bottom, top = self._viewport.wanted[2:]
            home = home_box(after)
            small = home[3] - home[2] < _LEAST_SHARE * (top - bottom)
            if small or not self._shows(edits.truth_knots(after)):
                self._viewport.show(home)
        noisier = old is not None and new.noise_variance > old.noise_variance
        # A view that left points out already is one that the user chose.
        if noisier and self._shows(_training(before)) and not self._shows(_training(after)):
            self._viewport.show(home_box(after))

    def _shows(self, points: Floats) -> bool:
        left, right, bottom, top = self._viewport.wanted
        return not ((points < (left, bottom)) | (points > (right, top))).any()


def _training(experiment: Experiment) -> Floats:
    return experiment.data.points[experiment.data.roles == Role.TRAIN]
