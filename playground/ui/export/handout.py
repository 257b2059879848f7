"""A lesson as a PDF, on A4 paper."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QLineF, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QPageSize, QPainter, QPdfWriter, QPen

from playground.core.messages import tr
from playground.core.progress import checkpoint, part
from playground.files.writing import write_whole
from playground.lessons.handout import (
    Blank,
    Choice,
    PageEnd,
    Part,
    Prose,
    Section,
    Staged,
    sections_of,
)
from playground.lessons.lesson import Illustration, Lesson
from playground.lessons.markup import escaped
from playground.ui.export.formats import painting
from playground.ui.export.scene import PRINT
from playground.ui.export.stages import Band, stage_bands
from playground.ui.plots.text import printable
from playground.ui.prose import illustration
from playground.ui.prose.layout import Line, laid_out
from playground.ui.prose.typesetter import typeset

# In pixels, at 96 to the inch.
_LEFT, _TOP, _WIDTH, _HEIGHT = 64, 56, 666, 996
_FOOT = _HEIGHT + 32
_RULED, _BOX, _PICTURE_HEIGHT = 26, 11, 270
# The size of the type, whether it is bold, its colour, and the gap before it.
_STYLES = {
    "title": (24, True, "ink", 0),
    "heading": (16, True, "ink", 24),
    "label": (12, True, "accent", 8),
    "text": (13, False, "ink", 4),
    "aside": (11, False, "muted", 6),
    "entry": (12, False, "ink", 6),
}
_PAGE_END = Band(0, lambda _: None)


def write_handout(lesson: Lesson, path: Path, answers: bool = False) -> None:
    with part(0, 2):
        pages = _pages(map(_bands_of, sections_of(lesson, answers)))
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(buffer)
    pdf.setResolution(96)
    pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    pdf.setPageMargins(QMarginsF())
    pdf.setTitle(lesson.title)
    pdf.setCreator("ML Playground")
    with painting(pdf) as painter, part(1, 2):
        for index, page in enumerate(pages):
            if index:
                pdf.newPage()
            for top, band in page:
                checkpoint(index / len(pages))
                painter.save()
                painter.translate(_LEFT, _TOP + top)
                band.paint(painter)
                painter.restore()
            _paint_foot(painter, lesson.title, index + 1, len(pages))
    write_whole(path, bytes(buffer.data().data()))


def _pages(sections: Iterable[list[Band]]) -> list[list[tuple[float, Band]]]:
    """Each band with its top. Only a section that no page would hold is split."""
    pages: list[list[tuple[float, Band]]] = [[]]
    used = 0.0
    for bands in sections:
        height = sum(band.gap + band.height for band in bands)
        for index, band in enumerate(bands):
            if band is _PAGE_END:
                used = _HEIGHT
                continue
            needed = band.gap + band.height
            if not index:  # a heading never ends a page
                needed = height if height - band.gap <= _HEIGHT else _HEIGHT / 2
            if used and used + needed > _HEIGHT:
                pages.append([])
                used = 0
            used += band.gap * bool(used)
            pages[-1].append((used, band))
            used += band.height
    return pages


def _font(size: int, bold: bool = False) -> QFont:
    font = QFont(PRINT.font)
    font.setPixelSize(size)
    font.setBold(bold)
    font.setFeature(QFont.Tag("liga"), 0)  # or a search for "fit" would miss it
    return font


def _paint_foot(painter: QPainter, title: str, page: int, count: int) -> None:
    painter.setFont(_font(10))
    painter.setPen(PRINT.colour("muted"))
    place, metrics = QRectF(_LEFT, _TOP + _FOOT - 12, _WIDTH, 16), painter.fontMetrics()
    title = metrics.elidedText(printable(title), Qt.TextElideMode.ElideRight, _WIDTH - 150)
    number = tr("Page {page} of {count}", page=page, count=count)
    painter.drawText(place, Qt.AlignmentFlag.AlignLeft, title)
    painter.drawText(place, Qt.AlignmentFlag.AlignRight, number)


def _bands_of(section: Section) -> list[Band]:
    return [band for each in section for band in _bands(each)]


def _bands(each: Part) -> Iterable[Band]:
    match each:
        case Prose(text, style):
            return _lines(text, style)
        case Choice(text, ticked):
            first, *rest = [*_lines(text, "text", 2 * _BOX)] or [Band(18, lambda _: None)]
            return [Band(first.height, partial(_paint_choice, first, ticked), first.gap), *rest]
        case Blank(lines):
            return [Band(_RULED, _paint_rule)] * lines
        case PageEnd():
            return [_PAGE_END]
        case Illustration():
            return _illustration(each)
        case Staged():
            return stage_bands(each, _WIDTH)


def _lines(text: str, style: str, indent: float = 0) -> Iterator[Band]:
    size, bold, colour, gap = _STYLES[style]
    # The terms in an entry may have none of their own.
    ink, link = getattr(PRINT.theme, colour), None if style == "entry" else PRINT.theme.accent

    def paint(line: Line, painter: QPainter) -> None:
        painter.translate(indent, -line.top)
        line.paint(painter, ink, link)

    typeset(text)
    bottom = -float(gap)
    for line in laid_out(text, _font(size, bold), _WIDTH - indent).lines:
        yield Band(line.bottom - line.top, partial(paint, line), line.top - bottom)
        bottom = line.bottom


def _paint_choice(line: Band, ticked: bool, painter: QPainter) -> None:
    box = QRectF(2, (line.height - _BOX) / 2, _BOX, _BOX)
    painter.setPen(QPen(PRINT.colour("ink"), 0.9))
    painter.drawRect(box)
    if ticked:
        painter.setPen(QPen(PRINT.colour("accent"), 2))
        painter.drawPolyline([box.topLeft() + QPointF(*at) for at in ((2, 5), (5, 9), (12, -1))])
    line.paint(painter)


def _paint_rule(painter: QPainter) -> None:
    painter.setPen(QPen(PRINT.colour("muted"), 0.5))
    painter.drawLine(QLineF(0, _RULED - 1, _WIDTH, _RULED - 1))


def _illustration(picture: Illustration) -> Iterable[Band]:
    loaded = illustration.loaded(picture, PRINT.theme)
    if loaded is None:
        return _lines(escaped(picture.description or tr("The picture cannot be shown.")), "aside")
    height = illustration.size_within(loaded, QSizeF(_WIDTH, _PICTURE_HEIGHT)).height()
    room = QRectF(0, 0, _WIDTH, height)
    return [Band(height, lambda painter: illustration.draw(painter, loaded, room), 8)]
