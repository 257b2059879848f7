"""The answer at a place, against scikit-learn's."""

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.svm import SVC

from playground.engine import edits
from playground.engine.evaluate import evaluate
from playground.engine.scene.hover import explain
from playground.models import Threshold
from tests.support import experiment_on, points

RNG = np.random.default_rng(0)
LABELS = np.arange(60) % 3
XY = RNG.normal(size=(60, 2)) + np.array([[0, 0], [2, 0], [1, 2]])[LABELS]
PLACES = RNG.uniform(-0.5, 2.5, (20, 2))


def verdict(experiment, *xy):
    return explain(evaluate(experiment), np.array(xy, float))[0]


def test_classes_called_0_and_1_do_not_read_as_counts():
    data = points([[0, 0], [1, 0], [2, 0], [9, 9]], [1, 1, 0, 0], ("0", "1"))
    experiment = experiment_on(data, "knn", k=3)
    found = verdict(experiment, 0, 0)
    assert found.answer == "Class 1"
    assert [(bar.name, bar.text, bar.share) for bar in found.bars] == [
        ("Class 0", "1 vote", 1 / 3),
        ("Class 1", "2 votes", 2 / 3),
    ]
    moved = verdict(edits.set_threshold(experiment, Threshold(1, 0.9)), 0, 0)
    assert (moved.answer, moved.remark) == ("Class 0", "The threshold decides.")


def test_bars_are_the_posteriors_of_the_classes_that_were_trained_on():
    names = "unused", "setosa", "versicolor", "virginica"
    experiment = experiment_on(points(XY, LABELS + 1, names), "lda", shrinkage=0)
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(XY, LABELS)
    for place, shares in zip(PLACES, peer.predict_proba(PLACES), strict=True):
        found = verdict(experiment, *place)
        assert found.answer == names[1 + shares.argmax()]
        assert [bar.name for bar in found.bars] == list(names[1:])
        assert [bar.share for bar in found.bars] == pytest.approx(shares, abs=0.02)
        for bar in found.bars:
            if bar.text[0] not in "<>":
                assert len(bar.text[:-2].replace(".", "").lstrip("0")) == 3
                assert float(bar.text[:-2]) == pytest.approx(100 * bar.share, rel=5e-3)
    assert {bar.text for bar in verdict(experiment, 1, 99).bars} == {"< 0.1 %", "> 99.9 %"}


def test_an_svm_shows_its_pairs_votes_or_its_margin():
    experiment = experiment_on(points(XY, LABELS), "svm", kernel="linear", c=1)
    votes = SVC(kernel="linear").fit(XY, LABELS).decision_function(PLACES).round()
    for place, expected in zip(PLACES, votes, strict=True):
        assert [3 * bar.share for bar in verdict(experiment, *place).bars] == expected.tolist()
    two = experiment_on(points([[-1, 0], [1, 0]], [0, 1]), "svm", kernel="linear", c=100)
    found = [verdict(two, x, 5) for x in (-1.1, 0.9)]
    assert [(each.answer, each.remark, each.bars) for each in found] == [
        ("Class A", "Beyond the margin", ()),
        ("Class B", "Inside the margin", ()),
    ]


def test_of_many_classes_the_leading_ones_are_shown():
    data = points([[x, 0] for x in range(8)], [5, 5, 2, 0, 1, 3, 4, 6], tuple("0123456"))
    bars = verdict(experiment_on(data, "knn", k=3), 0, 0).bars
    assert [(bar.name, bar.text) for bar in bars] == [("Class 5", "2 votes"), ("Class 2", "1 vote")]


def test_a_centre_is_given_in_the_datas_units():
    data = points([[0, 0], [0, 2], [2000, 0], [2000, 2]])
    found = verdict(experiment_on(data, "kmeans", standardize=True, k=1), 5, 5)
    assert (found.answer, found.remark) == ("Centre μ₁", "at (1000, 1)")
