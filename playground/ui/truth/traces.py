"""The fits of earlier samples, drawn ever thinner behind the present one."""

from collections import deque
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, QTimer

from playground.core.marks import Curve
from playground.ui.canvas.stage import Stage
from playground.ui.state.store import Store

# The thickness of each trace, from the newest to the oldest.
_WEIGHTS = np.geomspace(2.8, 0.7, 12).tolist()
_LINGER_MS, _FADE_MS = 2500, 90


class Traces(QObject):
    def __init__(self, store: Store, stage: Stage) -> None:
        super().__init__(stage)
        self._store = store
        self._stage = stage
        # For each earlier sample, the curves of each pane. The newest comes first.
        self._samples: deque[list[list[Curve]]] = deque(maxlen=len(_WEIGHTS))
        self._fade = QTimer(self)
        self._fade.timeout.connect(self._age)

    def keep(self) -> None:
        """Adds the fits on show, except those of panes that have points of their own."""
        data = self._store.experiment.data
        fits = [
            [m for m in picture.marks if isinstance(m, Curve) and m.role in ("fit", "boundary")]
            if picture.report.experiment.data is data
            else []
            for picture in self._store.pictures
        ]
        if any(fits):
            self._samples.appendleft(fits)
        self._fade.start(_LINGER_MS)

    def clear(self) -> None:
        if self._samples:
            self._samples.clear()
            self.show()

    def _age(self) -> None:
        self._samples.appendleft([])
        self._fade.start(_FADE_MS)
        if not any(self._samples):
            self._fade.stop()
            self._samples.clear()
        self.show()

    def show(self) -> None:
        for index, pane in enumerate(self._stage.panes):
            traces = [
                replace(curve, role="resample", weight=weight)
                for fits, weight in zip(self._samples, _WEIGHTS, strict=False)
                for curve in (fits[index] if index < len(fits) else ())
            ]
            pane.canvas.show_overlay("traces", traces)
