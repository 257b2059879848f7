"""Tuning for charts: each fit starts from that for the setting before, and shares its matrices.

A prediction is NaN wherever a fit from the even mix might give another. The engine then makes that.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.progress import part
from playground.kernels import Kernel
from playground.models.contract import Problem
from playground.models.expansions import values_of
from playground.models.mkl.algorithm import AIM, Stage, descend, stage
from playground.models.mkl.fit import Centring, Mixture, shifted
from playground.models.svm.machine import class_pairs_of
from playground.models.svm.sweeps import voted
from playground.numerics.gram_rows import GramRows
from playground.numerics.memory import reuse_freed_pages

Setting = tuple[tuple[Kernel, ...], float]  # the terms, and C

_NEAR = 3e-4  # f differs by less between two fits whose weights are within the aim


def predictions(
    settings: Sequence[Setting], problems: Sequence[Problem], queries: Sequence[Array]
) -> list[Floats]:
    """For each problem, settings × queries. The settings have equally many terms."""
    reuse_freed_pages()
    found = [np.full((len(settings), len(each)), np.nan) for each in queries]
    count = len(settings[0][0])
    mu = np.full(count, 1 / count)  # for the first setting, from each fold or resample to the next
    for index, problem in enumerate(problems):
        walk = _Walk(problem, queries[index], mu)
        for row, (terms, c) in enumerate(settings):
            with part(index * len(settings) + row, len(problems) * len(settings)):
                found[index][row] = walk.to(terms, c)
            mu = mu if row else walk.mu
    return found


@dataclass(frozen=True, eq=False)
class _Stop:
    terms: tuple[Kernel, ...]
    c: float
    end: Stage
    predicted: Floats

    def serves(
        self, terms: tuple[Kernel, ...], c: float, grams: Sequence[GramRows], scales: Floats
    ) -> bool:
        """It is still the optimum if each term that differs had no weight, and would gain none."""
        end = self.end
        changed = [m for m, term in enumerate(terms) if term != self.terms[m]]
        if c != self.c or end.mu[changed].any():
            return False
        return all(
            sum(beta @ grams[m].among(pair.rows).times(beta) for pair, beta, _ in end.starts)
            <= 2 * scales[m] * (end.mu @ end.gains)
            for m in changed
        )


class _Walk:
    """From one setting to the next, on the same rows."""

    def __init__(self, problem: Problem, queries: Array, mu: Floats) -> None:
        x = problem.inputs
        self.problem, self.queries, self.mu = problem, queries, mu
        self.origin = x.mean(axis=0) if x.ndim == 2 else None
        self.centred = shifted(x, self.origin)
        self.pairs = class_pairs_of(problem.targets)
        self.known: dict[Kernel, tuple[GramRows, float]] = {}  # the last terms' matrices and means
        self.last: _Stop | None = None

    def to(self, terms: tuple[Kernel, ...], c: float) -> Floats | float:
        """What the model with these settings predicts."""
        self.known = {term: self.known.get(term) or self._gram(term, len(terms)) for term in terms}
        grams, means = zip(*map(self.known.__getitem__, terms), strict=True)
        scales = Centring(terms, self.centred, None, np.array(means)).scales(grams)
        if not scales.all():
            return np.nan
        if self.last and self.last.serves(terms, c, grams, scales):
            return self.last.predicted
        betas = [0 * pair.y for pair in self.pairs]
        if self.last:
            betas = [machine.beta / machine.c * c for machine in self.last.end.machines]
        starts = [
            (pair, beta, np.array([k.among(pair.rows).times(beta) for k in grams]))
            for pair, beta in zip(self.pairs, betas, strict=True)
        ]
        first = stage(grams, 1 / scales, c, self.mu, starts)
        *_, end = first, *descend(grams, 1 / scales, c, first, AIM)
        if end.gap > AIM or not all(machine.converged for machine in end.machines):
            return np.nan
        kernel = Mixture(terms, tuple(end.mu / scales), self.origin)
        functions = [machine.function for machine in end.machines]
        f = np.array(list(values_of(functions, kernel, self.problem.inputs, self.queries)))
        found = voted(kernel, self.problem, end.machines, np.where(np.abs(f) > _NEAR, f, np.nan))
        self.last, self.mu = _Stop(terms, c, end, found), end.mu
        return found

    def _gram(self, term: Kernel, sharers: int) -> tuple[GramRows, float]:
        term.check(self.problem.inputs)
        gram = GramRows(term, self.centred, sharers)
        return gram, gram.mean()
