"""k-NN against the lecture's figures, scikit-learn and brute force."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier

import playground
from playground.core.arrays import grid_nodes
from playground.engine.evaluate import evaluate
from playground.engine.scene import explain
from tests.support import experiment_on, points, predicted_on_grid, said, sample, with_role

DISTANCES = {
    "euclidean": lambda dx, dy: dx * dx + dy * dy,  # squared, so that it is exact
    "manhattan": lambda dx, dy: abs(dx) + abs(dy),
    "chebyshev": lambda dx, dy: max(abs(dx), abs(dy)),
}
every_metric = pytest.mark.parametrize("metric", DISTANCES)


def brute_force(x, y, query, k, metric):
    """Equally distant points are taken in the order of their coordinates."""

    def remoteness(i):
        return DISTANCES[metric](x[i][0] - query[0], x[i][1] - query[1]), x[i]

    voters = [y[i] for i in sorted(range(len(x)), key=remoteness)[:k]]
    votes = Counter(voters)
    return next(voter for voter in voters if votes[voter] == max(votes.values()))


@pytest.mark.parametrize(
    ("k", "train", "test"), [(1, 0, 0.15), (3, 0.076, 0.134), (21, 0.112, 0.092)]
)
def test_ripleys_data_gives_the_lectures_figures(k, train, test):
    report = evaluate(experiment_on(sample("ripley").dataset(), "knn", k=k))
    assert (report.error("train"), report.error("test")) == (train, test)


@every_metric
@pytest.mark.parametrize(("k", "width"), [(1, 2), (5, 1), (7, 2), (21, 12)])
def test_without_ties_it_agrees_with_scikit_learn(metric, k, width):
    rng = np.random.default_rng(k)
    x, y, queries = rng.random((120, width)), rng.integers(2, size=120), rng.random((300, width))
    expected = KNeighborsClassifier(k, metric=metric).fit(x, y).predict(queries)
    found = playground.fit("knn", x, y, k=k, metric=metric).predict(queries)
    np.testing.assert_array_equal(found, expected)


@every_metric
@pytest.mark.parametrize("k", [1, 2, 3, 4, 9, 30])
def test_on_a_lattice_it_agrees_with_brute_force_whatever_the_order_and_names(metric, k):
    rng = np.random.default_rng(k)
    x = rng.permutation(grid_nodes(np.arange(6.0), np.arange(6.0)))[:30]
    y, nodes = rng.integers(3, size=30), np.arange(-1, 6.5, 0.5)
    queries = grid_nodes(nodes, nodes)
    expected = [brute_force(x.tolist(), y.tolist(), q, k, metric) for q in queries.tolist()]
    for names in (np.array(["a", "b", "c"]), np.array([100, -1, 99])):
        order = rng.permutation(30)
        fit = playground.fit("knn", x[order], names[y[order]], k=k, metric=metric)
        np.testing.assert_array_equal(fit.predict(queries), names[expected])
        np.testing.assert_array_equal(fit.regions(nodes, nodes).ravel(), names[expected])


@given(
    st.lists(st.tuples(*[st.integers(0, 3)] * 3), min_size=6, max_size=25),
    st.integers(1, 8),
    st.sampled_from(list(DISTANCES)),
    st.sampled_from([1, 0.1, 1e-7]),
)
def test_regions_agree_with_predict_among_ties_and_duplicates(rows, k, metric, pitch):
    table = np.array([(0, 0, 0), (3, 3, 1), *rows])
    fit = playground.fit("knn", table[:, :2] * pitch, table[:, 2], k=k, metric=metric)
    nodes = np.arange(-4, 17) / 4 * pitch
    np.testing.assert_array_equal(fit.regions(nodes, nodes), predicted_on_grid(fit, nodes, nodes))


@every_metric
@pytest.mark.parametrize("k", [1, 4, 21])
def test_regions_miss_no_island_on_a_fine_grid(metric, k):
    data = sample("ripley").dataset()
    fit = playground.fit("knn", data.points[:250], data.labels[:250], k=k, metric=metric)
    xs, ys = np.linspace(-1.5, 1.2, 131), np.linspace(1.3, -0.4, 97)
    np.testing.assert_array_equal(fit.regions(xs, ys), predicted_on_grid(fit, xs, ys))


@every_metric
def test_with_one_neighbour_every_training_point_lies_in_its_own_colour(metric):
    rng = np.random.default_rng(0)
    x, y = rng.random((80, 2)), rng.integers(4, size=80)
    regions = playground.fit("knn", x, y, k=1, metric=metric).regions(*x.T)
    np.testing.assert_array_equal(regions.diagonal(), y)


@pytest.mark.parametrize("names", [["A", "B"], ["B", "A"]])
def test_a_tied_vote_goes_to_the_class_with_the_nearest_member(names):
    fit = playground.fit("knn", [[0, 0], [3, 0]], names, k=2)
    assert fit.predict([[2, 0], [1, 0]]).tolist() == names[::-1]


def test_the_nearest_point_does_not_decide_a_tie_that_its_class_is_not_in():
    fit = playground.fit("knn", [1, 2, 3, 4, 5], list("CBAAB"), k=5)
    assert fit.predict([0]).tolist() == ["B"]


def test_more_neighbours_than_points_is_a_hint():
    report = evaluate(experiment_on(points([[0, 0], [1, 1]], [0, 1]), "knn", k=3))
    assert report.trained is None
    assert report.notices[0].kind == "hint"
    assert "k = 3" in said(report)


@every_metric
def test_hovering_shows_the_neighbours_their_vote_and_their_reach(metric):
    data = points([[1, 0], [0, 2], [3, 4], [9, 9]], [0, 1, 1, 0])
    text, marks = explain(evaluate(experiment_on(data, "knn", k=3, metric=metric)), np.zeros(2))
    assert text == "2 for “B”, 1 for “A” → B"
    assert with_role(marks, "chosen")[0].xy.tolist() == [[1, 0], [0, 2], [3, 4]]
    outline = [DISTANCES[metric](*xy) for xy in with_role(marks, "reach")[0].xy]
    assert outline == pytest.approx([DISTANCES[metric](3, 4)] * len(outline))
