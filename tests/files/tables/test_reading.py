"""Text tables as people and programs write them."""

import csv
import gzip
import json
import math

import numpy as np
import pytest

from playground import PlaygroundError
from playground.core.task import Task
from playground.files.importing.numbers import dataset_from
from playground.files.tables.reading import parse_text, read_table
from playground.files.tables.table import LeftOut, Reading

CLEAN = {"x": [1.5, 2, 1234.25], "y": [-3, 0.5, 7], "kind": ["oak", "elm", "oak"]}
ROWS = "1.5,-3,oak\n2,0.5,elm\n1234.25,7,oak\n"


def contents(table):
    """Numbers where the column has them, with None for a missing one, and else text."""
    return {
        column.name: column.texts.tolist()
        if column.numbers is None
        else [None if math.isnan(value) else value for value in column.numbers.tolist()]
        for column in table.columns
    }


def read(text, **reading):
    return parse_text(text, "t.csv", Reading(**reading))


def reasons(table):
    return {entry.line: entry.why for entry in table.left_out}


@pytest.mark.parametrize(
    ("text", "separator", "decimal"),
    [
        ("x,y,kind\n" + ROWS, ",", "."),
        ("x,y,kind\r" + ROWS.replace("\n", "\r\r\n"), ",", "."),
        ("x, y, kind\n" + ROWS.replace(",", ", "), ",", "."),
        ("x,y,kind,\n" + ROWS.replace("\n", ",\n") + ",,,\n \n", ",", "."),
        ('"x" ,"y","kind"\n"1.5","-3","oak"\n2,.5,elm\n"1,234.25",+7.,oak', ",", "."),
        ("x;y;kind\n1,5;-3;oak\n2;0,5;elm\n1.234,25;7;oak\n", ";", ","),
        ("sep=;\nx;y;kind\n1,5;−3;oak\n2;5,0E-01;elm\n1\u202f234,25;7;oak\n", ";", ","),
        ('x,y,kind\n"1,5",-3,oak\n2,"0,5",elm\n"1234,25",7,oak\n', ",", ","),
        ("x\ty\tkind\n1.5\t(3)\toak\n２\t0.5D+00\telm\n1'234.25\t7\toak\n", "\t", "."),
        ("x|y|kind\n1.5|3-|oak\n2|0.5|elm\n1 234.25|7|oak\n", "|", "."),
        ('      x    y kind\n    1.5   -3 "oak"\n      2  0.5\telm\n1234.25    7 oak\n', " ", "."),
        ("x y kind\n1,5 -3 oak\n2 0,5 elm\n1234,25 7 oak\n", " ", ","),
        ("# x y kind\n" + ROWS.replace(",", " "), " ", "."),
        ("#x,y,kind\n" + ROWS, ",", "."),
    ],
)
def test_every_spelling_gives_the_clean_table_and_no_note(text, separator, decimal):
    table = read(text)
    assert contents(table) == CLEAN
    assert table.reading == Reading(None, separator, decimal, True)
    assert (table.left_out, table.notes) == ((), ())


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("Trees, 2024\n\nx,y,kind\n" + ROWS, {1: "title"}),
        ("2024,,\nSizes,,\nx,y,kind\n" + ROWS, {1: "title", 2: "title"}),
        ("Rows,3\nBy,Ana\nx,y,kind\n" + ROWS, {1: "title", 2: "title"}),
        ("Size,Size,Sort\nx,y,kind\n" + ROWS, {1: "title"}),
        ("# a, b, c\nx,y,kind\n#9,9,ash\n" + ROWS, {1: "comment", 3: "comment"}),
        ("x,y,kind\ncm,m/s,\n" + ROWS, {2: "units"}),
        ("x,y,kind\n-,-,\n" + ROWS, {2: "units"}),
        ("x,y,kind\ncubits,knots,name\n" + ROWS, {2: "units"}),
        ("x,y,kind\n" + ROWS + "\nSource: a survey, 2016\n", {6: "footer"}),
        ("x,y,kind\n" + ROWS + "Total,4.5,\nMean,1.5,\n", {5: "total", 6: "summary"}),
        ("x,y,kind\n" + ROWS.replace("elm\n", "elm\nx,y,kind\n"), {4: "repeated header"}),
        ("x,y,kind\n" + ROWS.replace("elm\n", "elm\nSecond day\n"), {4: "note"}),
        ("x,y,kind\n" + ROWS + "3,5,2,oak\n", {5: "too many cells"}),
        ("x,y,kind\n" + ROWS + "8,1", {5: "cut short"}),
        ("x,y,kind\n" + ROWS + "\nage,girth\n1,2\n", {6: "second table", 7: "second table"}),
        ("```csv\nx,y,kind\n" + ROWS + "```\n", {1: "comment", 6: "comment"}),
        (
            "| x | y | kind |\n|--:|---|:-:|\n|1.5|-3|oak|\n|2|0.5|elm|\n|1234.25|7|oak|\n",
            {2: "rule"},
        ),
    ],
)
def test_lines_that_are_not_data_are_left_out_and_counted(text, left_out):
    table = read(text)
    assert contents(table) == CLEAN
    assert reasons(table) == left_out
    assert table.notes[0].startswith(f"{len(left_out)} line")
    assert all(entry.text == text.split("\n")[entry.line - 1] for entry in table.left_out)


