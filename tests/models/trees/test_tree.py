"""Decision trees, against published values, scikit-learn and brute force."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from playground.core.data.dataset import Column
from playground.core.marks import Boxes, Label
from playground.engine import edits
from playground.engine.evaluate import evaluate
from playground.engine.summary import summary
from playground.models import Problem, Threshold
from playground.models.forest.model import Forest, RegressionForest
from playground.models.tree.model import DecisionTree, RegressionTree
from tests.support import (
    display_of,
    experiment_on,
    fit_of,
    numbers_in,
    points,
    predicted_on_grid,
    view_of,
    with_role,
    with_test_rows,
)

# The root asks x ≤ 2.5, and its right child y ≤ 15.
CORNER = points(
    [[1, 10], [1, 20], [2, 10], [2, 20], [3, 10], [4, 10], [3, 20], [4, 20]],
    [0, 0, 0, 0, 1, 1, 2, 2],
    columns=(Column("x", 0, 5), Column("y", 0, 30)),
)


def problem_of(x, y):
    x = np.array(x, float)
    x.flags.writeable = False
    return Problem(x, np.asarray(y), np.arange(len(y)), np.empty((0, 2)))


@pytest.mark.parametrize(
    ("depth", "train", "test"), [(1, 0.148, 0.119), (2, 0.124, 0.101), (3, 0.120, 0.104)]
)
def test_the_errors_on_ripley(depth, train, test):
    rows = np.vstack([numbers_in("ripley_train.csv"), numbers_in("ripley_test.csv")])
    data = with_test_rows(points(rows[:, :2], rows[:, 2].astype(int)), slice(250, None))
    report = evaluate(experiment_on(data, "tree", depth=depth))
    assert (report.error("train"), report.error("test")) == pytest.approx((train, test))


@pytest.mark.parametrize("classes", [0, 2, 4])
def test_it_agrees_with_scikit_learn(classes):
    rng = np.random.default_rng(classes)
    x, queries = rng.normal(size=(2, 900, 5)).astype(np.float32).astype(float)
    y = np.sin(2 * x[:, 0]) + x[:, 1] * x[:, 2] + rng.normal(0, 0.5, 900)
    if classes:
        y = np.digitize(y, np.quantile(y, np.arange(1, classes) / classes))
        peer = DecisionTreeClassifier(max_depth=4, min_samples_leaf=20, random_state=0).fit(x, y)
        fit = DecisionTree(4, 20).learn(problem_of(x, y))
        np.testing.assert_allclose(fit.scores(queries).T, peer.predict_proba(queries), atol=1e-10)
    else:
        peer = DecisionTreeRegressor(max_depth=9, min_samples_leaf=8, random_state=0).fit(x, y)
        fit = RegressionTree(9, 8).learn(problem_of(x, y))
        np.testing.assert_allclose(fit.predict(queries), peer.predict(queries), atol=1e-12)


def by_brute_force(x, y, depth, min_leaf):
    """The cuts in fractions, nested: (input, threshold, left, right), or None for a leaf."""

    def total(labels):
        return len(labels) - Fraction(int(np.square(np.bincount(labels)).sum()), len(labels))

    cuts = []
    for j, column in enumerate(x.T if depth and total(y) else []):
        values = np.unique(column)
        for threshold in (values[1:] + values[:-1]) / 2:
            left = column <= threshold
            if min(left.sum(), (~left).sum()) >= min_leaf:
                cuts.append((total(y[left]) + total(y[~left]), j, threshold))
    if not cuts:
        return None
    _, j, threshold = min(cuts)
    sides = x[:, j] <= threshold, x[:, j] > threshold
    return j, threshold, *(by_brute_force(x[s], y[s], depth - 1, min_leaf) for s in sides)


def nested(tree, node=0):
    if tree.is_leaf[node]:
        return None
    left = tree.left[node]
    cut = tree.input[node], round(tree.threshold[node], 6)
    return *cut, nested(tree, left), nested(tree, left + 1)


@pytest.mark.parametrize("seed", range(12))
def test_tied_cuts_go_to_the_first_input_and_the_lowest_threshold(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(0, 6, (40, 3)), rng.integers(0, 2 + seed % 2, 40)
    fit = DecisionTree(6, 1 + seed % 3).learn(problem_of(x, y))
    assert nested(fit.trees) == by_brute_force(x, y, 6, 1 + seed % 3)


@pytest.mark.parametrize("classes", [0, 2, 5, 10])
@pytest.mark.parametrize("min_leaf", [1, 4])
def test_counting_few_values_finds_the_cuts_that_sorting_does(monkeypatch, classes, min_leaf):
    rng = np.random.default_rng(classes)
    x = rng.integers(0, [2, 3, 9, 9, 1, 17], (300, 6)) ** 2
    y = (x[:, 2] + rng.integers(0, 3, 300)) % classes if classes else rng.normal(x[:, 2])
    model = (Forest if classes else RegressionForest)(5, 8, min_leaf)
    counted = model.grown(problem_of(x, y))
    monkeypatch.setattr("playground.numerics.trees.levels._FEW_VALUES", 0)
    np.testing.assert_equal(vars(counted), vars(model.grown(problem_of(x, y))))


@pytest.mark.parametrize(("factor", "shift"), [(1e-60, 0), (0.1, 0), (3e70, 0), (1, 1e12)])
def test_units_change_nothing_even_halfway_between_points(factor, shift):
    rng = np.random.default_rng(0)
    x, y = 2.0 * rng.integers(0, 9, (60, 2)), rng.integers(0, 4, 60).astype(float)
    queries = rng.integers(0, 18, (300, 2))
    plain = RegressionTree(8).learn(problem_of(x, y))
    scaled = RegressionTree(8).learn(problem_of(x * factor + shift, y * factor + shift))
    found = (scaled.predict(queries * factor + shift) - shift) / factor
    np.testing.assert_allclose(found, plain.predict(queries), atol=1e-3)


def test_a_huge_target_does_not_blur_the_other_cuts():
    y = np.array([1e90, -1e90, 0, 0, 0, 1e-9, 1e-9, 1e-9])
    x = np.arange(8.0)[:, None]
    fit = RegressionTree(3).learn(problem_of(x, y))
    np.testing.assert_array_equal(fit.predict(x), y)


def test_neighbouring_floats_are_parted():
    x = np.array([[1 + 2.0**-52], [1 + 2.0**-51]])
    assert DecisionTree().learn(problem_of(x, [0, 1])).predict(x).tolist() == [0, 1]


def test_a_cut_that_gains_nothing_is_made_and_says_so():
    xor = experiment_on(points([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1]), "tree")
    assert evaluate(xor).error("train") == 0
    assert "No cut helps these 4 points" in display_of(edits.set_step(xor, 1)).caption()


def test_each_step_makes_one_split_and_says_why():
    experiment = experiment_on(CORNER, "tree", standardize=True)
    steps = [evaluate(edits.set_step(experiment, step)) for step in range(3)]
    assert [report.error("train") for report in steps] == [0.5, 0.25, 0]
    assert [report.trained.display.caption() for report in steps[1:]] == [
        "x ≤ 2.5 parts these 8 points best: Gini 0.625 → 0.25.",
        "y ≤ 15 parts these 4 points best: Gini 0.5 → 0.",
    ]
    np.testing.assert_allclose(steps[0].trained.learned.run.objective[:, 1], [0.625, 0.25, 0])


def test_the_diagram_and_the_canvas_point_at_each_other():
    experiment = experiment_on(CORNER, "tree")
    display = display_of(experiment)
    diagram = display.diagram(view_of(experiment))
    texts = {mark.text for mark in diagram.figure.marks if isinstance(mark, Label)}
    assert {"x ≤ 2.5", "y ≤ 15", "A", "4 of 4", "yes", "no"} <= texts
    followed = diagram.following(np.array([3.5, 12]))
    assert followed.text == "x > 2.5 → y ≤ 15: “B” has 2 of 2 points."
    (leaf,) = with_role(followed.marks, "leaf")
    pointed = diagram.at(*leaf.xy[0])
    assert pointed.text == followed.text and leaf.groups.tolist() == [1]
    (box,) = (mark for mark in pointed.on_canvas if isinstance(mark, Boxes))
    (left, bottom), (right, top) = box.xy
    assert (left, top) == pytest.approx((2.5, 15)) and bottom < -100 and right > 100
    assert display.explain(np.array([3.5, 12])).remark == "x > 2.5, y ≤ 15"


@pytest.mark.parametrize(
    ("column", "x", "rule"),
    [
        (Column("day", 0, 20, dates=True), [0, 0, 10, 20], "1970-01-06 < day ≤ 1970-01-16"),
        (Column("year", 0, 3000), [2019, 2019, 2020, 2021], "2019.5 < year ≤ 2020.5"),
        (Column("", levels=("f", "m")).retitled("sex"), [0, 0, 1, 1], "sex = m"),
    ],
)
def test_rules_are_in_the_columns_own_terms(column, x, rule):
    data = points(np.column_stack([x, [0, 0, 5, 6]]), columns=(column, Column("t", 0, 9)))
    display = display_of(experiment_on(data, "tree-regression"))
    assert display.explain(np.array(x[2:3], float)).remark == rule


def test_regions_are_exact_on_a_threshold_and_with_a_decision_threshold():
    rng = np.random.default_rng(0)
    fit = fit_of(experiment_on(points(rng.random((60, 2)), np.arange(60) % 2), "tree", min_leaf=5))
    grid = np.unique(np.append(fit.trees.threshold[fit.trees.splits], [-1, 2]))
    for each in (fit, replace(fit, threshold=Threshold(1, 0.6))):
        np.testing.assert_array_equal(each.regions(grid, grid), predicted_on_grid(each, grid, grid))


def test_the_json_gives_the_predictions():
    found = summary(evaluate(experiment_on(CORNER, "tree")))["nodes"]
    for point, label in zip(CORNER.points, CORNER.labels, strict=True):
        node = 0
        while found["input"][node] is not None:
            yes = point[found["input"][node]] <= found["threshold"][node]
            node = found["left" if yes else "right"][node]
        assert found["value"][node][label] == 1
