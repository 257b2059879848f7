"""Tables of strings and trees."""

import pytest

from playground import PlaygroundError
from playground.core.data.dataset import Role
from playground.core.data.kinds import Kind
from playground.core.structures.trees import parse_tree
from playground.files.importing.objects import object_column, object_dataset
from playground.files.resources import SAMPLE_DATA
from playground.files.tables.reading import read_table


@pytest.fixture
def table(tmp_path):
    def written(*lines, name="data.csv"):
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return read_table(tmp_path / name)

    return written


@pytest.mark.parametrize(
    ("name", "column"),
    [("spam", "message"), ("promoters", "sequence"), ("iris", None), ("penguins", None)],
)
def test_which_samples_hold_objects(name, column):
    assert object_column(read_table(SAMPLE_DATA / f"{name}.csv")) == column


@pytest.mark.parametrize(
    ("lines", "column"),
    [
        (["word", "cat", "car"], "word"),
        (["word,label", "cat,animal", "car,vehicle"], "word"),
        (["id,spam,text", "1,0,hello", "2,1,win now", "3,0,bye"], "text"),
        (["url,tree,p", "a long address,(A a),0.5", "another address,(A b),0.7"], "tree"),
        (["country,area", "Peru,1.28", "Chad,1.29", "Fiji,0.02"], None),
        (["name,x,y", "p,0,1", "q,1,0", "r,0,0"], None),
        (["x,label", "1.5,a", "2e3,b", "oops,a", "4.5,b", "1,a", "7,b"], None),
        (["x,y", "1,2", "3,4"], None),
    ],
)
def test_which_tables_hold_objects(table, lines, column):
    assert object_column(table(*lines)) == column


def test_the_columns_are_worked_out(table):
    data = object_dataset(
        table("label,text,note", "10,(hi) there,x", "9,win now,y", "10.0,bye,z", "9,ok,w", ",eh,v")
    )
    assert data.kind is Kind.STRINGS and data.objects[0] == "(hi) there"
    assert (data.groupings[0].name, data.classes) == ("label", ("9", "10"))
    assert data.labels.tolist() == [1, 0, 1, 0, -1]


def test_strings_of_digits_and_strings_in_brackets_can_be_asked_for(table):
    source = table("bits,text,label", "0011,(a),p", "0100,(b,q")
    assert object_dataset(source, "bits").objects.tolist() == ["0011", "0100"]
    assert object_dataset(source, "text", kind=Kind.STRINGS).objects.tolist() == ["(a)", "(b"]


def test_classes_may_be_absent(table):
    data = object_dataset(table("tree", "(A a)", "(A (B b))"))
    assert data.objects.tolist() == [parse_tree("(A a)"), parse_tree("(A (B b))")]
    assert data.labels.tolist() == [0, 0]


def test_a_test_table_adds_test_rows_and_may_add_a_class(table):
    test = table("label,word", "a,cow", "z,cod", name="test.csv")
    data = object_dataset(table("word,label", "cat,m", "car,z"), "word", "label", test=test)
    assert data.objects.tolist() == ["cat", "car", "cow", "cod"]
    assert [data.classes[label] for label in data.labels] == ["m", "z", "a", "z"]
    assert data.roles.tolist() == [Role.TRAIN] * 2 + [Role.TEST] * 2


@pytest.mark.parametrize(
    ("lines", "columns", "cause"),
    [
        (["word,label", "cat,a", "", ",b", "car,b"], (), "data.csv, row 4: The string is empty.$"),
        (
            ["tree,label", "(A a),a", "(A (B b),b", "(A a)),a", "A a,b"],
            (),
            "row 3: Unbalanced bracket.* character 1 .* Also check rows 4, 5.",
        ),
        (["word,label", "cat,a", "a" * 2001 + ",b"], (), "row 3: .* the limit is 2,000"),
        (["word,label", *(f"w{i},a" for i in range(3001))], (), "3,001 strings; the limit is"),
        (["word,id", *(f"w{i},{i}" for i in range(1001))], ("word", "id"), "too many for classes"),
        (["word,label", "cat,a"], ("text",), "no column “text”"),
        (["word,label", "cat,a"], ("word", "word"), "both"),
        (["x,y", "1,2"], (), "no column of text"),
    ],
)
def test_a_mistake_is_named_with_its_row(table, lines, columns, cause):
    with pytest.raises(PlaygroundError, match=cause):
        object_dataset(table(*lines), *columns)
