"""The design matrix and the representer theorem, against sums worked out from what is shown."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel

from playground.core.marks import Curve, Formula, Label, Note, Table
from playground.engine import edits
from playground.engine.charts import chart_of
from playground.engine.charts.expansions.terms import MOST_TERMS
from playground.engine.evaluate import evaluate
from tests.support import experiment_on, points, with_role, with_test_rows

RNG = np.random.default_rng(3)
X = RNG.uniform(0, 1, 12)
WAVE = with_test_rows(points(np.column_stack([X, np.sin(6 * X) + RNG.normal(0, 0.2, 12)])), [0, 1])
YEARS = points(np.column_stack([1990 + 30 * X, 200 + 50 * X**2 + RNG.normal(0, 3, 12)])).measured()
PLANE = RNG.uniform(-1, 1, (30, 2))
TWO = points(PLANE, 1 * (np.hypot(*PLANE.T) > 0.75))
THREE = points(PLANE, np.digitize(PLANE[:, 0] + RNG.normal(0, 0.2, 30), [-0.3, 0.3]))


def shown(experiment, name, whole=False, **display):
    experiment = edits.set_display(experiment, chart=name, **display)
    chart = chart_of(experiment)
    assert chart.name == name
    answers = chart.study(chart.question(experiment))
    answer = list(answers)[-1] if whole else next(answers)
    return experiment, chart, answer, chart.plot(answer, experiment)


def read(text):
    return float(text.replace("−", "-"))


def lines(marks, role):
    """The y of each line in a role's one Curve."""
    (curve,) = with_role(marks, role)
    count = np.isnan(curve.xy[:, 0]).sum()
    return curve.xy[:, 1].reshape(count, -1)[:, :-1] if count else np.empty((0, 1))


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("data", [WAVE, YEARS, points([[0.2, 1], [0.7, -1]])])
@pytest.mark.parametrize(
    "model, settings, unit",
    [
        ("polynomial", {"degree": 3}, None),
        ("polynomial", {"degree": 2, "lam": 0.5}, "I'"),
        ("polynomial", {"degree": 2, "lam": 0.5, "penalize_intercept": True}, "I"),
        ("rbf", {"count": 3}, None),
        ("rbf", {"count": 3, "lam": 0.1}, "I'"),
    ],
)
def test_the_shown_weights_satisfy_the_shown_equations(data, standardize, model, settings, unit):
    experiment, _, answer, plot = shown(
        experiment_on(data, model, standardize, **settings), "design"
    )
    (table,) = (detail for detail in plot.details if isinstance(detail, Table))
    rows = table.rows
    left = np.array([[read(cell) for cell in row[1:-2]] for row in rows])
    right = np.array([read(row[-1]) for row in rows])
    (solution,) = (d.text for d in plot.details if isinstance(d, Note) and "Solution" in d.text)
    w = np.array([read(each.split(" = ")[1]) for each in solution.split(", ")])
    assert left @ w == pytest.approx(right, rel=2e-3, abs=1e-5)

    phi = np.column_stack(list(plot.columns.values()))
    report = evaluate(experiment)
    x, t = np.array(sorted(data.points[report.split.train].tolist())).T
    penalty = settings.get("lam", 0) * np.diag([unit == "I"] + [1] * (len(w) - 1))
    assert left == pytest.approx(phi.T @ phi + penalty, abs=1e-4)
    assert right == pytest.approx(phi.T @ t, rel=1e-3, abs=1e-9)
    assert phi @ answer.w == pytest.approx(report.trained.predict(x[:, None]))
    assert (rf"\lambda {unit})" in plot.details[1].latex) == (unit is not None)
    assert ("shortest" in plot.note) == (unit is None and len(x) < len(w))
    if "shortest" in plot.note:
        assert w == pytest.approx(np.linalg.pinv(phi) @ t, rel=1e-3, abs=1e-9)


