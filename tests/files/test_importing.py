"""From a plain CSV file to a data set."""

import pytest

from playground import PlaygroundError
from playground.core.dataset import Column, Role
from playground.core.task import Task
from playground.files.importing import dataset_from, default_columns, likely_task
from playground.files.reading import read_table


@pytest.fixture
def table(tmp_path):
    def read(*lines):
        path = tmp_path / "table.csv"
        path.write_text("\n".join(lines), encoding="utf-8")
        return read_table(path)

    return read


def test_the_last_column_is_the_target_and_the_other_numeric_ones_are_inputs(table):
    read = table("name,año,b,c", "p,1,2,3", "q,4,5,6")
    assert default_columns(read, Task.REGRESSION) == (["año", "b"], "c")
    assert default_columns(read, Task.CLUSTERING) == (["año", "b", "c"], None)
    assert default_columns(read, Task.REGRESSION, y="año") == (["b", "c"], "año")


@pytest.mark.parametrize(
    ("labels", "classes", "codes"),
    [
        (["1", "-1", "1.0"], ("-1", "1"), [1, 0, 1]),
        (["100", "99", ""], ("99", "100"), [1, 0, -1]),
        (["yes", "no", "yes"], ("no", "yes"), [1, 0, 1]),
    ],
)
def test_classes_keep_the_users_names(table, labels, classes, codes):
    read = table("a,b,label", *(f"{i},{i}.5,{label}" for i, label in enumerate(labels * 3)))
    data = dataset_from(read, Task.CLASSIFICATION)
    assert likely_task(read) is Task.CLASSIFICATION
    assert (data.classes, data.labels.tolist()) == (classes, codes * 3)


def test_a_test_file_is_matched_by_column_name_and_has_no_say_in_the_domain(table):
    train, test = table("x,t", "0,1", "2,3"), table("t,x", "70,50")
    data = dataset_from(train, Task.REGRESSION, test=test)
    assert data.points[data.roles == Role.TEST].tolist() == [[50, 70]]
    assert data.axes == (Column("x", 0, 2), Column("t", 1, 3))


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        (["z"], None, "no column “z”"),
        (["a"], "a", "both"),
        (["a", "a"], None, "twice"),
        (["name"], None, "name"),
    ],
)
def test_a_bad_choice_of_columns_is_named(table, x, y, cause):
    with pytest.raises(PlaygroundError, match=cause):
        dataset_from(table("name,a,b", "p,1,2", "q,3,4"), Task.REGRESSION, x, y)
