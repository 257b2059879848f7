"""Classifiers whose scores are posterior probabilities: p(c | x) = exp aᶜ(x) / Σₖ exp aᵏ(x)."""

import numpy as np

from playground.core.arrays import Floats, Ints, batches
from playground.models.classifiers import Classifier, classes_at, winners

POSTERIOR_LAYER = ("posterior", "Posterior")


def softmax(a: Floats) -> Floats:
    """Along the first axis. Taking off the largest changes nothing, and prevents overflow."""
    shares = a - a.max(axis=0)
    np.exp(shares, out=shares)
    shares /= shares.sum(axis=0)
    return shares


class Posterior(Classifier):
    probabilistic = True

    def activations(self, inputs: Floats) -> Floats:
        """aᶜ(x), shape (len(classes), len(inputs))."""
        raise NotImplementedError

    def activation_grid(self, xs: Floats, ys: Floats) -> Floats:
        """The same at each node of a grid, shape (len(classes), len(ys), len(xs))."""
        raise NotImplementedError

    def scores(self, inputs: Floats) -> Floats:
        return softmax(self.activations(inputs))

    def score_grid(self, xs: Floats, ys: Floats) -> Floats:
        return softmax(self.activation_grid(xs, ys))

    def predict(self, inputs: Floats) -> Ints:
        return self._decided(self.activations(inputs))

    def regions(self, xs: Floats, ys: Floats) -> Ints:
        bands = batches(len(ys), 6 * len(self.classes) * len(xs))  # that fit the processor's cache
        return np.vstack([self._decided(self.activation_grid(xs, ys[rows])) for rows in bands])

    def _decided(self, a: Floats) -> Ints:
        if self.threshold is not None:
            return self.decide(softmax(a))
        return classes_at(self.classes, winners(a))  # softmax keeps the order