def test_the_matrix_is_in_the_variable_that_the_page_names():
    _, _, answer, plot = shown(experiment_on(YEARS, "polynomial", True, degree=2), "design")
    (said,) = (d.text for d in plot.details if isinstance(d, Note) and "u =" in d.text)
    shift, span = map(float, said.partition("u = (x − ")[2].split(") / "))
    assert answer.phi == pytest.approx(np.vander((answer.x - shift) / span, 3, increasing=True))


def test_the_matrix_has_its_numbers_only_while_they_can_be_read():
    def numbers(data, degree, stage):
        *_, plot = shown(experiment_on(data, "polynomial", degree=degree), "design", stage=stage)
        marks = plot.figure.marks
        return [read(m.text) for m in marks if isinstance(m, Label) and m.xy[0] < degree + 1]

    expected = np.vander((np.sort(X[2:]) - X[2:].min()) / np.ptp(X[2:]), 4, increasing=True).ravel()
    assert numbers(WAVE, 3, "canvas") == pytest.approx(expected, abs=0.0051)
    assert not numbers(WAVE, 9, "canvas") and len(numbers(WAVE, 9, "chart")) == 100
    assert not numbers(points(RNG.uniform(0, 1, (1000, 2))), 3, "chart")


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("kernel", ["rbf(gamma=3)", "poly(degree=3)", "sigmoid", "linear + rbf"])
@pytest.mark.parametrize("count", [12, 80])
def test_the_drawn_bumps_add_up_to_the_drawn_curve(standardize, kernel, count):
    data = points(np.random.default_rng(count).uniform(0, 1, (count, 2)) + np.array([0, 20]))
    experiment = experiment_on(data, "kernel-ridge", standardize, kernel=kernel)
    experiment, chart, answer, plot = shown(experiment, "representer")
    marks = chart.on_canvas(answer, experiment)
    (x,), (b,) = answer.bumps.axes, lines(marks, "bias-line")
    bumps, others = lines(marks, "bump") - b, lines(marks, "other-terms") - b
    assert (len(bumps), len(others)) == (min(count, MOST_TERMS), count > MOST_TERMS)
    fitted = evaluate(experiment).trained.predict(x[:, None])
    assert b + bumps.sum(axis=0) + others.sum(axis=0) == pytest.approx(fitted, rel=1e-6, abs=1e-5)
    midway = chart.on_canvas(answer, edits.set_display(experiment, chart_step=3))
    assert lines(midway, "partial-sum")[0] == pytest.approx(b + bumps[:3].sum(axis=0))
    assert ("no norm" in plot.note) == (kernel == "sigmoid")


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("model", ["svm", "perceptron", "mkl"])
def test_the_bumps_on_the_plane_add_up_to_the_drawn_regions(model, standardize):
    experiment, chart, answer, _ = shown(experiment_on(TWO, model, standardize), "representer")
    trained, bumps = evaluate(experiment).trained, answer.bumps
    (regions,) = with_role(chart.on_canvas(answer, experiment), "sum")
    assert np.array_equal(regions.groups, trained.regions(*bumps.axes))
    f = trained.fit.score_grid(*bumps.model_axes)[1]
    assert bumps.total(answer.terms.last_step) == pytest.approx(f, abs=1e-8)


@pytest.mark.parametrize("model", ["kernel-ridge", "svm", "perceptron"])
@pytest.mark.parametrize("step", [None, 3])
def test_the_figures_are_those_of_the_formulas(model, step):
    penalty = {"kernel-ridge": {"lam": 0.3}, "svm": {"c": 4}, "perceptron": {}}[model]
    data = WAVE if model == "kernel-ridge" else TWO
    experiment = replace(experiment_on(data, model, kernel="rbf(gamma=2)", **penalty), step=step)
    *_, answer, plot = shown(experiment, "representer")
    problem, whole = evaluate(experiment).trained.learned.problem, answer.whole
    K, alpha = rbf_kernel(problem.inputs, gamma=2), whole.f.for_all(len(problem))
    f, t, norm = K @ alpha + whole.f.bias, problem.targets, alpha @ K @ alpha
    squares, hinge = np.square(f - t).sum() / 2, np.maximum(0, 1 - (2 * t - 1) * f).sum()
    loss, objective = {
        "kernel-ridge": (squares, squares + 0.15 * norm),
        "svm": (hinge, norm / 2 + 4 * hinge),
        "perceptron": (np.sum((f > 0) != t), None),
    }[model]
    assert (whole.loss, whole.squared_norm) == pytest.approx((loss, norm), rel=2e-3)
    assert whole.objective == (objective and pytest.approx(objective, rel=2e-3))
    assert f"= {norm:.4g}" in plot.note
    assert np.all(np.diff(np.abs(answer.terms.weights)) <= 1e-8)
    assert any(isinstance(d, Formula) and "min" in d.latex for d in plot.details) == bool(penalty)


