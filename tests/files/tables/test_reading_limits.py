"""Files that are too large, damaged or no tables at all, and progress on large ones."""

import gzip
import random

import numpy as np
import pytest

from playground import PlaygroundError
from playground.core.progress import Cancelled, watched_by
from playground.files.tables import limits
from playground.files.tables.reading import parse_text, read_table

PACKED = gzip.compress(b"x,y\n" + b"".join(b"%d,%d\n" % (n, n * n) for n in range(500)))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (b",,\n,,\n", "is empty"),
        (b"x,y\n", "no rows of data"),
        (b"# only\n# comments\n", "no rows of data"),
        (random.Random(0).randbytes(5000), "not a text file"),
        (bytes(5000), "not a text file"),
        (PACKED[:-200], "cut short"),
        (PACKED[:100] + bytes(50) + PACKED[150:], "damaged"),
        (gzip.compress(PACKED), "more than once"),
        (b'x,y\n1,a\n2,"b', "Line 3 .* never closed"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "damaged workbook"),
        (b'{\n "x": [1, 2],\n "y": [3, 4]\n}', "not a table"),
        (b"<!DOCTYPE html>\n<p>404, not found</p>", "not a table"),
        (b"x\n" + b"1\n" * limits.MAX_LINES, "1,000,000 rows"),
        ((b"1," * limits.MAX_COLUMNS + b"1\n") * 2, "5,000 columns"),
        (b"x,y\n1," + b"a" * 200_000, "100,000 characters"),
        (b"1," * 600_000, "1,000,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_is_one_sentence_that_names_the_file_and_the_cause(tmp_path, data, cause):
    path = tmp_path / "bad.csv"
    path.write_bytes(data)
    with pytest.raises(PlaygroundError, match=cause) as refusal:
        read_table(path)
    message = str(refusal.value)
    assert "bad.csv" in message and "\n" not in message and ". " not in message


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(PlaygroundError, match="Cannot read"):
            read_table(path)


@pytest.mark.parametrize(("pack", "cause"), [(bytes, "is larger"), (gzip.compress, "unpacks to")])
def test_the_size_is_limited_before_and_after_unpacking(tmp_path, monkeypatch, pack, cause):
    monkeypatch.setattr(limits, "MAX_BYTES", limits.MEGABYTE)
    path = tmp_path / "big.csv"
    path.write_bytes(pack(b"1,2\n" * 250_001))
    with pytest.raises(PlaygroundError, match=f"{cause} .* 1 MB"):
        read_table(path)


def test_too_many_cells_are_refused_before_any_row_is_read(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 100_000)
    shares = []
    with watched_by(shares.append), pytest.raises(PlaygroundError, match="100,000 cells"):
        parse_text("1,2,3\n" * 60_000, "t.csv")
    assert shares == []


def test_a_hundred_thousand_rows_open_with_progress_and_can_be_cancelled():
    text = "x;y\n" + "".join(f"{n};{n % 977},5\n" for n in range(100_000))
    shares = []
    with watched_by(shares.append):
        table = parse_text(text, "t.csv")
    np.testing.assert_array_equal(table.column("x").numbers, np.arange(100_000))
    np.testing.assert_array_equal(table.column("y").numbers, np.arange(100_000) % 977 + 0.5)
    assert shares == sorted(shares) and len(shares) > 5 and shares[-1] == 1

    def cancel(done):
        raise Cancelled

    with watched_by(cancel), pytest.raises(Cancelled):
        parse_text(text, "t.csv")
