"""One canvas of a comparison, under a heading with its settings and its errors."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from playground.core.messages import tr
from playground.engine import edits
from playground.ui.canvas.interaction import Canvas
from playground.ui.state.store import Store
from playground.ui.widgets import fitted_text
from playground.ui.widgets.basic import column, configured, icon_button, tip

# At ordinary size. A line's type may shrink to the given share before the line wraps.
_PAD, _BUTTON, _SQUEEZE = 6, 20, 0.9


class Heading(QWidget):
    """The title has the upper part. The errors share the lower one with the buttons."""

    def __init__(self, store: Store, canvas: Canvas) -> None:
        super().__init__()
        self._store = store
        self._canvas = canvas
        self.title = ""
        self.errors = ""
        self._title_height = 0.0
        self._edit = icon_button(store, tr("Edit this pane"), "pencil-outline", canvas.make_live)
        self._close = icon_button(store, tr("Close this pane"), "close", self._close_pane)
        for button in (self._edit, self._close):
            button.setParent(self)
            button.setStyleSheet("padding: 0")
            configured(button, usualIconSize=QSize(14, 14), iconSize=QSize(14, 14) * self._scale)

    @property
    def _scale(self) -> float:
        return self._store.look.scale

    def _close_pane(self) -> None:
        self._store.apply(edits.close_pane, self._canvas.pin)

    def describe(self, title: str, errors: str, in_full: str) -> None:
        if (title, errors) != (self.title, self.errors):
            self.title = title
            self.errors = errors
            configured(self, toolTip=tip(in_full), accessibleName=f"{title}. {errors}")
            self.update()

    def _fonts(self, share: float = 1.0) -> tuple[QFont, QFont]:
        plain = QFont(self._store.look.font)
        plain.setPixelSize(round(share * plain.pixelSize()))
        bold = QFont(plain)
        bold.setWeight(QFont.Weight.DemiBold)
        return bold, plain

    def _widths(self, width: int) -> tuple[float, float]:
        inner = width - (3 * _PAD) * self._scale
        return inner, inner - (2 * _BUTTON - 2) * self._scale

    def _texts(self) -> tuple[str, str]:
        return fitted_text.unbroken(self.title), fitted_text.unbroken(self.errors)

    def lines_needed(self, width: int) -> tuple[int, ...]:
        """For the title, and for the errors."""
        parts = zip(self._texts(), self._fonts(_SQUEEZE), self._widths(width), strict=True)
        return tuple(len(fitted_text.lines_of(*part)) or 1 for part in parts)

    def make_room(self, title_lines: int, error_lines: int, most: int) -> None:
        line, pad = self._store.look.em, _PAD * self._scale
        height = min((title_lines + error_lines) * line + 2 * pad, most)
        self._title_height = (height - 2 * pad) * title_lines / (title_lines + error_lines)
        self.setFixedHeight(round(height))
        self.resizeEvent(None)
        self.update()

    def rooms(self) -> tuple[QRectF, QRectF]:
        """Where the title and the errors are written."""
        pad, (wide, narrow) = _PAD * self._scale, self._widths(self.width())
        title = QRectF(1.5 * pad, pad, wide, self._title_height)
        return title, QRectF(
            1.5 * pad, title.bottom(), narrow, self.height() - pad - title.bottom()
        )

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        side, gap = round(_BUTTON * self._scale), round(_PAD * self._scale)
        for place, button in enumerate((self._close, self._edit), 1):
            button.setGeometry(
                self.width() - gap - place * side, self.height() - side - 2, side, side
            )
        self._edit.setVisible(self._canvas.pin is not None)

    def paintEvent(self, event: QPaintEvent) -> None:
        look, live = self._store.look, self._canvas.pin is None
        theme, inset = look.theme, _PAD * self._scale / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.tint(theme.accent, 0.16) if live else look.colour("window"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(inset, inset, -inset, -1), 5, 5)
            painter.setPen(look.colour("ink"))
            for text, font, room in zip(self._texts(), self._fonts(), self.rooms(), strict=True):
                fitted_text.write(painter, text, font, room)


class Pane(QWidget):
    def __init__(self, stage: QWidget, store: Store, canvas: Canvas) -> None:
        super().__init__(stage)
        self.canvas = canvas
        self.heading = Heading(store, canvas)
        layout = column(self.heading, canvas, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
