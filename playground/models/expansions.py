"""What the kernel models share: each predicts with a sum Σᵢ weightᵢ k(x, xᵢ)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.text import counted, number
from playground.kernels import Kernel
from playground.models.contract import Problem
from playground.models.display import Explanation

_MOST_PULLS = 6


def expand(kernel: Kernel, queries: Array, points: Array, weights: Floats) -> Floats:
    """The sum at each query, for each column of weights if there are several.

    Points with no weight cost nothing.
    """
    columns = weights.reshape(len(points), -1)
    used, shape = np.flatnonzero(columns.any(axis=1)), (len(queries), *weights.shape[1:])
    if not (len(used) and len(queries)):
        return np.zeros(shape)
    return kernel.expand(queries, points[used], columns[used]).reshape(shape)


def as_inputs(point: Any, like: Array) -> Array:
    """One vector or object, as an array of one input."""
    inputs = np.empty((1, *like.shape[1:]), like.dtype)
    inputs[0] = point[()] if isinstance(point, np.ndarray) else point  # [()] unwraps a 0-d array
    return inputs


def same_inputs(a: Array, b: Array) -> bool:
    return a is b or (a.shape == b.shape and bool(np.all(a == b)))


def largest_terms(
    kernel: Kernel, query: Array, points: Array, weights: Floats, verdict: str
) -> Explanation:
    """The terms of the sum that count most at one query, after a sentence with its result."""
    rows = np.flatnonzero(weights)
    terms = weights[rows] * kernel.gram(query, points[rows])[0] if len(rows) else np.empty(0)
    if not np.isfinite(terms).all():
        return Explanation("The kernel overflows this far out.", rows[:0])
    top = np.argsort(-np.abs(terms), kind="stable")[: min(_MOST_PULLS, np.count_nonzero(terms))]
    if not len(top):
        return Explanation(f"{verdict}. No point has any pull here.", rows[:0], pulls=terms[:0])
    total = number(terms[top].sum(), 3)
    if len(top) == len(rows):
        text = f"The sum of its {counted(len(top), 'term')} is {total}"
    else:
        rest = number(np.delete(terms, top).sum(), 3)
        text = f"Of {len(rows):,} terms, those drawn give {total} and the rest {rest}"
    return Explanation(f"{verdict}. {text}.", rows[top], pulls=terms[top])


def earlier_rows(problem: Problem, earlier: Problem) -> Ints:
    """For each row, the earlier one with its id and target, or −1."""
    order = np.argsort(earlier.ids, kind="stable")
    found = order[np.minimum(earlier.ids[order].searchsorted(problem.ids), len(order) - 1)]
    same = (earlier.ids[found] == problem.ids) & (earlier.targets[found] == problem.targets)
    return np.where(same, found, -1)


@dataclass(frozen=True, eq=False)
class KnownSums:
    """K · weights at the training inputs of a moment ago."""

    inputs: Array
    weights: Floats
    sums: Floats

    def carried(self, kernel: Kernel, inputs: Array, weights: Floats, source: Ints) -> Floats:
        """K · weights now, by working out only what has changed.

        `source` has each input's row among the earlier ones, or −1.
        """
        moved = (inputs != self.inputs[source]).reshape(len(inputs), -1).any(axis=1)
        still = (source >= 0) & ~moved
        if still.mean() < 0.75:
            return expand(kernel, inputs, inputs, weights)
        change = -self.weights
        change[source[still]] += weights[still]
        points = np.concatenate([self.inputs, inputs[~still]])
        changes = np.concatenate([change, weights[~still]])
        sums = self.sums[source] + expand(kernel, inputs, points, changes)
        sums[~still] = expand(kernel, inputs[~still], inputs, weights)
        return sums
