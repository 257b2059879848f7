"""Typing, sketching and painting a truth."""

import numpy as np
import pytest
from scipy.interpolate import PchipInterpolator

from playground.core.data.dataset import Role
from playground.core.data.formula import FormulaError, parse_formula
from playground.core.data.knots import through
from playground.core.errors import PlaygroundError
from playground.core.task import TABS, Task
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.engine.evaluate import evaluate
from playground.engine.floors import irreducible_error
from playground.files.experiments.saving import open_experiment, save_experiment
from playground.files.samples import sample_named
from playground.files.work import ExperimentWork

X = np.linspace(0.01, 0.99, 50)
DABS = [(-0.3, y, 0.5, 0) for y in (-0.4, 0, 0.4)] + [(0.3, y, 0.4, 1) for y in (-0.4, 0, 0.4)]


def painted(task=Task.CLASSIFICATION):
    return edits.paint_truth(edits.load_own_truth(edits.opening(), task), DABS)


def sample(experiment):
    return experiment.data.points[experiment.data.roles == Role.TRAIN]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-x^2", -(X**2)),
        ("2^3^x", 2 ** (3**X)),
        ("2**-x", 2**-X),
        ("1 - x - x/2/4", 1 - X - X / 8),
        ("max(x, .5) × SIN(2·π*x)", np.maximum(X, 0.5) * np.sin(2 * np.pi * X)),
        ("1e-1", np.full(50, 0.1)),
        ("x*log(x) + sqrt(1-x)", X * np.log(X) + np.sqrt(1 - X)),
    ],
)
def test_a_formula_means_what_it_does_on_paper(text, expected):
    assert parse_formula(text)(X) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "culprit"),
    [
        ("sin(2*pi*x", "("),
        ("x)", ")"),
        ("2x", "x"),
        ("1 + sine(x)", "sine"),
        ("x + ", "+"),
        ("x * / 2", "/"),
        ("sin x", "sin"),
        ("0,5*x", ","),
        ("x²", "²"),
        ("min(x)", "min"),
        ("x.real", "."),
        ("(" * 150 + "x" + ")" * 150, "("),
    ],
)
def test_a_mistake_is_pointed_at(text, culprit):
    with pytest.raises(FormulaError) as caught:
        edits.type_truth(edits.opening(), text)
    assert text[caught.value.start : caught.value.end] == culprit


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1/x", "infinite.*x = 0\\."),
        ("1/sqrt(1-x)", "infinite.*x = 1\\."),
        ("tan(pi*x)", "infinite.*x = 0.5\\."),
        ("100*x + 0.001/(x - 1/3)", "infinite.*x = 0.333"),
        ("1/0", "infinite"),
        ("9^9^9", "infinite"),
        ("sqrt(x - 0.5)", "undefined at x = 0.25"),
    ],
)
def test_a_curve_without_finite_values_is_explained(text, words):
    with pytest.raises(FormulaError, match=words):
        parse_formula(text)


def test_a_single_gap_is_filled():
    assert parse_formula("sin(x)/x")(np.array([0.0, 1.0])) == pytest.approx([1, np.sin(1)])


def test_the_curve_through_knots_is_scipys_pchip():
    random = np.random.default_rng(0)
    for count in (2, 3, 4, 9, 9, 9):
        x = np.concatenate([[0], np.sort(random.random(count - 2)), [1]])
        y = random.integers(-3, 3, count).astype(float)
        assert through(np.column_stack([x, y]), X) == pytest.approx(PchipInterpolator(x, y)(X))


@pytest.mark.parametrize("direction", [1, -1])
def test_a_sketch_follows_a_shaky_stroke_with_few_knots(direction):
    x = np.linspace(-0.03, 1.03, 300)
    y = np.cos(8 * x) + np.random.default_rng(0).normal(0, 0.01, 300)
    drawn = edits.sketch_truth(edits.load_blank(edits.opening()), np.c_[x, y][::direction])
    curve = drawn.truth.curve(X)
    assert curve == pytest.approx(np.cos(8 * X), abs=0.06)
    assert y.min() <= curve.min() and curve.max() <= y.max()
    assert len(edits.truth_knots(drawn)) <= 12
    assert len(evaluate(drawn).split.test) == 1000


