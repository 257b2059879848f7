"""Changes that the hand makes."""

import numpy as np
import pytest

from playground import PlaygroundError
from playground.core.data.dataset import MAX_DRAWN_CLASSES, Role
from playground.core.marks import Regions
from playground.core.task import Task
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.engine.evaluate import evaluate
from playground.engine.scene.canvas import backdrop
from playground.engine.scene.points import point_marks
from playground.models import models_for
from tests.support import experiment_on, sample, view_of, with_role


@pytest.fixture
def blobs():
    return edits.load_generator(edits.opening(), "blobs")


def test_adding_a_point_changes_no_other_points_role(blobs):
    added = point_edits.add_points(blobs, np.array([[0.1, 0.2]]), label=2)
    data = point_edits.add_points(added, np.array([[0.3, 0.4]]), label=1, test=True).data
    assert data.roles.tolist() == [*blobs.data.roles, Role.TRAIN, Role.TEST]
    assert data.points[-2:].tolist() == [[0.1, 0.2], [0.3, 0.4]]
    assert data.labels[-2:].tolist() == [2, 1]
    assert len(set(data.ids)) == len(data)


def test_points_are_named_by_id_after_others_have_gone(blobs):
    fewer = point_edits.remove_points(blobs, np.array([0, 1]))
    moved = point_edits.move_point(fewer, 5, np.array([9.0, 8.0]))
    data = point_edits.relabel(moved, np.array([6]), 1).data
    assert data.ids[(data.points != fewer.data.points).any(axis=1)].tolist() == [5]
    assert data.ids[data.labels != fewer.data.labels].tolist() == [6]
    np.testing.assert_array_equal(data.roles, blobs.data.roles[2:])


def test_edits_that_change_nothing_give_the_same_experiment(blobs):
    assert point_edits.remove_points(blobs, np.array([999])) is blobs
    assert point_edits.relabel(blobs, np.array([0]), 0) is blobs
    assert point_edits.rename_class(blobs, 0, "  ") is blobs
    cleared = point_edits.clear(blobs)
    assert point_edits.clear(cleared) is cleared


def test_edits_touch_only_the_columns_on_show():
    iris = experiment_on(sample("iris").dataset(), "knn")
    moved = point_edits.move_point(iris, 0, np.array([7.0, 8.0]))
    values = point_edits.add_points(moved, np.array([[1.0, 2.0]])).data.values
    np.testing.assert_array_equal(values[[0, -1]], [[5.1, 3.5, 7, 8], [np.nan, np.nan, 1, 2]])


def test_clear_leaves_no_point_however_far_away_and_no_stale_picture():
    far = point_edits.add_points(edits.opening(), np.array([[1e6, 1e6]]))
    cleared = point_edits.clear(far)
    report = evaluate(cleared, evaluate(far))
    assert len(cleared.data) == 0
    assert cleared.data.axes == far.data.axes
    assert [*backdrop(report, view_of(cleared)), *point_marks(cleared, report)] == []


@pytest.mark.parametrize("kind", models_for(Task.CLASSIFICATION), ids=lambda kind: kind.name)
def test_deleting_the_middle_class_leaves_the_others_their_colours(blobs, kind):
    experiment = point_edits.remove_class_points(edits.choose_model(blobs, kind), 1)
    report = evaluate(experiment)
    assert experiment.data.classes == ("A", "B", "C")
    marks = [*backdrop(report, view_of(experiment)), *point_marks(experiment, report)]
    for mark in (
        next(m for m in marks if isinstance(m, Regions)),
        *with_role(marks, "train"),
        *with_role(marks, "test"),
    ):
        assert np.unique(mark.groups).tolist() == [0, 2]
    assert report.trained.predict(np.array([[-0.5, -0.35], [0, 0.45]])).tolist() == [0, 2]


def test_classes_get_unused_names_up_to_the_limit(blobs):
    experiment = point_edits.rename_class(blobs, 0, "D")
    while len(experiment.data.classes) < MAX_DRAWN_CLASSES:
        experiment = point_edits.add_class(experiment)
    assert len(set(experiment.data.classes)) == MAX_DRAWN_CLASSES
    with pytest.raises(PlaygroundError, match="up to 8"):
        point_edits.add_class(experiment)


def test_renaming_a_class_changes_no_error_and_refuses_a_name_in_use(blobs):
    renamed = point_edits.rename_class(blobs, 0, " zebra \n finch ")
    assert renamed.data.classes == ("zebra finch", "B", "C")
    assert evaluate(renamed).error("test") == evaluate(blobs).error("test")
    with pytest.raises(PlaygroundError, match="already"):
        point_edits.rename_class(blobs, 0, "B")
