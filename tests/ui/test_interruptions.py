"""Gestures and background work that something else cuts across."""

import threading

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from playground.core.progress import checkpoint
from playground.models.polynomial.model import Polynomial
from tests.ui.user import LEFT


def test_a_study_that_pauses_inside_a_fit_does_not_block_the_next_one(user, monkeypatch):
    learn, paused = Polynomial.learn, threading.Event()

    def pausing(model, problem):
        while model.degree == 12 and len(problem) == 10:
            paused.set()
            checkpoint()
        return learn(model, problem)

    monkeypatch.setattr(Polynomial, "learn", pausing)
    user.drag(user.points[0], user.points[0] + 0.05).until(paused.is_set).click((0.5, 1.3))
    user.until(lambda: len(user.store.report.split.train) == 11, seconds=10)


def test_a_slider_that_goes_away_in_mid_drag_ends_its_gesture(user):
    QTest.mousePress(user.window.model.form.control("degree").slider, LEFT, pos=QPoint(90, 8))
    assert user.store.in_gesture
    assert not user.keys("Ctrl+3").store.in_gesture
    QTest.mouseRelease(user.canvas, LEFT)


def test_a_held_centre_is_let_go_when_the_model_changes(user):
    centre = user.choose("Data", "Uneven clusters").marks("handle")[0].xy[0]
    before = user.hold(centre).keys("Ctrl+2").experiment
    assert user.move((0.5, 0.5)).release((0.5, 0.5)).experiment is before


def test_cancel_stops_the_charts_too(user, monkeypatch):
    def endless(model, problem):
        while True:
            checkpoint(0.5)

    with monkeypatch.context() as patch:
        patch.setattr(Polynomial, "learn", endless)
        user.click((0.5, 1.3)).until(lambda: user.window.fitter.slow).press("Cancel")
        assert user.plot.note == "Cancelled with the fit."
    assert user.press("Fit again").plot.figure is not None
