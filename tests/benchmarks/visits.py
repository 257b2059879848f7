"""The memory that stays after large data have been opened and left, in a process with no peers.

`python -m tests.benchmarks.visits digits` prints it for one of them.
"""

import gc
import json
import subprocess
import sys
from pathlib import Path

from playground.engine import edits
from playground.files.samples import sample_named
from playground.lessons.course import shipped_lessons
from playground.ui.app import open_windows, prepare
from tests.benchmarks.heartbeat import pause, settle
from tests.benchmarks.timing import Result

VISITS, TARGET_MB = 5, 450
POINTS = {"digits": 5000, "mnist": 70_000, "photo": 273_280, "lesson": 5000}


def megabytes(process="self", name="VmRSS"):
    """With all the processes that it has started."""
    folder = Path("/proc", process)
    own = int((folder / "status").read_text().split(name + ":")[1].split()[0]) / 1024
    children = (pid for each in folder.glob("task/*/children") for pid in each.read_text().split())
    return own + sum(megabytes(pid, name) for pid in children)


def visit(window, name):
    """Each default chart is left to finish."""
    if name == "lesson":
        lesson = next(each for key, each in shipped_lessons().items() if "digits" in key)
        for index in range(len(lesson.steps)):
            window.lesson.start(lesson, index)
            assert settle(window, 120)
        window.lesson.leave()
    else:
        assert window.store.apply(sample_named(name).load)
        assert settle(window, 120)
        window.store.apply(lambda now: edits.load_example(now, edits.opening().task))
    assert settle(window, 120)
    pause(1500)


def run(name, visits=VISITS):
    prepare()
    (window,) = open_windows()
    settle(window, 60)
    gc.freeze()  # as the app does
    pause(1500)
    sizes = [megabytes()]
    for _ in range(visits):
        visit(window, name)
        sizes.append(megabytes())
    assert not {"sklearn", "matplotlib"} & set(sys.modules)
    print(json.dumps([*sizes, megabytes(name="VmHWM")]))
    window.stop()


def visits():
    for name, points in POINTS.items():
        first, *later, peak = json.loads(
            subprocess.check_output([sys.executable, "-m", __name__, name])
        )
        verdict = "met" if max(later) < TARGET_MB else "MISSED"
        each = ", ".join(f"{size:.0f}" for size in later)
        note = f"{verdict} (under {TARGET_MB} MB): from {first:.0f} to {each}; peak {peak:.0f}"
        yield Result(f"memory: {name} and back to the sine, {VISITS} times", points, note=note)


if __name__ == "__main__":
    run(sys.argv[1])
