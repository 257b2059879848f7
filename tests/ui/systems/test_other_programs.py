"""Where dialogs start, and what other programs are given."""

import csv
import io
from pathlib import Path
from xml.etree import ElementTree

from PySide6.QtCore import QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication

from playground.engine.edits import opening
from playground.ui.export.formats import ExportRequest, export


def test_dialogs_start_in_documents_and_then_in_the_last_folder(user, tmp_path, monkeypatch):
    def starts():
        found = []

        def look():
            dialog = QApplication.activeModalWidget()
            found.append(Path(dialog.directory().path()))
            dialog.reject()

        for item in ("Open…", "folder of graphs", "Save as", "New plug-in", "Load a plug-in"):
            QTimer.singleShot(0, look)
            user.menu("File", item)
        return set(found)

    documents, slides = tmp_path / "Documents", tmp_path / "slides"
    documents.mkdir()
    slides.mkdir()
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda kind: str(documents))
    assert starts() == {documents}
    user.keys("Ctrl+E").choose("Format", "CSV numbers", user.window.exporter).wait()
    user.answer_file_dialog(slides / "points.csv").press("Save…", user.window.exporter).wait()
    assert (slides / "points.csv").exists() and starts() == {slides}


def test_copied_numbers_have_tabs(user):
    user.keys("Ctrl+E").choose("Format", "CSV numbers", user.window.exporter)
    user.press("Copy", user.window.exporter).wait()
    saved = export(user.experiment, ExportRequest("csv")).decode("utf-8-sig")
    copied = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert copied == list(csv.reader(io.StringIO(saved))) and len(copied[0]) == 4


def test_svg_text_has_a_generic_font_to_fall_back_on(app):
    title = 'font-family="mine"'
    svg = ElementTree.fromstring(export(opening(), ExportRequest("svg", title=title)))
    texts = list(svg.iter("{http://www.w3.org/2000/svg}text"))
    assert title in [text.text for text in texts]
    assert all(text.get("font-family").endswith("', sans-serif") for text in texts)
