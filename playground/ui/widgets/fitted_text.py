"""Text that wraps, and then shrinks, so that none of it is ever left out."""

import re

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

_WRAP = Qt.TextFlag.TextWordWrap


def unbroken(text: str) -> str:
    """A line may then not end inside "k = 3" or "test 9.2 %"."""
    return re.sub(r" (?=[=%·\d−])|(?<==) ", "\N{NO-BREAK SPACE}", text)


def bounds(text: str, font: QFont, width: float) -> QRectF:
    return QFontMetricsF(font).boundingRect(QRectF(0, 0, width, 1e6), _WRAP, text)


def line_count(text: str, font: QFont, width: float) -> int:
    return round(bounds(text, font, width).height() / QFontMetricsF(font).height()) if text else 0


def fitted(text: str, font: QFont, width: float, height: float) -> QFont:
    font = QFont(font)
    while font.pixelSize() > 1:
        needed = bounds(text, font, width)
        if needed.width() <= width and needed.height() <= height + 1:
            break
        font.setPixelSize(font.pixelSize() - 1)
    return font


def write(painter: QPainter, text: str, font: QFont, room: QRectF, align: Qt.AlignmentFlag) -> None:
    painter.setFont(fitted(text, font, room.width(), room.height()))
    painter.drawText(room, _WRAP | Qt.TextFlag.TextDontClip | align, text)
