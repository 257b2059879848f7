"""The ranker and its error, against explicit lists of pairs."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from sklearn.svm import LinearSVC

import playground
from playground.core.data.dataset import Dataset
from playground.core.data.targets import graded, hills
from playground.core.marks import View
from playground.core.task import Task
from playground.engine import edits
from playground.engine.charts import charts_for
from playground.engine.charts.errors.learning_curve import learning_curve
from playground.engine.edits import point_edits
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Validation
from playground.engine.headlines import headlines
from playground.engine.training import learn
from playground.engine.validation.cross_validation import Folding, validate
from playground.models.ranker.model import Ranker
from playground.numerics.pairs import Pairs, pair_error
from tests.support import experiment_on, said, with_role, with_test_rows

RNG = np.random.default_rng(0)
X = RNG.uniform(-1, 1, (40, 2))
GRADES = np.round(X[:, 0] - X[:, 1] ** 2 + RNG.normal(0, 0.3, 40), 1)


def listed(grades):
    return np.nonzero(np.subtract.outer(grades, grades) > 0)


def wrong(scores, grades):
    i, j = listed(grades)
    return scores[i] <= scores[j]


def ranking(x=X, grades=GRADES, **changes):
    return experiment_on(graded(Dataset.of(np.column_stack([x, grades]))), Ranker, **changes)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(*[st.integers(-6, 6)] * 3), min_size=1, max_size=25), st.integers(0, 2))
def test_sums_over_pairs_are_those_of_the_list(rows, margin):
    grades, f, v = np.array(rows, float).T
    short = (np.subtract.outer(grades, grades) > 0) & (np.subtract.outer(f, f) <= margin)
    pairs = Pairs(grades, f, margin)
    np.testing.assert_array_equal(pairs.below(v), short @ v)
    np.testing.assert_array_equal(pairs.above(v), v @ short)
    mistakes = wrong(f, grades)
    np.testing.assert_equal(pair_error(f, grades), mistakes.mean() if len(mistakes) else np.nan)


@pytest.mark.parametrize("lam", [1e-4, 0.1, 10])
def test_with_the_linear_kernel_it_is_an_svm_on_the_differences(lam):
    i, j = listed(GRADES)
    both, signs = np.vstack([X[i] - X[j], X[j] - X[i]]), np.repeat([1, -1], len(i))
    peer = LinearSVC(C=1 / (2 * lam * len(i)), fit_intercept=False, dual=False, tol=1e-12)
    fit = playground.fit("ranker", X, GRADES, kernel="linear", lam=lam)
    w = fit.predict(np.eye(2)) - fit.predict([0, 0])
    assert w == pytest.approx(peer.fit(both, signs).coef_[0], rel=1e-5)


def test_it_minimises_the_objective_over_the_listed_pairs():
    (i, j), K = listed(GRADES), np.exp(-3 * np.square(X[:, None] - X).sum(axis=2))
    L = np.linalg.cholesky(K)
    D = L[i] - L[j]

    def objective(w):
        short = np.maximum(0, 1 - D @ w)
        return np.mean(short**2) + 0.005 * w @ w, -2 * short @ D / len(D) + 0.01 * w

    best = minimize(objective, np.zeros(40), jac=True, tol=1e-12)
    fit = playground.fit("ranker", X, GRADES, kernel="rbf(gamma=3)", lam=0.01)
    found = fit.summary()
    assert fit.predict(X) == pytest.approx((L - L.mean(axis=0)) @ best.x, abs=1e-5)
    assert K @ found["alpha"] + found["intercept"] == pytest.approx(fit.predict(X), abs=1e-8)
    assert (found["objective"], found["pairs"]) == (pytest.approx(best.fun), len(i))
    assert found["train_error"] == pytest.approx(wrong(fit.predict(X), GRADES).mean())


def test_only_the_order_of_the_grades_counts():
    plain, bent = (playground.fit("ranker", X, g).predict(X) for g in (GRADES, 1e9 + 9**GRADES))
    np.testing.assert_array_equal(plain, bent)


def test_a_tie_in_score_is_wrong():
    assert playground.fit("ranker", np.ones((4, 2)), [1, 2, 3, 4]).summary()["train_error"] == 1
    twins = playground.fit("ranker", [0, 0, 1], [1, 2, 3], kernel="linear")
    assert twins.summary()["train_error"] == pytest.approx(1 / 3)


def test_thousands_of_distinct_grades():
    x = RNG.uniform(-1, 1, 7000)
    fit = playground.fit("ranker", x, np.sin(3 * x))
    assert fit.converged and fit.summary()["pairs"] == 7000 * 6999 // 2
    assert wrong(fit.predict(X[:, 0]), np.sin(3 * X[:, 0])).mean() < 0.03


def test_an_invalid_kernel_gives_a_warning_and_the_stated_sum():
    fit = playground.fit("ranker", X, GRADES, kernel="sigmoid")
    assert "not positive semidefinite" in fit.warnings[0]
    assert fit.predict(X[:5]) == pytest.approx(fit.predict(X)[:5], abs=1e-8)


@pytest.mark.parametrize("method", ["holdout", "folds", "loo"])
def test_validation_compares_only_the_scores_of_one_fit(method):
    experiment = replace(ranking(), validation=Validation(method, 4))
    mistakes = []
    for rows, held in Folding.of(experiment):
        assert len(held) in ((2,) if method == "loo" else (9, 10, 11)) and not set(rows) & set(held)
        mistakes += [*wrong(learn(experiment, rows).at(None).predict(X[held]), GRADES[held])]
    found = validate(experiment)
    assert found.error == pytest.approx(np.mean(mistakes))
    assert (found.method == "leave two out") == (method == "loo")


def test_leaving_out_scores_grades_of_pure_noise_as_chance():
    """Pooling the scores of single points would give nearly 100 % here."""
    draws = (np.random.default_rng(seed).normal(size=(24, 3)) for seed in range(12))
    noise = (ranking(d[:, :2], d[:, 2], kernel="linear") for d in draws)
    errors = [validate(replace(each, validation=Validation("loo"))).error for each in noise]
    assert np.mean(errors) == pytest.approx(0.5, abs=0.1)


def test_the_learning_curve_ends_at_the_validation_error():
    *_, curve = learning_curve(ranking())
    assert curve.curves["validation"][-1] == pytest.approx(validate(ranking()).error)


def test_without_pairs_it_says_so():
    assert "ranking needs two" in said(evaluate(ranking(grades=np.ones(40))))
    assert "unequal grades" in validate(ranking(X[:2], [1, 2])).notes[0]
    report = evaluate(experiment_on(with_test_rows(ranking().data, [0]), Ranker))
    assert headlines(report)["test"].value == "–" and "two grades" in said(report)


def test_a_draft_is_the_fit():
    before = evaluate(experiment_on(hills(), Ranker))
    moved = point_edits.move_point(before.experiment, 3, np.array([0.1, 0.2]))
    draft, exact = evaluate(moved, before, hurried=True), evaluate(moved)
    assert draft.draft
    assert draft.trained.predict(X) == pytest.approx(exact.trained.predict(X), abs=0.01)


def test_level_lines_are_level_and_arrows_point_up():
    trained = evaluate(experiment_on(hills(), Ranker)).trained
    marks = trained.display.marks(View((-1.5, 1.5, -1, 1), 300, 200))
    (lines,), (arrows,) = with_role(marks, "level"), with_role(marks, "uphill")
    scores = trained.predict(hills().points)
    heights = trained.predict(lines.xy[np.isfinite(lines.xy[:, 0])]) - scores.min()
    assert 8 * heights / np.ptp(scores) % 1 == pytest.approx(0.5, abs=0.02)
    tails, tips = arrows.xy[0::6], arrows.xy[1::6]
    assert len(tips) > 10 and np.all(trained.predict(tips) > trained.predict(tails))


def test_its_charts():
    names = {chart.name for chart in charts_for(edits.load_example(ranking(), Task.RANKING))}
    assert {"complexity", "learning-curve", "heat-map", "gram"} <= names
    assert not names & {"bias-variance", "confusion", "roc"}


def test_the_terms_that_are_charted_add_up_to_the_scores():
    trained = evaluate(ranking()).trained
    (terms,) = Ranker().kernel_sums(trained.fit, trained.learned.problem)
    K = trained.fit.kernel.matrix(X)
    assert K @ terms.f.weights + terms.f.bias == pytest.approx(trained.predict(X), abs=1e-8)
    assert terms.squared_norm == pytest.approx(terms.f.weights @ K @ terms.f.weights)
