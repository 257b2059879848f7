"""The Gaussian mixture against published values, scikit-learn and its own definition."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import multivariate_normal
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

import playground
from playground.core.data.dataset import Dataset
from playground.engine import edits
from playground.engine.charts import chart_of
from playground.engine.edits import point_edits
from playground.engine.evaluate import evaluate
from playground.engine.headlines import headlines
from playground.engine.photos.compression import compress
from playground.engine.scene.canvas import backdrop
from playground.engine.scene.hover import explain
from playground.engine.scene.points import point_marks
from playground.engine.summary import summary
from playground.engine.training import problem_of
from playground.engine.validation.cross_validation import Folding, validate
from playground.files.samples import with_models
from playground.models.mixture.algorithm import em
from playground.models.mixture.model import Mixture
from playground.numerics.mixtures import Components
from tests.support import (
    experiment_on,
    numbers_in,
    points,
    said,
    sample,
    view_of,
    with_role,
    with_test_rows,
)

FAITHFUL = numbers_in("old_faithful.csv")
SHAPES = "spherical", "diagonal", "full"


def generated(name):
    return edits.load_generator(edits.opening(), name).data


def joint(figures, x):
    """πₖ N(x | μₖ, Σₖ) from the JSON alone, K × N."""
    spreads = figures.get("covariances") or figures["variances"]
    parts = zip(figures["weights"], figures["means"], spreads, strict=True)
    return np.array([w * multivariate_normal(mu, cov).pdf(x) for w, mu, cov in parts])


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_old_faithful(standardize, seed):
    figures = playground.fit("mixture", FAITHFUL, k=2, standardize=standardize, seed=seed).summary()
    assert figures["log_likelihood"] == pytest.approx(-1130.264, abs=5e-4)
    assert figures["weights"] == pytest.approx([0.356, 0.644], abs=5e-4)
    assert figures["train_error"] == pytest.approx(1130.264 / 272, abs=1e-5)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("width", [1, 2, 9])
def test_from_the_same_start_it_goes_where_scikit_learn_does(shape, width):
    x = np.random.default_rng(width).normal(size=(600, width))
    x[:240] += 2
    weights, ones = np.full(3, 1 / 3), np.ones((3, width))
    axes = np.tile(np.eye(width), (3, 1, 1)) if shape == "full" else None
    precisions = {"spherical": ones[:, 0], "diagonal": ones, "full": axes}[shape]
    start = {"weights_init": weights, "means_init": x[::200], "precisions_init": precisions}
    theirs = GaussianMixture(
        3, covariance_type=shape.removesuffix("onal"), reg_covar=0, tol=0, max_iter=12, **start
    ).set_params(init_params="random")
    theirs.fit(x)
    *_, (ours, log) = islice(
        em(x, Components(weights, x[::200], axes, ones, ones), shape, 1e-9), 13
    )
    np.testing.assert_allclose(ours.means, theirs.means_, atol=1e-9)
    np.testing.assert_allclose(ours.weights, theirs.weights_, atol=1e-9)
    assert log == pytest.approx(theirs.score(x) * len(x), rel=1e-10)


@settings(max_examples=30)
@given(
    st.lists(st.tuples(st.integers(-4, 4), st.integers(-4, 4)), min_size=1, max_size=16),
    st.integers(1, 5),
    st.sampled_from(SHAPES),
    st.sampled_from([0.001, 0.4]),
)
def test_no_half_step_lowers_the_likelihood(xy, k, shape, least):
    """Points on a grid repeat and line up, so the floor is often reached."""
    experiment = experiment_on(points(xy), "mixture", k=k, covariance=shape, min_width=least)
    learned = evaluate(experiment).require().learned
    costs = learned.run.objective[:, 1]
    assert np.all(np.diff(costs) <= 1e-6)
    for step in {1, min(2, len(costs)), len(costs)}:
        assert learned.at(step).outcome(learned.rows)[1].sum() == pytest.approx(costs[step - 1])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("standardize", [False, True])
def test_the_json_gives_the_errors_and_the_colours_in_the_datas_units(shape, standardize):
    data = with_test_rows(points(FAITHFUL), slice(200, None))
    experiment = experiment_on(data, "mixture", standardize, covariance=shape)
    report = evaluate(experiment)
    figures = summary(report)
    parts = joint(figures, FAITHFUL)
    logs, shares = np.log(parts.sum(axis=0)), (parts / parts.sum(axis=0)).T
    assert figures["log_likelihood"] == pytest.approx(logs[:200].sum())
    assert figures["test_error"] == pytest.approx(-logs[200:].mean())
    marks = point_marks(experiment, report)
    drawn = np.vstack([with_role(marks, role)[0].shares for role in ("train", "test")])
    np.testing.assert_allclose(drawn, shares, atol=1e-9)
    verdict, _ = explain(report, FAITHFUL[2])
    assert [bar.share for bar in verdict.bars] == pytest.approx(shares[2])
    assert verdict.remark == f"p(x) = {np.exp(logs[2]):.3g}"


def test_e_recolours_the_points_and_m_moves_the_ellipses():
    experiment = experiment_on(points(FAITHFUL), "mixture", means=[[2, 90], [5, 50]])
    colours, rings = [], []
    for step in range(4):
        report = evaluate(at := edits.set_step(experiment, step))
        colours.append(with_role(point_marks(at, report), "train")[0].shares)
        rings.append(with_role(backdrop(report, view_of(at)), "ellipse")[0].xy.tobytes())
    assert colours[0] is None
    assert np.array_equal(colours[1], colours[2]) and not np.allclose(colours[2], colours[3])
    assert rings[0] == rings[1] != rings[2] == rings[3]


@pytest.mark.parametrize("factor", [1e-30, 1e6])
def test_a_common_factor_only_shifts_the_likelihood(factor):
    plain, scaled = (playground.fit("mixture", FAITHFUL * f).summary() for f in (1, factor))
    assert scaled["weights"] == pytest.approx(plain["weights"])
    assert scaled["train_error"] == pytest.approx(plain["train_error"] + 2 * np.log(factor))


@pytest.mark.parametrize("seed", range(3))
def test_it_parts_the_stripes_that_k_means_cuts_across(seed):
    data = generated("stretched")
    score = evaluate(replace(experiment_on(data, "mixture"), seed=seed)).scores["train"]
    assert adjusted_rand_score(data.labels[score.rows], score.predictions) == 1


def test_a_mean_on_a_lone_point_collapses_as_far_as_the_least_width():
    x = np.vstack([FAITHFUL, [1.5, 100]])
    experiment = experiment_on(points(x), "mixture", means=[[2, 55], [4, 80], x[-1]])
    report = evaluate(experiment)
    figures = summary(report)
    assert figures["collapsed"] == [2] and "μ₃ has collapsed onto one point" in said(report)
    np.testing.assert_allclose(figures["covariances"][2], np.diag(1e-6 * x.var(axis=0)), atol=1e-12)
    marks = backdrop(report, view_of(experiment))
    (ring,), (word,) = with_role(marks, "collapse"), with_role(marks, "tag")
    assert word.text == "collapsed"
    np.testing.assert_allclose(ring.xy, x[-1:])
    thinner = summary(evaluate(edits.set_knob(experiment, "min_width", 1e-4)))
    assert thinner["log_likelihood"] - figures["log_likelihood"] == pytest.approx(np.log(100))
    assert not said(evaluate(edits.set_step(experiment, 1)))


def test_a_plateau_is_not_taken_for_the_end():
    figures = playground.fit("mixture", FAITHFUL, means=[[2, 85], [4.5, 55]]).summary()
    assert figures["log_likelihood"] == pytest.approx(-1130.264, abs=5e-4)


def test_a_mean_far_from_every_point_is_reported():
    report = evaluate(experiment_on(points(FAITHFUL), "mixture", means=[[3, 70], [300, 70]]))
    assert said(report) == "μ₂ has no share in any point."


def test_it_redraws_a_photograph_in_its_means():
    photo = sample("photo")
    loaded = edits.load(edits.opening(), photo.dataset(), Mixture.task)
    experiment = edits.choose_model(with_models(loaded, photo.models), Mixture)
    report = evaluate(edits.set_knob(experiment, "k", 3))
    redrawn, figures = compress(report.require()), summary(report)
    np.testing.assert_array_equal(redrawn.palette, np.round(figures["means"]))
    likeliest = joint(figures, redrawn.original[100]).argmax(axis=0)
    np.testing.assert_array_equal(redrawn.redrawn[100], redrawn.palette[likeliest])


def test_a_full_covariance_states_its_limit():
    data = Dataset.of(np.random.default_rng(0).normal(size=(5, 101)))
    assert "up to 100 inputs" in said(evaluate(experiment_on(data, "mixture")))


def test_a_point_that_moves_a_little_changes_the_fit_a_little():
    experiment = experiment_on(generated("blobs"), "mixture", k=4)
    first, place = experiment.data.ids[0], experiment.data.points[0]
    moved = point_edits.move_point(experiment, int(first), place + 0.01)
    before, after = (summary(evaluate(each))["means"] for each in (experiment, moved))
    np.testing.assert_allclose(after, before, atol=0.02)


def test_validation_is_the_held_out_likelihood_of_each_folds_own_fit():
    experiment = experiment_on(points(FAITHFUL), "mixture", True, k=2)
    logs = [
        np.log(
            joint(playground.fit("mixture", FAITHFUL[rows], k=2).summary(), FAITHFUL[held]).sum(0)
        )
        for rows, held in Folding.of(experiment)
    ]
    assert validate(experiment).error == pytest.approx(-np.concatenate(logs).mean(), abs=1e-4)


def test_the_complexity_curve_shows_negative_errors_and_picks_by_validation():
    rng = np.random.default_rng(0)
    x = 0.01 * (rng.normal(size=(45, 2)) + np.tile([[0, 0], [9, 0], [0, 9]], (15, 1)))
    experiment = edits.set_display(experiment_on(points(x), "mixture", k=1), log_scale=True)
    chart = chart_of(experiment)
    *_, answer = chart.study(chart.question(experiment))
    plot, train, held = (
        chart.plot(answer, experiment),
        *map(answer.curves.get, ("train", "validation")),
    )
    up = plot.figure.y
    assert up.label == "−log-likelihood per point" and not (up.log or up.may_log)
    assert up.low < train.min() and train.max() < up.high < 0
    assert train[-1] < train[2] < held[2] < held[-1]
    assert plot.actions[0].edit(experiment).model.k == 3
    line = headlines(evaluate(experiment))["train"]
    assert (line.value, line.footnote) == (f"−{-train[0]:.2f}", "mean −ln p(x), of 45")


@pytest.mark.parametrize("shape", ["spherical", "full"])
def test_a_sweep_over_the_least_width_agrees_with_each_fit(shape):
    experiment = experiment_on(points(FAITHFUL[:60]), "mixture", True, covariance=shape)
    learned, widths = evaluate(experiment).require().learned, [0.5, 1e-4, 0.01, 0.1, 0.25]
    problem, queries = learned.problem, FAITHFUL[60:80]
    swept = experiment.model.predict_for(widths, problem, problem.scaler.apply(queries))
    for width, found in zip(widths, swept, strict=True):
        alone = evaluate(edits.set_knob(experiment, "min_width", width)).require()
        np.testing.assert_allclose(found, alone.judged(queries), rtol=1e-12)


@pytest.mark.parametrize("shape", SHAPES)
def test_folds_that_share_a_stack_each_get_their_own_fit(shape):
    # Of two sizes, and with a far point for components to collapse onto.
    x = np.vstack([FAITHFUL[:40], [9, 200]])
    experiment, widths = (
        experiment_on(points(x), "mixture", covariance=shape, k=4),
        [0.3, 1e-3, 0.02],
    )
    problems = [problem_of(experiment, np.flatnonzero(np.arange(41) % 4 != i)) for i in range(4)]
    queries = [FAITHFUL[40 : 45 + i] for i in range(4)]
    swept = experiment.model.predict_for_each(widths, problems, queries)
    for problem, asked, found in zip(problems, queries, swept, strict=True):
        alone = [experiment.model.set("min_width", w).learn(problem).losses(asked) for w in widths]
        np.testing.assert_allclose(found, alone, rtol=1e-7)


def test_among_many_inputs_each_covariance_is_that_of_its_own_cluster():
    x = np.random.default_rng(0).normal(size=(4, 60, 14)) + 20 * np.arange(4)[:, None, None]
    found = playground.fit("mixture", x.reshape(-1, 14), k=4).summary()["covariances"]
    np.testing.assert_allclose(found, [np.cov(own.T, bias=True) for own in x], atol=1e-9)
