"""What holds for any table, in any dress, and for any text at all."""

import csv
import io
from contextlib import suppress

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from playground import PlaygroundError
from playground.core.task import Task
from playground.files.importing.defaults import likely_task
from playground.files.importing.numbers import dataset_from
from playground.files.tables.reading import parse_text
from playground.files.tables.table import DECIMALS, SEPARATORS, Reading

LABELS = ["oak", "pino silvestre", "Forlì", 'a "b", c', "x;y", "(S (NP it))", "two\nlines", "Na"]
PIECES = [*',;|\t "\n\n\n#-.%', "1", "2.5", "1,234", "0", "x", "y", "NA", "Total", "1e999", "5 cm"]

finite = st.floats(allow_nan=False, allow_infinity=False)
hundredths = st.integers(-(10**9), 10**9).map(lambda count: count / 100)


def written(rows, separator, quoting=csv.QUOTE_MINIMAL, end="\n"):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, quoting=quoting, lineterminator=end).writerows(rows)
    return stream.getvalue()


@settings(max_examples=200)
@given(
    rows=st.lists(
        st.tuples(hundredths, st.none() | hundredths, hundredths, st.sampled_from(LABELS)),
        min_size=3,
        max_size=12,
    ),
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from([(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", " ")]),
    missing=st.sampled_from(["", "NA", "?", "n/a", "-", "#N/A"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    end=st.sampled_from(["\n", "\r\n"]),
    above=st.lists(st.sampled_from(["Survey of 2024", "# made by hand, twice", ""]), max_size=2),
    headed=st.booleans(),
    below=st.sampled_from([[], ["", "Source: our own count"], ["", ""]]),
)
def test_a_table_reads_the_same_in_any_dress(
    rows, separator, marks, missing, quoting, end, above, headed, below
):
    def spelled(value):
        if value is None:
            return missing
        return f"{value:,.2f}".translate({ord("."): marks[0], ord(","): marks[1]})

    header = [["a", "b c", "año", "label"]] if headed else []
    body = [[*map(spelled, numbers), label] for *numbers, label in rows]
    text = written(header + body, separator, quoting, end)
    table = parse_text(end.join([*above, text]) + end.join(below), "t.csv")

    assert (table.reading.separator, table.reading.header) == (separator, headed)
    expected = np.array([row[:3] for row in rows], float).T
    if not headed and np.isnan(expected[1]).all() and not missing:
        expected = expected[[0, 2]]
    np.testing.assert_array_equal([column.numbers for column in table.columns[:-1]], expected)
    if {row[3] for row in rows} != {"Na"}:
        assert table.columns[-1].texts.tolist() == [row[3] for row in rows]
    assert [entry.text for entry in table.left_out] == [line for line in above + below if line]


@given(st.lists(st.tuples(finite, finite), min_size=1, max_size=5), st.sampled_from(SEPARATORS))
def test_every_float_is_read_to_the_last_bit(rows, separator):
    text = written([("x", "y"), *rows], separator)
    table = parse_text(text, "t.csv", Reading(decimal="."))
    assert list(zip(*(column.numbers.tolist() for column in table.columns), strict=True)) == rows


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(max_size=30),
    st.builds(
        Reading,
        separator=st.none() | st.sampled_from(SEPARATORS),
        decimal=st.none() | st.sampled_from(DECIMALS),
        header=st.none() | st.booleans(),
    ),
)
def test_any_text_is_refused_or_has_every_line_accounted_for(text, reading):
    with suppress(PlaygroundError):
        table = parse_text(text, "t.csv", reading)
        assert all(len(column.texts) == len(table.lines) > 0 for column in table.columns)
        assert len({column.name for column in table.columns}) == len(table.columns)
        seen = [*table.lines.tolist(), *(entry.line for entry in table.left_out)]
        assert len(seen) == len(set(seen))
        if '"' not in text and "\r" not in text:
            lines = enumerate(text.split("\n"), 1)
            worded = {number for number, line in lines if any(map(str.isalnum, line))}
            assert len(worded - set(seen)) <= table.reading.header
        data = dataset_from(table, likely_task(table))
        assert not np.isinf(data.values).any()
        dataset_from(table, Task.CLASSIFICATION)
