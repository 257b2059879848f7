import gzip
import io
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import dump_svmlight_file

from playground.files.tables import limits
from playground.files.tables.formats.pairing import paired
from playground.files.tables.reading import parse_text
from playground.files.tables.table import Declared

ARFF = r"""% Leaves, with an apostrophe: it's a comment
@RELATION 'two trees'

@ATTRIBUTE 'leaf length' REAL % in cm
@attribute	Größe integer [0, 9]
@attribute class{'red oak', "it's, 5%", 'O\'Neill',
    épicéa, '?'}
@attribute note string
@attribute seen date "dd/MM/yyyy HH:mm"
@attribute planted date
@data
1.5, 2, 'red oak', 'a, b', "01/02/2024 13:05", 2020-01-31T00:00:00
% between rows
?,3,'it\'s, 5%',?,?,? % after a row
-2e1	4	épicéa	two	'03/04/2024 00:00'	2021-05-06T07:08:09
0,5,'?',"say \"hi\"",?,?
"""
HEAD = "@relation r\n@attribute a numeric\n@attribute b {no,yes}\n@data\n"


def roles(table):
    return [column.declared.role for column in table.columns]


@pytest.mark.parametrize(
    "saved", [ARFF.encode(), ARFF.replace("\n", "\r\n").encode("cp1252"), ARFF.encode("utf-16")]
)
def test_arff_has_quotes_strings_dates_and_accents(read, values, saved):
    table = read(gzip.compress(saved))
    assert values(table) == {
        "leaf length": [1.5, None, -20, 0],
        "Größe": [2, 3, 4, 5],
        "class": ["red oak", "it's, 5%", "épicéa", "?"],
        "note": ["a, b", "", "two", 'say "hi"'],
        "seen": ["2024-02-01 13:05:00", "", "2024-04-03", ""],
        "planted": ["2020-01-31", "", "2021-05-06 07:08:09", ""],
    }
    levels = ("red oak", "it's, 5%", "O'Neill", "épicéa", "?")
    assert table.column("class").declared == Declared("target", "category", levels)
    assert [c.declared.kind for c in table.columns[3:]] == ["text", "date", "date"]
    assert table.lines.tolist() == [12, 14, 15, 16]


def test_sparse_arff_rows_omit_zeros_and_first_levels(read, values):
    table = read(HEAD + "{0 2.5, 1 yes}, {3}\n{}\n{1 'yes'}\n7,no,{0.5}\n{0 ?}\n")
    assert values(table) == {
        "a": [2.5, 0, 0, 7, None],
        "b": ["yes", "no", "yes", "no", "no"],
        "weight": [3, 1, 1, 0.5, 1],
    }
    assert roles(table) == [None, "target", "weight"]


def test_arff_categories_are_inputs_unless_they_are_names_or_have_gaps(read):
    head = "".join(f"@attribute {name} {{a,b,c,d}}\n" for name in ("name", "gaps", "fur", "kind"))
    table = read(f"@relation r\n{head}@data\na,a,a,a\nb,?,a,a\nc,b,b,b\nd,b,b,b\n")
    assert roles(table) == [None, None, "input", "target"]


def test_keel_names_its_output(read):
    table = read(HEAD.replace("@data", "@inputs b\n@outputs a\n@data") + "1,no\n")
    assert roles(table) == ["target", None]


@pytest.mark.parametrize("separator", ["\t", ","])
def test_orange_declares_in_three_rows(read, values, separator):
    rows = [
        "kind|size|name|old|grade|w|when|year|guess",
        r"red\ oak elm|continuous|s|c|d|c|time|t|",
        "class|unit=cm|meta|ignore||weight",
        "elm|1.5|Ann|1|1|2|2024-02-01|1990|7",
        "red oak|?|?|2|2|1||1991",
    ]
    table = read("\n".join(rows).replace("|", separator) + "\n")
    assert values(table) == {
        "kind": ["elm", "red oak"],
        "size": [1.5, None],
        "name": ["Ann", ""],
        "old": [1, 2],
        "grade": [1, 2],
        "w": [2, 1],
        "when": ["2024-02-01", ""],
        "year": [1990, 1991],
        "guess": [7, None],
    }
    assert [column.declared for column in table.columns] == [
        Declared("target", "category", ("red oak", "elm")),
        Declared("input", "number"),
        Declared("ignored", "text"),
        Declared("ignored", "number"),
        Declared("input", "category"),
        Declared("weight", "number"),
        Declared("input", "date"),
        Declared("input", "number"),
        Declared("input"),
    ]


def test_orange_declares_in_one_row(read, values):
    table = read("cD#kind\tC#size\tmS#name\ti#old\tplain\n1\t2\tAnn\t3\t4\n")
    assert values(table) == {"kind": [1], "size": [2], "name": ["Ann"], "old": [3], "plain": [4]}
    assert roles(table) == ["target", "input", "ignored", "ignored", "input"]


