"""Panes: what each keeps, how a slider spreads over them, and what their titles say."""

import json
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from playground.core.errors import PlaygroundError
from playground.core.task import Task
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.engine.evaluate import evaluate
from playground.engine.headlines import error_text, title_of
from playground.engine.notices import about_change
from playground.engine.scene.panes import grid, on_show
from playground.files.experiments.saving import open_experiment, save_experiment
from playground.files.samples import sample_named
from playground.models import all_models, model_named


def shown(experiment):
    return [experiment.panes()[index] for index in on_show(experiment)]


def titles(experiment):
    return [title_of(pane, shown(experiment)) for pane in shown(experiment)]


def moons():
    return edits.load_generator(edits.opening(), "moons")


def reopened(experiment, folder):
    save_experiment(experiment, folder / "a.playground")
    return open_experiment(folder / "a.playground")


def test_a_spread_has_the_landmarks_and_keeps_the_live_value_in_its_place():
    spread = edits.spread(edits.opening(), "degree")
    assert titles(spread) == [f"Polynomial: M = {degree}" for degree in (0, 1, 3, 9)]
    moved = edits.set_knob(spread, "degree", 5)
    assert [pane.model.degree for pane in shown(moved)] == [0, 1, 5, 9]
    assert [pane.model.k for pane in shown(edits.spread(moons(), "k"))] == [1, 3, 9, 21]


@pytest.mark.parametrize("kind", all_models(), ids=lambda kind: kind.name)
def test_every_slider_spreads_over_different_panes_that_the_model_accepts(kind):
    start = edits.choose_model(edits.load_example(edits.opening(), kind.task), kind)
    start = edits.set_recipe(start, "size", 12)
    for path in start.model.numbers():
        spread = edits.spread(start, path)
        assert len(set(titles(spread))) == (2 if path == "components" else 4), path
        assert all(evaluate(pane).trained for pane in shown(spread)), path


def test_a_spread_follows_the_units():
    start = edits.choose_model(sample_named("iris").load(edits.opening()), model_named("svm"))
    data = replace(start.data, values=1000 * start.data.values).measured()
    gammas = [
        np.array([pane.model.kernel.gamma for pane in shown(edits.spread(each, "kernel.gamma"))])
        for each in (start, edits.load(start, data, Task.CLASSIFICATION))
    ]
    np.testing.assert_allclose(gammas[1], gammas[0] / 1e6)


def test_few_points_stand_beside_many_and_each_pane_fits_its_own(tmp_path):
    spread = edits.spread_recipe(edits.set_knob(edits.opening(), "degree", 9), "size")
    assert titles(spread) == [f"Polynomial: M = 9, N = {n}" for n in (10, 15, 100, 300)]
    edited = point_edits.add_points(spread, np.array([[0.5, 1.0]]))
    assert reopened(edited, tmp_path) == edited
    for pane, size in zip(shown(reopened(edited, tmp_path)), (11, 15, 100, 300), strict=True):
        x, t = pane.data.points[pane.data.roles == 0].T
        residuals = np.polynomial.Polynomial.fit(x, t, 9)(x) - t
        assert len(x) == size
        assert evaluate(pane).error("train") == pytest.approx(np.sqrt(np.mean(residuals**2)))


def test_titles_tell_every_pane_from_the_others():
    assert titles(edits.spread_recipe(moons(), "noise"))[1].endswith("k = 3, noise 0.1")
    pinned = edits.pin(moons(), with_points=True)
    assert titles(edits.load_generator(pinned, "rings")) == [
        "k nearest neighbours: k = 3, Moons, noise 0.13",
        "k nearest neighbours: k = 3, Rings, noise 0.07",
    ]
    moved = point_edits.move_point(pinned, 0, np.zeros(2))
    assert [title.split(", ")[1] for title in titles(moved)] == ["point set 1", "point set 2"]
    svm = edits.set_knob(edits.choose_model(moons(), model_named("svm")), "c", 10.001)
    assert titles(edits.set_knob(edits.pin(svm), "c", 10.002))[1].endswith("C = 10.002")


