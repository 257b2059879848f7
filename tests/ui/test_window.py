import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QSlider

from playground.core.data.generators import GENERATORS
from playground.core.progress import checkpoint
from playground.files.samples import SAMPLES
from playground.models.polynomial.model import Polynomial
from playground.ui import faults
from playground.ui.app import report_faults_in
from tests.ui.user import RIGHT


def test_the_lecture_on_ripleys_data(user):
    user.choose("Data", "Ripley's data")
    slider = user.find(QSlider, "Neighbours")
    QTest.keyClick(slider, Qt.Key.Key_Home)
    assert user.errors == ("0.0 %", "15.0 %")
    for presses, errors in ((2, ("7.6 %", "13.4 %")), (18, ("11.2 %", "9.2 %"))):
        for _ in range(presses):
            QTest.keyClick(slider, Qt.Key.Key_Right)
        assert user.errors == errors
    before, point = user.marks("regions")[0].groups, user.points[np.argmin(user.points[:, 0])]
    user.hold(point).move((0, 0.5))
    assert not np.array_equal(user.marks("regions")[0].groups, before)


def test_the_three_errors_are_set_in_the_same_type(user):
    user.choose("Data", "Ripley's data")
    assert user.errors == ("7.6 %", "13.4 %")
    for line in range(3):
        tiles = user.window.scores.tiles.values()
        assert len({tile.lettering()[line][1].pixelSize() for tile in tiles}) == 1


def test_it_opens_on_a_fit_with_a_hint(user):
    assert user.marks("fit") and user.marks("truth") and user.marks("residual")
    assert user.notice.startswith("Click to add a point")
    assert "w₃" in user.inside


def test_every_source_opens_with_a_fit(user):
    for title in [g.title for g in GENERATORS.values()] + [s.title for s in SAMPLES]:
        user.choose("Data", title).until(lambda title=title: user.experiment.data.name == title)
        # All of MNIST's charts take longer than the suite can spare.
        user.until(lambda: user.window.fitter.idle) if title == "All of MNIST" else user.wait()
        assert user.store.report.trained, title


def test_there_and_back_gives_the_same_errors(user):
    before = user.choose("Data", "Motorcycle crash").errors
    assert user.type("Degree", 4).errors != before
    assert user.type("Degree", 3).errors == before
    user.type("Degree", 9).press("Clustering").press("Regression")
    assert user.experiment.model.degree == 9


@pytest.mark.parametrize(
    ("typed", "lam"), [("-16.0814", np.exp(-16.0814)), ("-2,5", np.exp(-2.5)), ("-inf", 0)]
)
def test_ln_lambda_can_be_typed(user, typed, lam):
    user.type("Regularisation", 1).type("Regularisation", typed)
    assert user.experiment.model.lam == pytest.approx(lam, rel=1e-15)


@pytest.mark.parametrize("typed", ["21", "2.5", "many", "nan"])
def test_a_bad_typed_value_is_refused_with_the_range(user, typed):
    assert "whole number from 0 to 20" in user.type("Degree", typed).notice
    assert user.window.model.form.control("degree").box.text() == "3"


def test_the_share_slider_and_reshuffle(user):
    user.choose("Data", "Iris").type("Test share", 20).wait()
    first = user.store.report.split.test
    second = user.press("Reshuffle").wait().store.report.split.test
    assert len(first) == len(second) == 30
    assert set(first) != set(second)


def test_uneven_columns_come_standardised_and_that_can_be_turned_off(user):
    user.choose("Data", "Palmer penguins").choose("Model", "Support vector machine")
    assert not user.experiment.standardize
    user.choose("Up", "body_mass_g")
    assert user.wait().canvas.figure().y.label == "body_mass_g"
    assert "2 rows left out" in user.window.data.remarks.text()
    assert "Standardise is on" in user.notice and user.store.report.error("test") < 0.08
    user.press("Turn it off").wait()
    assert "body_mass_g" in user.notice and user.store.report.error("test") > 0.2
    user.press("Standardise", within=user.window.notices).wait()
    assert user.store.report.error("test") < 0.08


def test_points_of_ones_own_are_not_scored_against_the_sine(user):
    assert user.window.scores.tiles["test"].headline.source == "fresh points"
    for xy in user.points:
        user.click(xy, RIGHT)
    for x in np.linspace(0.05, 0.95, 12):
        user.click((x, 2 * x - 1))
    assert user.type("Degree", 1).errors[1] == "–"
    assert "your own" in user.notice and not user.marks("truth") and not user.marks("fresh")
    for _ in range(13):
        user.keys("Ctrl+Z")
    assert user.marks("truth") and user.marks("fresh")


def test_only_a_chosen_kernel_travels_and_it_says_so(user):
    user.choose("Data", "Iris").choose("Model", "Support vector machine").press("Projection")
    assert "99.1 %" in user.inside
    user.press("Classification").choose("Kernel", "Polynomial").press("Projection")
    assert "came along: poly" in user.notice
    assert "99.1 %" in user.press("Use its own").inside


def test_a_lack_of_points_gives_a_hint_with_a_way_out(user):
    assert "one class" in user.press("Classification").press("Blank").click((0, 0)).notice
    assert not user.marks("regions")
    assert user.press("Load an example").marks("regions")


def test_a_slow_fit_shows_progress_and_can_be_cancelled(user, monkeypatch):
    learn, finish = Polynomial.learn, threading.Event()

    def slowly(self, problem):
        while not finish.wait(0.005):
            checkpoint(0.25)
        return learn(self, problem)

    monkeypatch.setattr(Polynomial, "learn", slowly)
    bar = user.window.notices.progress
    user.type("Degree", 5).until(lambda: bar.isVisible() and bar.value() == 250)
    assert len(user.click((0.5, 1.3)).points) == 11
    user.until(bar.isVisible).press("Cancel")
    user.until(lambda: user.window.fitter.idle)
    assert user.window.notices.text.text() == "The fit was cancelled."
    finish.set()
    assert not user.marks("fit")
    assert user.press("Fit again").marks("fit")


def test_a_fault_in_a_fit_is_shown_and_logged_and_the_points_survive(user, monkeypatch):
    faults.start_logging()
    with monkeypatch.context() as patch:
        patch.setattr(Polynomial, "learn", lambda self, problem: 1 / 0)
        assert "ZeroDivisionError" in user.click((0.5, 1.3)).notice
    assert "Traceback" in faults.log_path().read_text()
    assert len(user.marks("train")[0].xy) == 11
    assert user.type("Degree", 2).marks("fit")


def test_a_fault_on_the_gui_thread_is_shown_too(user, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_faults_in(user.window)
    monkeypatch.setattr("playground.engine.edits.reshuffle", lambda experiment: {}["gone"])
    assert "KeyError" in user.type("Test share", 20).press("Reshuffle").notice
    assert len(user.points) == 10


@pytest.mark.parametrize("data", ["Ripley's data", "Parse trees"])
def test_a_change_of_colours_leaves_disabled_buttons_disabled(user, data):
    user.choose("Data", data)
    user.wait().press("Build")

    def disabled():
        user.wait()
        buttons = user.window.findChildren(QAbstractButton)
        return [b.accessibleName() for b in buttons if b.isVisible() and not b.isEnabled()]

    before = disabled()
    assert "Remove k₁" in before
    user.menu("View", "Dark")
    assert disabled() == before
