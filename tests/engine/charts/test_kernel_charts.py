"""cᵀKc, and the distance in feature space."""

import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import sigmoid_kernel

from playground.core.data.dataset import Dataset
from playground.core.data.kinds import Kind
from playground.core.marks import Label
from playground.core.structures.objects import parse_object
from playground.engine import edits
from playground.engine.charts.kernels.distance import DistanceAnswer
from playground.engine.gram import Gram
from playground.kernels import parse_kernel
from tests.engine.charts.test_charts import charted
from tests.support import experiment_on, points, sample, with_test_rows

CLOUD = np.random.default_rng(3).uniform(-1, 1, (40, 2))


def with_kernel(kernel, xy=CLOUD):
    data = points(xy, np.arange(len(xy)) % 2)
    return edits.set_knob(experiment_on(data, "svm"), "kernel", parse_kernel(kernel))


def texts(plot):
    return [mark.text.replace("−", "-") for mark in plot.figure.marks if isinstance(mark, Label)]


def test_the_c_that_is_found_makes_scikit_learns_matrix_negative():
    experiment = with_kernel("sigmoid(gamma=1, c=0)")
    chart, _, plot = charted(experiment, "quadratic-form")
    found = plot.actions[-1].edit(experiment)
    ids, c = map(np.array, zip(*found.display.coefficients, strict=True))
    value = c @ sigmoid_kernel(CLOUD[ids], gamma=1, coef0=0) @ c
    assert value < 0 and len(c) == 4 and np.array_equal(c, c.round(2))
    _, answer, plot = charted(found, "quadratic-form")
    assert f"cᵀKc = {value:.3g}" in texts(plot)
    rings = [mark.xy for mark in chart.on_canvas(answer, found) if mark.role == "c-negative"]
    assert np.array_equal(rings[0], CLOUD[ids[c < 0]])


@given(st.integers(1, 30), st.integers(0, 10**6))
def test_there_is_a_counterexample_just_when_an_eigenvalue_is_negative(size, seed):
    rng = np.random.default_rng(seed)
    axes = np.linalg.qr(rng.normal(size=(size, size)))[0]
    values = np.sort(rng.uniform(-0.1, 1, size))[::-1]
    matrix = (axes * values) @ axes.T
    found = Gram(matrix, values).counterexample()
    assert (found is not None) == (values[-1] < 0)
    if found is not None:
        rows, c = found
        assert c @ matrix[np.ix_(rows, rows)] @ c < 0 and np.abs(c).max() == 1


def test_rounding_does_not_convict_a_valid_kernel():
    line = np.array([[0.1, 0.7], [0.2, 1.4], [0.3, 2.1], [5, 5]])
    c = (0, 0.5), (1, -1.0), (2, 0.5)
    *_, plot = charted(with_kernel("linear", line), "quadratic-form", coefficients=c)
    assert "cᵀKc = 0" in texts(plot) and plot.actions[-1].edit is None


def test_a_test_point_gets_no_c():
    experiment = experiment_on(with_test_rows(points(CLOUD, np.arange(40) % 2), [7]), "svm")
    chart, answer, _ = charted(experiment, "quadratic-form")
    assert chart.pick_point(experiment, answer, 7) is experiment


def test_the_distance_is_that_between_the_explicit_features():
    def phi(x):
        return [x[0] ** 2, 2**0.5 * x[0] * x[1], x[1] ** 2]

    _, answer, plot = charted(with_kernel("poly(degree=2, c=0)"), "distance", selected=(4, 9))
    apart = math.dist(phi(CLOUD[4]), phi(CLOUD[9]))
    assert f"d = {apart:.3g}" in texts(plot)
    longer = max(np.linalg.norm(phi(CLOUD[row])) for row in (4, 9))
    assert math.dist(*answer.corners()) * longer == pytest.approx(apart)


