"""The SVM against hand-worked cases, the optimality conditions and libsvm."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

import playground
from playground import models
from playground.core.arrays import grid_nodes
from playground.core.data.recipe import Recipe
from playground.core.errors import PlaygroundError
from playground.core.marks import View
from playground.core.progress import Cancelled, watched_by
from playground.engine.evaluate import evaluate
from playground.kernels import parse_kernel
from playground.models import Problem, Threshold, model_named
from playground.models.svm.algorithm import bias, bounds
from playground.models.svm.display import SVMDisplay
from playground.models.svm.guesses import guesses
from playground.models.svm.machine import class_pairs_of
from playground.models.svm.model import SVM
from playground.numerics import gram_rows, quadratic
from tests.support import display_of, experiment_on, numbers_in, points, said, with_role

KERNELS = {
    "linear": {"kernel": "linear"},
    "poly(degree=3, c=1)": {"kernel": "poly", "gamma": 1, "coef0": 1},
    "rbf(gamma=10)": {"gamma": 10},
}
VIEW = View((-2, 2, -2, 2), 200, 200)
QUERIES = np.random.default_rng(0).uniform(-1, 1, (300, 2))


def problem_on(x, y, ids=None):
    ids = np.arange(len(x)) if ids is None else ids
    return Problem(x, np.asarray(y), ids, np.empty((0, 2)), classes=tuple("ABCDEFGHIJKL"))


def finished(model, problem):
    run = model.run(problem)
    return run.at(run.last)


def shown(fit):
    return SVMDisplay(SVM(), fit, fit.problem)


def drawn(name, count, noise=0.2):
    return Recipe(name, count, noise).draw(count)


def ends_of(marks):
    xy = np.concatenate([mark.xy for mark in with_role(marks, "slack")])
    return xy[0::3], xy[1::3]


def test_the_published_figures_on_ripleys_data():
    train, test = numbers_in("ripley_train.csv"), numbers_in("ripley_test.csv")
    fit = playground.fit("svm", train[:, :2], train[:, 2], kernel="rbf(gamma=2)", c=10)
    figures = fit.summary()
    assert (figures["train_error"], figures["n_support"]) == (0.104, 80)
    assert np.mean(fit.predict(test[:, :2]) != test[:, 2]) == 0.101


def test_a_margin_that_can_be_worked_by_hand():
    data = points([[0, 0], [-1, -3], [3, 4], [6, 5]], [0, 0, 1, 1])
    display = display_of(experiment_on(data, "svm", kernel="linear", c=10))
    fit = display.fit
    assert "w = (0.24, 0.32), b = −1. The margin is 2/‖w‖ = 5 wide." in str(display.details())
    assert display.flagged()["support"].tolist() == [0, 2]
    np.testing.assert_allclose(fit.scores(np.array([[3.0, 4], [6, 8]])), [[-1, -3], [1, 3]])


def test_the_summary_gives_w_and_b_in_the_datas_units():
    x, y = drawn("moons", 60)
    x = x * [100, 0.1] + [2000, 3]
    fit = playground.fit("svm", x, y, kernel="linear", standardize=True)
    (machine,) = fit.summary()["machines"]
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    expected = SVC(kernel="linear", tol=1e-9).fit(z, y).decision_function(z)
    np.testing.assert_allclose(x @ machine["w"] + machine["b"], expected, atol=1e-4)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("c", [0.01, 1, 100])
@pytest.mark.parametrize(("name", "count"), [("moons", 300), ("blobs", 91)])
def test_its_scores_are_those_of_libsvm(kernel, c, name, count):
    x, y = drawn(name, count)
    fit = finished(SVM(kernel, c), problem_on(x, y))
    peer = SVC(C=c, tol=1e-9, break_ties=True, **KERNELS[kernel]).fit(x, y)
    scores = fit.scores(QUERIES)
    ours = scores[1] if len(scores) == 2 else scores.T
    np.testing.assert_allclose(ours, peer.decision_function(QUERIES), atol=2e-3, rtol=2e-3)
    np.testing.assert_array_equal(fit.predict(QUERIES), peer.predict(QUERIES))
    np.testing.assert_array_equal(fit.predict(x), peer.predict(x))
    assert shown(fit).flagged()["support"].tolist() == sorted(peer.support_)


def test_twelve_classes_in_many_dimensions_agree_with_libsvm():
    rng = np.random.default_rng(0)
    y = np.arange(600) % 12
    x = rng.normal(size=(12, 20))[y] + 1.5 * rng.normal(size=(600, 20))
    fit = playground.fit("svm", x[:400], y[:400], kernel="rbf(gamma=0.02)")
    peer = SVC(gamma=0.02, tol=1e-9, break_ties=True).fit(x[:400], y[:400])
    np.testing.assert_array_equal(fit.predict(x), peer.predict(x))


def test_too_many_classes_are_declined():
    with pytest.raises(PlaygroundError, match="up to 200 classes"):
        playground.fit("svm", np.arange(201.0), np.arange(201))


@given(
    st.lists(st.tuples(st.integers(-4, 4), st.integers(-4, 4), st.integers(0, 1)), max_size=25),
    st.sampled_from(list(KERNELS)),
    st.sampled_from([0.01, 1, 1000]),
)
def test_the_primal_and_dual_objectives_meet(rows, kernel, c):
    table = np.array([(-3, 1, 0), (3, 2, 1), *rows])
    x, y = table[:, :2] / 4, 2 * table[:, 2] - 1
    fit = finished(SVM(kernel, c), problem_on(x, table[:, 2]))
    (machine,) = fit.machines
    alpha, sums = machine.beta * y, parse_kernel(kernel).gram(x, x) @ machine.beta
    assert fit.converged and alpha.min() >= 0 and alpha.max() <= c
    assert abs(alpha @ y) < 1e-9 * c
    half = machine.beta @ sums / 2
    primal = half + c * np.maximum(0, 1 - y * (sums + machine.function.bias)).sum()
    assert primal == pytest.approx(alpha.sum() - half, abs=2e-6 * c * len(x))


def test_a_sweep_over_c_on_bootstrap_samples_agrees_with_libsvm():
    """Twins leave the Newton step flat directions, along which its slope is only rounding."""
    (x, y), cs = drawn("moons", 30, 0.3), np.logspace(-2, 3, 11).tolist()
    for seed in range(8, 24, 2):
        rows = np.random.default_rng(seed).integers(30, size=30)
        found = SVM().predict_for(cs, problem_on(x[rows], y[rows]), QUERIES)[-1]
        peer = SVC(C=cs[-1], gamma=10, tol=1e-9).fit(x[rows], y[rows])
        np.testing.assert_array_equal(found, peer.predict(QUERIES))


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("name", ["moons", "blobs"])
def test_resamples_that_are_solved_together_agree_with_libsvm(kernel, name):
    (x, y), cs, rng = drawn(name, 70, 0.3), [0.03, 1, 50], np.random.default_rng(0)
    samples = [np.arange(70), np.arange(20, 70), *rng.integers(70, size=(3, 70))]
    problems = [problem_on(x[rows], y[rows], rows) for rows in samples]
    found = np.array(SVM(kernel).predict_for_each(cs, problems, [QUERIES] * 5))
    peers = [SVC(C=c, tol=1e-9, break_ties=True, **KERNELS[kernel]) for c in cs]
    expected = [[peer.fit(x[r], y[r]).predict(QUERIES) for peer in peers] for r in samples]
    sure = ~np.isnan(found)
    assert sure.mean() > 0.99
    np.testing.assert_array_equal(found[sure], np.array(expected)[sure])


def test_a_guess_meets_the_constraints_and_is_all_but_optimal():
    (x, y), cs = drawn("blobs", 90, 0.3), [0.1, 1, 1000]
    gram = gram_rows.GramRows(SVM().kernel, x)
    found = guesses({pair: gram.among(pair.rows) for pair in class_pairs_of(y)}, cs)
    assert len(found) == 3
    for pair, (*betas, hard) in found.items():
        assert hard is None
        for c, beta in zip(cs, betas, strict=False):
            peer = SVC(C=c, gamma=10, tol=1e-9).fit(x[pair.rows], pair.y)
            assert abs(beta.sum()) < 1e-12 and np.all(np.abs(beta * pair.y - c / 2) <= c / 2)
            sums = SVM().kernel.gram(x[pair.rows], x[pair.rows]) @ beta
            np.testing.assert_allclose(
                sums + peer.intercept_, peer.decision_function(x[pair.rows]), atol=0.03
            )


def test_a_weight_that_is_only_rounding_does_not_fix_the_bias():
    """With every α at a bound, b is the middle of its range, however the solver got there."""
    y, g = np.array([1.0, -1, 1, -1]), np.array([0.9, 0.1, 0.2, 0.6])
    for left_over in (0, 1e-16):
        assert bias(*bounds(y, 1), np.array([1, -1, left_over, 0]), g) == pytest.approx(0.4)


def test_each_step_raises_the_dual_objective_and_rings_the_pair_that_moved():
    x, y = drawn("moons", 60)
    run, gram = SVM(c=10).run(problem_on(x, y)), SVM().kernel.gram(x, x)
    fits = [run.at(step) for step in range(run.last + 1)]
    betas = np.array([fit.machines[0].beta for fit in fits])
    objective = np.abs(betas).sum(axis=1) - ((betas @ gram) * betas).sum(axis=1) / 2
    assert not betas[0].any() and np.all(np.diff(objective) > -1e-12)
    for fit, change in zip(fits[1:-1], np.diff(betas, axis=0), strict=False):
        if "ringed" in shown(fit).caption():
            assert sorted(shown(fit).flagged()["pair"]) == np.flatnonzero(change).tolist()
    assert "ringed" in shown(fits[1]).caption() and "Done" in shown(fits[-1]).caption()


def test_the_polynomial_kernel_on_two_points_far_from_the_origin():
    x = [[1, 100_000], [2, 100_000]]
    fit = playground.fit("svm", x, [0, 1], kernel="poly(degree=3, c=1)")
    assert fit.converged and fit.predict(x).tolist() == [0, 1]


def test_where_rounding_swamps_the_margin_it_stops_and_says_so():
    data = points([[1, 100_000], [2, 100_000], [3, 100_000], [2, 100_000]], [0, 1, 0, 0])
    report = evaluate(experiment_on(data, "svm", kernel="poly(degree=3, c=1)"))
    assert not report.trained.fit.converged and report.trained.learned.run.last < 100
    assert "did not converge" in said(report)


def test_out_of_steps_it_says_so(monkeypatch):
    monkeypatch.setattr(quadratic, "most_steps", lambda count: 20)
    fit = playground.fit("svm", *drawn("moons", 100))
    assert not fit.converged and "had not converged" in fit.warnings[0]


def test_it_can_be_cancelled_halfway():
    def cancel(done):
        if done and done > 0.1:
            raise Cancelled

    with pytest.raises(Cancelled), watched_by(cancel):
        playground.fit("svm", *drawn("moons", 300), c=100)


def test_the_sigmoid_kernel_gets_a_warning_only_where_it_is_indefinite():
    fit = playground.fit("svm", *drawn("rings", 150), kernel="sigmoid(gamma=5, c=1)", c=1000)
    assert "not positive semidefinite" in fit.warnings[-1]
    assert not playground.fit("svm", [[-1, 0], [1, 0]], [0, 1], kernel="sigmoid").warnings


def test_memory_is_bounded_by_the_caches_and_they_change_no_result(monkeypatch):
    problem = problem_on(*drawn("moons", 3000, 0.13))
    expected = finished(SVM(), problem).machines[0].beta
    monkeypatch.setattr(gram_rows, "_MOST_CACHED", 30_000)
    tracemalloc.start()
    fit = finished(SVM(), problem)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 3000**2 / 10
    np.testing.assert_array_equal(fit.machines[0].beta, expected)


def test_linear_slack_runs_along_w_and_is_xi_over_its_length():
    x, y = drawn("moons", 80)
    peer = SVC(kernel="linear", tol=1e-9).fit(x, y)
    (w,), xi = peer.coef_, 1 - (2 * y - 1) * peer.decision_function(x)
    zoomed = View((0, 0.1, 0, 0.1), 50, 50)
    starts, ends = ends_of(shown(finished(SVM("linear"), problem_on(x, y))).marks(zoomed))
    rows = [i for label in (0, 1) for i in np.flatnonzero((xi > 1e-3) & (y == label))]
    np.testing.assert_array_equal(starts, x[rows])
    expected = ((2 * y - 1) * xi)[rows, None] * w / (w @ w)
    np.testing.assert_allclose(ends - starts, expected, atol=1e-5)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("name", ["moons", "blobs"])
def test_margins_are_where_libsvm_has_them_and_slack_takes_the_shortest_way_there(kernel, name):
    x, y = drawn(name, 90, 0.25)
    peer = SVC(C=5, tol=1e-9, decision_function_shape="ovo", **KERNELS[kernel]).fit(x, y)

    def lead(xy, own):
        f = peer.decision_function(xy)
        if name == "moons":
            return f if own else -f
        return (f[:, [[0, 1], [0, 2], [1, 2]][own]] * [[1, 1], [-1, 1], [-1, -1]][own]).min(axis=1)

    marks = shown(finished(SVM(kernel, 5), problem_on(x, y))).marks(VIEW)
    for margin, slack in zip(with_role(marks, "margin"), with_role(marks, "slack"), strict=True):
        own, line, (starts, ends) = margin.group, margin.xy, ends_of([slack])
        line = line[~np.isnan(line[:, 0])]
        np.testing.assert_allclose(lead(np.vstack([line, ends]), own), 1, atol=0.06)
        np.testing.assert_array_equal(starts, x[(y == own) & (lead(x, own) < 0.999)])
        nearest = np.linalg.norm(starts[:, None] - line, axis=2).min(axis=1)
        assert np.all(np.linalg.norm(ends - starts, axis=1) <= nearest + 1e-5)


def test_with_w_zero_no_line_is_drawn_through_rounding():
    x = np.array([[-1, 0], [1, 0], [0, 1], [0, -1], [0.1, 0.2]]) * 0.7 + 0.1
    fit = finished(SVM("linear"), problem_on(x, [0, 0, 0, 0, 1]))
    assert "There is no margin" in str(shown(fit).details())
    assert not any(len(mark.xy) for mark in shown(fit).marks(VIEW))
    assert not fit.regions(VIEW.xs, VIEW.ys).any()


def test_regions_follow_a_threshold():
    fit = finished(SVM(), problem_on(*drawn("moons", 60)))
    f = fit.scores(grid_nodes(VIEW.xs, VIEW.ys))[1]
    moved = replace(fit, threshold=Threshold(1, 0.5))
    np.testing.assert_array_equal(moved.regions(VIEW.xs, VIEW.ys).ravel(), f >= 0.5)


def test_an_explanation_has_the_largest_terms():
    x, y = drawn("moons", 60)
    peer, query = SVC(gamma=10, tol=1e-9).fit(x, y), np.array([0.4, -0.2])
    terms = peer.dual_coef_[0] * np.exp(-10 * np.square(x[peer.support_] - query).sum(axis=1))
    top = np.argsort(-np.abs(terms))[:6]
    explanation = shown(finished(SVM(), problem_on(x, y))).explain(query)
    assert explanation.rows.tolist() == peer.support_[top].tolist()
    np.testing.assert_allclose(explanation.pulls, terms[top], atol=1e-5)
    assert f"f = {peer.decision_function([query])[0]:.3g}" in explanation.text


def edited(x, y, support):
    """Problems that follow one another as a user moves, adds, erases and relabels."""
    ids = np.arange(len(x))
    for _ in range(5):
        x = x.copy()
        x[support[0]] += 0.1
        yield problem_on(x, y)
    kept = np.delete(ids, support[1:9])
    yield problem_on(x[kept], y[kept], kept)
    yield problem_on(x, np.where(ids == support[10], y[support[10]] == 0, y))
    yield problem_on(1.1 * x, y)


@pytest.mark.parametrize("model", ["svm", "mkl"])
@pytest.mark.parametrize("name", ["moons", "blobs"])
def test_drafts_stay_close_to_the_finished_fit_and_agree_with_themselves(model, name):
    (x, y), model = drawn(name, 300), model_named(model)()
    draft = finished(model, problem_on(x, y))
    steps = [(model, problem) for problem in edited(x, y, shown(draft).flagged()["support"])]
    changed = replace(model, c=3), model.updated({"gamma": 5})
    for now, problem in steps + [(other, problem_on(x, y)) for other in changed]:
        draft, exact = now.draft(problem, draft), finished(now, problem)
        for ours, theirs in zip(draft.decisions(QUERIES), exact.decisions(QUERIES), strict=True):
            np.testing.assert_allclose(ours, theirs, atol=0.03)
        afresh = draft.scores(problem.inputs[::-1])[:, ::-1]
        np.testing.assert_allclose(draft.scores(problem.inputs), afresh, atol=1e-9)


def test_there_is_no_draft_when_the_classes_change():
    x, y = drawn("blobs", 30)
    assert SVM().draft(problem_on(x, y % 2), finished(SVM(), problem_on(x, y))) is None


@pytest.mark.parametrize("name", ["svm", "mkl", "perceptron", "kernel-ridge"])
def test_on_strings_a_kernel_model_does_what_it_does_on_their_features(name):
    rng = np.random.default_rng(0)
    words = np.array(["".join(rng.choice(list("abc"), 9)) for _ in range(270)], object)
    counts = np.array([[word.count(letter) for letter in "abc"] for word in words], float)
    y = (counts[:, 0] + rng.normal(size=270) > 3).astype(int)
    y = y * 1.0 if name == "kernel-ridge" else y
    found = []
    for kernel, x in (("spectrum(n=1)", words), ("linear", counts)):
        model = model_named(name)(kernel=kernel)
        problem = problem_on(x[:260], y[:260])
        fit = model.learn(problem)
        for _ in range(2 * model.offers(models.WarmStart)):
            problem = problem_on(x[:262], y[:262])
            fit = model.draft(problem, fit) or model.learn(problem)
        explain = models.display_of(model)(model, fit, problem).explain
        pulls = explain(x[-1]).pulls
        np.testing.assert_array_equal(explain(x[-1:].reshape(x.shape[1:])).pulls, pulls)
        found.append(fit.predict(x) if name == "kernel-ridge" else fit.scores(x))
    np.testing.assert_allclose(*found, atol=1e-6)
