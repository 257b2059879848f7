"""With its defaults, a forest is seen to cure a tree's overfitting."""

import numpy as np

from playground.core.data.recipe import Recipe
from playground.engine import edits
from playground.engine.edits.comparing import pin_counterpart, with_counterpart_following
from playground.engine.edits.generated import generate
from playground.engine.edits.settings import start
from playground.engine.evaluate import evaluate
from playground.models import Problem
from playground.models.forest.model import Forest
from playground.models.tree.model import DecisionTree


def compared():
    return pin_counterpart(start(generate(Recipe(name="moons", size=200, noise=0.3)), Forest))


def test_it_beats_its_one_tree_on_noisy_moons():
    forest, tree = (evaluate(pane).error("test") for pane in compared().panes())
    assert forest < 0.9 * tree


def test_it_still_cuts_a_handful_of_points():
    x, labels = np.array([[0.0, 0], [1, 1], [2, 2], [7, 7], [8, 8], [9, 9]]), np.arange(6) // 3
    fit = Forest().learn(Problem(x, labels, np.arange(6), np.empty((0, 2)), 0))
    assert np.array_equal(fit.predict(x), labels)


def test_the_one_tree_follows_the_forest_but_not_another_model():
    before = compared()
    (pin,) = with_counterpart_following(before, edits.set_knob(before, "depth", 4)).pins
    assert pin.model == DecisionTree(4, before.model.min_leaf)
    other = edits.choose_model(before, DecisionTree)
    assert with_counterpart_following(before, other).pins == before.pins
