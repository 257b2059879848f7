"""Typesets LaTeX. Setting it is slow, and is done off the GUI thread; drawing it is quick.

A formula is set in pieces, between which a line may break.
"""

import re
import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QByteArray, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from playground.core.messages import notation
from playground.core.progress import checkpoint

_INK = "#010203"
_MOST_KEPT = 1000
_SIZE = 16  # of the type that is set. Lengths below are in its pixels
_INDENT, _LEADING = 14, 2
_LINE_COST, _BRACKET_COST = 3, 4
_RELATIONS = ("=", r"\propto", r"\leq", r"\geq")


def renderer_of(svg: str) -> QSvgRenderer:
    """In a PDF, Qt would outline every shape that has no stroke."""
    svg = svg.replace('stroke="none"', 'stroke="transparent"')
    svg = re.sub(r"<svg(?![^>]* stroke=)", '<svg stroke="transparent"', svg, count=1)
    return QSvgRenderer(QByteArray(svg.encode()))


@dataclass(frozen=True)
class Piece:
    svg: str
    box: tuple[float, ...]  # left, top, width and height, from the start of its baseline
    gap: float  # before it, unless it starts a line
    cost: int  # of starting a line with it

    def place(self, size: float) -> QRectF:
        """Its box, in type of that size."""
        return QRectF(*(edge * size / _SIZE for edge in self.box))

    def draw(self, painter: QPainter, place: QRectF, colour: str) -> None:
        renderer_of(self.svg.replace(_INK, colour)).render(painter, place)


_Line = tuple[Piece, ...]

_set = OrderedDict[str, tuple[Piece, ...]]()  # by LaTeX, the most recently wanted last
# Each window typesets on its own thread, but ziamath has one font for the process. It reads glyphs
# through a single file position and keeps them, so two threads at once spoil glyphs for good.
_typesetting = threading.Lock()


def is_set(latex: str) -> bool:
    return latex in _set


def pieces_of(latex: str) -> tuple[Piece, ...]:
    """There are none until it has been set."""
    return _set.get(latex, ())


def set_formulas(formulas: Iterable[str]) -> Iterator[None]:
    """Yields when all are ready, even if it was another window that set them."""
    for latex in formulas:
        checkpoint()
        with _typesetting:
            if latex not in _set:
                _set[latex] = tuple(_typeset(*piece) for piece in split(latex))
            _set.move_to_end(latex)
            if len(_set) > _MOST_KEPT:
                _set.popitem(last=False)
    yield None


def _typeset(latex: str, gap: float, cost: int) -> Piece:
    import ziamath  # slow to import, so kept off the way to the first paint

    ziamath.config.svg2 = False  # QtSvg cannot follow SVG 2's references
    latex = re.sub(r"-(?=\\)", "{-}", latex)  # a sign, which ziamath would space as a subtraction
    if notation().decimal == ",":
        latex = re.sub(r"(?<=\d),(?=\d)", "{,}", latex)  # or a space would follow it
    svg = str(ziamath.Latex(latex, size=_SIZE, color=_INK, inline=True).svg())
    (box,) = re.findall(r'viewBox="(.*?)"', svg)
    left, top, width, height = map(float, box.split())
    spare = max(0, -2 - left)  # which it leaves before a letter with a hat
    edges = left + spare, top, width - spare, height
    return Piece(svg.replace(box, " ".join(map(str, edges))), edges, gap, cost)


def _words(latex: str) -> Iterator[str]:
    """What stands between spaces. A group, a norm and a pair of tall brackets stay whole."""
    word = ""
    for more in latex.split():
        word = f"{word} {more}".strip()
        pairs = (("{", "}"), (r"\left", r"\right"), (r"\begin", r"\end"))
        if all(word.count(a) == word.count(b) for a, b in pairs) and word.count("|") % 2 == 0:
            yield word
            word = ""
    if word:
        yield word


