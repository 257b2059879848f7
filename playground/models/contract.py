"""What every model must do: declare its settings, learn, and predict. The rest is optional."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar, cast

import numpy as np

from playground.core.arrays import Array, Floats, Ints, grid_nodes
from playground.core.data.columns import Column
from playground.core.data.kinds import Kind, kind_of
from playground.core.data.scaler import Scaler
from playground.core.data.storage import AsFloats
from playground.core.errors import NeedsPoints, PlaygroundError, TooManyPoints
from playground.core.messages import tr
from playground.core.params import Settings
from playground.core.task import Task
from playground.kernels import Kernel


@dataclass(frozen=True, eq=False)
class Problem:
    """All that a model may learn from. Test rows never get here."""

    inputs: Array  # N × D numbers, already standardised if that is on; or N objects
    targets: Array  # N values or class numbers
    ids: Ints  # N. They seed each row's random draws, which other rows then cannot change
    domain: Floats  # D × 2, in the data's units: fixed for drawn data, else these rows' range
    seed: int = 0
    classes: tuple[str, ...] = ()
    input_names: tuple[str, ...] = ()
    scaler: Scaler = field(default_factory=Scaler)
    stored: Array | None = None  # the array behind inputs that only read as floats
    # For wording alone: what the inputs' numbers stand for, and the target's if it has any.
    columns: tuple[Column, ...] = ()
    target: Column | None = None

    @property
    def stored_inputs(self) -> Array:
        """For a model that `takes_bytes`. Beware that arithmetic on bytes wraps around."""
        held = isinstance(self.inputs, AsFloats) and self.stored is not None
        return cast(Array, self.stored) if held else self.inputs

    def __len__(self) -> int:
        return len(self.targets)


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit(ABC):
    """An immutable result. Coordinates in and out are in the units of the problem's inputs."""

    converged: bool = True
    warnings: tuple[str, ...] = ()

    @abstractmethod
    def predict(self, inputs: Array) -> Array:
        """A value, class number or cluster number for each input."""

    def regions(self, xs: Floats, ys: Floats) -> Array:
        """`predict` at each node of a grid, shape (len(ys), len(xs)). Override it to be faster."""
        return self.predict(grid_nodes(xs, ys)).reshape(len(ys), len(xs))


@dataclass(frozen=True)
class Model(Settings, ABC):
    """A frozen record of hyperparameters, each made with `declare`."""

    name: ClassVar[str]  # as users type it
    title: ClassVar[str]
    description: ClassVar[str] = ""  # one short sentence, for its card
    task: ClassVar[Task]
    # What `learn` returns, so that its capabilities are known before there is a fit.
    fit_type: ClassVar[type[Fit]] = Fit  # type: ignore[type-abstract]
    max_points: ClassVar[int] = 25_000
    one_input: ClassVar[bool] = False  # whether it takes one input column and no more
    # Whether it measures distances, so that the canvas must keep a circle round.
    isotropic: ClassVar[bool] = True
    # Whether it learns each input's scale, so that a wide input cannot drown a narrow one.
    learns_scales: ClassVar[bool] = False
    # Whether standardising would change nothing, so that it is better left out.
    scale_free: ClassVar[bool] = False
    # Whether it assigns every place, and not just its training points, so that regions are true.
    has_regions: ClassVar[bool] = True
    # Settings that show without a click on More, though they have no `flexibility`.
    in_sight: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def learn(self, problem: Problem) -> Fit:
        """The finished fit."""

    @classmethod
    def offers(cls, capability: type) -> bool:
        """Whether it, or its fits, have one of the classes in capabilities.py or classifiers.py."""
        return issubclass(cls, capability) or issubclass(cls.fit_type, capability)

    @property
    def used_kernel(self) -> Kernel | None:
        """A model that declares a `kernel` runs on any kind of input that there is a kernel for."""
        return getattr(self, "kernel", None)

    @property
    def takes_bytes(self) -> bool:
        """Whether a large table needs no copy in floats: it takes rows, or `stored_inputs`."""
        return False

    @property
    def approximations(self) -> tuple[str, ...]:
        """The settings that now trade the exact answer for speed. They are never out of sight."""
        return ()

    def check(self, problem: Problem) -> None:
        """Raise an error that says why, if this model cannot learn from the problem."""
        if len(problem) == 0:
            raise NeedsPoints(tr("There are no training points yet."))
        self.check_count(problem, self.max_points)
        if self.used_kernel is not None:
            # The ends of the domain stand for a table that is too large to convert.
            self.used_kernel.check(problem.inputs if problem.stored is None else problem.domain.T)
        elif kind_of(problem.inputs) is not Kind.VECTORS:
            raise PlaygroundError(
                tr(
                    "{model} needs numbers. For strings, trees and graphs, choose a kernel model.",
                    model=tr(self.title),
                )
            )
        if self.task is Task.CLASSIFICATION and np.ptp(problem.targets) == 0:
            raise NeedsPoints(
                tr("The training points are all of one class: a classifier needs two.")
            )

    def check_count(self, problem: Problem, most: int) -> None:
        if len(problem) > most:
            raise TooManyPoints(
                tr(
                    "{model} takes up to {most:,} training points, and there are {count:,}. "
                    "Use fewer, or raise the test share.",
                    model=tr(self.title),
                    most=most,
                    count=len(problem),
                ),
                most,
            )
