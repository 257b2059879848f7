"""Shares out a page among its title, its caption, its headings and its plots."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, QSizeF

from playground.core.text import valid_text
from playground.ui.export.scene import PRINT, Text
from playground.ui.plots.text import printable
from playground.ui.widgets import fitted_text

MARGIN = 6
_TITLE_SIZE, _CAPTION_SIZE = 1.45, 1.05  # of the usual size of type
_MOST_FOR_WORDS = 0.25  # of the height that there is


class Words(NamedTuple):
    """What the user writes above and below a figure."""

    title: str = ""
    caption: str = ""


NO_WORDS = Words()


def page_size(width: int, height: int, least: tuple[float, float]) -> QSizeF:
    """A larger file shows the same page enlarged, so its text and lines grow with it."""
    return QSizeF(width, height) / min(width / least[0], height / least[1])


def _plain(text: str) -> str:
    return "\n".join(printable(line) for line in valid_text(text).strip().splitlines())


def height_of(text: str, room: QRectF, size: float = 1.0, bold: bool = False) -> float:
    """What it takes to write this across the room. Beyond a limit, its type shrinks."""
    font = Text(text, room, size, bold).font(PRINT)
    lines = fitted_text.lines_of(_plain(text), font, room.width() - 2 * MARGIN)
    return min(fitted_text.size_of(lines, font).height(), _MOST_FOR_WORDS * room.height())


def written_above(
    text: str, room: QRectF, height: float, size: float = 1.0, bold: bool = False
) -> list[Text]:
    """Takes this height off the top of the room."""
    place = QRectF(room.left() + MARGIN, room.top(), room.width() - 2 * MARGIN, height)
    room.setTop(place.bottom())
    return [Text(_plain(text), place, size, bold)] if height else []


def framed(size: QSizeF, words: Words) -> tuple[list[Text], QRectF]:
    """The title and the caption, and the room that is left between them."""
    room = QRectF(0, MARGIN, size.width(), size.height() - MARGIN)
    above = height_of(words.title, room, _TITLE_SIZE, bold=True)
    below = height_of(words.caption, room, _CAPTION_SIZE)
    texts = written_above(words.title, room, above, _TITLE_SIZE, bold=True)
    foot = room.adjusted(0, room.height() - below - MARGIN, 0, 0)
    texts += written_above(words.caption, foot, below, _CAPTION_SIZE)
    room.adjust(0, MARGIN * bool(above), 0, -(below + 2 * MARGIN) * bool(below))
    return texts, room
