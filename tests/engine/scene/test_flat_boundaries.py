"""The perceptron's weight vector, and the plane in feature space."""

from dataclasses import replace

import numpy as np
import pytest

from playground.core.data.recipe import Recipe
from playground.core.marks import Curve, View
from playground.engine.edits.generated import generate
from playground.engine.evaluate import evaluate
from playground.engine.scene.features import feature_space
from tests.support import experiment_on

RINGS, PAIR, BLOBS = (generate(Recipe.usual(name)) for name in ("rings", "curse", "blobs"))
VIEW = View((-1, 1, -1, 1), 50, 50)


def arrows(experiment):
    marks = evaluate(experiment).trained.display.marks(VIEW)
    return {mark.role: mark.xy for mark in marks if isinstance(mark, Curve)}


def test_the_arrow_is_the_slope_of_f_and_the_old_one_is_that_of_the_step_before():
    experiment, before = experiment_on(PAIR, "perceptron", kernel="linear"), None
    for step in range(1, 7):
        paused = replace(experiment, step=step)
        (f,) = evaluate(paused).trained.fit.decisions(np.array([[0.0, 0], [1, 0], [0, 1]]))
        drawn = arrows(paused)
        np.testing.assert_allclose(drawn["w"][:2], [[0, 0], f[1:] - f[0]], atol=1e-12)
        if before is not None:
            np.testing.assert_allclose(drawn["w-change"][1], before, atol=1e-12)
        before = drawn["w"][1]


@pytest.mark.parametrize(("data", "kernel"), [(PAIR, "rbf"), (BLOBS, "linear")])
def test_there_is_no_arrow_without_a_single_line(data, kernel):
    assert arrows(experiment_on(data, "perceptron", kernel=kernel)) == {}


@pytest.mark.parametrize("model", ["perceptron", "svm"])
def test_the_plane_parts_the_points_as_the_fit_does(model):
    report = evaluate(experiment_on(RINGS, model, kernel="poly(degree=2, c=0)"))
    space = feature_space(report)
    corner, one, _, other, _ = space.plane
    heights = (space.points - corner) @ np.cross(one - corner, other - corner)
    (f,) = report.trained.fit.decisions(report.trained.learned.problem.inputs)
    assert abs(np.corrcoef(heights, f)[0, 1]) == pytest.approx(1)
    assert len(set(np.sign(heights * f))) == 1


@pytest.mark.parametrize(
    ("data", "model", "kernel"),
    [
        (RINGS, "svm", "rbf"),
        (RINGS, "svm", "poly(degree=2, c=1)"),
        (RINGS, "knn", "poly(degree=2, c=0)"),
        (BLOBS, "svm", "poly(degree=2, c=0)"),
    ],
)
def test_there_is_no_plane_where_the_boundary_is_not_flat_in_the_picture(data, model, kernel):
    assert not len(feature_space(evaluate(experiment_on(data, model, kernel=kernel))).plane)
