"""The longest that the window goes deaf, during each thing that a user does with a large table.

`python -m tests.benchmarks.stalls plane` runs one of the sessions, and prints as it goes.
"""

import gc
import json
import struct
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider

from playground.core.task import Task
from playground.engine import edits
from playground.engine.charts import charts_for
from playground.lessons.course import shipped_lessons
from playground.ui.app import open_windows, prepare
from playground.ui.export.formats import ExportRequest, export
from playground.ui.export.handout import write_handout
from playground.ui.state.tasks import Tasks
from playground.ui.theme import DARK, LIGHT
from tests.benchmarks.heartbeat import Heartbeat, pause, settle
from tests.benchmarks.timing import Result
from tests.ui.user import LEFT, User, scroll, send_move

ROWS, TARGET_MS = 100_000, 100
WATCHED, TO_FINISH = 1.5, 60  # seconds, for a fit or chart that may take minutes, and for the rest


def write_table(path, columns, classes, count=ROWS):
    rng = np.random.default_rng(0)
    kinds = rng.integers(classes, size=count)
    points = rng.normal(size=(count, columns)) + 1.5 * rng.normal(size=(classes, columns))[kinds]
    form, names = "%.5f," * columns, ["ash", "elm", "oak", "yew"]
    rows = (
        form % tuple(row) + names[kind] for row, kind in zip(points.tolist(), kinds, strict=True)
    )
    path.write_text("\n".join([",".join([*(f"x{n}" for n in range(columns)), "kind"]), *rows]))


