"""Naive Bayes, LDA and QDA against scikit-learn, scipy's densities and sums done by hand."""

from dataclasses import dataclass

import msgspec
import numpy as np
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal
from sklearn.datasets import load_digits
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB

import playground
from playground.core.arrays import grid_nodes
from playground.core.data.dataset import Dataset
from playground.core.task import Task
from playground.engine import edits
from playground.engine.evaluate import evaluate
from playground.engine.summary import summary
from playground.engine.validation.metrics import overall_auc, roc
from playground.models import Fit, Model, Threshold
from tests.support import (
    display_of,
    experiment_on,
    fit_of,
    points,
    predicted_on_grid,
    said,
    sample,
    view_of,
)

PEERS = {
    "naive-bayes": GaussianNB,
    "lda": LinearDiscriminantAnalysis,
    "qda": QuadraticDiscriminantAnalysis,
}
every_model = pytest.mark.parametrize("name", PEERS)
SQUARES = [[-1, -1], [-1, 1], [1, -1], [1, 1], [1, -1], [1, 1], [3, -1], [3, 1]]


def clouds(width=2):
    rng, y = np.random.default_rng(width), np.repeat([0, 1, 2], [30, 50, 70])
    shapes = rng.normal(size=(3, width, width)) + 2 * np.eye(width)
    x = np.einsum("ni,nij->nj", rng.normal(size=(150, width)), shapes[y])
    return x + 2 * rng.normal(size=(3, width))[y] + 10, y


def fitted(name, x, y, standardize=False, **settings):
    return fit_of(experiment_on(Dataset.of(x, y, ("A", "B", "C")), name, standardize, **settings))


@every_model
@pytest.mark.parametrize("width", [1, 2, 6])
@pytest.mark.parametrize("priors", [(), (0.7, 0.1, 0.2)])
def test_posteriors_equal_scikit_learns(name, width, priors):
    x, y = clouds(width)
    x /= x.std(axis=0)  # scikit-learn smooths by the widest input's variance, and we by each one's
    theirs, ours = PEERS[name](priors=priors or None).fit(x, y), fitted(name, x, y, priors=priors)
    np.testing.assert_allclose(ours.scores(x + 0.3).T, theirs.predict_proba(x + 0.3), atol=1e-10)
    np.testing.assert_array_equal(ours.predict(x), theirs.predict(x))
    assert not ours.warnings


@pytest.mark.parametrize(
    ("name", "settings", "peer"),
    [
        ("naive-bayes", {"smoothing": 0.2}, {"var_smoothing": 0.2}),
        ("lda", {"shrinkage": 0.3}, {"solver": "lsqr", "shrinkage": 0.3}),
        ("qda", {"shrinkage": 0.3}, {"solver": "eigen", "shrinkage": 0.3}),
    ],
)
@pytest.mark.parametrize("width", [2, 200])
def test_smoothing_and_shrinkage_equal_scikit_learns(name, settings, peer, width):
    x, y = clouds(width)
    x[:, 2:9] = 0.1  # as the margins of an image are
    # With one variance for all inputs, scikit-learn's smoothing is ours.
    units = np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), 1) if name == "naive-bayes" else 1
    theirs = PEERS[name](**peer).fit(x / units, y)
    queries = (x + x[::-1]) / 2
    ours = fitted(name, x, y, **settings).scores(queries).T
    np.testing.assert_allclose(ours, theirs.predict_proba(queries / units), atol=1e-8)


def test_lda_ignores_constant_and_repeated_columns():
    x, y = clouds(3)
    padded = np.column_stack([x, np.full(150, 0.1), x[:, 0] - x[:, 1]])
    expected = fitted("lda", x, y).scores(x)
    np.testing.assert_allclose(fitted("lda", padded, y).scores(padded), expected, atol=1e-7)


@every_model
def test_one_point_a_class_gives_finite_probabilities_and_the_nearest_class(name):
    x = np.array([[0.0, 0], [1, 1]])
    fit, queries = fitted(name, x, [0, 1]), np.array([[0.2, 0.6], [0.9, 0.3], [-40, 7], *x])
    np.testing.assert_allclose(fit.scores(queries).sum(axis=0), 1)
    assert fit.predict(queries).tolist() == [0, 1, 0, 0, 1]


