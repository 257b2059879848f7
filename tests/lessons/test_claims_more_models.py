"""What the lessons on PCA, trees, networks, mixtures and Gaussian processes say is so."""

from dataclasses import replace

import numpy as np
import pytest

from playground.engine.edits import with_settings
from playground.engine.evaluate import evaluate
from playground.engine.summary import summary, sweep_summary
from playground.lessons.challenges import judge
from playground.models.gaussian_process import algorithm
from tests.lessons.course import measured, step


def figures(experiment, **changes):
    return summary(evaluate(with_settings(experiment, changes)))


def fit_of(experiment):
    return evaluate(experiment).require().fit


def inputs_of(experiment):
    return evaluate(experiment).require().learned.problem.inputs


def column(*values):
    return np.array(values, float)[:, None]


def test_the_line_that_keeps_most_loses_least():
    found = step("projection", "What is kept, and what is lost")
    x = inputs_of(found.start)
    x = x - x.mean(axis=0)
    angles = np.linspace(0, np.pi, 2000)
    lost = np.square(x @ [-np.sin(angles), np.cos(angles)]).mean(axis=0)
    assert measured(found.start, "train_error") == pytest.approx(lost.min(), rel=1e-3)
    assert found.right_choice == "At its smallest"


def test_grams_decide_the_first_axis_until_the_inputs_are_standardised():
    found = step("projection", "Grams against millimetres")
    raw = figures(found.start)
    assert abs(raw["axes"][0][raw["inputs"].index("body_mass_g")]) > 0.999
    assert measured(found.start, "explained") > 0.99
    assert 0.5 < measured(found.after, "explained") < 0.8
    assert found.right_choice == "Something in between"


def test_only_the_dropped_axis_parts_the_stripes():
    found = step("projection", "Three stripes")
    z = inputs_of(found.after) @ fit_of(found.after).axes.T
    means = np.array([z[stripe::3].mean(axis=0) for stripe in range(3)])
    along, across = np.ptp(means, axis=0) / z[::3].std(axis=0)
    assert along < 0.2 and across > 10 and found.right_choice == "No"


def test_one_stray_point_swings_the_axis_to_itself():
    found = step("projection", "One stray point")
    stray = inputs_of(found.after)[-1]
    before, after = (
        abs(fit_of(each).axes[0] @ stray) / np.hypot(*stray) for each in (found.start, found.after)
    )
    assert before < 0.3 and after > 0.95


def test_a_greedy_tree_misses_the_two_cuts_that_sort_xor():
    found = step("trees", "Four squares")
    problem = evaluate(found.after).require().learned.problem
    assert np.mean((problem.inputs.prod(axis=1) < 0) != problem.targets) < 0.03
    assert measured(found.after, "train_error") > 0.3 and found.right_choice == "No"
    assert measured(found.after, "train_error", depth=8) == 0


def test_a_deep_tree_overfits_and_bigger_leaves_mend_it():
    found = step("trees", "Ask until it is sure")
    deep = measured(found.after, "test_error")
    assert measured(found.after, "train_error") == 0 < measured(found.start, "train_error")
    assert deep > measured(found.start, "test_error") + 0.03
    assert found.right_choice == "Training falls, test rises"
    assert measured(step("trees", "Bigger leaves").start, "test_error", min_leaf=10) < deep - 0.03


def test_more_trees_lower_the_test_error():
    found = step("trees", "Too many trees?")
    assert 0.1 < measured(found.after, "test_error") < measured(found.start, "test_error") - 0.015
    assert found.right_choice == "Lower it"


def test_a_tree_catches_the_jump_that_neighbours_blur():
    tree, neighbours = step("trees", "Trees for curves").start.panes()
    x = column(*np.linspace(0, 1, 1000))
    sharp, blurred = (np.diff(fit_of(each).predict(x)).max() for each in (tree, neighbours))
    assert sharp > 1.4 and blurred < 0.4
    assert measured(tree, "test_error") < 0.7 * measured(neighbours, "test_error")


def test_more_units_follow_the_wave():
    start = step("networks", "Bends add up to a curve").start
    assert measured(start, "test_error", width=4) < 0.7 * measured(start, "test_error")


def test_a_huge_learning_rate_is_worse_than_a_tiny_one():
    found = step("networks", "Bigger steps")
    slow = measured(found.start, "objective")
    assert measured(found.start, "objective", rate=0.03) < slow / 2
    assert measured(found.after, "objective") > slow and found.right_choice == "Do even worse"


def test_three_units_close_in_a_ring_and_two_do_not():
    found = step("networks", "Fencing in a class")
    assert measured(found.after, "train_error") < 0.03 and found.right_choice == "Three"
    assert measured(found.after, "train_error", width=2) > 0.15


def test_linear_layers_make_a_linear_model():
    found = step("networks", "Without the bend")
    x = inputs_of(found.after)
    outputs, plane = fit_of(found.after).outputs(x), np.column_stack([x, np.ones(len(x))])
    assert np.allclose(plane @ np.linalg.lstsq(plane, outputs.T)[0], outputs.T)
    assert measured(found.after, "train_error") > 0.3
    assert found.right_choice == "Only a straight line"


def test_a_new_start_or_a_wider_layer_frees_the_stalled_network():
    start = step("networks", "The start matters").start
    assert measured(start, "train_error") > 0.2
    assert measured(replace(start, seed=start.seed + 1), "train_error") < 0.05
    assert measured(start, "train_error", width=8) < 0.05


