"""Defaults follow the training rows' units, in every interface, and test rows have no say."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_digits

import playground
from playground.cli import main
from playground.core.data.dataset import Dataset, Role
from playground.core.task import Task
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.engine.evaluate import evaluate
from playground.engine.summary import summary
from playground.engine.training import Split
from playground.engine.validation.cross_validation import Folding, validate
from playground.files.samples import SAMPLES
from playground.models import all_models, model_named
from tests.support import experiment_on, sample, split_generator

OF_TEST_ROWS = {"test_error", "confusion", "precision", "recall", "auc"}
every_model = pytest.mark.parametrize("kind", all_models(), ids=lambda kind: kind.name)


def table(count=40):
    rng, labels = np.random.default_rng(3), np.arange(count) % 2
    return rng.normal(0, [3, 2], (count, 2)) + np.outer(labels, [4, 3]) + [40, 17], labels


def printed(capsys, *arguments):
    assert main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@every_model
@settings(max_examples=3)
@given(st.floats(-1e4, 1e4), st.booleans(), st.booleans())
def test_moving_test_inputs_changes_nothing_that_is_learned(kind, shift, at_load, standardize):
    def learned(values):
        data, blank = Dataset.of(values, labels), edits.choose_model(edits.opening(), kind)
        if at_load:
            experiment = edits.set_standardize(edits.load(blank, data, kind.task, 0.3), standardize)
        else:
            experiment = edits.set_test_share(edits.start(data, kind, standardize), 0.3)
        if kind.name == "polynomial":  # the domain matters only to a penalty
            experiment = edits.set_knob(experiment, "lam", 0.1)
        found = summary(evaluate(experiment))
        return experiment, {key: found[key] for key in found.keys() - OF_TEST_ROWS}

    values, labels = table()
    experiment, expected = learned(values)
    values[Split.of(experiment).test] += shift
    moved, found = learned(values)
    assert found == expected and moved.scale == experiment.scale


@every_model
@pytest.mark.parametrize("factor", [0.001, 25.4])
def test_a_common_factor_on_the_inputs_changes_no_prediction(kind, factor):
    x, labels = table()
    x, y = (x[:, :1], x[:, 1]) if kind.task is Task.REGRESSION else (x, labels)
    queries = x + np.random.default_rng(0).normal(0, 1, x.shape)
    kernels = [{"kernel": name} for name in ("linear", "poly", "rbf")] * ("kernel" in kind.params())
    for named in [{}, *kernels]:
        own, converted = {}, {}
        if named and "signal" in kind.params():  # a named kernel is a variance, unit and all
            power = {"linear": 1, "poly": 3, "rbf": 0}[named["kernel"]]
            own, converted = {"signal": 40.0**-power}, {"signal": (40 * factor) ** -power}
        plain = playground.fit(kind.name, x, y, **named, **own).predict(queries)
        refitted = playground.fit(kind.name, x * factor, y, **named, **converted)
        scaled = refitted.predict(queries * factor)
        if kind.task is Task.PROJECTION:  # coordinates have a unit of their own
            plain, scaled = plain / plain.std(), scaled / scaled.std()
        np.testing.assert_allclose(scaled, plain, atol=1e-5, err_msg=str(named))


def test_a_kernel_named_bare_gets_the_same_default_as_none():
    x, y = load_digits(return_X_y=True)
    unnamed, bare = (playground.fit("svm", x[:600], y[:600], **k) for k in ({}, {"kernel": "rbf"}))
    assert bare.summary() == unnamed.summary()
    assert np.mean(bare.predict(x[600:]) != y[600:]) < 0.07


def test_the_window_the_command_line_and_python_agree_on_unnamed_settings(capsys):
    data = sample("penguins").dataset()
    window = edits.load(edits.opening(), data, Task.CLASSIFICATION)
    window = edits.with_settings(edits.choose_model(window, model_named("svm")), {"kernel": "poly"})
    rows = data.complete(Task.CLASSIFICATION)
    python = playground.fit("svm", data.points[rows], data.labels[rows], kernel="poly").summary()
    command = printed(capsys, "fit", "penguins", "--model", "svm", "--set", "kernel=poly")
    assert window.model.plain() == command["hyperparameters"] == python["hyperparameters"]
    gram = printed(capsys, "gram", "penguins", "--kernel", "poly")
    assert gram["kernel"] == command["hyperparameters"]["kernel"]


def test_a_chosen_value_stays_when_the_split_or_the_kernel_changes():
    experiment = experiment_on(sample("penguins").dataset(), "svm", kernel="rbf(gamma=2)", c=3)
    assert edits.set_test_share(experiment, 0.5).model == experiment.model
    assert edits.with_settings(experiment, {"kernel": "linear"}).model.c == 3
    assert experiment_on(experiment.data, "svm", kernel="linear", c=1).model.c == 1


def test_each_fold_has_its_own_domain():
    x, t = table(20)[0].T
    experiment = experiment_on(Dataset.of(np.column_stack([x, t])), "polynomial", lam=0.5)
    residuals = []
    for rows, held in Folding.of(experiment):
        fit = playground.fit("polynomial", x[rows], t[rows], lam=0.5)
        residuals += list(fit.predict(x[held]) - t[held])
    assert validate(experiment).error == pytest.approx(np.sqrt(np.mean(np.square(residuals))))


@pytest.mark.parametrize(("model", "told"), [("svm", True), ("kmeans", True), ("nca", False)])
def test_uneven_inputs_are_fitted_as_asked_with_the_windows_notice(model, told, capsys):
    columns = "bill_length_mm,body_mass_g"
    found = printed(capsys, "fit", "penguins", "--model", model, "--x", columns)
    assert found["input_spreads"] is None
    assert any("“body_mass_g” spreads" in text for text in found["warnings"]) == told
    x, labels = table()
    warnings = playground.fit(model, x * [1, 100], labels).warnings
    assert any("decides every distance" in text for text in warnings) == told


def test_pixels_are_not_uneven():
    x, y = load_digits(return_X_y=True)
    assert playground.fit("knn", x, y).warnings == []


@pytest.mark.parametrize("own", [s for s in SAMPLES if s.plane], ids=lambda own: own.name)
def test_a_sample_brings_the_same_columns_under_every_model(own, capsys):
    names = [column.name for column in own.dataset().axes]
    for model in ("kmeans", "pca"):
        assert printed(capsys, "fit", own.name, "--model", model)["inputs"] == names
    assert printed(capsys, "fit", own.name, "--model", "rbf")["inputs"] == names[:1]


@given(st.lists(st.integers(0, 3), min_size=1, max_size=80), st.floats(0, 0.9), st.integers(0, 9))
def test_each_class_gives_up_its_share_and_a_larger_share_only_adds(labels, share, seed):
    data = Dataset.of(np.zeros((len(labels), 2)), labels, tuple("ABCD"))
    experiment = replace(experiment_on(data, "knn"), split_seed=seed)
    held = edits.set_test_share(experiment, share).data.roles == Role.HELD_OUT
    assert held.sum() == int(share * len(labels) + 0.5)
    off = np.bincount(labels, held) - held.mean() * np.bincount(labels)
    assert np.abs(off).max() <= 1.5
    assert np.all(edits.set_test_share(experiment, 0.9).data.roles[held] == Role.HELD_OUT)


def test_xor_stays_stratified_as_points_come_and_go():
    experiment = split_generator("xor")
    for size in (200, 40, 400, 1000, 20):
        before, experiment = experiment, edits.set_recipe(experiment, "size", size)
        data = experiment.data
        assert np.bincount(data.labels[Split.of(experiment).test]).tolist() == [size * 0.15] * 2
        if size > len(before.data):
            np.testing.assert_array_equal(data.roles[: len(before.data)], before.data.roles)


def test_a_truth_goes_with_most_of_its_points_whether_they_are_moved_or_outnumbered():
    moved = sine = edits.opening()
    for point in range(6):
        assert moved.truth is not None
        moved = point_edits.move_point(moved, point, np.array([point / 6, 0.0]))
    for own in (moved, point_edits.add_points(sine, np.zeros((11, 2)))):
        assert own.truth is None and evaluate(own).error("test") is None
        assert edits.set_recipe(own, "size", 30).truth is not None


def test_fresh_points_are_never_pooled_with_other_test_points():
    sine = edits.opening()
    placed = point_edits.add_points(sine, np.array([[0.5, 0.0]]), test=True)
    for experiment, count, source in (
        (sine, 1000, "fresh"),
        (placed, 1, "placed"),
        (edits.set_test_share(sine, 0.3), 3, "held-out"),
        (experiment_on(sample("ripley").dataset(), "knn"), 1000, "file"),
    ):
        found = summary(evaluate(experiment))
        assert (found["n_test"], found["test_sources"]) == (count, [source])


@pytest.mark.parametrize(
    "changes", [[("noise", 0.4)], [("size", 4), ("size", 200)], [("seed", 5)]], ids=str
)
def test_edits_to_generated_points_outlast_the_generators_sliders(changes):
    moons = edits.load_generator(edits.opening(), "moons")
    edited = point_edits.move_point(moons, 150, np.array([0.9, 0.9]))
    edited = point_edits.relabel(point_edits.remove_points(edited, np.array([7])), np.array([8]), 1)
    for name, value in changes:
        edited = edits.set_recipe(edited, name, value)
    data = edited.data
    assert np.sum(data.roles != Role.FRESH) == 199 and 7 not in data.ids
    assert data.points[data.ids == 150].tolist() == [[0.9, 0.9]]
    assert data.labels[data.ids == 8].tolist() == [1]
