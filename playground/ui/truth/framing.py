"""Keeps a typed curve in view."""

from PySide6.QtCore import QObject

from playground.engine import edits
from playground.engine.scene.framing import home_box
from playground.ui.state.store import Store
from playground.ui.state.viewport import Viewport

_LEAST_SHARE = 0.25  # of the view's height, that the curve and its points must need


class CurveFraming(QObject):
    """A pen draws where the view is, but a formula may put the curve anywhere."""

    def __init__(self, store: Store, viewport: Viewport) -> None:
        super().__init__(store)
        self._store = store
        self._viewport = viewport
        self._formula = self._formula_now()
        store.adjusted.connect(self._follow)

    def _formula_now(self) -> str:
        truth = self._store.experiment.truth
        return truth.formula if truth else ""

    def _follow(self) -> None:
        before, self._formula = self._formula, self._formula_now()
        if self._formula == before or self._store.in_gesture:
            return
        heights = edits.truth_knots(self._store.experiment)[:, 1]
        bottom, top = self._viewport.wanted[2:]
        home = home_box(self._store.experiment)
        outside = ((heights < bottom) | (heights > top)).any()
        if outside or home[3] - home[2] < _LEAST_SHARE * (top - bottom):
            self._viewport.show(home)
