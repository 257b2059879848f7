"""Columns' roles, the defaults that follow from them, and dates."""

from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground import PlaygroundError
from playground.core.task import Task
from playground.files.importing.choosing import suggestion, table_dataset
from playground.files.importing.dates import day_of
from playground.files.importing.defaults import NoGoodGuess, default_columns
from playground.files.importing.roles import profiles
from playground.files.tables.table import Declared, number_column, table_of, text_column

N = 60
RANDOM = np.random.default_rng(0)
A, B, C = RANDOM.normal(size=(3, N))
COUNT, THREE, TWO = np.arange(1, N + 1), np.arange(N) // 20 + 1, np.arange(N) % 2
WORDS, SEX = ["ash", "elm", "oak"] * 20, ["f", "m"] * 30
DAYS = [f"2024-{1 + n // 20:02}-{1 + n % 20:02}" for n in range(N)]


def made(columns, **declared):
    """A list of columns has no header."""
    if isinstance(columns, list):
        columns = {f"column {place}": values for place, values in enumerate(columns, 1)}

    def column(name, values):
        says = declared.get(name, Declared())
        if isinstance(values[0], str):
            return text_column(name, values, says)
        return number_column(name, np.array(values, float), says)

    return table_of("t", [column(*each) for each in columns.items()])


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("PassengerId", COUNT, "identifier"),
        ("id_cliente", COUNT // 2 * 77, "identifier"),
        ("Código", COUNT * 13 + 5000, "identifier"),
        ("Patient no", COUNT // 4, "identifier"),
        ("flower", COUNT, "identifier"),
        ("plot", [f"P{n}" for n in COUNT], "identifier"),
        ("rownames", COUNT / 10, "identifier"),
        ("x", COUNT, "measurement"),
        ("hours", COUNT, "measurement"),
        ("acid", RANDOM.permutation(500)[:N], "measurement"),
        ("heat index", RANDOM.permutation(500)[:N], "measurement"),
        ("dose", THREE, "measurement"),
        ("class_id", THREE, "category"),
        ("tree", WORDS, "category"),
        ("Año", COUNT + 1950, "date"),
        ("when", DAYS, "date"),
        ("fecha", [int(day.replace("-", "")) for day in DAYS], "date"),
        ("mese", ["gennaio", "maggio", "dicembre"] * 20, "date"),
        ("site", [7] * N, "constant"),
        ("Osservazioni", ["ok", "dubbio"] * 30, "text"),
        ("version", [f"1.{n % 9}.10" for n in COUNT], "category"),
    ],
)
def test_a_role_follows_from_the_name_and_the_values(name, values, role):
    assert profiles(made({name: values, "a": A, "b": B}))[name].role == role


@pytest.mark.parametrize(
    ("columns", "task", "inputs", "target"),
    [
        ([THREE, A, B, COUNT * 17], "classification", [2, 3, 4], 1),
        ([COUNT, A, B, THREE], "classification", [2, 3], 4),
        ([COUNT * 7919 + 800_001, SEX, A, B, C], "classification", [3, 4, 5], 2),
        ([WORDS, *RANDOM.integers(1, 6, (4, N))], "classification", [2, 3, 4, 5], 1),
        ([COUNT, A], "regression", [1], 2),
        ([A, B, C], "regression", [1, 2], 3),
        ({"No": COUNT, "t": A}, "regression", ["No"], "t"),
        ({"rain": A, "year": COUNT + 1950}, "regression", ["year"], "rain"),
        ({"level": A, "day": DAYS}, "regression", ["day"], "level"),
        ({"price": A, "area": B, "rooms": THREE}, "regression", ["area", "rooms"], "price"),
        ({"price": A, "orders": B}, "regression", ["price"], "orders"),
        ({"x": A, "y": B, "z": C}, "regression", ["x", "y"], "z"),
        ({"heat": A, "t": COUNT}, "regression", ["t"], "heat"),
        ({"bill": A, "tip": B, "size": THREE}, "regression", ["bill", "size"], "tip"),
        ({"a": A, "nr.": COUNT, "b": B}, "regression", ["a"], "b"),
        ({"a": A, "b": B, "day_of_month": COUNT % 31}, "regression", ["a", "day_of_month"], "b"),
        ({"a": A, "organ": WORDS}, "classification", ["a"], "organ"),
        ({"y": A, "x": B}, "regression", ["x"], "y"),
        ({"a": A, "b": B, "sex": SEX}, "regression", ["a"], "b"),
        ({"a": A, "especie": WORDS, "b": B, "sexo": SEX}, "classification", ["a", "b"], "especie"),
        ({"age": A, "salary": B, "bought": TWO}, "classification", ["age", "salary"], "bought"),
        (
            {"class": WORDS, "survived": TWO, "a": A, "b": B},
            "classification",
            ["a", "b"],
            "survived",
        ),
        ({"n": [f"D{n}" for n in COUNT], "sky": WORDS, "go": SEX}, "classification", ["sky"], "go"),
    ],
)
def test_the_task_and_its_columns_are_found_wherever_they_stand(columns, task, inputs, target):
    def name(place):
        return f"column {place}" if isinstance(place, int) else place

    table = made(columns)
    assert suggestion(table)[::2] == (task, name(target))
    assert default_columns(table, Task(task)) == ([*map(name, inputs)], name(target))


