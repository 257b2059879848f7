"""The table of the points: typing, pasting, copying, and its link to the canvas."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from playground.core.data.dataset import Dataset, Role
from playground.core.errors import PlaygroundError
from playground.core.task import Task
from playground.engine import edits
from playground.engine.edits.generated import blank
from playground.ui.editing.cells import Sheet, read_number, write
from playground.ui.editing.pasting import read_block
from playground.ui.editing.table_model import PointsModel
from playground.ui.editing.table_view import PointsView
from playground.ui.state.store import Store
from tests.ui.user import LEFT, send_move

BLANK = edits.load(edits.opening(), blank(Task.CLASSIFICATION), Task.CLASSIFICATION)


def pasted(experiment, text, row=0, column=0):
    return write(experiment, row, read_block(Sheet(experiment), text, row, column), 0, False)


TWO = pasted(BLANK, "0.1\t0.2\n0.3\t0.4")


@pytest.mark.parametrize(
    "text",
    [
        "0.5\t-1\tB\ttest\n1.125\t0.25\tA\ttrain\n",
        "0,5\t-1\tB\ttest\r\n1,125\t0,25\tA\ttrain",
        "0,5;-1;B;Test\n1,125;0,25;A;training",
        "a,b,c,d\n0.5,-1,B,test\n1.125,0.25,A,train",
        "0.5 −1 B test\n1.125 0.25 A train",
        "role,x₂,x₁,class,prediction\ntest,-1,0.5,B,A\ntrain,0.25,1.125,A,A",
    ],
)
def test_a_block_is_read_however_it_was_written(text):
    data = pasted(BLANK, text).data
    assert data.points.tolist() == [[0.5, -1], [1.125, 0.25]]
    assert data.labels.tolist() == [1, 0] and data.roles.tolist() == [Role.TEST, Role.TRAIN]


@pytest.mark.parametrize(
    ("text", "row", "column", "expected"),
    [
        ("0,5", 0, 1, "0.1\t0.5\tA\ttrain\n0.3\t0.4\tA\ttrain\n"),
        ("0,5\n0,75", 0, 0, "0.5\t0.2\tA\ttrain\n0.75\t0.4\tA\ttrain\n"),
        ("0,5;0,25", 1, 0, "0.1\t0.2\tA\ttrain\n0.5\t0.25\tA\ttrain\n"),
        ("0\t1\n1.234\t2.345", 0, 0, "0\t1\tA\ttrain\n1.234\t2.345\tA\ttrain\n"),
        ("big cat\nB", 0, 2, "0.1\t0.2\tbig cat\ttrain\n0.3\t0.4\tB\ttrain\n"),
        ("B\ttest\nA\ttest", 0, 2, "0.1\t0.2\tB\ttest\n0.3\t0.4\tA\ttest\n"),
        ("1,2", 2, 0, "0.1\t0.2\tA\ttrain\n0.3\t0.4\tA\ttrain\n1\t2\tA\ttrain\n"),
    ],
)
def test_a_block_starts_at_its_cell(text, row, column, expected):
    sheet = Sheet(pasted(TWO, text, row, column))
    assert sheet.copied(np.arange(len(sheet.rows)), range(4), headed=False) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "no text"),
        ("1\t2\n3\tabc\n5\t6", "line 2.*abc"),
        ("1\t2\n3\t\n5\t6", "Line 2"),
        ("1\t\t0\n3\t\t1", "Line 1 has a cell with no value"),
        ("1\t2\n3\tinf", "finite"),
        ("1\t2\n3\t1e200", "too large"),
        ("1\n2\n3", "need a value for “x₂”"),
        ("1\t2\tA\tsoon", "not “soon”"),
        ("1\t2\tA\ttest\t5", "too many columns"),
        ("1\t2\n3\t4\n5\t6\t7\n8\t9", "Line 3"),
        ("".join(f"1\t2\t{name}\n" for name in "pqrstuv"), "no class “v”"),
    ],
)
def test_a_bad_block_is_refused_with_its_cause(text, cause):
    with pytest.raises(PlaygroundError, match=cause):
        pasted(TWO, text)


def test_typed_numbers_take_either_decimal_mark():
    assert list(map(read_number, ["0,125", "1.234", "−2e3", " 1,5 "])) == [0.125, 1.234, -2000, 1.5]
    for text in ("1,234", "nan", "inf", "", "3 kg"):
        with pytest.raises(PlaygroundError):
            read_number(text)


def test_pasting_a_copy_back_changes_nothing():
    moons = edits.load_generator(BLANK, "moons")
    text = Sheet(moons).copied(np.arange(200), range(4), headed=True)
    assert pasted(moons, text) is moons


def test_a_block_in_other_units_rescales_a_blank_canvas():
    data = pasted(BLANK, "150\t50\n190\t90\n170\t60").data
    assert [(axis.low, axis.high) for axis in data.axes] == [(150, 190), (50, 90)]


def cell(view, row, column):
    return view.visualRect(view.model().index(row, column)).center()


def click(view, row, column, held=Qt.KeyboardModifier.NoModifier):
    QTest.mouseClick(view.viewport(), LEFT, held, cell(view, row, column))


def type_in(table, text):
    """Through the window, as real keys come, so that shortcuts get their chance."""
    for key in text:
        code = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}.get(key, key)
        QTest.keyClick(table.focusWidget(), code)
        QApplication.processEvents()


def press(table, keys):
    QTest.keySequence(table.focusWidget(), QKeySequence(keys))


def open_table(user):
    table = user.keys("Ctrl+Shift+T").window.editing.table
    user.until(lambda: QApplication.activeWindow() is table)
    return table, table.view


def test_typing_changes_adds_and_deletes_points_one_step_at_a_time(user):
    start = user.points
    table, view = open_table(user)
    assert view.model().rowCount() == 11  # no fresh points, and one row to type in
    assert table.x() >= user.canvas.mapToGlobal(QPoint(user.canvas.width(), 0)).x() or (
        table.geometry().right() >= table.screen().availableGeometry().right()
    )
    click(view, 2, 1)
    type_in(table, "1,25\n")
    assert user.points[2].tolist() == [start[2, 0], 1.25] and user.experiment.data.edited == {2}
    before = user.experiment
    type_in(table, "spam\n")
    assert "“spam” is not a number" in table.message.text() and user.experiment is before
    assert user.store.brush.tool == "point"

    user.press("New row", table)
    type_in(table, "0.5\t")
    assert len(user.points) == 10
    type_in(table, "7\n")
    assert user.points[-1].tolist() == [0.5, 7] and user.wait().canvas.frame().box[3] > 7
    assert user.store.selection.tolist() == [user.experiment.data.ids[-1]]
    click(view, 0, 2)
    type_in(table, "\n")
    press(table, "Down")
    assert user.experiment.data.roles[0] == Role.TEST
    click(view, 0, 0)
    click(view, 3, 0, Qt.KeyboardModifier.ShiftModifier)
    press(table, "Del")
    assert len(user.points) == 7 and view.model().rowCount() == 8
    for _ in range(4):
        press(table, "Ctrl+Z")
    np.testing.assert_array_equal(user.points, start)
    assert not user.store.can_undo


def test_the_clipboard_goes_to_the_table_and_not_to_the_window(user):
    table, view = open_table(user)
    clipboard = QApplication.clipboard()
    clipboard.setText("0,5;1\n0,75;-1")
    press(table, "Ctrl+V")
    assert user.points[10:].tolist() == [[0.5, 1], [0.75, -1]]
    press(table, "Ctrl+C")
    assert clipboard.text() == "0.5\t1\ttrain\n0.75\t-1\ttrain\n"
    before = user.experiment
    clipboard.setText("1\t2\n3\tx\n4\t5")
    user.press("Paste", table)
    assert "Nothing was changed" in table.message.text() and user.experiment is before
    header = view.horizontalHeader()
    QTest.mouseDClick(header.viewport(), LEFT, pos=QPoint(20, 5))
    type_in(table, "speed\n")
    assert view.model().headerData(0, Qt.Orientation.Horizontal) == "speed"
    assert user.wait().canvas.figure().x.label == "speed"


def test_table_and_canvas_point_and_select_for_each_other(user):
    table, view = open_table(user)
    send_move(view.viewport(), cell(view, 4, 0), Qt.MouseButton.NoButton)
    click(view, 6, 0)
    drawn = {mark.role: mark for mark in user.wait().canvas.plot.figure.marks}
    np.testing.assert_array_equal(drawn["pointed"].xy, user.points[[4]])
    np.testing.assert_array_equal(drawn["selected"].xy, user.points[[6]])
    user.hover(user.points[1])
    lit = [view.model().index(row, 0).data(Qt.ItemDataRole.BackgroundRole) for row in range(10)]
    assert [row for row in range(10) if lit[row]] == [1]
    user.press("Lasso").click(user.points[3])
    assert view.chosen_rows().tolist() == [3]

    table.close()
    shut = view.model().sheet
    user.press("Point").drag(user.points[0], (0.5, 1.0))
    assert view.model().sheet is shut and not user.store.shows_table
    assert user.press("Table") and view.model().sheet.data is user.experiment.data


def test_a_huge_scattered_selection_is_whole_and_only_visible_cells_are_read(app, monkeypatch):
    data = Dataset.of(np.random.default_rng(0).random((100_000, 2)))
    store, asked = Store(replace(BLANK, data=data)), []
    flags = PointsModel.flags
    monkeypatch.setattr(PointsModel, "flags", lambda *args: asked.append(1) or flags(*args))
    points = PointsModel(store)
    view = PointsView(store, points)
    for ids in (data.ids[::2], data.ids):
        store.select(ids)
        view.follow()
        view.grab()
        np.testing.assert_array_equal(view.chosen_rows(), ids)
    assert 0 < len(asked) < 5000
