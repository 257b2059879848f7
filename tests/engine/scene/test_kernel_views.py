"""The Gram matrix, the feature space, maps and galleries, and the kernel's way between models."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.svm import SVC

from playground.core.data.dataset import Role
from playground.core.data.recipe import Recipe
from playground.core.params import UNIT
from playground.core.task import Task
from playground.engine import edits
from playground.engine.charts import chart_of
from playground.engine.edits import point_edits
from playground.engine.edits.generated import generate
from playground.engine.evaluate import evaluate
from playground.engine.gallery.cards import gallery_of
from playground.engine.gram import Gram
from playground.engine.scene.features import feature_figure, feature_space
from playground.engine.scene.maps import map_of
from playground.engine.scene.picture import picture_of
from playground.engine.scene.points import point_marks
from playground.kernels import building, parse_kernel
from playground.kernels.algebra import walk
from playground.models import all_models, model_named
from tests.support import experiment_on, sample, view_of, with_role

RINGS = generate(Recipe.usual("rings"))


def test_the_kernel_goes_with_the_user_from_model_to_model():
    kernel = parse_kernel("0.3*linear + rbf(gamma=2)")
    experiment = edits.set_knob(experiment_on(RINGS, "perceptron"), "kernel", kernel)
    for name in ("svm", "lda", "knn", "kernel-ridge", "pca", "mkl", "perceptron"):
        experiment = edits.choose_model(experiment, model_named(name))
        assert experiment.model.used_kernel in (kernel, None)


def test_a_linear_kernel_goes_along_only_if_it_was_chosen():
    plain = experiment_on(RINGS, "knn")
    svm = edits.choose_model(plain, model_named("svm"))
    assert svm.model.kernel.name == "rbf"
    chosen = edits.choose_model(edits.set_knob(svm, "kernel", "linear"), model_named("knn"))
    assert edits.choose_model(chosen, model_named("perceptron")).model.kernel.name == "linear"


@pytest.mark.parametrize(
    "text", ["rbf", "normalize(spectrum)", "compose(poly, 2*linear*rbf) + rbf"]
)
def test_every_move_of_the_builder_gives_a_kernel_for_the_same_inputs(text):
    kernel = parse_kernel(text)
    for place, _ in walk(kernel):
        made = [building.built_on(kernel, place, move, UNIT) for move in building.MOVES]
        made += [building.without(kernel, place)] if building.can_remove(kernel, place) else []
        assert all(new != kernel and new.takes is kernel.takes for new in made)


def test_the_verdict_on_a_gram_matrix():
    assert Gram.of(parse_kernel("poly(degree=9)"), RINGS.points * 30).positive_semidefinite
    assert not Gram.of(parse_kernel("sigmoid(gamma=3)"), RINGS.points).positive_semidefinite


@pytest.mark.parametrize(
    "kernel", ["poly(degree=2, c=0)", "poly(degree=2)", "rbf(gamma=2)", "rbf(gamma=10)"]
)
def test_the_rings_come_apart_in_the_picture_of_the_feature_space(kernel):
    space = feature_space(evaluate(experiment_on(RINGS, "svm", kernel=kernel)))
    (dots,) = with_role(feature_figure(space).marks, "train")
    assert SVC(kernel="linear", C=100).fit(dots.xy, dots.groups).score(dots.xy, dots.groups) > 0.98


def test_a_map_is_pca_of_the_training_rows_and_has_no_boundary():
    experiment = edits.use_all_columns(sample("iris").load(edits.opening()), True)
    picture, data = picture_of(experiment, view_of(edits.opening())), experiment.data
    expected = PCA(2).fit(data.points[data.roles == Role.TRAIN]).transform(data.points)
    np.testing.assert_allclose(np.abs(picture.map.xy), np.abs(expected), atol=1e-9)
    assert len(data.used) == 4 and not picture.marks
    (train,) = with_role(point_marks(experiment, picture.report, picture.map), "train")
    np.testing.assert_array_equal(train.groups, data.labels[data.roles == Role.TRAIN])


def test_all_columns_never_include_the_classes():
    ripley = sample("ripley").dataset()
    assert edits.all_columns(ripley, Task.CLASSIFICATION) == (0, 1)


@pytest.mark.parametrize("name", ["spam", "trees", "mutag"])
@pytest.mark.parametrize(
    "kind",
    [m for m in all_models() if "kernel" in m.params() and m.task.is_spatial],
    ids=lambda m: m.name,
)
def test_every_kernel_model_runs_on_every_kind_of_object(name, kind):
    experiment = edits.choose_model(sample(name).load(edits.opening()), kind)
    report, map_ = evaluate(experiment), map_of(experiment)
    assert np.isfinite(map_.xy).all()
    if kind.task is Task.CLASSIFICATION:
        assert report.error("train") < 0.35
    assert len(gallery_of(evaluate(edits.select(experiment, 4), report), map_).cards) > 3
    pair = gallery_of(evaluate(edits.select(experiment, 4, 4 + 1), report), map_)
    assert [card.emphasis is not None for card in pair.cards] == [True, True]


def test_noise_dimensions_raise_the_error_and_close_up_the_distances():
    experiment = edits.load_generator(edits.opening(), "curse")
    chart = chart_of(experiment)
    *_, curse = chart.study(chart.question(experiment))
    assert curse.errors["test"][0] < 0.1 and curse.errors["test"][-1] > 0.3
    assert np.all(np.diff(curse.ratios) > 0)
    placed = point_edits.add_points(experiment, np.zeros((1, 2)))
    assert edits.set_recipe(placed, "extra", 30).data.complete(placed.task).all()


@pytest.mark.parametrize("kind", all_models(), ids=lambda kind: kind.name)
def test_after_any_drag_the_fit_at_rest_is_a_fresh_one(kind):
    name = "sine" if kind.task is Task.REGRESSION else "moons"
    experiment = experiment_on(generate(replace(Recipe.usual(name), size=400)), kind)
    view = view_of(experiment, 40, 30)
    picture = picture_of(experiment, view)
    for x in (0.2, 0.3, 0.4):
        experiment = point_edits.move_point(experiment, 5, np.array([x, x]))
        picture = picture_of(experiment, view, picture, hurried=True)
    rested, fresh = picture_of(experiment, view, picture), picture_of(experiment, view)
    assert not rested.report.draft and rested.report.details == fresh.report.details
    for ours, theirs in zip(rested.marks, fresh.marks, strict=True):
        np.testing.assert_equal(vars(ours), vars(theirs))
