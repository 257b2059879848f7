"""What is done in the background, or in pieces, for many rows gives what the plain way gives."""

import io
import threading

import numpy as np
from PIL import Image
from PySide6.QtGui import QGuiApplication

from playground.core.data.dataset import Dataset
from playground.core.task import Task
from playground.engine import edits
from playground.engine.charts import chart_of
from playground.engine.edits import point_edits
from playground.files.experiments.saving import open_experiment
from playground.models import model_named
from playground.ui.export import scene
from playground.ui.export.formats import ExportRequest, export
from playground.ui.plots import symbols


def table(rows):
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=rows)
    data = Dataset.of(rng.normal(size=(rows, 2)) + labels[:, None], labels)
    loaded = edits.load(edits.opening(), data, Task.CLASSIFICATION)
    return edits.set_display(edits.choose_model(loaded, model_named("lda")), chart="confusion")


def test_a_crowd_is_exported_in_pieces_just_as_the_scene_would_paint_it(app, monkeypatch):
    monkeypatch.setattr(symbols, "_CROWD", 200)
    monkeypatch.setattr(scene, "_PIECE", 150)
    experiment, request = table(1500), ExportRequest(width=560, height=440, box=(-1, 2, -1, 2))
    in_pieces = np.asarray(Image.open(io.BytesIO(export(experiment, request))), int)
    monkeypatch.setattr(scene, "DotsItem", type("Nothing", (), {}))
    whole = np.asarray(Image.open(io.BytesIO(export(experiment, request))), int)
    assert np.abs(in_pieces - whole).max() <= 2


def test_one_point_of_each_kind_is_kept_on_each_pixel():
    pixels = np.random.default_rng(0).integers(500, size=3000)
    spans = [slice(0, 300), slice(300, 3000)]
    for span, kept in zip(spans, symbols._distinct(pixels, spans), strict=True):
        assert span.start <= kept.min() and kept.max() < span.stop
        assert sorted(pixels[kept]) == np.unique(pixels[span]).tolist()


def test_a_page_studies_its_chart_once(app, monkeypatch):
    experiment = edits.set_display(
        edits.choose_model(table(30), model_named("knn")), chart="kd-tree"
    )
    kind, studies = type(chart_of(experiment)), []
    assert chart_of(experiment).styles
    study = kind.study
    monkeypatch.setattr(kind, "study", lambda *asked: studies.append(1) or study(*asked))
    export(experiment, ExportRequest("svg", "canvas-and-chart"))
    assert studies == [1]


def test_a_large_save_holds_what_was_asked_for_while_the_user_goes_on(user, tmp_path, monkeypatch):
    monkeypatch.setattr("playground.ui.state.document._MOST_SAVED_AT_ONCE", 0)
    document, path, go = user.window.document, tmp_path / "a.playground", threading.Event()
    asked = user.experiment
    document.keeper.in_turn(lambda: go.wait(30) and "")
    document.save_to(path)
    user.store.apply(point_edits.move_point, 0, np.array([0.5, 0.5]))
    assert not path.exists()
    go.set()
    assert user.notice == "Saved a.playground."
    assert open_experiment(path) == asked != user.experiment and user.window.isWindowModified()
    document.save()
    document.save()
    assert not user.wait().window.isWindowModified()
    assert (
        list(tmp_path.glob("*.playground")) == [path] and open_experiment(path) == user.experiment
    )


def test_the_window_stays_open_if_a_save_under_way_fails(user, tmp_path, monkeypatch):
    monkeypatch.setattr("playground.ui.state.document._MOST_SAVED_AT_ONCE", 0)
    document = user.window.document
    document.keeper.in_turn(lambda: threading.Event().wait(0.3) or "")
    document.save_to(tmp_path / "missing" / "a.playground")
    assert not document.close()
    assert "Nothing was lost" in user.notice


def test_many_rows_are_copied_and_pasted_in_the_background(user, monkeypatch):
    monkeypatch.setattr("playground.ui.editing.table._MOST_CELLS", 0)
    monkeypatch.setattr("playground.ui.editing.table._MOST_CHARACTERS", 0)
    monkeypatch.setattr("playground.ui.editing.cells._ROWS_AT_ONCE", 3)
    user.store.show_table(True)
    points, window = user.points, user.window.editing.table
    window.copy()
    user.wait()
    assert QGuiApplication.clipboard().text().count("\n") == len(points) + 1
    window.paste()
    assert np.array_equal(user.wait().points, np.vstack([points, points]))
    window.paste()
    user.store.undo()  # before the paste is ready, which must not then bring the rows back
    assert np.array_equal(user.wait().points, points) and "another change" in window.message.text()
