"""The complexity curve's range, its guide lines, and double descent."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from playground.core.data.recipe import Recipe
from playground.engine import edits
from playground.engine.charts.errors.complexity import ComplexityChart
from playground.engine.charts.errors.learning_curve import LearningChart
from playground.engine.edits.generated import generate
from playground.engine.experiment import Validation
from playground.engine.floors import irreducible_error
from playground.engine.validation.ranges import suited_knobs
from playground.engine.validation.sweep import sweep, usual_values
from playground.engine.validation.trials import predictions
from tests.support import experiment_on, points, with_role, with_test_rows

CHART = ComplexityChart()


def generated(name, size, model, **settings):
    return experiment_on(generate(replace(Recipe.usual(name), size=size)), model, **settings)


def answer_of(experiment, chart=CHART):
    *_, answer = chart.study(chart.question(experiment))
    return answer


def plot_of(experiment, chart=CHART):
    return chart.plot(answer_of(experiment, chart), experiment)


@pytest.mark.parametrize(
    ("name", "size", "model", "last", "threshold"),
    [
        ("sine", 10, "polynomial", 12, 9),
        ("sine", 21, "polynomial", 20, 20),
        ("sine", 22, "polynomial", 20, None),
        ("sine", 15, "rbf", 40, 14),
        ("sine", 41, "rbf", 100, 40),
        ("sine", 200, "rbf", 30, None),
        ("moons", 21, "knn", 16, None),
        ("moons", 200, "knn", 50, None),
        ("moons", 8, "kmeans", 8, None),
    ],
)
def test_the_range_suits_the_points_and_is_the_sliders(name, size, model, last, threshold):
    experiment = generated(name, size, model)
    answer = answer_of(experiment)
    assert answer.values[-1] == suited_knobs(experiment)[0].param.high == last
    assert all(np.isfinite(c[-1]) for role, c in answer.curves.items() if role == "validation")
    picked = CHART.pick(experiment, answer, 1000, 0)
    assert picked.model.numbers()[answer.path][1] == last
    lines = with_role(CHART.plot(answer, experiment).figure.marks, "chance")
    assert [line.xy[0, 0] for line in lines] == ([threshold] if threshold else [])
    assert threshold is None or threshold in answer.values


def test_a_value_past_the_sliders_end_is_allowed_and_on_the_curve():
    experiment = generated("sine", 10, "polynomial", degree=17)
    assert suited_knobs(experiment)[0].param.parse(20) == 20
    assert answer_of(experiment).values.tolist() == list(range(18))
    assert usual_values(experiment, "degree") == list(range(21))


def test_held_out_points_do_not_count_towards_the_threshold():
    experiment = replace(generated("sine", 10, "polynomial"), validation=Validation("holdout"))
    answer = answer_of(experiment)
    assert answer.threshold == np.flatnonzero(answer.curves["train"] < 1e-9)[0] == 7


@pytest.mark.parametrize("method", ["folds", "loo"])
@pytest.mark.parametrize("lam", [0, 1e-20, 1e-7, 10])
@pytest.mark.parametrize(("model", "path"), [("polynomial", "degree"), ("rbf", "count")])
def test_sizes_swept_together_have_the_errors_of_each_alone(model, path, lam, method):
    experiment = replace(generated("sine", 12, model, lam=lam), validation=Validation(method))
    sizes = [1, 4, 9, 11, 14]
    *_, together = sweep(experiment, path, sizes)
    for index, size in enumerate(sizes):
        (alone,) = sweep(experiment, path, [size])
        for role, curve in together.curves.items():
            assert curve[index] == pytest.approx(alone.curves[role][0], rel=1e-5, abs=1e-9)


def test_the_highest_degree_keeps_its_digits_on_clumped_years():
    rng = np.random.default_rng(0)
    x = 2000 + np.concatenate([rng.random(11) / 100, 1 + rng.random(10), [1.5]])
    t = rng.normal(size=22)
    experiment = experiment_on(with_test_rows(points(np.column_stack([x, t])), [21]), "polynomial")
    *nodes, query = map(Fraction, x)
    exact = sum(
        Fraction(value) * np.prod([(query - b) / (a - b) for b in nodes if b != a])
        for a, value in zip(nodes, t, strict=False)
    )
    found = answer_of(experiment).curves["test"][20]
    assert found == pytest.approx(abs(float(exact) - t[21]), rel=1e-7)


def test_fifteen_random_points_show_double_descent():
    first = generated("sine", 15, "rbf", width=0.03)
    family, errors = [replace(first.model, count=count) for count in (3, 14, 30, 40)], []
    for seed in range(101):
        rng = np.random.default_rng(seed)
        x = rng.random(215)
        data = points(np.column_stack([x, np.sin(2 * np.pi * x) + rng.normal(0, 0.25, 215)]))
        found = predictions(replace(first, data=data), family, np.arange(15), x[15:, None])
        errors.append(np.sqrt(np.square(found - data.points[15:, 1]).mean(axis=1)))
        mu = np.linspace(x[:15].min(), x[:15].max(), 30)
        phi = np.column_stack([np.ones(215), np.exp(-np.square(x[:, None] - mu) / (2 * 0.03**2))])
        shortest = np.linalg.pinv(phi[:15]) @ data.points[:15, 1]
        np.testing.assert_allclose(found[2], phi[15:] @ shortest, rtol=1e-4, atol=1e-4)
    stiff, peak, *beyond = np.median(errors, axis=0)
    assert stiff < 1 and peak > 1000 and max(beyond) < 3


@pytest.mark.parametrize("chart", [CHART, LearningChart()])
@pytest.mark.parametrize(
    ("name", "model", "label", "scale"),
    [("sine", "polynomial", "Noise floor 0.250", 1), ("moons", "knn", "Bayes error 4.6 %", 100)],
)
def test_the_floor_is_a_named_line_and_a_column(chart, name, model, label, scale):
    experiment = generated(name, 30, model)
    floor, plot = irreducible_error(experiment), plot_of(experiment, chart)
    (line,), (key,) = (with_role(part, "noise") for part in (plot.figure.marks, plot.figure.legend))
    assert key.text == label
    assert line.xy[:, 1] == pytest.approx(scale * floor)
    assert set(plot.columns["irreducible_error"]) == {floor}


def test_points_with_no_truth_have_no_floor():
    plot = plot_of(experiment_on(points(np.random.default_rng(0).random((9, 2))), "polynomial"))
    assert "irreducible_error" not in plot.columns and not with_role(plot.figure.marks, "noise")


def test_a_held_axis_gives_way_only_when_a_curve_would_leave_it_altogether():
    experiment = edits.opening()
    answer = answer_of(experiment)
    usual = CHART.plot(answer, experiment).figure.y
    roomy, cramped = replace(usual, high=0.6), replace(usual, high=0.3)
    assert CHART.plot_in_drag(answer, experiment, roomy).figure.y == roomy
    assert CHART.plot_in_drag(answer, experiment, cramped).figure.y == usual
