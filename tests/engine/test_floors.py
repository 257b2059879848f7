"""The floor, the Bayes boundary, and true bias and variance, against independent answers."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import integrate, ndimage, stats

from playground.core.data.generators import GENERATORS
from playground.core.data.recipe import Recipe
from playground.core.marks import View
from playground.core.task import Task
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.engine.edits.generated import generate
from playground.engine.evaluate import evaluate
from playground.engine.floors import irreducible_error
from playground.engine.scene.points import point_marks
from playground.engine.scene.truth import truth_marks
from playground.engine.training import learn
from playground.engine.validation.resampling import RESAMPLES, decompose, resample
from playground.files.samples import sample_named
from playground.models import model_named, models_for

CLASSES = [name for name, generator in GENERATORS.items() if generator.shape]
DABS = (-0.3, 0, 0.6, 0), (0.2, 0.1, 0.3, 1), (0.4, -0.3, 0.5, 1), (0, 0.5, 0.1, 3)
PAINTED = Recipe("painted", 150, 0.0, dabs=DABS)
VIEW = View((-1, 1, -1, 1), 200, 200)


def on(recipe, model="knn"):
    return edits.start(generate(recipe), model_named(model))


def blurred_bayes_error(recipe):
    """It knows nothing of the density: it counts noiseless points into cells, and blurs those."""
    points, labels = replace(recipe, noise=0).draw(120_000)
    edges = np.linspace(-2.5025, 2.5025, 1002) if recipe.noise < 0.1 else np.linspace(-3, 3, 402)
    factors = (1.8, 0.45, 0.45) if recipe.name == "uneven" else (1, 1, 1)
    masses = [
        ndimage.gaussian_filter(
            np.histogram2d(*points[labels == label].T, edges)[0],
            factors[label] * recipe.noise / (edges[1] - edges[0]),
        )
        for label in np.unique(labels)
    ]
    return 1 - np.max(masses, axis=0).sum() / len(points)


@pytest.mark.parametrize("name", CLASSES)
def test_each_bayes_error_agrees_with_a_blurred_histogram(name):
    recipe = replace(Recipe.usual(name), noise=0.25 if name != "spirals" else 0.11)
    assert irreducible_error(on(recipe)) == pytest.approx(blurred_bayes_error(recipe), rel=0.04)
    assert irreducible_error(on(replace(recipe, noise=0))) == 0


@pytest.mark.parametrize("noise", [0.06, 0.25, 3])
def test_bayes_errors_agree_with_closed_forms(noise):
    pair = Recipe("curse", noise=noise, extra=30)
    assert irreducible_error(on(pair)) == pytest.approx(
        stats.norm.cdf(-0.3 * 2**0.5 / noise), abs=1e-4
    )
    crosses = integrate.quad(lambda u: stats.norm.cdf(-u / noise), 0.08, 0.88)[0] / 0.8
    assert irreducible_error(on(Recipe("xor", noise=noise))) == pytest.approx(
        2 * crosses * (1 - crosses), abs=2e-4
    )


@pytest.mark.parametrize(("noise", "flips"), [(0, 0), (0.1, 0.3)])
def test_the_painted_bayes_error_agrees_with_a_plain_integral(noise, flips):
    axis = np.linspace(-2, 2, 601)
    joint = np.zeros((4, 601, 601))
    for x, y, radius, label in DABS:
        spread = np.hypot(radius / 2, noise)
        joint[label] += np.outer(stats.norm.pdf(axis, x, spread), stats.norm.pdf(axis, y, spread))
    seen = (1 - flips) * joint + flips * (joint.sum(axis=0) - joint) / 2
    expected = 1 - integrate.trapezoid(integrate.trapezoid(seen.max(axis=0), axis), axis) / 4
    recipe = replace(PAINTED, noise=noise, label_noise=flips)
    assert irreducible_error(on(recipe)) == pytest.approx(expected, abs=3e-4)
    points, labels = recipe.draw(40_000)
    best = recipe.density.classes[recipe.density.at(points).argmax(axis=0)]
    assert set(labels) == {0, 1, 3}
    assert np.mean(best != labels) == pytest.approx(expected, abs=0.008)


def test_tiny_dabs_far_apart_are_not_missed():
    dabs = (0, 0, 0.002, 0), (0.002, 0, 0.002, 1), (50, 50, 0.002, 1), (-9, 3, 1, 0)
    assert irreducible_error(on(replace(PAINTED, dabs=dabs))) == pytest.approx(
        stats.norm.cdf(-1) / 2, abs=1e-3
    )


def test_a_curves_floor_is_the_rms_of_its_noise_and_outliers():
    def density(t):
        return np.dot([0.1, 0.8, 0.1], stats.norm.pdf(t, [-1.5, 0, 1.5], 0.3))

    square = integrate.quad(lambda t: t * t * density(t), -6, 6)[0]
    recipe = Recipe("curve", 20_000, 0.3, outliers=0.2, formula="x^2")
    x, t = recipe.draw(20_000)[0].T
    assert irreducible_error(on(recipe, "polynomial")) == pytest.approx(square**0.5)
    assert np.mean((t - x**2) ** 2) == pytest.approx(square, rel=0.03)


@pytest.mark.parametrize("name", [*GENERATORS, "painted"])
def test_no_model_beats_the_floor_by_more_than_chance(name):
    recipe = PAINTED if name == "painted" else Recipe.usual(name)
    recipe = replace(recipe, size=60, label_noise=0.05 * (name == "rings"))
    data = generate(recipe)
    for kind in models_for(recipe.task):
        experiment = edits.start(data, kind)
        if "test" not in (scores := evaluate(experiment).scores):
            assert recipe.classes > 2  # some models take two classes only
            continue
        losses, floor = scores["test"].losses, irreducible_error(experiment)
        least = floor**2 if recipe.is_curve else floor
        spread = losses.std() if recipe.is_curve else (floor * (1 - floor)) ** 0.5
        assert len(losses) == 1000
        assert losses.mean() >= least - 3.5 * spread / 1000**0.5, kind.name


def test_the_bayes_boundary_of_two_equal_gaussians_is_their_bisector():
    (mark,) = truth_marks(on(Recipe.usual("curse")), VIEW)
    line = mark.xy[~np.isnan(mark.xy[:, 0])]
    assert line.sum(axis=1) == pytest.approx(0, abs=1e-6)
    assert np.ptp(line[:, 0]) > 1.9


def test_paint_shows_for_clusters_too():
    marks = truth_marks(on(PAINTED, "kmeans"), VIEW)
    assert {(mark.role, mark.group) for mark in marks} == {("paint", None)}
    assert {mark.group for mark in truth_marks(on(PAINTED), VIEW)} == {0, 1, 3, None}
    assert np.nanmean(marks[0].xy, axis=0) == pytest.approx([-0.3, 0], abs=0.02)


def test_bias_variance_and_bayes_error_add_up_to_the_error_on_new_points():
    experiment = on(Recipe("moons", 60, 0.25, label_noise=0.1))
    models = [experiment.model.set("k", k) for k in (1, 45)]
    *_, found = decompose(experiment, models)
    points, labels = experiment.truth.draw(1500, stream=999)
    for model, total in zip(models, found.total, strict=True):
        samples = (resample(replace(experiment, model=model), n) for n in range(RESAMPLES))
        errors = [learn(*each).at(None).predict(points) != labels for each in samples]
        assert total == pytest.approx(np.mean(errors), abs=0.025)
    assert found.curves["variance"][0] > 2 * found.curves["variance"][1]
    assert found.curves["bias"][0] < found.curves["bias"][1]


def test_classes_open_on_fresh_points_that_are_never_pooled_and_go_with_the_truth():
    moons = edits.load_generator(edits.opening(), "moons")
    report = evaluate(moons)
    assert (len(report.split.train), len(report.split.test)) == (200, 1000)
    assert {mark.role: len(mark.xy) for mark in point_marks(moons, report)}["fresh"] == 300
    held = evaluate(edits.set_test_share(moons, 0.3))
    assert held.split.test_sources(held.experiment.data) == ["held-out"]
    own = point_edits.add_points(moons, np.zeros((201, 2)))
    assert irreducible_error(own) is None and evaluate(own).error("test") is None
    assert "true classes" in evaluate(own).warnings[0]
    assert irreducible_error(edits.choose_task(moons, Task.CLUSTERING)) is None


def test_the_textbooks_points_are_the_start_of_a_sample_of_its_sine():
    book = sample_named("textbook_sine").load(edits.opening())
    assert irreducible_error(book) == pytest.approx(0.3)
    assert len(evaluate(book).split.test) == 1000
    more = edits.draw_more(book)
    assert more.data.points[:10] == pytest.approx(book.data.points[:10], abs=1e-15)
    assert len(evaluate(more).split.train) == 20
    assert not np.isin(edits.another_sample(book).data.points[:10], book.data.points[:10]).any()
