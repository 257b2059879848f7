"""RBF regression against scikit-learn and the formula on screen."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge

import playground
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Validation
from playground.engine.scene.canvas import backdrop
from playground.engine.validation.cross_validation import validate
from tests.support import experiment_on, numbers_in, points, said, view_of, with_role

X, T = numbers_in("motorcycle.csv").T


def bumps(x, centres, width):
    return np.exp(-((x[:, None] - centres) ** 2) / (2 * width**2))


@pytest.mark.parametrize("lam", [0, 1e-6, 0.3, 100])
@pytest.mark.parametrize(("count", "width"), [(2, 20), (6, 8), (15, 3)])
def test_it_is_ridge_regression_on_the_bumps(count, width, lam):
    design = bumps(X, np.linspace(X.min(), X.max(), count), width)
    ridge = Ridge(lam, solver="svd").fit(design, T)
    fit = playground.fit("rbf", X, T, count=count, width=width, lam=lam)
    assert fit.summary()["weights"] == pytest.approx([ridge.intercept_, *ridge.coef_], rel=1e-9)
    assert fit.predict(X) == pytest.approx(ridge.predict(design), abs=1e-8)


def test_one_bump_sits_in_the_middle():
    assert playground.fit("rbf", [1, 2, 7], [0, 1, 0], count=1).summary()["centers"] == [[4]]


def test_with_fewer_points_than_weights_it_gives_the_minimum_norm_and_says_so():
    x, t = np.array([0, 0.3, 1]), np.array([1, -1, 2])
    fit = playground.fit("rbf", x, t, count=6, width=0.2)
    design = np.column_stack([np.ones(3), bumps(x, np.linspace(0, 1, 6), 0.2)])
    assert fit.summary()["weights"] == pytest.approx(np.linalg.pinv(design) @ t)
    assert "minimum-norm" in fit.warnings[0]


def test_bumps_too_wide_to_tell_apart_are_reported():
    data = points(np.column_stack([X, T]))
    assert "told apart" in said(evaluate(experiment_on(data, "rbf", count=30, width=60)))


def test_standardising_only_changes_the_unit_of_the_width():
    plain = playground.fit("rbf", X, T, width=5, lam=0.1)
    scaled = playground.fit("rbf", X, T, width=5 / X.std(), lam=0.1, standardize=True)
    assert scaled.predict(X) == pytest.approx(plain.predict(X))
    np.testing.assert_allclose(scaled.summary()["centers"], plain.summary()["centers"])


@pytest.mark.parametrize("shift", [0, 1.7e9])
@pytest.mark.parametrize(("count", "width"), [(8, 5), (14, 12)])
@pytest.mark.parametrize("standardize", [False, True])
def test_the_printed_table_gives_back_the_curve(shift, count, width, standardize):
    data = points(np.column_stack([X + shift, T]))
    width /= X.std() if standardize else 1
    report = evaluate(experiment_on(data, "rbf", standardize, count=count, width=width))
    table, note, *_ = report.trained.display.details()
    width = float(note.text.rpartition("s = ")[2].removesuffix("."))
    cells = np.array([[float(c.replace("−", "-") or 0) for c in row[1:]] for row in table.rows])
    centres, weights = cells.T
    found = weights[0] + bumps(X + shift, centres[1:], width) @ weights[1:]
    assert found == pytest.approx(report.scores["train"].predictions, abs=1e-3 * np.abs(T).max())


@pytest.mark.parametrize("standardize", [False, True])
def test_the_weighted_bumps_on_the_canvas_add_up_to_the_curve(standardize):
    experiment = experiment_on(points(np.column_stack([X, T])), "rbf", standardize, count=4)
    report = evaluate(experiment)
    (curve,) = with_role(backdrop(report, view_of(experiment)), "basis")
    pieces = curve.xy[~np.isnan(curve.xy[:, 0])].reshape(5, -1, 2)
    assert pieces[:, :, 1].sum(axis=0) == pytest.approx(report.trained.predict(pieces[0, :, :1]))


@pytest.mark.parametrize("standardize", [False, True])
def test_the_summary_gives_back_the_curve(standardize):
    fit = playground.fit("rbf", X, T, count=8, standardize=standardize)
    found = fit.summary()
    design = bumps(X, np.ravel(found["centers"]), found["width"])
    assert found["weights"][0] + design @ found["weights"][1:] == pytest.approx(fit.predict(X))


@pytest.mark.parametrize("factor", [0.001, 25.4])
def test_the_inputs_unit_changes_no_prediction(factor):
    expected = playground.fit("rbf", X, T).predict(X)
    assert playground.fit("rbf", X * factor, T).predict(X * factor) == pytest.approx(expected)


@pytest.mark.parametrize("lam", [0, 0.1])
def test_leave_one_out_equals_refitting(lam):
    x, t, settings = X[::9], T[::9], {"width": 9, "lam": lam}
    misses = [
        playground.fit("rbf", np.delete(x, i), np.delete(t, i), **settings).predict([x[i]]) - t[i]
        for i in range(len(x))
    ]
    experiment = experiment_on(points(np.column_stack([x, t])), "rbf", **settings)
    found = validate(replace(experiment, validation=Validation("loo")))
    assert found.error == pytest.approx(np.sqrt(np.mean(np.square(misses))))
