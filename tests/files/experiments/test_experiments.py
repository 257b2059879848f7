"""Saving and opening experiments."""

import json
import os
import pickle
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground import PlaygroundError
from playground.core.data.dataset import Column, Dataset
from playground.core.data.generators import GENERATORS
from playground.core.task import Task
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.engine.evaluate import evaluate
from playground.engine.summary import summary
from playground.files.experiments.saving import (
    MAX_SAVED_BYTES,
    encoded,
    is_experiment,
    open_experiment,
    save_experiment,
    saved_form,
)
from playground.files.importing.choosing import table_dataset
from playground.files.tables.limits import MAX_CELLS, MAX_LINES
from playground.files.tables.reading import read_table
from playground.lessons.lesson_files import open_lesson
from playground.lessons.quotes import filled
from playground.models import Threshold, all_models, model_named
from tests.support import experiment_on, points, sample

VERSION_1 = Path(__file__).with_name("version_1.playground")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("saved") / "work.playground"


def reopened(experiment, path):
    save_experiment(experiment, path)
    found = open_experiment(path)
    assert found == experiment
    for name, value in vars(replace(experiment.data)).items():
        np.testing.assert_array_equal(
            np.asarray(getattr(found.data, name)), np.asarray(value), name
        )
    return found


@given(
    st.lists(st.tuples(*[st.floats(allow_infinity=False)] * 2, st.integers(-1, 2)), max_size=8),
    st.lists(st.text(min_size=1), min_size=3, max_size=3, unique=True),
    st.sampled_from(all_models()),
    st.floats(0, 0.9),
    st.none() | st.integers(0, 99),
)
def test_any_points_names_and_settings_come_back_exactly(path, rows, names, kind, share, step):
    columns = Column(names[0], -1, 1), Column(names[1], 0, 1e-9)
    data = points([row[:2] for row in rows], [row[2] for row in rows], tuple(names), columns)
    experiment = edits.set_step(edits.set_test_share(experiment_on(data, kind), share), step)
    reopened(edits.pin(experiment), path)


@pytest.mark.parametrize("kind", all_models(), ids=lambda kind: kind.name)
def test_every_model_gives_the_same_numbers_again(kind, path):
    experiment = edits.choose_model(sample("penguins").load(edits.opening()), kind)
    experiment = edits.set_step(
        edits.reseed(edits.set_standardize(edits.reshuffle(experiment), True)), 2
    )
    assert summary(evaluate(reopened(experiment, path))) == summary(evaluate(experiment))


@pytest.mark.parametrize("name", ["spam", "trees", "mutag"])
def test_objects_come_back(name, path):
    experiment = edits.select(sample(name).load(edits.opening()), 3, 5)
    assert summary(evaluate(reopened(experiment, path))) == summary(evaluate(experiment))
    assert reopened(point_edits.clear(experiment), path).data.kind is experiment.data.kind


@pytest.mark.parametrize("name", GENERATORS)
def test_a_generator_carries_on(name, path):
    experiment = edits.load_generator(edits.opening(), name)
    more = [edits.draw_more(each).data.values for each in (experiment, reopened(experiment, path))]
    np.testing.assert_array_equal(*more)


def test_a_version_1_file_keeps_its_share_of_outliers(tmp_path):
    drawn = edits.load_generator(edits.opening(), "outliers")
    saved = json.loads(encoded(saved_form(drawn))) | {"version": 1}
    saved["data"]["recipe"] = {"name": "outliers", "size": 30, "noise": 0.1, "extra": 0, "seed": 0}
    (tmp_path / "old.playground").write_text(json.dumps(saved))
    assert open_experiment(tmp_path / "old.playground").data == drawn.data


def test_a_version_1_file_opens_whole():
    experiment = open_experiment(VERSION_1)
    assert experiment.data.classes == ("A", "Bêta", "C")
    assert str(experiment.model.kernel) == "0.5*linear + rbf(gamma=2)"
    assert (experiment.step, experiment.threshold) == (7, Threshold(1, 0.25))
    assert [pin.model.k for pin in experiment.pins] == [1]
    assert (experiment.display.chart, experiment.validation.folds) == ("roc", 3)
    report = evaluate(experiment.panes()[1])
    assert (len(report.split.train), len(report.split.test), report.error("train")) == (22, 8, 0)
    then, now = json.loads(VERSION_1.read_bytes()), json.loads(encoded(saved_form(experiment)))
    assert now["version"] == 2
    now["data"]["recipe"] = {key: now["data"]["recipe"][key] for key in then["data"]["recipe"]}
    for part in ("data", "display"):
        assert {k: v for k, v in now[part].items() if k in then[part] and k != "columns"} == {
            k: v for k, v in then[part].items() if k != "columns"
        }
    for model in [pin["model"] for pin in then["pins"]] + then["shelf"]:
        if model["name"] == "knn":
            model["settings"] |= {"search": "exact", "effort": 11}
    rest = then.keys() - {"version", "data", "display"}
    assert {key: now[key] for key in rest} == {key: then[key] for key in rest}


