"""A student who clicks everything, while fits are still running."""

import logging
import os

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QtMsgType
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QSlider, QToolButton

from playground.engine.evaluate import evaluate
from playground.engine.headlines import headlines
from playground.files.experiments.saving import open_experiment, save_experiment
from playground.lessons.course import shipped_lessons
from playground.ui.pickers.cards import CardPopup
from tests.ui.user import LEFT, RIGHT, send_move

KEYS = (
    "Ctrl+Z",
    "Ctrl+Y",
    "Space",
    ".",
    ",",
    "Home",
    "Ctrl+D",
    "PgDown",
    "PgUp",
    "Return",
    "N",
    "Left",
    "Del",
    "F5",
)
SLOW = "Handwritten digits", "Digits and dimensions", "k-means"
SEEDS = range(int(os.environ.get("PLAYGROUND_SEEDS", "3")))


def act(user, rng):
    window = user.window

    def any_of(kind):
        found = [
            w for w in window.centralWidget().findChildren(kind) if w.isVisible() and w.isEnabled()
        ]
        return found[rng.integers(len(found))] if found else None

    def spot(widget, most=1.0):
        return QPoint(
            int(rng.random() * most * widget.width()), int(rng.random() * widget.height())
        )

    choice = rng.integers(20)
    if isinstance(popup := QApplication.activePopupWidget(), CardPopup):
        cards = [card for card in popup.cards if card.accessibleName() not in SLOW]
        QTest.mouseClick(cards[rng.integers(len(cards))], LEFT)
    elif choice < 5 and (button := any_of(QAbstractButton)):
        if isinstance(button, QToolButton) and button.menu():
            button.menu().aboutToShow.emit()  # some menus are filled as they open
            button.menu().actions()[rng.integers(len(button.menu().actions()))].trigger()
        else:
            QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
    elif choice < 10 and (box := any_of(QComboBox)) and box.count():
        index = int(rng.integers(box.count()))
        if box.model().item(index).isEnabled():
            box.activated.emit(index)
    elif choice < 12 and (slider := any_of(QSlider)):
        most = 0.5 if slider.accessibleName() == "Points" else 1.0
        user.drag_over(slider, spot(slider, most), spot(slider, most))
    elif choice < 17:
        views = [
            *(pane.canvas for pane in window.stage.panes),
            window.chart.view,
            window.inspector.view,
            window.features,
        ]
        shown = [view for view in views if view.isVisible()]
        if not shown:  # a lesson's picture has the stage
            return
        view = shown[rng.integers(len(shown))]
        send_move(view, spot(view), LEFT & RIGHT)
        if rng.random() < 0.2:
            QTest.mouseClick(view, RIGHT, pos=spot(view))
        else:
            user.drag_over(view, spot(view), spot(view), spot(view))
    elif choice == 17 and rng.random() < 0.3:
        lessons = [
            lesson for name, lesson in shipped_lessons().items() if name not in ("digits", "kmeans")
        ]
        window.lesson.start(lessons[rng.integers(len(lessons))])
    else:
        window.canvas.setFocus()
        user.keys(KEYS[rng.integers(len(KEYS))])
    QTest.qWait(int(rng.choice([0, 0, 5, 30])))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.sampled(3)
def test_nothing_breaks_and_what_is_on_show_is_right(user, seed, caplog, qtlog, tmp_path):
    rng = np.random.default_rng(seed)
    for _ in range(150):
        act(user, rng)
    user.window.player.pause()
    user.window.canvas.clearFocus()
    user.until(lambda: not user.window.file_tasks.worker.busy and user.window.fitter.idle)
    QApplication.processEvents()
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]
    warnings = [r.message for r in qtlog.records if r.type != QtMsgType.QtDebugMsg]
    lacking = "plugin", "DpiScaling", "DpiAwareness"  # what the offscreen platform and wine lack
    assert not [text for text in warnings if not any(word in text for word in lacking)]
    if "cancelled" not in user.window.notices.text.text():
        save_experiment(user.experiment, tmp_path / "end.playground")
        assert headlines(user.store.report) == headlines(
            evaluate(open_experiment(tmp_path / "end.playground"))
        )
