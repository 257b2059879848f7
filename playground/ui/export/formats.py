"""An experiment as the bytes of a PNG, SVG, PDF, GIF or CSV file, or of a script."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import shiboken6
from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QImage,
    QImageWriter,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QPicture,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from playground.core.errors import PlaygroundError
from playground.core.marks import Box, Field, Regions
from playground.core.messages import tr
from playground.core.progress import checkpoint, part
from playground.engine import edits
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Experiment
from playground.engine.photos import compresses
from playground.engine.scene.panes import on_show
from playground.files import scripts
from playground.files.english import made_in_english
from playground.files.spreadsheets import Columns, as_csv, curve_columns, point_columns
from playground.ui.export.canvas import CanvasSheets
from playground.ui.export.page import Words
from playground.ui.export.photo import PHOTO_ROOM, gif_frame
from playground.ui.export.scene import Sheet, recorded, recorded_words
from playground.ui.export.sheets import (
    BOTH,
    CANVAS,
    FEATURES,
    check_subject,
    frames_of,
    motions,
    plot_of,
    sheet_of,
)
from playground.ui.plots.areas import Shapes

FORMATS = "png", "svg", "pdf", "gif", "csv"
POINTS, CURVES = "points", "curves"
SMALLEST, LARGEST, LARGEST_GIF = 100, 8000, 2000
_FRAME_MS, _RUN_MS, _LAST_FRAME_MS = (60, 600), 9000, 2000


@dataclass(frozen=True)
class ExportRequest:
    format: str = "png"
    what: str = CANVAS
    width: int = 1600
    height: int = 1200
    over: str = ""  # what a GIF runs through; by default the first that it can
    box: Box | None = None  # the part of the plane; by default all the points
    title: str = ""
    caption: str = ""
    separator: str = ","  # between the cells of a CSV

    @property
    def words(self) -> Words:
        return Words(self.title, self.caption)

    def sheet(self, experiment: Experiment) -> Sheet:
        return sheet_of(experiment, self.what, self.width, self.height, self.box, self.words)

    def at_usual_size(self, experiment: Experiment) -> "ExportRequest":
        """Plots that stand in one row get a wider page."""
        wide = self.what == BOTH or (self.what == CANVAS and len(on_show(experiment)) in (2, 3))
        size = (1920, 900) if wide else (ExportRequest.width, ExportRequest.height)
        width, height = (800, 600) if self.format == "gif" else size
        if compresses(experiment) and self.what == CANVAS:
            width, height = (side * (1 if self.format == "gif" else 2) for side in PHOTO_ROOM)
        return replace(self, width=width, height=height)


def start_without_a_display() -> None:
    """Qt needs an application for its fonts. Off Linux, only the native platform finds them."""
    if QApplication.instance() is None:
        QApplication(["playground", *(["-platform", "offscreen"] * (sys.platform == "linux"))])


def export(experiment: Experiment, request: ExportRequest) -> bytes:
    if request.format in scripts.FORMATS:
        return scripts.script_of(experiment, request.format, request.title, request.caption)
    if request.format == "csv":
        columns = made_in_english(lambda: _columns(experiment, request))
        return as_csv(columns, request.separator)
    largest = LARGEST_GIF if request.format == "gif" else LARGEST
    if not all(SMALLEST <= side <= largest for side in (request.width, request.height)):
        limits = {"format": request.format.upper(), "least": SMALLEST, "most": largest}
        raise PlaygroundError(
            tr("Each side of a {format} takes {least} to {most:,} pixels.", **limits)
        )
    if request.format == "gif":
        return _gif(experiment, request)
    sheet = request.sheet(experiment)
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if request.format == "png":
        QImageWriter(buffer, b"png").write(image_of(sheet, request.width, request.height))
    elif request.format == "svg":
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        svg.setOutputDevice(buffer)
        svg.setResolution(96)
        svg.setSize(QSize(request.width, request.height))
        svg.setViewBox(QRectF(0, 0, *sheet.size.toTuple()))
        svg.setTitle("ML Playground")
        _paint(sheet, svg, 1)
        # Qt names only this computer's font, and elsewhere the text would fall back to a serif.
        family, fallback = rb'font-family="([^"]+)"', b"font-family=\"'\\1', sans-serif\""
        return re.sub(family, fallback, bytes(buffer.data().data()))
    else:
        pdf = QPdfWriter(buffer)
        pdf.setResolution(96)
        points, exactly = (
            QSizeF(request.width, request.height) * 0.75,
            QPageSize.SizeMatchPolicy.ExactMatch,
        )
        pdf.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", exactly))
        pdf.setPageMargins(QMarginsF())
        _paint(sheet, pdf, request.width / sheet.size.width())
    return bytes(buffer.data().data())


def print_on(printer: QPaintDevice, sheet: Sheet) -> None:
    """As large as the page allows, in its middle, and as shapes."""
    page = QSizeF(printer.width(), printer.height())
    size = sheet.size.scaled(page, Qt.AspectRatioMode.KeepAspectRatio)
    _paint(sheet, printer, size.width() / sheet.size.width(), (page - size) / 2)


def pictures_of(sheet: Sheet, vector: bool) -> list[QPicture]:
    look, pictures = sheet.look, []
    for placed in sheet.figures:
        figure = placed.figure
        if vector:
            marks: list[Any] = [
                Shapes.of(mark, look, figure.styles) if isinstance(mark, Regions | Field) else mark
                for mark in figure.marks
            ]
            figure = replace(figure, marks=tuple(marks))
        pictures += recorded(replace(placed, figure=figure), look)
    return [*pictures, recorded_words(sheet)]


def play(pictures: list[QPicture], painter: QPainter) -> None:
    # A picture plays at the device's resolution over the screen's.
    painter.scale(*[pictures[0].logicalDpiX() / painter.device().logicalDpiX()] * 2)
    for picture in pictures:
        checkpoint()
        painter.drawPicture(0, 0, picture)


@contextmanager
def painting(device: QPaintDevice) -> Iterator[QPainter]:
    painter = QPainter(device)
    try:
        yield painter
    finally:  # unlike `end`, this lets other threads run while a PDF's page is compressed
        shiboken6.delete(painter)


def _paint(sheet: Sheet, device: QPaintDevice, zoom: float, inset: QSizeF | None = None) -> None:
    look, pictures = sheet.look, pictures_of(sheet, vector=not isinstance(device, QImage))
    with painting(device) as painter:
        if not painter.isActive():
            raise PlaygroundError(tr("The printer did not take the page."))
        if inset is not None:
            painter.translate(inset.width(), inset.height())
        painter.scale(zoom, zoom)
        painter.fillRect(
            QRectF(-1, -1, *(sheet.size + QSizeF(2, 2)).toTuple()), look.colour("paper")
        )
        play(pictures, painter)


def image_of(sheet: Sheet, width: int, height: int) -> QImage:
    image = QImage(width, height, QImage.Format.Format_RGB32)
    _paint(sheet, image, width / sheet.size.width())
    return image


def _gif(experiment: Experiment, request: ExportRequest) -> bytes:
    from PIL import Image

    if request.what != CANVAS:
        raise PlaygroundError(tr("A GIF shows the canvas. Export a chart as PNG, SVG or PDF."))
    frames = list(frames_of(experiment, request.over or next(iter(motions(experiment)))))
    sheets = CanvasSheets(request.width, request.height, request.box, request.words, series=True)
    images = []
    for index, frame in enumerate(frames):
        with part(index, len(frames)):
            image = image_of(sheets.of(frame), request.width, request.height)
        size, pixels = (request.width, request.height), bytes(image.constBits())
        rgb = Image.frombytes("RGB", size, pixels, "raw", "BGRX")
        if compresses(frame):
            images.append(gif_frame(rgb))
        else:
            images.append(rgb.quantize(255, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE))
    each = min(max(_RUN_MS // len(images), _FRAME_MS[0]), _FRAME_MS[1])
    durations, stream = [each] * (len(images) - 1) + [_LAST_FRAME_MS], io.BytesIO()
    images[0].save(
        stream, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0
    )
    return stream.getvalue()


def _columns(experiment: Experiment, request: ExportRequest) -> Columns:
    if request.what in (CANVAS, POINTS):
        return point_columns(evaluate(experiment))
    if request.what == CURVES and not compresses(experiment):
        sheets = CanvasSheets(800, 600, request.box)
        sheets.of(edits.stop_comparing(experiment))
        return curve_columns(sheets.pictures[0])
    check_subject(experiment, request.what)
    plot = plot_of(experiment, request.what) if request.what not in (BOTH, FEATURES) else None
    if plot is None or plot.columns is None:
        raise PlaygroundError(tr("This picture has no numbers to export."))
    return list(plot.columns.items())