@pytest.mark.parametrize("first", [True, False])
def test_blank_pixels_stay_inputs(first):
    pixels = RANDOM.integers(0, 256, (64, N)) * (RANDOM.random((64, N)) < 0.4)
    pixels[:8] = pixels[-1] = 0
    pixels[-1, 0] = 1
    data = table_dataset(made([THREE, *pixels] if first else [*pixels, THREE]), Task.CLASSIFICATION)
    assert (data.image_shape, data.classes) == ((8, 8), ("1", "2", "3"))


def test_a_table_of_several_series_opens_on_its_dates():
    table = made({"id": COUNT, "day": DAYS, "low": A, "high": B, "close": C})
    assert suggestion(table) == (Task.REGRESSION, ["day"], "close")


def test_classes_are_not_clustered_and_are_kept_for_later():
    data = table_dataset(made({"a": A, "label": THREE, "b": B, "sex": SEX}), Task.CLUSTERING)
    assert [column.name for column in data.axes] == ["a", "b"]
    assert [c.name for c in data.columns if c.aside] == ["label", "sex = m"]


def test_several_categories_with_nothing_to_choose_between_them_are_listed():
    with pytest.raises(NoGoodGuess) as refusal:
        default_columns(made({"a": A, "p": WORDS, "q": WORDS[::-1], "b": B}), Task.CLASSIFICATION)
    assert refusal.value.candidates == ["p", "q"]


def test_what_a_format_declares_wins():
    table = made(
        {"id": COUNT, "t": A, "w": B, "size": THREE, "price": C},
        id=Declared("input"),
        t=Declared("target"),
        w=Declared("weight"),
        size=Declared("input", "category", ("3", "2", "1")),
        price=Declared("ignored"),
    )
    names = [column.name for column in table_dataset(table, Task.REGRESSION).axes]
    assert names == ["id", "size = 3", "size = 2", "size = 1", "t"]


@pytest.mark.parametrize(
    ("texts", "moment"),
    [
        ("2024-01-31|2024/1/31|31/01/2024|31.01.2024|31.01.24|31-Jan-24|31JAN2024", "2024-01-31"),
        ("January 31st, 2024|Wed, 31 Jan 2024|31 de enero de 2024|31 gen 2024", "2024-01-31"),
        ("Aug 2024|2024-08|08/2024|Aug-24|agosto de 2024|ago. 2024|2024M08|2024 Aug", "2024-08-01"),
        ("2024-Q3|2024Q3|Q3 2024|3T 2024|T3-24", "2024-07-01"),
        ("2024-01-31T19:30+01:00|31/1/24 18:30|31/1/24 6:30:00 PM", "2024-01-31T18:30"),
        ("25/11/63", "1963-11-25"),
    ],
)
def test_the_usual_spellings_of_a_date(texts, moment):
    days = (np.datetime64(moment) - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
    for text in texts.split("|"):
        assert day_of(text, True) == pytest.approx(days, abs=1e-9), text


@pytest.mark.parametrize("text", ["30/02/2024", "2024-13", "10-20", "1.2.10", "Room 2024", "T1"])
def test_what_is_no_date(text):
    assert np.isnan(day_of(text, True))


@settings(max_examples=40, derandomize=True)
@given(
    st.lists(st.dates(date(1950, 1, 1), date(2049, 12, 31)), min_size=1, max_size=5),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%m-%d-%Y", "%d %B %Y", "%b %d, %Y"]),
)
def test_one_plain_date_settles_the_order_of_all(dates, spelling):
    dates = [*dates, date(2001, 3, 25)]
    table = made({"when": [each.strftime(spelling) for each in dates], "t": A[: len(dates)]})
    data = table_dataset(table, Task.REGRESSION)
    assert data.axes[0].dates
    assert data.points[:, 0].tolist() == [(each - date(1970, 1, 1)).days for each in dates]


def test_a_bad_date_is_named_with_its_row():
    with pytest.raises(PlaygroundError, match="row 60: “2024-02-30”"):
        table_dataset(made({"day": [*DAYS[:-1], "2024-02-30"], "t": A}), Task.REGRESSION)