@pytest.mark.parametrize(
    "text",
    [
        "first,second\nc,d\nm,i\nc,c\n",
        "name,town\nAnn Lee,San José\n\nBo Li,New York\n",
        "C# skill,C#age,pay\n1,2,3\n",
        "5.2 10:30\n5.4 11:00\n5.1 1:15\n",
        "1 10:30:15\n2 11:00:20\n",
        "3 2:1 home\n4 0:0 away\n",
        "[1,2],3\n[4,5],6\n",
        "@home,b\n1,2\n",
    ],
)
def test_tables_that_resemble_a_format_are_plain_tables(read, text):
    assert read(text).reading.separator is not None


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm_is_read_as_scikit_learn_writes_it(read, values, zero_based):
    x = np.array([[0, 0, 0], [1.5, 0, -2e-9], [0, 0, 3]])
    file = io.BytesIO()
    dump_svmlight_file(x, [1, -1, 1], file, zero_based=zero_based, comment="a", query_id=[7, 7, 8])
    table = read(file)
    features = {f"feature {place + (not zero_based)}": x[:, place].tolist() for place in range(3)}
    assert values(table) == {**features, "qid": [7, 7, 8], "label": [1, -1, 1]}
    assert roles(table) == ["input", "input", "input", "identifier", "target"]


def test_a_libsvm_test_file_may_have_fewer_or_more_features(read, values):
    train = read("+1 1:10 3:20 # doc: 4\n-1\n")
    table, test = paired(train, read("-1 1:5\n"))
    assert values(test) == {"feature 1": [5], "feature 2": [0], "feature 3": [0], "label": [-1]}
    assert not table.notes
    table, test = paired(train, read("-1 3:5 5:1\n"))
    assert values(table) == values(train) and values(test)["feature 3"] == [5]
    assert table.notes == ("Features that only file has were left out: “feature 5”.",)


@pytest.mark.parametrize("style", [{}, {"indent": 2}, {"lines": True}])
def test_json_records_are_read_as_pandas_writes_them(read, values, style):
    frame = pd.DataFrame({"x": [1.5, None], "año": ["007", "é"], "ok": [True, False]})
    table = read(frame.to_json(orient="records", **style))
    assert values(table) == {"x": [1.5, None], "año": ["007", "é"], "ok": ["true", "false"]}


def test_json_records_may_differ_and_nest(read, values):
    records = [{"a": {"b": 1}, "v": [1, 2], "n": "3.5"}, {"n": "NA", "z": np.nan, "s": "\ud800x"}]
    assert values(parse_text(json.dumps(records), "Clipboard")) == {
        "a.b": [1, None],
        "v.1": [1, None],
        "v.2": [2, None],
        "n": [3.5, None],
        "z": [None, None],
        "s": ["", "?x"],
    }
    table = read('{"x": 1}\n{"x": 2}\n\n{"x": "two"}\n')
    assert table.doubtful == {"x"} and "“two”" in table.column("x").complaint
    assert table.lines.tolist() == [1, 2, 4]


def test_json_longer_than_a_record_may_be_is_read_whole(read, values, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE_LENGTH", 40)
    assert values(read(json.dumps([{"x": x} for x in range(99)]))) == {"x": list(range(99))}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD, "no rows of data"),
        (HEAD[:-6], "no @data line"),
        (HEAD[:-10], "Line 3 .* cut short"),
        (HEAD + "1,no\n2", "Line 6 .* 1 of 2 values.* cut short"),
        (HEAD + "1,maybe\n", "line 5 .* “b” holds “maybe”"),
        (HEAD + "one,no\n", "line 5 .* “a” holds “one”"),
        (HEAD + "{0 1, 2 no}\n", "Line 5 .* not valid ARFF"),
        (HEAD + "{0 1, 1 n", "Line 5 .* cut short"),
        ("@relation r\n@attribute bag relational\n", "“bag” .* “relational”"),
        ("a\tb\nc\tc\n\tclass\n1\t2\n3", "Line 5 .* cut short"),
        ("a\tb\nc\tc\n\tclass\n1\tx\n", "line 4 .* “b” holds “x”"),
        ("1 1:0.5\n-1 1:0.5 2:", "Line 2 .* not valid LIBSVM, or was cut short"),
        ("1 1:0.5 1:0.7\n", "Line 1 .* not valid LIBSVM"),
        ("1,2 1:0.5\n", "several labels"),
        ("1 1:0.5 99999999999999999999:1\n", "5,000 columns"),
        ("1 4999:1\n" * 4001, "20,000,000 cells"),
        ('[{"x": 1},\n{"x": 2', "Line 2 .* not valid JSON, or was cut short"),
        ('[{"x": 1},\n', "Line 1 .* cut short"),
        ('[{"x": 1}] more', "not valid JSON"),
        ('{"x": [1, 2], "y": [3, 4]}', "list of objects"),
        ("[[1, 2],\n [3, 4]]", "list of objects"),
        ("[1, 2, 3]", "list of objects"),
        ('[{"x": 1}, 2]', "list of objects"),
        ("[]", "no rows of data"),
        ('{"x":' * 5000 + "1" + "}" * 5000, "list of objects"),
        ('[{"x": [' + "0," * 1_100_000 + "0]}]", "1,000,000 characters"),
        ("".join(f'{{"{key}": 1}}\n' for key in range(4500)), "20,000,000 cells"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_the_cause(refused, text, cause):
    refused(text, cause)


def test_sparse_arff_is_held_to_the_limit_on_cells(refused, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 10)
    refused(HEAD + "{}\n" * 6, "10 cells")
