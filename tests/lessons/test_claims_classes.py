"""What the lessons on clusters, neighbours, Bayes' rule and search say is what the engine finds."""

from dataclasses import replace

import numpy as np
import pytest

from playground.core.text import percent
from playground.engine import edits
from playground.engine.charts import chart_of
from playground.engine.evaluate import evaluate
from playground.engine.scene.maps import map_of
from playground.engine.summary import summary
from playground.lessons.challenges import judge
from playground.models import model_named
from tests.lessons.course import measured, step


def studied(experiment):
    chart = chart_of(experiment)
    *_, answer = chart.study(chart.question(experiment))
    return answer


def wins(found, answer):
    return judge(found.step.challenge, found.step.rules(found.start), answer).solved


def sized(found, size, **settings):
    return edits.with_settings(edits.set_recipe(found.start, "size", size), settings)


def test_kmeans_opens_at_the_start_of_a_short_run_that_never_rises():
    start = step("kmeans", "Two moves, taking turns").start
    last = int(measured(start, "steps"))
    costs = [measured(edits.set_step(start, n), "objective") for n in range(1, last + 1)]
    assert start.step == 0 and 4 <= last <= 7
    assert costs == sorted(costs, reverse=True)


def test_a_bad_start_gets_stuck_and_so_do_some_random_ones():
    stuck = step("kmeans", "Does the start matter?").after
    best = measured(stuck, "objective", init="k-means++")
    assert measured(stuck, "objective") > 5 * best
    start = step("kmeans", "Better starts").start
    costs = [measured(replace(start, seed=start.seed + n), "objective") for n in range(8)]
    assert costs[0] == pytest.approx(best) and max(costs) > 5 * best
    unlucky = step("kmeans", "Several tries").start
    assert measured(unlucky, "objective") > 5 * best
    assert measured(unlucky, "objective", restarts=5) == pytest.approx(best)


def test_more_centres_lower_the_objective_but_the_silhouette_finds_three():
    found = step("kmeans", "How many clusters?")
    two, three, eight = (measured(found.start, "objective", k=k) for k in (2, 3, 8))
    assert two > three > eight and found.right_choice == "k = 8"
    sweep = studied(step("kmeans", "The silhouette chooses k").start)
    assert sweep.values[sweep.best] == 3


def test_the_true_stripes_have_a_higher_objective():
    start = step("kmeans", "What it cannot see").start
    stripes = [start.data.points[start.data.labels == label] for label in range(3)]
    true = sum(np.square(stripe - stripe.mean(axis=0)).sum() for stripe in stripes)
    assert true > 1.5 * measured(start, "objective")


def test_the_villages_take_two_drags():
    found = step("kmeans", "Challenge")
    answer, solved = found.start, []
    for spare, village in (1, (-0.3, 0.7)), (4, (0.35, -0.7)):
        centres = evaluate(answer).trained.fit.centres.copy()
        centres[spare] = village
        answer = replace(answer, model=answer.model.with_handles(centres))
        solved.append(wins(found, answer))
    assert solved == [False, True]


def test_the_test_error_falls_with_k_and_then_rises():
    start = step("neighbours", "A perfect score?").start
    assert measured(start, "train_error") == 0 < measured(start, "train_error", k=21)
    one, some, most = (measured(start, "test_error", k=k) for k in (1, 21, 245))
    assert one == pytest.approx(0.15) and some < one < most


def test_more_points_teach_the_spirals():
    found = step("neighbours", "What has it learned?")
    assert measured(sized(found, 100), "test_error") < 0.01
    assert measured(found.start, "test_error") > 0.1


def test_standardising_helps_the_penguins():
    start = step("neighbours", "Give each input a fair say").start
    fair = edits.set_standardize(start, True)
    assert measured(fair, "test_error") < measured(start, "test_error") / 2


