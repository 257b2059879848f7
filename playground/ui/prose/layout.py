"""Breaks marked-up text into lines, and draws them on a screen or on paper."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from playground.lessons.markup import Paragraph, Span, parsed
from playground.ui.prose.typesetter import unset
from playground.ui.widgets.fitted_text import underline
from playground.ui.widgets.formulas import Piece, pieces_of

_LEADING, _PARAGRAPH_GAP, _BULLET_GAP, _INDENT = 1.36, 0.6, 0.3, 1.0  # in sizes of type
_SHORT = 9  # a line does not end inside a formula that is shorter, in sizes of type
_CAPITALS = 0.67  # the height of the formulas' capital letters, in their size
_MOST_SQUEEZED = 0.9  # a line that must be narrower still gets lower too


@dataclass(frozen=True)
class Run:
    """Text in one style, or a piece of a formula."""

    span: Span
    font: QFont
    box: QRectF  # from the start of its baseline
    piece: Piece | None = None
    place: QRectF | None = None  # of the piece, which may start a little before its box

    def joins(self, other: "Run") -> bool:
        same = (self.font, self.span.term) == (other.font, other.span.term)
        return same and self.piece is other.piece is None


_Word = list[Run]  # with the space after it. A line does not end inside one


@dataclass(frozen=True)
class Line:
    runs: tuple[tuple[float, Run], ...]  # each with where it starts
    top: float
    baseline: float
    bottom: float
    squeeze: float  # under 1, if it would be too long
    paragraph: int
    words: int

    def paint(self, painter: QPainter, ink: str, link: str | None = None) -> None:
        """Terms are marked in the colour `link`."""
        painter.save()
        painter.translate(0, self.baseline)
        painter.scale(self.squeeze, min(1, self.squeeze / _MOST_SQUEEZED))
        for x, run in self.runs:
            colour = link if link and run.span.term else ink
            if run.piece and run.place:
                run.piece.draw(painter, run.place.translated(x, 0), colour)
            else:
                painter.setFont(run.font)
                painter.setPen(QColor(colour))
                painter.drawText(QPointF(x, 0), run.span.text)
            if link and run.span.term:
                underline(painter, QPointF(x, 0), run.box.width(), run.font, colour)
        painter.restore()


@dataclass(frozen=True)
class Layout:
    lines: tuple[Line, ...]

    @property
    def height(self) -> int:
        return math.ceil(self.lines[-1].bottom) if self.lines else 0

    def links(self) -> list[tuple[str, list[QRectF]]]:
        """Each mention of a term, and the boxes that it takes."""
        found: list[tuple[str, list[QRectF]]] = []
        before = ""
        for line in self.lines:
            for x, run in line.runs:
                if term := run.span.term:
                    left, width = x * line.squeeze, run.box.width() * line.squeeze
                    if term != before:
                        found.append((term, []))
                    found[-1][1].append(QRectF(left, line.top, width, line.bottom - line.top))
                before = term
        return found


def laid_out(
    text: str, font: QFont, width: float, like: Layout | None = None, centring: bool = True
) -> Layout:
    """`font` has its size in pixels. Lines end after the same words as those of `like`."""
    size, waiting = font.pixelSize(), unset(text)
    lines: list[Line] = []
    paragraphs = parsed(text)
    for index, paragraph in enumerate(paragraphs):
        indent = _INDENT * size * paragraph.bullet
        room = max(width - indent, size)
        words = list(_words(paragraph, font, room, waiting))
        counts = [line.words for line in (like.lines if like else ()) if line.paragraph == index]
        if sum(counts) != len(words):
            counts = _counts(words, room)
        listed = paragraph.bullet and paragraphs[index - 1].bullet
        top = lines[-1].bottom + size * (_BULLET_GAP if listed else _PARAGRAPH_GAP) if lines else 0
        for start, end in pairwise([0, *accumulate(counts)]):
            runs = _joined(words[start:end])
            spare = max(room - _width(runs), 0)
            left = indent + spare / 2 * (centring and paragraph.centred)
            starts = accumulate((run.box.width() for run in runs), initial=left)
            placed = list(zip(starts, runs, strict=False))
            if paragraph.bullet and not start:
                placed.insert(0, (0, _text_run(Span("•"), font)))
            boxes = [run.box for run in (*runs, _text_run(Span(""), font))]
            baseline = round(top - min(box.top() for box in boxes))
            bottom = baseline + max(box.bottom() for box in boxes)
            squeeze = min(1, (indent + room) / max(indent + _width(runs), 1))
            lines.append(Line(tuple(placed), top, baseline, bottom, squeeze, index, end - start))
            top = bottom
    return Layout(tuple(lines))


def _text_run(span: Span, font: QFont) -> Run:
    metrics, height = QFontMetricsF(font), _LEADING * font.pixelSize()
    top = (metrics.descent() - metrics.ascent() - height) / 2
    return Run(span, font, QRectF(0, top, metrics.horizontalAdvance(span.text), height))


def _width(runs: Sequence[Run]) -> float:
    return sum(run.box.width() for run in runs)


def _words(paragraph: Paragraph, font: QFont, room: float, waiting: list[str]) -> Iterator[_Word]:
    word: _Word = []
    for span in paragraph.spans:
        styled = QFont(font)
        styled.setBold(span.bold or font.bold())
        styled.setItalic(span.italic)
        if span.formula and (pieces := pieces_of(span.latex)):
            parts = [_formula_run(span, piece, styled) for piece in pieces]
        else:
            parts = list(_text_runs(_source(span, waiting), styled, room))
        whole = span.formula and _width(parts) < min(room, _SHORT * font.pixelSize())
        for index, run in enumerate(parts):
            if word and not _is_space(run) and ((index and not whole) or _is_space(word[-1])):
                yield word
                word = []
            word.append(run)
    yield word


def _source(span: Span, waiting: list[str]) -> Span:
    """A formula that is yet to be set has a stand-in of about its length."""
    if not span.formula:
        return span
    stand_in = re.sub(r"\\[a-zA-Z]+", "n", re.sub(r"[{}^_]", "", span.text))
    return replace(span, text=stand_in if span.latex in waiting else f"${span.text}$")


def _formula_run(span: Span, piece: Piece, font: QFont) -> Run:
    place = piece.place(QFontMetricsF(font).capHeight() / _CAPITALS)
    return Run(span, font, place.adjusted(-place.left(), 0, -0.5, 0), piece, place)


def _text_runs(span: Span, font: QFont, room: float) -> Iterator[Run]:
    """A run for each word and each space, or each letter of a word that no line would hold."""
    for part in re.findall(r" |[^ ]+", span.text):
        run = _text_run(replace(span, text=part), font)
        if run.box.width() * _MOST_SQUEEZED <= room:
            yield run
        else:
            yield from (_text_run(replace(span, text=letter), font) for letter in part)


def _is_space(run: Run) -> bool:
    return run.span.text == " "


def _counts(words: list[_Word], room: float) -> list[int]:
    """How many words each line takes."""
    counts, used = [0], 0.0
    for word in words:
        if counts[-1] and used + _width(word[:-1] if _is_space(word[-1]) else word) > room:
            counts.append(0)
            used = 0
        counts[-1] += 1
        used += _width(word)
    return counts


def _joined(words: list[_Word]) -> list[Run]:
    """As few runs as can be, so that a PDF holds whole lines of text."""
    runs = [run for word in words for run in word]
    joined: list[Run] = []
    for run in runs[:-1] if len(runs) > 1 and _is_space(runs[-1]) else runs:
        if joined and joined[-1].joins(run):
            last = joined.pop()
            text = last.span.text + run.span.text
            box = last.box.adjusted(0, 0, run.box.width(), 0)
            run = Run(replace(last.span, text=text), run.font, box)
        joined.append(run)
    return joined
