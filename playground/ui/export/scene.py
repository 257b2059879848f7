"""Lays out and records a page's plots. Graphics items live on the GUI thread, whoever asks."""

import atexit
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import cache
from typing import TypeVar, cast

import pyqtgraph as pg
import shiboken6
from PySide6.QtCore import QCoreApplication, QObject, QRectF, QSizeF, QThread, QTimer
from PySide6.QtGui import QFont, QPainter, QPicture

from playground.core.marks import Figure
from playground.core.progress import checkpoint
from playground.ui.plots.frame import Frame
from playground.ui.plots.legend import Legend
from playground.ui.plots.look import Look
from playground.ui.plots.plot import FigurePlot
from playground.ui.widgets import fitted_text

PRINT = Look(vector=True)
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Placed:
    figure: Figure
    rect: QRectF
    legend_rows: int | None = None  # by default, as many as it needs


@dataclass(frozen=True)
class Text:
    """Plain text, in the middle of its rectangle."""

    text: str
    rect: QRectF
    size: float = 1.0  # of the usual size of type
    bold: bool = False

    def font(self, look: Look) -> QFont:
        font = QFont(look.font)
        font.setPixelSize(round(self.size * font.pixelSize()))
        font.setBold(self.bold)
        return font


@dataclass(frozen=True, eq=False)
class Sheet:
    size: QSizeF  # in the units of the screen, whatever the size of the file
    figures: list[Placed]
    texts: list[Text]
    legend: Placed | None = None  # one that stands apart from its plots
    look: Look = PRINT


def on_gui_thread(work: Callable[[], Result]) -> Result:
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
    # A plot owns widgets, and Qt crashes if one outlives the application.
    atexit.register(shiboken6.delete, scene)
    return scene, plot


def _draw(placed: Placed, look: Look, aspect: float | None = None) -> FigurePlot:
    _, plot = _scene()
    plot.legend_rows = placed.legend_rows
    plot.draw(placed.figure, placed.rect, look, placed.figure.box, aspect)
    return plot


def layout_of(placed: Placed, aspect: float | None) -> Frame:
    """The frame that a figure would get."""
    return on_gui_thread(lambda: _draw(placed, PRINT, aspect).frame)


def recording(paint: Callable[[QPainter], None]) -> QPicture:
    """A painting, which any thread can play on any device."""

    def record() -> QPicture:
        picture = QPicture()
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint(painter)
        return picture

    return on_gui_thread(record)


def recorded(placed: Placed, look: Look) -> QPicture:
    return recording(lambda p: _draw(placed, look).scene().render(p, placed.rect, placed.rect))


def recorded_words(sheet: Sheet) -> QPicture:
    """All that stands outside the plots."""

    def paint(painter: QPainter) -> None:
        painter.setPen(sheet.look.colour("ink"))
        for each in sheet.texts:
            fitted_text.write(painter, each.text, each.font(sheet.look), each.rect, centred=True)
        if (placed := sheet.legend) is not None and placed.figure.legend:
            legend = Legend(placed.figure.legend, placed.rect, sheet.look, placed.figure.styles)
            painter.translate(placed.rect.center().x() - legend.width() / 2, placed.rect.top())
            painter.scale(legend.scale(), legend.scale())
            legend.paint(painter)

    return recording(paint)
