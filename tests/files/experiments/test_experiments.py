"""Saving and opening experiments."""

import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground import PlaygroundError
from playground.core.data.dataset import Column
from playground.core.data.generators import GENERATORS
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.engine.evaluate import evaluate
from playground.engine.summary import summary
from playground.files.experiments.saving import (
    encoded,
    is_experiment,
    open_experiment,
    save_experiment,
    saved_form,
)
from playground.models import Threshold, all_models, model_named
from tests.support import experiment_on, points, sample

VERSION_1 = Path(__file__).with_name("version_1.playground")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("saved") / "work.playground"


def reopened(experiment, path):
    save_experiment(experiment, path)
    found = open_experiment(path)
    assert replace(found, data=experiment.data) == experiment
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


def test_a_version_1_file_opens_whole():
    experiment = open_experiment(VERSION_1)
    assert experiment.data.classes == ("A", "Bêta", "C")
    assert str(experiment.model.kernel) == "0.5*linear + rbf(gamma=2)"
    assert (experiment.step, experiment.threshold) == (7, Threshold(1, 0.25))
    assert [pin.model.k for pin in experiment.pins] == [1]
    assert (experiment.display.chart, experiment.validation.folds) == ("roc", 3)
    report = evaluate(experiment.panes()[1])
    assert (len(report.split.train), len(report.split.test), report.error("train")) == (22, 8, 0)
    assert (
        json.loads(encoded(saved_form(experiment))).items()
        >= json.loads(VERSION_1.read_bytes()).items()
    )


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
        (lambda: b'{"x":' + b"[" * 200_000, "nested too deeply"),
        (lambda: changed(version=2), "newer"),
        (lambda: changed(model={"name": "os.system"}), "no model"),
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