@pytest.mark.parametrize("model, data, way", [("kernel-ridge", WAVE, 1), ("svm", TWO, -1)])
def test_a_heavier_penalty_trades_loss_for_norm(model, data, way):
    start = experiment_on(data, model)
    *_, answer, _ = shown(start, "representer", whole=True)
    curves = answer.curves
    assert np.all(np.diff(curves.losses[::way]) > -1e-2)
    assert np.all(np.diff(curves.squared_norms[::way]) < 1e-2 * curves.squared_norms[::way][1:])
    there = edits.set_knob(start, start.model.penalty, curves.values[12])
    assert shown(there, "representer")[2].whole.loss == pytest.approx(curves.losses[12])
    moved = replace(start, data=replace(data, values=data.values * 1.5))
    assert not np.allclose(shown(moved, "representer", True)[2].curves.losses, curves.losses)


@pytest.mark.parametrize("function, own, rival", [(0, 1, 0), (1, 2, 0), (2, 2, 1)])
def test_each_pair_of_three_classes_has_its_own_sum(function, own, rival):
    experiment = experiment_on(THREE, "svm")
    experiment, chart, answer, plot = shown(experiment, "representer", function=function)
    labels = THREE.labels[THREE.ids.searchsorted(answer.terms.ids)]
    assert np.array_equal(labels, np.where(answer.terms.weights > 0, own, rival))
    assert chart.options(experiment)[0].choices[function][1] == f"{'ABC'[own]} / {'ABC'[rival]}"
    assert f"“{'ABC'[own]}” against “{'ABC'[rival]}”" in plot.note


def test_the_rankers_bumps_add_up_to_its_scores():
    experiment, _, answer, _ = shown(experiment_on(THREE, "ranker"), "representer")
    scores = evaluate(experiment).trained.regions(*answer.bumps.axes)
    assert answer.bumps.total(answer.terms.last_step) == pytest.approx(scores, abs=1e-7)


def test_terms_that_cancel_beyond_rounding_are_not_drawn():
    experiment = experiment_on(YEARS, "kernel-ridge", kernel="poly(degree=5, c=1)", lam=1e-3)
    experiment, chart, answer, plot = shown(experiment, "representer")
    assert not chart.on_canvas(answer, experiment) and "too large to add up" in plot.note


def test_the_plane_has_one_ring_at_most_and_every_line_has_a_key():
    experiment, chart, answer, plot = shown(experiment_on(TWO, "svm"), "representer")
    assert not any(isinstance(mark, Curve) for mark in chart.on_canvas(answer, experiment))
    assert plot.figure.right.label.startswith("‖f‖²")
    assert plot.figure.right.log == ("log scale" in plot.figure.right.label)
    marks = chart.on_canvas(answer, edits.set_display(experiment, chart_step=3))
    curves = {mark.role: mark.xy for mark in marks if isinstance(mark, Curve)}
    assert len(curves) == 2 and all(chart.styles[role].legend for role in curves)
    radii = np.hypot(*(curves["term-ring"] - answer.bumps.centres[2]).T)
    half = (np.log(2) / experiment.model.kernel.gamma) ** 0.5
    assert radii[~np.isnan(radii)] == pytest.approx(half, rel=0.02)
