"""The Gaussian process, against scikit-learn and the laws of its own distribution."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as theirs

from playground.core.data.dataset import Dataset
from playground.core.marks import View
from playground.core.task import Task
from playground.engine import edits
from playground.engine.charts import charts_for
from playground.engine.edits import point_edits
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Validation
from playground.engine.scene.canvas import backdrop
from playground.engine.scene.hover import explain
from playground.engine.summary import summary, sweep_summary
from playground.engine.validation.cross_validation import validate
from playground.models import model_named
from tests.support import (
    experiment_on,
    fit_of,
    numbers_in,
    points,
    said,
    sample,
    view_of,
    with_role,
)

GP = "gaussian-process"
CRASH = numbers_in("motorcycle.csv", (-2, -1))
RBF = theirs.RBF(0.5)  # γ = 2


def wave(count, width=1, noise=0.2):
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, (count, width))
    return np.column_stack([x, 5 + np.sin(3 * x.sum(axis=1)) + rng.normal(0, noise, count)])


def table(rows):
    return replace(Dataset.of(rows), used=tuple(range(rows.shape[1])))


def peer(rows, kernel, noise):
    model = GaussianProcessRegressor(kernel, alpha=noise**2, optimizer=None)
    return model.fit(rows[:, :-1], rows[:, -1] - rows[:, -1].mean())


def marks_of(experiment, role, view=None):
    (mark,) = with_role(backdrop(evaluate(experiment), view or view_of(experiment)), role)
    return mark.xy


@pytest.mark.parametrize(
    ("rows", "kernel", "same", "noise"),
    [
        (wave(30), "rbf(gamma=2)", RBF, 0.2),
        (wave(600), "3*rbf(gamma=2)", 3 * RBF, 0.01),  # from a few rows of K
        (wave(320, 4), "rbf(gamma=2) + linear", RBF + theirs.DotProduct(0), 0.3),
        (wave(30), "poly(degree=3, c=4)", theirs.DotProduct(2) ** 3, 0.5),
        (wave(6), "rbf(gamma=50)", theirs.RBF(0.1), 0),
        (CRASH, "poly(degree=2, c=100)", theirs.DotProduct(10) ** 2, 5),
        (CRASH, "2000*rbf(gamma=0.02)", 2000 * theirs.RBF(5), 22),
    ],
)
@pytest.mark.filterwarnings("ignore:divide by zero")
def test_named_settings_give_what_scikit_learn_does(rows, kernel, same, noise):
    report = evaluate(experiment_on(table(rows), GP, kernel=kernel, noise=noise))
    fit, other, queries = report.require().fit, peer(rows, same, noise), 1.3 * rows[:20, :-1]
    mean, std = other.predict(queries, return_std=True)
    np.testing.assert_allclose(fit.predict(queries), mean + rows[:, -1].mean(), rtol=1e-6)
    np.testing.assert_allclose(fit.std(queries), std, rtol=1e-5)
    np.testing.assert_allclose(
        fit.predict(rows[:, :-1]), other.predict(rows[:, :-1]) + rows[:, -1].mean(), rtol=1e-6
    )
    figures = summary(report)
    assert figures["log_marginal_likelihood"] == pytest.approx(other.log_marginal_likelihood_value_)
    np.testing.assert_allclose(figures["alpha"], other.alpha_, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("standardize", [False, True])
def test_the_bands_and_the_card_are_those_of_the_settings_on_show(standardize):
    experiment = experiment_on(points(CRASH), GP, standardize)
    model, spread = experiment.model, CRASH[:, 0].std() if standardize else 1
    kernel = model.signal**2 * theirs.RBF(spread / np.sqrt(2 * model.kernel.gamma))
    other = peer(CRASH, kernel, model.noise)
    for role, noise in ("curve-band", 0), ("target-band", model.noise):
        low, high = np.split(marks_of(experiment, role), 2)
        mean, std = other.predict(low[:, :1], return_std=True)
        margin = 1.959964 * np.hypot(std, noise)
        np.testing.assert_allclose(low[:, 1], mean + CRASH[:, 1].mean() - margin, atol=1e-4)
        np.testing.assert_allclose(high[::-1, 1] - low[:, 1], 2 * margin, atol=1e-4)
    report = evaluate(experiment)
    assert report.trained.fit.log_marginal_likelihood() == pytest.approx(
        other.log_marginal_likelihood_value_
    )
    (std,) = other.predict([[30]], return_std=True)[1]
    verdict, _ = explain(report, np.array([30.0, 0]))
    assert verdict.answer.endswith(f"± {1.96 * std:.0f}")
    assert verdict.remark.endswith(f"± {1.96 * np.hypot(std, model.noise):.0f}")


@pytest.mark.parametrize(
    "rows",
    [CRASH, *(wave(200, noise=s) * [700, 1e4] + [19000, 0] for s in (0.1, 0.5, 5))],
    ids=["motorcycle", "clean dates", "noisy dates", "hardly a curve"],
)
def test_the_usual_band_is_honest_in_real_units(rows):
    experiment = experiment_on(points(rows[::2]), GP)
    fit, (x, t) = fit_of(experiment), np.hsplit(rows[1::2], 2)
    z = (t[:, 0] - fit.predict(x)) / np.hypot(fit.std(x), experiment.model.noise)
    assert np.mean(np.abs(z) < 1.96) > 0.85 and 0.55 < z.std() < 1.35


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
def test_the_usual_settings_follow_both_units(kernel):
    found = []
    for across, up in (1, 1), (370, 2e-5):
        experiment = experiment_on(points(CRASH * [across, up]), GP)
        chosen = edits.with_settings(experiment, {"kernel": kernel}).model.kernel
        fit = fit_of(edits.set_knob(experiment, "kernel", chosen))  # as the window's chooser does
        x = np.array([[10.0], [33], [70]]) * across
        found.append(np.append(fit.predict(x), fit.std(x)) / up)
    np.testing.assert_allclose(*found, rtol=1e-6)


def test_draws_have_the_posterior_mean_and_covariance():
    rows, x = wave(8), np.linspace(-1.5, 1.5, 60)[:, None]
    fit = fit_of(experiment_on(points(rows), GP, kernel="rbf(gamma=2)", signal=3, noise=0.2))
    root = fit.draws(x, np.eye(len(x))) - fit.predict(x)[:, None]
    expected = peer(rows, 9 * RBF, 0.2).predict(x, return_cov=True)[1]
    np.testing.assert_allclose(root @ root.T, expected, atol=1e-8)


@pytest.mark.parametrize("standardize", [False, True])
def test_samples_hold_still_in_a_drag_and_a_pan(standardize):
    experiment = experiment_on(points(CRASH), GP, standardize)
    view = View((-20.2, 80.2, -200, 200), 50, 50)
    before = marks_of(experiment, "sample", view)
    assert np.nanstd(before.reshape(3, -1, 2)[:, 0, 1]) > 5
    moved = point_edits.move_point(experiment, experiment.data.ids[60], CRASH[60] + [0.1, 1])
    np.testing.assert_allclose(marks_of(moved, "sample", view), before, atol=1)
    panned = marks_of(experiment, "sample", replace(view, box=(-15, 85, -200, 200)))
    middles = [xy[(xy[:, 0] > 10.1) & (xy[:, 0] < 50.1)] for xy in (before, panned)]
    np.testing.assert_allclose(*middles, atol=0.5)


def test_without_noise_the_band_closes_on_the_points_or_a_message_says_why():
    rows = wave(6)
    fit = fit_of(experiment_on(points(rows), GP, kernel="rbf(gamma=50)", noise=0))
    np.testing.assert_allclose(fit.predict(rows[::-1, :1]), rows[::-1, 1], atol=1e-9)
    assert fit.std(rows[:, :1]).max() < 1e-6
    for hopeless in CRASH, wave(60):
        report = evaluate(experiment_on(points(hopeless), GP, noise=0))
        assert report.trained is None and "Raise the noise" in said(report)


def test_every_chart_can_show_a_noise_of_zero():
    experiment = experiment_on(points(wave(6)), GP, kernel="rbf(gamma=50)", noise=0)
    experiment = edits.set_display(experiment, over="noise")
    for chart in charts_for(experiment):
        if chart.name in ("complexity", "representer", "heat-map"):
            *_, answer = chart.study(chart.question(experiment))
            figure = chart.plot(answer, experiment).figure
            assert np.isfinite(figure.box).all() and (figure.x.low > 0 or not figure.x.log)


def test_an_invalid_kernel_gets_no_band():
    experiment = experiment_on(points(wave(20)), GP, kernel="sigmoid(gamma=5, c=-1)")
    report = evaluate(experiment)
    assert "no covariance" in said(report) and summary(report)["log_marginal_likelihood"] is None
    assert not with_role(backdrop(report, view_of(experiment)), "curve-band")
    assert "±" not in explain(report, np.zeros(2))[0].answer


@pytest.mark.parametrize("count", [12, 330])
def test_leaving_one_out_centres_each_fit_on_its_own_targets(count):
    rows = wave(count)
    experiment = experiment_on(points(rows), GP, kernel="rbf(gamma=2)", noise=0.2)
    model, problem = experiment.model, evaluate(experiment).trained.learned.problem
    (found,) = model.leave_one_out([0.2], problem)
    for row in range(3):
        others = np.delete(rows, row, axis=0)
        expected = peer(others, RBF, 0.2).predict(rows[row : row + 1, :1]) + others[:, 1].mean()
        assert found[row] == pytest.approx(expected[0])
    error = validate(replace(experiment, validation=Validation("loo"))).error
    assert error == pytest.approx(np.sqrt(np.mean((found - rows[:, 1]) ** 2)))


def test_a_sweep_has_the_marginal_likelihood_and_the_errors_of_single_fits():
    rows, noises = wave(25), np.geomspace(0.01, 2, 9).tolist()
    experiment = experiment_on(points(rows), GP, kernel="rbf(gamma=2)")
    found = sweep_summary(experiment, "noise", noises)
    expected = [peer(rows, RBF, noise).log_marginal_likelihood_value_ for noise in noises]
    assert found["log_marginal_likelihood"] == pytest.approx(expected)
    single = [validate(edits.set_knob(experiment, "noise", noise)).error for noise in noises]
    assert found["cv_error"] == pytest.approx(single)


def test_its_mean_minimises_the_representer_theorems_objective():
    experiment = experiment_on(points(wave(15)), GP, signal=2, noise=0.3)
    trained = evaluate(experiment).trained
    problem = trained.learned.problem
    (whole,) = experiment.model.kernel_sums(trained.fit, problem)
    K, t = whole.kernel.matrix(problem.inputs), problem.targets - whole.f.bias
    residual, alpha = K @ whole.f.weights - t, whole.f.weights
    assert whole.objective == pytest.approx((residual @ residual + 0.15**2 * alpha @ K @ alpha) / 2)
    np.testing.assert_allclose(K @ (residual + 0.15**2 * alpha), 0, atol=1e-9)


def test_it_predicts_numbers_from_strings_with_an_honest_margin():
    loaded = edits.load(edits.opening(), sample("spam").dataset(), Task.REGRESSION, 0.3)
    experiment = edits.choose_model(loaded, model_named(GP))
    report, data = evaluate(experiment), experiment.data
    fit, test = report.trained.fit, report.scores["test"]
    strings = data.inputs(Task.REGRESSION)[test.rows]
    z = np.sqrt(test.losses) / np.hypot(fit.std(strings), experiment.model.noise)
    assert np.mean(z < 1.96) > 0.85 and test.error < fit.t.std()
    assert "±" in report.trained.display.explain(strings[0]).remark


@pytest.mark.parametrize("noise", [0.2, 0.002])
def test_spanned_queries_and_far_ones_both_get_the_exact_mean_and_margin(noise):
    x = np.random.default_rng(0).random((500, 1))
    t = np.sin(6 * x[:, 0]) + noise * np.cos(1000 * x[:, 0])
    settings = {"kernel": "rbf(gamma=8)", "noise": noise}
    data = points(np.column_stack([x, t]))
    fit = fit_of(experiment_on(data, "gaussian-process", **settings))
    queries = np.linspace(-1, 2, 91)[:, None]
    assert 25 < np.isfinite(fit.span.k_star(queries)[0]).sum() < 60
    same = GaussianProcessRegressor(theirs.RBF(0.25), alpha=noise**2, optimizer=None)
    mean, std = same.fit(x, t - t.mean()).predict(queries, return_std=True)
    np.testing.assert_allclose(fit.predict(queries), t.mean() + mean, atol=1e-6)
    np.testing.assert_allclose(fit.std(queries), std, rtol=1e-5)
