"""Exports, as other programs draw them."""

import io
import os
import shutil
import subprocess
import sys
import threading
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageFilter

from playground.engine import edits
from playground.files.samples import sample_named
from playground.models import model_named
from playground.ui.export.formats import ExportRequest, export
from playground.ui.export.sheets import plot_of
from playground.ui.plots.plot import FigurePlot

RENDERERS = {
    "svg": ["rsvg-convert", "-w", "800", "-h", "600"],
    "pdf": ["pdftoppm", "-r", "96", "-png"],
}


def iris(model):
    return edits.choose_model(sample_named("iris").load(edits.opening()), model_named(model))


CASES = {
    "wild curve": lambda: (edits.set_knob(edits.opening(), "degree", 9), "canvas"),
    "posteriors": lambda: (iris("qda"), "canvas"),
    "panes": lambda: (edits.set_knob(edits.pin(iris("knn")), "k", 9), "canvas"),
    "log chart": lambda: (edits.set_display(edits.opening(), log_scale=True), "complexity"),
    "matrix": lambda: (iris("knn"), "confusion"),
}


def blurred(png):
    return np.asarray(
        Image.open(io.BytesIO(png)).convert("RGB").filter(ImageFilter.BoxBlur(4)), int
    )


def texts(svg):
    return [
        "".join(each.itertext()).strip()
        for each in ElementTree.fromstring(svg).findall(".//{*}text")
    ]


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("kind", RENDERERS)
def test_another_renderer_draws_the_same_picture(app, kind, case):
    if not shutil.which(RENDERERS[kind][0]):
        pytest.skip(f"{RENDERERS[kind][0]} is not installed")
    experiment, what = CASES[case]()
    vector = export(experiment, ExportRequest(kind, what, 800, 600))
    assert b"<image" not in vector and b"/Subtype /Image" not in vector
    theirs = subprocess.run(RENDERERS[kind], input=vector, capture_output=True, check=True).stdout
    ours = blurred(export(experiment, ExportRequest("png", what, 800, 600)))
    assert ours.std() > 10
    assert np.mean(np.abs(ours - blurred(theirs)) > 40) < 0.001


def test_a_larger_picture_is_the_same_picture(app):
    small, large = (
        export(edits.opening(), ExportRequest("png", "canvas", n, n)) for n in (600, 2400)
    )
    shrunk = io.BytesIO()
    Image.open(io.BytesIO(large)).reduce(4).save(shrunk, "png")
    assert np.abs(blurred(small) - blurred(shrunk.getvalue())).max() < 40


def test_text_is_text_and_paper_has_the_note_without_the_hint(app):
    experiment = iris("knn")
    assert {*experiment.data.classes, "Training"} <= set(
        texts(export(experiment, ExportRequest("svg")))
    )
    plot = plot_of(experiment, "roc")
    words = " ".join(texts(export(experiment, ExportRequest("svg", "roc"))))
    assert plot.hint and plot.hint[:10] not in words and plot.note[:20] in words


def test_the_panel_shows_the_note_and_the_hint(user):
    plot = user.choose("Data", "Iris").choose("Chart", "ROC curve").plot
    assert user.window.chart.note.text() == f"{plot.note} {plot.hint}"


def test_a_gif_is_fitted_off_the_gui_thread_and_drawn_on_it(user, monkeypatch):
    draw, threads, files = FigurePlot.draw, set(), []

    def watched(*arguments):
        threads.add(threading.current_thread())
        draw(*arguments)

    monkeypatch.setattr(FigurePlot, "draw", watched)
    experiment, request = (
        user.experiment,
        ExportRequest("gif", width=200, height=150, over="degree"),
    )
    user.window.exporter.file_tasks.run("", lambda: export(experiment, request), files.append)
    user.click((0.5, 1.2)).until(lambda: user.store.report.experiment is user.experiment)
    assert len(user.points) == 11
    user.until(lambda: files)
    assert Image.open(io.BytesIO(files[0])).n_frames > 10
    assert threads == {threading.main_thread()}


def test_a_program_that_has_shown_a_window_and_exported_ends_cleanly():
    script = """
from playground.engine.edits import opening
from playground.ui.app import prepare
from playground.ui.export.scene import _scene
from playground.ui.window import Window

app = prepare()
window = Window(opening())
window.show()
app.processEvents()
_scene()
window.stop()
window.hide()
window.deleteLater()
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_command_line_exports_with_no_display(tmp_path):
    bare = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and k != "QT_QPA_PLATFORM"}
    saved, picture = tmp_path / "e.playground", tmp_path / "e.png"
    for words in (
        ["fit", "iris", "--model", "knn", "--save", saved],
        ["export", saved, "-o", picture],
    ):
        done = subprocess.run(
            [sys.executable, "-m", "playground", *words], env=bare, capture_output=True
        )
        assert (done.returncode, done.stderr) == (0, b"")
    assert blurred(picture.read_bytes()).std() > 10
