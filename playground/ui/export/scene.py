"""Lays out and records a page's plots. Graphics items live on the GUI thread, whoever asks."""

import atexit
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby
from typing import TypeVar, cast

import pyqtgraph as pg
import shiboken6
from PySide6.QtCore import QCoreApplication, QObject, QRectF, QSizeF, Qt, QThread, QTimer
from PySide6.QtGui import QFont, QPainter, QPicture
from PySide6.QtWidgets import QGraphicsItem

from playground.core.marks import Figure
from playground.core.progress import checkpoint
from playground.ui.plots.frame import Frame
from playground.ui.plots.legend import Legend
from playground.ui.plots.look import Look
from playground.ui.plots.plot import FigurePlot
from playground.ui.plots.symbols import DotsItem, Run, Symbols
from playground.ui.widgets import fitted_text

PRINT = Look(vector=True)
_PIECE = 200  # symbols in one picture. Nothing else can run while Qt plays one
_UNSEEN = QGraphicsItem.GraphicsItemFlag.ItemHasNoContents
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

    return on_gui_thread(partial(_record, paint))


def _record(paint: Callable[[QPainter], None]) -> QPicture:
    picture = QPicture()
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint(painter)
    return picture


def recorded(placed: Placed, look: Look) -> list[QPicture]:
    """From the bottom up. The GUI thread records all but the crowds of points."""
    layers = on_gui_thread(partial(_layers, placed, look))
    return [picture for layer in layers for picture in layer]


def _layers(placed: Placed, look: Look) -> list[Iterator[QPicture]]:
    plot = _draw(placed, look)
    scene, layers = plot.scene(), list[Iterator[QPicture]]()
    stack = scene.items(Qt.SortOrder.AscendingOrder)
    stack = [item for item in stack if item.isVisible() and not item.flags() & _UNSEEN]
    for crowded, group in groupby(stack, lambda i: isinstance(i, DotsItem) and i.symbols.crowded):
        if crowded:
            layers += (_crowd(i.symbols, plot.frame, plot.vb.sceneBoundingRect()) for i in group)
            continue
        others = set(stack) - set(group)
        try:
            for item in others:
                item.setFlag(_UNSEEN, True)
            layers.append(iter([_record(lambda p: scene.render(p, placed.rect, placed.rect))]))
        finally:
            for item in others:
                item.setFlag(_UNSEEN, False)
    return layers


def _crowd(symbols: Symbols, frame: Frame, clip: QRectF) -> Iterator[QPicture]:
    """It does nothing until it is read."""

    def paint(run: Run, painter: QPainter) -> None:
        painter.setClipRect(clip)
        painter.translate(frame.area.bottomLeft())
        symbols.paint(painter, [run])

    for kind, places in symbols.runs:
        for start in range(0, len(places), _PIECE):
            checkpoint()
            yield _record(partial(paint, (kind, places[start : start + _PIECE])))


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
