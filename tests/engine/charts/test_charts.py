"""The charts, the class metrics, and bias and variance."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from playground import PlaygroundError
from playground.core.data.recipe import Recipe
from playground.core.task import Task
from playground.engine import edits
from playground.engine.charts import chart_of, charts_for
from playground.engine.edits.generated import generate
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Validation
from playground.engine.headlines import headlines
from playground.engine.summary import summary
from playground.engine.training import learn
from playground.engine.validation.metrics import roc
from playground.engine.validation.resampling import RESAMPLES, decompose, resample
from playground.models import Threshold, all_models
from tests.support import (
    experiment_on,
    points,
    predicted_on_grid,
    sample,
    with_role,
    with_test_rows,
)

CLOUD = np.random.default_rng(0).uniform(-1, 1, (6, 2))
AWKWARD = {
    "empty": points(CLOUD[:0], []),
    "pair": points(CLOUD[:2], [0, 1]),
    "one spot": points(np.zeros((4, 2)), [0, 1, 0, 1]),
    "few": with_test_rows(points(CLOUD, [0, 1, 0, 1, 2, 0]), [5]),
}


def charted(experiment, name, **display):
    experiment = edits.set_display(experiment, chart=name, **display)
    chart = chart_of(experiment)
    assert chart.name == name
    with np.errstate(all="ignore"):
        *_, answer = chart.study(chart.question(experiment))
    return chart, answer, chart.plot(answer, experiment)


@pytest.mark.parametrize("kind", all_models(), ids=lambda kind: kind.name)
@pytest.mark.parametrize("data", AWKWARD)
@pytest.mark.sampled(2)
def test_every_chart_draws_or_explains_itself_on_awkward_data(kind, data, monkeypatch):
    monkeypatch.setattr("playground.engine.validation.resampling.RESAMPLES", 2)
    monkeypatch.setattr(
        "playground.core.params.Number.stops", lambda n, most: [n.value_at(e) for e in n.ends]
    )
    experiment = replace(experiment_on(AWKWARD[data], kind), validation=Validation("folds", 2))
    for chart in charts_for(experiment):
        try:
            _, answer, plot = charted(experiment, chart.name)
        except PlaygroundError as why:
            assert str(why).endswith(".")
            continue
        assert plot.figure or plot.details or plot.note, chart.name
        if plot.figure:
            left, right, bottom, top = plot.figure.box
            assert -np.inf < left < right < np.inf and -np.inf < bottom < top < np.inf, chart.name
            for x, y in ((left, bottom), (right, top)):
                assert chart.pick(experiment, answer, x, y).data.ids is experiment.data.ids


@pytest.mark.parametrize("log", [False, True])
def test_errors_that_explode_are_drawn_at_their_values_and_flatten_nothing(log):
    _, answer, plot = charted(edits.opening(), "complexity", log_scale=log)
    worst, up = np.nanmax(answer.curves["test"]), plot.figure.y
    assert worst > 5 and up.log == log
    assert 0 < up.low < 0.16 < worst < up.high if log else up.high < 2
    for role, curve in answer.curves.items():
        marks = [mark for mark in plot.figure.marks if mark.role.startswith(role)]
        assert marks
        for mark in marks:
            np.testing.assert_array_equal(mark.xy[:, 1], curve[mark.xy[:, 0].astype(int)])


def test_clusters_are_judged_per_point_on_both_sides():
    data = generate(Recipe("blobs", 55, 0.2))
    experiment = edits.set_test_share(experiment_on(data, "kmeans", k=9), 0.3)
    report, plot = evaluate(experiment), charted(experiment, "complexity")[2]
    centres = np.array(summary(report)["centers"])
    for role in ("train", "test"):
        x = data.points[report.scores[role].rows]
        mean = np.square(x[:, None] - centres).sum(axis=2).min(axis=1).mean()
        assert float(headlines(report)[role].value) == pytest.approx(mean, rel=5e-3)
        assert with_role(plot.figure.marks, role)[0].xy[8] == pytest.approx([9, mean])


def test_a_hidden_test_error_is_in_no_chart():
    experiment = experiment_on(sample("ripley").dataset(), "knn")
    for name in ("complexity", "learning-curve"):
        plot = charted(experiment, name, hide_test=True)[2]
        assert not with_role(plot.figure.marks, "test") and "test_error" not in plot.columns
    assert charted(experiment, "confusion", hide_test=True)[1].counts.sum() == 250


def test_the_weight_table_is_the_textbooks():
    experiment = experiment_on(sample("textbook_sine").dataset(), "polynomial", degree=9)
    (table,) = charted(experiment, "weights")[2].details
    assert table.header == ("M", "0", "1", "3", "9")
    assert table.rows[1] == ("w₁", "", "−1.27", "7.99", "232.37")


@pytest.mark.parametrize("name", ["ripley", "iris"])
def test_class_metrics_are_scikit_learns(name):
    experiment = edits.set_test_share(experiment_on(sample(name).dataset(), "knn", k=7), 0.4)
    report = evaluate(experiment)
    found, test = summary(report), report.scores["test"]
    truth = experiment.data.labels[test.rows]
    shares = report.trained.fit.scores(experiment.data.points[test.rows]).T
    assert found["confusion"] == metrics.confusion_matrix(truth, test.predictions).tolist()
    for key, score in (("precision", metrics.precision_score), ("recall", metrics.recall_score)):
        assert found[key] == pytest.approx(score(truth, test.predictions, average=None))
    scores = shares[:, 1] if name == "ripley" else shares
    assert found["auc"] == pytest.approx(metrics.roc_auc_score(truth, scores, multi_class="ovr"))


def test_a_test_set_of_one_class_has_no_auc():
    experiment = experiment_on(AWKWARD["few"], "knn", k=1)
    assert summary(evaluate(experiment))["auc"] is None
    assert "undefined" in charted(experiment, "roc")[2].note


@pytest.mark.parametrize(
    "kind", [k for k in all_models() if k.task is Task.CLASSIFICATION], ids=lambda k: k.name
)
def test_a_threshold_gives_its_point_of_the_roc_curve_and_moves_the_regions(kind):
    experiment = experiment_on(generate(Recipe("blobs", 45, 0.4, fresh=False)), kind)
    plain, xs = evaluate(experiment), np.linspace(-1.3, 1.2, 33)
    curve, actual = roc(plain, "train", 1), experiment.data.labels == 1
    for index in {0, len(curve.scores) // 2, len(curve.scores)}:
        report = evaluate(
            edits.set_threshold(experiment, Threshold(1, curve.threshold(index))), plain
        )
        accepted = report.scores["train"].predictions == 1
        assert (accepted[~actual].mean(), accepted[actual].mean()) == pytest.approx(
            curve.rates[index]
        )
        regions = report.trained.regions(xs, xs)
        np.testing.assert_array_equal(regions, predicted_on_grid(report.trained, xs, xs))


def test_bias_variance_and_noise_add_up_to_the_expected_error():
    experiment = experiment_on(generate(Recipe("sine", 30, 0.3)), "polynomial", degree=1)
    *_, found = decompose(experiment, [experiment.model])
    x = (np.arange(200) + 0.5) / 200
    fits = [learn(*resample(experiment, i)).at(None).predict(x[:, None]) for i in range(RESAMPLES)]
    assert found.total == pytest.approx(np.mean((fits - np.sin(2 * np.pi * x)) ** 2) + 0.09)
    # The best line misses sin 2πx by 1/2 − 3/π².
    assert found.curves["bias"] == pytest.approx(0.5 - 3 / np.pi**2, abs=0.003)


def test_bias_is_not_drawn_where_it_would_only_be_chance():
    _, _, plot = charted(edits.opening(), "bias-variance")
    assert np.all(np.nan_to_num(plot.columns["Bias²"][3:]) < 0.02)


def test_without_a_known_truth_it_is_called_a_bootstrap():
    experiment = experiment_on(sample("anscombe").dataset(), "polynomial")
    assert "Bootstrap" in charted(experiment, "bias-variance", over="lam")[2].note
