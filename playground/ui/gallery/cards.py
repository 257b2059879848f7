"""Draws the cards of a gallery: pictures, text, trees and graphs."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QPainter, QPen

from playground.core.arrays import Floats
from playground.core.structures.graphs import Graph
from playground.core.structures.trees import Tree
from playground.core.text import shortened
from playground.engine.gallery.cards import Card
from playground.ui.plots.areas import bitmap, levels, ramp
from playground.ui.plots.frame import Frame
from playground.ui.plots.look import DOTS, FIELDS, Look
from playground.ui.plots.symbols import paint_symbol

_CENTRED = Qt.AlignmentFlag.AlignCenter
_UNIT = 0.0, 1.0, 0.0, 1.0
# In units of the text's height.
_CAPTION_WIDTH, _MOST_LINES = 6.5, 4


def _typewriter(look: Look) -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setStyleHint(QFont.StyleHint.Monospace)
    font.setPixelSize(round(12 * look.scale))
    return font


def _letters_a_line(width: float, look: Look) -> int:
    room = width - _CAPTION_WIDTH * look.em - 6
    return max(4, int(room / QFontMetricsF(_typewriter(look)).horizontalAdvance("0")))


def text_height(card: Card, width: float, look: Look) -> float:
    lines = -(-len(str(card.thing)) // _letters_a_line(width, look)) if card.leading else 1
    return min(max(lines, 1), _MOST_LINES) * look.em + 3


def paint_card(painter: QPainter, card: Card, rect: QRectF, look: Look) -> None:
    height, thing = look.em, card.thing
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setClipRect(rect.adjusted(-1, -1, 1, 1), Qt.ClipOperation.IntersectClip)
    if isinstance(thing, str):
        caption = QRectF(rect.left() + 3, rect.top() + 1, (_CAPTION_WIDTH - 0.4) * height, height)
        _text(painter, thing, card.emphasis, rect, look)
    else:
        caption = QRectF(rect.left() + 2, rect.bottom() - height, rect.width() - 4, height)
        if isinstance(thing, Tree):
            _tree(painter, thing, card.emphasis, rect.adjusted(3, 2, -3, -height), look)
        elif isinstance(thing, Graph):
            _graph(painter, thing, card.emphasis, graph_frame(rect, look), look)
        else:
            square = rect.adjusted(1, 1, -1, -height - 1)
            painter.drawImage(square, bitmap(levels(thing), ramp(look, FIELDS["pixels"])))
    _caption(painter, card, caption, look, centred=not isinstance(thing, str))
    framed = card.leading or card.marked
    if framed or not isinstance(thing, str):
        painter.setPen(QPen(look.colour("accent" if framed else "line"), 1 + framed / 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(rect, 3, 3)
    painter.restore()


def _caption(painter: QPainter, card: Card, rect: QRectF, look: Look, centred: bool) -> None:
    symbol = rect.height() * (card.group >= 0) * 0.85
    text = look.metrics.elidedText(card.caption, Qt.TextElideMode.ElideRight, rect.width() - symbol)
    spare = rect.width() - symbol - look.metrics.horizontalAdvance(text)
    rect = rect.adjusted(spare / 2 * centred, 0, 0, 0)
    if symbol:
        at = QPointF(rect.left() + 0.4 * symbol, rect.center().y())
        paint_symbol(painter, look, DOTS["train"], card.group, 8 * look.scale, at)
    painter.setFont(look.font)
    painter.setPen(look.colour("ink"))
    painter.drawText(rect.adjusted(symbol, 0, 2, 0), Qt.AlignmentFlag.AlignVCenter, text)


def _glow(painter: QPainter, rect: QRectF, strength: float, look: Look) -> None:
    if strength > 0:
        painter.fillRect(rect, look.colour("warning", alpha=0.15 + 0.45 * strength))


def _text(painter: QPainter, text: str, emphasis: Floats | None, rect: QRectF, look: Look) -> None:
    font = _typewriter(look)
    count = _letters_a_line(rect.width(), look)
    height = look.em
    metrics, most = QFontMetricsF(font), count * max(int(rect.height() / height), 1)
    text = shortened(text, most)
    painter.setFont(font)
    painter.setPen(look.colour("ink"))
    for line, start in enumerate(range(0, len(text), count)):
        piece = text[start : start + count]
        corner = rect.topLeft() + QPointF(_CAPTION_WIDTH * height, 1 + line * height)
        for index in range(len(piece)) if emphasis is not None else ():
            left, right = (metrics.horizontalAdvance(piece[: index + n]) for n in (0, 1))
            cell = QRectF(corner.x() + left, corner.y(), right - left, height - 1)
            _glow(painter, cell, emphasis[start + index] if emphasis is not None else 0, look)
        painter.drawText(corner + QPointF(0, metrics.ascent()), piece)


def _link_pen(emphasis: Floats | None, i: int, j: int, look: Look) -> QPen:
    if emphasis is not None and min(emphasis[i], emphasis[j]) > 0:
        return QPen(look.colour("warning"), 2.5 * look.scale)
    return QPen(look.colour("muted"), 1.1 * look.scale)


def _tree(painter: QPainter, tree: Tree, emphasis: Floats | None, rect: QRectF, look: Look) -> None:
    labels, xy, parents = tree.layout()
    letters = max(x + len(text) / 2 for x, text in zip(xy[:, 0], labels, strict=True)) + 0.5
    level = rect.height() / (xy[:, 1].max() + 1)
    size = min(15 * look.scale, rect.width() / letters / 0.6, level / 1.45)
    letter = min(rect.width() / letters, 0.9 * size)
    font = QFont(look.font)
    font.setPixelSize(max(1, round(size)))
    painter.setFont(font)
    at = (xy + np.array([-letters / 2, 0.5])) * (letter, level) + (rect.center().x(), rect.top())
    for node, parent in enumerate(parents.tolist()):
        if parent >= 0:
            painter.setPen(_link_pen(emphasis, node, parent, look))
            painter.drawLine(QLineF(*at[parent] + (0, 0.6 * size), *at[node] - (0, 0.6 * size)))
    painter.setPen(look.colour("ink"))
    for node, text in enumerate(labels):
        box = QRectF(0, 0, QFontMetricsF(font).horizontalAdvance(text) + 2, 1.25 * size)
        box.moveCenter(QPointF(*at[node]))
        _glow(painter, box, 0 if emphasis is None else emphasis[node], look)
        painter.drawText(box, _CENTRED, text)


def graph_frame(card: QRectF, look: Look) -> Frame:
    """Where a card shows the unit square of a graph's places."""
    room = card.adjusted(9, 9, -9, -look.em - 8)
    square = QRectF(0, 0, *[max(min(room.width(), room.height()), 1)] * 2)
    square.moveCenter(room.center())
    return Frame(_UNIT, square)


def _graph(
    painter: QPainter, graph: Graph, emphasis: Floats | None, frame: Frame, look: Look
) -> None:
    at = frame.to_pixels(graph.layout())
    lengths = [np.hypot(*(at[i] - at[j])) for i, j in graph.edges]
    radius = float(np.clip(0.4 * np.median(lengths or [99]), 4.5, 11 * look.scale))
    for i, j in graph.edges:
        painter.setPen(_link_pen(emphasis, i, j, look))
        painter.drawLine(QLineF(*at[i], *at[j]))
    font = QFont(look.font)
    font.setPixelSize(round(1.5 * radius))
    painter.setFont(font)
    for node, text in enumerate(graph.labels):
        strength = 0 if emphasis is None else emphasis[node]
        painter.setPen(look.colour("muted"))
        painter.setBrush(
            look.theme.tint(look.theme.warning, 0.15 + 0.5 * strength if strength else 0)
        )
        painter.drawEllipse(QPointF(*at[node]), radius, radius)
        painter.setPen(look.colour("ink"))
        x, y = at[node] - 4 * radius
        painter.drawText(QRectF(x, y, 8 * radius, 8 * radius), _CENTRED, text)
