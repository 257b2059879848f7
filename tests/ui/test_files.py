"""Tables in, experiments kept, and figures out, through the window."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication

from playground.core.data.dataset import Dataset
from playground.engine import edits
from playground.engine.charts import CHARTS
from playground.engine.edits.generated import FRESH_TEST_SIZE
from playground.files.experiments.saving import open_experiment
from playground.ui.app import open_windows
from playground.ui.export.formats import ExportRequest, export
from playground.ui.export.sheets import CanvasSheets, frames_of, subjects
from playground.ui.state.recovery import kept_work
from tests.engine.test_photos import noise, opened
from tests.support import experiment_on, points, with_test_rows
from tests.ui.user import LEFT, PLAIN

UNTIDY = "Messwerte 2024\n\nJahr;Größe;Gewicht\n2001;1,5;10\n2002;2,5;\n2003;3,5;30\n2004;4,5;40\n"


def test_an_untidy_file_is_previewed_and_opening_it_can_be_undone(user, tmp_path):
    (tmp_path / "t.csv").write_bytes(UNTIDY.encode("cp1252"))
    before = user.experiment
    preview = (
        user.answer_file_dialog(tmp_path / "t.csv").keys("Ctrl+O").wait().window.document.preview
    )
    assert preview.readings["separator"].currentText() == "Semicolon"
    assert preview.status.text().startswith("3 rows will be used. 2 lines left out")
    assert (
        "Line 1 " in preview.left_out.toPlainText() and "Line 5 " in preview.left_out.toPlainText()
    )
    user.choose("Target", "Größe", preview).wait().press("Open", preview)
    np.testing.assert_array_equal(user.points, [[2001, 1.5], [2002, 2.5], [2003, 3.5], [2004, 4.5]])
    assert user.errors[0] == "0" and user.window.isWindowModified()
    assert user.keys("Ctrl+Z").experiment is before


def test_a_pasted_table_that_is_ambiguous_says_why_until_it_is_corrected(user):
    QGuiApplication.clipboard().setText("x\ty\n1\t1,234\n2\t2,468\n")
    preview = user.keys("Ctrl+V").wait().window.document.preview
    assert "1,234" in preview.status.text() and not preview.accept_button.isEnabled()
    user.choose("Decimal mark", "Comma: 1,5", preview).wait().press("Open", preview)
    assert user.points[:, 1].tolist() == [1.234, 2.468]


def drop(user, path):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path))])
    copy, at = Qt.DropAction.CopyAction, QPointF(600, 300)
    for event in (
        QDragEnterEvent(at.toPoint(), copy, mime, LEFT, PLAIN),
        QDropEvent(at, copy, mime, LEFT, PLAIN),
    ):
        QApplication.sendEvent(user.window, event)
    return user.wait()


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", b""), ("a.csv", bytes(999)), ("a.playground", b'{"format": "ml')],
)
def test_a_bad_file_is_named_and_the_work_is_untouched(user, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    before = user.click((0.5, 1)).experiment
    assert drop(user, tmp_path / name).notice.startswith(name) and user.experiment is before


def test_saving_and_reopening(user, open_window, tmp_path):
    path, window = tmp_path / "work.playground", user.window
    assert not window.isWindowModified()
    user.choose("Data", "Moons").click((0, 0.9)).keys("Ctrl+D").type("Neighbours", 9)
    assert window.isWindowModified()
    user.answer_file_dialog(tmp_path / "work").keys("Ctrl+S")
    assert not window.isWindowModified() and path.name in window.windowTitle()
    other = open_window().menu("File", "Open recent")
    other.until(lambda: QApplication.activePopupWidget().title() == "Open &recent")
    other.pick(QApplication.activePopupWidget(), path.name)
    assert other.errors == user.errors and len(other.experiment.pins) == 1
    np.testing.assert_array_equal(other.points, user.points)


def test_undoing_an_open_does_not_let_save_overwrite_that_file(user, tmp_path):
    document, first, second = (
        user.window.document,
        tmp_path / "a.playground",
        tmp_path / "b.playground",
    )
    document.save_to(second)
    user.choose("Data", "Moons")
    document.save_to(first)
    drop(user, second).keys("Ctrl+Z").click((0, 0.9)).keys("Ctrl+S")
    assert [open_experiment(path).data.name for path in (first, second)] == ["Moons", "Sine"]
    assert len(open_experiment(first).data) == 201 + FRESH_TEST_SIZE


TWO_WINDOWS = """
import numpy as np
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.ui.app import prepare
app = prepare()
from playground.ui.window import Window
windows = [Window(edits.opening()) for _ in range(2)]
for count, window in enumerate(windows, start=1):
    window.store.apply(point_edits.add_points, np.zeros((count, 2)))
