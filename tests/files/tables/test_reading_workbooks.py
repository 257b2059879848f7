"""Workbooks, written by another library and then tampered with."""

import datetime
import zipfile

import openpyxl
import pytest

from playground import PlaygroundError
from playground.files.tables import limits
from playground.files.tables.reading import read_table
from playground.files.tables.table import Reading

DATA = [["x", "y"], [1.234, 2], [3.125, 4]]
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def workbook(tmp_path):
    def write(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write


def rewritten(path, *replacements):
    with zipfile.ZipFile(path) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    for old, new in replacements:
        assert old in parts[SHEET]
        parts[SHEET] = parts[SHEET].replace(old, new)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        for name, content in parts.items():
            book.writestr(name, content)
    return path


def test_stored_numbers_are_never_ambiguous(workbook):
    table = read_table(workbook(data=DATA))
    assert table.column("x").numbers.tolist() == [1.234, 3.125]
    assert (table.reading, table.notes) == (Reading("data", None, None, True), ())


def test_text_dates_truth_values_and_errors(workbook):
    rows = [
        ["text", "day", "flag", 2015, "code"],
        ["1,5", datetime.date(2024, 2, 1), True, 1, "007"],
        [2.25, datetime.datetime(2024, 2, 2, 8, 30), False, "#DIV/0!", "7"],
    ]
    table = read_table(workbook(data=rows))
    assert table.column("text").numbers.tolist() == [1.5, 2.25]
    assert [column.texts.tolist() for column in table.columns[1:]] == [
        ["2024-02-01", "2024-02-02 08:30:00"],
        ["TRUE", "FALSE"],
        ["1", ""],
        ["007", "7"],
    ]


def test_a_table_away_from_the_corner_keeps_the_sheets_row_numbers(workbook):
    rows = [[], [None, "Results"], [], *([None, *row] for row in DATA), [None, "Total", 6]]
    table = read_table(workbook(data=rows))
    assert [column.name for column in table.columns] == ["x", "y"]
    assert table.lines.tolist() == [5, 6]
    assert [(e.line, e.text) for e in table.left_out] == [(2, "Results"), (7, "Total\t6")]


def test_a_page_of_notes_is_passed_over_unless_it_is_chosen(workbook):
    path = workbook(notes=[["About"], ["Version", 2]], empty=[], data=DATA, more=[["z"], [9]])
    table = read_table(path)
    assert (table.reading.sheet, table.sheets) == ("data", ("notes", "empty", "data", "more"))
    assert "“data” was read" in table.notes[0]
    assert read_table(path, Reading(sheet="More")).column("z").numbers.tolist() == [9]
    for sheet, cause in (("empty", "is empty"), ("other", "Its sheets are notes, empty")):
        with pytest.raises(PlaygroundError, match=cause):
            read_table(path, Reading(sheet=sheet))


def test_a_huge_declared_range_and_far_formatting_cost_nothing(workbook):
    far = b'<row r="1048576"><c r="XFD1048576" s="0"/></row></sheetData>'
    path = rewritten(workbook(data=DATA), (b"A1:B3", b"A1:XFD1048576"), (b"</sheetData>", far))
    assert len(read_table(path)) == 2


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b'<row r="9"><c r="XFD9"><v>1</v></c></row>', "5,000 columns"),
        (b"<row r='900000'><c t='n' r='ALL900000'><v>1</v></c></row>", "20,000,000 cells"),
        (b'<row r="1048576"><c><v>1</v></c></row>', "1,000,000 rows"),
    ],
)
def test_one_far_cell_is_refused_before_the_rectangle_is_filled(workbook, row, cause):
    path = rewritten(workbook(data=DATA), (b"</sheetData>", row + b"</sheetData>"))
    with pytest.raises(PlaygroundError, match=cause):
        read_table(path)


def test_the_unpacked_size_is_limited(workbook, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", limits.MEGABYTE)
    path = rewritten(workbook(data=DATA), (b"<sheetData>", b"<sheetData>" + b" " * 2_000_000))
    assert path.stat().st_size < 20_000
    with pytest.raises(PlaygroundError, match="unpacks to more than 1 MB"):
        read_table(path)


def test_damage_is_named(workbook):
    path = workbook(data=DATA)
    whole = path.read_bytes()
    for length in range(10, len(whole), 400):
        path.write_bytes(whole[:length])
        with pytest.raises(PlaygroundError, match="cut short"):
            read_table(path)
    with pytest.raises(PlaygroundError, match="damaged"):
        read_table(rewritten(workbook(data=DATA), (b'r="A2"', b'r="?"')))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("table.csv", "x,y\n1,2\n")
    with pytest.raises(PlaygroundError, match="not an xlsx workbook"):
        read_table(path)
