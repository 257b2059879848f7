"""k-NN regression, against scikit-learn and brute force."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

from playground.core.data.dataset import Dataset
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Validation
from playground.engine.scene.canvas import backdrop
from playground.engine.scene.hover import explain
from playground.engine.summary import sweep_summary
from tests.support import experiment_on, fit_of, numbers_in, points, said, view_of, with_role

KNN = "knn-regression"
FOUR = points([(0, 1), (1, -3), (3, 8), (7, 0)])


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("width", [1, 3, 20])
def test_it_agrees_with_scikit_learn(metric, width):
    rows, queries = np.random.default_rng(0).normal(size=(2, 80, width + 1))
    data = replace(Dataset.of(rows), used=tuple(range(width + 1)))
    fit = fit_of(experiment_on(data, KNN, k=7, metric=metric))
    other = KNeighborsRegressor(7, metric=metric).fit(rows[:, :-1], rows[:, -1])
    np.testing.assert_allclose(fit.predict(queries[:, 1:]), other.predict(queries[:, 1:]))


def test_one_search_leaves_each_point_out_for_every_k():
    rows = np.random.default_rng(1).normal(size=(12, 2))
    experiment = replace(experiment_on(points(rows), KNN), validation=Validation("loo"))
    found = sweep_summary(experiment, "k", [1, 4, 11, 12, 13])
    for k, error in zip((1, 4, 11), found["cv_error"], strict=False):
        held = cross_val_predict(KNeighborsRegressor(k), rows[:, :1], rows[:, 1], cv=LeaveOneOut())
        assert error == pytest.approx(np.sqrt(np.mean((held - rows[:, 1]) ** 2)))
    assert found["cv_error"][3:] == [None, None]
    assert found["train_error"][::3] == pytest.approx([0, rows[:, 1].std()])


@pytest.mark.parametrize("standardize", [False, True])
def test_the_curve_has_upright_steps_just_where_the_neighbours_change(standardize):
    experiment = experiment_on(FOUR, KNN, standardize, k=2)
    (curve,) = with_role(backdrop(evaluate(experiment), view_of(experiment)), "fit")
    np.testing.assert_allclose(curve.xy[1:-1], [(1.5, -1), (1.5, 2.5), (4, 2.5), (4, 4)])


@pytest.mark.parametrize("k", [1, 2, 9])
def test_the_curve_is_the_prediction_everywhere_with_repeated_inputs(k):
    experiment = experiment_on(points(numbers_in("motorcycle.csv", (-2, -1))), KNN, k=k)
    report = evaluate(experiment)
    (curve,) = with_role(backdrop(report, view_of(experiment, 200)), "fit")
    x = np.random.default_rng(2).uniform(2, 58, 3000)
    np.testing.assert_allclose(np.interp(x, *curve.xy.T), report.trained.predict(x[:, None]))


def test_pointing_shows_the_neighbours_that_are_averaged():
    verdict, marks = explain(evaluate(experiment_on(FOUR, KNN, k=2)), np.array([0.4, 5]))
    assert verdict.maths == "y = (1 − 3) / 2 = −1" and "2 nearest" in verdict.remark
    np.testing.assert_array_equal(with_role(marks, "chosen")[0].xy, [(0, 1), (1, -3)])
    np.testing.assert_allclose(with_role(marks, "average")[0].xy, [(-0.2, -1), (1, -1)])


def test_too_few_points_get_a_hint():
    assert "k = 5 needs 5 training points" in said(evaluate(experiment_on(FOUR, KNN, k=5)))
