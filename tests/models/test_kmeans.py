"""k-means against published values, scikit-learn and its own definition."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans

import playground
from playground.core.data.dataset import Dataset
from playground.core.marks import View
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.engine.evaluate import evaluate
from playground.engine.scene.hover import explain
from playground.engine.summary import summary
from playground.models.kmeans.algorithm import lloyd
from playground.numerics.centres import nearest
from tests.support import experiment_on, numbers_in, points, predicted_on_grid, said

FAITHFUL, IRIS = numbers_in("old_faithful.csv"), numbers_in("iris.csv", range(4))


def lowest(x, k, seed):
    return playground.fit("kmeans", x, k=k, restarts=100, seed=seed).summary()["objective"]


@pytest.mark.parametrize("seed", range(3))
def test_lowest_objective_on_the_samples(seed):
    assert lowest(FAITHFUL, 2, seed) == pytest.approx(8901.7687, abs=5e-5)
    assert lowest(IRIS, 3, seed) == pytest.approx(78.851441, abs=5e-7)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("name", "objective", "last_digit"), [("r15", 108.61904, 1e-5), ("s1", 8.9176156e12, 1e5)]
)
def test_lowest_objective_on_the_benchmarks(reference, name, objective, last_digit, seed):
    x = numbers_in(reference / f"cluster_{name}.csv", (0, 1))
    assert lowest(x, 15, seed) == pytest.approx(objective, abs=last_digit / 2)


@pytest.mark.parametrize("width", [1, 2, 5, 12])
def test_from_the_same_start_it_ends_where_scikit_learn_does(width):
    x = np.random.default_rng(width).normal(size=(150, width))
    theirs = KMeans(4, init=x[:4], n_init=1, tol=0).fit(x)
    ours = playground.fit("kmeans", x, k=4, init="manual", centers=x[:4])
    np.testing.assert_allclose(ours.summary()["centers"], theirs.cluster_centers_, atol=1e-12)
    np.testing.assert_array_equal(ours.predict(x), theirs.labels_)
    assert ours.summary()["objective"] == pytest.approx(theirs.inertia_)


def check_every_half_step(experiment):
    x, run = experiment.data.points, evaluate(experiment).trained.learned.run
    np.testing.assert_array_equal(run.objective[:, 0], np.arange(1, run.last + 1))
    for step, cost in enumerate(run.objective[:, 1], start=1):
        fit, before = run.at(step), run.at(step - 1)
        z, centres = fit.assignment, fit.centres
        distances = np.square(x[:, None] - centres).sum(axis=2)
        assert fit.objective == cost == pytest.approx(distances[np.arange(len(x)), z].sum())
        assert cost <= before.objective * (1 + 1e-12)
        if step % 2:
            np.testing.assert_array_equal(centres, before.centres)
            np.testing.assert_array_equal(z, fit.predict(x))
            assert cost == pytest.approx(distances.min(axis=1).sum())
        else:
            np.testing.assert_array_equal(z, before.assignment)
            for cluster in np.unique(z):
                assert centres[cluster] == pytest.approx(x[z == cluster].mean(axis=0))
    assert fit.converged
    np.testing.assert_array_equal(fit.assignment, before.assignment)
    assert len(np.unique(z)) == len(centres)
    nodes = np.arange(-1, 5, 0.5)
    np.testing.assert_array_equal(fit.regions(nodes, nodes), predicted_on_grid(fit, nodes, nodes))


@pytest.mark.parametrize("init", ["random", "k-means++"])
def test_each_half_step_does_what_it_says(init):
    check_every_half_step(experiment_on(points(FAITHFUL), "kmeans", k=5, init=init))


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=14),
    st.integers(1, 5),
    st.sampled_from(["random", "k-means++"]),
    st.sampled_from([1, 0.1]),
    st.integers(0, 99),
)
def test_each_half_step_does_what_it_says_among_ties_and_duplicates(rows, k, init, pitch, seed):
    experiment = experiment_on(points(np.array(rows) * pitch), "kmeans", k=k, init=init, restarts=1)
    check_every_half_step(replace(experiment, seed=seed))


def test_one_spot_three_times_stops_and_says_there_is_one_distinct_point():
    report = evaluate(experiment_on(points([[0.1, 0.7]] * 3), "kmeans", k=2))
    assert "one distinct point" in said(report)
    assert report.trained.fit.converged
    assert report.trained.fit.objective == 0
    assert report.trained.handles().tolist() == [[0.1, 0.7]]


def test_an_empty_cluster_is_reseeded():
    data = points([[0, 0], [1, 0], [10, 0], [11, 0]])
    experiment = experiment_on(data, "kmeans", k=2, init="manual", centers="5,0;500,500")
    learned = evaluate(experiment).trained.learned
    run = learned.run
    assert "Reseeded 1 empty cluster" in learned.at(2).display.caption()
    assert run.at(run.last).objective == 1


def test_more_restarts_never_raise_the_objective():
    found = [
        playground.fit("kmeans", IRIS, k=6, init="random", restarts=count).summary()["objective"]
        for count in (1, 3, 10)
    ]
    assert found == sorted(found, reverse=True) and found[0] > found[-1]


def test_clusters_are_numbered_from_left_to_right_whatever_the_seed():
    for seed in range(4):
        left, right = playground.fit("kmeans", FAITHFUL, k=2, seed=seed).summary()["centers"]
        assert left[0] < right[0]


@pytest.mark.parametrize("standardize", [False, True])
def test_placed_centres_stay_where_they_were_put(standardize):
    placed = np.array([[5.0, 50.0], [2.0, 90.0]])
    experiment = edits.set_handles(experiment_on(points(FAITHFUL), "kmeans", standardize), placed)
    np.testing.assert_allclose(evaluate(experiment).trained.handles(), placed)
    assert not edits.reseed(experiment).model.placed_handles()


def test_centres_given_by_name_are_used():
    fit = playground.fit("kmeans", [[0, 0], [0, 1], [9, 0], [9, 1]], centers="4,1;4,0")
    assert fit.summary()["centers"] == [[4.5, 1], [4.5, 0]]


def test_centres_of_the_wrong_width_are_refused():
    with pytest.raises(playground.PlaygroundError, match="2 coordinates"):
        playground.fit("kmeans", FAITHFUL, k=1, init="manual", centers=[[1, 2, 3]])


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("step", [0, 1, 2, 3])
def test_moving_a_point_halfway_carries_on_from_the_same_centres(standardize, step):
    experiment = experiment_on(points(FAITHFUL), "kmeans", standardize, k=4, init="random")
    shown = evaluate(edits.set_step(experiment, step))
    carried = point_edits.carried_on(shown.experiment, shown)
    moved = point_edits.move_point(carried, 0, np.array([2.0, 95.0]))
    np.testing.assert_allclose(evaluate(moved).trained.handles(), shown.trained.handles())


def test_hovering_names_the_nearest_centre_and_its_distance():
    report = evaluate(experiment_on(points([[0, 0], [0, 2], [20, 0], [20, 2]]), "kmeans", k=2))
    verdict, marks = explain(report, np.array([17.0, 5.0]))
    assert verdict.maths == "Nearest centre: μ₂, at distance 5"
    assert marks[0].xy.tolist() == [[17, 5], [20, 1]]


def test_a_point_midway_between_centres_is_shown_in_the_cluster_that_it_was_counted_in():
    experiment = experiment_on(points([[0, 0], [1, 0], [2, 0]]), "kmeans", k=2, restarts=1)
    for seed in range(10):
        check_every_half_step(replace(experiment, seed=seed))


def test_in_many_columns_copies_still_cost_nothing_and_no_plane_is_drawn():
    x = np.tile(np.random.default_rng(0).normal(size=(3, 40)) + 1e6, (5, 1))
    experiment = experiment_on(Dataset.of(x), "kmeans", k=4)
    report = evaluate(experiment)
    fit, shown = report.trained.fit, report.trained.display
    assert "3 distinct points" in said(report)
    assert fit.objective < 1e-15 and fit.handles().shape == (3, 40)
    assert shown.marks(View((0, 1, 0, 1), 2, 2)) == [] and not shown.explain(x[0]).marks
    assert shown.details()[1].rows == (("μ₁", "5"), ("μ₂", "5"), ("μ₃", "5"))


def test_the_picture_during_a_drag_is_the_picture_at_rest():
    x = np.random.default_rng(0).uniform(-1, 1, (200, 2))  # many minima of nearly equal J
    report = evaluate(experiment_on(points(x), "kmeans", k=5))
    for place in np.linspace([-1, -1], [3, 2], 8):
        moved = point_edits.move_point(report.experiment, 0, place)
        report = evaluate(moved, report, hurried=True)
        np.testing.assert_array_equal(report.trained.handles(), evaluate(moved).trained.handles())


@pytest.mark.parametrize("seed", range(4))
def test_starts_that_run_side_by_side_end_where_they_would_alone(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(300, 2)) + 1e6
    starts = x[rng.choice(300, (5, 6), replace=False)]
    starts[2, 0] = 0  # which leaves a cluster empty
    *_, together = lloyd(x, starts)
    for start, z, centres in zip(starts, *together, strict=True):
        *_, alone = lloyd(x, start)
        np.testing.assert_array_equal(z, alone[0])
        np.testing.assert_allclose(centres, alone[1], rtol=1e-14)


@pytest.mark.parametrize("width", [2, 20])
@pytest.mark.parametrize("k", [1, 7, 256])
def test_the_nearest_centre_is_exact_among_ties_and_in_groups_far_apart(width, k):
    rng = np.random.default_rng(k)
    x = rng.integers(0, 4, (600, width)) + 1e10 * (np.arange(600)[:, None] % 2)
    expected = np.square(x[:, None] - x[:k]).sum(axis=2).argmin(axis=1)
    np.testing.assert_array_equal(nearest(x, x[:k]), expected)


@pytest.mark.parametrize("standardize", [False, True])
def test_the_printed_and_the_json_centres_give_the_clusters(standardize):
    x = FAITHFUL + np.array([1e6, 0])
    report = evaluate(experiment_on(points(x), "kmeans", standardize, k=4))
    rows = report.trained.display.details()[1].rows
    spreads = x.std(axis=0) if standardize else 1
    for centres in (summary(report)["centers"], np.array(rows)[:, 1:3].astype(float)):
        distances = np.square((x[:, None] - centres) / spreads).sum(axis=2)
        np.testing.assert_array_equal(distances.argmin(axis=1), report.trained.predict(x))
        assert distances.min(axis=1).sum() == pytest.approx(summary(report)["objective"], rel=1e-4)


@pytest.mark.parametrize("factor", [0.001, 25.4])
def test_a_common_factor_changes_no_cluster(factor):
    found = playground.fit("kmeans", FAITHFUL * factor).predict(FAITHFUL * factor)
    np.testing.assert_array_equal(found, playground.fit("kmeans", FAITHFUL).predict(FAITHFUL))


@pytest.mark.parametrize("init", ["random", "k-means++"])
def test_many_copies_of_k_points_cost_exactly_nothing(init):
    x = np.tile([[0.1, 0.7], [0.3, 0.9]], (5000, 1))
    assert playground.fit("kmeans", x, k=2, init=init).summary()["objective"] == 0


@pytest.mark.parametrize("most", [300, 4])
def test_the_kept_run_is_the_best_of_its_starts_run_alone(most, monkeypatch):
    monkeypatch.setattr("playground.models.kmeans.model.MAX_ROUNDS", most)
    x = np.random.default_rng(0).normal(size=(400, 2))
    fit = evaluate(experiment_on(points(x), "kmeans", k=6, init="random")).require().fit
    starts = (x[np.random.default_rng([0, n]).choice(400, 6, replace=False)] for n in range(10))
    runs = [list(lloyd(x, start))[: 2 * most + 1] for start in starts]
    costs = [[np.square(x - mu[z]).sum() for z, mu in run] for run in runs]
    np.testing.assert_allclose(fit.costs, min(costs, key=lambda each: each[-1]), rtol=1e-12)
    assert fit.converged == (most == 300)
