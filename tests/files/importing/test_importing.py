"""From a plain CSV file to a data set."""

import re

import pytest

from playground import PlaygroundError
from playground.core.data.dataset import Role
from playground.core.task import Task
from playground.files.importing.defaults import default_columns, likely_task
from playground.files.importing.numbers import dataset_from
from playground.files.tables.reading import read_table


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
    assert [(c.name, c.low, c.high) for c in data.axes] == [("x", 0, 2), ("t", 1, 3)]


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        (["z"], None, "no column “z”"),
        (["a"], "a", "both"),
        (["a", "a"], None, "twice"),
        (["name"], None, "name"),
        (["a"], "gap", "no values"),
    ],
)
def test_a_bad_choice_of_columns_is_named(table, x, y, cause):
    with pytest.raises(PlaygroundError, match=cause):
        dataset_from(table("name,a,b,gap", "p,1,2,", "q,3,4,NA"), Task.REGRESSION, x, y)


@pytest.mark.parametrize("task", [Task.REGRESSION, Task.CLASSIFICATION, Task.CLUSTERING])
@pytest.mark.parametrize("place", [0, 2])
@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("about 5", "empty the cell"),
        ("inf", "not a finite number"),
        ("1,234", "--decimal"),
        ("5 cm", "unit"),
    ],
)
@pytest.mark.parametrize("line", [2, 3, 5])
def test_a_doubtful_column_stops_the_fit_if_chosen_and_is_named_if_not(
    table, task, place, cell, cause, line
):
    rows = [["a", "b", "c"], *([str(n), str(n + 1), str(n % 2)] for n in range(4))]
    rows[line - 1][place] = cell
    read = table(*map(";".join, rows))
    complaint = f"line {line} .*“{cell}”.*{cause}"
    with pytest.raises(PlaygroundError, match=complaint):
        dataset_from(read, task, ["a", "b"] if task.supervised else ["a", "b", "c"])
    if place == 2 and task.supervised:  # no other column is predicted in its place
        with pytest.raises(PlaygroundError, match=complaint):
            dataset_from(read, task)
    else:
        data = dataset_from(read, task)
        assert rows[0][place] not in [column.name for column in data.columns]
        assert re.search(complaint, " ".join(data.notes))


def test_a_doubtful_column_that_is_not_chosen_is_no_obstacle(table):
    data = dataset_from(table("a,b,c", "1,2,3", "x,4,5", "2,6,7"), Task.REGRESSION, ["b"])
    assert [column.name for column in data.columns] == ["b", "c"]
    assert "a" not in [grouping.name for grouping in data.groupings]


def test_a_fault_in_the_test_files_classes_stops_too(table):
    train, test = table("x,c", "1,0", "2,1"), table("x,c", "1,0", "2,1", "3,l")
    with pytest.raises(PlaygroundError, match="line 4"):
        dataset_from(train, Task.CLASSIFICATION, test=test)


@pytest.mark.parametrize(
    ("labels", "classes", "note"),
    [
        (["007", "7", "010"], ("007", "7", "010"), ""),
        (["007", "008", "x"], ("007", "008", "x"), "mixes"),
        (["1", "2", "1", "other", "other"], ("1", "2", "other"), "mixes"),
        (["setosa", "Setosa", "setosa.", "setosa", "iris"], ("iris", "setosa"), "read alike"),
        (["a", "A", "AaBb", "aabb"], ("A", "AaBb", "a", "aabb"), ""),
    ],
)
def test_codes_stay_apart_and_spellings_of_one_word_do_not(table, labels, classes, note):
    read = table("x,label", *(f"{n},{label}" for n, label in enumerate(labels)))
    data = dataset_from(read, Task.CLASSIFICATION)
    assert data.classes == classes
    assert [note in sentence for sentence in data.notes] == [True] * bool(note)


def test_row_numbers_and_jottings_are_not_chosen_by_default(table):
    read = table(",a,b,,", "0,1.5,2,,", "1,2.5,3,,check this", "2,4.5,1,,")
    assert default_columns(read, Task.REGRESSION) == (["a"], "b")
    assert default_columns(read, Task.REGRESSION, ["column 1"]) == (["column 1"], "b")
    assert "“column 1”" in read.notes[0]


def test_notes_reach_the_data_set_and_rows_with_gaps_stay(table):
    data = dataset_from(table("Title", "x,t", "1,2", "3,n/a", "5,6"), Task.REGRESSION)
    assert data.notes == ("1 line of table.csv was left out: title (line 1).",)
    assert data.complete(Task.REGRESSION).tolist() == [True, False, True]


def test_a_name_may_differ_in_case_and_spacing_if_only_one_column_fits(table):
    read = table("Petal Length,x,X", "1,2,3")
    assert default_columns(read, Task.REGRESSION, ["petal_length", "X"]) == (
        ["Petal Length", "X"],
        "x",
    )
