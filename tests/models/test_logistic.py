"""Logistic regression against scikit-learn and its own objective."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.preprocessing import PolynomialFeatures

import playground
from playground.core.arrays import grid_nodes
from playground.core.data.dataset import Dataset
from playground.core.data.recipe import Recipe
from playground.core.marks import Table
from playground.core.task import Task
from playground.engine import edits
from playground.engine.evaluate import evaluate
from playground.engine.summary import summary
from playground.lessons.setups import Setup, set_up
from playground.numerics.products import expanded
from tests.support import display_of, experiment_on, fit_of, numbers_in, points, said, sample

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
    (x, y), shown = DATA[name], display_of(experiment(name, degree=degree, lam=lam))
    ours = shown.fit
    phi = PolynomialFeatures(degree, include_bias=False).fit_transform(x)
    theirs = LogisticRegression(C=1 / lam, solver="newton-cholesky", tol=1e-12).fit(phi, y)
    assert ours.converged and not ours.warnings
    np.testing.assert_allclose(ours.scores(x).T, theirs.predict_proba(phi), atol=1e-5)
    np.testing.assert_allclose(shown.summary()["weights"], theirs.coef_, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("name", ["moons", "blobs"])
def test_every_step_lowers_the_objective_that_its_weights_give(name):
    (x, y), run = DATA[name], evaluate(experiment(name, degree=3, lam=0.5)).trained.learned.run
    assert run.objective[0, 1] == pytest.approx(len(y) * np.log(y.max() + 1))
    assert np.all(np.diff(run.objective[:, 1]) < 0)
    for step in (1, 4, run.last):
        fit = run.at(step)
        loss = -np.log(fit.scores(x)[y, np.arange(len(y))]).sum()
        plain = fit.weights @ expanded(fit.terms, fit.origin, fit.unit)
        assert fit.objective == pytest.approx(loss + 0.25 * np.square(plain[:, 1:]).sum())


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
    shown = display_of(experiment_on(data, "logistic", lam=0))
    assert shown.explain(np.array([1.0, 0])).text == "p(“B”) = σ(1.39) = 80.0 % → B"


def test_a_weaker_penalty_never_ends_at_a_higher_objective():
    fits = [fit_of(experiment("blobs", degree=3, lam=lam)) for lam in (1e-4, 1e-10, 4e-18)]
    assert all(fit.converged for fit in fits)
    assert fits[0].objective > fits[1].objective > fits[2].objective


def test_with_many_weights_it_still_reaches_scikit_learns_answer():
    x, y = np.random.default_rng(0).normal(size=(200, 110)), np.arange(200) % 3
    theirs = LogisticRegression(C=0.5, solver="newton-cholesky", tol=1e-12).fit(x, y)
    found = playground.fit("logistic", x, y, lam=2).summary()
    assert found["converged"]
    np.testing.assert_allclose(found["weights"], theirs.coef_, atol=1e-5)


def test_with_many_weights_the_digits_converge_within_the_usual_steps():
    x, y = (each[:1400] for each in load_digits(return_X_y=True))
    assert playground.fit("logistic", x, y, lam=1).summary()["converged"]


@pytest.mark.parametrize(("name", "degree"), [("moons", 5), ("blobs", 3), ("iris", 2)])
def test_starting_from_a_larger_penalty_changes_no_prediction(name, degree):
    learned = evaluate(experiment(name, degree=degree, scale=0.7)).trained.learned
    model, problem = learned.experiment.model, learned.problem
    queries = (problem.inputs + problem.inputs[::-1]) / 2
    lams = [1e-3, 0, 1e-8, 30, 1e-6]
    found = model.predict_for(lams, problem, queries)
    for lam, predicted in zip(lams, found, strict=True):
        expected = model.set("lam", lam).learn(problem).predict(queries) if lam else np.nan
        np.testing.assert_array_equal(predicted, expected)
    assert np.isnan(model.set("steps", 5).predict_for(lams, problem, queries)).all()


def test_where_newton_is_slow_from_zero_a_fit_and_a_sweep_reach_one_minimum():
    setup = Setup(data="ripley", model="logistic", set={"degree": 10})
    learned = evaluate(set_up(edits.opening(), setup)).trained.learned
    model, problem = learned.experiment.model, learned.problem
    lams = np.exp(np.arange(-36.0, 5, 5))
    found = model.predict_for(lams, problem, problem.inputs + 0.05)
    for row in (0, 3):
        run = model.set("lam", lams[row]).run(problem)
        fit = run.at(run.last)
        assert fit.converged and 100 < run.last < 200
        assert np.all(np.diff(run.objective[:, 1]) < 0)
        np.testing.assert_array_equal(found[row], fit.predict(problem.inputs + 0.05))
    short = model.set("lam", lams[3]).set("steps", 100).run(problem)
    np.testing.assert_array_equal(short.objective, run.objective[:101])
    assert not short.at(100).converged


def test_on_high_powers_of_raw_columns_a_sweep_gives_the_plain_fits_answer():
    learned = evaluate(experiment_on(points(*bills()), "logistic", degree=7)).trained.learned
    model, problem = learned.experiment.model, learned.problem
    queries = (problem.inputs + problem.inputs[::-1]) / 2
    found, _ = model.predict_for([1e-15, 1e3], problem, queries)
    np.testing.assert_array_equal(found, model.set("lam", 1e-15).learn(problem).predict(queries))


@pytest.mark.parametrize("name", ["moons", "blobs"])
def test_starting_from_a_lower_degree_changes_no_prediction(name):
    learned = evaluate(experiment(name, lam=1e-4)).trained.learned
    model, problem, degrees = learned.experiment.model, learned.problem, [5, 1, 2, 4]
    queries = (problem.inputs + problem.inputs[::-1]) / 2
    expected = [model.set("degree", each).learn(problem).predict(queries) for each in degrees]
    np.testing.assert_array_equal(model.predict_for_sizes(degrees, problem, queries), expected)


@pytest.mark.parametrize("name", ["moons", "blobs"])
def test_leaving_one_out_gives_what_scikit_learn_does_without_that_row(name):
    x, y = (each[::5] for each in DATA[name])
    learned = evaluate(experiment_on(points(x, y), "logistic", degree=3, lam=1)).trained.learned
    found = learned.experiment.model.leave_one_out([1, 1e-3], learned.problem)
    phi = PolynomialFeatures(3, include_bias=False).fit_transform(x)
    for predicted, c in zip(found, (1, 1e3), strict=True):
        theirs = LogisticRegression(C=c, solver="newton-cholesky", tol=1e-10)
        np.testing.assert_array_equal(
            predicted, cross_val_predict(theirs, phi, y, cv=LeaveOneOut())
        )


def bills():
    data = sample("penguins").dataset()
    rows = data.complete(Task.CLASSIFICATION)
    return data.inputs(Task.CLASSIFICATION)[rows, :2], data.labels[rows]


@pytest.mark.parametrize("degree", [1, 2, 4])
@pytest.mark.parametrize("factor", [0.001, 25.4])
def test_a_common_factor_changes_no_prediction(degree, factor):
    x, y = bills()
    queries = np.vstack([x, (x + x[::-1]) / 2])
    found = playground.fit("logistic", x * factor, y, degree=degree).predict(queries * factor)
    expected = playground.fit("logistic", x, y, degree=degree).predict(queries)
    np.testing.assert_array_equal(found, expected)
    assert np.mean(found[: len(y)] != y) < 0.05


def test_the_scale_divides_each_further_factor():
    x, y = DATA["moons"]
    products = PolynomialFeatures(3, include_bias=False).fit(x)
    phi = products.transform(x) / 0.3 ** (products.powers_.sum(axis=1) - 1)
    theirs = LogisticRegression(C=0.5, solver="newton-cholesky", tol=1e-12).fit(phi, y)
    ours = fit_of(experiment("moons", degree=3, lam=2, scale=0.3))
    np.testing.assert_allclose(ours.scores(x).T, theirs.predict_proba(phi), atol=1e-6)


def test_the_scale_follows_the_units_while_it_has_no_slider():
    straight = experiment_on(points(*bills()), "logistic")
    assert "scale" not in straight.model.numbers()
    assert edits.set_standardize(straight, True).model.scale == 1
    for each in (straight, edits.set_test_share(straight, 0.5)):
        assert each.model.scale == pytest.approx(each.scale.spread) != 1


def posteriors(weights, u, degree):
    a = np.array(weights) @ PolynomialFeatures(degree).fit_transform(u).T
    return softmax(np.vstack([0 * a, a]) if len(a) == 1 else a, axis=0)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("degree", [1, 3, 8])
@pytest.mark.parametrize("classes", [2, 3])
def test_printed_and_json_weights_give_the_posteriors_from_the_raw_columns(
    standardize, degree, classes
):
    x, y = bills()
    data = points(x, np.minimum(y, classes - 1))
    report = evaluate(experiment_on(data, "logistic", standardize, degree=degree))
    trained, found = report.trained, summary(report)
    expected = trained.fit.scores(trained.scaler.apply(x))
    stored = np.column_stack([found["intercepts"], found["weights"]])
    np.testing.assert_allclose(posteriors(stored, x, degree), expected, atol=1e-3)
    (table,) = [detail for detail in trained.display.details() if isinstance(detail, Table)]
    printed = np.array([[float(cell.replace("−", "-")) for cell in row[1:]] for row in table.rows])
    worked = posteriors(printed.T, x, degree)
    np.testing.assert_allclose(worked, expected, atol=1e-3)
    np.testing.assert_array_equal(worked.argmax(axis=0), trained.predict(x))


def test_where_raw_powers_would_cancel_the_weights_are_for_a_stated_shift():
    x, y = DATA["moons"]
    years = x + 2000
    report = evaluate(experiment_on(points(years, y), "logistic", True, degree=6))
    found, trained = summary(report), report.trained
    u = (years - found["feature_origins"]) / found["feature_units"]
    worked = posteriors(np.column_stack([found["intercepts"], found["weights"]]), u, 6)
    np.testing.assert_allclose(worked, trained.fit.scores(trained.scaler.apply(years)))
    assert found["features"][:3] == ["u₁", "u₂", "u₁²"]
    assert f"− {found['feature_origins'][0]:.17g}) / " in str(report.details)


@pytest.mark.parametrize("lam", [0, 1e-300, 1, 1e300])
def test_inputs_that_never_vary_give_the_commoner_class(lam):
    fit = playground.fit("logistic", np.ones((3, 2)), [0, 1, 1], lam=lam, degree=2)
    assert fit.summary()["objective"] == pytest.approx(-np.log(4 / 27))
