"""The kernel perceptron's settings and fits. It has no draft: one changed mistake changes all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import cast

import numpy as np

from playground.core.arrays import Array, Floats, Ints, stable_order
from playground.core.messages import tr, tr_later, trn
from playground.core.params import Number, declare
from playground.core.progress import checkpoint
from playground.core.task import Task
from playground.kernels import Kernel, Linear
from playground.models.capabilities import Iterative, Randomised, Run, SharedSweep
from playground.models.contract import Fit, Problem
from playground.models.declarations import declare_kernel
from playground.models.expansions import (
    Expansion,
    KernelClassifier,
    KernelSum,
    Representer,
    values_of,
)
from playground.models.perceptron.algorithm import more_classes, two_classes
from playground.numerics.gram_rows import GramRows


@dataclass(frozen=True, eq=False, kw_only=True)
class PerceptronFit(KernelClassifier):
    alpha: Ints
    r2: float
    mistakes: Ints  # of the whole run, in order, as (epoch, row, rival class)
    step: int  # how many of them it has corrected

    def combined(self, decisions: Iterator[Floats]) -> Floats:
        return np.stack(list(decisions))


@dataclass(frozen=True)
class Perceptron(Iterative, Randomised, SharedSweep, Representer):
    name = "perceptron"
    title = tr_later("Kernel perceptron")
    description = tr_later("Corrects its mistakes, one point at a time.")
    task = Task.CLASSIFICATION
    fit_type = PerceptronFit
    shared = "epochs"
    fine_stops = False
    reseed_title = tr_later("New random order")
    weight_formula = r"\alpha_i y_i"
    loss_formula = r"\sum_n [\hat{y}_n \neq y_n]"
    norm_text = "(αy)ᵀK(αy)"

    kernel: Kernel = declare_kernel()
    epochs: int = declare(
        30,
        Number(
            tr_later("Epochs"),
            tr_later("The most passes through the points."),
            1,
            200,
            whole=True,
            scale="log",
            limits=(1, 10_000),
            flexibility=1,
        ),
    )

    def run(self, problem: Problem) -> Run:
        classes, y = np.unique(problem.targets, return_inverse=True)
        # Files are often sorted by class, which is the worst order, so the seed picks one.
        order = stable_order(problem.ids, problem.seed)
        k = GramRows(self.kernel, problem.inputs[order])
        r2 = float(np.abs(k.diag).max())
        if len(classes) == 2:
            loop = two_classes(k, 2.0 * y[order] - 1, r2)
        else:
            loop = more_classes(k, y[order].tolist(), r2)
        made: list[int] = []
        warnings: tuple[str, ...] = ()
        for index, (epoch, i, rival) in enumerate(loop):
            if epoch == self.epochs:
                warnings = (_gave_up(epoch, self.kernel),)
                break
            if index % 8 == 0:
                checkpoint((epoch + i / len(y)) / self.epochs)
            made += epoch, i, rival
        mistakes = np.array(made, int).reshape(-1, 3)
        mistakes[:, 1] = order[mistakes[:, 1]]

        def at(step: int) -> PerceptronFit:
            _, rows, rivals = mistakes[:step].T
            functions = []
            for c in [1] if len(classes) == 2 else range(len(classes)):
                weights = np.bincount(rows, 1.0 * (y[rows] == c) - (rivals == c)).astype(float)
                used = np.flatnonzero(weights)
                functions.append(Expansion(used, weights[used], r2 * weights.sum()))
            return PerceptronFit(
                classes=classes,
                kernel=self.kernel,
                problem=problem,
                functions=functions,
                alpha=np.bincount(rows, minlength=len(y)),
                r2=r2,
                mistakes=mistakes,
                step=step,
                converged=not warnings,
                warnings=warnings,
            )

        return Run(at, len(mistakes))

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Array) -> Floats:
        """A run with fewer epochs is the start of the longest."""
        fits = self._after(values, problem)
        functions = [f for fit in fits for f in fit.functions]
        each = values_of(functions, self.kernel, problem.inputs, queries)
        found = [fit.decide(fit.scored(islice(each, len(fit.functions)))) for fit in fits]
        return np.array(found, float)

    def leave_one_out(self, values: Sequence[float], problem: Problem) -> Floats:
        """Without a point that was never a mistake the run is the same, unless R² was its own."""
        sizes = np.abs(self.kernel.diag(problem.inputs))
        needed = sizes > np.sort(sizes)[-2]
        fits = self._after(values, problem)
        return np.array(
            [np.where(needed | (f.alpha > 0), np.nan, f.predict(problem.inputs)) for f in fits]
        )

    def _after(self, epochs: Sequence[float], problem: Problem) -> list[PerceptronFit]:
        run = replace(self, epochs=int(max(epochs))).run(problem)
        steps = cast(PerceptronFit, run.at(0)).mistakes[:, 0].searchsorted(epochs)
        return [cast(PerceptronFit, run.at(step)) for step in steps.tolist()]

    def sides(self, classes: list[int]) -> list[tuple[int, ...]]:
        return [(classes[1], classes[0])] if len(classes) == 2 else [(c,) for c in classes]

    def kernel_sums(self, fit: Fit, problem: Problem) -> list[KernelSum]:
        assert isinstance(fit, PerceptronFit)
        predicted = replace(fit, threshold=None).predict(problem.inputs)
        wrong = float(np.sum(predicted != problem.targets))
        return [
            KernelSum(self.kernel, f, wrong, float(f.weights @ (values[f.rows] - f.bias)))
            for f, values in zip(fit.functions, fit.decisions(problem.inputs), strict=True)
        ]


def _gave_up(epochs: int, kernel: Kernel) -> str:
    stopped = trn(
        "It still made mistakes after {count:,} epoch, and stopped.",
        "It still made mistakes after {count:,} epochs, and stopped.",
        epochs,
    )
    if kernel == Linear():
        return f"{stopped} {tr('A flat boundary may not separate these points.')}"
    return f"{stopped} {tr('This kernel may not separate these points.')}"
