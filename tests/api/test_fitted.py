"""Probabilities, saving, pickling and the manual's examples."""

import pickle
import re

import numpy as np
import pytest

import playground
from playground import PlaygroundError
from playground.engine.evaluate import evaluate
from playground.engine.summary import summary
from playground.files.experiments.saving import open_experiment
from playground.models import all_models
from playground.models.capabilities import SoftClusters
from tests.trial_models import ROOT

RNG = np.random.default_rng(0)
CODES = np.repeat([2, 0, 1], [10, 14, 18])
X = RNG.normal(size=(42, 2)) + CODES[:, None]
Y = np.array(["a", "b", "c"])[CODES]
POINTS = RNG.normal(1, 2, size=(20, 2))


def test_probabilities_are_those_of_scikit_learn():
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import GaussianNB
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    scaled = make_pipeline(StandardScaler(), KNeighborsClassifier(5))
    priors = {"c": 0.2, "a": 0.7, "b": 0.1}
    for name, settings, peer in [
        ("knn", {"k": 5, "standardize": True}, scaled),
        ("naive-bayes", {"priors": priors}, GaussianNB(priors=[0.7, 0.1, 0.2])),
        ("lda", {}, LinearDiscriminantAnalysis(solver="lsqr")),
        ("logistic", {"lam": 1}, LogisticRegression(tol=1e-10)),
    ]:
        fit, peer = playground.fit(name, X, Y, **settings), peer.fit(X, Y)
        assert fit.classes.tolist() == peer.classes_.tolist()
        expected = peer.predict_proba(POINTS)
        np.testing.assert_allclose(fit.predict_proba(POINTS), expected, atol=1e-4, err_msg=name)


@pytest.mark.parametrize("kind", all_models(), ids=lambda kind: kind.name)
def test_every_fit_can_be_pickled_saved_and_printed(kind, tmp_path):
    width = 1 if kind.one_input else 2
    fit = playground.fit(kind.name, X[:, :width], CODES, standardize=True)
    points = POINTS[:, :width]
    expected, figures = fit.predict(points), fit.summary()
    copy = pickle.loads(pickle.dumps(fit))
    np.testing.assert_array_equal(copy.predict(points), expected)
    assert (copy.summary(), repr(copy)) == (figures, repr(fit))
    assert re.match(rf"{kind.name}\(.*standardize=True\), fitted to 42 rows\n", repr(fit))
    fit.save(tmp_path / "a.playground")
    assert summary(evaluate(open_experiment(tmp_path / "a.playground"))) == figures
    if getattr(kind.fit_type, "probabilistic", False):
        shares = fit.predict_proba(points)
        assert shares.sum(axis=1) == pytest.approx(np.ones(20))
        assert (shares[range(20), fit.classes.searchsorted(expected)] == shares.max(axis=1)).all()
    elif kind.offers(SoftClusters):
        shares = fit.predict_proba(points)
        assert shares.sum(axis=1) == pytest.approx(np.ones(20))
        assert (shares.argmax(axis=1) == expected).all()
    else:
        with pytest.raises(PlaygroundError, match=f"{kind.name} gives no probabilities.*logistic"):
            fit.predict_proba(points)


def test_a_fit_to_texts_can_be_pickled():
    words = ["aaab", "aaba", "cccd", "ccdc"]
    fit = playground.fit("svm", words, [0, 0, 1, 1], kernel="spectrum")
    assert pickle.loads(pickle.dumps(fit)).predict(words).tolist() == [0, 0, 1, 1]


def test_saving_replaces_no_other_file(tmp_path):
    (path := tmp_path / "data.csv").write_text("1,2\n")
    with pytest.raises(PlaygroundError, match="not an experiment"):
        playground.fit("knn", X, Y).save(str(path))
    assert path.read_text() == "1,2\n"


def test_the_manuals_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page, names = (ROOT / "docs/python.md").read_text("utf-8"), {}
    with pytest.warns(UserWarning, match="“Id”.*“soil”"):
        exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["fit"].predict([[1, 1], [3, 4]]).tolist() == ["no", "yes"]
    assert open_experiment(tmp_path / "a.playground").model.name == "logistic"
    plants = pickle.loads(pickle.dumps(names["plants"]))
    assert plants.inputs == ["size", "soil = sand"]
    assert plants.predict({"soil": "clay", "size": 4.4}).tolist() == [True]


def test_a_threshold_survives_pickling():
    fit = playground.fit("logistic", X, CODES > 0).with_threshold(True, 0.9)
    expected = fit.predict_proba(POINTS)[:, 1] >= 0.9
    assert pickle.loads(pickle.dumps(fit)).predict(POINTS).tolist() == expected.tolist()


def test_losses_are_the_distances_to_the_centres_and_fall_with_the_steps():
    fit = playground.fit("kmeans", X, k=3)
    assert fit.losses() == pytest.approx(np.square(X - fit.quantize(X)).sum(axis=1))
    assert fit.at_step(1).losses().sum() > fit.losses().sum()
