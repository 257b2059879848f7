"""Tuning for charts: a machine starts from that for the next smaller C, or for much the same rows.

A prediction is NaN wherever a fit from β = 0 might give another. The engine then makes that fit.
"""

from collections.abc import Sequence

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.progress import part
from playground.kernels import Kernel
from playground.models.contract import Problem
from playground.models.expansions import values_of
from playground.models.svm.algorithm import bias, bounds, smo
from playground.models.svm.fit import SVMFit
from playground.models.svm.machine import ClassPair, Machine, class_pairs_of, train
from playground.models.svm.warm import balanced
from playground.numerics.gram_rows import GramRows, Rows
from playground.numerics.quadratic import ACCEPTABLE, TOLERANCE, Solution, maximise

Path = list[Machine]  # of one pair of classes, for each C


def predictions(
    kernel: Kernel, cs: Sequence[float], problems: Sequence[Problem], queries: Sequence[Array]
) -> list[Floats]:
    """For each problem, values × queries."""
    found = []
    paths: list[Path] = []
    for index, problem in enumerate(problems):
        gram, pairs = GramRows(kernel, problem.inputs), class_pairs_of(problem.targets)
        starts: list[Floats | None] = [None] * len(pairs)
        if len(paths) == len(pairs) and _swaps_one_row(was := problems[index - 1], problem):
            starts = [_carried(*each, problem, was) for each in zip(paths, pairs, strict=True)]
        with part(index, len(problems)):
            paths = [
                _path(gram.among(pair.rows), pair, cs, start)
                for pair, start in zip(pairs, starts, strict=True)
            ]
        decisions = _decisions(paths, kernel, problem, queries[index])
        found.append(voted(kernel, problem, [path[0] for path in paths], decisions))
    return found


def left_out_predictions(kernel: Kernel, cs: Sequence[float], problem: Problem) -> Floats:
    gram, pairs = GramRows(kernel, problem.inputs), class_pairs_of(problem.targets)
    paths = [_path(gram.among(pair.rows), pair, cs) for pair in pairs]
    decisions = _decisions(paths, kernel, problem, problem.inputs)
    for index, pair in enumerate(pairs):
        with part(index, len(pairs)):
            decisions[index][:, pair.rows] = _left_out(gram.among(pair.rows), paths[index])
    found = voted(kernel, problem, [path[0] for path in paths], decisions, signs_only=True)
    found[:, np.bincount(problem.targets)[problem.targets] == 1] = np.nan  # its class goes with it
    return found


def _path(k: Rows, pair: ClassPair, cs: Sequence[float], starts: Floats | None = None) -> Path:
    found: dict[int, Machine] = {}
    beta, last = np.zeros(len(pair.y)), 1.0
    for index in np.argsort(cs).tolist():
        c = cs[index]
        if starts is not None:
            beta = balanced(starts[index], c)
        elif np.abs(beta).max() == last:  # those with α = C probably keep it
            beta = beta / last * c
        found[index] = machine = train(k, pair, c, beta, k.times(beta))
        beta, last = machine.beta * machine.converged, c
    return [found[index] for index in range(len(cs))]


def _swaps_one_row(was: Problem, now: Problem) -> bool:
    """As leave-one-out does, where each fold has a scale of its own."""
    return len(was) == len(now) and np.count_nonzero(was.ids != now.ids) == 1


def _carried(path: Path, pair: ClassPair, now: Problem, was: Problem) -> Floats:
    """Each machine's β on the rows of now, values × rows."""
    betas = np.zeros((len(path), len(was)))
    betas[:, path[0].pair.rows] = [machine.beta * machine.converged for machine in path]
    betas = (betas * (was.ids == now.ids))[:, pair.rows]
    return betas * (betas * pair.y > 0)


def _sure(f: Floats, solution: Solution) -> Floats:
    """f, but NaN where the solver's error could change its sign."""
    error = 10 * (max(solution.gap, 0) + solution.rounding) + 1e-12
    return np.where(solution.converged & (np.abs(f) > error), f, np.nan)


def _decisions(paths: list[Path], kernel: Kernel, problem: Problem, queries: Array) -> Floats:
    """Pairs × values × queries."""
    machines = [machine for path in paths for machine in path]
    each = values_of([machine.function for machine in machines], kernel, problem.inputs, queries)
    return np.reshape(list(map(_sure, each, machines)), (len(paths), len(paths[0]), len(queries)))


def voted(
    kernel: Kernel, problem: Problem, machines: list[Machine], f: Floats, signs_only: bool = False
) -> Floats:
    """The classes, from each machine's f. NaN where an f is, or where the vote is all but tied."""
    fit = SVMFit.of(kernel, problem, machines)
    scores, unsure = fit.scored(iter(np.nan_to_num(f))), np.isnan(f).any(axis=0)
    if len(machines) > 1:  # it takes the sizes of f to settle a tied vote
        second, first = np.sort(scores.round() if signs_only else scores, axis=0)[-2:]
        unsure |= first - second < TOLERANCE
    return np.where(unsure, np.nan, fit.decide(scores))


def _left_out(k: Rows, path: Path) -> Floats:
    """Values × rows, with the sign of f at each row for a machine that was trained without it."""
    y = path[0].pair.y
    found, f, hard = np.empty((len(path), len(y))), np.empty(len(y)), np.zeros(len(y), bool)
    for done, index in enumerate(np.argsort([machine.c for machine in path]).tolist()):
        machine = path[index]
        with part(done, len(path)):
            # Leaving a point out cannot lower its slack. Nor does it change a fit that it is no
            # part of, and if no α is held back by C, a larger C changes nothing either.
            settled = (y * machine.f < -ACCEPTABLE) | (machine.beta == 0) & (len(machine.free) > 0)
            f = np.where(hard, f, _sure(machine.f, machine))
            for i in np.flatnonzero(~(settled | hard) & machine.converged).tolist():
                f[i], hard[i] = _without(k, machine, i)
        found[index] = f
    return found


def _without(k: Rows, machine: Machine, i: int) -> tuple[float, bool]:
    """f(xᵢ) with αᵢ held at 0, and whether every α is then below C."""
    y, beta = machine.pair.y, machine.beta.copy()
    low, high = bounds(y, machine.c)
    low[i] = high[i] = beta[i] = 0
    beta = balanced(beta, machine.c)
    if not beta.any():
        return np.nan, False
    found = maximise(smo, k, (low, high), beta, machine.g - k.times(beta - machine.beta))
    f = y[i] - found.g[i] + bias(low, high, found.beta, found.g)
    return float(_sure(f, found)), np.abs(found.beta).max() < machine.c
