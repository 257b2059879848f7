"""Multiple kernel learning: an SVM that also learns how much each kernel of a sum counts.

    k_μ(x, z) = Σₘ μₘ kₘ(x, z) / sₘ,  with μ ≥ 0 and Σₘ μₘ = 1

μ minimises the SVM's own objective, ½ ‖w‖² + C Σᵢ ξᵢ (mkl_weights.py). A kernel could lower that
just by being large, so each is divided by sₘ, the mean of kₘ(xᵢ, xᵢ) over the training rows.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.marks import Bars, Detail, Note
from playground.core.params import declare
from playground.core.task import Task
from playground.core.text import counted, number, subscript
from playground.kernels import RBF, Kernel, KernelParam, Linear, Poly, Scaled, Sum, kernel_formulas
from playground.models.capabilities import Iterative, KernelMixture, Run, WarmStart
from playground.models.contract import Fit, Model, Problem
from playground.models.declarations import declare_c
from playground.models.gram_rows import GramRows
from playground.models.mkl.weights import Search, Stage, Start
from playground.models.svm.fit import SVMFit
from playground.models.svm.machine import class_pairs_of, solver_warnings, validity_warnings
from playground.models.svm.model import LAYERS
from playground.models.svm.smo import ACCEPTABLE, TOLERANCE
from playground.models.svm.warm import CarriedStart, can_carry

# As shares of J: the gap that it aims for, that will do in a drag, and that counts as converged.
_AIM, _DRAFT_AIM, _CONVERGED = 1e-5, 3e-3, 1e-2


@dataclass(frozen=True)
class MKL(Iterative, KernelMixture, WarmStart):
    name = "mkl"
    title = "Multiple kernel learning"
    task = Task.CLASSIFICATION
    fit_type = SVMFit
    max_points = 25_000
    layers = LAYERS
    learns_weights: ClassVar[bool] = True

    kernel: Kernel = declare(
        Sum((Linear(), Poly(2), RBF(10.0))),
        KernelParam("Kernels", "A sum. How much each of its terms counts is learned."),
    )
    c: float = declare_c()

    @property
    def terms(self) -> tuple[Kernel, ...]:
        """The kernels to weigh. A typed multiple is dropped, because μ takes its place."""
        return tuple(_terms(self.kernel))

    @property
    def _letter(self) -> str:
        """k₁, k₂, … are the basic kernels, so terms that are built from several need another."""
        return "t" if any(term.parts for term in self.terms) else "k"

    def labels(self) -> list[str]:
        terms = enumerate(self.terms, start=1)
        return [f"{self._letter}{subscript(m)} {term}" for m, term in terms]

    def formulas(self) -> list[str]:
        k, terms = self._letter, self.terms
        whole, *parts = kernel_formulas(Sum(terms) if len(terms) > 1 else terms[0])
        if k == "t":
            parts.insert(0, whole.replace("k(x, z)", r"\sum_m t_m(x, z)", 1))
        return [
            r"f(x) = \sum_i \alpha_i y_i \, k_\mu(x, x_i) + b",
            rf"k_\mu(x, z) = \sum_m \mu_m \, {k}_m(x, z) / s_m",
            rf"s_m = \frac{{1}}{{N}} \sum_i |{k}_m(x_i, x_i)|",
            *(parts or [whole.replace("k(x, z)", "k_1(x, z)", 1)]),
        ]

    def rivals(self) -> list[tuple[str, Model]]:
        """The SVMs that it should beat: each kernel alone, then the even mix, scaled as here."""
        singles = zip(self.labels(), self.terms, strict=True)
        found = [*singles, ("Even mix", self.kernel)]
        return [(label, EvenMix(kernel, self.c)) for label, kernel in found]

    def check(self, problem: Problem) -> None:
        super().check(problem)
        for term in self.terms:
            term.check(problem.inputs)

    def _search(self, problem: Problem, svm_tolerance: float) -> Search:
        grams = [GramRows(term, problem.inputs, len(self.terms)) for term in self.terms]
        sizes = np.array([np.abs(gram.diag).mean() for gram in grams])
        # A kernel that is 0 at every point has nothing to offer, and keeps the weight 0.
        factors = np.divide(1, sizes, out=np.zeros_like(sizes), where=sizes > 1e-290)
        return Search(grams, factors, self.c, svm_tolerance)

    def run(self, problem: Problem) -> Run:
        starts = [
            Start(
                class_pair,
                np.zeros(len(class_pair.rows)),
                np.zeros((len(self.terms), len(class_pair.rows))),
            )
            for class_pair in class_pairs_of(problem.targets)
        ]
        search = self._search(problem, TOLERANCE)
        usable = search.factors > 0 if search.factors.any() else np.ones(len(self.terms))
        aim = _AIM if self.learns_weights else np.inf
        stages = search.descend(usable / usable.sum(), starts, aim)
        trouble = solver_warnings(stages[-1].solutions)
        if not trouble and self.learns_weights and not stages[-1].gap <= _CONVERGED:
            steps = counted(len(stages) - 1, "step")
            trouble = (f"The kernel weights had not converged after {steps}, and stopped.",)
        warnings = trouble + validity_warnings(self.mixture(stages[-1]), problem.inputs)

        def at(step: int) -> MKLFit:
            fit = MKLFit(self, problem, stages[step])
            fit.converged, fit.warnings = not trouble, warnings + fit.warnings
            objective = f"The SVM's objective is {number(stages[step].objective, 6)}."
            if step == 0:
                fit.story = f"Start: the even mix. {objective}"
            else:
                done = " No weights do better." if step == len(stages) - 1 and not trouble else ""
                fit.story = f"The weights move, and the SVM is refitted. {objective}{done}"
            return fit

        return Run(at, len(stages) - 1)

    def draft(self, problem: Problem, earlier: Fit) -> Fit | None:
        if not (isinstance(earlier, MKLFit) and earlier.converged and self.kernel.valid):
            return None
        old, was = earlier.stage, earlier.problem
        if not (self.learns_weights and len(old.mu) == len(self.terms) and can_carry(problem, was)):
            return None
        starts = []
        for class_pair, machine, start in zip(
            class_pairs_of(problem.targets), old.machines, old.starts, strict=True
        ):
            warm = CarriedStart(class_pair, self.c, problem, machine, was)
            sums = [
                warm.sums(term, before if term == former else None)
                for term, former, before in zip(self.terms, earlier.terms, start.sums, strict=True)
            ]
            starts.append(Start(class_pair, warm.beta, np.array(sums)))
        stage = self._search(problem, ACCEPTABLE).descend(old.mu, starts, _DRAFT_AIM)[-1]
        if solver_warnings(stage.solutions) or not stage.gap <= _CONVERGED:
            return None
        fit = MKLFit(self, problem, stage)
        fit.story = f"The SVM's objective is {number(stage.objective)}."
        return fit

    def mixture(self, stage: Stage) -> Kernel:
        weights = (stage.mu * stage.factors).tolist()
        kept = [m for m, weight in enumerate(weights) if weight] or [0]
        return Mixture(tuple(self.terms[m] for m in kept), tuple(weights[m] for m in kept))


@dataclass(frozen=True)
class EvenMix(MKL):
    """An SVM whose kernels are scaled as MKL scales them, and keep equal weights."""

    title = "Support vector machine"
    learns_weights = False


def _terms(kernel: Kernel) -> list[Kernel]:
    if isinstance(kernel, Sum | Scaled):
        return [term for part in kernel.parts for term in _terms(part)]
    return [kernel]


@dataclass(frozen=True)
class Mixture(Kernel):
    """Σₘ weightₘ kₘ. It is never typed, so it is free of the limits on a built kernel."""

    of: tuple[Kernel, ...]
    weights: tuple[float, ...]

    @property
    def parts(self) -> tuple[Kernel, ...]:
        return self.of

    def _each(self) -> list[tuple[Kernel, float]]:
        return list(zip(self.of, self.weights, strict=True))

    def gram(self, a: Array, b: Array) -> Floats:
        return np.add.reduce([weight * term.gram(a, b) for term, weight in self._each()])

    def expand(self, queries: Array, points: Array, weights: Floats) -> Floats:
        return np.add.reduce([k.expand(queries, points, w * weights) for k, w in self._each()])

    def expand_on_grid(self, xs: Floats, ys: Floats, points: Floats, weights: Floats) -> Floats:
        total, *rest = (k.expand_on_grid(xs, ys, points, w * weights) for k, w in self._each())
        for sums in rest:
            total += sums
        return total


class MKLFit(SVMFit):
    def __init__(self, model: MKL, problem: Problem, stage: Stage) -> None:
        super().__init__(model.mixture(stage), problem, stage.machines)
        self.stage, self.terms, self._labels = stage, model.terms, model.labels()
        self._has_multiples = self.terms not in (model.kernel.parts, (model.kernel,))
        if model.learns_weights and len(self.terms) == 1:
            self.warnings = ("One kernel has no weights to learn: add another to make a sum.",)

    @property
    def _scales(self) -> list[float]:
        return [1 / factor if factor else 0.0 for factor in self.stage.factors.tolist()]

    def details(self) -> list[Detail]:
        text = (
            "So that none wins by size alone, the kernels are divided by "
            f"s = {', '.join(map(number, self._scales))}."
        )
        if self._has_multiples:
            text += " The typed multiples have no effect: μ takes their place."
        bars = Bars(tuple(zip(self._labels, self.stage.mu.tolist(), strict=True)))
        return [bars, Note(text), *super().details()]

    def summary(self) -> dict[str, Any]:
        return {
            "kernel_weights": self.stage.mu,
            "kernels": [str(term) for term in self.terms],
            "kernel_scales": self._scales,
            **super().summary(),
        }
