"""Every model through `playground.fit` and `predict`, on tables with many columns and classes."""

import warnings

import numpy as np
from sklearn.datasets import load_digits, make_classification
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support, roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

import playground
from playground.api.building import build
from playground.api.models import model_of
from playground.core.task import Task
from playground.models import all_models, model_named
from tests.benchmarks.cases import Case, peer_of
from tests.benchmarks.timing import Result, in_turn, timed

_FELT = 50  # ms. Where both are quicker, there is no target
_MOST_ROWS = {"nca": 1500}  # scikit-learn's takes minutes on more
_FURTHER = {
    "knn": [{"k": 15}, {"metric": "manhattan"}],
    "perceptron": [{"kernel": "linear"}],
    "svm": [{"kernel": "linear"}],
    "pca": [{"kernel": "rbf", "components": 2}],
}


def tables():
    """A name, inputs, classes, values and queries."""
    x, y = make_classification(10_000, 20, n_informative=10, n_classes=4, random_state=0)
    values = np.sin(x[:, 0]) + x[:, 1] * x[:, 2] / 4 + y
    yield "5,000 × 20", x[:5000], y[:5000], values[:5000], x[5000:]
    x, y = load_digits(return_X_y=True)
    yield "8×8 digits", x[:1400], y[:1400], y[:1400].astype(float), x


def fits(options):
    for kind in all_models():
        if kind.name in options.models or not options.models:
            for settings in {}, *_FURTHER.get(kind.name, []):
                for table in tables():
                    yield _fit(Case(kind.name, settings), *table)
    if "knn" in options.models or not options.models:
        yield _many_classes()


def _fit(case, name, x, classes, values, queries):
    kind, settings = model_named(case.model), dict(case.settings)
    y = {Task.REGRESSION: values, Task.CLASSIFICATION: classes, Task.RANKING: classes}.get(
        kind.task
    )
    rows = slice(_MOST_ROWS.get(case.model))
    x, y = x[rows], None if y is None else y[rows]
    if kind.one_input:
        x, queries = x[:, 2:3], queries[:, 2:3]
    if kind.task is Task.CLUSTERING:
        settings["k"] = len(set(classes))
    if case.model == "qda":  # scikit-learn refuses columns that depend on each other
        settings["shrinkage"] = 0.01
    own = build(model_of(case.model, settings, None), x, y, None, False).experiment.model
    peer, work = peer_of(own, len(x)), f"fit and predict: {case}, {name}"

    def ours(step=1):
        some = None if y is None else y[::step]
        playground.fit(case.model, x[::step], some, **settings).predict(queries[::step])

    def theirs():
        peer.fit(x, y)
        (peer.transform if kind.task is Task.PROJECTION else peer.predict)(queries)

    with warnings.catch_warnings(action="ignore"):
        ours(len(x) // 60)  # imports
        if peer is None:
            return Result(work, len(x), [timed(ours)])
        mine, its = in_turn(ours, theirs, seconds=1)
    felt = max(np.median(mine), np.median(its)) > _FELT
    return Result(work, len(x), mine, "scikit-learn", its, 1 if felt else None)


def _many_classes():
    rng, y = np.random.default_rng(0), np.arange(3000) % 1000
    x = rng.normal(size=(1000, 5))[y] + 0.1 * rng.normal(size=(3000, 5))

    def theirs():
        peer = KNeighborsClassifier(3).fit(x, y)
        predicted = peer.predict(x)
        confusion_matrix(y, predicted).tolist()
        precision_recall_fscore_support(y, predicted, zero_division=np.nan)
        roc_auc_score(y, peer.predict_proba(x), multi_class="ovr")

    mine, its = in_turn(lambda: playground.fit("knn", x, y).summary(), theirs)
    return Result("k-NN's report, 1,000 classes", len(x), mine, "scikit-learn", its, 1)