def split(latex: str) -> list[tuple[str, float, int]]:
    """The pieces, each with the gap before it and the cost of a break there."""
    pieces, before, depth = [("", 0.0, 0)], "", 0
    for word in _words(latex):
        start: tuple[float, int] | None = None
        if word == r"\quad":
            start = 10, 0
        elif word in _RELATIONS and not depth:
            start = -1, 2
        elif word in ("+", "-"):
            start = -1, 1
        elif word == r"\;" or (word == r"\," and not depth):
            start = 1, 4
        elif word == "/" and not depth:
            start = 0, 4
        elif before.startswith(r"\sum") and not word.startswith(r"\sum"):
            start = 0, 6
        if start and pieces[-1][0]:
            pieces.append(("", start[0], start[1] + _BRACKET_COST * depth))
        text, gap, cost = pieces[-1]
        if text or word not in (r"\quad", r"\;", r"\,"):
            # An operator with nothing before it would be spaced as a sign.
            lead = "{}" * (not text and len(pieces) > 1 and word in (*_RELATIONS, "+", "-"))
            pieces[-1] = f"{text} {lead}{word}".strip(), gap, cost
        depth += sum(map(word.count, "([")) - sum(map(word.count, ")]"))
        before = word
    return pieces


@dataclass(frozen=True, eq=False)
class SetFormula:
    """A formula broken into lines, for type of one size."""

    placed: tuple[tuple[Piece, QRectF], ...]
    width: int
    height: int

    def paint(self, painter: QPainter, colour: str, vector: bool = False) -> None:
        if vector:
            for piece, place in self.placed:
                piece.draw(painter, place, colour)
        else:
            painter.drawImage(QPointF(), _image(self, colour, painter.device().devicePixelRatioF()))


def broken(latex: str, size: float, widest: int) -> SetFormula | None:
    """Wider than `widest` only where a single piece is. None until it has been set."""
    pieces = _set.get(latex)
    return None if pieces is None else _placed(pieces, size / _SIZE, widest)


def _lines(pieces: tuple[Piece, ...], widest: float) -> list[_Line]:
    """The cheapest breaks that make it fit. Of equals, that with the fullest first lines."""
    best: list[tuple[int, list[_Line]]] = [(0, [])]
    for end in range(1, len(pieces) + 1):
        ways: list[tuple[int, list[_Line]]] = []
        for start in reversed(range(end)):
            line = pieces[start:end]
            width = sum(piece.gap + piece.box[2] for piece in line) - line[0].gap
            if ways and width + _INDENT * bool(start) > widest:
                break
            cost, earlier = best[start]
            ways.append((cost + _LINE_COST + line[0].cost, [*earlier, line]))
        best.append(min(ways, key=lambda way: way[0]))
    return best[-1][1]


@lru_cache(maxsize=512)
def _placed(pieces: tuple[Piece, ...], scale: float, widest: int) -> SetFormula:
    placed: list[tuple[Piece, QRectF]] = []
    top = 0.0
    for line in _lines(pieces, widest / scale):
        baseline = top - min(piece.box[1] for piece in line)
        x = _INDENT * bool(placed) - line[0].gap
        for piece in line:
            _, above, width, height = piece.box
            edges = x + piece.gap, baseline + above, width, height
            placed.append((piece, QRectF(*(scale * edge for edge in edges))))
            x += piece.gap + width
            top = max(top, baseline + above + height + _LEADING)
    right = max(place.right() for _, place in placed)
    return SetFormula(tuple(placed), round(right), round(scale * (top - _LEADING)))


@lru_cache(maxsize=128)
def _image(formula: SetFormula, colour: str, ratio: float) -> QImage:
    size = QSize(formula.width + 1, formula.height + 1) * ratio
    image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    image.setDevicePixelRatio(ratio)
    with QPainter(image) as painter:
        formula.paint(painter, colour, vector=True)
    return image
