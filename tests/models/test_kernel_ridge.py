"""Kernel ridge regression against scikit-learn, least squares and plain refitting."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge as PlainRidge
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.preprocessing import KernelCenterer

import playground
from playground.core.data.recipe import Recipe
from playground.core.errors import PlaygroundError
from playground.engine.experiment import Validation
from playground.engine.validation.cross_validation import validate
from playground.kernels import Linear, Poly, Product, Scaled, Sum, parse_kernel
from playground.models import Problem
from playground.models.kernel_ridge.display import KernelRidgeDisplay
from playground.models.kernel_ridge.model import KernelRidge
from tests.support import experiment_on, numbers_in, points

KERNELS = {
    "linear": {"kernel": "linear"},
    "poly(degree=3, c=1)": {"kernel": "poly", "gamma": 1},
    "rbf(gamma=10)": {"kernel": "rbf", "gamma": 10},
    "sigmoid(gamma=1, c=0.5)": {"kernel": "sigmoid", "gamma": 1, "coef0": 0.5},
}
# Few points, many of low rank, and many of full rank: each is solved in its own way.
SHAPES = [(12, 1), (150, 1), (90, 4)]

pytestmark = pytest.mark.filterwarnings("ignore:Singular matrix")


class Peer:
    """scikit-learn's kernel ridge on centred features and targets, which frees the intercept."""

    def __init__(self, alpha, kernel, **settings):
        self.ridge = PlainRidge(alpha, kernel="precomputed")
        self.gram = lambda a, b: pairwise_kernels(a, b, kernel, **settings)

    def fit(self, x, t):
        self.x, self.mean, self.centring = x, t.mean(), KernelCenterer().fit(self.gram(x, x))
        self.ridge.fit(self.centring.transform(self.gram(x, x)), t - self.mean)
        return self

    def predict(self, queries):
        return self.mean + self.ridge.predict(self.centring.transform(self.gram(queries, self.x)))


def exact_gram(kernel, a, b):
    """In fractions. Only the values of a kernel that is no polynomial are rounded."""
    fractions = np.frompyfunc(Fraction, 1, 1)
    parts = [exact_gram(part, a, b) for part in kernel.parts]
    match kernel:
        case Linear():
            return fractions(a) @ fractions(b).T
        case Poly():
            return (fractions(a) @ fractions(b).T + Fraction(kernel.c)) ** kernel.degree
        case Sum():
            return sum(parts)
        case Product():
            return np.prod(parts, axis=0)
        case Scaled():
            return Fraction(kernel.weight) * parts[0]
    return fractions(kernel.gram(a, b))


def exact_predictions(kernel, lam, x, t, queries):
    """Solves (K + λI)α + b = t and Σα = 0. A minute λ stands for the limit at 0."""
    count = len(x)
    rows = np.full((count + 1, count + 2), Fraction(1))
    rows[:count, :count] = exact_gram(kernel, x, x) + np.diag([Fraction(lam or 2**-100)] * count)
    rows[:count, -1], rows[-1, -2:] = [Fraction(value) for value in t], Fraction(0)
    for i in range(count + 1):
        pivot = rows[i, i:] / rows[i, i]  # the columns before it are done
        rows[:, i:] -= np.outer(rows[:, i], pivot)
        rows[i, i:] = pivot
    return (exact_gram(kernel, queries, x) @ rows[:-1, -1] + rows[-1, -1]).astype(float)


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
        residuals = t - fit.predict(x)
        np.testing.assert_allclose(lam * fit.alpha, residuals, atol=1e-5)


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
    assert np.isnan(KernelRidge("rbf").leave_one_out([0], problem_on(150, 1))).all()


def test_with_lambda_zero_it_passes_through_the_points():
    x, t = Recipe.usual("sine").draw(10)[0].T
    fit = playground.fit("kernel-ridge", x, t, lam=0)
    np.testing.assert_allclose(fit.predict(x[::-1]), t[::-1], atol=1e-7)
    assert not fit.warnings


@pytest.mark.parametrize("count", [12, 150])
@pytest.mark.parametrize("lam", [0, np.exp(-40)])
def test_with_a_singular_matrix_it_is_least_squares_with_no_warning(count, lam):
    problem, queries = problem_on(count, 1), np.linspace(-1, 2, 20)
    x, t = problem.inputs[:, 0], problem.targets
    fit = playground.fit("kernel-ridge", x, t, kernel="poly(degree=3)", lam=lam)
    expected = np.polyval(np.polyfit(x, t, 3), queries)
    np.testing.assert_allclose(fit.predict(queries), expected, atol=1e-6)
    assert fit.converged and not fit.warnings


