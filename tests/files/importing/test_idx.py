"""IDX files, written here from the format's description."""

import gzip
import json
import struct

import numpy as np
import pytest

from playground.cli import main
from playground.core.data.dataset import Role
from playground.core.errors import PlaygroundError
from playground.core.task import Task
from playground.files.importing.idx import is_idx, open_idx, read_idx

CODES = {"u1": 8, "i1": 9, "i2": 11, "i4": 12, "f4": 13, "f8": 14}
IMAGES = np.arange(24).reshape(4, 2, 3)


def header(*shape, type_="u1"):
    return bytes([0, 0, CODES[type_], len(shape)]) + struct.pack(f">{len(shape)}I", *shape)


def write(path, array, type_="u1"):
    data = header(*np.shape(array), type_=type_) + np.array(array, f">{type_}").tobytes()
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


@pytest.mark.parametrize("type_", CODES)
@pytest.mark.parametrize("shape", [(), (24,), (4, 6), (4, 2, 3), (2, 2, 2, 3), (4, 2, 3, 1)])
def test_every_type_and_rank(tmp_path, type_, shape):
    scale = {"u1": 11, "i1": -5, "i2": -1001, "i4": 70_001, "f4": -0.25, "f8": 0.1}[type_]
    array = np.resize(np.arange(1, 24) * scale, shape)
    path = write(tmp_path / ("plain" if len(shape) % 2 else "packed.gz"), array, type_)
    data = read_idx(path, Task.CLUSTERING)
    assert is_idx(path) and data.points.dtype == float
    assert data.points.tolist() == array.reshape(shape[0] if shape else 1, -1).tolist()
    assert data.image_shape == ((2, 3) if shape[:3] == (4, 2, 3) else None)


@pytest.mark.parametrize(
    ("images", "labels"),
    [
        ("train-images-idx3-ubyte.gz", "train-labels-idx1-ubyte.gz"),
        ("t10k-images.idx3-ubyte", "t10k-labels.idx1-ubyte"),
        ("train-images-idx3-ubyte", "train-labels-idx1-ubyte.gz"),
        ("my-images-idx3-float", "my-labels-idx1-ubyte"),
        ("Images.idx", "Labels.idx"),
    ],
)
def test_either_file_finds_the_other(tmp_path, images, labels):
    for path in write(tmp_path / images, IMAGES), write(tmp_path / labels, [10, 2, 2, 7]):
        data, task = open_idx(path)
        assert task is Task.CLASSIFICATION and data.name == images
        assert data.classes == ("2", "7", "10") and data.labels.tolist() == [2, 0, 0, 1]
        assert read_idx(path, Task.RANKING).targets(Task.RANKING).tolist() == [10, 2, 2, 7]


def test_emnist_is_turned_upright_and_the_window_takes_its_test_file(tmp_path):
    for part, count in ("train", 4), ("test", 2):
        write(tmp_path / f"emnist-letters-{part}-images-idx3-ubyte.gz", IMAGES[:count])
        write(tmp_path / f"emnist-letters-{part}-labels-idx1-ubyte.gz", [1, 2, 1, 2][:count])
    data, _ = open_idx(tmp_path / "emnist-letters-train-images-idx3-ubyte.gz")
    assert data.image_shape == (3, 2) and data.points[0].tolist() == [0, 3, 1, 4, 2, 5]
    assert data.roles.tolist() == [Role.TRAIN] * 4 + [Role.TEST] * 2


def test_fractional_labels_are_predicted_as_numbers(tmp_path):
    write(tmp_path / "labels.idx", [0.5, 1, 2, 3], "f4")
    data, task = open_idx(write(tmp_path / "images.idx", IMAGES))
    assert task is Task.REGRESSION and data.targets(task).tolist() == [0.5, 1, 2, 3]


def test_a_missing_or_mismatched_partner_is_named(tmp_path):
    images = write(tmp_path / "a-images-idx3-ubyte", IMAGES)
    data, task = open_idx(images)
    assert task is Task.CLUSTERING and "a-labels-idx1-ubyte is not beside it" in data.notes[0]
    with pytest.raises(PlaygroundError, match="a-labels-idx1-ubyte is not beside it"):
        read_idx(images, Task.CLASSIFICATION)
    with pytest.raises(PlaygroundError, match="b-images-idx3-ubyte is not beside it"):
        open_idx(write(tmp_path / "b-labels-idx1-ubyte", [1]))
    write(tmp_path / "a-labels-idx1-ubyte", [1, 2, 3])
    with pytest.raises(PlaygroundError, match="differ in length: 4 and 3"):
        open_idx(images)


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"", "does not start as an IDX file"),
        (b"\0\0\x07\x01\0\0\0\0", "does not start as an IDX file"),
        (header(4, 2, 3)[:9], "inside its header"),
        (header(4, 2, 3) + bytes(13), "it has 2 of its 4 rows"),
        (header(4, 2, 3) + bytes(25), "more than its header says"),
        (header(0, 28, 28), "is empty"),
        (header(2**32 - 1, 28, 28), "claims 4,294,967,295 rows"),
        (header(*[2] + [2**32 - 1] * 200), "more than 5,000 numbers in a row"),
        (header(697_932, 28, 28), "claims 548 MB"),
        (gzip.compress(header(4, 2, 3) + bytes(24))[:-6], "damaged gzip"),
        (header(1, type_="f4") + struct.pack(">f", np.inf), "infinite"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_refused_with_its_fault(tmp_path, contents, message):
    (path := tmp_path / "x-idx3-ubyte").write_bytes(contents)
    assert is_idx(path)
    with pytest.raises(PlaygroundError, match=message):
        open_idx(path)


def test_the_command_line_takes_a_test_file(tmp_path, capsys):
    train, test = write(tmp_path / "a-images", IMAGES), write(tmp_path / "b-images", IMAGES[1:] + 1)
    write(tmp_path / "a-labels", [0, 1, 2, 3])
    write(tmp_path / "b-labels", [1, 2, 9])
    command = ["fit", str(train), "--model", "knn", "--set", "k=1", "--json", "--test"]
    assert main([*command, str(test)]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["n_train"], found["n_test"], found["test_error"]) == (4, 3, 1 / 3)
    assert main([*command, str(write(tmp_path / "c", [[1, 2]]))]) == 2
    assert "differ in size: 6 and 2" in capsys.readouterr().err
