"""Wheels, trackpads, fingers and modifier keys."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QKeySequence, QNativeGestureEvent, QPointingDevice
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from playground.core.progress import checkpoint
from playground.engine.scene.canvas import positions
from playground.engine.scene.verdict import Verdict
from playground.ui.canvas import view as canvas_view
from playground.ui.canvas.tools import TOOLS
from playground.ui.plots.verdict_card import VerdictCard
from playground.ui.workers import fitter
from tests.ui.user import LEFT, MIDDLE, RIGHT, scroll, send_move

KEYS, PHASES = Qt.KeyboardModifier, Qt.ScrollPhase


def width_of(view):
    return view.frame().box[1] - view.frame().box[0]


def touch(user, *steps):
    """Each step gives the pixels of the fingers that are down."""
    device, view, down = QTest.createTouchDevice(), user.canvas, []
    for step in (*steps, []):
        event = QTest.touchEvent(view, device, False)
        for finger in range(max(len(step), len(down))):
            if finger >= len(step):
                event.release(finger, QPoint(*down[finger]), view)
            else:
                (event.move if finger < len(down) else event.press)(
                    finger, QPoint(*step[finger]), view
                )
        event.commit()
        down = step
    return user.wait()


def test_a_chart_zooms_pans_and_resets_while_a_drag_still_picks(user):
    view, before = user.window.chart.view, user.experiment
    home, at = view.frame().box, view.frame().point(5, 0.5).toPoint()
    assert not view.reset.isVisible()
    scroll(view, at, 480)
    assert width_of(view) == pytest.approx((home[1] - home[0]) / 1.2**4)
    QTest.mousePress(view, MIDDLE, pos=at)
    send_move(view, at + QPoint(20, -10), MIDDLE)
    QTest.mouseRelease(view, MIDDLE, pos=at + QPoint(20, -10))
    assert (view.frame().point(5, 0.5).toPoint() - at - QPoint(20, -10)).manhattanLength() <= 2
    assert user.experiment is before
    zoomed = view.frame().box
    assert user.drag_on_chart((4, 0.5), (6, 0.5)).experiment.model.degree == 6
    assert user.wait().window.chart.view.frame().box == zoomed
    user.press("Reset view")
    assert view.frame().box == pytest.approx(view.figure.box)


def test_the_log_switch_changes_the_scale_and_undoes(user):
    view = user.press("Enlarge the chart").press("Log").wait().window.chart.view
    assert view.frame().log == (False, True) and view.log.isChecked()
    assert view.frame().box == pytest.approx(view.figure.box)
    assert user.keys("Ctrl+Z").wait() and view.frame().log == (False, False)
    assert not view.log.isChecked()


def test_compared_panes_share_one_view_and_have_ticks(user):
    user.choose("Data", "Moons").keys("Ctrl+D").type("Neighbours", 9).wait()
    live, pinned = (pane.canvas for pane in user.window.stage.panes[:2])
    before = width_of(live)
    scroll(pinned, QPoint(100, 100), 240)
    assert width_of(live) == pytest.approx(before / 1.44)
    assert live.frame().box == pytest.approx(pinned.frame().box)
    assert pinned.plot.getAxis("left").ticks() and pinned.plot.getAxis("bottom").ticks()
    assert pinned.frame().stretch[0] == pytest.approx(-pinned.frame().stretch[1])


def test_an_endless_zoom_stops_in_time(user):
    for notches in (120 * 30, -120 * 300):
        for _ in range(12):
            scroll(user.canvas, QPoint(200, 200), notches)
            assert 1e-12 < width_of(user.canvas) < 1e111
        assert not user.wait().canvas.grab().isNull()


def test_a_trackpad_scrolls_to_pan_and_pinches_to_zoom(user):
    canvas, before, at = user.canvas, width_of(user.canvas), user.pixel((0.5, 0))
    scroll(canvas, at, 60, PHASES.ScrollUpdate, QPoint(10, 30))
    assert (user.pixel((0.5, 0)) - at - QPoint(10, 30)).manhattanLength() <= 1
    assert width_of(canvas) == pytest.approx(before)
    zoom, pad = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    places = [QPointF(at)] * 3
    QApplication.sendEvent(canvas, QNativeGestureEvent(zoom, pad, 2, *places, 0.25, QPointF()))
    assert width_of(canvas) == pytest.approx(before / 1.25)


@pytest.mark.parametrize("slip", [0, 40])
def test_a_pinch_zooms_and_adds_no_point_but_a_tap_does(user, slip):
    before, width = user.blank("Regression").experiment, width_of(user.canvas)
    first = [(200, 200 - slip)], [(200, 200)]
    touch(user, *first, [(200, 200), (300, 200)], [(150, 200), (350, 200)], [(150, 200)])
    assert user.experiment is before and not user.store.in_gesture
    assert width_of(user.canvas) == pytest.approx(width / 2, rel=0.02)
    touch(user, [(200, 200)])
    assert [user.pixel(xy) for xy in user.points] == [QPoint(200, 200)]
    touch(user, [(200, 200)], [(230, 200)], [(260, 220)])
    assert [user.pixel(xy) for xy in user.points] == [QPoint(260, 220)]


def test_a_press_nine_pixels_from_a_point_grabs_it(user):
    at = user.blank("Regression").click((0.5, 0)).pixel((0.5, 0))
    user.drag_over(user.canvas, at + QPoint(9, 0), at + QPoint(9, 50))
    assert [user.pixel(xy) for xy in user.points] == [at + QPoint(0, 50)]


def test_a_modified_click_never_deletes(user):
    before = user.experiment
    for tool, button in (("Point", RIGHT), ("Erase", RIGHT), ("Erase", LEFT)):
        for key in (KEYS.MetaModifier, KEYS.ControlModifier, KEYS.AltModifier, KEYS.ShiftModifier):
            QTest.mouseClick(user.press(tool).canvas, button, key, user.pixel(user.points[0]))
    assert user.experiment is before


def test_with_the_select_tool_a_right_click_selects_as_control_click_does_on_macos(user):
    user.choose("Data", "MUTAG molecules").until(lambda: user.store.map is not None).wait()
    data, xy = user.experiment.data, positions(user.experiment, user.store.map)
    left, right = xy[xy[:, 0].argmin()], xy[xy[:, 0].argmax()]
    for button, key in ((RIGHT, KEYS.MetaModifier), (LEFT, KEYS.ControlModifier)):
        user.click(left, RIGHT)
        QTest.mouseClick(user.canvas, button, key, user.pixel(right))
        assert user.experiment.data is data and len(user.experiment.display.selected) == 2


def test_hints_name_the_platforms_own_keys(app, monkeypatch):
    assert "+click" in TOOLS["select"].hint
    monkeypatch.setattr(QKeySequence, "toString", lambda *_: "⌘A")
    assert "⌘+click" in TOOLS["select"].hint and "Ctrl" not in TOOLS["select"].hint


def test_a_swipe_turns_one_page_of_the_gallery(user):
    user.choose("Data", "MUTAG molecules").until(lambda: user.window.inspector.view.cards).wait()
    view, turns = user.window.inspector.view, []
    view.turn = turns.append
    for _ in range(19):
        scroll(view, QPoint(20, 20), -4)
    assert not turns
    for phase in (PHASES.ScrollBegin, *[PHASES.ScrollUpdate] * 19, *[PHASES.ScrollMomentum] * 19):
        scroll(view, QPoint(20, 20), -40, phase)
    scroll(view, QPoint(20, 20), 120)
    assert turns == [1, -1]


@pytest.mark.parametrize("data", ["MUTAG molecules", "Handwritten digits", "Moons", "Parse trees"])
@pytest.mark.sampled(2)
def test_nothing_fails_at_a_tiny_size(user, data):
    window, before = user.window, user.experiment
    user.choose("Data", data).until(lambda: user.experiment is not before).wait()
    for view in (window.inspector.view, user.canvas, window.chart.view):
        for size in ((2, 2), (0, 0), (300, 2), (2, 300), (1, 1), (19, 19), (40, 34)):
            view.setFixedSize(*size)
            view.grab()
            user.drag_over(view, QPoint(1, 1), QPoint(2, 2))
            scroll(view, QPoint(1, 1), -120)
            assert view.size().toTuple() == size


def test_a_verdict_takes_a_room_smaller_than_nothing(user, qtlog):
    card = VerdictCard(user.store, user.window)
    card.show_verdict(Verdict("A"), QSize(275, -2), maths=False)
    assert card.height() == 0 and not [r for r in qtlog.records if "Negative" in r.message]


def test_a_slow_explanation_blocks_nothing_and_painting_runs_no_model(user, monkeypatch):
    explain, free, threads = canvas_view.explain, threading.Event(), []

    def slow(*arguments):
        threads.append(threading.current_thread())
        free.wait(20)
        return explain(*arguments)

    monkeypatch.setattr(canvas_view, "explain", slow)
    user.hover((0.5, 0)).until(lambda: threads)
    assert threading.main_thread() not in threads and not user.canvas.card.isVisible()
    free.set()
    assert user.wait().canvas.card.isVisible()
    for name in ("explain", "similarity", "point_marks"):
        monkeypatch.setattr(canvas_view, name, None)
    assert not user.canvas.grab().isNull()


def test_the_point_follows_the_hand_and_each_slow_fit_shows_as_it_comes(user, monkeypatch):
    picture_of, turns, begun, clock = fitter.picture_of, threading.Semaphore(0), [], [0.0]

    def slow(experiment, *rest):
        begun.append(experiment)
        while not turns.acquire(timeout=0.002):
            clock[0] += 10  # seconds of work
            checkpoint()
        return picture_of(experiment, *rest)

    monkeypatch.setattr("time.thread_time", lambda: clock[0])
    monkeypatch.setattr(fitter, "picture_of", slow)
    x = user.points[0, 0]
    user.hold(user.points[0]).move((x, 1.3)).until(lambda: begun)
    for y in (1.4, 1.5):
        start = clock[0]
        user.move((x, y)).until(
            lambda s=start: user.canvas.drawn is user.experiment and clock[0] > s + 20
        )
        (dots,) = [mark for mark in user.canvas.plot.figure.marks if mark.role == "train"]
        assert np.abs(dots.xy - (x, y)).max(axis=1).min() < 0.02
    turns.release()
    user.until(lambda: user.store.report.experiment is begun[0] and len(begun) == 2)
    # After the release, the fit of a place that the point has left gives way.
    user.move((x, 1.0)).release((x, 1.0)).until(lambda: len(begun) == 3)
    turns.release(5)
    assert user.wait().store.report.experiment is user.experiment
