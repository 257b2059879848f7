"""The soft-margin support vector machine.

It finds the widest margin 2 / ‖w‖ in the kernel's feature space, and pays C for each unit of slack:

    minimise ½ ‖w‖² + C Σᵢ ξᵢ,  with yᵢ f(xᵢ) ≥ 1 − ξᵢ and ξᵢ ≥ 0,  yᵢ = ±1

The answer is f(x) = Σᵢ αᵢ yᵢ k(x, xᵢ) + b, where α solves the dual problem (smo.py). The points
with αᵢ > 0 are the support vectors. With more than two classes, each pair of classes has a machine
of its own, and they vote.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from playground.core.params import Number, declare
from playground.core.progress import part
from playground.core.task import Task
from playground.core.text import counted, number, quoted
from playground.kernels import Kernel, kernel_formulas
from playground.models.base import Fit, Model, Problem, Run
from playground.models.expansions import declare_kernel, expand
from playground.models.gram_rows import GramRows
from playground.models.smo import ACCEPTABLE, Path, solve
from playground.models.svm_fit import SVMFit
from playground.models.svm_machine import Machine, duels_of, solver_warnings, validity_warnings
from playground.models.svm_warm import WarmStart, can_carry

LAYERS = (("margin", "Margins"), ("slack", "Slack"))


def declare_c() -> Any:
    return declare(
        1.0,
        Number(
            "Cost of slack",
            "The larger, the fewer points may cross the margin.",
            0.01,
            1000,
            symbol="C",
            scale="log",
            limits=(1e-9, 1e9),
            flexibility=1,
        ),
    )


@dataclass(frozen=True)
class SVM(Model):
    name = "svm"
    title = "Support vector machine"
    task = Task.CLASSIFICATION
    max_points = 25_000
    iterative = True
    layers = LAYERS

    kernel: Kernel = declare_kernel()
    c: float = declare_c()

    def formulas(self) -> list[str]:
        return [
            r"f(x) = \sum_i \alpha_i y_i \, k(x, x_i) + b",
            r"\min \frac{1}{2} \|w\|^2 + C \sum_i \xi_i, \quad y_i f(x_i) \geq 1 - \xi_i",
            *kernel_formulas(self.kernel),
        ]

    def learn(self, problem: Problem) -> Run:
        duels, gram = list(duels_of(problem.targets)), GramRows(self.kernel, problem.inputs)
        machines, solutions = [], []
        for index, duel in enumerate(duels):
            with part(index, len(duels)):
                dual, zeros = duel.dual(gram.among(duel.rows), self.c), np.zeros(len(duel.rows))
                solutions.append(solution := solve(dual, zeros, zeros))
                machines.append(Machine(duel, self.c, solution.beta, solution.sums, dual.diag))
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
        for duel, old in zip(duels_of(problem.targets), earlier.machines, strict=True):
            start = WarmStart(duel, self.c, problem, old, earlier.problem)
            sums = start.sums(self.kernel, old.sums if self.kernel == earlier.kernel else None)
            dual = duel.dual(gram.among(duel.rows), self.c)
            solution = solve(dual, start.beta, sums, ACCEPTABLE)
            if not solution.converged:
                return None
            machines.append(Machine(duel, self.c, solution.beta, solution.sums, dual.diag))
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
            inputs = final.problem.inputs[machine.duel.rows]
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
            fit.pair = machine.duel.rows[changed]
            first, second = (number(abs(beta), 3) for beta in machine.beta[changed])
            fit.story = f"The ringed pair is optimised: their α are now {first} and {second}."
        else:
            fit.story = f"The {len(changed)} α that lay between 0 and C are optimised together."
        if len(machines) > 1:
            fit.story = f"{' against '.join(map(quoted, fit.names_in(machine)))}. {fit.story}"
        return fit
