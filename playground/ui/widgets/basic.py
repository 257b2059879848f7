"""Small widgets and layouts that every panel uses."""

import html
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QSize, Qt
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QFont,
    QFontMetrics,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QStandardItemModel,
)
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from playground.core.text import shortened
from playground.ui.icons import icon_named
from playground.ui.keys import with_key
from playground.ui.state.store import Store

# The way that each arrow key points, on the screen.
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}

Item = QWidget | QLayout | None  # None: a stretch
Widget = TypeVar("Widget", bound=QWidget)


class _WheelFilter(QObject):
    def eventFilter(self, watched: Any, event: QEvent) -> bool:
        unwanted = event.type() == QEvent.Type.Wheel and not watched.hasFocus()
        if unwanted:
            event.ignore()  # so that the panel scrolls
        return unwanted


def configured(widget: Widget, **properties: object) -> Widget:
    """Sets inherited Qt properties, and keeps the wheel off a control that lacks the focus."""
    if isinstance(widget, QComboBox | QSlider | QAbstractSpinBox):
        widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # or the wheel would give it the focus
        widget.installEventFilter(widget.findChild(_WheelFilter) or _WheelFilter(widget))
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def _filled(layout: QBoxLayout, items: Iterable[Item], spacing: int, margin: int) -> Any:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def row(*items: Item, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margin)


def column(*items: Item, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margin)


def boxed(layout: QLayout, name: str = "bare") -> QFrame:
    frame = configured(QFrame(), objectName=name)
    frame.setLayout(layout)
    return frame


def label(text: str = "", name: str = "", wrap: bool = False) -> QLabel:
    """Always plain text: a class called `a<b` must not be read as HTML."""
    plain = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    return configured(plain, objectName=name)


