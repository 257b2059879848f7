"""What trained support vector machines predict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Self

import numpy as np

from playground.core.arrays import Array, Floats
from playground.kernels import Kernel
from playground.models.contract import Fit, Problem
from playground.models.expansions import KernelClassifier, KernelSum, Representer, same_inputs
from playground.models.svm.machine import Machine


@dataclass(frozen=True, eq=False, kw_only=True)
class SVMFit(KernelClassifier):
    machines: Sequence[Machine]
    midway: bool = False  # whether SMO has more steps to take
    mover: int | None = None  # then, the machine that took the latest one

    @classmethod
    def of(cls, kernel: Kernel, problem: Problem, machines: Sequence[Machine], **rest: Any) -> Self:
        return cls(
            classes=np.flatnonzero(np.bincount(problem.targets)),
            kernel=kernel,
            problem=problem,
            functions=[machine.function for machine in machines],
            machines=machines,
            **rest,
        )

    def can_start(self, problem: Problem) -> bool:
        """Whether a fit to this problem can go on from these machines."""
        alike = problem.inputs.shape[1:] == self.problem.inputs.shape[1:]
        return self.converged and alike and np.array_equal(np.unique(problem.targets), self.classes)

    def decisions(self, inputs: Array) -> Iterator[Floats]:
        first = self.machines[0]
        known = len(self.machines) == 1 and same_inputs(inputs, self.problem.inputs)
        # SMO has these already, well enough unless one is all but on the boundary.
        if known and np.abs(first.f).min() > 1e-9 + 100 * first.rounding:
            return iter([first.f])
        return super().decisions(inputs)

    def combined(self, decisions: Iterator[Floats]) -> Floats:
        """Each class's votes, and a fraction that settles their ties."""
        for machine, f in zip(self.machines, decisions, strict=True):
            if machine is self.machines[0]:
                votes = np.zeros((len(self.classes), *f.shape), np.uint8)
                total = np.zeros(votes.shape)
            won = f > 0
            votes[machine.pair.positive] += won
            votes[machine.pair.negative] += ~won
            total[machine.pair.positive] += f
            total[machine.pair.negative] -= f
        for own, count in zip(total, votes, strict=True):
            own /= 3 * np.abs(own) + 3
            own += count
        return total


class SoftMargin(Representer):
    """A model whose fits are `SVMFit`s."""

    penalty = "c"
    weight_formula = r"\alpha_i y_i"
    loss_formula = r"\sum_n \max(0, 1 - y_n f(x_n))"
    objective_formula = r"\frac{1}{2} \|f\|^2 + C L"
    norm_text = "(αy)ᵀK(αy)"

    def sides(self, classes: list[int]) -> list[tuple[int, ...]]:
        return [pair[::-1] for pair in combinations(classes, 2)]

    def kernel_sums(self, fit: Fit, problem: Problem) -> list[KernelSum]:
        assert isinstance(fit, SVMFit)
        sums = []
        for machine in fit.machines:
            f = machine.function
            loss = float(machine.slack.sum())
            squared_norm = float(machine.beta @ (machine.f - f.bias))
            objective = squared_norm / 2 + machine.c * loss
            sums.append(KernelSum(fit.kernel, f, loss, squared_norm, objective))
        return sums
