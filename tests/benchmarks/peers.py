"""The same frame, drawn by pyqtgraph with no fitting, and by scikit-learn with matplotlib."""

import numpy as np
import pyqtgraph as pg
import PySide6  # noqa: F401  (pyqtgraph takes whichever Qt is loaded)
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QApplication

from playground.core.arrays import grid_nodes
from playground.core.data.dataset import Role
from playground.core.marks import Curve, Dots, Field, Regions
from playground.ui.plots.look import Look, dot_style, line_style


class BarePlot:
    """An item for each mark of a figure, set up in the quick ways that pyqtgraph has."""

    def __init__(self, figure, size):
        look, self.updates, self.styles = Look(), [], figure.styles
        self.widget = pg.PlotWidget(background="w")
        self.widget.resize(size)
        self.widget.setRange(xRange=figure.box[:2], yRange=figure.box[2:], padding=0)
        for mark in figure.marks:
            if isinstance(mark, Regions | Field):
                self._add_image(mark, look)
            elif isinstance(mark, Curve) and len(mark.xy):
                style = line_style(mark.role, figure.styles)
                item = pg.PlotCurveItem(
                    pen=pg.mkPen(look.colour(style.colour), width=style.width),
                    antialias=True,
                    connect="finite",
                )
                item.setSegmentedLineMode("on")
                self._add(
                    item,
                    lambda item=item, xy=mark.xy: item.setData(
                        *xy.T, connect="finite", antialias=True
                    ),
                )
            elif isinstance(mark, Dots):
                groups = np.full(len(mark.xy), -1) if mark.groups is None else mark.groups
                for group in np.unique(groups).tolist():
                    self._add_dots(mark, group, groups == group, look)
        self.widget.show()
        QApplication.processEvents()

    def _add(self, item, update):
        self.widget.addItem(item)
        self.updates.append(update)

    def _add_image(self, mark, look):
        item, (left, right, bottom, top) = pg.ImageItem(axisOrder="row-major"), mark.box
        cells = (mark.groups if isinstance(mark, Regions) else 255 * mark.values).astype(np.uint8)
        tints = [look.theme.tint(look.theme.group(n), 0.2).getRgb() for n in range(256)]
        table = np.array(
            tints if isinstance(mark, Regions) else [(255, 255, 255, n) for n in range(256)],
            np.uint8,
        )

        def update():
            item.setImage(cells, levels=None, autoLevels=False, lut=table)
            item.setRect(QRectF(left, bottom, right - left, top - bottom))

        self._add(item, update)

    def _add_dots(self, mark, group, which, look):
        style, item, xy = dot_style(mark.role, self.styles), pg.ScatterPlotItem(), mark.xy[which]
        colour = look.colour(style.colour, group)
        size = style.size * (1 if mark.sizes is None else float(np.median(mark.sizes)))
        brush, pen = (
            pg.mkBrush(colour if style.filled else None),
            pg.mkPen("w" if style.filled else colour),
        )
        self._add(
            item,
            lambda: item.setData(*xy.T, size=size, brush=brush, pen=pen, symbol="ots"[group % 3]),
        )

    def frame(self):
        for update in self.updates:
            update()
        self.widget.viewport().repaint()

    def close(self):
        self.widget.close()
        self.widget.deleteLater()


class ScikitPlot:
    """Its artists are made once and updated, except the contour, which cannot be."""

    def __init__(self, model, data, view, size):
        self.model, self.view = model, view
        self.data = data = data.rows(data.roles == Role.TRAIN)
        self.nodes = grid_nodes(view.xs, view.ys)
        self.canvas = FigureCanvasAgg(
            Figure(figsize=(size.width() / 100, size.height() / 100), dpi=100)
        )
        self.axes = self.canvas.figure.add_subplot()
        self.image = self.axes.imshow(
            np.zeros((2, 2)),
            extent=view.box,
            origin="lower",
            vmin=0,
            vmax=1,
            interpolation="nearest",
        )
        self.dots = self.axes.scatter(*data.points.T, c=data.labels, s=20)

    def frame(self):
        view = self.view
        self.model.fit(self.data.points, self.data.labels)
        grid = self.model.predict(self.nodes).reshape(view.height, view.width)
        self.image.set_data(grid)
        self.dots.set_offsets(self.data.points)
        line = self.axes.contour(view.xs, view.ys, grid, [0.5])
        self.canvas.draw()
        line.remove()