def test_a_version_1_table_keeps_its_split_and_the_settings_of_its_other_models(path):
    experiment = open_experiment(VERSION_1.with_name("version_1_table.playground"))
    assert evaluate(experiment).error("test") == 5 / 45
    svm, logistic = (edits.choose_model(experiment, model_named(n)) for n in ("svm", "logistic"))
    assert svm.model.kernel.gamma == 0.7 and logistic.model.lam == 1
    reopened(experiment, path)


def test_a_version_1_lesson_opens_whole_and_its_edited_points_stay_edited():
    lesson = open_lesson(VERSION_1.parents[2] / "lessons" / "version_1.lesson")
    (step,), start = lesson.steps, lesson.start(0)
    assert filled(step.text, start) == "It errs 0.344." and step.challenge.goals[0].below == 0.1
    noisier = edits.set_recipe(start, "noise", 0.5).data
    assert noisier.points[2].tolist() == [0.5, 0.5] and 4 not in noisier.ids


def test_a_large_table_saves_packed_and_comes_back_exactly(path):
    values = np.random.default_rng(0).normal(size=(30_000, 8))
    values[:, 1], values[5, 2] = np.arange(30_000), np.nan
    reopened(experiment_on(Dataset.of(values), "pca"), path)
    assert path.stat().st_size < 13 * values.size
    # So even a table at the limits, with its test table, fits in a file.
    assert 2 * (13 * MAX_CELLS + 20 * MAX_LINES) < MAX_SAVED_BYTES


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_table_whose_file_name_is_not_utf_8_can_be_saved(tmp_path, path):
    source = tmp_path / os.fsdecode(b"caf\xe9.csv")
    source.write_text("A title\nx,t\n1,2\n2,3\n3,5\n")
    data = table_dataset(read_table(source), Task.REGRESSION)
    assert reopened(experiment_on(data, "polynomial"), path).data.name == "caf\ufffd.csv"


@pytest.mark.parametrize("name", ["penguins", "trees", "mutag", "spam"])
def test_an_experiment_survives_pickling(name):
    experiment = edits.pin(sample(name).load(edits.draw_more(edits.opening())))
    copy = pickle.loads(pickle.dumps(experiment))
    assert copy == experiment and hash(copy) == hash(experiment) and copy.space == experiment.space
    assert not copy.data.values.flags.writeable
    assert copy != point_edits.remove_points(copy, copy.data.ids[:1])


def changed(**changes):
    document = json.loads(VERSION_1.read_bytes())
    for key, value in changes.items():
        (document["data"] if key in document["data"] else document)[key] = value
    return json.dumps(document).encode()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "is empty"),
        (lambda: VERSION_1.read_bytes()[:700], "cut short"),
        (lambda: bytes(range(256)) * 9, "not JSON"),
        (lambda: b'{"x": 1}', "not an ml-playground experiment"),
        (lambda: b'{"x":' + b"[" * 5_000_000, "nested too deeply"),
        (lambda: changed(version=3), "newer"),
        (lambda: changed(model={"name": "mine", "task": "os.system"}), "task"),
        (lambda: changed(model={"name": "knn", "settings": {"k": 0}}), "k must be"),
        (lambda: changed(kernel="__import__('os')"), "not a kernel"),
        (lambda: changed(ids=[0]), "differ in length"),
        (lambda: changed(used=[0, 9]), "wrong column"),
        (lambda: changed(step=-1), "step"),
        (lambda: changed(threshold={"positive": 9, "value": 0}), "missing class"),
        (lambda: changed(groupings=[{"name": "c", "classes": ["A"]}]), "has no name"),
    ],
)
def test_a_bad_file_gets_one_sentence_with_its_name_and_the_cause(make, cause, path):
    path.write_bytes(make())
    with pytest.raises(PlaygroundError, match=cause) as refusal:
        open_experiment(path)
    assert str(refusal.value).startswith(path.name) and "\n" not in str(refusal.value)


@given(st.data())
def test_a_damaged_file_opens_or_is_refused(path, data):
    text = bytearray(VERSION_1.read_bytes())
    text[data.draw(st.integers(0, len(text) - 1))] = data.draw(st.sampled_from(b'09-"[e'))
    path.write_bytes(text)
    try:
        report = evaluate(open_experiment(path))
    except PlaygroundError as refusal:
        assert path.name in str(refusal)
    else:
        assert report.trained or report.notices


def test_a_failed_write_leaves_the_old_file_whole_and_says_why(tmp_path, monkeypatch):
    path = tmp_path / "work.playground"
    save_experiment(edits.opening(), path)
    before = path.read_bytes()

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(PlaygroundError, match="No space left"):
        save_experiment(edits.choose_model(edits.opening(), model_named("rbf")), path)
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


def test_a_renamed_experiment_is_still_known(tmp_path):
    save_experiment(edits.opening(), tmp_path / "attachment.txt")
    assert is_experiment(tmp_path / "attachment.txt")
