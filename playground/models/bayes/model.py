"""The settings and the fits of naive Bayes, LDA and QDA."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from playground.core.arrays import Floats, batches
from playground.core.caching import cached_property
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.params import Number, Shares, declare
from playground.core.task import Task
from playground.models.bayes import algorithm
from playground.models.contract import Model, Problem
from playground.models.posteriors import Posterior, finite
from playground.numerics.gaussians import Gaussian

_MAX_NUMBERS = 30_000_000  # in all the covariance matrices together
_SHRINKAGE = Number(
    tr_later("Shrinkage"),
    tr_later("Pulls the ellipses towards circles."),
    0,
    1,
    "s",
    flexibility=-1,
)


@dataclass(frozen=True, eq=False)
class BayesFit(Posterior):
    priors: Floats
    densities: list[Gaussian]

    def activations(self, inputs: Floats) -> Floats:
        a = np.empty((len(self.classes), len(inputs)))
        for rows in batches(*inputs.shape):
            a[:, rows] = algorithm.log_joint(inputs[rows], self.priors, self.densities)
        return finite(a)

    def activation_grid(self, xs: Floats, ys: Floats) -> Floats:
        a = np.empty((len(self.classes), len(ys), len(xs)))
        for c, density in enumerate(self.densities):
            np.add(density.log_density_grid(xs, ys), np.log(self.priors[c]), out=a[c])
        return a


@dataclass(frozen=True, eq=False)
class LinearFit(BayesFit):
    @cached_property
    def _lines(self) -> tuple[Floats, Floats]:
        return algorithm.lines(self.priors, self.densities)

    def activations(self, inputs: Floats) -> Floats:
        w, b = self._lines
        return finite(w @ (inputs - self.densities[0].mean).T + b[:, None])

    def activation_grid(self, xs: Floats, ys: Floats) -> Floats:
        (w, b), (x, y) = self._lines, self.densities[0].mean
        return np.outer(w[:, 0], xs - x)[:, None] + (np.outer(ys - y, w[:, 1]) + b).T[:, :, None]


@dataclass(frozen=True)
class Bayes(Model):
    task = Task.CLASSIFICATION
    fit_type: ClassVar[type[BayesFit]] = BayesFit
    max_points = 200_000
    isotropic = False

    priors: tuple[float, ...] = declare(
        (), Shares(tr_later("Priors"), tr_later("How likely each class is before x is seen."))
    )

    @property
    def takes_bytes(self) -> bool:
        return True  # it converts one class at a time

    @abstractmethod
    def densities(self, groups: list[Floats]) -> list[Gaussian]: ...

    def learn(self, problem: Problem) -> BayesFit:
        classes, weights = np.unique(problem.targets, return_counts=True)
        # The algorithm sums down the columns, which is several times faster in this order.
        groups = [np.asfortranarray(problem.inputs[problem.targets == c]) for c in classes]
        densities = self.densities(groups)
        warnings = []
        if self.priors and len(self.priors) == len(problem.classes):
            weights = np.take(self.priors, classes)
        elif self.priors:
            text = tr(
                "The priors need one weight for each of the {classes} classes, not {given}, "
                "so the training frequencies are used.",
                classes=len(problem.classes),
                given=len(self.priors),
            )
            warnings.append(text)
        if any(density.axes is not None and density.flat.any() for density in densities):
            text = tr(
                "In some direction a class has no spread, so its density is a thin spike. "
                "Add points, or raise the shrinkage."
            )
            warnings.append(text)
        priors = weights / weights.sum()
        return self.fit_type(priors, densities, classes=classes, warnings=tuple(warnings))

    def _check_size(self, matrices: int, width: int) -> None:
        if width > (most := min(2000, int((_MAX_NUMBERS / matrices) ** 0.5))):
            text = tr(
                "{model} takes up to {most:,} inputs here, and there are {count:,}. "
                "Use fewer, or naive Bayes.",
                model=tr(self.title),
                most=most,
                count=width,
            )
            raise PlaygroundError(text)


@dataclass(frozen=True)
class NaiveBayes(Bayes):
    name = "naive-bayes"
    title = tr_later("Naive Bayes")
    description = tr_later("A Gaussian for each class, with independent inputs.")
    scale_free = True

    smoothing: float = declare(
        1e-9,
        Number(
            tr_later("Smoothing"),
            tr_later("Adds this share of each input's overall variance to its variances."),
            1e-9,
            10,
            "ε",
            scale="log",
            limits=(0, 1e12),
            flexibility=-1,
        ),
    )

    def densities(self, groups: list[Floats]) -> list[Gaussian]:
        return algorithm.naive_bayes(groups, self.smoothing)


@dataclass(frozen=True)
class LDA(Bayes):
    name = "lda"
    title = tr_later("LDA (linear)")
    description = tr_later("Gaussians of one shape, so boundaries are straight.")
    fit_type = LinearFit

    shrinkage: float = declare(0.0, _SHRINKAGE)

    def densities(self, groups: list[Floats]) -> list[Gaussian]:
        self._check_size(1, groups[0].shape[1])
        return algorithm.lda(groups, self.shrinkage)


@dataclass(frozen=True)
class QDA(Bayes):
    name = "qda"
    title = tr_later("QDA (quadratic)")
    description = tr_later("A Gaussian of its own shape for each class.")

    shrinkage: float = declare(0.0, _SHRINKAGE)

    def densities(self, groups: list[Floats]) -> list[Gaussian]:
        self._check_size(len(groups), groups[0].shape[1])
        return algorithm.qda(groups, self.shrinkage)
