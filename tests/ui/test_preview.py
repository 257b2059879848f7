"""Opening a table: the columns' roles and uses, the plot, and the choices of how to read it."""

from datetime import date
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox

from playground.core.task import Task
from playground.files.importing.defaults import default_columns
from playground.files.tables.reading import read_table
from tests.ui.test_columns import BILL, BODY, inputs, tick
from tests.ui.test_files import drop
from tests.ui.user import LEFT

PENGUINS = Path(__file__).parents[2] / "sample_data" / "penguins.csv"
TREES = "Id,length,width,tree,site\n" + "".join(
    f"{n + 1},{n * 7 % 11}.5,{n * 5 % 13}.25,{('oak', 'elm')[n % 2]},1\n" for n in range(30)
)


@pytest.fixture
def previewing(user, tmp_path):
    def open_(content, name="t.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return drop(user, tmp_path / name).window.document.preview

    return open_


def click(user, preview, name, section=0):
    rows = preview.columns.rows
    index = rows.indexFromItem(preview.columns.items[name], section)
    rows.scrollTo(index)
    QTest.mouseClick(rows.viewport(), LEFT, pos=rows.visualRect(index).center())
    return user.wait()


def uses(preview):
    return {name: item.text(3) for name, item in preview.columns.items.items()}


def options(preview):
    shown = (box for box in preview.options.findChildren(QComboBox) if box.isVisible())
    return [box.accessibleName() for box in shown]


def plotted(preview):
    (dots,) = preview.scatter.figure.marks
    return dots.xy


def test_each_column_has_a_role_and_a_use_and_one_click_changes_it(user, previewing):
    preview = previewing(TREES)
    roles = [item.text(2).lower() for item in preview.columns.items.values()]
    assert roles == ["identifier", "measurement", "measurement", "category", "constant"]
    kinds = [use.split(":")[0] for use in uses(preview).values()]
    assert kinds == ["Left out", "Input", "Input", "Target", "Left out"]
    assert preview.choice.reasons["Id"] in uses(preview)["Id"]
    assert options(preview) == ["Encoding", "Separator", "Decimal mark", "Header"]
    click(user, preview, "Id")
    click(user, preview, "width")
    assert (preview.scatter.figure.x.label, preview.scatter.figure.y.label) == ("Id", "length")
    shown = plotted(preview)
    np.testing.assert_array_equal(user.press("Open", preview).points, shown)
    assert inputs(user.experiment) == ["Id", "length"]


def test_the_task_follows_the_target_and_the_keyboard_does_it_all(user, previewing):
    preview = previewing(TREES)
    click(user, preview, "width", section=1)
    assert preview.task.currentText() == "Regression" and uses(preview)["width"] == "Target"
    rows = preview.columns.rows
    for key in (Qt.Key.Key_Home, Qt.Key.Key_Space):
        QTest.keyClick(rows, key)
    user.wait()
    QTest.keyClick(rows, Qt.Key.Key_Return)
    assert [column.name for column in user.experiment.data.axes] == ["Id", "length", "width"]


def test_a_missing_target_is_asked_for_in_the_windows_words(user, previewing):
    preview = previewing(TREES)
    click(user, preview, "tree")
    assert preview.status.text() == "Choose the target. It could be “tree”."
    assert not preview.accept_button.isEnabled() and preview.scatter.figure is None


def test_without_a_good_guess_the_candidates_are_listed(user, previewing):
    preview = previewing("a,b,c\n1.5,2.1,3.3\n2.2,3.1,4.7\n5.1,1.1,2.9\n1.7,3.3,8.1\n")
    user.choose("Task", "Classification", preview).wait()
    assert preview.status.text().endswith("another task, or one of “a”, “b”, “c”.")
    assert not preview.accept_button.isEnabled()


def test_dates_that_could_be_either_way_round_are_asked_about(user, previewing):
    preview = previewing(
        "day,level\n" + "".join(f"0{n}/0{n % 3 + 1}/2023,{n}.5\n" for n in range(1, 9))
    )
    assert "under Dates" in preview.status.text() and not preview.accept_button.isEnabled()
    for order, first in (("Day first: 31/12", (2, 1)), ("Month first: 12/31", (1, 2))):
        user.choose("Dates", order, preview).wait()
        assert plotted(preview)[0, 0] == (date(2023, *first) - date(1970, 1, 1)).days
    assert user.press("Open", preview).experiment.data.axes[0].dates


@pytest.mark.parametrize(
    ("codec", "title", "name", "automatic"),
    [("cp1251", "Cyrillic", "рост", True), ("cp932", "Japanese", "高さ、", False)],
)
def test_the_encoding_can_be_chosen_even_if_none_was_found(
    user, previewing, codec, title, name, automatic
):
    preview = previewing(f"{name},y\n1.5,2.5\n2.5,4.1\n4.5,8.2\n".encode(codec))
    assert automatic or options(preview) == ["Encoding"]
    user.choose("Encoding", title, preview).wait().press("Open", preview)
    assert inputs(user.experiment) == [name]


def test_chosen_columns_outlast_another_reading(user, previewing):
    preview = previewing(TREES)
    click(user, preview, "Id").choose("Encoding", "Western European", preview).wait()
    assert preview.columns.ticked() == ["Id", "length", "width"]


def test_an_array_has_no_reading_options_and_a_long_one_is_plotted_in_part(user, tmp_path):
    np.save(tmp_path / "a.npy", np.random.default_rng(0).normal(size=(5000, 2)))
    preview = drop(user, tmp_path / "a.npy").window.document.preview
    assert options(preview) == [] and len(plotted(preview)) == 2000
    assert "2,000" in preview.scatter.caption.text() and "5,000" in preview.status.text()


def test_what_was_left_out_is_named_and_a_category_is_one_tick(user):
    user.press("Open", drop(user, PENGUINS).window.document.preview).wait()
    data = user.experiment.data
    assert user.experiment.task is Task.CLASSIFICATION
    assert data.groupings[data.grouping].name == "species"
    assert "island, sex" in user.window.data.left_out.text()
    usual = default_columns(read_table(PENGUINS), Task.CLASSIFICATION)[0]
    assert inputs(user.press("Use all columns").experiment) == usual and usual[:4] == BILL + BODY
    user.press("Choose columns")
    items = tick().list.items
    assert (
        "species" not in items
        and items["sex"].text(1) == "a category"
        and not items[BILL[0]].text(1)
    )
    user.press("Done", tick("island"))
    islands = [name for name in inputs(user.experiment) if name.startswith("island")]
    assert len(islands) == 3 and "island" not in user.window.data.left_out.text()
    assert inputs(user.press("Use all columns").experiment) == BILL
    user.keys("Ctrl+Z").choose("Class", "island")
    assert inputs(user.experiment) == usual


def test_save_starts_in_the_last_folder(user, previewing, tmp_path):
    user.press("Open", previewing(TREES))
    user.wait().answer_file_dialog("mine").keys("Ctrl+S")
    assert (tmp_path / "mine.playground").exists()
