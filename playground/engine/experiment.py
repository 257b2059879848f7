"""The whole state of the app, as one immutable value."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from playground.core.arrays import Floats
from playground.core.caching import cached_property
from playground.core.dataset import Dataset
from playground.core.params import Choice, Number, Settings, declare
from playground.core.task import Task
from playground.kernels import Kernel
from playground.models import Model, Threshold

# A standardised column's domain reaches about this many spreads from its mean.
_STANDARD_REACH = 2.0


@dataclass(frozen=True)
class Display:
    """What is on show. It changes no fit."""

    # The roles of marks that are switched off.
    hidden: frozenset[str] = frozenset({"power", "similarity", "features"})
    chart: str = ""  # the chart's name; if that does not apply, the first that does
    over: str = ""  # the path of the hyperparameter that charts sweep
    against: str = ""  # the heat map's second one
    positive: int = -1  # the class that the ROC curve is for; by default the last
    cell: tuple[int, int] | None = None  # the true and predicted class of the highlighted points
    hide_test: bool = False
    selected: tuple[int, ...] = ()  # the ids of the one or two rows under inspection


@dataclass(frozen=True)
class Validation(Settings):
    method: str = declare(
        "folds",
        Choice(
            "Validation",
            "How the model is judged without touching the test points.",
            {"holdout": "Hold-out set", "folds": "n-fold", "loo": "Leave one out"},
        ),
    )
    folds: int = declare(
        5,
        Number(
            "Parts",
            "The training points are dealt into so many parts. "
            "Hold-out sets one aside; n-fold, each in turn.",
            2,
            20,
            whole=True,
            limits=(2, 1_000_000),
        ),
    )

    def applies(self, name: str) -> bool:
        return name != "folds" or self.method != "loo"


@dataclass(frozen=True)
class Pin:
    """Settings that stay on show beside the live ones."""

    model: Model
    standardize: bool = False
    step: int | None = None
    seed: int = 0
    threshold: Threshold | None = None


@dataclass(frozen=True)
class Experiment:
    data: Dataset
    model: Model
    standardize: bool = False
    test_share: float = 0.0
    split_seed: int = 0
    seed: int = 0  # for the model's own draws
    step: int | None = None  # None: the finished fit
    validation: Validation = Validation()
    fold: int | None = None  # the fold on show, while walking through them
    threshold: Threshold | None = None
    pins: tuple[Pin, ...] = ()
    display: Display = Display()
    # Other models as the user left them, for inputs of unit size.
    shelf: tuple[Model, ...] = ()
    # The kernel that the user last worked with, for inputs of unit size.
    kernel: Kernel | None = None
    # Stands for the piece of work, and so its file. Edits keep it, and other data gets a new one.
    origin: object = field(default_factory=object, compare=False)

    @property
    def task(self) -> Task:
        return self.model.task

    @property
    def truth(self) -> Callable[[Floats], Floats] | None:
        """The function that the targets were drawn around, where that is known."""
        recipe = self.data.recipe
        return recipe.generator.truth if recipe and self.task is Task.REGRESSION else None

    def essence(self) -> "Experiment":
        """Without all that has no bearing on what is learned."""
        return replace(self.alone(), step=None, threshold=None)

    def alone(self) -> "Experiment":
        """Without all that has no bearing on the fit on show."""
        return replace(self, pins=(), display=Display(), shelf=(), kernel=None)

    def pinned(self, pin: Pin) -> "Experiment":
        return replace(self, **vars(pin), pins=(), shelf=())

    def panes(self) -> list["Experiment"]:
        """This experiment, then each pinned one of the same task."""
        return [self, *(self.pinned(pin) for pin in self.pins if pin.model.task is self.task)]

    @property
    def scales_inputs(self) -> bool:
        return self.standardize and not self.model.scale_free and self.data.objects is None

    @cached_property
    def unit(self) -> float:
        """A round number near the size of the inputs as the model sees them. [−1, 1]² gives 1.

        Defaults and sliders are declared for a unit of 1, and scaled by this.
        """
        reaches = [
            _STANDARD_REACH if self.scales_inputs else (column.high - column.low) / 2
            for column in self.data.input_columns(self.task)
        ]
        if not reaches or self.data.objects is not None:
            return 1.0
        # In many dimensions even neighbours are far apart, so a kernel must reach further.
        sparsity = min(max(math.sqrt(len(reaches) / 2), 1), 3)
        size = sparsity * math.hypot(*reaches) / math.sqrt(min(len(reaches), 2))
        size = min(max(size, 1e-100), 1e100)
        power = math.floor(math.log10(size))
        rounds = [float(f"{digit}e{power}") for digit in (1, 2, 5, 10)]
        return min(rounds, key=lambda candidate: abs(math.log(candidate / size)))