def test_line_numbers_count_blank_lines_and_breaks_inside_cells():
    table = read('Title\n\nx,note\n1,"two\nlines"\n\n2,one\n')
    assert table.lines.tolist() == [4, 7]
    assert table.left_out == (LeftOut(1, "Title", "title"),)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2\n3,4\n", {"column 1": [1, 3], "column 2": [2, 4]}),
        ("1,5;2,5\n3,5;4,5\n", {"column 1": [1.5, 3.5], "column 2": [2.5, 4.5]}),
        ("NA,NA\n1,2\n", {"column 1": [None, 1], "column 2": [None, 2]}),
        ("a,1\nb,2\n", {"column 1": ["a", "b"], "column 2": [1, 2]}),
        (
            "ac,yes\ngt,no\ntt,yes\n",
            {"column 1": ["ac", "gt", "tt"], "column 2": ["yes", "no", "yes"]},
        ),
        ("x\n1,5\n2,25\n", {"x": [1.5, 2.25]}),
        ("1,5\n2\n", {"column 1": [1.5, 2]}),
        (
            "text\nthe cat sat\non a mat, purring\nhello\n",
            {"text": ["the cat sat", "on a mat, purring", "hello"]},
        ),
        ("x,x,\n1,2,3\n", {"x": [1], "x (2)": [2], "column 3": [3]}),
        ("% fat,age\n1,2\n", {"% fat": [1], "age": [2]}),
        ("x,grade\n1,good\n2,average\n", {"x": [1, 2], "grade": ["good", "average"]}),
        ("Na,m\n1,2\n", {"Na": [1], "m": [2]}),
        ("land,2015,2016\na,1,2\nb,3,4\n", {"land": ["a", "b"], "2015": [1, 3], "2016": [2, 4]}),
        ("nm,400,410\n1,2,3\n4,5,6\n", {"nm": [1, 4], "400": [2, 5], "410": [3, 6]}),
        ("0,1,2\n0.5,1.0,2.5\n", {"0": [0.5], "1": [1], "2": [2.5]}),
        ("0 1\n0.5 1.5\n", {"column 1": [0, 0.5], "column 2": [1, 1.5]}),
        ("2000,2001\n2002,2003\n", {"column 1": [2000, 2002], "column 2": [2001, 2003]}),
        ("By,Ana\nx,t\n1,2\n3,4\n", {"x": [1, 3], "t": [2, 4]}),
        ("Rows,2\n\nname,t\na,2\nb,4\n", {"name": ["a", "b"], "t": [2, 4]}),
        ("x,t\ns,m\n1,2\n3,4\n", {"x": [1, 3], "t": [2, 4]}),
        ("x,t\nNA,NA\n1,?\n3,4\n", {"x": [None, 1, 3], "t": [None, None, 4]}),
        ("x,t,u\n1,2,3\n4,5\n6,7,8\n", {"x": [1, 4, 6], "t": [2, 5, 7], "u": [3, None, 8]}),
        (
            "x,t,note\n1,2\n4,5\n6,7,odd\n",
            {"x": [1, 4, 6], "t": [2, 5, 7], "note": ["", "", "odd"]},
        ),
        ("x,t\n#N/A,1\n2,#DIV/0!\n3,4\n", {"x": [None, 2, 3], "t": [1, None, 4]}),
        ("hue,t\n#ff0000,1\n#00ff00,2\n", {"hue": ["#ff0000", "#00ff00"], "t": [1, 2]}),
        (
            "kind,t\ntotal,1\npartial,2\ntotal,3\n",
            {"kind": ["total", "partial", "total"], "t": [1, 2, 3]},
        ),
        ("kind,t\na,1\nb,2\nTotal,3\n", {"kind": ["a", "b"], "t": [1, 2]}),
        ("price,share\n$5.50,12%\n-$2,7.5 %\n", {"price": [5.5, -2], "share": [12, 7.5]}),
        ('"a" "b"\n"1" 0.5 2\n"2" 1.5 3\n', {"column 1": [1, 2], "a": [0.5, 1.5], "b": [2, 3]}),
        ("     a  b\n0  0.5  2\n1  1.5  3\n", {"column 1": [0, 1], "a": [0.5, 1.5], "b": [2, 3]}),
        (
            "home town   a     b\nNew York    1   2.5\nRome            3.5\nOslo        4   4.5\n",
            {"home town": ["New York", "Rome", "Oslo"], "a": [1, None, 4], "b": [2.5, 3.5, 4.5]},
        ),
        (
            'say\tt\n"No" he said\t1\n5" nail\t2\n',
            {"say": ['"No" he said', '5" nail'], "t": [1, 2]},
        ),
        ('say,t\n"No,1\nok,2\n"a, b",3\n', {"say": ['"No', "ok", "a, b"], "t": [1, 2, 3]}),
    ],
)
def test_shapes_that_could_be_taken_for_others(text, expected):
    assert contents(read(text)) == expected


