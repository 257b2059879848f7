import datetime
import io
import random
import struct
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
import xlwt

from playground.core.errors import PlaygroundError
from playground.files.tables import limits
from playground.files.tables.formats.pairing import paired

EXAMPLES = Path(__file__).parent / "examples"
X = np.array([[1.5, 0], [0, 4], [5, 6]])
Y = np.array([0, 1, 1])
BOTH = {"x1": [1.5, 0, 5], "x2": [0, 4, 6], "y": [0, 1, 1]}


def saved(save, *arguments, **options):
    file = io.BytesIO()
    save(file, *arguments, **options)
    return file.getvalue()


def npz(**arrays):
    return saved(np.savez_compressed, **arrays)


def mat(**arrays):
    return saved(scipy.io.savemat, arrays, do_compression=True)


def claiming(shape):
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    return saved(np.lib.format.write_array_header_1_0, header)


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def xls(**sheets):
    book = xlwt.Workbook()
    dated = xlwt.easyxf(num_format_str="dd/mm/yyyy")
    for title, cells in sheets.items():
        sheet = book.add_sheet(title)
        for (row, column), value in cells.items():
            sheet.write(row, column, value, *[dated] * isinstance(value, datetime.date))
    return saved(book.save)


def ods(*rows):
    """The example workbook with other rows. A row is its repeats, then its cells."""
    with zipfile.ZipFile(EXAMPLES / "points.ods") as example:
        parts = {name: example.read(name) for name in example.namelist()}
    xml = parts["content.xml"].decode()
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{repeats}">'
        f"{''.join(cells)}</table:table-row>"
        for repeats, *cells in rows
    )
    xml = xml[: xml.index("<table:table-row")] + body + xml[xml.index("</table:table>") :]
    return zipped(parts | {"content.xml": xml})


def cell(value=None, repeats=1):
    start = f'<table:table-cell table:number-columns-repeated="{repeats}"'
    if isinstance(value, str):
        return f'{start} office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
    if isinstance(value, datetime.date):
        return f'{start} office:value-type="date" office:date-value="{value}"/>'
    return f'{start} office:value-type="float" office:value="{value}"/>' if value else f"{start}/>"


def test_npy_holds_a_matrix_a_vector_pictures_or_records(read, values):
    plain = {"column 1": BOTH["x1"], "column 2": BOTH["x2"]}
    assert values(read(saved(np.save, np.asfortranarray(X, ">f4")))) == plain
    assert values(read(saved(np.save, X[:, None]))) == plain
    assert values(read(saved(np.save, Y))) == {"column 1": [0, 1, 1]}
    fields = [("at", "f8", 2), ("año", "U5"), ("raw", "S3"), ("day", "M8[ns]"), ("ok", "?")]
    rows = [((1, 2), "é", b"oak", "2024-02-01", True), ((3, np.nan), "", b"elm", "NaT", False)]
    assert values(read(saved(np.save, np.array(rows, fields)))) == {
        "at1": [1, 3],
        "at2": [2, None],
        "año": ["é", ""],
        "raw": ["oak", "elm"],
        "day": ["2024-02-01", ""],
        "ok": [1, 0],
    }


@pytest.mark.parametrize("write", [npz, mat])
@pytest.mark.parametrize(
    "arrays",
    [
        {"X": X, "y": Y},
        {"X": X, "Y": Y[:, None]},
        {"fea": X.T, "gnd": Y[None]},
        {"data": X, "labels": np.eye(2)[Y]},
        {"arr_0": X, "arr_1": Y},
        {"Xtest": X, "ytest": Y},
    ],
    ids=lambda arrays: "-".join(arrays),
)
def test_inputs_and_targets_are_found_however_they_lie(read, values, write, arrays):
    table = read(write(**arrays))
    assert values(table) == BOTH and not table.notes
    assert [column.declared.role for column in table.columns] == ["input", "input", "target"]


@pytest.mark.parametrize("write", [npz, mat])
@pytest.mark.parametrize(
    "names",
    ["X y Xval yval", "x_train y_train x_test y_test", "train_x train_y test_x test_y"],
)
def test_a_file_may_hold_its_test_rows(read, values, write, names):
    arrays = dict(zip(names.split(), [X.T, Y, X[1:].T, Y[1:]], strict=True))
    table, test = paired(read(write(**arrays, theta=np.ones(5))), None)
    assert values(table) == BOTH
    assert values(test) == {name: column[1:] for name, column in BOTH.items()}
    assert names.split()[2] in table.notes[0] and "theta" in table.notes[1]


@pytest.mark.parametrize("write", [npz, mat])
def test_other_arrays_are_columns_or_are_chosen_as_sheets_are(read, values, write):
    assert values(read(write(age=Y, mass=X[:, 0]))) == {"age": BOTH["y"], "mass": BOTH["x1"]}
    file = write(small=np.eye(2), large=X)
    table = read(file)
    assert (len(table), table.sheets, table.reading.sheet) == (3, ("large", "small"), "large")
    assert len(read(file, sheet="small")) == 2
    assert len(read(write(X=X, Xval=X[:2], yval=Y[:2]))) == 3


