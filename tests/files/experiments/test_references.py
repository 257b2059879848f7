"""Large data: how it is held, and how it is saved."""

import json
from base64 import b64encode
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import playground
from playground.core.data import storage
from playground.core.data.dataset import Dataset
from playground.core.errors import PlaygroundError
from playground.core.task import Task
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.engine.evaluate import evaluate
from playground.files.experiments.packing import pack
from playground.files.experiments.saving import open_experiment, save_experiment
from playground.files.importing.photos import read_photo
from playground.files.spreadsheets import point_columns
from tests.support import sample


def saved_size(experiment, folder):
    """Once it is known to reopen equal."""
    save_experiment(experiment, path := folder / "e.playground")
    again = open_experiment(path)
    assert again.data == experiment.data and again.fit_key() == experiment.fit_key()
    return path.stat().st_size


def test_mnist_has_its_published_counts_and_moments():
    X, y, X_test, y_test = playground.load_sample("mnist")
    assert X.shape == (60_000, 784) and X_test.shape == (10_000, 784)
    assert y[:5].tolist() == [5, 0, 4, 1, 9] and y_test[:5].tolist() == [7, 2, 1, 0, 4]
    assert np.bincount(y_test).tolist() == [980, 1135, 1032, 1010, 982, 892, 958, 1028, 974, 1009]
    assert round(X.mean() / 255, 4) == 0.1307
    assert sample("mnist").dataset().columns[400].spread == pytest.approx(X[:, 400].std(), 1e-13)


def test_bytes_read_as_floats_and_never_wrap_around():
    data = sample("mnist").dataset()
    assert data.values.dtype == np.uint8
    for task in Task.CLASSIFICATION, Task.REGRESSION:
        assert (data.inputs(task)[0] - data.inputs(task)[1]).min() < -200
    few = storage.AsFloats(np.array([[0, 200]], np.uint8))
    assert (few + few).tolist() == [[0, 400]] and (few.T - 1).tolist() == [[-1], [199]]
    moved = replace(data.rows(np.arange(3)), used=(0, 1)).with_points(
        np.array([1]), np.array([[0.5, -3]])
    )
    assert moved.points.tolist() == [[0, 0], [0.5, -3], [0, 0]]


def test_mnist_is_saved_small_whatever_was_done_to_it(tmp_path):
    now = sample("mnist").load(edits.opening())
    assert saved_size(now, tmp_path) < 10_000
    assert open_experiment(tmp_path / "e.playground").data.values is now.data.values
    now = point_edits.add_points(now, now.data.points[:1, ::-1], 3)
    now = point_edits.remove_points(
        point_edits.relabel(now, np.array([7]), 0), np.array([2, 69_999])
    )
    now = point_edits.move_point(now, 5, np.ones(784))
    assert now.data.values.dtype == np.uint8 and saved_size(now, tmp_path) < 20_000
    assert saved_size(edits.set_test_share(now, 0.5), tmp_path) < 100_000


@pytest.mark.parametrize(("name", "most"), [("digits", 100_000), ("photo", 50_000)])
def test_the_other_large_samples_are_referred_to(tmp_path, name, most):
    assert saved_size(sample(name).load(edits.opening()), tmp_path) < most


def test_a_picture_reopens_whole_without_its_file(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (5, 7, 3), np.uint8)
    Image.fromarray(pixels).save(path := tmp_path / "p.png")
    now = edits.load(edits.opening(), read_photo(path), Task.CLUSTERING)
    path.unlink()
    saved_size(point_edits.remove_points(now, np.array([3])), tmp_path)
    assert np.array_equal(open_experiment(tmp_path / "e.playground").data.photo.pixels, pixels)


@pytest.mark.parametrize("type_", ["uint8", "int16", "float32"])
def test_a_table_that_is_not_in_floats_is_packed(tmp_path, type_):
    values = (np.arange(300_000).reshape(-1, 500) % 101).astype(type_)
    now = edits.load(edits.opening(), replace(Dataset.of(values), values=values), Task.CLUSTERING)
    assert saved_size(now, tmp_path) < 100_000


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("sample", "iris", "no data set"),
        ("count", 19_999, "wrong length"),
        ("roles", b"junk", "cannot be unpacked"),
        ("roles", pack(np.full(20_000, 9), "uint8"), "do not match"),
        ("id_steps", pack(np.full(20_000, 99), "uint32"), "do not match"),
        ("id_steps", pack(np.zeros(20_000), "uint32"), "do not match"),
        ("class_changes", pack(np.full(20_000, 2), "int16"), "has no name"),
        ("picture", b"junk", "damaged picture"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_reference_is_refused(tmp_path, field, value, message):
    save_experiment(sample("photo").load(edits.opening()), path := tmp_path / "e.playground")
    saved = json.loads(path.read_bytes())
    saved["data"]["reference"][field] = b64encode(value).decode() if type(value) is bytes else value
    path.write_text(json.dumps(saved))
    with pytest.raises(PlaygroundError, match=message):
        open_experiment(path)


def test_a_table_too_large_to_open_again_is_exported_by_id(monkeypatch):
    monkeypatch.setattr("playground.files.spreadsheets.MAX_CELLS", 299)
    columns = dict(point_columns(evaluate(sample("iris").load(edits.opening()))))
    assert list(columns) == ["id", "species", "role", "prediction"]
    assert list(columns["id"]) == list(range(150))


def test_a_large_array_from_python_is_not_copied():
    X = np.zeros((10_001, 1000), np.uint8)
    X[1::2, 0] = 200
    assert np.shares_memory(Dataset.of(X).values, X) and X.flags.writeable
    fit = playground.fit("knn", X, X[:, 0] > 0, k=1)
    assert fit.predict(X[:2] // 4 * 3).tolist() == [False, True]


def test_python_gets_each_kind_of_sample():
    assert playground.load_sample("ripley").X_test.shape == (1000, 2)
    assert playground.load_sample("penguins").y[0] == "Adelie"
    assert playground.load_sample("motorcycle").X.shape == (133, 1)
    assert playground.load_sample("old_faithful").y is None
    assert set(playground.load_sample("mutag").y) == {-1, 1}
    X, y, *_ = playground.load_sample("promoters")
    assert playground.fit("knn", X, y, k=1, kernel="spectrum(n=3)").predict(X[:1]) == y[0]
    with pytest.raises(PlaygroundError, match="mnist"):
        playground.load_sample("minst")
