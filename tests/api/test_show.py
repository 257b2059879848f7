"""The window and the picture, from a script and from IPython."""

import io
import os
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image

import playground
from playground import PlaygroundError
from tests.trial_models import ROOT

X, Y = [[0, 0], [0, 1], [1, 0], [4, 4], [4, 5], [5, 4]], [0, 0, 0, 1, 1, 1]

# A model of the script's own. In the window, it waits for the file "go", signs, and quits.
PREAMBLE = f"""
import gc, os, signal, sys, time
from dataclasses import dataclass
import playground, threadpoolctl

@dataclass(frozen=True)
class Quitter(playground.models.model_named("lda")):
    name = "quitter"

    def learn(self, problem):
        from PySide6.QtCore import QCoreApplication, QMetaObject, Qt
        deadline = time.monotonic() + 60
        while not os.path.exists("go") and time.monotonic() < deadline:
            time.sleep(0.02)
        with open("seen", "a") as file:
            print(os.getpid(), len(problem), file=file)
        QMetaObject.invokeMethod(QCoreApplication.instance(), "quit", Qt.QueuedConnection)
        return super().learn(problem)

playground.models.register(Quitter)
X, y = {X}, {Y}
"""
SCRIPT = """
def state():
    threads = [each["num_threads"] for each in threadpoolctl.threadpool_info()]
    collector = gc.isenabled(), gc.get_freeze_count(), sys.getswitchinterval()
    return threads, collector, signal.getsignal(signal.SIGINT), sys.excepthook, dict(os.environ)

print("started")
before = state()
open("go", "w").close()
for count in (1, 2):
    playground.show(X, y, model="quitter")
    assert len(set(open("seen"))) == count
assert state() == before and "PySide6" not in sys.modules
"""
CELL = """
playground.show(X, y, model="quitter")
print("seen" in os.listdir())
open("go", "w").close()
"""


def run(folder, code, *options):
    (folder / "script.py").write_text(PREAMBLE + code)
    homes = dict.fromkeys(("PLAYGROUND_HOME", "IPYTHONDIR"), str(folder))
    env = os.environ | homes | {"QT_QPA_PLATFORM": "offscreen", "PYTHONPATH": str(ROOT)}
    command = [sys.executable, *options, "script.py"]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_script_waits_for_each_window_runs_once_and_is_left_as_it_was(tmp_path):
    assert run(tmp_path, SCRIPT) == "started\n"


def test_ipython_goes_on_while_the_window_is_open(tmp_path):
    assert run(tmp_path, CELL, "-m", "IPython").endswith("False\n")
    seen, deadline = tmp_path / "seen", time.monotonic() + 60
    while not (seen.exists() and seen.read_text()) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert seen.read_text().split()[1] == "6"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_there_is_a_picture_but_no_window(monkeypatch, tmp_path):
    from IPython.core.formatters import DisplayFormatter

    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(PlaygroundError, match="needs a display"):
        playground.show(X, Y)
    bundle, _ = DisplayFormatter().format(playground.fit("svm", X, Y))
    assert bundle["text/plain"].startswith("svm(")
    pixels = np.array(Image.open(io.BytesIO(bundle["image/png"])).convert("RGB"), int)
    low_left, top_right = pixels[700, 400], pixels[250, 900]
    assert (low_left[2] - low_left[0]) * (top_right[2] - top_right[0]) < 0  # the classes' tints
