"""Multiple kernel learning against a search over the weights with libsvm."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics.pairwise import linear_kernel, polynomial_kernel, rbf_kernel
from sklearn.preprocessing import KernelCenterer
from sklearn.svm import SVC

import playground
from playground.core.data.recipe import Recipe
from playground.core.marks import Bars
from playground.engine.evaluate import evaluate
from playground.engine.validation.sweep import sweep
from playground.models import Problem
from playground.models.mkl import algorithm
from playground.models.mkl.display import MKLDisplay
from playground.models.mkl.model import MKL
from tests.support import experiment_on, points, sample

QUERIES = np.random.default_rng(0).uniform(-1, 1, (200, 2))


def drawn(name, count=60):
    return Recipe.usual(name).draw(count)


def run_of(model, x, y):
    return model.run(Problem(x, y, np.arange(len(x)), np.empty((0, 2)), classes=("A", "B", "C")))


def mixed(mu, queries, x):
    """The default kernels, centred by scikit-learn, each over the mean of its diagonal."""
    kernels = (
        linear_kernel,
        lambda a, b: polynomial_kernel(a, b, 2, 1, 1),
        lambda a, b: rbf_kernel(a, b, 10),
    )
    queries, x, terms = queries - x.mean(axis=0), x - x.mean(axis=0), []
    for k in kernels:
        centre = KernelCenterer().fit(k(x, x)).transform
        terms.append(centre(k(queries, x)) / centre(k(x, x)).diagonal().mean())
    return np.tensordot(mu, terms, 1)


def objective(gram, y):
    total = 0
    for pair in combinations(np.unique(y), 2):
        rows = np.flatnonzero(np.isin(y, pair))
        peer = SVC(kernel="precomputed", tol=1e-8).fit(gram[np.ix_(rows, rows)], y[rows])
        (beta,), support = peer.dual_coef_, rows[peer.support_]
        total += np.abs(beta).sum() - beta @ gram[np.ix_(support, support)] @ beta / 2
    return total


@pytest.mark.parametrize("name", ["moons", "blobs"])
def test_no_weights_give_a_lower_objective_and_it_is_the_svm_of_its_weights(name):
    x, y = drawn(name)
    fit = playground.fit("mkl", x, y, kernel="linear + poly(degree=2, c=1) + rbf(gamma=10)")
    mu = np.array(fit.summary()["kernel_weights"])
    assert fit.converged and mu.min() >= 0 and mu.sum() == pytest.approx(1, abs=1e-12)
    assert np.count_nonzero(mu) > 1
    grid = [np.array([i, j, 4 - i - j]) / 4 for i in range(5) for j in range(5 - i)]
    others = grid + [0.98 * mu + 0.02 * corner for corner in np.eye(3)]
    least = min(objective(mixed(other, x, x), y) for other in others)
    assert objective(mixed(mu, x, x), y) < least
    peer = SVC(kernel="precomputed", tol=1e-8, break_ties=True).fit(mixed(mu, x, x), y)
    np.testing.assert_array_equal(fit.predict(QUERIES), peer.predict(mixed(mu, QUERIES, x)))


def test_it_starts_from_the_even_mix_and_each_step_lowers_the_objective_that_it_states():
    x, y = drawn("moons")
    run = run_of(MKL(), x, y)
    fits = [run.at(step) for step in range(run.last + 1)]
    np.testing.assert_allclose(fits[0].stage.mu, 1 / 3)
    stated = [fit.stage.objective for fit in fits]
    assert len(stated) > 2 and np.all(np.diff(stated) < 0)
    np.testing.assert_allclose(stated, [objective(mixed(f.stage.mu, x, x), y) for f in fits], 1e-6)


@pytest.mark.parametrize("name", ["moons", "blobs"])
def test_a_sweep_predicts_what_fits_from_the_even_mix_do(name):
    (x, y), rng = drawn(name), np.random.default_rng(0)
    samples = [np.arange(60), rng.integers(60, size=60)]
    problems = [Problem(x[rows], y[rows], rows, np.empty((0, 2))) for rows in samples]
    # The polynomial has no weight at first, and gains some when it is the only curved term.
    kernels = [f"linear + poly(degree={d}, c=1) + rbf(gamma=10)" for d in (2, 4, 1)]
    kernels += [f"linear + poly(degree={d}, c=1) + rbf(gamma=0.01)" for d in (1, 6, 3)]
    models = [*map(MKL, kernels), MKL(kernels[-1], 30), MKL(kernels[0], 0.1)]
    found = np.array(models[0].predict_along(models, problems, [QUERIES] * 2))
    plain = [[model.learn(problem).predict(QUERIES) for model in models] for problem in problems]
    sure = ~np.isnan(found)
    assert sure.mean() > 0.99
    np.testing.assert_array_equal(found[sure], np.array(plain)[sure])


def test_a_chart_leaves_out_only_the_settings_that_overflow():
    x, y = drawn("moons", 20)
    experiment = experiment_on(points(x * 1e10, y), "mkl", kernel="linear + poly(degree=2, c=1)")
    with np.errstate(all="ignore"):
        *_, last = sweep(experiment, "kernel.2.degree", [1, 2, 13])
    assert np.isnan(last.curves["train"]).tolist() == [False, False, True]


def test_on_rings_a_line_gets_no_weight():
    fit = playground.fit("mkl", *drawn("rings"), kernel="linear + rbf(gamma=5)")
    assert fit.summary()["kernel_weights"] == [0, 1]


def test_typed_multiples_and_a_kernels_size_change_nothing():
    x, y = drawn("moons")
    expected = playground.fit("mkl", x, y, kernel="linear + rbf(gamma=10)").summary()
    for kernel, unit in (
        ("500*linear + 0.01*rbf(gamma=10)", 1),
        ("2*(linear + rbf(gamma=10))", 1),
        ("linear + rbf(gamma=1e-7)", 1e4),
    ):
        found = playground.fit("mkl", x * unit, y, kernel=kernel).summary()
        assert found["kernel_weights"] == pytest.approx(expected["kernel_weights"], abs=1e-4)


def test_the_bars_name_the_kernels_as_the_formulas_do():
    model = MKL("linear + 3*rbf(gamma=10)")
    run = run_of(model, *drawn("moons"))
    fit = run.at(run.last)
    details = MKLDisplay(model, fit, fit.problem).details()
    (bars,) = [detail for detail in details if isinstance(detail, Bars)]
    assert bars.rows == tuple(zip(["k₁ linear", "k₂ rbf(gamma=10)"], fit.stage.mu, strict=True))
    assert "multiples have no effect" in str(details)
    assert MKLDisplay.formulas(model)[-1].startswith(r"k_{2}(x, z) = \exp")
    assert MKL("linear*rbf + linear").labels() == ["k₁,k₂ linear*rbf(gamma=10)", "k₃ linear"]


def test_one_kernel_is_a_plain_svm_with_a_hint():
    x, y = drawn("moons")
    fit = playground.fit("mkl", x, y, kernel="rbf(gamma=3)")
    assert fit.converged and "add another" in fit.warnings[0]
    assert fit.summary()["kernel_weights"] == [1]
    peer = SVC(gamma=3, C=1 / (1 - rbf_kernel(x, gamma=3).mean())).fit(x, y)
    np.testing.assert_array_equal(fit.predict(QUERIES), peer.predict(QUERIES))


def test_its_rivals_are_each_kernel_and_the_even_mix_at_the_same_scale():
    x, y = drawn("moons")
    rivals = MKL(c=5).rivals()
    assert [label for label, _ in rivals] == [*MKL().labels(), "Even mix"]
    for (_, rival), mu in zip(rivals, [*np.eye(3), np.full(3, 1 / 3)], strict=True):
        fit = run_of(rival, x, y).at(0)
        peer = SVC(C=5, kernel="precomputed", tol=1e-8).fit(mixed(mu, x, x), y)
        expected = peer.decision_function(mixed(mu, QUERIES, x))
        np.testing.assert_allclose(fit.scores(QUERIES)[1], expected, atol=1e-3)
        assert fit.converged and not fit.warnings


def test_out_of_steps_it_says_so(monkeypatch):
    monkeypatch.setattr(algorithm, "MOST_STEPS", 1)
    fit = playground.fit("mkl", *drawn("moons"))
    assert not fit.converged and "weights had not converged" in fit.warnings[0]


def test_on_penguins_the_linear_rival_is_as_good_as_the_linear_svm():
    data = sample("penguins").dataset()
    experiment = experiment_on(data, "mkl")
    rival = dict(experiment.model.rivals())["k₁ linear"]
    alone = evaluate(replace(experiment, model=rival)).error("train")
    svm = evaluate(experiment_on(data, "svm", kernel="linear")).error("train")
    assert alone < 0.05 and alone == pytest.approx(svm, abs=0.01)


@pytest.mark.parametrize("name", ["moons", "blobs"])
def test_shifting_the_inputs_changes_neither_the_weights_nor_the_rivals(name):
    x, y = drawn(name)
    found = []
    for shift in ([0, 0], [2000, -45]):
        experiment = experiment_on(points(x + shift, y), "mkl")
        field = [experiment.model, *dict(experiment.model.rivals()).values()]
        fits = [evaluate(replace(experiment, model=model)).require().fit for model in field]
        found.append([fits[0].stage.mu, *(fit.scores(QUERIES + shift) for fit in fits)])
    for here, there in zip(*found, strict=True):
        np.testing.assert_allclose(here, there, atol=1e-4)


def test_the_scales_of_many_points_are_their_variances_in_feature_space():
    x, y = drawn("moons", 700)
    found = playground.fit("mkl", x + 7, y, kernel="linear + rbf(gamma=3)").summary()
    expected = [x.var(axis=0).sum(), 1 - rbf_kernel(x, gamma=3).mean()]
    assert found["kernel_scales"] == pytest.approx(expected, rel=1e-10)
