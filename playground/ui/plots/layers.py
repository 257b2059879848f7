"""The ways to switch the canvas's layers: a click on a legend, and a menu."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolTip, QWidget

from playground.core.marks import Figure, Key
from playground.core.messages import tr
from playground.core.text import quoted
from playground.engine import edits
from playground.engine.scene.canvas import styles
from playground.engine.scene.legend import layer_keys
from playground.ui.plots.legend import MORE, Legend, paint_sample
from playground.ui.plots.look import Styles
from playground.ui.plots.text import ROW
from playground.ui.state.store import Store
from playground.ui.widgets.basic import literal, tip

_KINDS = QEvent.Type


class StepLayers(QObject):
    """Remembers which layers a lesson's step began without. They are not offered."""

    def __init__(self, parent: QObject, store: Store) -> None:
        super().__init__(parent)
        self._store = store
        store.focus_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        store = self._store
        self._left_out = frozenset() if store.focus is None else store.experiment.display.hidden

    def offered(self, keys: Iterable[Key]) -> tuple[Key, ...]:
        return tuple(key for key in keys if not (key.off and key.layer in self._left_out))


def _switch(store: Store, key: Key) -> None:
    store.apply(edits.show_layer, key.layer, key.off)


def _fill(menu: QMenu, store: Store, keys: Iterable[Key], own: Styles) -> None:
    """A switch has a tick. An entry that only explains a colour has its sample."""
    look = store.look
    for key in keys:
        action = menu.addAction(literal(key.text))
        if key.layer:
            action.setCheckable(True)
            action.setChecked(not key.off)
            action.triggered.connect(partial(_switch, store, key))
        else:
            side = round(ROW * look.em)
            sample = QPixmap(side, side)
            sample.fill(Qt.GlobalColor.transparent)
            with QPainter(sample) as painter:
                paint_sample(painter, key, QPointF(side, side) / 2, look, own)
            action.setIcon(sample)


class LayersMenu(QMenu):
    """The legend's switches, for the keyboard."""

    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(tr("&Layers"), parent)
        self._store = store
        self._step = StepLayers(self, store)
        self.aboutToShow.connect(self._refresh)
        self._refresh()  # some desktops do not open an empty menu

    def _refresh(self) -> None:
        experiment = self._store.experiment
        own = styles(experiment)
        self.clear()
        _fill(self, self._store, self._step.offered(layer_keys(experiment, own)), own)


class LegendWidget(QWidget):
    """A widget with a legend, whose entries answer to the mouse."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.setMouseTracking(True)

    @property
    def legend(self) -> Legend | None:
        raise NotImplementedError

    def _switch_at(self, pixel: QPointF) -> Key | None:
        key = None if self._store.in_gesture or self.legend is None else self.legend.key_at(pixel)
        return key if key and (key.layer or key.role == MORE) else None

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and (key := self._switch_at(event.position())):
            if event.type() == _KINDS.MouseMove:
                super().event(event)
                self.setCursor(Qt.CursorShape.PointingHandCursor)
                return True
            if event.type() != _KINDS.MouseButtonRelease:
                if event.button() == Qt.MouseButton.LeftButton:
                    self._press(key)
                return True
        elif isinstance(event, QHelpEvent) and (key := self._switch_at(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), tip(_hint(key)), self)
            return True
        return super().event(event)

    def _press(self, key: Key) -> None:
        if key.layer:
            _switch(self._store, key)
        elif (legend := self.legend) is not None:
            menu = QMenu(self)
            menu.aboutToHide.connect(menu.deleteLater)
            _fill(menu, self._store, legend.folded, legend.styles)
            menu.popup(self.mapToGlobal(legend.places()[key].bottomLeft().toPoint()))


def _hint(key: Key) -> str:
    if key.role == MORE:
        return tr("The rest of the legend")
    name = quoted(key.text)
    hint = (
        tr("Click to show {name}.", name=name)
        if key.off
        else tr("Click to hide {name}.", name=name)
    )
    if key.layer == "similarity":
        return f"{hint} {tr('Point at a point to see what the kernel finds similar to it.')}"
    return hint


class LegendView(LegendWidget):
    """A legend by itself, in one row, for several plots."""

    def __init__(self, store: Store) -> None:
        self._legend: Legend | None = None
        super().__init__(store)
        self._keys: tuple[Key, ...] = ()
        self._styles: Styles = {}
        self.setAccessibleName(tr("Legend"))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        store.look_changed.connect(self._arrange)
        self._arrange()

    @property
    def legend(self) -> Legend | None:
        return self._legend

    def show_legend(self, figure: Figure) -> None:
        if (figure.legend, figure.styles) != (self._keys, self._styles):
            self._keys = figure.legend
            self._styles = figure.styles
            self._arrange()

    def _arrange(self) -> None:
        look = self._store.look
        self.setFixedHeight(round((ROW + 0.25) * look.em))
        room = QRectF(8, 2, max(self.width() - 16, 1), ROW * look.em)
        self._legend = Legend(self._keys, room, look, self._styles, folds=True)
        self.update()

    def resizeEvent(self, event: QEvent) -> None:
        self._arrange()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.unsetCursor()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._store.look.colour("paper"))
            if self._legend is not None:
                painter.setTransform(self._legend.sceneTransform())
                self._legend.paint(painter)
