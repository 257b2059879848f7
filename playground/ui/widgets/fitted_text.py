"""Text that wraps, and then shrinks, so that none of it is ever left out."""

import re

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

_NO_BREAK = "\N{NO-BREAK SPACE}"


def unbroken(text: str) -> str:
    """A line may then not end inside "k = 3" or "test 9.2 %"."""
    return re.sub(r" (?=[=%·\d−])|(?<==) ", _NO_BREAK, text)


def lines_of(text: str, font: QFont, width: float) -> list[str]:
    """Each is written by itself, so that a vector file holds whole lines of plain text."""
    advance, lines = QFontMetricsF(font).horizontalAdvance, []
    for paragraph in text.splitlines():
        first, *words = paragraph.split(" ")
        lines.append(first)
        for word in words:
            if advance(longer := f"{lines[-1]} {word}") <= width:
                lines[-1] = longer
            else:
                lines.append(word)
    return [line.replace(_NO_BREAK, " ") for line in lines]


def size_of(lines: list[str], font: QFont) -> QSizeF:
    metrics = QFontMetricsF(font)
    width = max(map(metrics.horizontalAdvance, lines), default=0)
    return QSizeF(width, len(lines) * metrics.height())


def fitted(text: str, font: QFont, room: QSizeF) -> tuple[list[str], QFont]:
    """The lines, in the largest type that lets them fit."""
    font = QFont(font)
    while True:
        lines = lines_of(text, font, room.width())
        size = size_of(lines, font)
        fits = size.width() <= room.width() and size.height() <= room.height() + 1
        if fits or font.pixelSize() <= 1:
            return lines, font
        font.setPixelSize(font.pixelSize() - 1)


def underline(painter: QPainter, start: QPointF, width: float, font: QFont, colour: str) -> None:
    """The dots that mark a term. `start` is on its baseline."""
    painter.setPen(QPen(QColor(colour), 1, Qt.PenStyle.DotLine, Qt.PenCapStyle.FlatCap))
    y = round(start.y() + 0.15 * font.pixelSize()) + 0.5
    painter.drawLine(QLineF(round(start.x()), y, round(start.x() + width), y))


def write(painter: QPainter, text: str, font: QFont, room: QRectF, centred: bool = False) -> None:
    lines, font = fitted(text, font, room.size())
    metrics = QFontMetricsF(font)
    top = room.center().y() - len(lines) * metrics.height() / 2
    painter.setFont(font)
    for index, line in enumerate(lines):
        left = room.left() + centred * (room.width() - metrics.horizontalAdvance(line)) / 2
        painter.drawText(QPointF(left, top + index * metrics.height() + metrics.ascent()), line)
