"""An SVM for two classes. With more classes there is one for each pair of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.caching import cached_property
from playground.core.errors import PlaygroundError
from playground.kernels import Kernel
from playground.models.gram_rows import Rows
from playground.models.svm.smo import ACCEPTABLE, Dual, Solution, rounding_of

MAX_CLASSES = 200
_PROBES = 150


@dataclass(frozen=True, eq=False)
class ClassPair:
    """The training rows of two classes, which are numbered among those that are present."""

    negative: int
    positive: int
    rows: Ints
    y: Floats  # ±1 for each of the rows

    def dual(self, gram: Rows, c: float) -> Dual:
        """0 ≤ αᵢ ≤ C, as bounds on βᵢ = αᵢ yᵢ. `gram` is that of these rows."""
        return Dual(gram.row, gram.diag, self.y, c * (self.y - 1) / 2, c * (self.y + 1) / 2)


def class_pairs_of(targets: Array) -> Iterator[ClassPair]:
    classes = np.unique(targets)
    if len(classes) > MAX_CLASSES:
        raise PlaygroundError(
            f"An SVM is trained for each pair of classes, so it takes up to {MAX_CLASSES} classes, "
            f"and there are {len(classes):,}."
        )
    members = [targets == each for each in classes]
    for negative, positive in combinations(range(len(classes)), 2):
        rows = np.flatnonzero(members[negative] | members[positive])
        yield ClassPair(negative, positive, rows, np.where(members[positive][rows], 1.0, -1.0))


@dataclass(frozen=True, eq=False)
class Machine:
    """f(x) = Σᵢ βᵢ k(x, xᵢ) + b. Each array has an entry for each row of the duel."""

    class_pair: ClassPair
    c: float
    beta: Floats
    sums: Floats  # Kβ
    diag: Floats

    @cached_property
    def rounding(self) -> float:
        return rounding_of(self.beta, self.diag)

    @cached_property
    def flat(self) -> bool:
        """Whether w = 0: the terms cancel, and all that is left of their sum is rounding."""
        return bool(np.ptp(self.sums) + 1e-16 <= 4 * self.rounding)

    @property
    def weights(self) -> Floats:
        return np.zeros_like(self.beta) if self.flat else self.beta

    @property
    def free(self) -> Ints:
        """Where 0 < α < C: the support vectors that lie on the margin."""
        return np.flatnonzero((self.beta != 0) & (np.abs(self.beta) < self.c))

    @cached_property
    def bias(self) -> float:
        """The b that gives f = y on the margin; with no point there, the middle of its range."""
        y, free = self.class_pair.y, self.free
        g = y if self.flat else y - self.sums
        if len(free):
            b = float(g[free].mean())
        else:
            can_rise = (self.beta == 0) == (y > 0)
            b = float(g[can_rise].max() + g[~can_rise].min()) / 2
        return 0.0 if abs(b) < 1e-14 else b

    @cached_property
    def f(self) -> Floats:
        return np.full(len(self.sums), self.bias) if self.flat else self.sums + self.bias

    @property
    def slack(self) -> Floats:
        """ξᵢ = max(0, 1 − yᵢ f(xᵢ))."""
        return np.maximum(0, 1 - self.class_pair.y * self.f)


def solver_warnings(solutions: Sequence[Solution]) -> tuple[str, ...]:
    if any(not each.rounding <= ACCEPTABLE for each in solutions):
        return (
            "SMO did not converge: this kernel's values are so large that rounding swamps the "
            "margin. Standardise the inputs, or lower C.",
        )
    if stuck := [len(each.path) for each in solutions if not each.converged]:
        return (
            f"SMO had not converged after {max(stuck):,} steps, and stopped. "
            "Lower C, or standardise the inputs.",
        )
    return ()


def validity_warnings(kernel: Kernel, inputs: Array) -> tuple[str, ...]:
    """An invalid kernel matters only if βᵀKβ < 0 for some β that adds up to 0."""
    if kernel.valid:
        return ()
    probes = inputs[:: 1 + len(inputs) // _PROBES]
    gram = kernel.gram(probes, probes)
    centred = gram - gram.mean(axis=0) - gram.mean(axis=1)[:, None] + gram.mean()
    if np.linalg.eigvalsh(centred)[0] >= -1e-12 * len(gram) * np.abs(gram).max():
        return ()
    return (
        "This kernel is not positive semidefinite on these points, so the margin has no "
        "geometric meaning, and the optimum may be only a local one.",
    )
