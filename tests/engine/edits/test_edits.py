"""Changes of model, split and data source."""

import numpy as np
import pytest

from playground.core.data.dataset import Role
from playground.core.data.generators import GENERATORS
from playground.core.task import Task
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.engine.evaluate import evaluate
from playground.engine.summary import summary
from playground.engine.training import Split
from playground.models import all_models
from playground.models.kmeans import KMeans
from playground.models.knn import KNN
from playground.models.perceptron import Perceptron
from tests.support import experiment_on, sample, split_generator


def generated(name):
    return edits.load_generator(edits.opening(), name)


def held_out(experiment):
    return set(experiment.data.ids[experiment.data.roles == Role.HELD_OUT].tolist())


def test_the_app_opens_on_a_working_example():
    report = evaluate(edits.opening())
    assert (len(report.split.train), len(report.split.test)) == (10, 1000)
    assert report.error("test") < 0.5
    assert not report.notices


@pytest.mark.parametrize("name", GENERATORS)
def test_every_generator_loads_into_its_task_and_fits(name):
    experiment = generated(name)
    assert experiment.task is GENERATORS[name].task
    assert set(evaluate(experiment).scores) == {"train", "test"} - (
        set() if experiment.task.supervised else {"test"}
    )


def test_degree_3_then_4_then_3_gives_the_same_split_and_errors():
    three = sample("motorcycle").load(edits.opening())
    first = evaluate(three)
    second = evaluate(edits.set_knob(three, "degree", 4), first)
    third = evaluate(edits.set_knob(second.experiment, "degree", 3), second)
    np.testing.assert_array_equal(third.split.test, first.split.test)
    assert summary(third) == summary(first) != summary(second)


def test_changing_model_or_task_keeps_the_points():
    experiment = start = generated("moons")
    for kind in all_models():
        experiment = edits.choose_model(experiment, kind)
        assert type(experiment.model) is kind and experiment.data is start.data
    for task in Task:
        experiment = edits.choose_task(experiment, task)
        assert experiment.task is task and experiment.data is start.data


def test_a_model_comes_back_as_it_was_left():
    left = experiment_on(sample("penguins").dataset(), Perceptron, gamma=0.123, epochs=9)
    away = edits.choose_task(edits.choose_task(left, Task.REGRESSION), Task.CLUSTERING)
    assert edits.choose_task(away, Task.CLASSIFICATION).model == left.model


def test_standardising_on_and_off_restores_the_settings():
    plain = experiment_on(sample("penguins").dataset(), Perceptron, gamma=0.123)
    scaled = edits.set_standardize(plain, True)
    assert scaled.model.kernel.gamma > plain.model.kernel.gamma
    assert edits.set_standardize(scaled, False).model == plain.model


def test_clearing_or_switching_model_leaves_the_step():
    playing = edits.set_step(edits.choose_model(generated("blobs"), KMeans), 2)
    assert point_edits.clear(playing).step is None
    assert edits.choose_model(playing, Perceptron).step is None
    assert edits.set_knob(playing, "k", 4).step is None
    assert edits.set_knob(playing, "k", playing.model.k) is playing


def test_the_test_share_is_exact_and_a_larger_one_only_adds():
    moons, before = generated("moons"), set()
    for share in (0, 0.1, 0.25, 0.9):
        now = held_out(edits.set_test_share(moons, share))
        assert len(now) == round(200 * share)
        assert now >= before
        before = now


def test_the_test_share_counts_only_complete_rows():
    experiment = edits.set_test_share(experiment_on(sample("penguins").dataset(), KNN), 0.5)
    split = Split.of(experiment)
    assert len(split.train) == len(split.test) == 171


def test_reshuffling_changes_the_split_but_not_its_size_or_the_placed_test_points():
    moons = point_edits.add_points(split_generator("moons"), np.zeros((1, 2)), test=True)
    shuffled = edits.reshuffle(moons)
    assert held_out(shuffled) != held_out(moons)
    assert len(held_out(shuffled)) == len(held_out(moons))
    assert shuffled.data.roles[-1] == Role.TEST


def test_reseeding_the_model_keeps_the_split():
    moons = generated("moons")
    assert edits.reseed(moons).seed != moons.seed
    assert held_out(edits.reseed(moons)) == held_out(moons)


@pytest.mark.parametrize("name", ["sine", "moons"])
def test_more_points_extend_the_set_and_fewer_take_it_back(name):
    start = point_edits.move_point(generated(name), 3, np.array([0.5, 0.25]))
    start = point_edits.add_points(start, np.array([[0.1, 0.2]]))
    larger = edits.set_recipe(start, "size", 500)
    assert len(larger.data) == len(start.data) + 500 - start.data.recipe.size
    assert np.all(np.diff(larger.data.ids) > 0)
    back = edits.set_recipe(larger, "size", start.data.recipe.size).data
    for field in ("values", "codes", "roles", "ids"):
        np.testing.assert_array_equal(getattr(back, field), getattr(start.data, field))


def test_new_noise_keeps_the_roles_and_the_points_placed_by_hand():
    start = point_edits.add_points(split_generator("moons"), np.array([[0.1, 0.2]]))
    noisy = edits.set_recipe(start, "noise", 0.4)
    np.testing.assert_array_equal(noisy.data.roles, start.data.roles)
    assert (noisy.data.points == start.data.points).all(axis=1).tolist() == [False] * 200 + [True]


def test_the_fresh_test_set_is_for_regression_only():
    assert len(Split.of(edits.choose_task(edits.opening(), Task.CLUSTERING)).test) == 0


def test_other_columns_forget_placed_centres():
    iris = experiment_on(sample("iris").dataset(), KMeans)
    placed = edits.set_handles(iris, np.array([[1.0, 1.0], [5.0, 2.0]]))
    chosen = edits.choose_columns(placed, (0, 1))
    assert [axis.name for axis in chosen.data.axes] == ["sepal_length", "sepal_width"]
    assert not chosen.model.placed_handles()


def test_another_grouping_gives_other_classes():
    penguins = experiment_on(sample("penguins").dataset(), KNN)
    index = [grouping.name for grouping in penguins.data.groupings].index("sex")
    by_sex = edits.choose_grouping(penguins, index)
    assert by_sex.data.classes == ("female", "male")
    assert summary(evaluate(by_sex))["n_skipped"] == 11
