"""A verdict: the answer in large type, bars for its rivals, and the mathematics on request."""

import math

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from playground.core.messages import tr
from playground.engine.scene.verdict import Verdict
from playground.ui.plots.look import DOTS, Look
from playground.ui.plots.symbols import paint_symbol
from playground.ui.state.store import Store

# In heights of the text.
_PAD, _ANSWER, _SYMBOL, _ROW, _BAR, _NAME, _MATHS = 0.65, 2.0, 1.7, 1.25, 5.0, 8.0, 20.0
_LONGEST_ANSWER = 28.0  # room for a date and its time
_ENLARGED, _PRESENTED = 1.08, 1.3
_ALIGN = Qt.AlignmentFlag
_WRAPPED = Qt.TextFlag.TextWordWrap


class VerdictCard(QWidget):
    def __init__(self, store: Store, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._store = store
        self.verdict = Verdict("")
        self._look = store.look
        self._notes = ""
        self.setAccessibleName(tr("Prediction"))
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def show_verdict(self, verdict: Verdict | None, room: QSize, maths: bool) -> None:
        """It shrinks sooner than outgrow its room."""
        self.verdict = verdict or Verdict("")
        self._notes = "\n".join(filter(None, (self.verdict.remark, self.verdict.maths * maths)))
        self.setVisible(verdict is not None)
        if verdict is None:
            return
        look, room = self._store.look, room.expandedTo(QSize(0, 0))  # a tiny pane leaves less
        scale = look.scale * (_PRESENTED if self._store.presenting else _ENLARGED)
        for step in range(8):
            self._look = Look(look.theme, scale * 0.92**step)
            size = self._size(room.width(), maths)
            if size.boundedTo(room) == size:
                break
        self.setFixedSize(size.boundedTo(room))
        self.setAccessibleDescription(self.text())
        self.update()

    def text(self) -> str:
        """All that it shows, a line at a time."""
        bars = (f"{bar.name}: {bar.text}" for bar in self.verdict.bars)
        return "\n".join(filter(None, (self.verdict.answer, *bars, self._notes)))

    def _large(self) -> QFont:
        font = QFont(self._look.font)
        font.setPixelSize(round(_ANSWER * font.pixelSize()))
        font.setWeight(QFont.Weight.DemiBold)
        return font

    def _columns(self) -> tuple[float, float]:
        """The widths of the bars' names and of their numbers, which must not jitter."""
        look, bars = self._look, self.verdict.bars
        width = look.metrics.horizontalAdvance
        names = min(max((width(bar.name) for bar in bars), default=0), _NAME * look.em)
        numbers = max(width(text) for text in ("> 99.9 %", *(bar.text for bar in bars)))
        return names + 0.5 * look.em, numbers + 0.5 * look.em

    def _size(self, most: int, maths: bool) -> QSize:
        verdict, metrics, em = self.verdict, self._look.metrics, self._look.em
        answer = QFontMetricsF(self._large()).horizontalAdvance(verdict.answer) + 2
        width = min(answer + _SYMBOL * em * (verdict.group >= 0), _LONGEST_ANSWER * em)
        width = 2 * em * math.ceil(width / (2 * em))  # in steps, or it would jitter with its digits
        if verdict.bars:
            width = max(width, sum(self._columns()) + _BAR * em)
        notes = _MATHS * em if maths and verdict.maths else metrics.size(0, self._notes).width() + 2
        longest = (2 * _MATHS if not verdict.answer else _MATHS if maths else 14) * em
        width = max(width, min(notes, longest, most - 2 * _PAD * em - 1))
        height = (_ANSWER * bool(verdict.answer) + _ROW * len(verdict.bars)) * em
        if self._notes:
            height += metrics.boundingRect(QRectF(0, 0, width, 0), _WRAPPED, self._notes).height()
        return QSize(math.ceil(width + 2 * _PAD * em), math.ceil(height + 1.4 * _PAD * em))

    def paintEvent(self, event: QPaintEvent) -> None:
        look, verdict, em = self._look, self.verdict, self._look.em
        line = QRectF(_PAD * em, 0.6 * _PAD * em, self.width() - 2 * _PAD * em, 0)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(look.colour("line"))
            painter.setBrush(look.colour("paper", alpha=0.95))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
            line.setHeight(_ANSWER * em * bool(verdict.answer))
            if verdict.group >= 0:
                at = QPointF(line.left() + 0.65 * em, line.center().y())
                paint_symbol(painter, look, DOTS["train"], verdict.group, 1.15 * em, at)
            painter.setFont(self._large())
            painter.setPen(look.colour("ink"))
            indent = _SYMBOL * em * (verdict.group >= 0)
            _write(painter, line.adjusted(indent, 0, 0, 0), verdict.answer, _ALIGN.AlignLeft)
            painter.setFont(look.font)
            names, numbers = self._columns()
            for bar in verdict.bars:
                line = QRectF(line.left(), line.bottom(), line.width(), _ROW * em)
                _write(painter, QRectF(*line.topLeft().toTuple(), names, _ROW * em), bar.name)
                _write(painter, line, bar.text, _ALIGN.AlignRight)
                track = line.adjusted(names, 0.3 * em, -numbers, -0.3 * em)
                painter.fillRect(track, look.colour("grid"))
                track.setWidth(bar.share * track.width())
                painter.fillRect(track, look.colour("ink", bar.group))
            painter.setPen(look.colour("muted" if verdict.answer else "ink"))
            rest = QRectF(line.left(), line.bottom(), line.width(), self.height())
            painter.drawText(rest, _WRAPPED, self._notes)


def _write(
    painter: QPainter, rect: QRectF, text: str, side: Qt.AlignmentFlag = _ALIGN.AlignLeft
) -> None:
    text = QFontMetricsF(painter.font()).elidedText(text, Qt.TextElideMode.ElideRight, rect.width())
    painter.drawText(rect, side | _ALIGN.AlignVCenter | Qt.TextFlag.TextDontClip, text)