def test_a_short_row_of_words_is_left_out_when_nothing_shows_the_missing_cell():
    table = read("a b c\n1 2 3\n4 5\n6 7 8\n")
    assert (contents(table)["b"], reasons(table)) == ([2, 7], {3: "too few cells"})


def test_a_mean_labelled_in_the_last_column_is_not_a_class():
    rows = "".join(f"{n},{'ab'[n % 2]}\n" for n in range(11))
    assert reasons(read(f"x,kind\n{rows}5,Mean\n")) == {13: "summary"}


def test_numbers_among_bounds_are_doubtful_however_few():
    assert read("x,y\n<0.1,1\n<0.1,2\n0.4,3\n").doubtful == {"x"}


def test_a_last_row_of_sums_is_a_total_even_without_a_label():
    rows = "".join(f"{n},{n * n},a\n" for n in range(1, 7))
    assert reasons(read(f"x,y,kind\n{rows}21,91,\n")) == {8: "total"}
    assert reasons(read(f"x,y,kind\n{rows}21,90,\n")) == {}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["NA", "EU", "AS"], ["NA", "EU", "AS"]),
        (["Na", "None", "null", "-", "+"], ["Na", "None", "null", "-", "+"]),
        (["NA", "male", "?", "n/a", "F"], ["", "male", "", "", "F"]),
        (["007", "A12", "B", "1_0"], ["007", "A12", "B", "1_0"]),
        (["e\u0301", " é\0"], ["é", "é"]),
    ],
)
def test_labels_are_kept_and_only_plain_marks_among_them_are_missing(cells, expected):
    text = "x,label\n" + "".join(f"{n},{cell}\n" for n, cell in enumerate(cells))
    assert contents(read(text))["label"] == expected


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x;y\n1,234;2\n", None),
        ("x;y\n1.234;2\n", None),
        ("x\ty\n1.234\t2\n950\t3\n", None),
        ('x,y\n"1,234",2\n', None),
        ("x,y\n1.234,2\n", 1.234),
        ("x;y\n1,234;2,5\n", 1.234),
        ("x;y\n1,234;2.5\n", 1234),
        ("x;y\n1,234;2\n0,125;3\n", 1.234),
        ("x;y\n1,234;2\n1,234,567;3\n", 1234),
        ("x;y\n1.234;.5\n1.234.567;3\n", 1234),
    ],
)
def test_a_mark_before_three_digits_is_read_only_if_the_file_settles_it(text, value):
    table = read(text)
    if value is None:
        assert (table.doubtful, table.reading.decimal) == ({"x"}, None)
        assert "line 2 " in table.column("x").complaint
        assert "1234 or 1.234" in table.column("x").complaint
    else:
        assert table.column("x").numbers[0] == value