@every_model
@pytest.mark.parametrize(("factor", "shift"), [(1e-7, 0), (1e90, 0), (1, 1e7)])
def test_other_units_give_the_same_predictions(name, factor, shift):
    x, y = clouds()
    moved = x * factor + shift
    found = playground.fit(name, moved, y).predict(moved)
    np.testing.assert_array_equal(found, playground.fit(name, x, y).predict(x))


@every_model
def test_grids_hold_the_posteriors_and_follow_a_threshold(name):
    fit, xs, ys = fitted(name, *clouds()), np.linspace(0, 20, 31), np.linspace(3, 18, 23)
    np.testing.assert_allclose(
        fit.score_grid(xs, ys).reshape(3, -1), fit.scores(grid_nodes(xs, ys))
    )
    eager = fit.with_threshold(Threshold(1, 0.1))
    np.testing.assert_array_equal(eager.regions(xs, ys), predicted_on_grid(eager, xs, ys))
    np.testing.assert_array_equal(eager.regions(xs, ys) == 1, fit.score_grid(xs, ys)[1] >= 0.1)


def test_the_ellipses_lie_one_and_two_deviations_out():
    x, y = clouds()
    experiment = experiment_on(points(x, y), "qda")
    for mark in display_of(experiment).marks(view_of(experiment)):
        own = x[y == mark.group]
        normal = multivariate_normal(own.mean(axis=0), np.cov(own.T, bias=True))
        drops = normal.logpdf(normal.mean) - normal.logpdf(mark.xy[np.isfinite(mark.xy[:, 0])])
        assert set(drops.round(9)) == {0.5, 2}


@every_model
@pytest.mark.parametrize("standardize", [False, True])
def test_hovering_gives_prior_times_likelihood_in_the_datas_units(name, standardize):
    data = points(SQUARES, [0] * 4 + [1] * 4, ("A", "B"))
    trained = evaluate(experiment_on(data, name, standardize, priors="1,9")).trained
    # N(0) = 1 / 2π and N(2) = exp(−2) / 2π
    assert trained.display.explain(trained.scaler.apply(np.zeros(2))).text == (
        "Prior × likelihood: “B” 0.9 × 0.0215 (54.9 %); “A” 0.1 × 0.159 (45.1 %) → B"
    )
    assert trained.display.details()[0].rows[1] == ("B", "0.9", "2, 0", "1, 1", "0")


def test_priors_follow_the_classes_that_have_points():
    data = points(SQUARES, [0] * 4 + [2] * 4)
    assert fit_of(experiment_on(data, "lda", priors="1,5,3")).priors == pytest.approx([0.25, 0.75])
    report = evaluate(experiment_on(data, "lda", priors="1,5"))
    assert report.trained.fit.priors == pytest.approx([0.5, 0.5])
    assert "each of the 3 classes" in said(report)


@every_model
@pytest.mark.parametrize("width", [2, 6])
def test_each_columns_own_unit_changes_no_posterior(name, width):
    x, y = clouds(width)
    factors = np.geomspace(1e-9, 1e9, width)
    found = fitted(name, x * factors, y).scores((x + 0.3) * factors)
    np.testing.assert_allclose(found, fitted(name, x, y).scores(x + 0.3), atol=1e-9)


@every_model
def test_nor_does_it_where_columns_are_constant_throughout_or_within_a_class(name):
    x, y = load_digits(n_class=3, return_X_y=True)
    factors = 10 ** np.random.default_rng(0).uniform(-9, 9, 64)
    queries = x[300:].copy()
    queries[:, 0] = 16  # blank in every training row
    found = fitted(name, x[:300] * factors, y[:300]).predict(queries * factors)
    np.testing.assert_array_equal(found, fitted(name, x[:300], y[:300]).predict(x[300:]))
    assert np.mean(found == y[300:]) > 0.8


@every_model
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("stiffness", [0, 0.2])
def test_the_json_gives_the_posteriors(name, standardize, stiffness):
    x, y = clouds(4)
    x = x * [1, 30, 0.1, 0] + 0.1
    setting = {"smoothing" if name == "naive-bayes" else "shrinkage": stiffness}
    data = Dataset.of(x, y + 1, ("unused", "A", "B", "C"))
    report = evaluate(experiment_on(data, name, standardize, priors="1,1,2,3", **setting))
    found, trained = summary(report), report.trained
    shapes = found.get("variances") or found.get("covariances") or [found["covariance"]] * 3
    a = [
        np.log(prior) + multivariate_normal(mean, shape).logpdf(x)
        for prior, mean, shape in zip(found["priors"], found["means"], shapes, strict=True)
    ]
    assert found["trained_classes"] == ["A", "B", "C"]
    expected = trained.fit.scores(trained.scaler.apply(x))
    np.testing.assert_allclose(softmax(a, axis=0), expected, atol=1e-8)