class FittedLabel(QLabel):
    """Wrapped plain text in a space of fixed height. Its type shrinks sooner than be cut off."""

    def __init__(self, name: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setObjectName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def fitted(self) -> tuple[str, QFont]:
        font, text = self.font(), self.text()
        least = round(0.7 * font.pixelSize())
        while self._height_of(text, font) > self.height() + 2:
            if font.pixelSize() > max(least, 9):
                font.setPixelSize(font.pixelSize() - 1)
            elif len(text) > 20:
                text = shortened(text, len(text) * 9 // 10)
            else:
                break
        return text, font

    def _height_of(self, text: str, font: QFont) -> int:
        wrap = Qt.TextFlag.TextWordWrap
        return QFontMetrics(font).boundingRect(self.rect(), wrap, _as_wrapped(text)).height()

    def paintEvent(self, event: QPaintEvent) -> None:
        text, font = self.fitted()
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.drawText(
                self.rect(), Qt.TextFlag.TextWordWrap | self.alignment(), _as_wrapped(text)
            )


def _as_wrapped(text: str) -> str:
    """No line starts with %. `unbroken` would also keep a whole list of numbers on one line."""
    return text.replace(" %", "\N{NO-BREAK SPACE}%")


def tip(text: str) -> str:
    """Any text as a tooltip, which Qt would read as HTML."""
    return f"<span>{html.escape(text)}</span>" if text else ""


def literal(text: str) -> str:
    """Any text for a button or menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def set_icon(target: Any, name: str, store: Store) -> None:
    target.setIcon(icon_named(name, store.look.theme))


class _IconKeeper(QObject):
    """As the target's child, it stops listening when the target is deleted."""

    def __init__(self, target: QObject, name: str, store: Store) -> None:
        super().__init__(target)
        self._name, self._store = name, store
        store.look_changed.connect(self._paint)
        self._paint()

    def _paint(self) -> None:
        set_icon(self.parent(), self._name, self._store)


def keep_icon(target: Any, name: str, store: Store) -> None:
    """Give a button or an action an icon that follows the theme."""
    _IconKeeper(target, name, store)


def tool_button(action: QAction, text: bool = False) -> QToolButton:
    button = configured(QToolButton(), iconSize=QSize(20, 20), focusPolicy=Qt.FocusPolicy.TabFocus)
    button.setDefaultAction(action)
    button.setAccessibleName(action.iconText())
    if text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


def icon_button(
    store: Store, title: str, icon: str, act: Callable[[], object], text: bool = False
) -> QToolButton:
    """Disable its action, not the button: each new icon copies the action's state onto it."""
    action = QAction(title)
    action.triggered.connect(lambda: act())
    button = tool_button(action, text)
    action.setParent(button)
    keep_icon(action, icon, store)
    return button


def option(group: QActionGroup, title: str, key: str, hint: str = "") -> QAction:
    """One of several choices, with a key."""
    action = QAction(title, group, checkable=True, shortcut=QKeySequence(key))
    action.setToolTip(f"{with_key(title, action.shortcut())}\n{hint}".strip())
    return action


def keeping_place(widget: Widget) -> Widget:
    """Its neighbours stay where they are while it is hidden."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    widget.setSizePolicy(policy)
    return widget


class Disclosure(QToolButton):
    """A heading that opens and shuts what is under it."""

    def __init__(self, store: Store, title: str) -> None:
        super().__init__()
        configured(
            self, text=title, checkable=True, objectName="disclosure", iconSize=QSize(16, 16)
        )
        self._store = store
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.toggled.connect(self.show_open)
        store.look_changed.connect(self._show_arrow)
        self.show_open(False)

    def show_open(self, is_open: bool) -> None:
        """Something other than a click may have opened it."""
        self._open = is_open
        self._show_arrow()

    def _show_arrow(self) -> None:
        set_icon(self, "chevron-down" if self._open else "chevron-right", self._store)


def push_button(text: str, clicked: Callable[[], object], hint: str = "") -> QPushButton:
    button = configured(QPushButton(text), toolTip=tip(hint), focusPolicy=Qt.FocusPolicy.TabFocus)
    button.setAutoDefault(False)
    button.clicked.connect(lambda: clicked())
    return button


class WrappedButton(QPushButton):
    """A button whose text runs over as many lines as it needs."""

    def __init__(self, clicked: Callable[[], object]) -> None:
        super().__init__()
        configured(self, focusPolicy=Qt.FocusPolicy.TabFocus, objectName="wrapped")
        self.label = label(wrap=True)
        self.label.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(column(self.label, margin=6))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.clicked.connect(lambda: clicked())

    def show_text(self, text: str) -> None:
        self.label.setText(text)
        self.setAccessibleName(text)


class Chooser(QComboBox):
    """A combo box of (key, label) options. An option whose key is None is a heading."""

    def __init__(self, name: str, chosen: Callable[[Any], object]) -> None:
        super().__init__(maxVisibleItems=40, minimumContentsLength=6)
        configured(self, accessibleName=name)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._options: list[tuple[Any, str]] = []
        self.activated.connect(lambda index: chosen(self._options[index][0]))

    def offer(self, options: Iterable[tuple[Any, str]], current: Any) -> None:
        options = list(options)
        if options != self._options:
            self._options = options
            self.clear()
            self.addItems([text for _, text in options])
            model = self.model()
            assert isinstance(model, QStandardItemModel)
            for index, (key, _) in enumerate(options):
                model.item(index).setEnabled(key is not None)
        keys = [key for key, _ in options]
        self.setCurrentIndex(keys.index(current) if current in keys else -1)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 600))
        super().showPopup()


class Slider(QSlider):
    """Jumps to a click, and makes one undo step of each drag."""

    def __init__(self, name: str, store: Store, moved: Callable[[int], object]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        configured(self, accessibleName=name)
        self._store = store
        self.valueChanged.connect(moved)

    def show_position(self, position: int, last: int) -> None:
        with QSignalBlocker(self):
            self.setRange(0, last)
            self.setPageStep(max(1, last // 10))
            self.setValue(position)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._store.begin_gesture(self)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            knob = self.minimumHeight() - 4
            along, span = round(event.position().x() - knob / 2), self.width() - knob
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), along, span))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._store.end_gesture()
