"""What every model must do. It all derives from the registry and the declared settings."""

import json
import re
import sys
from dataclasses import FrozenInstanceError, fields, replace
from pathlib import Path

import numpy as np
import pytest

from playground.core.data.kinds import Kind
from playground.core.marks import Curve, Dots, Formula
from playground.core.params import UNIT, Choice, Number, Switch
from playground.core.progress import Cancelled, watched_by
from playground.core.task import Task
from playground.engine import edits
from playground.engine.charts import charts_for
from playground.engine.edits import point_edits
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Validation
from playground.engine.scene.canvas import backdrop, canvas_figure, styles
from playground.engine.scene.framing import aspect, home_box
from playground.engine.scene.hover import explain
from playground.engine.scene.points import point_marks
from playground.engine.summary import summary
from playground.engine.validation.sweep import sweep
from playground.files.experiments.saving import open_experiment, save_experiment
from playground.kernels import KernelParam, kernels_for
from playground.models import Iterative, algorithm_source, model_named
from tests.support import experiment_on, points, predicted_on_grid, said, view_of, with_test_rows
from tests.trial_models import KINDS, SHIPPED, Halving

CLOUD = np.random.default_rng(0).uniform(-1, 1, (12, 2))
LINE = np.linspace(-1, 1, 12)


def labelled(xy, classes=3):
    return points(xy, np.arange(len(xy)) % classes)


def crowd(count=70):
    """Three overlapping classes, with more points than any slider asks for."""
    rng, labels = np.random.default_rng(1), np.arange(count) % 3
    centres = np.array([[-0.5, -0.3], [0.5, -0.3], [0, 0.5]])
    return points(centres[labels] + rng.normal(0, 0.3, (count, 2)), labels)


AWKWARD = {
    "empty": labelled(CLOUD[:0]),
    "single": labelled(CLOUD[:1]),
    "pair": labelled(CLOUD[:2]),
    "one class": labelled(CLOUD, classes=1),
    "one spot": labelled(np.tile([0.1, 0.7], (6, 1))),
    "duplicates": labelled(np.tile(CLOUD[:4], (3, 1))),
    "collinear": labelled(np.column_stack([LINE, 2 * LINE + 1])),
    "all x equal": labelled(np.column_stack([np.full(12, 0.3), LINE])),
    "far from the origin": labelled(CLOUD + 1e12),
    "1e12": labelled(CLOUD * 1e12),
    "1e99": labelled(CLOUD * 1e99),
    "1e300": labelled(CLOUD * 1e300),
    "1e-12": labelled(CLOUD * 1e-12),
    "1e-99": labelled(CLOUD * 1e-99),
    "1e-300": labelled(CLOUD * 1e-300),
}
# Mixtures of sizes, which are tried at the default settings.
UNEVEN = {
    "one tiny column": labelled(CLOUD * [1e-200, 1]),
    "one huge column": labelled(CLOUD * [1, 1e99]),
    "one huge point": labelled(np.vstack([CLOUD, [1e99, -1e99]])),
    "all but coincident": labelled(np.vstack([CLOUD[:2], [0, 0], [1e-200, 0], [0, 1e-200]])),
    "huge test point": with_test_rows(labelled(np.vstack([CLOUD, [1e300, 1e300]])), [12]),
    "tiny, with a huge test point": with_test_rows(
        labelled(np.vstack([CLOUD * 1e-99, [1e99, 1e99]])), [12]
    ),
    "only test points": with_test_rows(labelled(CLOUD), slice(None)),
    "missing values": labelled(np.vstack([CLOUD, [np.nan, 0], [0, np.nan]])),
}

pytestmark = pytest.mark.usefixtures("trial_models")
every_model = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)


def alternatives(param, unit):
    if isinstance(param, Number):
        slider = param.in_units(unit)
        return [slider.value_at(end) for end in slider.ends]
    if isinstance(param, Choice):
        return list(param.options)
    if isinstance(param, Switch):
        return [False, True]
    if isinstance(param, KernelParam):
        return [
            v
            for kind in kernels_for(Kind.VECTORS)
            for v in extremes(kind().rescaled(UNIT, unit), unit)
        ]
    return []


def extremes(settings, unit):
    """These settings, and those that one control reaches from them: either end, or any option."""
    found = [settings]
    for name, param in settings.params().items():
        found += [settings.set(name, value) for value in alternatives(param, unit)]
    return list(dict.fromkeys(found))


def variants(experiment):
    return [replace(experiment, model=m) for m in extremes(experiment.model, experiment.scale)]