def test_a_stroke_replaces_only_what_it_spans():
    curve = edits.sketch_truth(edits.opening(), [(0.4, 1), (0.6, 1)]).truth.curve(X)
    assert curve[abs(X - 0.5) < 0.1] == pytest.approx(1)
    far = abs(X - 0.5) > 0.17
    assert curve[far] == pytest.approx(np.sin(2 * np.pi * X[far]), abs=0.07)


def test_a_knot_stays_between_its_neighbours_and_the_sample_follows():
    start = edits.set_recipe(edits.opening(), "noise", 0)
    before = edits.truth_knots(start)
    moved = edits.move_knot(start, 2, (5, 0.3))
    after = edits.truth_knots(moved)
    assert len(after) == len(before) and after[2, 1] == 0.3 and after[2, 0] < after[3, 0]
    x, t = sample(moved).T
    assert np.array_equal(x, sample(start)[:, 0])
    assert t == pytest.approx(PchipInterpolator(*after.T)(x))


def test_a_dab_or_an_erasure_moves_only_its_own_points():
    before = edits.set_recipe(painted(), "size", 2100)
    after = edits.paint_truth(before, [(9, 9, 0.1, 2)])
    moved = (sample(before) != sample(after)).any(axis=1)
    assert np.array_equal(moved, sample(after)[:, 0] > 8)
    assert moved.mean() == pytest.approx(1 / 7, abs=0.025)
    assert after.data.classes == ("A", "B", "C")
    erased = edits.erase_truth(after, (-0.3, -0.4), 0.1)
    assert (sample(erased) != sample(after)).any(axis=1).mean() == pytest.approx(1 / 7, abs=0.025)
    assert np.array_equal(sample(before)[:150], sample(painted()))


def test_dabs_on_one_spot_add_up():
    start = edits.load_own_truth(edits.opening(), Task.CLASSIFICATION)
    data = edits.paint_truth(start, [(0, 0, 0.2, 0)] * 3 + [(0, 0, 0.2, 1)]).data
    assert data.labels.mean() == pytest.approx(0.25, abs=0.04)


def test_points_placed_by_hand_stay_and_do_not_hide_a_new_truth():
    blank = edits.load_blank(edits.load_generator(edits.opening(), "moons"))
    own = np.random.default_rng(0).uniform(-1, 1, (400, 2))
    drawn = edits.paint_truth(edits.set_test_share(point_edits.add_points(blank, own), 0.3), DABS)
    assert np.array_equal(drawn.data.points[drawn.data.hand_made], own)
    assert evaluate(drawn).split.test_sources(drawn.data) == ["fresh"]


@pytest.mark.parametrize("name", ["motorcycle", "penguins", "textbook_sine", "curse", "uneven"])
def test_any_plane_takes_any_truth_and_saves_it(name, tmp_path):
    table = sample_named(name)
    start = table.load(edits.opening()) if table else edits.load_generator(edits.opening(), name)
    across, up = start.data.axes
    stroke = [(across.low, up.low), (across.high, up.high)]
    dabs = [(*xy, 2 * (up.high - up.low), label) for label, xy in enumerate(stroke)]
    for drawn in (
        edits.sketch_truth(start, stroke),
        edits.choose_task(edits.paint_truth(start, dabs), Task.CLASSIFICATION),
        edits.type_truth(start, "x^2"),
    ):
        assert evaluate(drawn).error("test") > 0.8 * irreducible_error(drawn) > 0
        assert ExperimentWork(start, source=start.data).is_hand_made(drawn)
        save_experiment(drawn, tmp_path / "a.playground")
        assert open_experiment(tmp_path / "a.playground") == drawn


def test_an_empty_truth_has_no_points_and_is_no_work():
    for task in TABS:
        empty = edits.load_own_truth(edits.opening(), task)
        assert len(empty.data) == 0 and empty.truth is None and empty.task is task
        assert not ExperimentWork(empty).is_hand_made(empty)
    assert len(edits.erase_truth(painted(), (0, 0), 5).data) == 0


def test_another_sample_keeps_the_truth():
    other = edits.another_sample(painted())
    assert other.truth.dabs == painted().truth.dabs
    assert not np.isin(sample(other), sample(painted())).any()
    with pytest.raises(PlaygroundError, match="no truth"):
        edits.another_sample(edits.load_blank(other))