app.exec()
"""


def test_two_killed_windows_both_come_back_and_a_living_one_is_left_alone(open_window, app_folder):
    living = open_window().click((0.5, 1)).click((0.6, 1)).click((0.7, 1))
    process = subprocess.Popen([sys.executable, "-c", TWO_WINDOWS])
    try:
        living.until(lambda: len(list(app_folder.glob("autosave/*.playground"))) == 3)
    finally:
        process.kill()
        process.wait()
    users = [open_window(window) for window in open_windows()]
    assert sorted(len(user.points) for user in users) == [11, 12]
    assert all("is back" in user.notice and user.window.isWindowModified() for user in users)


def test_work_that_was_unsaved_at_closing_is_offered_again(user, open_window):
    user.click((0.5, 1)).window.close()
    (window,) = open_windows()
    assert len(open_window(window).press("Bring it back").wait().points) == 11


def test_exporting_at_a_chosen_size_and_copying(user, tmp_path):
    dialog = user.keys("Ctrl+E").wait().window.exporter
    assert not dialog.preview.pixmap().isNull()
    user.choose("What", "Complexity curve", dialog).type("Width", 900)
    user.answer_file_dialog(tmp_path / "chart").press("Save…", dialog)
    assert user.notice == "Wrote chart.png." and Image.open(tmp_path / "chart.png").size == (
        900,
        1200,
    )
    user.canvas.setFocus()
    assert "Copied" in user.keys("Ctrl+C").notice
    assert QGuiApplication.clipboard().image().width() == 1600


def test_a_gif_has_a_frame_for_each_value_of_the_slider(user, tmp_path):
    dialog = user.keys("Ctrl+E").window.exporter
    user.choose("Format", "GIF animation", dialog).type("Width", 300).type("Height", 240)
    user.answer_file_dialog(tmp_path / "a").press("Save…", dialog).wait()
    assert Image.open(tmp_path / "a.gif").n_frames == 21


def test_every_chart_exports_as_shapes_and_as_numbers(app, monkeypatch):
    monkeypatch.setattr("playground.engine.validation.resampling.RESAMPLES", 3)
    data = with_test_rows(
        points(np.random.default_rng(0).uniform(-1, 1, (20, 2)), np.arange(20) % 2), slice(15, None)
    )
    experiments = [
        experiment_on(data, name)
        for name in ("polynomial", "perceptron", "mkl", "kmeans", "pca", "lda", "tree")
    ]
    experiments.append(experiment_on(data, "polynomial", degree=1))
    pictures = replace(Dataset.of(np.eye(9), np.arange(9) % 2), image_shape=(3, 3))
    experiments.append(experiment_on(pictures, "knn"))
    seen = {"distortion"}
    photo = opened(noise(4, 4), 2)
    assert export(photo, ExportRequest("csv", "distortion")).count(b"\n") > 1
    assert b"<path" in export(photo, ExportRequest("svg", "distortion", 400, 300))
    for experiment in [*experiments, edits.load_generator(edits.opening(), "curse")]:
        for what in set(subjects(experiment)) - (seen - {"canvas"}):
            seen.add(what)
            svg = export(experiment, ExportRequest("svg", what, 400, 300))
            assert b"<path" in svg and b"<image" not in svg, what
            assert (
                what in ("features", "canvas-and-chart")
                or export(experiment, ExportRequest("csv", what)).count(b"\n") > 1
            )
    assert seen == {"canvas", "canvas-and-chart", "features", *(chart.name for chart in CHARTS)}


def test_the_exported_curve_is_the_fit(app):
    experiment = experiment_on(points([[0, 1], [1, 2], [2, 5]]), "polynomial", degree=2)
    rows = export(experiment, ExportRequest("csv", "curves")).decode("utf-8-sig").splitlines()[1:]
    x, y = np.array([row.split(",")[2:] for row in rows], float).T
    np.testing.assert_allclose(y, 1 + x * x)


def test_points_that_other_data_replaced_are_kept_but_untouched_examples_are_not(user):
    user.type("Degree", 5).type("Points", 30).blank("Regression").click((0.5, 1)).choose(
        "Data", "Moons"
    )
    user.wait()
    (kept,) = kept_work()
    assert len(open_experiment(kept).data) == 1


def test_a_name_with_a_dot_still_gets_its_suffix(user, tmp_path):
    user.answer_file_dialog(tmp_path / "gamma 0.5").keys("Ctrl+S")
    assert (tmp_path / "gamma 0.5.playground").exists()


def test_an_animation_keeps_its_panes_when_it_passes_a_pinned_value(app):
    experiment, sheets = edits.pin(edits.opening()), CanvasSheets(400, 300, series=True)
    assert {len(sheets.of(frame).figures) for frame in frames_of(experiment, "degree")} == {2}