class Session:
    """Each of its generators does one thing, and then yields the name of that."""

    def __init__(self, folder):
        self.folder = folder
        (self.window,) = open_windows()
        self.store, self.document = self.window.store, self.window.document
        self.user = User(self.window, None)
        settle(self.window, TO_FINISH)
        gc.freeze()  # as the app does

    def finish(self, tasks):
        while tasks.worker.busy:
            pause(20)

    def stroke(self, widget, pixels):
        QTest.mousePress(widget, LEFT, pos=pixels[0])
        for pixel in pixels[1:]:
            pause(16)
            send_move(widget, pixel, LEFT)
        pause(16)
        QTest.mouseRelease(widget, LEFT, pos=pixels[-1])

    def choose_model(self, name):
        suited = edits.suited(self.store.experiment.data, self.store.experiment.task)
        Tasks.of(self.store).choose(next(kind for kind in suited if kind.name == name))

    def open(self, path):
        self.document.open(path)
        self.finish(self.document.tasks)

    def opening(self):
        self.open(self.folder / "table.csv")
        yield "preview"
        self.document.preview.accept_button.click()
        yield "open, and first paint"
        self.store.apply(edits.use_all_columns, True)
        yield "use all columns"

    def choosing(self):
        for task in (Task.REGRESSION, Task.CLUSTERING, Task.PROJECTION, Task.CLASSIFICATION):
            Tasks.of(self.store).switch(task)
            yield f"task: {task.value}"
        self.store.apply(edits.choose_columns, self.store.experiment.data.used[::-1])
        yield "other columns"
        for name in ("svm", "tree", "knn", "lda", "logistic"):
            self.choose_model(name)
            yield f"model: {name}"
        slider = next(s for s in self.window.model.findChildren(QSlider) if s.isVisible())
        self.stroke(slider, [QPoint(x, slider.height() // 2) for x in range(20, 80, 10)])
        yield "a slider"
        self.store.undo()  # ten columns have no fit at that degree, and so nothing to time
        self.store.apply(edits.set_test_share, 0.3)
        yield "a test share"

    def handling(self):
        canvas = self.window.canvas
        middle = canvas.frame().area.center().toPoint()
        for step in range(5):
            send_move(canvas, middle + QPoint(9 * step, 0), Qt.MouseButton.NoButton)
            pause(16)
        yield "pointing"
        self.stroke(canvas, [middle + QPoint(9 * step, 0) for step in range(6)])
        yield "a drag"
        for angle in (120, 120, -240):
            scroll(canvas, middle, angle)
            pause(16)
        yield "zoom"
        self.window.resize(1600, 900)
        yield "resize"
        self.store.set_brush(tool="lasso")
        corners = (-200, -200), (200, -200), (200, 200), (-200, 200)
        self.stroke(canvas, [middle + QPoint(*corner) for corner in corners])
        yield "the lasso"
        self.stroke(canvas, [middle + QPoint(9 * step, 0) for step in range(4)])
        yield "dragging a group"
        self.store.undo()
        yield "undo"
        self.store.set_brush(tool="point")
        self.window.resize(1280, 720)
        self.store.apply(edits.pin)
        yield "compare"
        self.store.apply(edits.stop_comparing)
        yield "stop comparing"

    def tabulating(self):
        self.store.show_table(True)
        yield "the table"
        table = self.window.editing.table
        table.view.selectAll()
        yield "select all rows"
        table.copy()
        yield "copy all rows"
        table.view.clearSelection()
        table.paste()
        yield "paste as many rows"
        self.store.undo()
        self.store.show_table(False)
        yield "undo the paste"
        mime = QMimeData()
        mime.setText(QGuiApplication.clipboard().text())
        self.document.take(mime)
        self.finish(self.document.tasks)
        yield "paste a table"
        self.document.preview.reject()

    def charting(self):
        seen = set()
        for name in ("knn", "tree", "logistic"):
            self.choose_model(name)
            settle(self.window, WATCHED)
            for chart in charts_for(self.store.experiment):
                if chart.name not in seen:
                    seen.add(chart.name)
                    self.store.apply(partial(edits.set_display, chart=chart.name))
                    yield f"chart: {chart.name}"
        self.store.apply(partial(edits.set_display, chart="confusion"))
        self.user.press("Inside the model")
        yield "inside the model"

    def saving(self):
        pause(2000)
        yield "autosave"
        self.document.save_to(self.folder / "work.playground")
        yield "save"
        self.open(self.folder / "work.playground")
        yield "reopen"

    def exporting(self):
        exporter = self.window.exporter
        self.choose_model("logistic")
        exporter.start()
        self.finish(exporter.previews)
        yield "export: the dialog"
        exporter.reject()
        for format_ in ("png", "svg", "pdf", "csv", "py", "gif"):
            request = ExportRequest(format_).at_usual_size(self.store.experiment)
            exporter.file_tasks.run(
                "", partial(export, self.store.experiment, request), len, sys.exit
            )
            if format_ == "gif":  # its frames are all alike
                pause(4000)
                exporter.file_tasks.cancel()
            self.finish(exporter.file_tasks)
            yield f"export: {format_}"
        exporter.copy("canvas")
        self.finish(exporter.file_tasks)
        yield "copy the canvas"

    def showing(self):
        for theme, name in ((DARK, "dark"), (LIGHT, "light")):
            self.store.set_look(theme=theme)
            yield f"theme: {name}"
        for on in (True, False):
            self.window.present(on)
            yield "present" if on else "stop presenting"
        for name in ("Data", "Model", "Lessons"):
            self.user.press(name)
            pause(1000)
            yield f"picker: {name}"
            QApplication.activePopupWidget().close()
        self.window.lesson.start(next(iter(shipped_lessons().values())))
        yield "open a lesson"
        self.window.lesson.leave()
        yield "leave the lesson"

    def pictures(self):
        self.open(self.folder / "photo.jpg")
        settle(self.window, TO_FINISH)
        yield "a 12-megapixel photograph"
        self.open(self.folder / "own-images-idx3-ubyte")
        yield "open 60,000 images"
        self.document.save_to(self.folder / "images.playground")
        self.finish(self.document.tasks)
        settle(self.window, 5)
        yield "save 60,000 images"
        self.open(self.folder / "images.playground")
        yield "reopen 60,000 images"

    def handouts(self):
        tasks, lessons = self.window.exporter.file_tasks, list(shipped_lessons().values())
        for lesson in lessons[1], lessons[9]:
            tasks.run("", partial(write_handout, lesson, self.folder / "a.pdf"), str, sys.exit)
            self.finish(tasks)
            yield f"a handout: {lesson.title}"


def write_pictures(folder):
    from PIL import Image

    from playground.files.samples import sample_named

    Image.open(sample_named("photo").paths[0]).resize((4000, 3000)).save(folder / "photo.jpg")
    digits = sample_named("digits").dataset()
    for name, values, header in (
        ("images-idx3", digits.points, struct.pack(">4i", 2051, 60_000, 28, 28)),
        ("labels-idx1", digits.labels, struct.pack(">2i", 2049, 60_000)),
    ):
        (folder / f"own-{name}-ubyte").write_bytes(header + values.astype(np.uint8).tobytes() * 12)


_WITH_A_TABLE = "opening choosing handling tabulating charting saving exporting showing"
SESSIONS = {
    "plane": (lambda folder: write_table(folder / "table.csv", 2, 2), _WITH_A_TABLE),
    "wide": (lambda folder: write_table(folder / "table.csv", 10, 4), _WITH_A_TABLE),
    "other": (write_pictures, "handouts pictures"),
}


def run(name, *chosen):
    write, parts = SESSIONS[name]
    prepare()
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder))
        session, heart = Session(Path(folder)), Heartbeat()
        for part in chosen or parts.split():
            for done in getattr(session, part)():
                settle(session.window, WATCHED)
                print(json.dumps([done, *(round(ms, 1) for ms in heart.longest)]), flush=True)
                heart.restart()
        session.window.stop()


def stalls(options):
    for name in SESSIONS:
        lines = subprocess.check_output([sys.executable, "-m", __name__, name]).splitlines()
        for done, gap, own in map(json.loads, lines):
            work, note = f"longest stall, {name}: {done}", f"{own:.0f} ms on the GUI thread itself"
            yield Result(work, ROWS, [gap], "the limit", [TARGET_MS], slower=1, note=note)


if __name__ == "__main__":
    run(*sys.argv[1:])
