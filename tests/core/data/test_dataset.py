"""The table of points."""

import numpy as np
import pytest

from playground.core.data.dataset import Column, measured_columns
from playground.core.task import Task
from tests.support import points


def test_it_is_read_only():
    data = points([[1, 2]])
    for array in (data.values, data.codes, data.roles, data.ids):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


def test_each_task_reads_the_same_rows_in_its_own_way():
    data = points([[1, 2], [3, 4]], [1, 0])
    assert data.inputs(Task.REGRESSION).tolist() == [[1], [3]]
    assert data.targets(Task.REGRESSION).tolist() == [2, 4]
    assert data.inputs(Task.CLASSIFICATION).tolist() == [[1, 2], [3, 4]]
    assert data.targets(Task.CLASSIFICATION).tolist() == [1, 0]
    assert data.targets(Task.CLUSTERING).tolist() == [0, 0]


def test_a_missing_label_matters_only_to_classification():
    data = points([[1, 2], [np.nan, 4], [5, 6]], [0, 0, -1])
    assert data.complete(Task.CLASSIFICATION).tolist() == [True, False, False]
    assert data.complete(Task.CLUSTERING).tolist() == [True, False, True]


def test_joining_keeps_ids_ascending():
    data = points([[0, 0], [1, 1], [2, 2]])
    both = data.rows(np.array([0, 2])).joined(data.rows(np.array([1])))
    assert both.ids.tolist() == both.points[:, 0].tolist() == [0, 1, 2]


def test_a_domain_is_the_range_and_never_empty():
    assert measured_columns(["x"], np.array([[3], [np.nan], [-1]])) == (Column("x", -1, 3, 2),)
    for values in ([], [np.nan], [0, 0], [1e20]):
        (column,) = measured_columns(["x"], np.array(values, float)[:, None])
        assert column.low < column.high