def reports_along(experiment):
    """The last step, then the first and the middle one."""
    report = evaluate(experiment)
    yield report
    if report.trained and (last := report.trained.learned.run.last):
        for step in sorted({0, last // 2}):
            yield evaluate(edits.set_step(experiment, step), report)


def check_sound(report):
    """A finite result or a notice, and a whole picture either way."""
    experiment = report.experiment
    view = view_of(experiment, 9, 7)
    assert np.isfinite(view.box).all()
    assert 0 < (aspect(experiment) or 1) < np.inf
    marks = [*backdrop(report, view), *point_marks(experiment, report)]
    text, pointers = explain(report, np.array([view.xs[2], view.ys[4]]))
    canvas_figure(experiment, view.box, marks + pointers)
    assert any(isinstance(d, Formula) for d in report.details) == (
        type(experiment.model) in SHIPPED
    )
    if report.trained is None:
        assert report.notices[0].kind in ("hint", "error")
        assert not report.scores and not text
        assert {mark.role for mark in marks} <= {"train", "test"}
        return
    assert text
    assert np.isfinite(report.error("train"))
    assert np.isfinite(report.error("test") or 0) or report.notices
    stopped_early = report.trained.step < report.trained.learned.run.last
    assert report.trained.fit.converged or report.notices or stopped_early
    for mark in marks:
        if isinstance(mark, Dots):
            assert np.isfinite(mark.xy).all()
        elif isinstance(mark, Curve):
            assert mark.xy.shape[1:] == (2,)
    shown = f"{report.details} {report.trained.display.caption()} {said(report)}"
    assert not re.search(r"\b(nan|inf|undefined)\b", shown)
    json.dumps(summary(report), allow_nan=False)


def check_all_sound(experiment):
    try:
        for report in reports_along(experiment):
            check_sound(report)
    except Exception as error:
        error.add_note(f"With {experiment.model}, standardize={experiment.standardize}")
        raise


@every_model
@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.sampled(8)
def test_awkward_data_at_every_extreme_gives_a_finite_result_or_a_notice(kind, name):
    # The extremes of these are still tried, but not beside each extreme of the others.
    brief = {setting: 5 for setting in ("epochs", "trees") if setting in kind.params()}
    for experiment in variants(experiment_on(AWKWARD[name], kind, **brief)):
        check_all_sound(experiment)
    check_all_sound(experiment_on(AWKWARD[name], kind, standardize=True))


@every_model
@pytest.mark.parametrize("name", UNEVEN)
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.sampled(3)
def test_mixed_magnitudes_give_a_finite_result_or_a_notice(kind, name, standardize):
    check_all_sound(experiment_on(UNEVEN[name], kind, standardize))


@every_model
@pytest.mark.sampled(2)
def test_typed_values_at_their_limits_give_a_finite_result_or_a_notice(kind):
    experiment = experiment_on(labelled(CLOUD[:6]), kind)
    for path, (param, _) in experiment.model.numbers().items():
        for limit in param.bounds:
            check_all_sound(edits.set_knob(experiment, path, limit))


@every_model
def test_every_extreme_fits_ordinary_data_and_moving_back_recovers(kind):
    usual = experiment_on(with_test_rows(crowd(), slice(60, None)), kind)
    expected = summary(evaluate(usual))
    for experiment in variants(usual):
        report = evaluate(experiment)
        assert report.trained, said(report)
        check_sound(report)
        assert summary(evaluate(usual, report)) == expected


@pytest.mark.parametrize(
    "kind",
    [m for m in KINDS if m.task in (Task.CLASSIFICATION, Task.CLUSTERING)],
    ids=lambda m: m.name,
)
@pytest.mark.parametrize("standardize", [False, True])
def test_regions_are_the_predictions_on_the_grid(kind, standardize):
    xs, ys = np.linspace(-2.1, 1.9, 41), np.linspace(-1.7, 2.3, 35)
    for experiment in variants(experiment_on(crowd(54), kind, standardize)):
        for report in reports_along(experiment):
            trained = report.require()
            np.testing.assert_array_equal(
                trained.regions(xs, ys), predicted_on_grid(trained, xs, ys), str(experiment.model)
            )


@every_model
def test_the_same_seed_gives_the_same_result(kind):
    first, second = (replace(experiment_on(crowd(), kind), seed=7) for _ in range(2))
    assert summary(evaluate(first)) == summary(evaluate(second))


@every_model
@pytest.mark.parametrize("standardize", [False, True])
def test_test_rows_never_change_a_fit(kind, standardize):
    alone = experiment_on(crowd(), kind, standardize)
    tested = point_edits.add_points(alone, CLOUD * 30 + 5, label=1, test=True)
    expected, found = summary(evaluate(alone)), summary(evaluate(tested))
    assert found["n_test"] == len(CLOUD)
    of_the_test_rows = {
        "n_test",
        "test_sources",
        "test_error",
        "confusion",
        "precision",
        "recall",
        "auc",
    }
    assert {key for key in expected if found[key] != expected[key]} <= of_the_test_rows


@every_model
def test_errors_are_what_the_predictions_give(kind):
    experiment = experiment_on(with_test_rows(crowd(), slice(50, None)), kind, standardize=True)
    report, data = evaluate(experiment), experiment.data
    for name, rows in (("train", slice(50)), ("test", slice(50, None))):
        predicted = report.trained.predict(data.inputs(kind.task)[rows])
        np.testing.assert_array_equal(report.scores[name].predictions, predicted)
        if kind.task is Task.REGRESSION:
            expected = np.sqrt(np.mean((predicted - data.points[rows, 1]) ** 2))
            assert report.error(name) == pytest.approx(expected, rel=1e-12)
        elif kind.task is Task.CLASSIFICATION:
            assert report.error(name) == np.mean(predicted != data.labels[rows])


@every_model
def test_past_its_size_it_declines_and_names_the_limit(kind):
    count = kind.max_points + 1
    report = evaluate(experiment_on(labelled(np.arange(2.0 * count).reshape(-1, 2)), kind))
    assert report.trained is None
    assert f"{kind.max_points:,}" in said(report)


@pytest.mark.parametrize("kind", [m for m in SHIPPED if m.offers(Iterative)], ids=lambda m: m.name)
def test_an_iterative_model_has_captioned_steps_and_can_be_cancelled(kind):
    experiment = experiment_on(crowd(), kind)
    shares = []
    with watched_by(shares.append):
        learned = evaluate(experiment).trained.learned
    run = learned.run
    known = [share for share in shares if share is not None]
    assert known and known == sorted(known) and known[0] >= 0 and known[-1] <= 1
    assert run.last > 0
    assert all(learned.at(step).display.caption() for step in range(run.last + 1))

    def cancel(done):
        raise Cancelled

    with pytest.raises(Cancelled), watched_by(cancel):
        evaluate(experiment)


@every_model
def test_it_is_declared_in_full(kind):
    model = kind()
    assert model_named(kind.name) is kind
    assert kind.title
    assert all(param.label and param.help for param in kind.params().values())
    assert all(p.bounds[0] <= value <= p.bounds[1] for p, value in model.numbers().values())
    assert kind().updated(json.loads(json.dumps(model.plain()))) == model


@every_model
def test_its_picture_holds_every_point(kind):
    experiment = experiment_on(crowd(), kind)
    left, right, bottom, top = home_box(experiment)
    (dots,) = [m for m in point_marks(experiment, evaluate(experiment)) if m.role == "train"]
    np.testing.assert_array_equal(dots.xy, experiment.data.points)
    assert np.all((dots.xy > [left, bottom]) & (dots.xy < [right, top]))


@every_model
def test_its_fits_are_frozen_and_of_the_declared_type(kind):
    for report in reports_along(experiment_on(crowd(), kind)):
        fit = report.trained.fit
        assert isinstance(fit, kind.fit_type)
        for name in (*(field.name for field in fields(fit)), "anything"):
            with pytest.raises(FrozenInstanceError):
                setattr(fit, name, None)


@every_model
def test_it_is_saved_and_reopened(kind, tmp_path):
    experiment = edits.pin(edits.set_test_share(experiment_on(crowd(), kind, True), 0.3))
    save_experiment(experiment, tmp_path / "a.playground")
    found = open_experiment(tmp_path / "a.playground")
    assert found == experiment and summary(evaluate(found)) == summary(evaluate(experiment))


@every_model
def test_a_sweep_gives_the_errors_of_single_fits(kind):
    experiment = experiment_on(with_test_rows(crowd(), slice(50, None)), kind)
    experiment = replace(experiment, validation=Validation("folds", 2))
    for path, (param, _) in experiment.model.numbers().items():
        values = param.in_units(experiment.scale).stops(5)[1:4]
        *_, found = sweep(experiment, path, values)
        single = [evaluate(edits.set_knob(experiment, path, v)).error("test") for v in values]
        assert found.curves["test"] == pytest.approx(single, rel=1e-5, abs=1e-12), path


@pytest.mark.parametrize("kind", SHIPPED, ids=lambda kind: kind.name)
def test_its_algorithm_is_short_and_runs_and_it_declares_its_marks(kind):
    path, source = algorithm_source(kind)
    assert path.endswith("/algorithm.py") and len(source.splitlines()) < 100
    experiment, ran = experiment_on(crowd(), kind), set()
    sys.setprofile(lambda frame, event, arg: ran.add(Path(frame.f_code.co_filename).as_posix()))
    try:
        report = evaluate(experiment)
    finally:
        sys.setprofile(None)
    assert any(name.endswith(path) for name in ran)
    display = report.trained.display
    roles = {mark.role for mark in display.marks(view_of(experiment))} | set(display.flagged())
    assert roles <= set(styles(experiment))


def test_an_objective_is_charted_under_its_own_name():
    experiment = experiment_on(crowd(), Halving)
    (chart,) = (chart for chart in charts_for(experiment) if chart.name == "objective")
    plot = chart.plot(next(chart.study(experiment)), experiment)
    assert plot.figure.y.label == "L" and "J" not in plot.note + chart.title
