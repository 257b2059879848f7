"""An SVM for two classes. With more classes there is one for each pair of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.caching import cached_property
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.kernels import Kernel
from playground.models.expansions import Expansion
from playground.models.svm.algorithm import bias, bounds, smo
from playground.numerics.gram_rows import Rows
from playground.numerics.quadratic import ACCEPTABLE, Solution, maximise

MAX_CLASSES = 200
_PROBES = 150


@dataclass(frozen=True, eq=False)
class ClassPair:
    """The training rows of two classes, which are numbered among those that are present."""

    negative: int
    positive: int
    rows: Ints
    y: Floats  # ±1 for each of the rows
    copies: Ints | int = 1  # how many equal points each row stands for

    def bounds(self, c: float) -> tuple[Floats, Floats]:
        return bounds(self.y * self.copies, c)


def class_pairs_of(targets: Array) -> list[ClassPair]:
    members = [targets == each for each in np.unique(targets)]
    if len(members) > MAX_CLASSES:
        text = tr(
            "An SVM is trained for each pair of classes, so it takes up to {most} classes, "
            "and there are {count:,}.",
            most=MAX_CLASSES,
            count=len(members),
        )
        raise PlaygroundError(text)
    pairs = []
    for negative, positive in combinations(range(len(members)), 2):
        rows = np.flatnonzero(members[negative] | members[positive])
        pairs.append(ClassPair(negative, positive, rows, 2.0 * members[positive][rows] - 1))
    return pairs


@dataclass(frozen=True, eq=False)
class Machine(Solution):
    """Each array has an entry for each row of the pair."""

    pair: ClassPair
    c: float

    @property
    def free(self) -> Ints:
        """Where 0 < α < C: the support vectors that lie on the margin."""
        return np.flatnonzero((self.beta != 0) & (np.abs(self.beta) < self.c * self.pair.copies))

    @cached_property
    def function(self) -> Expansion:
        # Where w = 0 the terms cancel, and all that is left of their sum is rounding.
        flat = np.ptp(self.pair.y - self.g) + 1e-16 <= 4 * self.rounding
        b = bias(*self.pair.bounds(self.c), self.beta, self.pair.y if flat else self.g)
        used = np.empty(0, int) if flat else np.flatnonzero(self.beta)
        return Expansion(self.pair.rows[used], self.beta[used], b if abs(b) > 1e-14 else 0.0)

    @cached_property
    def f(self) -> Floats:
        return (self.pair.y - self.g) * self.function.weights.any() + self.function.bias

    @property
    def slack(self) -> Floats:
        """ξᵢ = max(0, 1 − yᵢ f(xᵢ)). At a point that is held on its margin, the gap is no slack."""
        slack = np.maximum(0, 1 - self.pair.y * self.f)
        return slack * ((slack > ACCEPTABLE) | (np.abs(self.beta) == self.c))


def train(k: Rows, pair: ClassPair, c: float, beta: Floats, sums: Floats) -> Machine:
    """From a β that meets the constraints, and its Kβ. `k` is that of the pair's rows."""
    solution = maximise(smo, k, pair.bounds(c), beta, pair.y - sums)
    return Machine(**vars(solution), pair=pair, c=c)


def solver_warnings(machines: Sequence[Machine]) -> tuple[str, ...]:
    if all(machine.converged for machine in machines):
        return ()
    if all(machine.rounding <= ACCEPTABLE for machine in machines):
        text = tr(
            "SMO had not converged after {count:,} steps, and stopped. "
            "Lower C, or standardise the inputs.",
            count=max(len(machine.steps) for machine in machines),
        )
    else:
        text = tr(
            "SMO did not converge: this kernel's values are so large that rounding swamps the "
            "margin. Standardise the inputs, or lower C."
        )
    return (text,)


def validity_warnings(kernel: Kernel, inputs: Array) -> tuple[str, ...]:
    """An invalid kernel matters only if βᵀKβ < 0 for some β that adds up to 0."""
    if kernel.valid:
        return ()
    gram = kernel.matrix(inputs[:: 1 + len(inputs) // _PROBES])
    centred = gram - gram.mean(axis=0) - gram.mean(axis=1)[:, None] + gram.mean()
    if np.linalg.eigvalsh(centred)[0] >= -1e-12 * len(gram) * np.abs(gram).max():
        return ()
    text = tr(
        "This kernel is not positive semidefinite on these points, so the margin has no "
        "geometric meaning, and the optimum may be only a local one."
    )
    return (text,)