def test_coincident_points_get_their_mean():
    fit = playground.fit("kernel-ridge", [0, 0, 1], [1, 3, 5], lam=0)
    np.testing.assert_allclose(fit.predict([0, 1]), [2, 5])
    assert fit.converged and not fit.warnings


def test_the_sigmoid_kernel_stays_finite_where_lambda_cancels_an_eigenvalue():
    problem = problem_on(12, 1)
    x, t = problem.inputs, problem.targets
    least = np.linalg.eigvalsh(KernelCenterer().fit_transform(np.tanh(5 * x @ x.T)))[0]
    fit = playground.fit("kernel-ridge", x, t, kernel="sigmoid(gamma=5)", lam=-least)
    assert np.abs(fit.predict(x + 0.01)).max() < 100
    assert "no inverse" in fit.warnings[0] and "not positive semidefinite" in fit.warnings[1]


def test_many_points_fit_if_the_rank_is_low_and_are_declined_if_not():
    x, t = Recipe.usual("sine").draw(20_000)[0].T
    queries = np.linspace(0, 1, 20)
    found = playground.fit("kernel-ridge", x, t).predict(queries)
    np.testing.assert_allclose(found, np.sin(2 * np.pi * queries), atol=0.05)
    with pytest.raises(PlaygroundError, match="up to 3,000"):
        playground.fit("kernel-ridge", x, t, kernel="sigmoid")


@pytest.mark.parametrize("count", [200, 2000])
@pytest.mark.parametrize("lam", [0, 1e-8, 1e-4, 0.05, 1])
def test_a_draft_is_all_but_the_finished_fit_after_a_long_drag(count, lam):
    problem, model = problem_on(count, 1), KernelRidge(lam=lam)
    draft, queries = model.learn(problem), np.linspace(-1, 2, 100)[:, None]
    for place in np.linspace(0, 1.2, 30):
        problem = replace(problem, inputs=np.vstack([[place], problem.inputs[1:]]))
        draft = model.draft(problem, draft)
    expected = model.learn(problem).predict(queries)
    np.testing.assert_allclose(draft.predict(queries), expected, atol=1e-4)


def test_an_explanation_has_the_largest_terms():
    problem = problem_on(30, 1)
    x, t = problem.inputs, problem.targets
    peer, model = Peer(alpha=0.1, kernel="rbf", gamma=10).fit(x, t), KernelRidge(lam=0.1)
    terms = peer.ridge.dual_coef_ * np.exp(-10 * (x[:, 0] - 0.3) ** 2)
    explanation = KernelRidgeDisplay(model, model.learn(problem), problem).explain(np.array([0.3]))
    assert explanation.rows.tolist() == np.argsort(-np.abs(terms))[:6].tolist()
    np.testing.assert_allclose(explanation.pulls, terms[explanation.rows])
    assert explanation.text.startswith(f"y = {peer.predict([[0.3]])[0]:.4g}")


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("shape", SHAPES)
def test_shifting_the_targets_shifts_the_predictions_and_nothing_else(kernel, shape):
    celsius, model = problem_on(*shape), KernelRidge(kernel)
    kelvin, queries = replace(celsius, targets=celsius.targets + 273.15), queries_for(celsius)
    before, after = model.learn(celsius), model.learn(kelvin)
    np.testing.assert_allclose(after.predict(queries) - 273.15, before.predict(queries), atol=1e-9)
    np.testing.assert_allclose(after.alpha, before.alpha, atol=1e-9)
    assert after.intercept == pytest.approx(before.intercept + 273.15)


def test_on_anscombes_points_it_beats_the_mean():
    x = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
    t = [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]
    experiment = experiment_on(points(np.column_stack([x, t])), "kernel-ridge")
    assert validate(replace(experiment, validation=Validation("loo"))).error < 2.13


YEARS = np.arange(1980.0, 2021)[:, None]
PARABOLA = (YEARS[:, 0] - 2000) ** 2 / 100


@pytest.mark.parametrize("kernel", ["poly", "poly(degree=2, c=1)", "poly(degree=3, c=1)"])
@pytest.mark.parametrize("settings", [{}, {"lam": 1e-6}, {"lam": 0}], ids=str)
@pytest.mark.sampled(3)
def test_a_parabola_over_the_years_equals_exact_fractions(kernel, settings):
    t = np.round(100 * PARABOLA)  # whole numbers keep the fractions short
    fit = playground.fit("kernel-ridge", YEARS, t, kernel=kernel, **settings)
    used, queries = fit.summary()["hyperparameters"], np.vstack([YEARS, [[1970], [2000.5]]])
    expected = exact_predictions(parse_kernel(used["kernel"]), used["lam"], YEARS, t, queries)
    np.testing.assert_allclose(fit.predict(queries), expected, atol=1e-9)
    np.testing.assert_allclose(fit.predict(YEARS), expected[:-2], atol=1e-9)
    assert fit.converged and not fit.warnings


