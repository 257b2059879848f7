"""A Mac laptop's keyboard, and files from the Finder."""

import pytest
from PySide6.QtGui import QAction, QFileOpenEvent, QKeySequence
from PySide6.QtWidgets import QApplication

from playground.engine import edits
from playground.files.experiments.saving import save_experiment
from playground.ui import keys
from playground.ui.window import Window

NEED_FN = {*(f"F{n}" for n in range(1, 21)), "PgUp", "PgDown", "Home", "End", "Del", "Ins"}


def test_every_command_has_a_key_of_its_own_without_fn(user):
    owners = {}
    for action in {*user.window.findChildren(QAction), *user.window.actions()}:
        bound = [each.toString() for each in action.shortcuts()]
        assert not bound or any(key.split("+")[-1] not in NEED_FN for key in bound), action.text()
        for key in set(bound) & set(keys.WITHOUT_FN.values()):
            assert owners.setdefault(key, action) is action
    assert set(keys.WITHOUT_FN.values()) - set(owners) == {"Return", "Backspace"}
    assert user.keys("Ctrl+6").experiment.display.stage == "chart"
    before = len(user.keys("Ctrl+6").wait().points)
    user.canvas.setFocus()
    assert len(user.keys("N").keys("Backspace").points) == before - 1
    assert not len(user.keys("Ctrl+Shift+Backspace").points)


@pytest.mark.parametrize(("mac", "shown"), [(True, "Ctrl+6"), (False, "F6")])
def test_texts_name_the_key_that_this_system_has(monkeypatch, mac, shown):
    monkeypatch.setattr(keys, "_MAC", mac)
    native = QKeySequence(shown).toString(QKeySequence.SequenceFormat.NativeText)
    assert keys.with_key("Enlarge", "F6") == f"Enlarge ({native})"


def test_files_from_the_finder_replace_no_work(user, open_window, tmp_path):
    def send(name):
        save_experiment(edits.opening(), tmp_path / name)
        QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(str(tmp_path / name)))

    def others():
        windows = (each for each in QApplication.topLevelWidgets() if isinstance(each, Window))
        return [each for each in windows if each.isVisible() and each is not user.window]

    send("first.playground")
    send("second.playground")  # while the first is being read
    (second,) = map(open_window, others())
    assert user.wait().window.windowTitle().startswith("first")
    assert second.window.windowTitle().startswith("second")
    mine = user.click((0.5, 0.5)).experiment
    send("third.playground")
    (third,) = (open_window(each) for each in others() if each is not second.window)
    assert third.window.windowTitle().startswith("third") and user.experiment is mine
