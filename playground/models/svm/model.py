"""The soft-margin support vector machine.

It finds the widest margin 2 / ‖w‖ in the kernel's feature space, and pays C for each unit of slack:

    minimise ½ ‖w‖² + C Σᵢ ξᵢ,  with yᵢ f(xᵢ) ≥ 1 − ξᵢ and ξᵢ ≥ 0,  yᵢ = ±1

The answer is f(x) = Σᵢ αᵢ yᵢ k(x, xᵢ) + b, where α solves the dual problem (smo.py). The points
with αᵢ > 0 are the support vectors. With more than two classes, each pair of classes has a machine
of its own, and they vote.
"""

from dataclasses import dataclass, replace

import numpy as np

from playground.core.params import Param
from playground.core.progress import part
from playground.core.task import Task
from playground.core.text import counted, number, quoted
from playground.kernels import Kernel, kernel_formulas
from playground.models.capabilities import Iterative, Run, WarmStart
from playground.models.contract import Fit, Problem
from playground.models.declarations import as_penalty, declare_c, declare_kernel
from playground.models.expansions import expand
from playground.models.gram_rows import GramRows
from playground.models.svm.fit import SVMFit
from playground.models.svm.machine import (
    Machine,
    class_pairs_of,
    solver_warnings,
    validity_warnings,
)
from playground.models.svm.smo import ACCEPTABLE, Path, solve
from playground.models.svm.warm import CarriedStart, can_carry

LAYERS = (("margin", "Margins"), ("slack", "Slack"))


@dataclass(frozen=True)
class SVM(Iterative, WarmStart):
    name = "svm"
    title = "Support vector machine"
    task = Task.CLASSIFICATION
    fit_type = SVMFit
    max_points = 25_000
    layers = LAYERS

    kernel: Kernel = declare_kernel()
    c: float = declare_c()

    def declaration(self, name: str) -> Param:
        param = super().declaration(name)
        return as_penalty(param, -self.kernel.units) if name == "c" else param

    def formulas(self) -> list[str]:
        return [
            r"f(x) = \sum_i \alpha_i y_i \, k(x, x_i) + b",
            r"\min \frac{1}{2} \|w\|^2 + C \sum_i \xi_i, \quad y_i f(x_i) \geq 1 - \xi_i",
            *kernel_formulas(self.kernel),
        ]

    def run(self, problem: Problem) -> Run:
        class_pairs, gram = (
            list(class_pairs_of(problem.targets)),
            GramRows(self.kernel, problem.inputs),
        )
        machines, solutions = [], []
        for index, class_pair in enumerate(class_pairs):
            with part(index, len(class_pairs)):
                dual, zeros = (
                    class_pair.dual(gram.among(class_pair.rows), self.c),
                    np.zeros(len(class_pair.rows)),
                )
                solutions.append(solution := solve(dual, zeros, zeros))
                machines.append(
                    Machine(class_pair, self.c, solution.beta, solution.sums, dual.diag)
                )
        trouble = solver_warnings(solutions)
        fit = SVMFit(self.kernel, problem, machines)
        fit.converged = not trouble
        fit.warnings = trouble + validity_warnings(self.kernel, problem.inputs)
        steps = _Steps(fit, [solution.path for solution in solutions])
        return Run(steps.at, steps.last)

    def draft(self, problem: Problem, earlier: Fit) -> Fit | None:
        # With an invalid kernel, another start can lead to quite another optimum.
        if not (isinstance(earlier, SVMFit) and earlier.converged and self.kernel.valid):
            return None
        if not can_carry(problem, earlier.problem):
            return None
        machines, gram = [], GramRows(self.kernel, problem.inputs)
        for class_pair, old in zip(class_pairs_of(problem.targets), earlier.machines, strict=True):
            start = CarriedStart(class_pair, self.c, problem, old, earlier.problem)
            sums = start.sums(self.kernel, old.sums if self.kernel == earlier.kernel else None)
            dual = class_pair.dual(gram.among(class_pair.rows), self.c)
            solution = solve(dual, start.beta, sums, ACCEPTABLE)
            if not solution.converged:
                return None
            machines.append(Machine(class_pair, self.c, solution.beta, solution.sums, dual.diag))
        return SVMFit(self.kernel, problem, machines)


class _Steps:
    """The machines take turns, so that the player shows all the boundaries take shape together."""

    def __init__(self, final: SVMFit, paths: list[Path]) -> None:
        self._final, self._paths = final, paths
        lengths = [len(path) for path in paths]
        turns = np.concatenate([np.arange(length) for length in lengths])
        self._movers = np.repeat(np.arange(len(paths)), lengths)[np.argsort(turns, kind="stable")]
        self.last = len(self._movers)
        if not final.converged:
            final.story = f"Stopped after {counted(self.last, 'step')}, short of the optimum."

    def at(self, step: int) -> SVMFit:
        final = self._final
        if step == self.last:
            return final
        taken, machines = np.bincount(self._movers[:step], minlength=len(self._paths)), []
        for machine, path, own in zip(final.machines, self._paths, taken, strict=True):
            beta = path.beta_after(own, len(machine.beta))
            inputs = final.problem.inputs[machine.class_pair.rows]
            sums = expand(final.kernel, inputs, inputs, beta)
            machines.append(replace(machine, beta=beta, sums=sums))
        fit = SVMFit(final.kernel, final.problem, machines)
        fit.converged, fit.warnings, fit.settled = final.converged, final.warnings, False
        if step == 0:
            fit.story = "Start: every α is 0. Each step improves the α of two points."
            return fit
        mover = self._movers[step - 1]
        machine, changed = machines[mover], self._paths[mover].changed_by(taken[mover])
        if len(changed) == 2:
            fit.pair = machine.class_pair.rows[changed]
            first, second = (number(abs(beta), 3) for beta in machine.beta[changed])
            fit.story = f"The ringed pair is optimised: their α are now {first} and {second}."
        else:
            fit.story = f"The {len(changed)} α that lay between 0 and C are optimised together."
        if len(machines) > 1:
            fit.story = f"{' against '.join(map(quoted, fit.names_in(machine)))}. {fit.story}"
        return fit
