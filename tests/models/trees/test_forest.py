"""Random forests: each tree against scikit-learn, and what chance may and may not change."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from playground.engine import edits
from playground.engine.evaluate import evaluate
from playground.engine.summary import summary
from playground.engine.validation.sweep import sweep
from playground.models import Problem
from playground.models.forest.algorithm import bootstrap
from playground.models.forest.model import Forest, RegressionForest
from tests.support import experiment_on, points, said, view_of, with_role

RNG = np.random.default_rng(0)
X = RNG.random((120, 2)).astype(np.float32).astype(float)
LABELS = (X.sum(axis=1) + RNG.normal(0, 0.2, 120) > 1).astype(int)


def problem_of(x, y, ids=None, seed=0):
    return Problem(x, y, np.arange(len(y)) if ids is None else ids, np.empty((0, 2)), seed)


def test_on_one_input_it_is_the_mean_of_scikit_learns_trees_on_the_same_samples():
    x, t, queries = X[:, :1], X[:, 1], np.linspace(0, 1, 97)[:, None]
    peer = DecisionTreeRegressor(max_depth=5, min_samples_leaf=3)
    samples = bootstrap(np.arange(120), np.arange(8), 4)
    each = [peer.fit(x, t, repeats).predict(queries) for repeats in samples]
    run = RegressionForest(8, 5, 3).run(problem_of(x, t, seed=4))
    assert run.at(0).predict(queries) == pytest.approx(t.mean())
    for count in (1, 3, 8):
        np.testing.assert_allclose(run.at(count).predict(queries), np.mean(each[:count], axis=0))


def test_samples_are_poisson_and_independent():
    repeats = bootstrap(np.arange(2000), np.arange(50), 0)
    assert (repeats.mean(), repeats.var()) == pytest.approx((1, 1), abs=0.02)
    assert np.mean(repeats == 0) == pytest.approx(np.exp(-1), abs=0.01)
    assert np.abs(np.corrcoef(repeats) - np.eye(50)).max() < 0.1


def test_draws_follow_the_ids_so_one_point_changes_little():
    def scores(rows, seed=0):
        return (
            Forest(40, 12, 1).learn(problem_of(X[rows], LABELS[rows], rows, seed)).scores(queries)
        )

    queries, rows = np.random.default_rng(1).random((500, 2)), np.arange(120)
    whole = scores(rows)
    np.testing.assert_array_equal(scores(rows[::-1]), whole)
    one_fewer = np.array([scores(np.delete(rows, row)) for row in range(8)])
    assert np.abs(one_fewer - whole).mean() < np.abs(scores(rows, 1) - whole).mean() / 3


def test_trees_do_not_depend_on_how_many_grow_together(monkeypatch):
    together = Forest(7).learn(problem_of(X, LABELS)).scores(X + 0.01)
    monkeypatch.setattr("playground.core.arrays._CELLS_PER_BATCH", 1500)
    np.testing.assert_array_equal(Forest(7).learn(problem_of(X, LABELS)).scores(X + 0.01), together)


@pytest.mark.parametrize(("kind", "y"), [(Forest, np.arange(120) % 3), (RegressionForest, X[:, 1])])
def test_a_sweep_over_the_trees_is_what_each_forest_predicts(monkeypatch, kind, y):
    monkeypatch.setattr("playground.models.forest.model._MOST_POINTS_IN_ALL_TREES", 120 * 9)
    problem, counts = problem_of(X, y), [4, 1, 9, 2]
    *found, too_many = kind().predict_for_sizes([*counts, 10], problem, X + 0.01)
    np.testing.assert_array_equal(found, [kind(n).learn(problem).predict(X + 0.01) for n in counts])
    assert np.isnan(too_many).all()


def test_nodes_draw_their_inputs_and_pass_over_constant_ones():
    x = np.column_stack([np.zeros((120, 1)), X])
    trees = Forest(40, 40, 1).learn(problem_of(x, LABELS)).trees
    assert not trees.impurity[trees.is_leaf].any()
    assert 10 < np.sum(trees.input[trees.roots] == 1) < 30


def test_depth_overfits_a_tree_and_averaging_cures_it():
    noisy = edits.set_recipe(edits.load_generator(edits.opening(), "moons"), "noise", 0.35).data
    *_, tree = sweep(experiment_on(noisy, "tree"), "depth", [1, 2, 3, 4, 5, 20])
    assert tree.curves["train"][-1] == 0
    assert tree.curves["test"][-1] > tree.curves["test"].min() + 0.01
    forest = evaluate(experiment_on(noisy, "forest", depth=20))
    assert forest.error("test") < tree.curves["test"][-1] - 0.01


def test_a_single_trees_line_runs_where_its_class_changes():
    experiment = experiment_on(points(X, LABELS), "forest", trees=1)
    trained, view = evaluate(experiment).trained, view_of(experiment, 60, 50)
    (line,) = with_role(trained.display.marks(view), "single")
    regions = trained.regions(view.xs, view.ys)
    cell = np.array([view.xs[1] - view.xs[0], view.ys[1] - view.ys[0]])
    lengths = np.abs(line.xy[1::3] - line.xy[::3]).sum(axis=0) / cell
    assert lengths == pytest.approx([np.count_nonzero(np.diff(regions, axis=a)) for a in (0, 1)])
    starts = line.xy[::3]
    around = [trained.predict(starts + cell * [a, b] / 2) for a in (-1, 1) for b in (-1, 1)]
    assert np.ptp(around, axis=0).all()


def test_the_json_gives_the_prediction():
    report = evaluate(experiment_on(points(X), "forest-regression", trees=5))
    found = summary(report)
    nodes, values = found["nodes"], []
    for node in found["roots"]:
        while nodes["input"][node] is not None:
            node = nodes["left" if nodes["threshold"][node] >= 0.4 else "right"][node]
        values.append(nodes["value"][node])
    assert len(values) == 5
    assert report.trained.predict(np.array([[0.4]])) == pytest.approx(np.mean(values))


def test_many_trees_take_fewer_points():
    data = points(np.arange(5002.0), np.arange(2501) % 2)
    assert "2,500" in said(evaluate(experiment_on(data, "forest", trees=1000)))
