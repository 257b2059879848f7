"""Neighbour models where inputs coincide."""

import numpy as np
import pytest

import playground
from playground.kernels import Poly
from playground.models.contract import Problem
from playground.models.knn.model import KNN
from playground.models.knn_regression.model import KNNRegression
from playground.numerics.search.copies import Copies

KS = [1, 2, 3, 7, 16]


def problem(x, y):
    return Problem(x, y, np.arange(len(y)), np.tile([0.0, 2.0], (x.shape[1], 1)))


def crowded(width, count=30):
    rng = np.random.default_rng(width)
    places = rng.integers(0, 3, (9, width)).astype(float)
    return places[rng.integers(0, 9, count) ** 2 // 8], rng.integers(0, 3, count)


@pytest.mark.parametrize("model", ["knn", "nca"])
@pytest.mark.parametrize("k", [1, 2, 3, 10])
def test_each_island_gets_its_commonest_species(model, k):
    island = np.repeat([0.0, 1, 2, 0, 1], [44, 56, 52, 124, 68])
    species = np.repeat(["Adelie", "Gentoo", "Chinstrap"], [152, 124, 68])
    fitted = playground.fit(model, island, species, k=k)
    assert list(fitted.predict([0, 1, 2])) == ["Gentoo", "Chinstrap", "Adelie"]


def test_votes_have_the_shares_of_the_group():
    fit = KNN(k=10).learn(problem(np.zeros((100, 1)), np.repeat([0, 1, 2], [10, 30, 60])))
    assert fit.scores(np.zeros((1, 1))).ravel().tolist() == [0.1, 0.3, 0.6]


def test_regression_gives_the_mean_of_the_group():
    x, t = np.repeat([[0.0], [1.0]], 5, axis=0), np.array([0.0, 0, 0, 0, 10, 1, 2, 3, 4, 5])
    assert KNNRegression(k=3).learn(problem(x, t)).predict(x[[0, 5]]).tolist() == [2, 3]


def test_identical_strings_vote_in_proportion():
    fitted = playground.fit("knn", ["abab"] * 7 + ["cdcd"], list("xxyyyyyx"), kernel="spectrum()")
    assert list(fitted.predict(["abab"])) == ["y"]


@pytest.mark.parametrize("width", [1, 2, 60])
@pytest.mark.parametrize("model", [KNN(), KNN(kernel=Poly(degree=2)), KNNRegression()], ids=str)
def test_row_order_is_nothing_and_shortcuts_equal_refits(model, width):
    x, y = crowded(width)
    y = y * 1.5 if isinstance(model, KNNRegression) else y
    swept = model.predict_for(KS, problem(x, y), x)
    left_out = model.leave_one_out(KS, problem(x, y))
    for at, k in enumerate(KS):
        plain = model.set("k", k)
        assert swept[at] == pytest.approx(plain.learn(problem(x[::-1], y[::-1])).predict(x))
        refits = [
            plain.learn(problem(np.delete(x, i, 0), np.delete(y, i))).predict(x[[i]])[0]
            for i in range(len(y))
        ]
        assert left_out[at] == pytest.approx(refits)


@pytest.mark.parametrize("k", [1, 3, 7])
def test_the_regions_are_the_predictions(k):
    fit, line = KNN(k=k).learn(problem(*crowded(2, 80))), np.linspace(-1, 3, 90)
    nodes = np.stack(np.meshgrid(line, line), axis=-1).reshape(-1, 2)
    assert np.array_equal(fit.regions(line, line).ravel(), fit.predict(nodes))


def test_rows_that_differ_in_any_one_column_are_no_copies():
    points = np.vstack([np.eye(100, dtype=np.uint8), np.eye(100, dtype=np.uint8)[[7]]])
    assert Copies.among(points).rows.tolist() == [7, 100]
