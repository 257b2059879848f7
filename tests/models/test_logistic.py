"""Logistic regression against scikit-learn and its own objective."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures

import playground
from playground.core.arrays import grid_nodes
from playground.core.data.dataset import Dataset
from playground.core.data.generators import Recipe
from playground.engine.evaluate import evaluate
from tests.support import experiment_on, fit_of, numbers_in, points, said

DATA = {
    "moons": Recipe.usual("moons").draw(200),
    "blobs": Recipe.usual("blobs").draw(150),
    "iris": (numbers_in("iris.csv", range(4)), np.repeat([0, 1, 2], 50)),
}


def experiment(name, **settings):
    return experiment_on(Dataset.of(*DATA[name], ("A", "B", "C")), "logistic", **settings)


@pytest.mark.parametrize("name", DATA)
@pytest.mark.parametrize(("degree", "lam"), [(1, 1), (1, 1e-3), (2, 1), (3, 0.1)])
def test_it_converges_to_scikit_learns_answer(name, degree, lam):
    (x, y), ours = DATA[name], fit_of(experiment(name, degree=degree, lam=lam))
    phi = PolynomialFeatures(degree, include_bias=False).fit_transform(x)
    theirs = LogisticRegression(C=1 / lam, solver="newton-cholesky", tol=1e-12).fit(phi, y)
    assert ours.converged and not ours.warnings
    np.testing.assert_allclose(ours.scores(x).T, theirs.predict_proba(phi), atol=1e-5)
    np.testing.assert_allclose(ours.summary()["weights"], theirs.coef_, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("name", ["moons", "blobs"])
def test_every_step_lowers_the_objective_that_its_weights_give(name):
    (x, y), run = DATA[name], evaluate(experiment(name, degree=3, lam=0.5)).trained.learned.run
    assert run.objective[0, 1] == pytest.approx(len(y) * np.log(y.max() + 1))
    assert np.all(np.diff(run.objective[:, 1]) < 0)
    for step in (1, 4, run.last):
        fit = run.at(step)
        loss = -np.log(fit.scores(x)[y, np.arange(len(y))]).sum()
        assert fit.objective == pytest.approx(loss + 0.25 * np.square(fit.weights[:, 1:]).sum())


def test_without_a_penalty_it_gives_each_place_its_observed_share():
    x, y = [0] * 4 + [1] * 5, [0, 0, 0, 1, 0, 1, 1, 1, 1]
    found = playground.fit("logistic", x, y, lam=0).summary()
    assert found["converged"]
    assert found["intercepts"] == pytest.approx([np.log(1 / 3)], abs=1e-5)
    assert found["weights"][0] == pytest.approx([np.log(12)], abs=1e-5)


def test_it_says_when_it_has_not_converged():
    short = evaluate(experiment("moons", degree=3, steps=2))
    assert not short.trained.fit.converged and "after 2 steps" in said(short)
    endless = evaluate(experiment_on(points([[0, 0], [1, 1]], [0, 1]), "logistic", lam=0))
    assert not endless.trained.fit.converged and "separated" in said(endless)


def test_too_many_features_are_refused_before_they_are_made():
    with pytest.raises(playground.PlaygroundError, match="1,000 features"):
        playground.fit("logistic", np.eye(4, 784), [0, 1, 0, 1], degree=10)


@pytest.mark.parametrize("name", ["moons", "blobs"])
def test_the_grid_holds_the_posteriors(name):
    fit, xs, ys = fit_of(experiment(name, degree=4)), np.linspace(-2, 1, 9), np.linspace(-1, 2, 7)
    expected = fit.scores(grid_nodes(xs, ys)).reshape(-1, 7, 9)
    np.testing.assert_allclose(fit.score_grid(xs, ys), expected, atol=1e-12)


def test_hovering_gives_the_activation_and_its_probability():
    data = points([[0, 0]] * 4 + [[1, 0]] * 5, [0, 0, 0, 1, 0, 1, 1, 1, 1])
    fit = fit_of(experiment_on(data, "logistic", lam=0))
    assert fit.explain(np.array([1.0, 0])).text == "p(“B”) = σ(1.39) = 80.0 % → B"


def test_a_draft_is_close_to_the_finished_fit():
    before = evaluate(experiment("moons", degree=5, lam=1e-5)).trained
    model, problem = before.learned.experiment.model, before.learned.problem
    moved = replace(problem, inputs=np.vstack([problem.inputs[0] + 0.05, problem.inputs[1:]]))
    draft, run = model.draft(moved, before.fit), model.run(moved)
    assert 1 - 1e-12 <= draft.objective / run.at(run.last).objective <= 1.005
    assert replace(model, degree=4).draft(moved, before.fit) is None


def test_a_weaker_penalty_never_ends_at_a_higher_objective():
    fits = [fit_of(experiment("blobs", degree=3, lam=lam)) for lam in (1e-4, 1e-10, 4e-18)]
    assert fits[0].converged and fits[1].converged
    assert fits[0].objective > fits[1].objective > fits[2].objective
