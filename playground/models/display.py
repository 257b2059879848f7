"""What a fit shows of itself. A model that declares nothing here still gets a whole picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.marks import Detail, Mark, View
from playground.core.styles import MarkStyle
from playground.kernels import Kernel
from playground.models.contract import Fit, Model, Problem
from playground.models.diagram import Diagram

AModel = TypeVar("AModel", bound=Model)
AFit = TypeVar("AFit", bound=Fit)


@dataclass(frozen=True, eq=False)
class Explanation:
    """Why a fit predicts what it does at one point."""

    text: str
    rows: Ints = field(default_factory=lambda: np.empty(0, int))  # the training rows that decided
    marks: Sequence[Mark] = ()
    # Each row's signed share in the prediction. Lines to the rows are drawn as thick as these.
    pulls: Floats | None = None
    votes: Ints | None = None  # for each class that the fit was trained on, if a vote decides
    remark: str = ""  # in plain words, to stand under the answer. `text` shows only on request


@dataclass(frozen=True, eq=False)
class ModelDisplay(Generic[AModel, AFit]):
    """Marks and points are in the units of the problem's inputs."""

    model: AModel
    fit: AFit
    problem: Problem

    # The look and the legend of each role that its marks and flagged rows have.
    styles: ClassVar[Mapping[str, MarkStyle]] = {}
    # The name of its `diagram` among the charts, if it has one.
    diagram_title: ClassVar[str] = ""

    @classmethod
    def styles_for(cls, model: AModel) -> Mapping[str, MarkStyle]:
        """Those of `styles` that it draws with these settings."""
        return cls.styles

    @classmethod
    def formulas(cls, model: AModel) -> list[str]:
        """The model in LaTeX. They show before there is a fit."""
        return []

    def marks(self, view: View) -> list[Mark]:
        """What it adds to the canvas, beyond the curve or regions that every fit gets."""
        return []

    def diagram(self, view: View | None) -> Diagram:
        """`view` is the canvas around the points, or None where they do not lie in a plane."""
        raise NotImplementedError

    def kernel(self) -> Kernel | None:
        """The one that the fit really uses."""
        return self.model.used_kernel

    def importance(self) -> Floats | None:
        """How much each training row counts, shown as the size of its point."""
        return None

    def flagged(self) -> dict[str, Ints]:
        """Training rows to single out, by the role of the mark that they get."""
        return {}

    def caption(self) -> str:
        """What happened in this step."""
        return ""

    def details(self) -> list[Detail]:
        return []

    def summary(self) -> dict[str, Any]:
        """Its own entries in `playground fit --json`."""
        return {}

    def explain(self, point: Array) -> Explanation | None:
        return None