def test_the_live_pane_stands_in_for_an_equal_pin():
    assert on_show(edits.pin(edits.opening(), with_points=True)) == [0]
    spread = edits.set_knob(edits.spread(edits.opening(), "degree"), "degree", 9)
    assert on_show(spread) == [1, 2, 0]
    assert [pane.model.degree for pane in shown(edits.close_pane(spread, None))] == [0, 1]


def test_making_a_pane_live_changes_no_pane():
    few = point_edits.add_points(edits.pin(edits.opening(), True), np.array([[0.5, 1.0]]))
    mixed = edits.set_knob(edits.pin(edits.set_knob(few, "degree", 1)), "degree", 9)
    for before in (mixed, edits.spread_recipe(moons(), "size"), edits.spread(moons(), "k")):
        for pin in before.pins:
            after = edits.recall(before, pin)
            assert after.fit_key() == before.pinned(pin).fit_key()
            assert [p.fit_key() for p in shown(after)] == [p.fit_key() for p in shown(before)]


def test_own_points_follow_the_columns_and_the_names_of_the_classes(tmp_path):
    iris = edits.pin(sample_named("iris").load(edits.opening()), with_points=True)
    fewer = point_edits.remove_points(iris, np.arange(10))
    changed = point_edits.rename_class(edits.choose_columns(fewer, (1, 2, 3)), 0, "First")
    own = reopened(changed, tmp_path).panes()[1].data
    assert (len(own), own.used, own.classes[0]) == (150, (1, 2, 3), "First")
    curse = edits.spread_recipe(edits.load_generator(iris, "curse"), "size")
    wider = reopened(edits.set_recipe(curse, "extra", 5), tmp_path)
    assert [len(pane.data.used) for pane in wider.panes()] == [7] * 4


def test_own_points_on_other_axes_go_with_a_word():
    before = edits.pin(moons(), with_points=True)
    after = sample_named("iris").load(before)
    assert not after.pins and "were closed" in about_change(before, after).text


def test_a_file_whose_pane_has_other_inputs_is_refused(tmp_path):
    path = tmp_path / "a.playground"
    save_experiment(edits.pin(sample_named("iris").load(edits.opening()), True), path)
    saved = json.loads(path.read_text())
    saved["pins"][0]["points"]["data"]["used"] = [0]
    path.write_text(json.dumps(saved))
    with pytest.raises(PlaygroundError, match="other inputs"):
        open_experiment(path)


def test_panes_stand_apart_only_while_there_are_test_points(tmp_path):
    apart = reopened(edits.set_apart(moons(), True), tmp_path)
    assert [pane.display.points for pane in apart.panes()] == ["train", "test"]
    assert len(edits.set_recipe(apart, "fresh", False).panes()) == 1
    with pytest.raises(PlaygroundError, match="no test points"):
        edits.set_apart(edits.set_recipe(moons(), "fresh", False), True)


@pytest.mark.parametrize("size", [(830, 560), (580, 660), (1920, 880)])
def test_panes_are_equal_and_leave_no_gap_between_them(size):
    for count, halves in [*((n, 1) for n in range(1, 7)), *((n, 2) for n in (2, 4, 6, 8, 10))]:
        cells = np.array(grid(count, halves, *size, header=45))
        assert (cells[:, 2:] == cells[0, 2:]).all()
        assert all((abs(a - b)[:2] > a[2:] - 1e-6).any() for a, b in combinations(cells, 2))
        for top in set(cells[:, 1]):
            row = cells[cells[:, 1] == top]
            assert np.mean(row[:, 0]) + row[0, 2] / 2 == pytest.approx(size[0] / 2)
        assert count % 2 or cells[:, 2:].prod(axis=1).sum() == pytest.approx(np.prod(size))


def test_errors_have_three_significant_digits():
    errors = 0, 0.25, 0.99996, 1.2345, 10.54, 99.99, 12345.6, 0.0120, 3.456e-7, 4.567e12, np.inf
    assert " ".join(error_text(Task.REGRESSION, error) for error in errors) == (
        "0 0.250 1.00 1.23 10.5 100 12300 0.0120 3.46e−7 4.57e12 ∞"
    )
