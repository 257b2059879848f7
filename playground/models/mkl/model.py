"""Multiple kernel learning's settings, and the steps of its run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import ClassVar, Self

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.messages import tr, tr_later
from playground.core.params import declare
from playground.core.progress import part
from playground.core.task import Task
from playground.core.text import listed, subscript
from playground.kernels import (
    RBF,
    Kernel,
    KernelParam,
    Linear,
    Poly,
    Scaled,
    Sum,
    View,
    kernel_name,
)
from playground.kernels.algebra import walk
from playground.models.capabilities import Iterative, KernelMixture, Run, WarmStart, WarmSweep
from playground.models.contract import Fit, Model, Problem
from playground.models.declarations import declare_c
from playground.models.mkl import sweeps
from playground.models.mkl.algorithm import AIM, Start, descend, stage
from playground.models.mkl.fit import Centring, Mixture, MKLFit, shifted
from playground.models.svm.fit import SoftMargin
from playground.models.svm.machine import class_pairs_of, solver_warnings, validity_warnings
from playground.models.svm.warm import CarriedStart
from playground.numerics.gram_rows import GramRows

_DRAFT_AIM = 10 * AIM
_CONVERGED = 1e-2  # the gap that will do


@dataclass(frozen=True)
class MKL(Iterative, KernelMixture, WarmStart, WarmSweep, SoftMargin):
    name = "mkl"
    title = tr_later("Multiple kernel learning")
    description = tr_later("An SVM that learns how to mix its kernels.")
    task = Task.CLASSIFICATION
    fit_type = MKLFit
    learns_weights: ClassVar[bool] = True

    kernel: Kernel = declare(
        Sum((Linear(), Poly(2), RBF(10.0))),
        KernelParam(
            tr_later("Kernels"), tr_later("A sum. How much each of its terms counts is learned.")
        ),
    )
    c: float = declare_c()

    @property
    def terms(self) -> tuple[Kernel, ...]:
        """The kernels to weigh. A typed multiple is dropped, because μ takes its place."""
        return tuple(_terms(self.kernel))

    @property
    def letter(self) -> str:
        """k₁, k₂, … are the basic kernels, so terms that are built from several need another."""
        return "t" if any(term.parts for term in self.terms) else "k"

    def symbols(self) -> list[str]:
        """Each term by the basic kernels in it, which are numbered as in the builder."""
        numbers = count(1)
        basic = ([k for _, k in walk(term) if not k.parts] for term in self.terms)
        return [",".join(f"k{subscript(next(numbers))}" for _ in each) for each in basic]

    def labels(self) -> list[str]:
        """A view goes by its inputs, and its settings show only if they alone set it apart."""
        brief = [_brief(term) for term in self.terms]
        names = (b if brief.count(b) == 1 else t for b, t in zip(brief, self.terms, strict=True))
        return [f"{symbol} {name}" for symbol, name in zip(self.symbols(), names, strict=True)]

    def rivals(self) -> list[tuple[str, Model]]:
        found = [*zip(self.labels(), self.terms, strict=True), (tr("Even mix"), self.kernel)]
        return [(label, EvenMix(kernel, self.c)) for label, kernel in found]

    def check(self, problem: Problem) -> None:
        super().check(problem)
        for term in self.terms:
            term.check(problem.inputs)

    def run(self, problem: Problem) -> Run:
        return self._run(problem, None)

    def draft(self, problem: Problem, earlier: Fit) -> Fit | None:
        if not (isinstance(earlier, MKLFit) and self.kernel.valid and earlier.can_start(problem)):
            return None
        run = self._run(problem, earlier if len(earlier.scales) == len(self.terms) else None)
        fit = run.at(run.last)
        return fit if fit.converged else None

    def predict_along(
        self, models: Sequence[Self], problems: Sequence[Problem], queries: Sequence[Array]
    ) -> list[Floats]:
        # With an invalid kernel, another start can lead to quite another optimum.
        alike = all(model.kernel.valid and len(model.terms) == len(self.terms) for model in models)
        if not (self.learns_weights and alike):
            return [np.full((len(models), len(each)), np.nan) for each in queries]
        return sweeps.predictions([(model.terms, model.c) for model in models], problems, queries)

    def _run(self, problem: Problem, earlier: MKLFit | None) -> Run:
        terms, x = self.terms, problem.inputs
        kept = earlier.centring if earlier and earlier.centring.serves(terms, x) else None
        origin = kept.origin if kept else x.mean(axis=0) if x.ndim == 2 else None
        centred = replace(problem, inputs=shifted(x, origin))
        grams = [GramRows(term, centred.inputs, len(terms)) for term in terms]
        centring = kept or Centring(terms, x, origin, np.array([k.mean() for k in grams]))
        scales = centring.scales(grams)
        # A kernel under which all the points are one has nothing to offer, and keeps the weight 0.
        factors = 1 / np.where(scales > 0, scales, np.inf)
        usable = scales > 0 if scales.any() else np.ones(len(terms))
        mu = earlier.stage.mu if earlier else usable / usable.sum()
        with part(0, 2):
            stages = [stage(grams, factors, self.c, mu, self._starts(centred, earlier))]
        if self.learns_weights:
            with part(1, 2):
                stages += descend(grams, factors, self.c, stages[0], _DRAFT_AIM if earlier else AIM)
        mixtures = [Mixture(terms, tuple(each.mu * factors), origin) for each in stages]
        trouble = solver_warnings(stages[-1].machines)
        if self.learns_weights and not (trouble or stages[-1].gap <= _CONVERGED):
            trouble = (tr("The kernel weights had not converged, and stopped."),)
        warnings = trouble + validity_warnings(mixtures[-1], x)
        if self.learns_weights and len(terms) == 1:
            warnings += (tr("One kernel has no weights to learn: add another to make a sum."),)

        def at(step: int) -> MKLFit:
            return MKLFit.of(
                mixtures[step],
                problem,
                stages[step].machines,
                stage=stages[step],
                centring=centring,
                scales=scales,
                even_start=step == 0 and earlier is None,
                final=step == len(stages) - 1,
                converged=not trouble,
                warnings=warnings,
            )

        return Run(at, len(stages) - 1)

    def _starts(self, centred: Problem, earlier: MKLFit | None) -> list[Start]:
        pairs = class_pairs_of(centred.targets)
        if earlier is None:
            return [(p, 0 * p.y, np.zeros((len(self.terms), len(p.y)))) for p in pairs]
        was = earlier.problem
        was = replace(was, inputs=shifted(was.inputs, earlier.centring.origin))
        starts = []
        for pair, old, (*_, sums) in zip(
            pairs, earlier.machines, earlier.stage.starts, strict=True
        ):
            start = CarriedStart(pair, self.c, centred, old, was)
            carried = map(start.sums, self.terms, earlier.centring.terms, sums)
            starts.append((pair, start.beta, np.array(list(carried))))
        return starts


@dataclass(frozen=True)
class EvenMix(MKL):
    """An SVM whose kernels are centred and scaled as MKL's are, and keep equal weights."""

    title = tr_later("Support vector machine")
    learns_weights = False


def _brief(term: Kernel) -> str:
    if isinstance(term, View):
        return f"{listed(term.shown_labels, 4)} ({kernel_name(term.of[0])})"
    return kernel_name(term) if term.has_views or str(term) == term.name else str(term)


def _terms(kernel: Kernel) -> list[Kernel]:
    if isinstance(kernel, Sum | Scaled):
        return [term for part in kernel.parts for term in _terms(part)]
    return [kernel]
