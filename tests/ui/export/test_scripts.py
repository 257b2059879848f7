"""Scripts and notebooks from the Export dialog."""

import json

from PySide6.QtGui import QGuiApplication


def test_the_dialog_shows_saves_and_copies_the_code(user, tmp_path):
    dialog = user.keys("Ctrl+E").wait().window.exporter
    size = dialog.size()
    user.choose("Format", "Python script", dialog).wait()
    assert dialog.code.isVisible() and "PolynomialFeatures(degree=" in dialog.code.toPlainText()
    assert dialog.size() == size and not dialog.choosers["what"].isVisible()
    user.answer_file_dialog(tmp_path / "a").press("Save…", dialog).wait()
    user.keys("Ctrl+E").wait().press("Copy", dialog).wait()
    assert QGuiApplication.clipboard().text() == (tmp_path / "a.py").read_text("utf-8")

    user.keys("Ctrl+E").choose("Format", "Jupyter notebook", dialog).wait()
    user.answer_file_dialog(tmp_path / "a").press("Save…", dialog).wait()
    assert json.loads((tmp_path / "a.ipynb").read_bytes())["nbformat"] == 4
    user.keys("Ctrl+E").choose("Format", "PNG picture", dialog).wait()
    assert dialog.preview.isVisible() and not dialog.code.isVisible()
