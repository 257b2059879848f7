"""scikit-learn's estimators as models. Their own answers are the reference."""

import json
import pickle
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import cloudpickle
import numpy as np
import pytest
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.cluster import DBSCAN, KMeans
from sklearn.decomposition import PCA, SparsePCA
from sklearn.ensemble import RandomForestRegressor, StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression, Ridge, SGDClassifier
from sklearn.manifold import Isomap
from sklearn.metrics import roc_auc_score
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC, NuSVC
from sklearn.tree import DecisionTreeClassifier

import playground
from playground import PlaygroundError
from playground.engine import edits
from playground.engine.charts import charts_for
from playground.engine.evaluate import evaluate
from playground.engine.validation.cross_validation import validate
from playground.engine.validation.folds import folds_of
from playground.models.estimators import model_of_estimator

RANDOM = np.random.default_rng(0)
X, POINTS = RANDOM.normal(size=(40, 2)) * [1, 3], RANDOM.normal(size=(15, 2))
VALUES = X[:, 0] ** 2 + RANDOM.normal(size=40)
TWO = np.where(X[:, 0] + RANDOM.normal(size=40) > 0, 2, 1)
THREE = np.array(["a", "b", "c"])[np.digitize(VALUES, [0, 1.5])]


class Shifted(BaseEstimator, RegressorMixin):
    def __init__(self, shift=0.5, name="mean"):
        self.shift, self.name = shift, name

    def fit(self, X, y):
        X[:] = 0
        self.mean_ = y.mean() + 1 / self.shift
        return self

    def predict(self, X):
        return np.full(len(X), self.mean_)


SUPERVISED = [
    (SVC(C=3, gamma=0.7), THREE),
    (DecisionTreeClassifier(random_state=4), THREE),
    (LogisticRegression(class_weight={1: 9, 2: 1}), TWO),
    (VotingClassifier([("a", SVC()), ("b", KNeighborsClassifier(3))]), TWO),
    (StackingClassifier([("a", KNeighborsClassifier(3))], cv=2), TWO),
    (make_pipeline(PolynomialFeatures(3), StandardScaler(), Ridge(alpha=0.1)), VALUES),
    (RandomForestRegressor(3, max_features=1, random_state=7), VALUES),
]


@pytest.mark.parametrize(("estimator", "y"), SUPERVISED, ids=lambda each: type(each).__name__)
def test_predictions_and_errors_are_the_estimators_own(estimator, y):
    def error(predictions):
        return (
            np.sqrt(np.mean((predictions - y) ** 2)) if y is VALUES else np.mean(predictions != y)
        )

    before = pickle.dumps(estimator)
    fit = playground.fit(estimator, X, y)
    assert pickle.dumps(estimator) == before
    peer, copy = clone(estimator).fit(X, y), pickle.loads(pickle.dumps(fit))
    np.testing.assert_array_equal(copy.predict(POINTS), peer.predict(POINTS))
    assert copy._experiment.model == fit._experiment.model
    assert fit.summary()["train_error"] == pytest.approx(error(peer.predict(X)))
    folds = PredefinedSplit(folds_of(fit._experiment, np.arange(len(X))))
    expected = error(cross_val_predict(peer, X, y, cv=folds))
    assert validate(fit._experiment).error == pytest.approx(expected)


def test_scores_give_the_roc_curve_and_probabilities():
    scores = SVC().fit(X, TWO).decision_function(X)
    assert playground.fit(SVC, X, TWO).summary()["auc"] == pytest.approx(roc_auc_score(TWO, scores))
    shares = LogisticRegression().fit(X, THREE).predict_proba(POINTS)
    assert playground.fit(LogisticRegression, X, THREE).predict_proba(POINTS) == pytest.approx(
        shares
    )
    hinge = playground.fit(SGDClassifier, X, TWO)
    with pytest.raises(PlaygroundError, match="no probabilities"):
        hinge.predict_proba(X)
    assert evaluate(edits.set_knob(hinge._experiment, "loss", "log_loss")).trained.fit.probabilistic


def test_keywords_and_the_seed_reach_nested_estimators():
    pipeline = make_pipeline(StandardScaler(), RandomForestRegressor(3, random_state=1))
    fit = playground.fit(pipeline, X, VALUES, seed=5, max_depth=2)
    peer = make_pipeline(StandardScaler(), RandomForestRegressor(3, max_depth=2, random_state=5))
    assert fit.predict(POINTS) == pytest.approx(peer.fit(X, VALUES).predict(POINTS))


def test_noise_stays_noise_and_has_no_regions():
    fit, labels = playground.fit(DBSCAN(eps=0.9, min_samples=3), X), DBSCAN(0.9, min_samples=3)
    labels = labels.fit_predict(X)
    assert fit.predict(X).tolist() == labels.tolist()
    assert fit.summary()["n_noise"] == np.sum(labels == -1) > 0
    assert fit.predict([[99, 99]]).tolist() == [-1]
    assert not fit._experiment.model.has_regions
    assert playground.fit(DBSCAN(eps=1e-9), X).losses().mean() == pytest.approx(X.var(axis=0).sum())


def test_errors_without_targets():
    kmeans, mixture, pca = KMeans(3, random_state=0), GaussianMixture(2, random_state=0), PCA(1)
    assert playground.fit(kmeans, X).losses().sum() == pytest.approx(kmeans.fit(X).inertia_)
    assert playground.fit(mixture, X).losses().mean() == pytest.approx(-mixture.fit(X).score(X))
    ours, theirs = playground.fit("pca", X).summary(), playground.fit(pca, X).summary()
    for key in ("train_error", "explained_variance_ratio"):
        assert theirs[key] == pytest.approx(ours[key])
    # With every point a neighbour, Isomap is PCA, but has no inverse.
    isomap = playground.fit(Isomap(n_neighbors=39, n_components=1), X).summary()
    for key in ("train_error", "explained_variance_ratio"):
        assert isomap[key] == pytest.approx(ours[key])