def test_each_cure_for_an_overfitted_network_works():
    found = step("networks", "Too many weights")
    cured = found.after, *(with_settings(found.start, c) for c in ({"width": 1}, {"epochs": 20}))
    worst = max(measured(each, "test_error") for each in cured)
    assert worst < measured(found.start, "test_error") - 0.05


def test_k_means_cuts_into_the_large_group_and_the_mixture_does_not():
    panes = step("mixtures", "Clusters of different sizes").start.panes()
    x = inputs_of(panes[0])
    large = x[~np.isin(np.arange(len(x)) % 8, (1, 2))]
    mixture, kmeans = (np.bincount(fit_of(p).encode(large)).max() / len(large) for p in panes)
    assert mixture > 0.97 and kmeans < 0.7


def test_em_climbs_to_the_short_and_the_long_eruptions():
    start = step("mixtures", "Never a step back").start
    run = evaluate(start).require().learned.run
    likelihoods = [run.at(n).log_likelihood for n in range(run.last + 1)]
    assert np.all(np.diff(likelihoods) >= -1e-9) and run.last < 60
    assert np.allclose(sorted(figures(start)["means"]), [[2.04, 54.5], [4.29, 80.0]], rtol=0.01)


def test_only_a_full_covariance_finds_the_stripes():
    found = step("mixtures", "The shape of a component")
    x = inputs_of(found.start)
    for shape in "spherical", "diagonal", "full":
        clusters = fit_of(with_settings(found.start, {"covariance": shape})).encode(x)
        whole = min(np.bincount(clusters[stripe::3]).max() for stripe in range(3)) / (len(x) / 3)
        assert (whole > 0.95) == found.right_choice.lower().startswith(shape)


def test_a_component_collapses_and_only_the_floor_bounds_the_likelihood():
    found = step("mixtures", "One stray point")
    assert figures(found.after)["collapsed"] == [3]
    thinner = measured(found.after, "log_likelihood", min_width=1e-4)
    assert thinner - measured(found.after, "log_likelihood") == pytest.approx(np.log(100), abs=0.01)
    assert found.right_choice == "Shrink it onto the point"


def test_validation_finds_three_components_while_the_training_error_falls():
    swept = sweep_summary(step("mixtures", "How many components?").start, "k", [2, 3, 4, 6, 10])
    assert np.all(np.diff(swept["train_error"]) < 0)
    assert swept["best"] == 3 and np.all(np.diff(swept["cv_error"][1:]) > 0)


def test_the_first_step_shows_the_prior():
    start = step("gaussian-processes", "Before any points").start
    fit, x = fit_of(start), column(0.06, 0.22, 0.5)
    assert np.allclose(fit.predict(x), 0, atol=1e-5) and np.allclose(fit.std(x), start.model.signal)


def test_the_band_ignores_the_targets_and_swells_with_sharpness():
    found = step("gaussian-processes", "Other heights")
    before, after, x = fit_of(found.start), fit_of(found.after), column(0.1, 0.5, 0.9)
    assert np.allclose(before.std(x), after.std(x)) and found.right_choice == "It stays the same"
    assert not np.allclose(before.predict(x), after.predict(x), atol=0.2)
    assert np.all(fit_of(with_settings(found.after, {"gamma": 400})).std(x) > after.std(x))


def test_far_from_the_points_only_the_prior_is_left():
    found = step("gaussian-processes", "Beyond the points")
    fit, far = fit_of(found.after), column(1)
    assert fit.predict(far) == pytest.approx(fit.mean, abs=0.01)
    assert fit.std(far) == pytest.approx(found.after.model.signal, abs=0.01)
    assert found.right_choice == "The points' mean height"


def test_the_mean_is_kernel_ridge_regression_but_for_the_constant_term():
    process, ridge = step("gaussian-processes", "You have seen this curve").start.panes()
    x = column(*np.linspace(0, 1, 20))
    assert ridge.model.lam == pytest.approx((process.model.noise / process.model.signal) ** 2)
    fit, b, curve = fit_of(process), figures(ridge)["intercept"], fit_of(ridge).predict(x)
    about_b = replace(fit, mean=b, alpha=algorithm.weights(fit.C, fit.t + fit.mean - b))
    assert np.allclose(about_b.predict(x), curve) and np.allclose(fit.predict(x), curve, atol=0.05)


def test_the_marginal_likelihood_peaks_between_stiff_and_wiggly():
    start = step("gaussian-processes", "Letting the points choose").start
    stiff, between, wiggly = (measured(start, "evidence", gamma=g) for g in (0.5, 10, 500))
    assert between > max(stiff, wiggly) + 2


def test_the_points_before_the_impact_scatter_far_less_than_is_assumed():
    start = step("gaussian-processes", "When the band is wrong").start
    time, acceleration = start.data.points.T
    assert acceleration[time < 13].std() < start.model.noise / 10


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("trees", {"depth": 4, "min_leaf": 15}),
        ("trees", {"depth": 5, "min_leaf": 12}),
        ("networks", {"activation": "tanh", "depth": 1, "width": 8}),
        ("mixtures", {"k": 6, "covariance": "full"}),
        ("gaussian-processes", {"gamma": 35, "noise": 0.05}),
        ("gaussian-processes", {"gamma": 70, "noise": 0.07}),
    ],
)
def test_other_sensible_answers_win_too(name, settings):
    found = step(name, "Challenge")
    answer = with_settings(found.start, settings)
    assert judge(found.step.challenge, found.step.rules(found.start), answer).solved
