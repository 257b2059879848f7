import gc
import os

import pytest

os.environ["QT_QPA_PLATFORM"] = os.environ.get("PLAYGROUND_TEST_PLATFORM", "offscreen")

from playground.engine.edits import opening
from playground.ui.app import prepare
from playground.ui.window import Window
from tests.ui.user import User


@pytest.fixture(scope="session")
def app(qapp):
    yield prepare()
    gc.enable()


@pytest.fixture(autouse=True)
def app_folder(tmp_path, monkeypatch):
    """Logs and recovery files go to a scratch folder."""
    monkeypatch.setenv("PLAYGROUND_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def open_window(app, qtbot):
    windows = []

    def open_one(window=None):
        window = window or Window(opening())
        windows.append(window)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return User(window, qtbot).wait()

    yield open_one
    for window in windows:
        window.stop()
        window.hide()
        window.deleteLater()
    gc.collect(1)


@pytest.fixture
def user(open_window):
    return open_window()
