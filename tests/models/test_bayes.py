"""Naive Bayes, LDA and QDA against scikit-learn, scipy's densities and sums done by hand."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB

import playground
from playground.core.arrays import grid_nodes
from playground.core.data.dataset import Dataset
from playground.engine.evaluate import evaluate
from playground.models import Threshold
from tests.support import experiment_on, fit_of, points, predicted_on_grid, said, view_of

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
    theirs = PEERS[name](**peer).fit(x, y)
    queries = (x + x[::-1]) / 2
    ours = fitted(name, x, y, **settings).scores(queries).T
    np.testing.assert_allclose(ours, theirs.predict_proba(queries), atol=1e-8)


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
    for mark in fit_of(experiment).marks(view_of(experiment)):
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
    assert trained.fit.explain(trained.scaler.apply(np.zeros(2))).text == (
        "Prior × likelihood: “B” 0.9 × 0.0215 (54.9 %); “A” 0.1 × 0.159 (45.1 %) → B"
    )
    assert trained.fit.details()[0].rows[1] == ("B", "0.9", "2, 0", "1, 1", "0")


def test_priors_follow_the_classes_that_have_points():
    data = points(SQUARES, [0] * 4 + [2] * 4)
    assert fit_of(experiment_on(data, "lda", priors="1,5,3")).priors == pytest.approx([0.25, 0.75])
    report = evaluate(experiment_on(data, "lda", priors="1,5"))
    assert report.trained.fit.priors == pytest.approx([0.5, 0.5])
    assert "each of the 3 classes" in said(report)
