"""A small scatter plot of what the canvas will show."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import Qt

from playground.core.arrays import Floats
from playground.core.data.dataset import Dataset
from playground.core.marks import Figure
from playground.core.messages import tr
from playground.core.task import Task
from playground.core.text import quoted
from playground.engine import edits
from playground.engine.experiment import Display, Experiment
from playground.engine.scene.canvas import canvas_figure
from playground.engine.scene.framing import home_box
from playground.engine.scene.maps import map_of
from playground.engine.scene.points import class_keys, point_marks
from playground.engine.validation.sampling import sample_of
from playground.ui.plots.view import PlotView
from playground.ui.state.store import Store
from playground.ui.widgets.basic import configured, label

_MOST_POINTS, _MOST_OBJECTS = 2000, 200


@dataclass(frozen=True)
class Scatter:
    figure: Figure
    caption: str


def scatter_of(experiment: Experiment, data: Dataset, task: Task) -> Scatter:
    """The data as they would be loaded over this experiment. It may fit a map: use a worker."""
    usable = np.flatnonzero(data.usable(task))
    rows = sample_of(data, usable, _MOST_POINTS if data.objects is None else _MOST_OBJECTS)
    loaded = edits.load(replace(experiment, display=Display(), pins=()), data.rows(rows), task)
    map_ = map_of(loaded)
    figure = canvas_figure(loaded, home_box(loaded, map_=map_), point_marks(loaded, None, map_))
    keys = tuple(class_keys(loaded, None))
    texts = []
    if len(rows) < len(usable):
        texts.append(tr("A random {count:,} of the rows.", count=len(rows)))
    if not keys and not data.is_plane and (target := data.target_column(task)):
        texts.append(tr("Stronger shades have a higher {target}.", target=quoted(target.name)))
    return Scatter(replace(figure, legend=keys), " ".join(texts))


class ScatterView(PlotView):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        configured(self, accessibleName=tr("Plot of what will open"))
        self.figure: Figure | None = None
        self.caption = label(name="help", wrap=True)
        self._blank = label(tr("Nothing to plot yet"), "veil")
        self._blank.setParent(self)
        self._blank.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setMinimumHeight(160)

    def show_scatter(self, scatter: Scatter | None) -> None:
        self.figure = scatter.figure if scatter else None
        self.caption.setText(scatter.caption if scatter else "")
        self.caption.setVisible(bool(self.caption.text()))
        self.plot.legend_rows = None
        self.redraw()

    def redraw(self) -> None:
        self._blank.setGeometry(self.rect())
        self._blank.setVisible(self.figure is None)
        self.plot.setVisible(self.figure is not None)
        if self.figure is not None:
            self.draw(self.figure, self.figure.box, dots=0.75)

    def move_view(self, shift: Floats, zoom: float = 1.0, around: Floats | None = None) -> None:
        """It always shows all its points."""
