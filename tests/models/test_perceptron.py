"""The kernel perceptron against the loop in the textbook."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import playground
from playground.core.arrays import stable_uniform
from playground.core.data.recipe import Recipe
from playground.core.progress import Cancelled, watched_by
from playground.engine import edits
from playground.engine.evaluate import evaluate
from playground.engine.scene.points import point_marks
from tests.support import display_of, experiment_on, points, said, with_role

KERNELS = {
    "linear": lambda x, z: x @ z,
    "poly(degree=3, c=1)": lambda x, z: (x @ z + 1) ** 3,
    "rbf(gamma=5)": lambda x, z: np.exp(-5 * np.square(x - z).sum(axis=-1)),
    # So sharp that most similarities are lost beside the 1 that a mistake adds to b.
    "rbf(gamma=40)": lambda x, z: np.exp(-40 * np.square(x - z).sum(axis=-1)),
}
XOR = points([[1, 1], [-1, -1], [1, -1], [-1, 1]], [0, 0, 1, 1])


def visiting_order(count, seed=0):
    return np.argsort(stable_uniform(np.arange(count), seed))


def textbook(kernel, x, y, epochs, order):
    """For y = ±1. Returns α, b and the rows of the mistakes."""
    alpha, b, mistakes = np.zeros(len(x)), 0, []
    r2 = max(kernel(point, point) for point in x)
    for _ in range(epochs):
        for i in order:
            if y[i] * ((alpha * y) @ kernel(x, x[i]) + b) <= 0:
                alpha[i] += 1
                b += y[i] * r2
                mistakes.append(i)
    return alpha, b, mistakes


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("seed", range(4))
def test_it_makes_the_textbook_loops_mistakes_in_the_same_order(kernel, seed):
    x, labels = Recipe("moons", 30, 0.2, seed).draw(30)
    y = 2 * labels - 1
    alpha, b, mistakes = textbook(KERNELS[kernel], x, y, 8, visiting_order(30, seed))
    experiment = experiment_on(points(x, labels), "perceptron", kernel=kernel, epochs=8)
    trained = evaluate(replace(experiment, seed=seed)).trained
    steps = map(trained.learned.at, range(trained.step))
    assert [step.display.flagged()["next"][0] for step in steps] == mistakes
    np.testing.assert_array_equal(trained.fit.alpha, alpha)
    assert f"b = {round(b, 10) + 0.0:.6g}.".replace("-", "−") in str(trained.display.details())
    queries = np.random.default_rng(0).uniform(-0.8, 0.8, (100, 2))
    scores = np.array([(alpha * y) @ KERNELS[kernel](x, query) + b for query in queries])
    np.testing.assert_array_equal(trained.predict(queries), scores > 0)


@pytest.mark.parametrize("kernel", ["linear", "poly(degree=3, c=1)", "rbf(gamma=5)"])
def test_with_three_classes_a_mistake_counts_against_the_strongest_rival(kernel):
    x, y = Recipe("blobs", 30, 0.35).draw(30)
    weights, alpha = np.zeros((30, 3)), np.zeros(30)
    r2 = max(KERNELS[kernel](point, point) for point in x)
    for i in np.tile(visiting_order(30), 6):
        scores = KERNELS[kernel](x, x[i]) @ weights + r2 * weights.sum(axis=0)
        rival = max((c for c in range(3) if c != y[i]), key=lambda c: scores[c])
        if scores[y[i]] <= scores[rival]:
            weights[i, [y[i], rival]] += 1, -1
            alpha[i] += 1
    fit = playground.fit("perceptron", x, y, kernel=kernel, epochs=6)
    assert fit.summary()["alpha"] == alpha.tolist()
    expected = [(KERNELS[kernel](x, q) @ weights + r2 * weights.sum(axis=0)).argmax() for q in x]
    assert fit.predict(x).tolist() == expected


def test_on_data_that_it_cannot_separate_it_stops_and_says_so():
    report = evaluate(experiment_on(XOR, "perceptron", kernel="linear", epochs=7))
    assert not report.trained.fit.converged
    assert "7 epochs" in said(report)


def test_a_quadratic_kernel_separates_xor():
    report = evaluate(experiment_on(XOR, "perceptron", kernel="poly(degree=2)"))
    assert report.trained.fit.converged
    assert report.error("train") == 0
    assert "No mistakes remain" in report.trained.display.caption()


@given(
    st.lists(st.tuples(st.integers(-9, 9), st.integers(-9, 9), st.integers(0, 2)), max_size=10),
    st.sampled_from([*KERNELS, "rbf(gamma=500)"]),
    st.sampled_from([0.1, 1 / 3]),
)
def test_converged_means_no_training_error(rows, kernel, pitch):
    table = np.array([(-3, 1, 0), (3, 2, 1), *rows])
    data = points(table[:, :2] * pitch, table[:, 2])
    report = evaluate(experiment_on(data, "perceptron", kernel=kernel))
    assert report.error("train") == 0 if report.trained.fit.converged else said(report)


@pytest.mark.parametrize("kernel", ["linear", "poly(degree=2, c=1)"])
def test_a_point_exactly_on_the_boundary_is_not_called_separated(kernel):
    """With coordinates in tenths, f is often exactly 0, and rounding gives it either sign."""
    rng = np.random.default_rng(0)
    for _ in range(150):
        x = rng.integers(-9, 10, (4, 2)) / 10
        fit = playground.fit("perceptron", x, [0, 1, 0, 1], kernel=kernel, epochs=10)
        if fit.converged:
            assert fit.predict(x).tolist() == [0, 1, 0, 1]
            assert fit.regions(*x.T).diagonal().tolist() == [0, 1, 0, 1]


def test_tiny_coordinates_are_not_lost_beside_the_bias():
    x = np.array([[-1, 0], [1, 0], [-2, 1], [2, 1]]) * 1e-9
    fit = playground.fit("perceptron", x, [0, 1, 0, 1], kernel="linear")
    assert fit.converged
    assert fit.predict(x).tolist() == [0, 1, 0, 1]


def test_a_hopeless_polynomial_problem_is_bounded_reported_and_can_be_cancelled():
    data = points([[1, 100_000], [2, 100_000]], [0, 1])
    experiment = experiment_on(data, "perceptron", kernel="poly(degree=3, c=1)", epochs=200)
    report = evaluate(experiment)
    assert report.trained.learned.run.last <= 400
    assert not report.trained.fit.converged
    assert "stopped" in said(report)

    def cancel_halfway(done):
        if done and done > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled), watched_by(cancel_halfway):
        evaluate(experiment)


def test_each_step_rings_the_point_whose_alpha_rose_and_draws_it_larger():
    experiment = experiment_on(XOR, "perceptron", kernel="poly(degree=2)")
    before = np.zeros(4)
    for step in range(1, evaluate(experiment).trained.step + 1):
        report = evaluate(edits.set_step(experiment, step))
        alpha, marks = report.trained.fit.alpha, point_marks(report.experiment, report)
        assert (alpha - before).sum() == 1
        assert with_role(marks, "corrected")[0].xy.tolist() == XOR.points[alpha > before].tolist()
        sizes = with_role(marks, "train")[0].sizes
        np.testing.assert_array_equal(sizes[:, None] > sizes, alpha[:, None] > alpha)
        before = alpha


def test_an_explanation_has_the_largest_terms():
    (x, labels), kernel = Recipe("moons", 60, 0.2).draw(60), KERNELS["rbf(gamma=5)"]
    y, query = 2 * labels - 1, np.array([0.2, 0.1])
    alpha, b, _ = textbook(kernel, x, y, 8, visiting_order(60))
    terms = alpha * y * kernel(x, query)
    experiment = experiment_on(points(x, labels), "perceptron", kernel="rbf(gamma=5)", epochs=8)
    explanation = display_of(experiment).explain(query)
    assert explanation.rows.tolist() == np.argsort(-np.abs(terms))[:6].tolist()
    np.testing.assert_allclose(explanation.pulls, terms[explanation.rows])
    assert f"f = {terms.sum() + b:.3g}".replace("-", "−") in explanation.text