@pytest.mark.parametrize(
    ("name", "size", "good", "bad"),
    [("neighbours", 280, (5, 9, 15), (1, 50)), ("digits", 900, (35, 50), (3, 9))],
)
def test_more_points_win_only_with_the_k_that_validation_prefers(name, size, good, bad):
    found = step(name, "Challenge")
    answers = {k: sized(found, size, k=k) for k in good + bad}
    assert tuple(k for k, answer in answers.items() if wins(found, answer)) == good
    assert min(answers, key=lambda k: measured(answers[k], "cv_error")) in good


def test_digits_are_easy_and_vary_in_few_directions():
    assert measured(step("digits", "The same vote").after, "test_error") < 0.1
    assert (
        0.8 < measured(step("digits", "Fewer dimensions than it seems").after, "explained") < 0.85
    )


def test_useless_inputs_ruin_the_vote_and_leave_the_picture_alone():
    found = step("digits", "Useless inputs")
    assert measured(found.after, "test_error") > 5 * measured(found.start, "test_error")
    np.testing.assert_array_equal(map_of(found.after).xy, found.start.data.points)
    assert measured(found.start, "distance_ratio") < 0.1 < measured(found.after, "distance_ratio")
    challenge = step("digits", "Challenge")
    solved = challenge.step.challenge.solution_from(challenge.start)
    assert measured(solved, "test_error") > measured(found.start, "test_error")


def test_a_rare_class_loses_ground():
    found = step("bayes", "A rarer class")
    before, after = (evaluate(e).scores["test"].predictions for e in (found.start, found.after))
    assert np.all(after <= before) and after.sum() < before.sum()


def test_tilted_ellipses_and_bent_boundaries_do_better():
    naive, lda = step("bayes", "A naive shortcut").start.panes()
    assert measured(naive, "test_error") > measured(lda, "test_error") + 0.05
    moons = step("bayes", "Bending the boundary").start
    assert measured(moons, "cv_error", degree=3) < measured(moons, "cv_error") - 0.04


def test_a_lower_threshold_trades_precision_for_recall_and_keeps_the_auc():
    found = step("bayes", "When to raise the alarm")
    before, after = (summary(evaluate(each)) for each in (found.start, found.after))
    assert after["recall"][1] > before["recall"][1] and after["auc"] == before["auc"]
    assert after["precision"][1] < before["precision"][1]


def test_the_roc_chart_gives_the_recall_and_precision_at_its_dot():
    start = step("bayes", "The area under the curve").start
    note = chart_of(start).plot(studied(start), start).note
    recall, precision = (percent(measured(start, name)) for name in ("recall", "precision"))
    assert f"recall is {recall} and precision {precision}" in note


@pytest.mark.parametrize("degree", [1, 2, 3, 4])
def test_the_training_points_steer_the_threshold(degree):
    found = step("bayes", "Challenge")
    answer = edits.with_settings(found.start, {"degree": degree})
    roc = studied(answer)
    assert "training" in roc.rows
    for recall in 0.97, 0.98:
        place = roc.curve.rates[np.argmax(roc.curve.rates[:, 1] >= recall)]
        assert wins(found, chart_of(answer).pick(answer, roc, *place)) == (degree > 1)


def test_a_learned_distance_does_the_work_of_many_points():
    found = step("search", "Let the data choose")
    assert measured(found.after, "test_error") < measured(found.start, "test_error") / 3
    found = step("search", "Challenge")
    for size in range(9, 13):
        for k in 1, 3:
            assert not wins(found, sized(found, size, k=k))
            learned = edits.choose_model(sized(found, size), model_named("nca"))
            assert wins(found, edits.with_settings(learned, {"k": k}))


def test_the_tree_saves_nothing_in_many_dimensions():
    after = step("search", "A tree in many dimensions").after
    dimensions, shares, *_ = chart_of(after).plot(studied(after), after).columns.values()
    in_plane, in_many = np.interp([2, 30], dimensions, shares)
    assert in_plane < 0.05 and in_many > 0.9


def test_a_little_effort_misses_neighbours_but_hardly_changes_the_error():
    trials = studied(step("search", "Nearly the nearest").start)
    least, little = trials.at(1), trials.at(4)
    assert least.found < little.found < 0.99
    assert little.error == pytest.approx(trials.exact.error, abs=0.01)
