"""Folds, validation and sweeps: against scikit-learn, plain refitting and changed test rows."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import silhouette_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from playground.core.data.dataset import Role
from playground.core.data.recipe import Recipe
from playground.core.task import Task
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.engine.edits.generated import generate
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Validation
from playground.engine.training import Split, learn
from playground.engine.validation.cross_validation import Folding, validate
from playground.engine.validation.folds import folds_of
from playground.engine.validation.sweep import silhouette, sweep, usual_values
from playground.models import SharedSweep, all_models
from tests.support import experiment_on, points, sample, with_test_rows

SUPERVISED = [kind for kind in all_models() if kind.task.supervised]
METHODS = Validation("folds", 4), Validation("loo"), Validation("holdout", 3)


def small(kind, standardize=False, size=24):
    name = "sine" if kind.task is Task.REGRESSION else "blobs"
    data = generate(Recipe(name, size + 8, 0.35)).rows(np.arange(size + 8))
    return experiment_on(with_test_rows(data, slice(size, None)), kind, standardize)


def swept(experiment, path, values):
    with np.errstate(all="ignore"):
        return list(sweep(experiment, path, values))[-1]


def refitted_error(experiment):
    """Cross-validation with no shortcut at all."""
    each = [
        learn(experiment, rows).at(None).outcome(held)[1] for rows, held in Folding.of(experiment)
    ]
    mean = np.concatenate(each).mean()
    return mean**0.5 if experiment.task is Task.REGRESSION else mean


@given(st.lists(st.integers(0, 2), min_size=12, max_size=60), st.integers(2, 6), st.integers(0, 9))
def test_folds_are_even_and_stratified_and_a_new_point_moves_no_other(labels, count, seed):
    data = points(np.arange(2.0 * len(labels)), labels)
    experiment = replace(
        experiment_on(data, "knn"), validation=Validation("folds", count), split_seed=seed
    )
    folds = folds_of(experiment, np.arange(len(labels)))
    for label in set(labels):
        assert np.ptp(np.bincount(folds[np.array(labels) == label], minlength=count)) <= 1
    assert set(folds) == set(range(count))
    more = point_edits.add_points(experiment, np.zeros((1, 2)), 1)
    np.testing.assert_array_equal(folds_of(more, np.arange(len(labels) + 1))[:-1], folds)


@pytest.mark.parametrize("standardize", [False, True])
def test_cross_validation_is_scikit_learns_on_the_same_folds(standardize):
    experiment = experiment_on(sample("ripley").dataset(), "knn", standardize, k=5)
    folding, data = Folding.of(experiment), experiment.data
    steps = [StandardScaler()] * standardize + [KNeighborsClassifier(5)]
    x, y = data.points[folding.pool], data.labels[folding.pool]
    predicted = cross_val_predict(make_pipeline(*steps), x, y, cv=PredefinedSplit(folding.folds))
    assert validate(experiment).error == np.mean(predicted != y)


@pytest.mark.parametrize(
    "kind", [k for k in SUPERVISED if k.offers(SharedSweep)], ids=lambda k: k.name
)
@pytest.mark.parametrize("validation", METHODS, ids=lambda v: v.method)
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.sampled(2)
def test_each_shortcut_equals_plain_refitting(kind, validation, standardize):
    experiment = replace(small(kind, standardize), validation=validation)
    whole = kind.params()[kind.shared].whole
    values = [1, 2, 3, 4, 7, 14] if whole else [1e-6, 1e-3, 0.1, 20]
    if kind.name == "gaussian-process":  # λ is the square of its noise, and 8 values share work
        values = np.geomspace(1e-3, 20, 8).tolist()
    if kind.name == "polynomial":
        values += [0, 1e-17]
    curves = swept(experiment, kind.shared, values).curves
    for index, value in enumerate(values):
        plain = edits.set_knob(experiment, kind.shared, value)
        report = evaluate(plain)
        assert curves["validation"][index] == pytest.approx(refitted_error(plain), rel=1e-6)
        for role in ("train", "test"):
            assert curves[role][index] == pytest.approx(report.error(role), rel=1e-6)


@pytest.mark.parametrize("kind", SUPERVISED, ids=lambda kind: kind.name)
def test_changing_test_rows_changes_no_fit_and_no_choice(kind):
    honest = replace(small(kind, standardize=True), validation=Validation("folds", 3))
    data, tests = honest.data, honest.data.roles == Role.TEST
    spoiled = replace(
        data,
        values=np.where(tests[:, None], 40 - 7 * data.values, data.values),
        codes=np.where(tests[:, None], (data.codes + 1) % 3, data.codes),
    )
    path = next(iter(honest.model.numbers()))
    values = honest.model.numbers()[path][0].stops(3)
    before, after = (swept(replace(honest, data=each), path, values) for each in (data, spoiled))
    assert before.best == after.best
    for role in ("train", "validation"):
        np.testing.assert_allclose(before.curves[role], after.curves[role], rtol=1e-9)
    assert not np.array_equal(before.curves["test"], after.curves["test"], equal_nan=True)


def test_a_hold_out_set_stays_out_of_the_fit_on_show():
    experiment = replace(small(all_models()[0]), validation=Validation("holdout", 3))
    report = evaluate(experiment)
    assert len(report.split.validation) == 8
    assert not set(report.split.validation) & set(report.trained.learned.rows)
    assert report.error("validation") == pytest.approx(validate(experiment).error)


def test_walking_through_the_folds_holds_out_each_point_once():
    experiment = small(all_models()[0])
    held = [Split.of(edits.set_fold(experiment, fold)).validation for fold in range(5)]
    assert sorted(np.concatenate(held)) == list(range(24))


def test_too_few_points_for_the_folds_leave_one_out_and_say_so():
    experiment = experiment_on(points([[0, 0], [1, 1], [2, 4]]), "polynomial", degree=0)
    found = validate(experiment)
    assert found.error == pytest.approx(np.sqrt((2.5**2 + 1 + 3.5**2) / 3))
    assert "cannot fill 5 folds" in found.notes[0]


def test_a_class_with_one_point_is_wrong_when_held_out_and_that_is_said():
    data = points([[0, 0], [0, 1], [1, 0], [1, 1], [9, 9]], [0, 0, 0, 0, 1])
    found = validate(experiment_on(data, "knn", k=1))
    assert found.error == 1 / 5
    assert "“B” has one training point" in found.notes[0]


def test_the_best_number_of_clusters_is_chosen_by_silhouette():
    experiment = experiment_on(
        generate(Recipe("blobs", 90, 0.1, fresh=False)), "kmeans", restarts=2
    )
    found = swept(experiment, "k", usual_values(experiment, "k")[:6])
    assert found.values[found.best] == 3
    clusters = evaluate(experiment).scores["train"].predictions
    expected = silhouette_score(experiment.data.points, clusters)
    assert silhouette(experiment.data.points, clusters) == pytest.approx(expected)
    assert found.curves["silhouette"][2] == pytest.approx(expected)
