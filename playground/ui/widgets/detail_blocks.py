"""Lays a formula, a note, a table or bars out for a width, so that none of it is cut off."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter

from playground.core.marks import Bars, Detail, Formula, Note, Table
from playground.core.text import local
from playground.ui.plots.look import Look
from playground.ui.widgets.formulas import broken

_MATHS = 1.2  # the size of formulas, beside that of text
_SMALLEST, _CONDENSED = 0.85, 87  # a tight table's type: its share of the usual size, and stretch
_GLUED = re.compile(r" (?==)|(?<=[=+−]) ")  # a line does not end between a sign and its figure
_LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
_RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
_ELIDE = Qt.TextElideMode.ElideRight


@dataclass(frozen=True)
class Block:
    width: int
    height: int
    paint: Callable[[QPainter, int, int], object]  # between two heights of its own
    squeezed: bool = False  # whether it would look better with more width


class _Face:
    def __init__(self, family: str, size: int, stretch: int, bold: bool) -> None:
        self.font = QFont(family)
        self.font.setPixelSize(size)
        self.font.setStretch(stretch)
        self.font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        self.metrics = QFontMetrics(self.font)
        self.advance = lru_cache(maxsize=1024)(self.metrics.horizontalAdvance)

    def widest(self, texts: Sequence[str]) -> int:
        return max(map(self.advance, texts))


_face = lru_cache(maxsize=128)(_Face)


@dataclass(frozen=True)
class Column:
    """Sizes are in pixels. A formula or a table may run on past the `width`, up to the `room`."""

    look: Look
    family: str
    size: int
    width: int
    room: int

    def face(self, size: int = 0, stretch: int = 100, bold: bool = False) -> _Face:
        return _face(self.family, size or self.size, stretch, bold)

    def blocks(self, detail: Detail) -> list[Block]:
        match detail:
            case Formula(latex):
                return [self._formula(latex)]
            case Note(text):
                return [self._text(_GLUED.sub("\N{NO-BREAK SPACE}", text), self.width)]
            case Table():
                return self._table(detail)
            case Bars():
                return [self._bars(detail)]

    def _formula(self, latex: str) -> Block:
        formula, ink = broken(latex, _MATHS * self.size, self.room), self.look.theme.ink
        vector = self.look.vector
        if formula is None:
            return Block(0, round(1.8 * self.size), lambda *_: None)
        return Block(formula.width, formula.height, lambda to, *_: formula.paint(to, ink, vector))

    def _text(self, text: str, width: int) -> Block:
        face = self.face()
        for wrap in (Qt.TextFlag.TextWordWrap, Qt.TextFlag.TextWrapAnywhere):
            box = face.metrics.boundingRect(0, 0, width, 0, wrap, text)
            if box.width() <= width:
                break

        def paint(painter: QPainter, top: int, bottom: int) -> None:
            painter.setFont(face.font)
            painter.drawText(QRect(0, 0, width, box.height()), wrap, text)

        return Block(width, box.height(), paint)

    def _table(self, table: Table) -> list[Block]:
        """Its type shrinks a little. Then names get lines of their own, or columns go below."""
        columns = zip(table.header, *table.rows, strict=True)
        usual = self.size, 100
        least = round(_SMALLEST * min(self.size, self.look.font.pixelSize() + 1))
        smaller = [(size, 100) for size in range(self.size - 1, least - 1, -1)]
        longest = [(cells[0], *sorted(cells, key=len)[-4:]) for cells in columns]  # to be measured

        def widths(size: int, stretch: int) -> list[int]:
            gap = size * stretch**2 // 100**2  # far wider than a space, in condensed type too
            return [
                self.face(size, stretch, n == table.emphasis).widest(cells) + bool(n) * gap
                for n, cells in enumerate(longest)
            ]

        for type_ in (usual, *smaller, (least, _CONDENSED)):
            if sum(wanted := widths(*type_)) <= self.room:
                return [self._band(table, dict(enumerate(wanted)), type_, type_ != usual)]
        type_ = max(least, round(0.92 * self.size)), 100
        names, *others = widths(*type_)
        bands = [{0: names * (names <= self.room // 3)}]
        for index, width in enumerate(others, start=1):
            if len(bands[-1]) > 1 and sum(bands[-1].values()) + width > self.room:
                bands.append({0: bands[0][0]})
            bands[-1][index] = width
        return [self._band(table, band, type_, True, min(names, self.room)) for band in bands]

    def _band(
        self,
        table: Table,
        widths: dict[int, int],
        type_: tuple[int, int],
        tight: bool,
        names: int = 0,
    ) -> Block:
        """Some columns of a table: the first flush left, and the others flush right."""
        rows = table.header, *table.rows
        ink, muted, rule = map(self.look.colour, ("ink", "muted", "grid"))
        line = self.face(*type_).metrics.height() + type_[0] // 6
        stacked = bool(names) and not widths[0]
        pitch, skipped = line * (1 + stacked), line * (stacked and not table.header[0])
        width = max(self.width, sum(widths.values()), names)
        spare = (width - sum(widths.values())) / max(1, len(widths) - 1)

        def paint(painter: QPainter, top: int, bottom: int) -> None:
            first, last = max(0, (top + skipped) // pitch), (bottom + skipped) // pitch + 1
            shown = list(enumerate(rows[first:last], start=first))
            for row, _ in shown:
                painter.fillRect(0, (row + 1) * pitch - skipped - 1, width, 1, rule)
            end = 0.0
            for index, wanted in widths.items():
                end += wanted + spare * bool(index)
                painter.setFont(self.face(*type_, bold=index == table.emphasis).font)
                down = line * (stacked and index > 0) - skipped
                right, side = (round(end), _RIGHT) if index else (width, _LEFT)
                for row, cells in shown:
                    if row < 2:
                        painter.setPen(ink if row else muted)
                    if text := cells[index]:
                        if stacked and not index:
                            text = painter.fontMetrics().elidedText(text, _ELIDE, width + 1)
                        painter.drawText(QRect(0, row * pitch + down, right, line - 1), side, text)

        return Block(width, len(rows) * pitch - skipped, paint, tight)

    def _bars(self, bars: Bars) -> Block:
        """A bar stands beside its name, or under it if the names are long."""
        face, look, gap = self.face(), self.look, self.size // 3
        line, figure = face.metrics.height(), face.advance("  0.000")
        longest = max((face.advance(name) for name, _ in bars.rows), default=0) + 2 * gap
        left = longest if longest <= self.width // 2 else 0
        names = [self._text(name, left or self.width - figure) for name, _ in bars.rows]
        thickness = line - gap if left else self.size // 2
        length = self.width - left - figure * bool(left)
        heights = [name.height + gap + thickness * (not left) for name in names]

        def paint(painter: QPainter, top: int, bottom: int) -> None:
            for name, height, (_, share) in zip(names, heights, bars.rows, strict=True):
                name.paint(painter, top, bottom)
                painter.drawText(QRect(0, 0, self.width, line), _RIGHT, local(f"{share:.3f}"))
                y = gap // 2 if left else name.height + 1
                for colour, part in (("grid", 1.0), ("accent", min(max(share, 0), 1))):
                    painter.fillRect(left, y, round(part * length), thickness, look.colour(colour))
                painter.translate(0, height)

        return Block(self.width, sum(heights), paint)
