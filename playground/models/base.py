"""What a model is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import numpy as np

from playground.core.arrays import Array, Floats, Ints, grid_nodes
from playground.core.errors import NeedsPoints, PlaygroundError
from playground.core.kinds import Kind, kind_of
from playground.core.marks import Detail, Mark, View
from playground.core.params import Settings
from playground.core.scaler import Scaler
from playground.core.task import Task
from playground.kernels import Kernel


@dataclass(frozen=True, eq=False)
class Problem:
    """All that a model may learn from. Test rows never get here."""

    inputs: Array  # N × D numbers, already standardised if that is on; or N objects
    targets: Array  # N values or class numbers
    ids: Ints  # N, for drawing lots that stay put when other points come and go
    domain: Floats  # D × 2: each input's fixed range, in the data's units
    seed: int = 0
    classes: tuple[str, ...] = ()
    input_names: tuple[str, ...] = ()
    scaler: Scaler = field(default_factory=Scaler)

    def __len__(self) -> int:
        return len(self.targets)


@dataclass(frozen=True, eq=False)
class Explanation:
    """Why a fit predicts what it does at one point."""

    text: str
    rows: Ints  # the training rows that decided it
    marks: Sequence[Mark] = ()
    # Each row's signed share in the prediction. Lines to the rows are drawn as thick as these.
    pulls: Floats | None = None


class Fit:
    """An immutable result. Coordinates in and out are in the units of the problem's inputs."""

    converged: bool = True
    warnings: tuple[str, ...] = ()

    def predict(self, inputs: Array) -> Array:
        """A value, class number or cluster number for each input."""
        raise NotImplementedError

    def regions(self, xs: Floats, ys: Floats) -> Array:
        """`predict` at each node of a grid, shape (len(ys), len(xs)). Override it to be faster."""
        return self.predict(grid_nodes(xs, ys)).reshape(len(ys), len(xs))

    def losses(self, inputs: Array) -> Floats:
        """For fits without targets: each input's squared distance to what stands for it."""
        raise NotImplementedError

    def fitted(self) -> tuple[Array, Floats] | None:
        """The training rows' outputs and losses, if not those of `predict` and `losses`."""
        return None

    def marks(self, view: View) -> list[Mark]:
        """What it adds to the canvas, beyond the curve or regions that every fit gets."""
        return []

    def importance(self) -> Floats | None:
        """How much each training row counts, shown as the size of its point."""
        return None

    def flagged(self) -> dict[str, Ints]:
        """Training rows to single out, by the role of the mark that they get."""
        return {}

    def named_weights(self) -> dict[str, float]:
        return {}

    def handles(self) -> Floats | None:
        """Points of the fit that the user may drag. See `Model.with_handles`."""
        return None

    def caption(self) -> str:
        """What happened in this step."""
        return ""

    def details(self) -> list[Detail]:
        return []

    def summary(self) -> dict[str, Any]:
        """Its own entries in `playground fit --json`, in the data's units."""
        return {}

    def explain(self, point: Array) -> Explanation | None:
        return None


class Projection(Fit):
    """A fit whose `predict` gives each input's coordinates, shape (len(inputs), components)."""

    # The share of the training rows' variance along each axis, kept or not, largest first.
    spectrum: Floats

    def rebuild(self, inputs: Floats) -> Floats | None:
        """What the kept components make of the inputs. None where that has no place among them."""
        return None


@dataclass(frozen=True, eq=False)
class Run:
    """The fits that learning went through, from step 0 to `last`. Each is made when asked for."""

    at: Callable[[int], Fit]
    last: int = 0
    # What the algorithm lowers, as (step, value) rows, where it has such a thing.
    objective: Floats | None = None

    @classmethod
    def of(cls, fit: Fit) -> Self:
        return cls(lambda step: fit)


@dataclass(frozen=True)
class Model(Settings):
    """A frozen record of hyperparameters, each made with `declare`."""

    name: ClassVar[str]
    title: ClassVar[str]
    task: ClassVar[Task]
    max_points: ClassVar[int]
    iterative: ClassVar[bool] = False
    # Whether it measures distances, so that the canvas must keep a circle round.
    isotropic: ClassVar[bool] = True
    # Whether standardising would change nothing, so that it is better left out.
    scale_free: ClassVar[bool] = False
    # Whether it takes one input column and no more.
    one_input: ClassVar[bool] = False
    # What its draggable points are called, if it has any.
    handle_name: ClassVar[str] = ""
    # The hyperparameter whose values can share their work in `predict_for` and `leave_one_out`.
    shared: ClassVar[str] = ""
    # Whether its fits have `named_weights`.
    weighted: ClassVar[bool] = False
    # Whether the kernel goes with the user from and to the other models that share theirs.
    shares_kernel: ClassVar[bool] = True
    # What a new seed gives it, if it draws lots.
    reseed_title: ClassVar[str] = ""
    # The roles of its marks that users can switch on and off, with their labels.
    layers: ClassVar[tuple[tuple[str, str], ...]] = ()

    def learn(self, problem: Problem) -> Run:
        raise NotImplementedError

    def draft(self, problem: Problem, earlier: Fit) -> Fit | None:
        """During a drag: a quick stand-in for the finished fit, from that of a moment ago.

        `earlier` is of this kind of model, but its points and settings may differ. The draft may
        be approximate, because `learn` replaces it when the hand rests. None: `learn` is quick.
        """
        return None

    def size_limit(self) -> str:
        """How many points it takes with its present settings, in words."""
        return f"{self.max_points:,} points"

    def offered_layers(self) -> tuple[tuple[str, str], ...]:
        """Those of `layers` that it draws with its present settings."""
        return self.layers

    def rivals(self) -> list[tuple[str, "Model"]]:
        """Simpler models that it ought to beat, with their names."""
        return []

    @property
    def used_kernel(self) -> Kernel | None:
        """A model that declares a `kernel` runs on any kind of input that there is a kernel for."""
        return getattr(self, "kernel", None)

    def formulas(self) -> list[str]:
        """The model in LaTeX."""
        raise NotImplementedError

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Array) -> Floats:
        """A shortcut to the predictions (values × queries) for many values of `shared`.

        It may leave any entry NaN, and the engine then fits the model in the plain way.
        """
        return np.full((len(values), len(queries)), np.nan)

    def leave_one_out(self, values: Sequence[float], problem: Problem) -> Floats:
        """The same kind of shortcut to each row's prediction by a fit on all the other rows."""
        return np.full((len(values), len(problem)), np.nan)

    def with_handles(self, points: Floats) -> Self:
        """The model that starts from these points, in the data's units; with none, by itself."""
        raise NotImplementedError

    def placed_handles(self) -> tuple[tuple[float, ...], ...]:
        """The points that the user gave it to start from."""
        return ()

    def check(self, problem: Problem) -> None:
        """Raise an error that says why, if this model cannot learn from the problem."""
        if len(problem) == 0:
            raise NeedsPoints("There are no training points yet.")
        if len(problem) > self.max_points:
            raise PlaygroundError(
                f"{self.title} takes up to {self.max_points:,} training points, "
                f"and there are {len(problem):,}. Use fewer, or raise the test share."
            )
        if self.used_kernel is not None:
            self.used_kernel.check(problem.inputs)
        elif (kind := kind_of(problem.inputs)) is not Kind.VECTORS:
            raise PlaygroundError(f"{self.title} needs numbers. For {kind}, choose a kernel model.")
        if self.task is Task.CLASSIFICATION and np.ptp(problem.targets) == 0:
            raise NeedsPoints("The training points are all of one class: a classifier needs two.")
