"""The button that shows what is chosen, and opens the cards."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QKeyEvent, QPainter, QPaintEvent, QPen, QTextLayout, QTextOption
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from playground.ui.pickers.cards import ENTER
from playground.ui.pickers.thumbnails import Sketch, Thumbnail
from playground.ui.state.store import Store
from playground.ui.widgets.basic import configured, tip

_HEIGHT, _PADDING = 44, 4
_OPENING_KEYS = *ENTER, Qt.Key.Key_Space, Qt.Key.Key_Down
# The sizes of type that a name is tried in, and on how many lines.
_TRIALS = (13, 1), (12, 1), (11, 2), (10, 2), (9, 2)


class PickerButton(QAbstractButton):
    def __init__(self, store: Store, caption: str) -> None:
        super().__init__()
        configured(self, accessibleName=caption, focusPolicy=Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._store = store
        self.name = ""
        self.picture = Thumbnail(store)
        self.picture.setParent(self)
        self.clicked.connect(self.open)
        store.look_changed.connect(self._resize)
        self._resize()

    def open(self) -> None:
        raise NotImplementedError

    def show_choice(self, name: str, hint: str, sketch: Sketch) -> None:
        self.name = name
        configured(self, accessibleDescription=name, toolTip=tip(hint or name))
        self.picture.show_sketch(sketch)
        self.update()

    def _resize(self) -> None:
        self.setFixedHeight(round(_HEIGHT * self._store.look.scale))
        side = self.height() - 2 * _PADDING
        self.picture.setGeometry(_PADDING, _PADDING, side, side)

    def sizeHint(self) -> QSize:
        return QSize(184, self.height())

    def event(self, event: QEvent) -> bool:
        """With the focus here, the space bar is not the player's."""
        if isinstance(event, QKeyEvent) and event.key() in _OPENING_KEYS:
            if event.type() == QEvent.Type.KeyPress:
                self.click()
            event.accept()
            return True
        return super().event(event)

    def _font(self, size: int) -> QFont:
        font = QFont(self.font())
        font.setPixelSize(round(size * self._store.look.scale))
        return font

    def name_layout(self) -> QTextLayout:
        """Its type shrinks to fit, and only then does a very long name lose its middle."""
        width = self.width() - self.height() - _PADDING - 2
        for size, lines in _TRIALS:
            if (layout := _wrapped(self.name, self._font(size), width)).lineCount() <= lines:
                return layout
        kept = min(len(self.name) // 2, 60)
        while kept > 1 and layout.lineCount() > 2:
            kept -= 1
            layout = _wrapped(f"{self.name[:kept]}…{self.name[-kept:]}", layout.font(), width)
        return layout

    def paintEvent(self, event: QPaintEvent) -> None:
        look, name, enabled = self._store.look, self.name_layout(), self.isEnabled()
        lit = enabled and (self.underMouse() or self.hasFocus())
        caption = 12 * look.scale
        top = (self.height() - caption - name.boundingRect().height()) / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if enabled:  # otherwise it is a plain label
                painter.setPen(look.colour("accent" if lit else "line"))
                painter.setBrush(look.colour("paper"))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
                arm = 3.5 * look.scale
                point = QPointF(self.width() - 3.4 * arm, top + 0.8 * caption)
                painter.setPen(QPen(look.colour("muted"), 1.4 * look.scale))
                painter.drawPolyline([point - QPointF(arm, arm), point, point + QPointF(arm, -arm)])
            left = self.height() + 2
            painter.setFont(self._font(10))
            painter.setPen(look.colour("muted"))
            painter.drawText(QPointF(left, top + 0.82 * caption), self.accessibleName())
            painter.setPen(look.colour("ink"))
            name.draw(painter, QPointF(left, top + caption))


def _wrapped(text: str, font: QFont, width: float) -> QTextLayout:
    layout, option = QTextLayout(text, font), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        line.setPosition(QPointF(0, line.lineNumber() * round(1.15 * font.pixelSize())))
    layout.endLayout()
    return layout