@given(st.floats(1e-6, 3))
def test_the_numbers_on_show_give_the_distance_on_show(apart):
    experiment = with_kernel("rbf(gamma=1)", np.array([[0, 0], [apart, 0], [9, 9]]))
    *_, plot = charted(experiment, "distance", selected=(0, 1))
    working = next(text for text in texts(plot) if text.startswith("d² = "))
    xx, zz, _, xz = map(float, re.findall(r"\d[\d.e-]*", working))
    assert f"d = {(xx + zz - 2 * xz) ** 0.5:.3g}".replace("e-0", "e-") in texts(plot)


def test_values_that_no_vectors_have_get_no_triangle():
    assert DistanceAnswer(np.arange(2), 1, 1, 1.2, None, None).corners() is None
    assert DistanceAnswer(np.arange(2), -0.1, 1, 0, None, None).corners() is None


def test_the_counts_behind_a_normalised_value_are_on_show():
    data = Dataset.of_objects(["abab", "babb", "cc"], np.array([0, 1, 0]), ("A", "B"), "")
    experiment = experiment_on(data, "svm", kernel="normalize(spectrum(n=2))")
    _, answer, plot = charted(experiment, "distance", selected=(0, 1))
    assert answer.features.rows == (
        ("ab", "2", "1", "2", "4", "1"),
        ("ba", "1", "1", "1", "1", "1"),
        ("bb", "0", "1", "0", "0", "1"),
        ("Sum", "", "", "3", "5", "3"),
    )
    assert "k(x, z) = 3/√(5·3) = 0.775" in texts(plot)
    assert "x is “abab”, and z is “babb”. The kernel is normalised" in plot.note


def test_a_long_table_still_adds_up():
    _, answer, _ = charted(experiment_on(sample("promoters").dataset(), "svm"), "distance")
    *rows, total = (list(map(float, row[3:])) for row in answer.features.rows)
    assert np.sum(rows, axis=0).tolist() == total == list(answer.unnormalised)


@pytest.mark.parametrize("text", ["linear", "poly(degree=2, c=0)", "poly(degree=4, c=0.7)"])
def test_the_monomials_give_the_kernel_and_the_rank(text):
    kernel = parse_kernel(text)
    phi = np.array([feature[1:3] for feature in kernel.features(*CLOUD[:2])])
    assert phi.T @ phi == pytest.approx(kernel.matrix(CLOUD[:2]))
    *_, plot = charted(with_kernel(text), "gram")
    assert (
        f"n = 40, and φ has dimension {np.linalg.matrix_rank(kernel.matrix(CLOUD))}." in plot.note
    )


def test_features_have_the_textbooks_names():
    monomials = parse_kernel("poly(degree=2, c=1)").features(*CLOUD[:2])
    assert [f.name for f in monomials] == ["1", "√2 x₁", "√2 x₂", "x₁²", "√2 x₁x₂", "x₂²"]
    x, z = (parse_object(Kind.GRAPHS, text) for text in ("C C O; 1-2 2-3", "C O; 1-2"))
    shared = [f[:3] for f in parse_kernel("wl(depth=1)").features(x, z) if f.x and f.z]
    assert shared == [("C", 2, 1), ("O", 1, 1), ("c₁ = O(C)", 1, 1)]


def test_the_sigmoids_triangle_claims_no_feature_map():
    experiment = with_kernel("sigmoid(gamma=1, c=0)", np.array([[1, 0], [0, 1], [1, 1]]))
    *_, plot = charted(experiment, "distance", selected=(0, 1))
    assert "u" in texts(plot) and "φ(x)" not in texts(plot) and "no φ gives" in plot.note


def test_the_chosen_points_stay_if_a_c_on_them_will_do():
    xy = np.array([[1, 0], [2, 0], [0, 1], [3, 3], [9, 9]])
    experiment = with_kernel("sigmoid(gamma=1, c=0)", xy)
    *_, plot = charted(experiment, "quadratic-form", coefficients=((0, 1.0), (1, 1.0)))
    ids, c = map(
        np.array, zip(*plot.actions[-1].edit(experiment).display.coefficients, strict=True)
    )
    assert ids.tolist() == [0, 1] and c @ sigmoid_kernel(xy[:2], gamma=1, coef0=0) @ c < 0
    *_, plot = charted(experiment, "quadratic-form", coefficients=((0, 1.0), (2, 1.0)))
    assert "takes others" in plot.note
