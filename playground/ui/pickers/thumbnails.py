"""Small pictures, each made in the background once it is first seen, and then kept."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import cast

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt
from PySide6.QtGui import QGuiApplication, QHideEvent, QPainter, QPainterPath, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from playground.core.marks import Figure
from playground.ui.faults import notice_of
from playground.ui.pickers.sketches import Size
from playground.ui.plots.look import Look
from playground.ui.plots.plot import FigurePlot
from playground.ui.state.store import Store
from playground.ui.workers.worker import Job, Worker, single_shot

Sketch = Callable[[Size], Figure]

_PAUSE_MS = 60  # the window's own fit goes first
_FINENESS = 2  # a picture is drawn so many times too large, which smooths its small marks


class Thumbnail(QWidget):
    def __init__(self, store: Store, sketch: Sketch | None = None) -> None:
        super().__init__()
        self._store = store
        self.sketch = sketch
        self.pixmap = QPixmap()
        self._made_for: object = None

    def show_sketch(self, sketch: Sketch) -> None:
        self.sketch = sketch
        self.update()

    @property
    def wanted(self) -> object:
        return self.sketch, self._store.look.theme, self.size(), self.devicePixelRatio()

    @property
    def ready(self) -> bool:
        return self._made_for == self.wanted

    def take(self, pixmap: QPixmap) -> None:
        self.pixmap = pixmap
        self._made_for = self.wanted
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.ready:
            Maker.of(self._store).ask(self)
        look, outline = self._store.look, QPainterPath()
        outline.addRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipPath(outline)
            painter.fillRect(self.rect(), look.colour("window"))
            painter.drawPixmap(self.rect(), self.pixmap)
            painter.setClipping(False)
            painter.strokePath(outline, look.colour("line"))

    def hideEvent(self, event: QHideEvent) -> None:
        if not self.ready:
            Maker.of(self._store).forget(self)


class Maker(QObject):
    """Makes one window's thumbnails, one by one. It has a thread only while it has work."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self._waiting: list[Thumbnail] = []
        self._current: Thumbnail | None = None
        self._worker: Worker | None = None
        self._window: QObject = self
        self._plot: FigurePlot | None = None
        self._closed = False
        self._pause = single_shot(self, _PAUSE_MS)
        self._pause.timeout.connect(self._go_on)

    @classmethod
    def of(cls, store: Store) -> "Maker":
        return store.findChild(cls) or cls(store)

    def close(self) -> None:
        """For good: a popup that is still open must not start it again."""
        self._closed, self._waiting = True, []
        self._stop()

    def ask(self, thumbnail: Thumbnail) -> None:
        if not self._closed and thumbnail not in self._waiting:
            self._waiting.append(thumbnail)
        if self._worker is None and not self._pause.isActive():
            self._pause.start()

    def forget(self, thumbnail: Thumbnail) -> None:
        self._waiting = [other for other in self._waiting if other is not thumbnail]
        if self._worker is not None and thumbnail is self._current:
            self._worker.cancel()

    @property
    def _hand_is_busy(self) -> bool:
        return self._store.in_gesture or bool(QGuiApplication.mouseButtons())

    def _go_on(self) -> None:
        self._waiting = [each for each in self._waiting if not each.ready]
        if not self._waiting:
            self._stop()
        elif self._hand_is_busy or self._store.report is None:
            self._stop()
            self._pause.start()
        else:
            self._make(self._waiting[0])

    def _make(self, thumbnail: Thumbnail) -> None:
        if self._worker is None:
            self._worker = Worker()
            self._worker.settled.connect(self._go_on)
            self._window = thumbnail
            while parent := self._window.parent():
                self._window = parent
            self._window.installEventFilter(self)
        self._current = thumbnail
        wanted, size = thumbnail.wanted, thumbnail.size() * thumbnail.devicePixelRatio()
        work = partial(cast(Sketch, thumbnail.sketch), (size * _FINENESS).toTuple())

        def done(figure: Figure) -> None:
            if thumbnail.wanted == wanted and not self._hand_is_busy:
                thumbnail.take(self._painted(figure, size, thumbnail.devicePixelRatio()))

        def failed(failure: Exception) -> None:
            notice_of(failure)  # for the log. Choosing the thing itself tells the user why
            if thumbnail.wanted == wanted:
                thumbnail.take(QPixmap())

        self._worker.submit(Job(lambda: [work()], done, failed))

    def _stop(self) -> None:
        if self._worker is not None:
            self._window.removeEventFilter(self)
            self._worker.settled.disconnect(self._go_on)
            self._worker.close()
            self._worker = None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide:
            self._waiting.clear()
            self._stop()
        return False

    def _painted(self, figure: Figure, size: QSize, ratio: float) -> QPixmap:
        """The plotting area alone, without axes."""
        if self._plot is None:
            self._plot = FigurePlot()
            pg.GraphicsScene(parent=self).addItem(self._plot)
        plot, large = self._plot, size * _FINENESS
        scale = min(0.3 * ratio + size.height() / 200, 0.8 * ratio)
        dots = 0.8 if size.width() > size.height() else 0.6  # a button's square is tiny
        look = Look(self._store.look.theme, _FINENESS * scale, dots=dots, lines=0.9)
        x, y = (replace(axis, label="", ticks=(), ends=("", "")) for axis in (figure.x, figure.y))
        bare = Figure(x, y, figure.marks, grid=False, bare=True, styles=figure.styles)
        room = QRectF(0, 0, 400, 400)
        for _ in range(2):  # the first round measures the margins
            plot.draw(bare, room, look, bare.box)
            room = room.adjusted(0, 0, *(large.toSizeF() - plot.frame.area.size()).toTuple())
        pixmap = QPixmap(large)
        pixmap.fill(look.colour("paper"))
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            plot.scene().render(painter, pixmap.rect(), plot.frame.area)
        return pixmap.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
