"""The kernel models' shortcuts, against plain refitting and plain linear algebra."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.svm import SVC

import playground
from playground.core.data.recipe import Recipe
from playground.kernels import RBF
from playground.models import Problem
from playground.models.perceptron.model import Perceptron
from playground.models.ranker.model import Ranker
from playground.models.svm.model import SVM
from playground.numerics.linalg.shifted import solve_shifted
from playground.numerics.pairs import Pairs, PairTable

QUERIES = np.random.default_rng(0).uniform(-1.2, 1.2, (200, 2))
KERNELS = "linear", "poly(degree=3, c=1)", "rbf(gamma=0.5)", "rbf(gamma=60)"
SWEEPS = [(SVM, [30, 0.01, 1, 1000]), (Perceptron, [1, 12, 3])]


def problem_on(name, count):
    x, y = Recipe(name, count, 0.3).draw(count)
    return Problem(x, y, np.arange(count), np.empty((0, 2)), classes=tuple("ABC"))


def without(problem, i):
    kept = {name: np.delete(getattr(problem, name), i, 0) for name in ("inputs", "targets", "ids")}
    return replace(problem, **kept)


def assert_equal_where_given(found, expected, share):
    given = ~np.isnan(found)
    assert given.mean() >= share
    np.testing.assert_array_equal(found[given], np.array(expected)[given])


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("name", ["moons", "blobs"])
@pytest.mark.parametrize(("kind", "values"), SWEEPS)
def test_a_sweep_predicts_what_each_plain_fit_does(kind, values, name, kernel):
    problem = problem_on(name, 91)
    plain = [kind(kernel, value).learn(problem).predict(QUERIES) for value in values]
    assert_equal_where_given(kind(kernel).predict_for(values, problem, QUERIES), plain, 0.9)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("name", "count"), [("moons", 22), ("blobs", 17)])
@pytest.mark.parametrize(("kind", "values"), SWEEPS)
def test_leaving_one_out_equals_refitting(kind, values, name, count, kernel):
    problem = problem_on(name, count)
    plain = [
        [model.learn(without(problem, i)).predict(problem.inputs[[i]])[0] for i in range(count)]
        for model in (kind(kernel, value) for value in values)
    ]
    found = kind(kernel).leave_one_out(values, problem)
    assert_equal_where_given(found, plain, 0.8 if kind is SVM else 0.1)


@pytest.mark.parametrize("name", ["moons", "blobs"])
def test_folds_that_swap_one_row_and_have_their_own_scales_predict_as_plain_fits_do(name):
    folds = [without(problem_on(name, 31), i) for i in range(8)]
    folds = [replace(fold, inputs=fold.inputs / fold.inputs.std(axis=0)) for fold in folds]
    cs = [100, 0.01, 1]
    plain = [[SVM(RBF(1.0), c).learn(fold).predict(QUERIES) for c in cs] for fold in folds]
    found = SVM(RBF(1.0)).predict_for_each(cs, folds, [QUERIES] * 8)
    assert_equal_where_given(np.array(found), plain, 0.99)


def test_an_invalid_kernel_gets_no_other_start():
    model, problem = SVM("sigmoid"), problem_on("moons", 20)
    assert np.isnan(model.predict_for([1, 2], problem, QUERIES)).all()
    assert np.isnan(model.leave_one_out([1, 2], problem)).all()


@pytest.mark.parametrize("kernel", ["linear", "rbf(gamma=0.001)"])
def test_on_digits_few_steps_reach_libsvms_answer(kernel):
    x, y = load_digits(n_class=4, return_X_y=True)
    problem = Problem(x, y, np.arange(len(x)), np.empty((0, 2)))
    fit = SVM(kernel).learn(problem)
    peer = SVC(kernel=kernel.split("(")[0], gamma=0.001, tol=1e-9).fit(x, y)
    np.testing.assert_allclose(fit.scores(x).T, peer.decision_function(x), atol=1e-5)
    assert max(len(machine.steps) for machine in fit.machines) < 80


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_rankers_sweep_scores_as_each_plain_fit_does(kernel):
    problem, lams = problem_on("blobs", 60), [1e-5, 1, 1e-3]
    for lam, found in zip(lams, Ranker(kernel).predict_for(lams, problem, QUERIES), strict=True):
        plain = Ranker(kernel, lam).learn(problem).predict(QUERIES)
        np.testing.assert_allclose(found, plain, atol=1e-5 * np.ptp(plain))


@pytest.mark.parametrize("lam", [1e-2, 1e-5])
def test_a_rankers_draft_on_many_points_is_the_fit_even_far_from_them(lam):
    model, problem = Ranker(RBF(2.0), lam), problem_on("blobs", 1100)
    moved = replace(problem, inputs=np.vstack([[1.5, 1.5], problem.inputs[1:]]))
    draft, exact = model.draft(moved, model.learn(problem)), model.learn(moved)
    assert len(draft.terms[0]) < 200 or lam < 1e-2
    far = 2 * QUERIES
    np.testing.assert_allclose(draft.predict(far), exact.predict(far), atol=0.005)


def test_a_table_of_pairs_has_the_same_sums():
    grades, f, v = np.random.default_rng(0).integers(0, 5, (3, 40)).astype(float)
    table, runs = PairTable(grades, f, 1.0), Pairs(grades, f, 1.0)
    np.testing.assert_array_equal(table.below(v), runs.below(v))
    np.testing.assert_array_equal(table.above(v), runs.above(v))


@pytest.mark.parametrize("lam", [1, 1e-7])
def test_tiles_and_blocks_give_the_whole_matrix_and_its_solution(lam):
    x = np.random.default_rng(0).normal(size=(700, 2))
    gram = RBF(0.5).matrix(x)
    np.testing.assert_array_equal(gram, RBF(0.5).gram(x, x))
    expected = np.linalg.solve(gram + lam * np.eye(700), np.sin(x))
    np.testing.assert_allclose(
        gram @ solve_shifted(gram, lam, np.sin(x)), gram @ expected, atol=1e-7
    )


def test_kernel_ridge_solves_its_equation_on_a_wide_table_of_over_3000_rows():
    x = np.random.default_rng(0).normal(size=(3001, 10))
    fit = playground.fit("kernel-ridge", x, x[:, 0], kernel="rbf(gamma=0.1)", lam=0.5)
    alpha = np.array(fit.summary()["alpha"])
    np.testing.assert_allclose(fit.predict(x[:50]) + 0.5 * alpha[:50], x[:50, 0], atol=1e-9)
