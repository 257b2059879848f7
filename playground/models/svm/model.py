"""The support vector machine's settings, and the steps of its run."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.messages import tr_later
from playground.core.params import Param
from playground.core.progress import part
from playground.core.task import Task
from playground.kernels import Kernel
from playground.models.capabilities import Iterative, Run, SharedSweep, WarmStart
from playground.models.contract import Fit, Problem
from playground.models.declarations import as_penalty, declare_c, declare_kernel
from playground.models.expansions import expand
from playground.models.svm import sweeps
from playground.models.svm.fit import SoftMargin, SVMFit
from playground.models.svm.machine import class_pairs_of, solver_warnings, train, validity_warnings
from playground.models.svm.warm import CarriedStart
from playground.numerics.gram_rows import GramRows

_MOST_SHARED_CLASSES = 12  # a sweep holds f for each pair of classes, value and query


@dataclass(frozen=True)
class SVM(Iterative, SharedSweep, WarmStart, SoftMargin):
    name = "svm"
    title = tr_later("Support vector machine")
    description = tr_later("The boundary with the widest margin.")
    task = Task.CLASSIFICATION
    fit_type = SVMFit
    shared = "c"
    fine_stops = False

    kernel: Kernel = declare_kernel()
    c: float = declare_c()

    def declaration(self, name: str) -> Param:
        param = super().declaration(name)
        if name != "c":
            return param
        return as_penalty(param, -self.kernel.units, inputs=self.kernel.unit_inputs)

    def run(self, problem: Problem) -> Run:
        fit = self._trained(problem)
        # The machines take turns, so that the player shows all the boundaries take shape together.
        lengths = [len(machine.steps) for machine in fit.machines]
        turns = np.concatenate([np.arange(length) for length in lengths])
        movers = np.repeat(np.arange(len(lengths)), lengths)[np.argsort(turns, kind="stable")]
        last = len(movers)
        return Run(lambda step: fit if step == last else _midway(fit, movers[:step].tolist()), last)

    def draft(self, problem: Problem, earlier: Fit) -> Fit | None:
        # With an invalid kernel, another start can lead to quite another optimum.
        if not (isinstance(earlier, SVMFit) and self.kernel.valid and earlier.can_start(problem)):
            return None
        fit = self._trained(problem, earlier)
        return fit if fit.converged else None

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Array) -> Floats:
        return self.predict_for_each(values, [problem], [queries])[0]

    def predict_for_each(
        self, values: Sequence[float], problems: Sequence[Problem], queries: Sequence[Array]
    ) -> list[Floats]:
        if not all(map(self._can_share, problems)):
            return [np.full((len(values), len(each)), np.nan) for each in queries]
        return sweeps.predictions(self.kernel, values, problems, queries)

    def leave_one_out(self, values: Sequence[float], problem: Problem) -> Floats:
        if not self._can_share(problem):
            return super().leave_one_out(values, problem)
        return sweeps.left_out_predictions(self.kernel, values, problem)

    def _can_share(self, problem: Problem) -> bool:
        return self.kernel.valid and len(np.unique(problem.targets)) <= _MOST_SHARED_CLASSES

    def _trained(self, problem: Problem, earlier: SVMFit | None = None) -> SVMFit:
        pairs = class_pairs_of(problem.targets)
        gram = GramRows(self.kernel, problem.inputs)
        machines = []
        for index, pair in enumerate(pairs):
            beta = sums = np.zeros(len(pair.rows))
            if earlier is not None:
                old = earlier.machines[index]
                start = CarriedStart(pair, self.c, problem, old, earlier.problem)
                beta, sums = start.beta, start.sums(self.kernel, earlier.kernel, old.pair.y - old.g)
            with part(index, len(pairs)):
                machines.append(train(gram.among(pair.rows), pair, self.c, beta, sums))
        trouble = solver_warnings(machines)
        warnings = trouble + validity_warnings(self.kernel, problem.inputs)
        return SVMFit.of(self.kernel, problem, machines, converged=not trouble, warnings=warnings)


def _midway(final: SVMFit, movers: list[int]) -> SVMFit:
    """The fit after these machines have taken a step each, in this order."""
    machines, taken = [], Counter(movers)
    for index, machine in enumerate(final.machines):
        steps = machine.steps[: taken[index]]
        latest = {row: value for step in steps for row, value in step.items()}
        beta = np.array([latest.get(row, 0.0) for row in range(len(machine.beta))])
        x = final.problem.inputs[machine.pair.rows]
        g = machine.pair.y - expand(final.kernel, x, x, beta)
        machines.append(replace(machine, beta=beta, g=g, steps=steps))
    functions = [machine.function for machine in machines]
    mover = movers[-1] if movers else None
    return replace(final, machines=machines, functions=functions, midway=True, mover=mover)
