"""A working plug-in to start from, for each task."""

import re

from playground.core.task import Task

_HEAD = '''"""A model for ML Playground. Save this file, and the picture follows."""

import numpy as np

from playground import {base}, slider


class {name}({base}):
'''
_NEIGHBOURS = """
    # Default, lowest, highest. more="stiff" tells the charts that a larger k smooths the fit,
    # so that end is labelled "underfits". The opposite is more="flexible".
    k = slider(3, 1, 15, more="stiff")

    def fit(self, X, y):
        # X has a row for each training point, and y has {targets}.
        self.X, self.y = X, y

    def predict(self, X):
        # Return {answer} for each row of X.
        distances = ((X[:, None] - self.X) ** 2).sum(axis=2)
        nearest = self.y[distances.argsort(axis=1)[:, : self.k]]
"""
_CURVE = (
    '    """The mean of the k nearest points."""\n'
    + _NEIGHBOURS.format(targets="its value", answer="a number")
    + "        return np.mean(nearest, axis=1)\n"
)
_CLASSES = (
    '    """The k nearest points vote."""\n'
    + _NEIGHBOURS.format(targets="its class: 0, 1, 2, ...", answer="a class")
    + "        votes = [(nearest == c).sum(axis=1) for c in range(self.y.max() + 1)]\n"
    + "        return np.argmax(votes, axis=0)\n"
)
_CLUSTERS = '''    """Each new centre is the point farthest from the others."""

    # Default, lowest, highest. more="flexible" tells the charts that a larger k follows the
    # points more closely, so that end is labelled "overfits". The opposite is more="stiff".
    k = slider(3, 1, 10, more="flexible")

    def fit(self, X):
        # X has a row for each training point.
        self.centres = X[:1]
        while len(self.centres) < self.k:
            farthest = self.distances(X).min(axis=1).argmax()
            self.centres = np.vstack([self.centres, X[farthest]])

    def predict(self, X):
        # Return a cluster for each row of X: 0, 1, 2, ...
        return self.distances(X).argmin(axis=1)

    def distances(self, X):
        return ((X[:, None] - self.centres) ** 2).sum(axis=2)
'''
_BODIES = {Task.REGRESSION: ("Regressor", _CURVE), Task.CLUSTERING: ("Clusterer", _CLUSTERS)}


def template(task: Task, stem: str, taken: set[str]) -> str:
    """Its class is named after the file, unless a model has that name."""
    words = re.findall(r"[a-z]+\d*", stem.lower()) or ["model"]
    while "-".join(words) in taken or words in (["classifier"], ["regressor"], ["clusterer"]):
        words.insert(0, "my")
    base, body = _BODIES.get(task.tab, ("Classifier", _CLASSES))
    return _HEAD.format(base=base, name="".join(map(str.capitalize, words))) + body
