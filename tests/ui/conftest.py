import gc
import math
import os

import pytest
from shiboken6 import isValid

os.environ["QT_QPA_PLATFORM"] = os.environ.get("PLAYGROUND_TEST_PLATFORM", "offscreen")

from PySide6.QtCore import Qt

from playground.engine.charts.errors import complexity
from playground.engine.edits import opening
from playground.lessons.course import shipped_lessons
from playground.ui.app import prepare
from playground.ui.window import Window
from tests.ui.lessons.small_course import COURSE
from tests.ui.user import User

SLOW = "svm", "mkl", "nca", "perceptron", "logistic", "ranker", "mixture", "forest", "network"


@pytest.fixture(scope="session")
def app(qapp):
    # A test cannot type into the system's own file dialog.
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    yield prepare()
    gc.enable()


@pytest.fixture(autouse=True)
def app_folder(tmp_path, monkeypatch):
    """Logs and recovery files go to a scratch folder."""
    monkeypatch.setenv("PLAYGROUND_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def short_curves(request, monkeypatch):
    """Most tests wait for the complexity curve and never read it, so slow models get few values."""
    whole = complexity.stops_of

    def stops_of(experiment, path, slider):
        slow = experiment.model.name.startswith(SLOW) or not experiment.data.is_plane
        return slider.stops(3) if slow else whole(experiment, path, slider)

    if request.node.get_closest_marker("whole_curves") is None:
        monkeypatch.setattr(complexity, "stops_of", stops_of)


@pytest.fixture(autouse=True)
def every_press_counts(monkeypatch):
    """However slowly a busy machine loads a lesson's step."""
    monkeypatch.setattr("playground.ui.lessons.story.LONG_WAIT", math.inf)


@pytest.fixture
def course():
    """Two small lessons in place of those that ship."""
    lessons = shipped_lessons()
    shipped = dict(lessons)
    lessons.clear()
    lessons.update(COURSE)
    yield lessons
    lessons.clear()
    lessons.update(shipped)


@pytest.fixture
def open_window(app, qtbot):
    windows = []

    def open_one(window=None):
        window = window or Window(opening())
        windows.append(window)
        window.setMaximumSize(4000, 4000)  # or Windows holds it to the size of the screen
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return User(window, qtbot).wait()

    yield open_one
    for window in filter(isValid, windows):  # a change of language deletes them
        window.stop()
        window.hide()
        window.deleteLater()
    gc.collect(1)


@pytest.fixture
def user(open_window):
    return open_window()