@pytest.mark.parametrize(
    ("estimator", "first"),
    [
        (SVC(), "gamma"),
        (SVC(kernel="linear"), "C"),
        (NuSVC(kernel="linear"), "nu"),
        (RandomForestRegressor(), "max_depth"),
        (MLPRegressor(hidden_layer_sizes=(8, 8)), "hidden_layer_sizes"),
        (make_pipeline(PolynomialFeatures(), Ridge()), "polynomialfeatures__degree"),
        (GridSearchCV(SVC(), {"gamma": [1, 2]}), "estimator__C"),
        (DBSCAN(), "eps"),
        (Shifted(), "shift"),
    ],
)
def test_sliders_keep_inside_the_constraints(estimator, first):
    model = model_of_estimator(estimator)()
    assert next(iter(model.numbers())) == first
    assert first in model.in_sight
    assert not any(name.endswith(("verbose", "n_jobs", "cache_size")) for name in model.params())
    for path, (slider, _) in model.numbers().items():
        for end in slider.stops(2):
            changed = model.set(path, end).estimator()
            assert np.unique(changed.get_params()[path]).tolist() == [end]
            for part in (changed, *changed.get_params().values()):
                if hasattr(part, "_parameter_constraints"):
                    part._validate_params()


def test_a_word_can_take_a_numbers_place():
    model = model_of_estimator(DecisionTreeClassifier)()
    assert model.set("max_depth", 3).set("max_depth", "none") == model != model.set("max_depth", 20)
    assert type(model)(**json.loads(json.dumps(model.plain()))).estimator().max_depth is None


@pytest.mark.parametrize(
    ("estimator", "y"),
    [(DecisionTreeClassifier(), TWO), (Ridge(), VALUES), (DBSCAN(), None), (PCA(), None)],
)
def test_every_chart_that_applies_can_be_drawn(estimator, y):
    experiment = playground.fit(estimator, X, y)._experiment
    assert len(charts_for(experiment)) >= 1
    for chart in charts_for(experiment):
        answer = next(chart.study(chart.question(experiment)))
        plot = chart.plot(answer, experiment)
        assert plot.figure or plot.details or plot.note


def test_warnings_become_notices_of_their_own_fit():
    def warned(steps):
        fit = playground.fit(LogisticRegression(max_iter=steps), X, THREE)
        return fit.converged, any("converge" in text for text in fit.warnings)

    before = list(warnings.filters)
    assert [warned(1), warned(500)] == [(False, True), (True, False)]
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(warned, 1).result() == (False, True)
    assert warnings.filters == before


@pytest.mark.parametrize(
    ("estimator", "settings", "message"),
    [
        (SVC, {"C": -1}, "'C' parameter"),
        (SVC, {"depth": 1}, "depth.*not a setting"),
        (KNeighborsClassifier, {"n_neighbors": 99}, "n_neighbors"),
        (VotingClassifier, {}, "estimators"),
        (Shifted, {"shift": 0}, r"test_estimators.py, line \d+: Shifted: ZeroDivisionError"),
        (BaseEstimator, {}, "a name or a scikit-learn estimator"),
    ],
)
def test_a_mistake_is_named(estimator, settings, message):
    with pytest.raises(PlaygroundError, match=message):
        playground.fit(estimator, X, TWO, **settings)


def test_a_class_from_a_notebook_travels_and_cannot_spoil_the_data():
    class Local(Shifted):
        pass

    fit = playground.fit(Local, X, VALUES, shift=2.0)
    experiment = pickle.loads(cloudpickle.dumps(fit._experiment))
    trained = evaluate(replace(experiment, seed=1)).trained
    assert trained.predict(POINTS) == pytest.approx(VALUES.mean() + 0.5)
    np.testing.assert_array_equal(trained.learned.problem.inputs, X)


def test_a_name_stands_for_all_that_the_settings_do_not_say():
    plain = [SVC, SVC(C=5, kernel="poly", verbose=True)]
    others = [SVC(class_weight={1: 2}), SVC(class_weight={1: 3}), make_pipeline(PCA(), SVC())]
    assert {model_of_estimator(each).name for each in plain} == {"sklearn.SVC"}
    assert len({model_of_estimator(each).name for each in (SVC, *others)}) == 4


def test_opening_a_saved_fit_imports_nothing(tmp_path):
    playground.fit(SVC(C=7, random_state=3), X, TWO).save(tmp_path / "a.playground")
    script = """
import pathlib, sys
from playground.files.experiments.saving import open_experiment
experiment = open_experiment(pathlib.Path(sys.argv[1]))
print(experiment.model.name, experiment.model.plain()["C"], experiment.seed, len(experiment.data))
print("sklearn" in sys.modules)
"""
    command = [sys.executable, "-c", script, tmp_path / "a.playground"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed.split() == ["sklearn.SVC", "7.0", "3", "40", "False"]


def test_a_word_has_no_place_on_a_chart():
    experiment = playground.fit(SVC, X, TWO)._experiment
    assert np.isnan(charts_for(experiment)[0].current(experiment))


def test_one_point_keeps_its_row():
    peer = SparsePCA(2, max_iter=2, random_state=0)
    assert playground.fit(peer, X).predict(X[:1]) == pytest.approx(peer.fit(X).transform(X)[:1])
