"""NCA against scikit-learn and its own definition."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import softmax
from sklearn.neighbors import KNeighborsClassifier, NeighborhoodComponentsAnalysis

import playground
from playground.core.data.dataset import Dataset
from playground.core.data.recipe import Recipe
from playground.core.marks import Table
from playground.engine.evaluate import evaluate
from playground.models.nca import algorithm as nca
from playground.models.nca.algorithm import soft_error
from playground.models.nca.model import NCA
from tests.lessons.course import step
from tests.support import experiment_on, points, predicted_on_grid, view_of, with_role


def stripes(count=120, seed=0):
    """The class shows along one diagonal, and the other is wide noise."""
    rng, y = np.random.default_rng(seed), np.arange(count) % 3
    signal, noise = y + 0.3 * rng.normal(size=count), 30 * rng.normal(size=count)
    return np.column_stack([noise + signal, noise - signal]), y


def by_definition(matrix, x, y):
    squares = np.square((x[:, None] - x) @ matrix.T).sum(axis=2)
    np.fill_diagonal(squares, np.inf)
    return 1 - softmax(-squares, axis=1)[y[:, None] == y].sum() / len(y)


def test_the_error_and_its_gradient_are_those_of_the_definition():
    rng = np.random.default_rng(0)
    x, y, matrix = rng.normal(size=(30, 3)), np.repeat([0, 2, 5], [1, 9, 20]), rng.random((3, 3))
    error, gradient = soft_error(matrix, x, y)
    slopes = approx_fprime(matrix.ravel(), lambda a: by_definition(a.reshape(3, 3), x, y))
    assert error == pytest.approx(by_definition(matrix, x, y))
    np.testing.assert_allclose(gradient.ravel(), slopes, atol=1e-6)


@pytest.mark.parametrize("name", ["moons", "blobs"])
def test_it_ends_at_a_minimum_of_scikit_learns_objective_as_low_as_theirs(name):
    # E has many local minima, so the two need not end at the same one.
    x, y = Recipe(name, noise=0.3).draw(400)
    found = playground.fit("nca", x, y).summary()
    afresh, onwards = (
        by_definition(NeighborhoodComponentsAnalysis(init=start).fit(x, y).components_, x, y)
        for start in ("identity", np.array(found["matrix"]))
    )
    assert found["converged"]
    assert found["objective"] == pytest.approx(onwards, abs=1e-4)
    assert found["objective"] < afresh + 0.01


@pytest.mark.parametrize("standardize", [False, True])
def test_it_is_k_nn_under_its_matrix_and_beats_the_plain_distance(standardize):
    (x, y), (queries, truth) = stripes(), stripes(300, seed=1)
    fit = playground.fit("nca", x, y, k=1, standardize=standardize)
    matrix = np.array(fit.summary()["matrix"])
    expected = KNeighborsClassifier(1).fit(x @ matrix.T, y).predict(queries @ matrix.T)
    np.testing.assert_array_equal(fit.predict(queries), expected)
    assert fit.summary()["objective"] == pytest.approx(by_definition(matrix, x, y))
    plain = playground.fit("knn", x, y, k=1).predict(queries)
    assert np.mean(expected != truth) < 0.6 * np.mean(plain != truth)


def test_it_starts_as_plain_k_nn_and_every_step_lowers_the_error():
    x, y = stripes()
    run = evaluate(experiment_on(points(x, y), "nca")).trained.learned.run
    expected = playground.fit("knn", x, y).predict(x + 1)
    np.testing.assert_array_equal(run.at(0).predict(x + 1), expected)
    assert np.all(np.diff(run.objective[:, 1]) < 0)


def test_both_ellipses_keep_one_distance_from_their_middles():
    x, y = Recipe.usual("moons").draw(80)
    experiment = experiment_on(points(x, y), "nca")
    display, probe = evaluate(experiment).trained.display, np.array([0.1, 0.2])

    def distances(xy, middle):
        return np.linalg.norm((xy - middle) @ display.fit.matrix.T, axis=1)

    ring = distances(with_role(display.marks(view_of(experiment)), "metric")[0].xy, x.mean(axis=0))
    np.testing.assert_allclose(ring, ring[0])
    (reach,) = display.explain(probe).marks
    np.testing.assert_allclose(distances(reach.xy, probe), np.sort(distances(x, probe))[2])


def test_many_points_all_vote_but_only_a_sample_teaches_the_metric(monkeypatch):
    sizes = []
    monkeypatch.setattr(
        nca, "soft_error", lambda a, x, y: sizes.append(len(x)) or soft_error(a, x, y)
    )
    x, y = stripes(20_000)
    fit = playground.fit("nca", x, y, k=1, steps=1)
    assert set(sizes) == {2000} and not fit.converged
    np.testing.assert_array_equal(fit.predict(x), y)


def test_too_many_inputs_are_refused():
    report = evaluate(experiment_on(Dataset.of(np.eye(4, 101), [0, 1, 0, 1], ("A", "B")), "nca"))
    assert "up to 100 inputs" in report.notices[0].text


def test_the_shortcut_for_many_k_gives_the_plain_fits_predictions():
    problem = evaluate(experiment_on(points(*stripes()), "nca")).trained.learned.problem
    queries = stripes(seed=1)[0]
    for k, found in zip((1, 6), NCA().predict_for([1, 6], problem, queries), strict=True):
        run = NCA(k).run(problem)
        np.testing.assert_array_equal(found, run.at(run.last).predict(queries))


def test_a_descent_that_is_cut_from_a_longer_one_is_the_plain_one(monkeypatch):
    problem = evaluate(experiment_on(points(*stripes()), "nca")).trained.learned.problem
    last = NCA().learn(problem).last
    counts = 1, last - 1, last + 1, 200
    plain = [NCA(steps=steps).learn(replace(problem)) for steps in counts]
    monkeypatch.setattr(nca, "soft_error", None)
    for steps, alone in zip(counts, plain, strict=True):
        fit = NCA(steps=steps).learn(problem)
        np.testing.assert_array_equal(fit.matrix, alone.matrix)
        assert (fit.error, fit.last, fit.warnings) == (alone.error, alone.last, alone.warnings)


@pytest.mark.parametrize("gain", [0.2, 3])
def test_among_many_inputs_the_blocks_add_up_to_the_definition(gain):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(700, 9)), rng.integers(3, size=700)
    matrix, way = gain * rng.normal(size=(9, 9)), 1e-6 * rng.normal(size=(9, 9))
    error, gradient = soft_error(matrix, x, y)
    behind, ahead = (by_definition(matrix + side * way, x, y) for side in (-1, 1))
    assert error == pytest.approx((behind + ahead) / 2, abs=1e-9)
    assert np.sum(gradient * way) == pytest.approx((ahead - behind) / 2, rel=1e-5)


@pytest.mark.parametrize("count", [100, 300])
def test_the_picture_during_a_drag_is_the_one_at_rest(count):
    x, y = Recipe("blobs", noise=0.3).draw(count)
    report, nodes = evaluate(experiment_on(points(x, y), "nca")), np.linspace(-1, 1, 60)
    for _ in range(3):
        x = np.vstack([x[0] + 0.3, x[1:]])
        experiment = replace(report.experiment, data=points(x, y))
        report = evaluate(experiment, report, hurried=True)
    rested = predicted_on_grid(evaluate(experiment).trained, nodes, nodes)
    np.testing.assert_array_equal(report.trained.regions(nodes, nodes), rested)


@pytest.mark.parametrize("gain", [1, 10, 300])
def test_leaving_out_the_far_pairs_changes_neither_the_error_nor_its_gradient(gain):
    x, y = Recipe("blobs", noise=0.3).draw(450)
    x[0], matrix = [9, 9], gain * np.array([[1, 0.5], [0, 2]])
    error, gradient = soft_error(matrix, x, y)
    slopes = approx_fprime(
        matrix.ravel(), lambda a: by_definition(a.reshape(2, 2), x, y), 1e-7 * gain
    )
    assert error == pytest.approx(by_definition(matrix, x, y), abs=1e-9)
    np.testing.assert_allclose(gain * gradient.ravel(), gain * slopes, atol=1e-6)


@pytest.mark.parametrize("standardize", [False, True])
def test_the_printed_matrix_gives_the_predictions(standardize):
    (x, y), queries = stripes(), stripes(300, seed=1)[0]
    report = evaluate(experiment_on(points(x * [1, 40], y), "nca", standardize, k=1))
    table = next(d for d in report.trained.display.details() if isinstance(d, Table))
    matrix = np.array([[float(cell.replace("−", "-")) for cell in row[1:]] for row in table.rows])
    theirs = KNeighborsClassifier(1).fit(x * [1, 40] @ matrix.T, y)
    expected = theirs.predict(queries * [1, 40] @ matrix.T)
    np.testing.assert_array_equal(report.trained.predict(queries * [1, 40]), expected)


@pytest.mark.parametrize("name", ["moons", "blobs"])
@pytest.mark.parametrize("factor", [0.001, 25.4])
def test_a_common_factor_changes_no_prediction(name, factor):
    (x, y), nodes = Recipe(name, noise=0.3).draw(200), np.linspace(-1, 1, 60)
    plain, scaled = (
        playground.fit("nca", x * f, y).regions(nodes * f, nodes * f) for f in (1, factor)
    )
    np.testing.assert_array_equal(scaled, plain)


def test_in_the_lesson_the_ellipse_is_stretched_along_the_stripes():
    fit = evaluate(step("search", "Let the data choose").after).trained.fit
    _, gains, axes = np.linalg.svd(fit.matrix)
    assert gains[0] > 2 * gains[1]
    assert abs(axes[1] @ [0.9, 0.44]) > 0.98
