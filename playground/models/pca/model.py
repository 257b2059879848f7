"""Principal component analysis: the M perpendicular axes along which the points spread most.

    zⱼ(x) = uⱼ · (x − μ),  x̃ = μ + Σⱼ zⱼ uⱼ,  j = 1 … M

The axes uⱼ are the leading eigenvectors of the covariance matrix, and no others make the mean of
‖x − x̃‖² lower. With a kernel, all this happens in its feature space: see pca_kernel.py.
"""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats
from playground.core.errors import NeedsPoints
from playground.core.marks import Curve, Detail, Dots, Mark, Table, View, segments
from playground.core.params import Number, declare
from playground.core.task import Task
from playground.core.text import number, subscript
from playground.kernels import Kernel, KernelParam, Linear, kernel_formulas
from playground.models.capabilities import WarmStart
from playground.models.contract import Fit, Problem
from playground.models.display import Explanation
from playground.models.pca.fit import PCAFit
from playground.models.pca.kernel import kernel_pca, sketched_kernel_pca
from playground.models.pca.solvers import principal_axes, remembered

_MOST_PROJECTIONS, _MOST_LOADINGS = 2000, 12


@dataclass(frozen=True)
class PCA(WarmStart):
    name = "pca"
    title = "Principal components"
    task = Task.PROJECTION
    fit_type = PCAFit
    max_points = 200_000
    layers = (("projection", "Projections"), ("level", "Level lines"), ("component", "Shading"))

    components: int = declare(
        1,
        Number(
            "Components",
            "How many axes are kept.",
            1,
            50,
            "M",
            whole=True,
            limits=(1, 5000),
            flexibility=1,
        ),
    )
    kernel: Kernel = declare(Linear(), KernelParam("Kernel", "Any but linear bends the axes."))

    def offered_layers(self) -> tuple[tuple[str, str], ...]:
        return self.layers[:1] if self.kernel == Linear() else self.layers[1:]

    def formulas(self) -> list[str]:
        if self.kernel == Linear():
            return [
                r"z_j = u_j \cdot (x - \mu)",
                r"\tilde{x} = \mu + \sum_{j=1}^{M} z_j u_j",
            ]
        return [
            r"z_j = \sum_i \alpha_{ij} \, \tilde{k}(x, x_i)",
            r"\tilde{K} \alpha_j = \lambda_j \alpha_j",
            *kernel_formulas(self.kernel),
        ]

    def learn(self, problem: Problem) -> Fit:
        if self.kernel != Linear():
            return kernel_pca(problem, self.kernel, self.components)
        x = problem.inputs
        mean, axes, variances = remembered(x, "linear", lambda: principal_axes(x))
        if len(axes) == 0:
            raise NeedsPoints("The training points are all in one place: an axis needs two.")
        return LinearPCAFit(problem, mean, axes, variances, self.components)

    def draft(self, problem: Problem, earlier: Fit) -> Fit | None:
        if self.kernel == Linear():
            return None
        return sketched_kernel_pca(problem, self.kernel, self.components)


class LinearPCAFit(PCAFit):
    def __init__(
        self, problem: Problem, mean: Floats, axes: Floats, variances: Floats, wanted: int
    ) -> None:
        super().__init__(variances, variances.sum(), wanted)
        self._problem, self.mean = problem, mean
        # Either end of an axis would do. Any rule must swap them at some angle, and this one does
        # so at 112.5° on a plane: far from the level, upright and diagonal axes of usual data.
        compass = 1 / (1 + np.sqrt(2) * np.arange(len(mean)))
        self.axes = axes * np.where(axes @ compass < 0, -1, 1)[:, None]  # a row each, kept or not

    def predict(self, inputs: Floats) -> Floats:
        # One layout in memory, so that the last digit does not depend on the caller's.
        return np.subtract(inputs, self.mean, order="C") @ self.axes[: self.kept].T

    def rebuild(self, inputs: Floats) -> Floats:
        return self.mean + self.predict(inputs) @ self.axes[: self.kept]

    def losses(self, inputs: Floats) -> Floats:
        if self.kept == len(self.mean):
            return np.zeros(len(inputs))  # nothing is lost, not even rounding
        lost = inputs - self.mean
        lost -= (lost @ self.axes[: self.kept].T) @ self.axes[: self.kept]
        return np.einsum("ij,ij->i", lost, lost)

    def marks(self, view: View) -> list[Mark]:
        x, marks = self._problem.inputs, list[Mark]()
        for index, axis in enumerate(self.axes):
            z = (x - self.mean) @ axis
            ends = self.mean + np.outer([z.min(), z.max()], axis)
            marks.append(Curve("axis" if index < self.kept else "minor-axis", ends))
        if self.kept < len(self.mean):
            shown = x[:_MOST_PROJECTIONS]
            rebuilt = self.rebuild(shown)
            marks += [Curve("projection", segments(shown, rebuilt)), Dots("projected", rebuilt)]
        return marks

    def details(self) -> list[Detail]:
        names, axes = self._problem.input_names, self.axes[: min(self.kept, 3)]
        if len(names) > _MOST_LOADINGS:
            return super().details()
        header = ("Input", "μ", *(f"u{subscript(j + 1)}" for j in range(len(axes))))
        columns = np.column_stack([self.mean, axes.T.round(12)])
        rows = tuple((name, *map(number, row)) for name, row in zip(names, columns, strict=False))
        return [*super().details(), Table(header, rows)]

    def explain(self, point: Floats) -> Explanation:
        rebuilt = self.rebuild(point[None])
        marks: list[Mark] = [Curve("link", np.vstack([point, rebuilt])), Dots("probe", rebuilt)]
        plain = super().explain(point)
        return Explanation(plain.text, plain.rows, marks if len(point) == 2 else ())
