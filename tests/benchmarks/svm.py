"""The SVM on thousands of images."""

import numpy as np
from sklearn.svm import SVC

import playground
from tests.benchmarks.timing import Result, in_turn
from tests.support import sample

_TRAIN, _TEST = 6000, 2000


def on_mnist(options):
    if options.models and "svm" not in options.models:
        return
    data, count = sample("mnist").dataset(), _TRAIN + _TEST
    x, queries = np.split(np.asarray(data.points[:count], float), [_TRAIN])
    y, gamma, found = data.labels[:_TRAIN], 1 / x.var(axis=0).sum(), {}

    def ours():
        found["ours"] = playground.fit("svm", x, y, kernel=f"rbf(gamma={gamma})").predict(queries)

    def theirs():
        found["theirs"] = SVC(gamma=gamma, break_ties=True).fit(x, y).predict(queries)

    mine, its = in_turn(ours, theirs)
    note = f"{100 * np.mean(found['ours'] == found['theirs']):.2f} % equal"
    yield Result("fit and predict: svm, MNIST", _TRAIN, mine, "scikit-learn", its, 1, note=note)
