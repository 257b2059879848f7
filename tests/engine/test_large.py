"""Very large data. Most tests lower the size that counts as large, so that they stay quick."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from playground.core.data.dataset import Dataset, Role
from playground.core.task import Task
from playground.engine import edits, training
from playground.engine.charts import CHARTS
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Validation
from playground.engine.gallery.cards import gallery_of
from playground.engine.headlines import errors_line, headlines
from playground.engine.scene.canvas import visible
from playground.engine.scene.maps import map_of
from playground.engine.summary import summary, sweep_summary
from playground.engine.training import Split, problem_of
from playground.engine.validation import sampling
from playground.engine.validation.cross_validation import Folding, validate
from playground.files.samples import sample_named
from playground.models import model_named

TRAIN, TEST, SAMPLE = 400, 100, 60


@pytest.fixture
def small():
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=TRAIN + TEST)
    data = Dataset.of(rng.normal(size=(len(labels), 5)) + labels[:, None] / 2, labels, (*"ABC",))
    roles = np.repeat([Role.TRAIN, Role.TEST], [TRAIN, TEST])
    return edits.start(replace(data, roles=roles).measured(), model_named("knn"))


@pytest.fixture
def large(small, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_NUMBERS", 5 * TRAIN - 1)
    monkeypatch.setattr(sampling, "SAMPLE", SAMPLE)
    monkeypatch.setattr(training, "_BLOCK", 32)
    return small


def wrong(data, train, rows):
    peer = KNeighborsClassifier(1).fit(data.points[train], data.labels[train])
    return peer.predict(data.points[rows]) != data.labels[rows]


def test_training_rows_up_to_the_limit_are_all_scored(small, monkeypatch):
    before = summary(evaluate(small), cross_validate=True)
    monkeypatch.setattr(sampling, "MOST_NUMBERS", 5 * TRAIN)
    monkeypatch.setattr(sampling, "SAMPLE", SAMPLE)
    assert summary(evaluate(small), cross_validate=True) == before
    assert not [key for key in before if key.endswith("_sample")]


def test_sampled_errors_are_those_of_fits_on_all_the_rows(large):
    large = edits.set_knob(large, "k", 1)
    report, data, folding = evaluate(large), large.data, Folding.of(large)
    test = report.scores["test"]
    assert np.array_equal(test.losses, wrong(data, report.split.train, report.split.test))
    assert len(report.scores["train"].rows) == len(folding.judged) == SAMPLE
    assert all(len(rows) == TRAIN * 4 // 5 and not set(rows) & set(held) for rows, held in folding)
    expected = np.concatenate([wrong(data, rows, held) for rows, held in folding])
    assert len(expected) == SAMPLE
    assert validate(large).error == pytest.approx(expected.mean())


@pytest.mark.parametrize("method", ["folds", "holdout", "loo"])
def test_the_curve_and_the_scores_are_of_the_same_sample(large, method):
    large = replace(large, validation=Validation(method))
    report, curve = evaluate(large), sweep_summary(large, "k", [3, 5])
    assert curve["train_error"][0] == report.error("train") > 0
    assert curve["test_error"][0] == report.error("test")
    assert curve["cv_error"][0] == validate(large).error
    if method == "holdout":
        assert curve["cv_error"][0] == report.error("validation")


def test_a_sample_is_named_wherever_its_error_shows(large):
    report = evaluate(large)
    figures = summary(report, cross_validate=True)
    assert figures["train_error_sample"] == figures["cv_error_sample"] == SAMPLE
    assert figures["n_train"] == TRAIN
    assert sum("from a sample: 60 of 400" in text for text in figures["warnings"]) == 2
    assert sweep_summary(large, "k", [1, 3])["warnings"] == ["Train and validation: samples of 60."]
    assert "sample" in headlines(report)["train"].source
    assert "sample" not in headlines(report)["test"].source
    assert "sample" in errors_line(report, sources=False)
    assert "sample" in validate(large).method
    hidden = edits.set_display(large, hide_test=True)
    for chart in CHARTS:
        if chart.name in ("complexity", "learning-curve", "confusion", "roc"):
            *_, answer = chart.study(chart.question(hidden))
            assert "sample" in chart.plot(answer, hidden).note, chart.name


def test_clusters_are_never_sampled(large):
    report = evaluate(edits.choose_task(large, Task.CLUSTERING))
    assert len(report.scores["train"].rows) == TRAIN


def test_the_map_draws_the_scored_rows_and_adds_those_that_are_asked_about(large):
    report, map_, shown = evaluate(large), map_of(large), visible(large)
    assert np.array_equal(np.flatnonzero(shown[:TRAIN]), report.scores["train"].rows)
    row = int(np.flatnonzero(~shown)[0])
    gallery = gallery_of(evaluate(edits.select(large, row), report), map_)
    added = np.vstack([mark.xy for mark in gallery.marks if mark.role == "train"])
    missing = {card.id for card in gallery.cards if not shown[card.id]}
    assert set(map(tuple, added)) == {tuple(map_.xy[id_]) for id_ in missing}
    assert row in missing


@pytest.fixture(scope="module")
def mnist():
    return sample_named("mnist").load(edits.opening())


def test_mnist_reaches_knn_without_a_copy_and_still_reads_as_floats(mnist):
    rows = Split.of(mnist).train
    tracemalloc.start()
    problem = problem_of(mnist, rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000
    assert np.shares_memory(problem.stored_inputs, mnist.data.values)
    assert (problem.inputs[0] - problem.inputs[1]).min() < 0
    assert problem_of(edits.set_knob(mnist, "k", 1), rows) is problem


@pytest.mark.parametrize("name", ["svm", "logistic"])
def test_a_model_that_cannot_take_mnist_offers_a_share_that_it_can(mnist, name):
    refused = edits.choose_model(mnist, model_named(name))
    (notice,) = evaluate(refused).notices
    assert "60,000" in notice.text and "90 % leaves 6,000" in notice.text
    mended = notice.edit(refused)
    problem = problem_of(mended, Split.of(mended).train)
    assert len(problem) == 6000
    mended.model.check(problem)