def test_the_users_choices_overrule_what_was_worked_out():
    assert contents(read("x;y\n1,234;2\n", decimal=","))["x"] == [1.234]
    assert contents(read("x;y\n1,234;2\n", decimal="."))["x"] == [1234]
    assert "decimal comma" in read("x;y\n1,5;2\n", decimal=".").column("x").complaint
    assert contents(read("1,2\n3,4\n", header=True)) == {"1": [3], "2": [4]}
    assert contents(read("a,b\nc,d\n", header=False))["column 1"] == ["a", "c"]
    assert contents(read("Title\n1,2\n3,4\n", separator=","))["column 2"] == [2, 4]
    for wrong in ({"separator": ":"}, {"decimal": ";"}):
        with pytest.raises(PlaygroundError, match="a comma"):
            read("1,2\n", **wrong)


@pytest.mark.parametrize("rows", ["1,5,2,5\n3,5,4,5\n", "1,2,5\n2,4,5\n", "1,2\n3,4,5\n" * 3])
def test_bare_decimal_commas_between_commas_are_shown_but_not_trusted(rows):
    table = read("x,y\n" + rows)
    with pytest.raises(PlaygroundError, match=r"Line . .* where 2 are expected.*--separator"):
        dataset_from(table, Task.REGRESSION)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_encodings_and_gzip(tmp_path, encoding, pack):
    path = tmp_path / "table.dat"
    path.write_bytes(pack("año;città\r\n1,5;Forlì\r\n2;Málaga\r\n".encode(encoding)))
    assert contents(read_table(path)) == {"año": [1.5, 2], "città": ["Forlì", "Málaga"]}


def test_published_tables_give_their_rows_and_means(reference):
    cases = json.loads((reference / "tables/expected.json").read_text(encoding="utf-8"))
    assert len(cases) == 7
    for case in cases:
        table = read_table(reference / "tables" / case["file"])
        data = dataset_from(table, Task.REGRESSION, [case["x"]], case["y"])
        points = data.points[data.complete(Task.REGRESSION)]
        assert len(points) == case["rows"]
        np.testing.assert_allclose(points.mean(axis=0), [case["x_mean"], case["y_mean"]], 1e-12)


def test_bracketed_trees_come_through_intact(reference):
    with (reference / "gum_trees.csv").open(encoding="utf-8", newline="") as stream:
        names, *rows = csv.reader(stream)
    expected = {name: list(cells) for name, *cells in zip(names, *rows, strict=True)}
    assert contents(read_table(reference / "gum_trees.csv")) == expected