@pytest.mark.parametrize(
    "kernel",
    [
        "linear",
        "poly(degree=3, c=0)",
        "poly(degree=5, c=400)",
        "linear + poly(degree=2, c=1) + 0.5*poly(degree=3, c=2)",
        "linear*poly(degree=2, c=1)",
        "2*(poly(degree=2, c=1) + rbf(gamma=0.02))",
    ],
)
@pytest.mark.parametrize("origin", [[2000], [-1.7e9], [2000, 0], [1e6, -3000]], ids=str)
@pytest.mark.parametrize("lam", [2.0**-16, 4])
@pytest.mark.sampled(2)
def test_far_from_the_origin_fits_and_shortcuts_equal_exact_fractions(kernel, origin, lam):
    rng, model = np.random.default_rng(0), KernelRidge(kernel, lam)
    x, queries = np.split(origin + rng.integers(-160, 160, (18, len(origin))) / 8, [14])
    t = rng.integers(-99, 99, 14) / 32
    problem = Problem(x, t, np.arange(14), np.empty((0, 2)))
    fit, expected = model.learn(problem), exact_predictions(model.kernel, lam, x, t, queries)
    assert fit.converged and not fit.warnings
    assert fit.predict(queries) == pytest.approx(expected, rel=1e-5, abs=1e-5)
    shared = model.predict_for([0, lam, 9], problem, queries)[1]
    assert shared == pytest.approx(expected, rel=1e-5, abs=1e-5)
    (left_out,) = model.leave_one_out([lam], problem)
    for i in np.flatnonzero(np.isfinite(left_out))[:1]:
        (refit,) = exact_predictions(model.kernel, lam, np.delete(x, i, 0), np.delete(t, i), x[[i]])
        assert left_out[i] == pytest.approx(refit, rel=1e-5, abs=1e-5)


@pytest.mark.parametrize("kernel", ["rbf(gamma=0.001)", "poly(degree=3, c=1)*rbf(gamma=1e-9)"])
def test_where_rounding_hides_the_fit_it_says_that_it_failed(kernel):
    fit = playground.fit("kernel-ridge", YEARS, np.sin(YEARS), kernel=kernel, lam=0)
    assert not fit.converged and "failed" in fit.warnings[0]


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("count", [40, 133])
def test_the_summary_gives_back_the_curve(kernel, standardize, count):
    x, t = np.hsplit(numbers_in("motorcycle.csv")[:count], 2)
    fit = playground.fit("kernel-ridge", x, t, kernel=kernel, standardize=standardize)
    found, seen = fit.summary(), (x - x.mean()) / x.std() if standardize else x
    gram = parse_kernel(found["hyperparameters"]["kernel"]).gram(seen, seen)
    np.testing.assert_allclose(
        gram @ found["alpha"] + found["intercept"], fit.predict(x), atol=1e-4
    )


def test_far_from_the_origin_the_summary_gives_the_polynomial():
    fit = playground.fit("kernel-ridge", YEARS, PARABOLA, kernel="poly(degree=2, c=1)", lam=0)
    found = fit.summary()
    own = found["polynomial"]
    terms = ((YEARS[:, None] - own["origin"]) / own["unit"]) ** np.array(own["powers"])
    curve = own["constant"] + terms.prod(axis=2) @ own["coefficients"]
    np.testing.assert_allclose(curve, PARABOLA, atol=1e-12)
    assert found["intercept"] == pytest.approx(2000**2 / 100)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("factor", [0.001, 25.4])
def test_the_inputs_unit_changes_no_prediction(kernel, factor):
    for x, t in (numbers_in("motorcycle.csv").T, (YEARS, PARABOLA)):
        plain, scaled = (
            playground.fit("kernel-ridge", x * f, t, kernel=kernel) for f in (1, factor)
        )
        np.testing.assert_allclose(scaled.predict(x * factor), plain.predict(x), atol=1e-5)


@pytest.mark.parametrize(
    "kernel", ["poly", "poly(degree=2)", "poly(degree=2, c=1)", "poly(degree=4)"]
)
@pytest.mark.parametrize("middle", [0, 300, 2000])
def test_the_default_penalty_lets_a_parabola_through_wherever_it_lies(kernel, middle):
    x = np.arange(-20.0, 21) + middle
    fit = playground.fit("kernel-ridge", x, (x - middle) ** 2, kernel=kernel)
    assert fit.summary()["train_error"] < 0.02 * np.std((x - middle) ** 2)
