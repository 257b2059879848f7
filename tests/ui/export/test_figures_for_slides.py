"""Titles, captions, shared legends, the canvas with its chart, and printing."""

import shutil
import subprocess

import pytest
from PIL import Image
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog

from playground.cli import main
from playground.engine import edits
from playground.files.experiments.saving import save_experiment
from playground.ui.export.formats import ExportRequest, export
from tests.ui.export.test_pictures import texts

WORDS = "<b>a & b</b> ]]>"


def test_the_command_line_writes_a_title_and_a_caption_as_text(app, tmp_path):
    saved, figure = tmp_path / "a.playground", tmp_path / "a.svg"
    save_experiment(edits.opening(), saved)
    caption = " ".join(f"word{n}" for n in range(60))
    options = ["--what", "canvas-and-chart", "--title", WORDS + "\x01\udcff", "--caption", caption]
    assert main(["export", str(saved), "-o", str(figure), *options]) == 0
    found = texts(figure.read_bytes())
    assert any(text.startswith(WORDS) for text in found) and caption in " ".join(found)
    assert {"Complexity curve", "RMS error", "True curve"} <= set(found)


def test_a_page_has_the_panes_of_the_screen_and_one_legend(user):
    user.store.apply(edits.spread, "degree")
    panes = user.type("Degree", 9).wait().window.stage.shown
    found = texts(export(user.experiment, ExportRequest("svg", width=300, height=900)))
    on_screen = [pane.heading.title.removeprefix("Live · ") for pane in panes]
    assert [text for text in found if "Polynomial" in text] == on_screen and len(panes) == 3
    assert all(pane.heading.errors in " ".join(found) for pane in panes)
    assert found.count("Training") == found.count("True curve") == 1


def test_each_pane_of_a_page_has_its_own_points(app):
    sheet = ExportRequest().sheet(edits.spread_recipe(edits.opening(), "size"))
    drawn = [[len(m.xy) for m in each.figure.marks if m.role == "train"] for each in sheet.figures]
    assert drawn == [[10], [15], [100], [300]]
    assert len({each.figure.box for each in sheet.figures}) == 1


def test_what_is_typed_in_the_dialog_is_in_the_file(user, tmp_path):
    dialog = user.keys("Ctrl+E").wait().window.exporter
    assert dialog.width() < 1024 and dialog.height() < 700
    user.choose("Format", "SVG (vector)", dialog).write("Title", WORDS, dialog)
    QTest.keyClicks(dialog.caption, "Ten points.")
    user.answer_file_dialog(tmp_path / "a").press("Save…", dialog).wait()
    assert {WORDS, "Ten points."} <= set(texts((tmp_path / "a.svg").read_bytes()))
    user.choose("Data", "Moons").wait().keys("Ctrl+E")
    assert dialog.title.text() == ""


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="pdftoppm is not installed")
def test_printing_fills_the_page_with_shapes(user, tmp_path, monkeypatch):
    monkeypatch.setenv("CUPS_SERVER", str(tmp_path / "none"))  # so that no real printer is asked
    path = tmp_path / "printed.pdf"

    def print_to_file():
        asking = QApplication.activeModalWidget()
        asking.printer().setOutputFileName(str(path))
        QDialog.done(asking, QDialog.DialogCode.Accepted)

    dialog = user.keys("Ctrl+E").wait().window.exporter
    user.write("Title", "On paper", dialog).wait()
    button = user.find(QAbstractButton, "Print…", dialog)
    QTimer.singleShot(0, print_to_file)
    QTest.keyClick(button, Qt.Key.Key_Space)
    assert user.notice == "Wrote printed.pdf." and b"/Subtype /Image" not in path.read_bytes()
    words = subprocess.run(["pdftotext", path, "-"], capture_output=True, text=True, check=True)
    assert "On paper" in words.stdout
    subprocess.run(["pdftoppm", "-r", "50", "-png", "-singlefile", path, path], check=True)
    page = Image.open(f"{path}.png").convert("L")
    left, top, right, bottom = page.point(lambda grey: grey < 200).getbbox()
    assert page.width > page.height and bottom - top > 0.85 * page.height
    assert abs(left - (page.width - right)) < 0.05 * page.width
