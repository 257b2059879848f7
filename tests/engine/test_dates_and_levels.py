"""Dates and categories in fits, cards, files and edits."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest

from playground.core.errors import PlaygroundError
from playground.core.marks import Note, View
from playground.core.task import Task
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.engine.evaluate import evaluate
from playground.engine.scene.framing import home_box
from playground.engine.scene.hover import explain
from playground.engine.scene.picture import picture_of
from playground.engine.scene.snapping import snapped
from playground.engine.summary import summary
from playground.files.experiments.saving import open_experiment, save_experiment
from playground.files.spreadsheets import as_csv, curve_columns, point_columns
from playground.models import models_for
from tests.tabular import DECADES, HOURS, ISLANDS, MARCH, loaded, on_dates, on_levels


def rows_of(columns):
    return list(csv.reader(io.StringIO(as_csv(columns).decode("utf-8-sig"))))


def notes(experiment):
    return [each.text for each in evaluate(experiment).details if isinstance(each, Note)]


@pytest.mark.parametrize("dates", [MARCH, DECADES[::4], HOURS], ids=["days", "months", "hours"])
@pytest.mark.parametrize("kind", models_for(Task.REGRESSION), ids=lambda kind: kind.name)
def test_default_settings_fit_dates(dates, kind):
    """The sine's own RMS is 7."""
    most = 1.0 if kind.name == "tree-regression" else 0.8  # it has 16 flat steps
    for standardised in (False, True):
        experiment = edits.choose_model(edits.set_standardize(on_dates(dates), standardised), kind)
        report = evaluate(experiment)
        assert report.error("train") < most and not report.warnings


def test_the_json_and_the_notes_give_back_a_prediction():
    experiment = on_dates()
    report = evaluate(replace(experiment, model=experiment.model.set("degree", 9)))
    found = summary(report)
    assert found["input_units"] == ["days since 1970-01-01"] and "target_unit" not in found
    assert "As a number, date counts days since 1970-01-01: 2024-03-01 is 19783." in notes(
        experiment
    )
    assert found["target"] == "sales"
    low, high = found["domain"]
    y = np.polyval(found["weights"][::-1], (19788 - low) / (high - low))
    assert y == pytest.approx(50 + 10 * np.sin(np.pi / 3), abs=1e-3)
    card, _ = explain(report, np.array([19788.4, 0]))
    assert (card.answer, card.remark) == ("Fit: 58.7", "predicted sales at date = 2024-03-06")


def test_a_level_is_named_and_its_card_has_its_mean():
    report = evaluate(on_levels())
    found = summary(report)
    assert (found["inputs"], found["input_units"]) == (["sex = male"], ["1 for male, 0 for female"])
    assert "As a number, sex is 0 for female and 1 for male." in notes(report.experiment)
    card, _ = explain(report, np.array([0.7, 0]))
    assert (card.answer, card.remark) == ("Fit: 16", "predicted mass at sex = male")


def test_csv_has_dates_and_levels():
    experiment = on_dates()
    picture = picture_of(experiment, View((19783, 19785, 0, 1), 2, 2), None)
    assert rows_of(point_columns(picture.report))[1][:2] == ["2024-03-01", "50.0"]
    fitted = [row[2] for row in rows_of(curve_columns(picture)) if row[0] == "fit"]
    assert fitted[:3] == ["2024-03-01 00:00", "2024-03-01 12:00", "2024-03-02 00:00"]
    rows = rows_of(point_columns(evaluate(on_levels(("=a", "b", "c"), name="kind"))))
    assert [row[:2] for row in rows[:3]] == [["kind", "mass"], ["'=a", "0.0"], ["b", "11.0"]]


def test_a_predicted_date_is_a_date():
    line = loaded(["x", on_dates().data.columns[0]], np.array([[x, 2.0 * x - 4] for x in range(6)]))
    report = evaluate(line)
    assert summary(report)["target_unit"] == "days since 1970-01-01"
    assert rows_of(point_columns(report))[1] == ["0.0", "1969-12-28", "train", "1969-12-28"]
    assert explain(report, np.array([2.25, 0]))[0].answer == "Fit: 1970-01-01 12:00"


@pytest.mark.parametrize("experiment", [on_dates(HOURS), on_levels(), on_levels(ISLANDS, (1, 3))])
def test_they_reopen_equal(experiment, tmp_path):
    experiment = edits.set_test_share(experiment, 0.3)
    assert experiment.data.axes[0].dates or experiment.data.axes[0].levels
    save_experiment(experiment, tmp_path / "a.playground")
    assert open_experiment(tmp_path / "a.playground").data == experiment.data


def test_a_category_without_levels_is_refused(tmp_path):
    save_experiment(on_levels(), path := tmp_path / "a.playground")
    path.write_text(path.read_text().replace('"category"', '"aside"'))
    with pytest.raises(PlaygroundError, match="An indicator needs"):
        open_experiment(path)


@pytest.mark.parametrize(
    ("dates", "box", "expected"),
    [
        (DECADES, None, 31),
        (DECADES, (0, 60, 0, 1), 20),
        (MARCH, None, 20),
        (MARCH, (20, 21, 0, 1), 20 + 433 / 1440),
        (HOURS, None, 20 + 433 / 1440),
    ],
)
def test_a_placed_date_is_as_round_as_the_others_if_the_view_allows(dates, box, expected):
    (xy,) = snapped(on_dates(dates).data, np.array([[20.3008, 0.123]]), box)
    assert xy == pytest.approx([expected, 0.123], rel=1e-14)


def test_a_point_never_has_two_levels():
    both = on_levels(ISLANDS, (0, 1))
    places = snapped(both.data, np.array([[0.7, 0.9], [0.2, 0.4], [3, -1]]))
    assert places.tolist() == [[0, 1], [0, 0], [1, 0]]
    moved = point_edits.move_points(both, np.arange(3), places)
    assert moved.data.values[:3, :3].tolist() == [[0, 1, 0], [0, 0, 1], [1, 0, 0]]
    one = on_levels(ISLANDS, (1, 3))
    moved = point_edits.move_points(one, np.arange(3), np.array([[1, 0], [0, 0], [0, 0.0]]))
    expected = [[0, 1, 0], [np.nan, 0, np.nan], [0, 0, 1]]
    np.testing.assert_array_equal(moved.data.values[:3, :3], expected)


def test_a_centre_on_a_level_names_it():
    levels = on_levels().data
    experiment = loaded(levels.columns, levels.values * (1, 0) + (0, 3), task=Task.CLUSTERING)
    report = evaluate(replace(experiment, model=experiment.model.set("k", 2)))
    assert explain(report, np.array([0.1, 3]))[0].remark == "at (female, 3)"
    assert summary(report)["target"] is None


def test_both_levels_stay_in_view():
    left, right, *_ = home_box(point_edits.remove_points(on_levels(), np.arange(0, 12, 2)))
    assert left < 0 and right > 1