def test_mat_holds_sparse_matrices_structs_and_text(read, values):
    assert values(read(mat(X=scipy.sparse.csc_array(X), y=Y))) == BOTH
    assert values(read(saved(scipy.io.savemat, {"X": X, "y": Y}, oned_as="column"))) == BOTH
    labels = ["oak", "épicéa", "oak"]
    for y in (np.array(labels), np.array(labels, object)):
        assert values(read(mat(meas=X, species=y)))["y"] == labels
        assert values(read(mat(leaves={"X": X, "y": y}))) == BOTH | {"y": labels}


def test_a_pickle_is_never_loaded(read, refused, values, tmp_path):
    class Touches:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    objects = np.array([Touches()] * 3)
    refused(saved(np.save, objects), "could run code")
    refused(npz(X=X, y=objects), "could run code")
    assert values(read(npz(X=X, y=Y, extra=objects))) == BOTH
    assert not (tmp_path / "ran").exists()


def test_xls_and_ods_follow_the_rules_of_xlsx(read, values):
    day = datetime.date(2024, 2, 1)
    rows = [["Trees"], [], ["día", "a", "b"], [day, 2, 2], [day, 2, 2], [day, 1.5, "n/a"]]
    cells = {(r + 1, c + 1): value for r, row in enumerate(rows) for c, value in enumerate(row)}
    old = read(xls(notes={(0, 0): "Read me"}, data=cells))
    new = read(
        ods(
            (1, cell()),
            *[(1, cell(), *map(cell, row)) for row in rows[:3]],
            (2, cell(), cell(day), cell(2, repeats=2), cell(repeats=16_000)),
            (1, cell(), *map(cell, rows[5])),
            (1_048_000, cell(repeats=16_384)),
        )
    )
    assert (old.sheets, old.reading.sheet) == (("notes", "data"), "data")
    for table in (old, new):
        assert values(table) == {"día": ["2024-02-01"] * 3, "a": [2, 2, 1.5], "b": [2, 2, None]}
        assert table.lines.tolist() == [5, 6, 7]


FAR = {(0, 0): 1, (65_535, 255): 2}
REFUSALS = [
    (lambda: claiming((10**12, 2)), "1,000,000 rows"),
    (lambda: claiming((2, 10**12)), "5,000 columns"),
    (lambda: claiming((1000, 2)), "cut short"),
    (lambda: zipped({"X.npy": claiming((10**6, 99)), "y.npy": claiming((10**6,))}), "0 cells"),
    (lambda: saved(np.save, X * 1j), "complex128"),
    (lambda: saved(np.save, np.zeros((0, 2))), "no rows"),
    (lambda: saved(scipy.sparse.save_npz, scipy.sparse.csr_array(X)), "toarray"),
    (lambda: npz(X=X, y=np.ones(4)), r"“X” \(3 × 2\) and “y” \(4\)"),
    (lambda: mat(X=scipy.sparse.csc_array((900_000, 4000))), "20,000,000 cells"),
    (lambda: mat(), "no array"),
    (lambda: b"MATLAB 7.3 MAT-file, Platform: GLNXA64" + bytes(600), "-v7"),
    (lambda: b"# Created by Octave 9.2.0\n# name: X\n# type: matrix\n# rows: 1\n 1 2\n", "-v7"),
    (lambda: ods((10**9, cell(1))), "1,000,000 rows"),
    (lambda: ods((1, cell(repeats=10**6), cell(1))), "5,000 columns"),
    (lambda: ods((900_000, cell(1, repeats=4000))), "20,000,000 cells"),
    (lambda: ods((900_000, cell("a" * 1000))), "300 MB"),
    (lambda: ods((1, cell('<text:s text:c="2000000000"/>'))), "300 MB"),
    (lambda: xls(a=FAR, b=FAR), "20,000,000 cells"),
    (lambda: xls(a={}).replace(b"\xe1\x00\x02\x00", b"\x2f\x00\x02\x00", 1), "password"),
]


@pytest.mark.parametrize(("make", "cause"), REFUSALS)
def test_a_refusal_names_the_cause(refused, make, cause):
    refused(make(), cause)


@pytest.mark.parametrize("write", [npz, mat])
def test_what_a_file_unpacks_to_is_limited(refused, monkeypatch, write):
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", limits.MEGABYTE)
    refused(write(X=np.zeros((1000, 200))), "unpacks to more than 1 MB")


def test_a_mat_variable_cannot_claim_more_than_it_holds(refused):
    file = saved(scipy.io.savemat, {"X": np.array([["a", "b"]], object)})
    refused(file.replace(struct.pack("<II", 1, 1), struct.pack("<II", 1, 2**30)), "damaged")
    file = saved(scipy.io.savemat, {"X": scipy.sparse.csc_array(X)})
    refused(file.replace(struct.pack("<3I", 0, 2, 4), struct.pack("<3I", 0, 2, 0)), "damaged")


@pytest.mark.parametrize("name", ["points.npy", "points.mat", "points.xls", "points.ods"])
def test_a_file_cut_short_says_so(refused, name):
    whole = (EXAMPLES / name).read_bytes()
    for share in (0.2, 0.5, 0.95):
        refused(whole[: int(len(whole) * share)], "cut short")


@pytest.mark.parametrize("path", sorted(EXAMPLES.iterdir()), ids=lambda path: path.name)
def test_a_damaged_file_is_read_or_refused(read, path):
    whole, rng = path.read_bytes(), random.Random(0)
    assert len(read(whole)) in (10, 12)
    for _ in range(40):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] = rng.randrange(256)
        with suppress(PlaygroundError):
            assert len(read(bytes(damaged))) > 0
