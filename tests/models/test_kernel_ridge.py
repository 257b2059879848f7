"""Kernel ridge regression against scikit-learn, least squares and plain refitting."""

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge as Peer

import playground
from playground.core.data.generators import Recipe
from playground.core.errors import PlaygroundError
from playground.models import Problem
from playground.models.kernel_ridge.model import KernelRidge

KERNELS = {
    "linear": {"kernel": "linear"},
    "poly(degree=3, c=1)": {"kernel": "poly", "gamma": 1},
    "rbf(gamma=10)": {"kernel": "rbf", "gamma": 10},
    "sigmoid(gamma=1, c=0.5)": {"kernel": "sigmoid", "gamma": 1, "coef0": 0.5},
}
# Few points, many of low rank, and many of full rank: each is solved in its own way.
SHAPES = [(12, 1), (150, 1), (90, 4)]

pytestmark = pytest.mark.filterwarnings("ignore:Singular matrix")


def problem_on(count, width):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 1, (count, width))
    t = np.sin(6 * x.sum(axis=1)) + rng.normal(0, 0.2, count)
    return Problem(x, t, np.arange(count), np.empty((0, 2)))


def queries_for(problem):
    return np.random.default_rng(1).uniform(-0.5, 1.5, (40, problem.inputs.shape[1]))


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("shape", SHAPES)
def test_it_equals_scikit_learn_singly_and_for_many_lambdas_at_once(kernel, shape):
    problem, lams = problem_on(*shape), [1e-6, 0.05, 100]
    x, t, queries = problem.inputs, problem.targets, queries_for(problem)
    shared = KernelRidge(kernel).predict_for(lams, problem, queries)
    for lam, row in zip(lams, shared, strict=True):
        fit = KernelRidge(kernel, lam).learn(problem)
        peer = Peer(alpha=lam, **KERNELS[kernel]).fit(x, t)
        for ours, at in ((fit.predict(queries), queries), (row, queries), (fit.predict(x), x)):
            np.testing.assert_allclose(ours, peer.predict(at), rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("shape", SHAPES)
def test_leave_one_out_equals_refitting(kernel, shape):
    problem = problem_on(*shape)
    x, t = problem.inputs, problem.targets
    found = KernelRidge(kernel).leave_one_out([1e-4, 1], problem)
    for lam, row in zip([1e-4, 1], found, strict=True):
        for i in (0, 5, 11):
            peer = Peer(alpha=lam, **KERNELS[kernel]).fit(np.delete(x, i, 0), np.delete(t, i))
            assert row[i] == pytest.approx(peer.predict(x[i : i + 1])[0], abs=1e-6)


def test_leave_one_out_leaves_a_singular_case_to_refitting():
    assert np.isnan(KernelRidge("linear").leave_one_out([0], problem_on(12, 1))).all()


def test_with_lambda_zero_it_passes_through_the_points():
    x, t = Recipe.usual("sine").draw(10)[0].T
    fit = playground.fit("kernel-ridge", x, t, lam=0)
    np.testing.assert_allclose(fit.predict(x[::-1]), t[::-1], atol=1e-7)
    assert not fit.warnings


@pytest.mark.parametrize("count", [12, 150])
@pytest.mark.parametrize("lam", [0, np.exp(-40)])
def test_with_a_singular_matrix_it_is_least_squares_and_says_so(count, lam):
    problem, queries = problem_on(count, 1), np.linspace(-1, 2, 20)
    x, t = problem.inputs[:, 0], problem.targets
    fit = playground.fit("kernel-ridge", x, t, kernel="poly(degree=3)", lam=lam)
    expected = np.polyval(np.polyfit(x, t, 3), queries)
    np.testing.assert_allclose(fit.predict(queries), expected, atol=1e-6)
    assert f"rank 4 of {count}" in fit.warnings[0]


def test_coincident_points_get_their_mean():
    fit = playground.fit("kernel-ridge", [0, 0, 1], [1, 3, 5], lam=0)
    np.testing.assert_allclose(fit.predict([0, 1]), [2, 5])


def test_the_sigmoid_kernel_stays_finite_where_lambda_cancels_an_eigenvalue():
    problem = problem_on(12, 1)
    x, t = problem.inputs, problem.targets
    least = np.linalg.eigvalsh(np.tanh(5 * x @ x.T))[0]
    fit = playground.fit("kernel-ridge", x, t, kernel="sigmoid(gamma=5)", lam=-least)
    assert np.abs(fit.predict(x + 0.01)).max() < 100
    assert "rank 11 of 12" in fit.warnings[0] and "not positive semidefinite" in fit.warnings[1]


def test_many_points_fit_if_the_rank_is_low_and_are_declined_if_not():
    x, t = Recipe.usual("sine").draw(20_000)[0].T
    queries = np.linspace(0, 1, 20)
    found = playground.fit("kernel-ridge", x, t).predict(queries)
    np.testing.assert_allclose(found, np.sin(2 * np.pi * queries), atol=0.05)
    with pytest.raises(PlaygroundError, match="up to 3,000"):
        playground.fit("kernel-ridge", x, t, kernel="sigmoid")


@pytest.mark.parametrize("lam", [1e-4, 1])
def test_a_draft_is_all_but_the_finished_fit(lam):
    problem, model = problem_on(500, 1), KernelRidge(lam=lam)
    exact, queries = model.learn(problem), np.linspace(-0.1, 1.1, 50)[:, None]
    draft = model.draft(problem, exact)
    np.testing.assert_allclose(draft.predict(queries), exact.predict(queries), atol=1e-4)


def test_an_explanation_has_the_largest_terms():
    problem = problem_on(30, 1)
    x, t = problem.inputs, problem.targets
    alpha = Peer(alpha=0.1, kernel="rbf", gamma=10).fit(x, t).dual_coef_
    terms = alpha * np.exp(-10 * (x[:, 0] - 0.3) ** 2)
    explanation = KernelRidge(lam=0.1).learn(problem).explain(np.array([0.3]))
    assert explanation.rows.tolist() == np.argsort(-np.abs(terms))[:6].tolist()
    np.testing.assert_allclose(explanation.pulls, terms[explanation.rows])
    assert explanation.text.startswith(f"y = {terms.sum():.4g}")
