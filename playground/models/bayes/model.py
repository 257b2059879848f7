"""Bayes' rule with a Gaussian density for each class.

    p(c | x) ∝ p(c) · N(x | μ_c, Σ_c)

The mean μ_c and the covariance Σ_c are those of the class's training points, by maximum
likelihood. The three models differ only in what Σ_c may be:

    naive Bayes   diagonal: within a class, the inputs are independent
    LDA           the same for all classes, which makes the boundaries straight
    QDA           anything
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core.arrays import Floats
from playground.core.errors import PlaygroundError
from playground.core.params import Number, Shares, declare
from playground.core.progress import checkpoint
from playground.core.task import Task
from playground.models.bayes.fit import BayesFit
from playground.models.bayes.gaussians import Gaussian, Units
from playground.models.contract import Fit, Model, Problem
from playground.models.posteriors import POSTERIOR_LAYER

_MAX_NUMBERS = 30_000_000  # in all the covariance matrices together


def _declare_shrinkage() -> Any:
    return declare(
        0.0,
        Number("Shrinkage", "Pulls the ellipses towards circles.", 0, 1, "s", flexibility=-1),
    )


@dataclass(frozen=True)
class _Bayes(Model):
    task = Task.CLASSIFICATION
    fit_type = BayesFit
    max_points = 200_000
    isotropic = False
    layers = (("density", "Class densities"), POSTERIOR_LAYER)

    priors: tuple[float, ...] = declare(
        (), Shares("Priors", "How likely each class is before x is seen.")
    )

    def formulas(self) -> list[str]:
        return [r"p(c \mid x) \propto p(c) \, \mathcal{N}(x \mid \mu_c, \Sigma_c)"]

    def densities(self, means: list[Floats], offsets: list[Floats], units: Units) -> list[Gaussian]:
        """From each class's mean, and its points' offsets from that mean (N_c × D)."""
        raise NotImplementedError

    def learn(self, problem: Problem) -> Fit:
        classes, counts = np.unique(problem.targets, return_counts=True)
        units = Units.of(problem.inputs)
        groups = [units.apply(problem.inputs[problem.targets == c]) for c in classes]
        means = [group.mean(axis=0) for group in groups]
        offsets = [group - mean for group, mean in zip(groups, means, strict=True)]
        densities = self.densities(means, offsets, units)

        weights, warnings = counts.astype(float), []
        if self.priors and len(self.priors) == len(problem.classes):
            weights = np.take(self.priors, classes)
        elif self.priors:
            warnings.append(
                f"The priors need one weight for each of the {len(problem.classes)} classes, "
                f"not {len(self.priors)}, so the training frequencies are used."
            )
        if any(density.flat for density in densities):
            warnings.append(
                "In some direction a class has no spread, so its density is a thin spike. "
                "Add points, or raise the shrinkage."
            )
        log_priors = np.log(weights) - np.log(weights.sum())
        return BayesFit(problem, classes, log_priors, units, densities, tuple(warnings))

    def _check_size(self, matrices: int, width: int) -> None:
        most = min(2000, int((_MAX_NUMBERS / matrices) ** 0.5))
        if width > most:
            raise PlaygroundError(
                f"{self.title} takes up to {most:,} inputs here, and there are {width:,}. "
                "Use fewer, or naive Bayes."
            )


@dataclass(frozen=True)
class NaiveBayes(_Bayes):
    name = "naive-bayes"
    title = "Naive Bayes"

    smoothing: float = declare(
        1e-9,
        Number(
            "Smoothing",
            "Adds this share of the widest input's variance to every variance.",
            1e-9,
            10,
            "ε",
            scale="log",
            limits=(0, 1e12),
            flexibility=-1,
        ),
    )

    def formulas(self) -> list[str]:
        return [
            r"p(c \mid x) \propto p(c) \prod_j \mathcal{N}(x_j \mid \mu_{cj}, \sigma_{cj}^2)",
            r"\sigma_{cj}^2 = \mathrm{var}_c(x_j) + \epsilon \max_l \mathrm{var}(x_l)",
        ]

    def densities(self, means: list[Floats], offsets: list[Floats], units: Units) -> list[Gaussian]:
        # In these units the widest input's variance is 1.
        return [
            Gaussian.diagonal(mean, np.square(own).mean(axis=0) + self.smoothing)
            for mean, own in zip(means, offsets, strict=True)
        ]


_SHRUNK = r"(1 - s) S{0} + s \, \frac{{\mathrm{{tr}} \, S{0}}}{{D}} I"


@dataclass(frozen=True)
class LDA(_Bayes):
    name = "lda"
    title = "LDA (linear)"

    shrinkage: float = _declare_shrinkage()

    def formulas(self) -> list[str]:
        return [*super().formulas(), r"\Sigma_c = " + _SHRUNK.format("")]

    def densities(self, means: list[Floats], offsets: list[Floats], units: Units) -> list[Gaussian]:
        self._check_size(1, len(means[0]))
        pooled = Gaussian.full_covariance(means[0], np.vstack(offsets), self.shrinkage, units)
        return [pooled.moved_to(mean) for mean in means]


@dataclass(frozen=True)
class QDA(_Bayes):
    name = "qda"
    title = "QDA (quadratic)"

    shrinkage: float = _declare_shrinkage()

    def formulas(self) -> list[str]:
        return [*super().formulas(), r"\Sigma_c = " + _SHRUNK.format("_c")]

    def densities(self, means: list[Floats], offsets: list[Floats], units: Units) -> list[Gaussian]:
        self._check_size(len(means), len(means[0]))
        found = []
        for mean, own in zip(means, offsets, strict=True):
            checkpoint()
            found.append(Gaussian.full_covariance(mean, own, self.shrinkage, units))
        return found
