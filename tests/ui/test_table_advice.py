"""What the preview and the data panel say about a table."""

from PySide6.QtCore import Qt

from playground.engine import edits
from playground.models import model_named
from playground.ui.panels.data import DataPanel
from tests.files.importing.examples import POLISH, WINES
from tests.ui.test_files import drop
from tests.ui.test_preview import click


def previewed(user, tmp_path, content):
    (tmp_path / "t.csv").write_bytes(content)
    return drop(user, tmp_path / "t.csv").window.document.preview


def opened(user, preview):
    preview.accept_button.click()
    return user.wait().window.findChild(DataPanel)


def test_the_panel_names_free_text_and_an_identifier_in_use(user, tmp_path):
    preview = previewed(user, tmp_path, WINES.to_csv(index=False).encode())
    click(user, preview, "Remarks")
    assert "sole input" in preview.status.text()
    click(user, preview, "Remarks")
    click(user, preview, "Id")
    said = opened(user, preview).remarks.text()
    assert "Remarks (free text)" in said and "Identifier in use: Id" in said


def test_the_preview_names_an_assumed_encoding_until_one_is_chosen(user, tmp_path):
    preview = previewed(user, tmp_path, POLISH.encode("cp1250"))
    assert "Windows-1252" in preview.status.text() and "--" not in preview.status.text()
    user.choose("Encoding", "Central European").wait()
    assert "1252" not in preview.status.text()
    assert preview.columns.items["Długość"].data(2, Qt.ItemDataRole.ForegroundRole) is None


def test_the_preview_grows_within_the_window(user, tmp_path):
    preview = previewed(user, tmp_path, "ђак,Ѓ\n1,2\n3,5\n".encode("cp1251"))
    preview.move(user.window.geometry().bottomLeft())
    user.choose("Encoding", "Cyrillic").wait()
    assert user.window.geometry().contains(preview.geometry())


def test_the_count_of_columns_leaves_out_the_target(user, tmp_path):
    rows = "".join(f"{n * 7 % 11}.5,{n * 5 % 13}.25,{n * 3 % 17}.5\n" for n in range(30))
    panel = opened(user, previewed(user, tmp_path, f"a,b,price\n{rows}".encode()))
    assert panel.every.text() == "Use all 2 columns"


def test_dates_open_standardised_for_a_polynomial_kernel(user, tmp_path):
    user.window.store.apply(edits.choose_model, model_named("kernel-ridge"))
    user.window.store.apply(edits.with_settings, {"kernel": "poly(degree=3)"})
    rows = "".join(f"2024-01-{n + 1:02},{n * n}.5\n" for n in range(30))
    opened(user, previewed(user, tmp_path, f"day,sales\n{rows}".encode()))
    assert user.experiment.scales_inputs and user.experiment.data.axes[0].dates
