"""Lays out and records a page's plots. Graphics items live on the GUI thread, whoever asks."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import cache
from typing import TypeVar, cast

import pyqtgraph as pg
from PySide6.QtCore import QCoreApplication, QObject, QRectF, QSizeF, QThread, QTimer
from PySide6.QtGui import QPainter, QPicture

from playground.core.marks import Figure
from playground.core.progress import checkpoint
from playground.ui.plots.frame import Frame
from playground.ui.plots.look import Look
from playground.ui.plots.plot import FigurePlot

PRINT = Look(vector=True)
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Placed:
    figure: Figure
    rect: QRectF
    legend_rows: int | None = None  # by default, as many as it needs


@dataclass(frozen=True, eq=False)
class Sheet:
    size: QSizeF  # in the units of the screen, whatever the size of the file
    figures: list[Placed]
    look: Look = PRINT


def _on_gui_thread(work: Callable[[], Result]) -> Result:
    if QThread.isMainThread():
        return work()
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as failure:
            future.set_exception(failure)

    QTimer.singleShot(0, cast(QObject, QCoreApplication.instance()), run)
    while not wait([future], 0.02).done:
        checkpoint()  # the GUI thread may be waiting for this one to stop
    return future.result()


@cache
def _scene() -> tuple[pg.GraphicsScene, FigurePlot]:
    scene, plot = pg.GraphicsScene(parent=QCoreApplication.instance()), FigurePlot()
    scene.addItem(plot)
    return scene, plot


def _draw(placed: Placed, look: Look, aspect: float | None = None) -> FigurePlot:
    _, plot = _scene()
    plot.legend_rows = placed.legend_rows
    plot.draw(placed.figure, placed.rect, look, placed.figure.box, aspect)
    return plot


def layout_of(placed: Placed, aspect: float | None) -> tuple[Frame, int]:
    """The frame that a figure would get, and the rows of its legend."""

    def measure() -> tuple[Frame, int]:
        plot = _draw(placed, PRINT, aspect)
        return plot.frame, plot.legend_rows or 0

    return _on_gui_thread(measure)


def recorded(placed: Placed, look: Look) -> QPicture:
    """The painting of a plot, which any thread can play on any device."""

    def record() -> QPicture:
        picture = QPicture()
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _draw(placed, look).scene().render(painter, placed.rect, placed.rect)
        return picture

    return _on_gui_thread(record)
