"""What the lessons on fitting curves say is what the engine finds."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from playground.engine import edits
from playground.engine.charts import chart_of
from playground.engine.edits import point_edits, with_settings
from playground.engine.edits.truths import another_sample
from playground.engine.evaluate import evaluate
from playground.engine.validation.resampling import decompose
from playground.lessons.challenges import judge
from playground.lessons.quotes import filled
from playground.lessons.setups import Setup, set_up
from tests.lessons.course import measured, step

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

X = np.linspace(0, 1, 101)


def fit_of(experiment, **changes):
    return evaluate(with_settings(experiment, changes)).require().fit


def curve(experiment, x=X, **changes):
    return fit_of(experiment, **changes).predict(np.array(x, float)[:, None])


def errors(experiment, **changes):
    report = evaluate(with_settings(experiment, changes))
    return report.error("train"), report.error("test")


def charted(experiment):
    chart = chart_of(experiment)
    answer = list(chart.study(chart.question(experiment)))[-1]
    return answer, chart.plot(answer, experiment)


def samples(experiment, count):
    for _ in range(count):
        yield (experiment := another_sample(experiment))


def parts_of(experiment, degrees):
    models = [experiment.model.set("degree", degree) for degree in degrees]
    return list(decompose(experiment, models))[-1]


def solves(found, answer):
    return judge(found.step.challenge, found.step.rules(found.start), answer).solved


def test_the_geyser_line_predicts_70_minutes_and_holds_on_secret_eruptions():
    asked = step("curve-fitting", "You have made a model")
    assert curve(asked.start, [3])[0] == pytest.approx(70, abs=3)
    assert asked.right_choice == "Wait about 70 minutes"
    tested = step("curve-fitting", "The real test")
    report = evaluate(tested.after)
    assert round(len(report.split.test) / len(report.split.train)) == 9
    assert report.error("test") == pytest.approx(report.error("train"), rel=0.1)
    assert tested.right_choice == "About as far"


def test_the_quoted_training_error_follows_a_new_point():
    found = step("curve-fitting", "How the computer chose")
    report = evaluate(point_edits.add_points(found.start, np.array([[2.0, 90.0]]), 0))
    assert report.error("train") > 1.2 * errors(found.start)[0]
    assert f"now {report.error('train'):.2f} minutes" in filled(
        found.step.text, found.start, report
    )


def test_degree_3_is_the_first_to_turn_twice():
    found = step("curve-fitting", "More bends")
    slopes = [np.sign(np.diff(curve(found.start, degree=degree))) for degree in (2, 3)]
    assert [np.count_nonzero(np.diff(each)) for each in slopes] == [1, 2]
    assert found.right_choice == "3"


def test_between_narrow_bumps_only_the_level_line_is_left():
    found = step("curve-fitting", "The shapes matter")
    fit = fit_of(found.after)
    between = curve(found.after, (fit.centres[1:] + fit.centres[:-1]) / 2)
    assert between == pytest.approx(fit.weights[0], abs=1e-3)
    assert found.right_choice == "Go flat"


def test_the_equation_that_is_written_out_is_the_first_of_the_line():
    found = step("curve-fitting", "No searching needed")
    x, t = found.start.data.points[evaluate(found.start).split.train].T
    assert f"${len(x)} w_0 + {x.sum():.2f} w_1 = {t.sum():.2f}$" in found.step.text


def test_the_quoted_norm_is_that_of_all_ten_weights():
    start = step("regularisation", "Measuring wildness").start
    weights = fit_of(start).weights
    assert len(weights) == 10
    assert measured(start, "weight_norm") == pytest.approx(sum(w * w for w in weights) ** 0.5)


def test_five_bumps_beat_six_or_seven_on_the_two_peaks():
    start = step("curve-fitting", "Challenge").start
    five, *more = (
        min(errors(start, count=count, width=width)[1] for width in np.geomspace(0.03, 1, 15))
        for count in (5, 6, 7)
    )
    assert five < 0.7 * min(more)


def test_degree_9_is_perfect_on_its_points_and_degree_3_is_best_on_others():
    found = step("overfitting", "A perfect fit?")
    train, test = zip(*(errors(found.start, degree=d) for d in (0, 1, 3, 9)), strict=True)
    assert train[3] < 1e-9 and test[3] > 10 * test[2]
    assert min(*train[:2], *test[:2]) > 1.5 * max(train[2], test[2])
    assert found.right_choice == "Training 0, test higher"


def test_the_weights_of_degree_9_reach_a_million_and_alternate():
    found = step("overfitting", "Look at the weights")
    weights = fit_of(found.after).weights
    assert np.abs(weights).max() == pytest.approx(1_061_800.52, rel=1e-6)
    assert np.all(weights[1:-1] * weights[2:] < 0)
    assert found.right_choice == "About a million"


def test_only_the_validation_error_rises_with_the_degree():
    found = step("overfitting", "Every degree at once")
    curves = charted(found.after)[0].curves
    assert np.all(np.diff(curves["train"]) < 1e-9)
    assert min(curves["validation"][[0, 12]]) > 1.5 * curves["validation"][3]
    assert found.right_choice == "Only the validation error"


def test_rescuing_the_bumps_raises_their_training_error():
    found = step("overfitting", "Challenge")
    assert errors(found.step.challenge.solution_from(found.start))[0] > errors(found.start)[0]


def test_more_points_raise_the_training_error_and_lower_the_test_error_to_the_floor():
    first, then = (
        step("regularisation", each) for each in ("The first cure", "How low can it go?")
    )
    few, hundred, many = map(errors, (first.start, first.after, then.after))
    assert few[0] < 1e-9 < 0.2 < hundred[0] and hundred[1] < few[1] / 10
    assert 0.9 * hundred[1] < many[1] < hundred[1] and many[1] == pytest.approx(0.25, abs=0.01)
    assert (first.right_choice, then.right_choice) == ("It rises", "Hardly any lower")


def test_a_tiny_penalty_tames_the_curve_and_a_large_one_flattens_it():
    tiny, large = (step("regularisation", each) for each in ("The second cure", "Too much of it"))
    assert measured(tiny.after, "largest_weight") < 100
    assert errors(tiny.after)[1] < min(errors(tiny.start)[1], errors(large.after)[1]) / 1.9
    assert np.ptp(curve(large.after)) < 0.3
    assert (tiny.right_choice, large.right_choice) == ("It tames the curve", "Almost flat")


def test_the_training_error_would_choose_no_penalty():
    answer, _ = charted(step("regularisation", "Who chooses λ?").start)
    assert answer.values[np.argmin(answer.curves["train"])] == 0 < answer.values[answer.best]


def test_neither_cure_is_enough_alone():
    found = step("regularisation", "Challenge")
    penalised = [with_settings(found.start, {"lam": lam}) for lam in np.exp(np.arange(-20, 5.0))]
    larger = [edits.set_recipe(found.start, "size", size) for size in range(12, 21)]
    assert not any(solves(found, answer) for answer in [*penalised, *larger])


@pytest.mark.parametrize(
    ("lesson", "guide", "size", "choices"),
    [
        ("curve-fitting", "train_error", 80, {"count": range(1, 8), "width": (0.03, 0.07, 0.3)}),
        ("overfitting", "cv_error", 30, {"count": range(2, 13), "width": (0.03, 0.1, 0.2, 0.5)}),
        ("regularisation", "cv_error", 20, {"degree": [15], "lam": np.exp(np.arange(-20, 4.0))}),
        ("validation", "cv_error", 40, {"degree": range(1, 14), "lam": (0, 1e-8, 1e-4, 1)}),
    ],
)
def test_the_error_on_show_leads_to_a_winning_answer(lesson, guide, size, choices):
    found = step(lesson, "Challenge")
    start = edits.set_recipe(found.start, "size", size)
    (first, firsts), (second, seconds) = choices.items()
    answers = [with_settings(start, {first: a, second: b}) for a in firsts for b in seconds]
    assert solves(found, min(answers, key=lambda answer: measured(answer, guide)))


def test_the_lowest_test_error_of_many_models_flatters_the_winner():
    found = step("validation", "No peeking")
    gaps = []
    for sample in samples(set_up(found.start, Setup(validation={"method": "folds"})), 9):
        recipe = sample.data.recipe
        few, many = (recipe.draw(count, stream)[0].T for count, stream in ((5, 8), (500, 9)))
        fits = [fit_of(sample, degree=d, lam=lam) for d in range(3, 9) for lam in (0, 1e-3)]
        peeked, real = (
            np.array([np.mean((fit.predict(x[:, None]) - t) ** 2) for fit in fits])
            for x, t in (few, many)
        )
        gaps.append(real[peeked.argmin()] - peeked.min())
    assert np.median(gaps) > 0 and found.right_choice == "Higher"


def test_one_held_out_set_is_fickle_and_pooled_folds_are_steadier():
    found = step("validation", "A fickle judge")
    assert measured(found.after, "cv_error") > 2 * measured(found.start, "cv_error")
    assert found.right_choice == "It can double"
    held, pooled = (
        np.std([measured(replace(each, split_seed=seed), "cv_error") for seed in range(12)])
        for each in (found.start, step("validation", "Walk through the folds").start)
    )
    assert pooled < held / 2


def test_cross_validation_chooses_degree_3_and_the_refit_has_every_point():
    found = step("validation", "Which curve do you keep?")
    assert min((1, 3, 9), key=lambda d: measured(found.start, "cv_error", degree=d)) == 3
    assert len(evaluate(found.after).split.train) == 25


def test_flexibility_trades_bias_for_variance_and_points_shrink_only_the_variance():
    found = step("validation", "Wrong in different ways")
    few = parts_of(found.start, (1, 3, 9)).curves
    assert all(a > b for a, b in pairwise(few["bias"])) and few["bias"][2] < 0.005
    assert few["variance"][2] > 2 * max(few["variance"][:2])
    assert found.right_choice == "Close to the truth"
    many = parts_of(edits.set_recipe(found.start, "size", 250), (1, 3, 9)).curves
    assert np.all(many["variance"] < few["variance"] / 5)
    assert many["bias"] == pytest.approx(few["bias"], abs=0.01)


def test_stopping_early_lowers_the_test_error_and_draws_no_warning():
    found = step("validation", "Many small steps")
    (stop,) = charted(found.after)[1].actions
    stopped = evaluate(stop.edit(found.after))
    assert stopped.experiment.step < found.after.model.epochs / 4
    assert stopped.error("test") < 0.9 * errors(found.start)[1] and not stopped.notices
    assert found.right_choice == "Yes, much earlier"


def test_a_logistic_fit_that_is_stopped_early_asks_for_no_more_steps():
    setup = Setup(data="moons", model="logistic", set={"degree": 3, "lam": 1e-3, "steps": 5})
    whole = set_up(edits.opening(), setup)
    assert "still falling" in fit_of(whole).warnings[0]
    assert fit_of(edits.set_step(whole, 3)).warnings == ()


def test_fits_to_other_samples_differ_most_at_the_ends():
    found = step("truth", "Another sample")
    spread = np.std([curve(sample) for sample in samples(found.start, 40)], axis=0)
    assert min(spread[[0, -1]]) > 1.5 * spread[25:75].max()
    assert found.right_choice == "At the two ends"


def test_only_the_training_error_goes_under_the_floor():
    found = step("truth", "The floor")
    train, test = errors(found.after)
    assert train < 0.8 * measured(found.after, "irreducible_error") < test
    assert found.right_choice == "Yes"


def test_a_jump_needs_another_model_and_not_more_points():
    found = step("truth", "A truth that jumps")
    before, after = errors(found.start)[1], errors(found.after)[1]
    assert after > 0.95 * before and errors(found.after, degree=15)[1] < 0.7 * before
    assert found.right_choice == "They will hardly help"


def test_the_bayes_error_is_near_the_models_and_under_it_at_every_k():
    found = step("truth", "If you knew the truth")
    answer, _ = charted(found.after)
    assert 0.8 * errors(found.start)[1] < answer.floor <= answer.curves["test"].min()
    assert found.right_choice == "Nearly as many"
    train, test = errors(step("truth", "Too good to be true").start)
    assert train == 0 and test > answer.floor


def test_a_line_along_the_lane_nears_the_bayes_error_and_beats_the_nearest_neighbour():
    found = step("truth", "Challenge")
    solved = found.step.challenge.solution_from(found.start)
    own = measured(solved, "own_test_error")
    assert own < measured(solved, "irreducible_error") + 0.01 and own < errors(solved)[1]
