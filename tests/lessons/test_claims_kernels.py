"""What the lessons on kernels say is what the engine finds."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from playground.core.data.kinds import Kind
from playground.core.marks import Label
from playground.core.structures.objects import parse_object
from playground.engine.charts import chart_of
from playground.engine.edits import with_settings
from playground.engine.evaluate import evaluate
from playground.engine.scene.features import feature_space
from playground.engine.summary import summary
from playground.kernels import parse_kernel
from tests.lessons.course import measured, step


def charted(experiment):
    chart = chart_of(experiment)
    return list(chart.study(chart.question(experiment)))[-1]


def street(experiment, **changes):
    (machine,) = summary(evaluate(with_settings(experiment, changes)))["machines"]
    return machine


def off_diagonal(experiment):
    matrix = charted(experiment).gram.matrix
    return matrix[~np.eye(len(matrix), dtype=bool)].mean()


def test_the_perceptron_stops_with_few_points_in_w_and_b_is_the_positive_class():
    start = step("kernel-trick", "Only dot products").start
    fit = evaluate(start).trained.fit
    assert fit.converged and 0 < np.count_nonzero(fit.alpha) < len(fit.alpha) / 2
    assert summary(evaluate(start))["functions"][0]["class"] == "B"


def test_no_line_parts_the_rings_but_a_plane_in_feature_space_does():
    line, lifted = (
        step("kernel-trick", "One class inside another"),
        step("kernel-trick", "Lift the rings"),
    )
    assert min(measured(each, "train_error") for each in (line.start, line.after)) > 0.2
    for each in (line.start, line.after):  # both sides of the line have points, so it is in sight
        trained = evaluate(each).trained
        assert 0.2 < trained.fit.predict(trained.learned.problem.inputs).mean() < 0.8
    assert lifted.right_choice == "Yes" and measured(lifted.after, "train_error") == 0
    assert len(feature_space(evaluate(lifted.after)).plane)


def test_the_shortcut_and_the_features_both_give_25():
    answer = charted(step("kernel-trick", "The kernel trick").start)
    assert answer.names == ("(1, 2)", "(3, 1)") and answer.xz == 25 and answer.features


@pytest.mark.parametrize(
    ("name", "title", "result"),
    [
        ("kernel-trick", "The kernel trick", "k(x, z) = 25"),
        ("structured-kernels", "Features of a message", "k(x, z) = 5"),
    ],
)
def test_the_table_of_products_ends_in_the_kernel_and_has_no_distance(name, title, result):
    start = step(name, title).start
    marks = chart_of(start).plot(charted(start), start).figure.marks
    texts = [mark.text for mark in marks if isinstance(mark, Label)]
    assert texts[-1] == result and texts[-2] == result.split()[-1]
    assert not any(text.startswith("d") and "=" in text for text in texts)


def test_opposite_points_have_the_same_squared_features():
    found = step("kernel-trick", "Distances too")
    assert charted(found.start).squared > 1 and charted(found.after).squared == 0
    assert found.right_choice == "Not apart at all"


def test_each_order_gives_the_perceptron_another_perfect_line():
    start = step("svm", "Many lines will do").start
    fits = [evaluate(replace(start, seed=seed)).trained.fit for seed in range(4)]
    assert all(fit.converged for fit in fits)
    assert len({fit.alpha.tobytes() for fit in fits}) == 4


def test_points_behind_the_margin_change_nothing():
    found = step("svm", "Four more points")
    before, after = street(found.start), street(found.after)
    assert [*after["w"], after["b"]] == pytest.approx([*before["w"], before["b"]], rel=1e-4)
    assert found.right_choice == "Nothing"


def test_a_stray_squeezes_the_street_until_slack_is_affordable():
    stray = step("svm", "One stray point")
    wide, thin = street(stray.start), street(stray.after)
    eased = street(step("svm", "Slack").start)
    assert len(stray.after.data) == 45 and "sliver" in stray.right_choice
    assert thin["margin_width"] < wide["margin_width"] / 3 and thin["slack"] < 1e-3
    assert eased["margin_width"] > 0.9 * wide["margin_width"] and eased["slack"] > 1


def test_a_lower_c_widens_the_margin_and_adds_support_vectors():
    found = step("svm", "The price of slack")
    dear, cheap = street(found.start), street(found.after)
    assert cheap["margin_width"] > 2 * dear["margin_width"]
    assert cheap["n_support"] > dear["n_support"]
    assert found.right_choice == "Wider, resting on more points"


def test_a_curved_street_is_better_until_its_reach_is_too_short():
    found = step("svm", "Narrower bumps")
    before, after = (
        [measured(each, name) for name in ("support_vectors", "train_error", "cv_error")]
        for each in (found.start, found.after)
    )
    assert after[0] > 1.8 * before[0] and after[1] < before[1] and after[2] > before[2]
    assert before[2] < measured(found.start, "cv_error", kernel="linear")
    assert found.right_choice == "Far more"


@pytest.mark.parametrize(
    ("name", "title"),
    [("building-kernels", "Reading the table"), ("structured-kernels", "How long a run?")],
)
def test_too_strict_a_kernel_leaves_only_the_diagonal_and_overfits(name, title):
    found = step(name, title)
    assert off_diagonal(found.after) < min(0.02, off_diagonal(found.start) / 4)
    assert measured(found.after, "train_error") == 0
    assert measured(found.after, "cv_error") > measured(found.start, "cv_error") + 0.1


def test_only_the_sigmoid_can_be_made_negative():
    found = step("building-kernels", "Is any likeness a kernel?")
    valid = step("building-kernels", "A test for kernels").start
    assert charted(valid).counterexample is None and charted(found.after).counterexample
    assert measured(found.after, "least_eigenvalue") < -0.1 and found.right_choice == "No"


def test_a_product_solves_the_chequerboard_and_a_sum_does_not():
    found = step("building-kernels", "Add or multiply?")
    line = street(found.start)
    sides = np.sign(found.start.data.points @ line["w"] + line["b"])
    assert abs(sides.mean()) < 0.7  # so the line is in sight
    assert measured(found.start, "train_error", kernel="linear+linear") > 0.25
    assert measured(found.after, "train_error") == 0 and found.right_choice == "linear × linear"


def test_the_body_mixes_up_two_species_and_the_bill_parts_them():
    found = step("building-kernels", "Two views of a penguin")
    trained, names = evaluate(found.start).trained, np.array(found.start.data.classes)
    problem = trained.learned.problem
    wrong = trained.fit.predict(problem.inputs) != problem.targets
    assert np.isin(names[problem.targets[wrong]], found.right_choice.split(" and ")).mean() > 0.9
    assert measured(found.after, "cv_error") < measured(found.start, "cv_error") / 4


def test_the_bill_weighs_more_and_the_mix_beats_both_views():
    found = step("building-kernels", "Learning the mix")
    bill, body = summary(evaluate(found.after))["kernel_weights"]
    mix, *alone, _ = (errors["validation"] for errors in charted(found.after).errors)
    assert bill > 1.5 * body and found.right_choice == "The bill"
    assert len(alone) == 2 and mix < min(alone)


def test_counting_atoms_with_cheap_slack_calls_every_molecule_harmful():
    start = step("structured-kernels", "Challenge: harmful molecules").start
    trained = evaluate(start).trained
    predicted = trained.fit.predict(trained.learned.problem.inputs)
    assert {start.data.classes[label] for label in predicted} == {"1"}


def test_only_walks_tell_the_two_molecules_apart():
    texts = "C C O; 1-2 2-3", "C O C; 1-2 2-3"
    pair = np.fromiter((parse_object(Kind.GRAPHS, text) for text in texts), object)
    atoms, walks = (parse_kernel(f"walk(length={n})").matrix(pair) for n in (0, 1))
    assert [1, -1] @ atoms @ [1, -1] == 0 < [1, -1] @ walks @ [1, -1]


def test_deeper_labels_tell_apart_molecules_that_one_round_cannot():
    found = step("structured-kernels", "More rounds")
    pair = found.start.data.objects[list(found.start.display.selected)]
    before, after = (each.model.kernel.matrix(pair)[0, 1] for each in (found.start, found.after))
    assert before == pytest.approx(1) and after < 0.95 and found.right_choice == "Below 1"


def test_a_larger_penalty_lowers_the_norm_and_raises_the_loss():
    found = step("representer", "Fit against smoothness")
    before, after = charted(found.start).whole, charted(found.after).whole
    assert after.squared_norm < before.squared_norm and after.loss > before.loss
    assert found.right_choice == "Lowers the norm, and raises the loss"


def test_bumps_between_the_points_gain_nothing():
    found = step("representer", "More bumps")
    model, problem = found.start.model, evaluate(found.start).trained.learned.problem
    count = len(problem)
    centres = np.vstack([problem.inputs, np.linspace(0, 1, 200)[:, None]])
    squares, axes = np.linalg.eigh(model.kernel.matrix(centres))
    features = (axes * np.sqrt(squares.clip(0)))[:count]
    ridge = Ridge(alpha=model.lam).fit(features, problem.targets)
    loss = np.square(ridge.predict(features) - problem.targets).sum() / 2
    least = loss + model.lam * np.square(ridge.coef_).sum() / 2
    assert charted(found.start).whole.objective == pytest.approx(least)
    assert found.right_choice == "Not at all"


def test_bumps_rank_the_hills_better_than_a_slope():
    start = step("representer", "A landscape of bumps").start
    assert measured(start, "cv_error") < measured(start, "cv_error", kernel="linear") / 3


def test_the_third_score_of_kernel_pca_parts_the_rings():
    found = step("representer", "Bending PCA")
    scores, labels = evaluate(found.after).trained.fit.coordinates, found.after.data.labels
    a, b = scores[labels == 0], scores[labels == 1]
    parted = (a.min(axis=0) > b.max(axis=0)) | (b.min(axis=0) > a.max(axis=0))
    assert parted.tolist() == [False, False, True] and found.right_choice == "Yes"
