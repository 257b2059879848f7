"""Works the window as a person does: by mouse and keys, on what is visible."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
)

from playground.core.data.dataset import Role

LEFT, RIGHT, MIDDLE = (
    Qt.MouseButton.LeftButton,
    Qt.MouseButton.RightButton,
    Qt.MouseButton.MiddleButton,
)
PLAIN = Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        self.store, self.canvas = window.store, window.canvas

    def until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        QApplication.processEvents()
        while not condition():
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.002)
            QApplication.processEvents()
        return self

    def wait(self):
        return self.until(lambda: self.window.idle).until(lambda: self.window.idle)

    @property
    def experiment(self):
        return self.store.experiment

    @property
    def points(self):
        data = self.experiment.data
        return data.points[data.roles != Role.FRESH]

    @property
    def errors(self):
        self.wait()
        return tuple(self.window.scores.tiles[role].headline.value for role in ("train", "test"))

    @property
    def notice(self):
        return self.wait().window.notices.text.text()

    @property
    def inside(self):
        if not self.window.inside.is_open:
            self.press("Inside the model")
        return self.wait().window.inside.view.plain_text()

    @property
    def plot(self):
        return self.wait().window.chart.plot

    def drag_on_chart(self, *places):
        view = self.wait().window.chart.view
        return self.drag_over(view, *(view.frame().point(*xy).toPoint() for xy in places))

    def marks(self, role):
        return [mark for mark in self.wait().canvas.figure().marks if mark.role == role]

    def find(self, kind, name, within=None):
        QApplication.processEvents()
        for widget in (within or self.window).findChildren(kind):
            text = widget.text() if isinstance(widget, QAbstractButton) else ""
            if widget.isVisible() and name in (widget.accessibleName(), text):
                return widget
        more = self.window.more.toggle
        if within is None and more.isVisible() and not more.isChecked():
            return self.press("More").find(kind, name)
        raise AssertionError(f"no visible {kind.__name__} called {name!r}")

    def press(self, name, within=None):
        button = self.find(QAbstractButton, name, within)
        assert button.isEnabled(), name
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
        return self

    def choose(self, name, option, within=None):
        if name in ("Data", "Model", "Lessons") and within is None:
            return self.press(name).press(option, QApplication.activePopupWidget())
        box = self.find(QComboBox, name, within)
        index = box.findText(option)
        assert index >= 0, [box.itemText(i) for i in range(box.count())]
        QTest.mouseClick(box, LEFT)
        box.view().setCurrentIndex(box.model().index(index, 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        return self

    def type(self, name, text):
        box = self.find(QAbstractSpinBox, f"{name} value")
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, str(text))
        QTest.keyClick(box, Qt.Key.Key_Return)
        return self

    def write(self, name, text, within=None):
        """Replaces the text of a line, and leaves the cursor there."""
        line = self.find(QLineEdit, name, within)
        line.setFocus()
        line.selectAll()
        QTest.keyClicks(line, text)
        return self

    def menu(self, title, item):
        bar = self.window.menuBar()
        heading = next(a for a in bar.actions() if a.text().replace("&", "") == title)
        QTest.mouseClick(bar, LEFT, pos=bar.actionGeometry(heading).center())
        return self.pick(heading.menu(), item)

    def pick(self, menu, item):
        action = next(a for a in menu.actions() if item in a.text().replace("&", ""))
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        return self

    def answer_file_dialog(self, path):
        """Types the path into the next file dialog that opens."""

        def answer():
            dialog = QApplication.activeModalWidget()
            if not isinstance(dialog, QFileDialog):
                QTimer.singleShot(10, answer)
                return
            line = dialog.findChild(QLineEdit, "fileNameEdit")
            line.setText(str(path))
            QTest.keyClick(line, Qt.Key.Key_Return)

        QTimer.singleShot(0, answer)
        return self

    def keys(self, keys):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)
        QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(keys))
        return self

    def pixel(self, xy):
        return self.canvas.frame().point(*xy).toPoint()

    def click(self, xy, button=LEFT):
        QTest.mouseClick(self.canvas, button, pos=self.pixel(xy))
        return self

    def hold(self, xy, button=LEFT):
        QTest.mousePress(self.canvas, button, pos=self.pixel(xy))
        return self

    def move(self, xy, buttons=LEFT):
        send_move(self.canvas, self.pixel(xy), buttons)
        return self

    def hover(self, xy):
        return self.wait().move(xy, Qt.MouseButton.NoButton)

    def release(self, xy, button=LEFT):
        QTest.mouseRelease(self.canvas, button, pos=self.pixel(xy))
        return self

    def drag(self, start, end):
        self.hold(start)
        for xy in np.linspace(start, end, 5)[1:]:
            self.move(xy)
        return self.release(end)

    def drag_over(self, widget, *pixels):
        QTest.mousePress(widget, LEFT, pos=pixels[0])
        for pixel in pixels[1:]:
            send_move(widget, pixel, LEFT)
        QTest.mouseRelease(widget, LEFT, pos=pixels[-1])
        return self

    def blank(self, task):
        return self.press(task).choose("Data", "Blank canvas").wait()

    def colour_at(self, xy):
        return self.wait().canvas.grab().toImage().pixelColor(self.pixel(xy))


def send_move(widget, pixel, buttons):
    at = QPointF(pixel)
    event = QMouseEvent(
        QEvent.Type.MouseMove, at, widget.mapToGlobal(at), Qt.MouseButton.NoButton, buttons, PLAIN
    )
    QApplication.sendEvent(widget, event)


def scroll(widget, pixel, angle, phase=Qt.ScrollPhase.NoScrollPhase, pixels=None):
    """A wheel turns by 120 a notch. A trackpad also gives a phase, and pixels."""
    at, moved = QPointF(pixel), (pixels or QPoint(), QPoint(0, angle))
    event = QWheelEvent(at, at, *moved, Qt.MouseButton.NoButton, PLAIN, phase, False)
    QApplication.sendEvent(widget, event)
