"""What needs a process of its own: launching, memory, and idling."""

import json
import os
import subprocess
import sys
import tempfile
from functools import partial

from tests.benchmarks.timing import Result, in_turn
from tests.benchmarks.visits import visits

# Each ends its process as soon as the event that paints the picture has been dealt with.
_OURS = """
import os
from PySide6.QtCore import QTimer
from playground.cli import main
from pyqtgraph import GraphicsView
paint = GraphicsView.paintEvent
def watched(self, event):
    paint(self, event)
    picture = getattr(self.parent(), "picture", None)
    if picture and picture.report.trained:
        QTimer.singleShot(0, lambda: os._exit(0))
GraphicsView.paintEvent = watched
main([])
"""
_EMPTY = """
import os
from PySide6.QtCore import QTimer
import pyqtgraph as pg
class Plot(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        QTimer.singleShot(0, lambda: os._exit(0))
app = pg.mkQApp()
plot = Plot()
plot.resize(1280, 720)
plot.show()
app.exec()
"""
_WINDOW = """
import json, sys, time
from pathlib import Path
import numpy as np
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.models import all_models
from tests.benchmarks.cases import Case
from tests.benchmarks.window import dragged, opened, shut
def megabytes(name):
    return int(Path("/proc/self/status").read_text().split(name + ":")[1].split()[0]) / 1024
"""
_LARGE = """
window, watch = opened(Case("knn").experiment(20_000))
for kind in all_models():
    window.store.apply(edits.choose_model, kind)
    watch.until(lambda: window.fitter.idle)
    dragged(window, watch, 5, refitted=False)
    watch.until(lambda: window.idle, seconds=3)
print(json.dumps(f"peak {megabytes('VmHWM'):.0f} MB"))
shut(window)
"""
_LONG = """
window, watch = opened(Case("knn").experiment(200))
rng, sizes = np.random.default_rng(0), []
for edit in range(10_001):
    window.store.apply(point_edits.move_point, edit % 200, rng.uniform(-1, 1, 2))
    if edit % 20 == 0:
        window.store.apply(edits.choose_model, all_models()[edit // 20 % len(all_models())])
    watch.sleep(15 if edit % 20 == 0 else 1)
    if edit % 2500 == 0 and edit:
        sizes.append(f"{megabytes('VmRSS'):.0f}")
watch.until(lambda: window.idle)
watch.sleep(1500)
busy = time.process_time()
watch.sleep(5000)
idle = 100 * (time.process_time() - busy) / 5
print(json.dumps(f"{', '.join(sizes)} MB after each quarter; then {idle:.2f} % CPU when idle"))
shut(window)
"""


def run_python(*arguments, timeout=None):
    """As a user has it: with byte code cached, and with no unsaved work to bring back."""
    usual = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryDirectory() as home:
        return subprocess.check_output(
            [sys.executable, *arguments], env=usual | {"PLAYGROUND_HOME": home}, timeout=timeout
        )


_run = partial(run_python, "-c")


def launch(options):
    _run(_OURS), _run(_EMPTY)  # so that both find their files in the disk cache
    ours, theirs = in_turn(lambda: _run(_OURS), lambda: _run(_EMPTY), seconds=12, most=11)
    yield Result("launch to first fitted picture", 10, ours, "empty pyqtgraph", theirs, slower=1.5)


def memory(options):
    if sys.platform == "linux":
        yield Result("memory: every model in turn", 20_000, note=json.loads(_run(_WINDOW + _LARGE)))
        yield Result(
            "memory: 10,000 edits, 500 models", 200, note=json.loads(_run(_WINDOW + _LONG))
        )
        yield from visits()
