"""What the canvas shows while a truth is drawn: a curve's handles, or a line on what to do."""

import numpy as np
from PySide6.QtCore import QObject

from playground.core.marks import Dots, Label, Mark
from playground.core.messages import tr
from playground.engine import edits
from playground.ui.canvas.stage import Stage
from playground.ui.state.store import Store
from playground.ui.truth.actions import holds_truth_tool
from playground.ui.truth.tools import SKETCH

HANDLES = "knot"


class TruthOverlay(QObject):
    def __init__(self, store: Store, stage: Stage) -> None:
        super().__init__(stage)
        self._store = store
        self._canvas = stage.panes[0].canvas
        store.changed.connect(self._refresh)
        store.brush_changed.connect(self._refresh)

    def _marks(self) -> list[Mark]:
        store, experiment = self._store, self._store.experiment
        if not holds_truth_tool(store) or not experiment.data.is_plane:
            return []
        is_curve = SKETCH.applies(experiment)
        if len(experiment.data):
            knots = edits.truth_knots(experiment)
            return [Dots(HANDLES, knots)] if is_curve else []
        text = tr("Draw a curve across here") if is_curve else tr("Paint here")
        across, up = experiment.data.axes
        middle = np.array([across.low + across.high, up.low + up.high]) / 2
        room = (across.high - across.low) / 2, (up.high - up.low) / 14
        return [Label("aside", middle, text, room=room)]

    def _refresh(self) -> None:
        self._canvas.show_overlay("truth", self._marks())
