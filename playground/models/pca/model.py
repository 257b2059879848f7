"""Principal component analysis: its settings."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from playground.core.arrays import Array, Floats, stable_uniform
from playground.core.errors import NeedsPoints, PlaygroundError
from playground.core.messages import tr, tr_later, trn
from playground.core.params import Number, declare
from playground.core.task import Task
from playground.kernels import Kernel, KernelParam, Linear
from playground.models.contract import Model, Problem
from playground.models.pca.algorithm import kernel_axes, principal_axes
from playground.models.pca.fit import KernelPCAFit, LinearPCAFit, PCAFit

_recent: deque[tuple[Any, Array, Any]] = deque(maxlen=3)


def _remembered(inputs: Array, key: Any, work: Callable[[], Any]) -> Any:
    """So that a change of `components` alone does not factorise again."""
    for its_key, its_inputs, answer in tuple(_recent):
        if its_key == key and (its_inputs is inputs or np.array_equal(its_inputs, inputs)):
            return answer
    kept = inputs.copy() if inputs.flags.writeable else inputs
    _recent.append((key, kept, answer := work()))
    return answer


@dataclass(frozen=True)
class PCA(Model):
    name = "pca"
    title = tr_later("Principal components")
    description = tr_later("Keeps the directions in which the points vary most.")
    task = Task.PROJECTION
    fit_type = PCAFit
    max_points = 200_000

    components: int = declare(
        1,
        Number(
            tr_later("Components"),
            tr_later("How many axes are kept."),
            1,
            50,
            "M",
            whole=True,
            limits=(1, 5000),
            flexibility=1,
        ),
    )
    kernel: Kernel = declare(
        Linear(), KernelParam(tr_later("Kernel"), tr_later("Any but linear bends the axes."))
    )

    def learn(self, problem: Problem) -> PCAFit:
        fit = (
            self._linear(problem.inputs)
            if self.kernel == Linear()
            else self._in_feature_space(problem)
        )
        too_few = trn(
            "These points spread along only {count:,} axis, so it keeps that and not {wanted:,}.",
            "These points spread along only {count:,} axes, so it keeps those and not {wanted:,}.",
            fit.kept,
            wanted=self.components,
        )
        invalid = tr(
            "This kernel is not valid, so it may have no feature space: negative eigenvalues "
            "are left out, and the shares and errors are only a guide."
        )
        applies = {too_few: fit.kept < self.components, invalid: not self.kernel.valid}
        return replace(fit, warnings=tuple(text for text in applies if applies[text]))

    def _linear(self, x: Floats) -> PCAFit:
        mean, axes, variances = _remembered(x, self.kernel, lambda: principal_axes(x))
        if len(axes) == 0:
            raise NeedsPoints(tr("The training points are all in one place: an axis needs two."))
        # Either end of an axis would do. Any rule must swap them at some angle, and this one does
        # so at 112.5° on a plane: far from the level, upright and diagonal axes of usual data.
        reference = 1 / (1 + np.sqrt(2) * np.arange(len(mean)))
        axes = axes * np.where(axes @ reference < 0, -1, 1)[:, None]
        return LinearPCAFit(variances / variances.sum(), len(axes[: self.components]), mean, axes)

    def _in_feature_space(self, problem: Problem) -> PCAFit:
        x = problem.inputs
        kernel = self.kernel
        if len(x) > (1600 if self.components > 150 else 5000):
            raise PlaygroundError(
                tr(
                    "Kernel PCA takes up to 5,000 training points, or 1,600 with over 150 "
                    "components, and there are {count:,}. Use fewer, or the linear kernel.",
                    count=len(x),
                )
            )
        # Rounding the count up lets a whole stretch of the slider share one factorisation.
        count = 10 if self.components <= 10 else max(50, self.components)
        alpha, z, means, squares = _remembered(
            x, (kernel, count), lambda: kernel_axes(kernel.matrix(x), count)
        )
        if z.size == 0:
            text = tr_later("To {kernel} the training points all look alike, so it finds no axis.")
            raise NeedsPoints(tr(text, kernel=kernel))
        variances = np.square(z).sum(axis=0)
        # Negative eigenvalues can bring the trace below the sum of the positive ones.
        shares = variances / max(squares.sum(), variances.sum())
        # Ids seed the weights that choose each axis's end, so a moving point seldom flips it.
        signs = np.where((stable_uniform(problem.ids, 0) - 0.5) @ z < 0, -1, 1)
        alpha, z = ((each * signs)[:, : self.components] for each in (alpha, z))
        return KernelPCAFit(shares, z.shape[1], kernel, x, alpha, z, means, squares)