@every_model
@pytest.mark.parametrize("standardize", [False, True])
def test_the_printed_table_gives_the_posteriors(name, standardize):
    x, y = clouds()
    x = x @ [[0.01, 1], [0, 0.05]] + [2000, 0]  # thin, slanted and far from the origin
    trained = evaluate(experiment_on(points(x, y), name, standardize)).trained
    a = []
    for _, *cells in trained.display.details()[0].rows:
        prior, mx, my, sx, sy, rho = map(float, ",".join(cells).replace("−", "-").split(","))
        normal = multivariate_normal([mx, my], np.outer([sx, sy], [sx, sy]) * [[1, rho], [rho, 1]])
        a.append(np.log(prior) + normal.logpdf(x))
    expected = trained.fit.scores(trained.scaler.apply(x))
    np.testing.assert_allclose(softmax(a, axis=0), expected, atol=2e-3)


def test_the_auc_on_digits_3_and_5_is_the_same_whichever_is_positive():
    data = sample("digits").dataset()
    rows = np.isin(data.labels, (3, 5))
    x, five = data.points[rows], data.labels[rows] == 5
    one, other = (playground.fit("naive-bayes", x, y).summary()["auc"] for y in (five, ~five))
    assert one == pytest.approx(other, abs=1e-12) and round(one, 3) == 0.956


def overconfident():
    """Most of its posteriors on these digits round to 0 or 1, right or wrong."""
    x, y = load_digits(return_X_y=True)
    rows = np.flatnonzero(np.isin(y, (3, 5, 8)))[:150]
    data = Dataset.of(x[rows], np.unique(y[rows], return_inverse=True)[1], ("3", "5", "8"))
    return evaluate(edits.set_test_share(experiment_on(data, "naive-bayes"), 0.7))


def test_each_class_is_ranked_by_its_log_odds_against_the_rest():
    report = overconfident()
    data, train, test = report.experiment.data, report.split.train, report.split.test
    varies = np.ptp(data.points[train], axis=0) > 0
    x = data.points[:, varies] / data.points[train][:, varies].std(axis=0)
    a = GaussianNB().fit(x[train], data.labels[train]).predict_joint_log_proba(x[test]).T
    each = [
        roc_auc_score(data.labels[test] == c, a[c] - logsumexp(np.delete(a, c, axis=0), axis=0))
        for c in range(3)
    ]
    assert overall_auc(report, "test") == pytest.approx(np.mean(each))


def test_a_saved_threshold_gives_its_point_of_the_curve_even_where_posteriors_round():
    report = overconfident()
    curve = roc(report, "test", 1)
    actual = report.experiment.data.labels[report.split.test] == 1
    assert np.sum(curve.scores == 1) > 5 and np.sum(curve.scores == 0) > 5
    for index, rates in enumerate(curve.rates):
        saved = msgspec.json.encode(Threshold(1, curve.threshold(index)))
        threshold = msgspec.json.decode(saved, type=Threshold)
        moved = evaluate(edits.set_threshold(report.experiment, threshold), report)
        accepted = moved.scores["test"].predictions == 1
        assert 0 <= threshold.value <= 1
        assert [accepted[~actual].mean(), accepted[actual].mean()] == rates.tolist()


def test_a_classifier_without_scores_has_no_auc():
    class Sign(Fit):
        def predict(self, inputs):
            return (inputs[:, 0] > 1).astype(int)

    @dataclass(frozen=True)
    class Plain(Model):
        name = title = "plain"
        task = Task.CLASSIFICATION

        def learn(self, problem):
            return Sign()

    report = evaluate(experiment_on(points(SQUARES, [0] * 4 + [1] * 4), Plain))
    assert report.error("train") == 0.25
    assert np.isnan(overall_auc(report, "train")) and summary(report)["auc"] is None
