"""A Mac laptop's keyboard, and files from the Finder."""

import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QAction, QKeySequence

from playground.engine import edits
from playground.files.experiments.saving import save_experiment
from playground.ui import keys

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


# In a process of its own, since other tests may have made a plain QApplication in this one.
FINDER = """
import sys
from PySide6.QtGui import QFileOpenEvent
from playground.ui.app import open_windows, prepare
from playground.ui.window import Window
from tests.ui.user import User

def send(*paths):
    for path in paths:
        app.sendEvent(app, QFileOpenEvent(path))
    windows = [each for each in app.topLevelWidgets() if isinstance(each, Window)]
    print(*sorted(User(each, None).wait().window.windowTitle().split(".")[0] for each in windows))
    return windows

app = prepare()
user = User(open_windows()[0], None)
send(*sys.argv[1:3])  # at launch, and the second while the first is being read
mine = user.click((0.5, 0.5)).experiment
for window in send(sys.argv[3]):
    window.close()
print(user.experiment is mine, len(user.points))
"""


def test_files_from_the_finder_replace_no_work(tmp_path):
    paths = [tmp_path / f"{name}.playground" for name in "abc"]
    for path in paths:
        save_experiment(edits.opening(), path)
    command = [sys.executable, "-c", FINDER, *paths]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[3])
    assert done.stdout.splitlines() == ["a b", "a b c", "True 11"], done.stderr
    assert done.returncode == 0
