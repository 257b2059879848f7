"""Tuning for drags: an SVM starts from the weights, and the sums, of a moment ago."""

import numpy as np

from playground.core.arrays import Floats
from playground.kernels import Kernel
from playground.models.contract import Problem
from playground.models.expansions import KnownSums, earlier_rows, expand
from playground.models.svm.machine import ClassPair, Machine


def can_carry(problem: Problem, earlier: Problem) -> bool:
    return problem.inputs.shape[1:] == earlier.inputs.shape[1:] and np.array_equal(
        np.flatnonzero(np.bincount(problem.targets)), np.flatnonzero(np.bincount(earlier.targets))
    )


class CarriedStart:
    """An earlier machine's β, fitted to the rows and the C of now."""

    def __init__(
        self, class_pair: ClassPair, c: float, problem: Problem, old: Machine, was: Problem
    ) -> None:
        place = np.full(len(was) + 1, -1)  # its last entry answers for rows that are new
        place[old.class_pair.rows] = np.arange(len(old.beta))
        self._source = place[earlier_rows(problem, was)[class_pair.rows]]
        self._inputs, self._old_inputs = (
            problem.inputs[class_pair.rows],
            was.inputs[old.class_pair.rows],
        )
        self._old_beta = old.beta
        beta = np.where(self._source >= 0, old.beta[self._source], 0.0)
        self.beta = _balanced(beta if c == old.c else beta / old.c * c, c)

    def sums(self, kernel: Kernel, old_sums: Floats | None) -> Floats:
        """Kβ. The earlier sums save most of the work, if they are under this same kernel."""
        if old_sums is None:
            return expand(kernel, self._inputs, self._inputs, self.beta)
        known = KnownSums(self._old_inputs, self._old_beta, old_sums)
        return known.carried(kernel, self._inputs, self.beta, self._source)


def _balanced(beta: Floats, c: float) -> Floats:
    """Σβ = 0 again after rows have gone: the heavier class gives up its smallest weights."""
    excess = beta.sum()
    if abs(excess) > 1e-13 * np.abs(beta).sum():
        heavy = np.flatnonzero(np.sign(beta) == np.sign(excess))
        heavy = heavy[np.argsort(np.abs(beta[heavy]), kind="stable")]
        sizes = np.abs(beta[heavy])
        beta[heavy] = np.sign(excess) * np.clip(sizes.cumsum() - abs(excess), 0, sizes)
    return np.clip(beta, -c, c)
