"""An AxisItem whose labels turn or shrink to fit, where the stock one would leave them out."""

import html
import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QLinearGradient, QPainter

from playground.core.arrays import Floats
from playground.core.dates import date_text, date_ticks
from playground.core.marks import Axis
from playground.core.messages import tr
from playground.core.styles import FieldStyle
from playground.core.text import number
from playground.ui.plots.frame import from_view, to_view
from playground.ui.plots.look import Look
from playground.ui.plots.text import printable

Ticks = list[tuple[float, str]]

# In heights of the text. Numbers have a fixed room, so that the plot never shifts with them.
_NUMBERS = {"left": 2.45, "right": 2.1, "bottom": 1.0}
_NAMES, _TITLE, _GAP, _BAR, _LINE = 5.5, 1.25, 0.25, 0.6, 0.85
_BETWEEN_DATES = 2.0
_SMALL, _SMALLEST = 0.75, 0.6  # of the usual size of type


class FittingAxis(pg.AxisItem):
    _axis = Axis("", 0, 1)

    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=0)
        self.enableAutoSIPrefix(False)  # or 0.2 would read 200
        self.setStyle(maxTickLevel=0, hideOverlappingLabels=30)
        self.label.document().setDocumentMargin(7)
        self._upright = side != "bottom"

    def describe(
        self, axis: Axis, look: Look, length: float, named: bool, bar: FieldStyle | None = None
    ) -> int:
        """Takes on an axis that is about so long, and returns the thickness that it needs."""
        self._axis, self._look, self._named, self._bar = axis, look, named, bar
        self.setLogMode(axis.log)
        self.setTickDensity((1.55 if self._upright else 1.35) / look.scale**0.5)
        self.label.setFont(look.font)
        self._title_room = length
        title = self._write_title()
        self._room = _NUMBERS[self.orientation] * look.em * (axis.ticks != ())
        if axis.dates and self._upright:
            self._room = look.metrics.horizontalAdvance("0000-00-00") + 1
        if named and axis.ticks:
            at = np.array([place for place, _ in axis.ticks]) * length / (axis.high - axis.low)
            if max(self._scales(at, axis.ticks)) < _SMALL:
                self._room = max(
                    self._room, min(_SMALL * self._widths(axis.ticks).max(), _NAMES * look.em)
                )
        # Words for the ends share the title's line, if they leave it room.
        widest = max(map(look.metrics.horizontalAdvance, axis.ends))
        crowded = 2 * widest + look.metrics.horizontalAdvance(title) + look.em > length
        lines = _TITLE * bool(axis.label or widest) + bool(axis.label and widest and crowded)
        return math.ceil(self._room + (_GAP + _BAR * bool(bar) + lines) * look.em)

    def _write_title(self) -> str:
        look, (low, high), title = self._look, self.range, printable(self._axis.label)
        if self._axis.dates and title and math.ceil(low) > high:  # no tick names the day
            title = tr("{name} ({date})", date=date_text(math.floor(low)), name=title)
        title = look.metrics.elidedText(title, Qt.TextElideMode.ElideRight, self._title_room)
        if (html.escape(title), look.theme.ink) != (self.labelText, self.labelStyle.get("color")):
            self.setLabel(html.escape(title), color=look.theme.ink)
            self.resizeEvent()  # which centres it
        return title

    def setRange(self, low: float, high: float) -> None:
        super().setRange(low, high)
        if self._axis.dates:
            self._write_title()

    def _days_needed(self, characters: int) -> float:
        """From one date's label to the next."""
        look, (low, high) = self._look, self.range
        label = look.em if self._upright else look.metrics.horizontalAdvance("0" * characters)
        return float((label + _BETWEEN_DATES * look.em) * (high - low) / self._length)

    def tickSpacing(self, low: float, high: float, length: float) -> list[tuple[float, float]]:
        ((step, _),) = super().tickSpacing(low, high, length)
        return [(max(step, 1) if self._axis.whole or self.logMode else step, 0)]

    def logTickValues(self, low: float, high: float, length: float, decades: Any) -> Any:
        """The stock ticks between the decades are too many to label, or none in a close view."""
        if high - low > 2.2:
            return decades
        values = np.outer(10 ** np.arange(low // 1, high), (1, 2, 5)).ravel()
        if high - low < 0.9:
            ((step, _),) = super().tickSpacing(10**low, 10**high, length)
            values = step * np.arange(math.ceil(10**low / step), 10**high / step)
        return [(None, np.log10(values))]

    def ticks(self) -> Ticks:
        """Those in view, by their plain values."""
        low, high = self.range
        if self._axis.dates:
            return date_ticks(low, high, self._days_needed)
        ticks = self._axis.ticks
        if ticks is None:
            ((step, places),) = self.tickValues(low, high, self._length)
            places = np.round(np.divide(places, step)) * step if step else places
            values = from_view(places, self.logMode)
            finest = np.min(np.diff(values) / np.abs(values).max(initial=0), initial=1)
            digits = 2 + min(math.ceil(-math.log10(finest)), 12)
            ticks = tuple((value, number(value, digits)) for value in values.tolist())
        return [tick for tick in ticks if low <= to_view(np.array(tick[0]), self.logMode) <= high]

    @property
    def _length(self) -> float:
        return max(float(self.height() if self._upright else self.width()), 1)

    def _widths(self, ticks: Any) -> Floats:
        return np.array([self._look.metrics.horizontalAdvance(text) + 0.01 for _, text in ticks])

    def _scales(self, at: Floats, ticks: Any) -> tuple[float, float]:
        """The size at which the labels fit if they run along the axis, and if across it."""
        gaps, widths, em = np.abs(np.diff(at)), self._widths(ticks), self._look.em
        along = np.min(gaps / ((widths[1:] + widths[:-1]) / 2 + 0.4 * em), initial=1)
        return along, min(np.min(gaps / (_LINE * em), initial=1), self._room / widths.max())

    def _placed(self, ticks: Ticks) -> tuple[Floats, list[str], bool, float]:
        """The labels' distances from the low end, their texts, whether they cross, their size."""
        low, high = self.range
        every = to_view(np.array([value for value, _ in ticks]), self.logMode)
        for stride in range(1, len(ticks) + 1):  # numbers are thinned, but names never
            at, kept = (every[::stride] - low) / (high - low) * self._length, ticks[::stride]
            along, across = self._scales(at, kept)
            if self._named or max(along, across * self._upright) >= 0.85:
                break
        level, turned = (across, along) if self._upright else (along, across)
        crosses = self._upright == (level >= min(turned, _SMALL))
        scale = across if crosses else along
        if scale < _SMALLEST:  # too close: they are moved apart, and cut short if need be
            crosses, line = True, _LINE * self._look.em
            scale = min(_SMALLEST, self._length / len(kept) / line)
            steps = np.arange(len(kept)) * scale * line
            at = np.maximum.accumulate(at - steps).clip(max=self._length - steps[-1]) + steps
        room = self._room / scale + 1 if crosses else 1e6
        elide = self._look.metrics.elidedText
        return (
            at,
            [elide(text, Qt.TextElideMode.ElideRight, room) for _, text in kept],
            crosses,
            scale,
        )

    def paint(self, painter: QPainter, *_: Any) -> None:
        look, length = self._look, self._length
        gap = _GAP * look.em
        painter.setFont(look.font)
        painter.setPen(look.colour("muted"))
        words = sum(map(look.metrics.horizontalAdvance, self._axis.ends)) + 0.6 * look.em
        for text, end in zip(self._axis.ends, (0, 1), strict=True):
            painter.save()
            painter.translate(end * length, gap + 1.1 * look.em)
            painter.scale(*[min(length / words, 1)] * 2)
            self._write(painter, text, QPointF(), (end, 0))
            painter.restore()
        if self._bar is not None:
            gradient = QLinearGradient(0, length, 0, 0)
            for index, (name, alpha) in enumerate(self._bar.stops):
                at = index / (len(self._bar.stops) - 1)
                gradient.setColorAt(at, look.theme.tint(look.colour(name), alpha))
            painter.fillRect(QRectF(gap, 0, _BAR * look.em - gap / 2, length), gradient)
            gap += _BAR * look.em
        if not (ticks := sorted(self.ticks())):
            return
        places, texts, crosses, scale = self._placed(ticks)
        far = self.orientation != "right"  # whether a text's end, not its start, meets the plot
        anchor = (far, 0.5) if crosses else (0.5, self.orientation == "left")
        for place, text in zip(places.tolist(), texts, strict=True):
            half = 0 if crosses else scale * look.metrics.horizontalAdvance(text) / 2
            place = min(place, length + 0.7 * look.em - half)
            painter.save()
            if self._upright:
                painter.translate(self.width() - gap if far else gap, length - place)
            else:
                painter.translate(place, gap)
            painter.rotate(-90 * (crosses != self._upright))
            painter.scale(scale, scale)
            self._write(painter, text, QPointF(), anchor)
            painter.restore()

    def _write(
        self, painter: QPainter, text: str, at: QPointF, anchor: tuple[float, float]
    ) -> None:
        metrics, text = self._look.metrics, printable(text)
        down = metrics.ascent() - anchor[1] * metrics.height()
        painter.drawText(at + QPointF(-anchor[0] * metrics.horizontalAdvance(text), down), text)
