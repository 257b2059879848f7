"""The report's figures for all classes at once, against one class at a time."""

import numpy as np
import pytest
from scipy.special import logsumexp
from sklearn.metrics import roc_auc_score

import playground
from playground.engine.evaluate import evaluate
from tests.support import experiment_on, points


def table(classes):
    rng, y = np.random.default_rng(classes), np.arange(4 * classes) % classes
    return rng.normal(size=(classes, 2))[y] + rng.normal(size=(len(y), 2)), y


@pytest.mark.parametrize("model", ["knn", "lda"])
def test_the_auc_of_many_classes_is_scikit_learns(model):
    x, y = table(45)
    fit = playground.fit(model, x, y)
    expected = roc_auc_score(y, fit.predict_proba(x), multi_class="ovr")
    assert fit.summary()["auc"] == pytest.approx(expected)
    if model == "lda":
        np.testing.assert_array_equal(fit.predict(x), fit.predict_proba(x).argmax(axis=1))


@pytest.mark.parametrize("model", ["lda", "perceptron"])
@pytest.mark.parametrize("classes", [2, 3, 7])
def test_each_class_is_ranked_by_its_lead_over_the_rest(model, classes):
    x, y = table(classes)
    fit = evaluate(experiment_on(points(x, y, tuple("ABCDEFG")), model)).require().fit
    a = fit.activations(x)
    for c, found in enumerate(fit.evidences(a)):
        rest = np.delete(a, c, axis=0)
        lead = a[c] - logsumexp(rest, axis=0) if model == "lda" else (a[c] - rest.max(axis=0)) / 2
        np.testing.assert_allclose([found, fit.evidence(a, c)], [lead, lead], atol=1e-12)
