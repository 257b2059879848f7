"""Tuning for charts: a machine starts from a guess, or from that for another C or similar rows.

A prediction is NaN wherever a fit from β = 0 might give another. The engine then makes that fit.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.progress import part
from playground.kernels import Kernel
from playground.models.contract import Problem
from playground.models.expansions import values_of
from playground.models.svm.algorithm import bias, bounds, smo
from playground.models.svm.fit import SVMFit
from playground.models.svm.guesses import Starts, guesses
from playground.models.svm.machine import ClassPair, Machine, class_pairs_of, train
from playground.models.svm.warm import balanced
from playground.numerics.gram_rows import SMALL, GramRows, Rows
from playground.numerics.memory import reuse_freed_pages
from playground.numerics.quadratic import ACCEPTABLE, TOLERANCE, Solution, maximise

Path = list[Machine]  # of one pair of classes, for each C

_STACK = 600_000  # numbers, among the Gram matrices whose machines are guessed together


def predictions(
    kernel: Kernel, cs: Sequence[float], problems: Sequence[Problem], queries: Sequence[Array]
) -> list[Floats]:
    """For each problem, values × queries."""
    reuse_freed_pages()
    found = []
    trained = _in_turn if len(problems) > 1 and _swaps_one_row(*problems[:2]) else _together
    for (problem, paths), asked in zip(trained(kernel, cs, problems), queries, strict=True):
        decisions = _decisions(paths, kernel, problem, asked)
        found.append(voted(kernel, problem, [path[0] for path in paths], decisions))
    return found


def _in_turn(
    kernel: Kernel, cs: Sequence[float], problems: Sequence[Problem]
) -> Iterator[tuple[Problem, list[Path]]]:
    """Each problem with its paths, which start from those of the problem before."""
    paths: list[Path] = []
    for index, problem in enumerate(problems):
        gram, pairs = GramRows(kernel, problem.inputs), class_pairs_of(problem.targets)
        starts: list[Starts | None] = [None] * len(pairs)
        if len(paths) == len(pairs) and _swaps_one_row(was := problems[index - 1], problem):
            starts = [_carried(*each, problem, was) for each in zip(paths, pairs, strict=True)]
        with part(index, len(problems)):
            paths = [
                _path(gram.among(pair.rows), pair, cs, start)
                for pair, start in zip(pairs, starts, strict=True)
            ]
        yield problem, paths


def _together(
    kernel: Kernel, cs: Sequence[float], problems: Sequence[Problem]
) -> Iterator[tuple[Problem, list[Path]]]:
    """Each problem with its paths. Small ones start from guesses."""
    size = max(map(len, problems), default=1)
    at_once = max(_STACK // size**2, 1) if size <= SMALL else 1
    for first in range(0, len(problems), at_once):
        some = [_without_repeats(problem) for problem in problems[first : first + at_once]]
        grams = [GramRows(kernel, problem.inputs) for problem, _ in some]
        machines = ((k, p) for k, (_, pairs) in zip(grams, some, strict=True) for p in pairs)
        starts = guesses({p: k.among(p.rows) for k, p in machines}, cs) if size <= SMALL else {}
        for index, (gram, (problem, pairs)) in enumerate(zip(grams, some, strict=True), first):
            with part(index, len(problems)):
                paths = [_path(gram.among(p.rows), p, cs, starts.get(p)) for p in pairs]
            yield problem, paths


def _without_repeats(problem: Problem) -> tuple[Problem, list[ClassPair]]:
    """A row that a bootstrap sample has m times is one row with the bound m C."""
    ids, rows, copies = np.unique(problem.ids, return_index=True, return_counts=True)
    if len(ids) == len(problem):
        return problem, class_pairs_of(problem.targets)
    few = replace(problem, inputs=problem.inputs[rows], targets=problem.targets[rows], ids=ids)
    return few, [replace(pair, copies=copies[pair.rows]) for pair in class_pairs_of(few.targets)]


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


def _path(k: Rows, pair: ClassPair, cs: Sequence[float], starts: Starts | None = None) -> Path:
    found: dict[int, Machine] = {}
    beta, last = np.zeros(len(pair.y)), 1.0
    for index in np.argsort(cs).tolist():
        c = cs[index]
        if starts and (start := starts[index]) is not None:
            beta = start
        elif np.any(np.abs(beta) == last * pair.copies):  # those with α = C probably keep it
            beta = beta / (last * pair.copies) * (c * pair.copies)
        found[index] = machine = train(k, pair, c, beta, k.times(beta))
        beta, last = machine.beta * machine.converged, c
    return [found[index] for index in range(len(cs))]


def _swaps_one_row(was: Problem, now: Problem) -> bool:
    """As leave-one-out does, where each fold has a scale of its own."""
    return len(was) == len(now) and np.count_nonzero(was.ids != now.ids) == 1


def _carried(path: Path, pair: ClassPair, now: Problem, was: Problem) -> Starts:
    """Each machine's β on the rows of now."""
    betas = np.zeros((len(path), len(was)))
    betas[:, path[0].pair.rows] = [machine.beta * machine.converged for machine in path]
    betas = (betas * (was.ids == now.ids))[:, pair.rows]
    return [balanced(b * (b * pair.y > 0), m.c) for b, m in zip(betas, path, strict=True)]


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
