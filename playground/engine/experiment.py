"""The whole state of the app, as one immutable value."""

import uuid
from dataclasses import dataclass, field, replace
from typing import Literal

from playground.core.caching import cached_property
from playground.core.data.dataset import Dataset, Role
from playground.core.data.names import marked_column
from playground.core.data.recipe import Recipe
from playground.core.messages import tr_later
from playground.core.params import Choice, Number, Scale, Settings, declare
from playground.core.task import Task
from playground.engine.guess.state import Guess
from playground.engine.scales import scale_of
from playground.kernels import Kernel
from playground.models import Model, Threshold

Stage = Literal["canvas", "chart", "inside", "gallery"]
# The layers that a pane hides when it shows only its training points, or only its test points.
_LEFT_OUT = {"train": {"test"}, "test": {"train", "residual"}}


@dataclass(frozen=True)
class Display:
    """What is on show. It changes no fit."""

    # The roles of marks that are switched off.
    hidden: frozenset[str] = frozenset({"power", "similarity", "features"})
    stage: Stage = "canvas"  # what has the large place in the window
    chart: str = ""  # the chart's name; if that does not apply, the first that does
    over: str = ""  # the path of the hyperparameter that charts sweep
    against: str = ""  # the heat map's second one
    positive: int = -1  # the class that the ROC curve is for; by default the last
    cell: tuple[int, int] | None = None  # the true and predicted class of the highlighted points
    log_scale: bool | None = None  # of the chart's upright axis; None: as suits the chart
    hide_test: bool = False
    selected: tuple[int, ...] = ()  # the ids of the one or two rows under inspection
    # "apart" makes two of each pane, which then have "train" and "test" here.
    points: Literal["together", "apart", "train", "test"] = "together"
    query: tuple[float, float] | None = None  # the place that a search on show starts from
    chart_step: int | None = None  # of a chart that goes in steps; None: the last
    only_mistakes: bool = False  # among the examples beside their neighbours
    function: int = 0  # which f of a fit is taken apart, where it has several
    coefficients: tuple[tuple[int, float], ...] = ()  # the c of cᵀKc, by row id; the rest are 0
    live_place: int | None = None  # how many pinned panes stand before the live one; None: all


@dataclass(frozen=True)
class Validation(Settings):
    method: str = declare(
        "folds",
        Choice(
            tr_later("Validation"),
            tr_later("How the model is judged without touching the test points."),
            {
                "holdout": tr_later("Hold-out set"),
                "folds": tr_later("n-fold"),
                "loo": tr_later("Leave one out"),
            },
        ),
    )
    folds: int = declare(
        5,
        Number(
            tr_later("Parts"),
            tr_later(
                "The training points are dealt into so many parts. "
                "Hold-out sets one aside; n-fold, each in turn."
            ),
            2,
            20,
            whole=True,
            limits=(2, 1_000_000),
        ),
    )

    def applies(self, name: str) -> bool:
        return name != "folds" or self.method != "loo"


@dataclass(frozen=True)
class PinnedPoints:
    data: Dataset
    test_share: float = 0.0
    split_seed: int = 0


@dataclass(frozen=True)
class Pin:
    """Settings that stay on show beside the live ones."""

    model: Model
    standardize: bool = False
    step: int | None = None
    seed: int = 0
    threshold: Threshold | None = None
    points: PinnedPoints | None = None  # None: it shares the live ones

    @classmethod
    def of(cls, live: "Experiment", with_points: bool = False) -> "Pin":
        points = PinnedPoints(live.data, live.test_share, live.split_seed) if with_points else None
        return cls(live.model, live.standardize, live.step, live.seed, live.threshold, points)


def new_origin() -> str:
    return uuid.uuid4().hex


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
    guess: Guess | None = None  # the user's own fit, while they are being the model
    # Other models as the user left them, for inputs of unit size.
    remembered_models: tuple[Model, ...] = ()
    # The kernel that the user last chose, for inputs of unit size.
    kernel: Kernel | None = None
    # Names the piece of work, and so its file. Edits keep it, and other data gets a new one.
    origin: str = field(default_factory=new_origin, compare=False)

    def __post_init__(self) -> None:
        """Views look for their inputs among those of this data, whatever has changed."""
        if (kernel := self.model.used_kernel) is not None and kernel.has_views:
            names = [marked_column(self.data, c.name) for c in self.data.input_columns(self.task)]
            object.__setattr__(self, "model", self.model.set("kernel", kernel.on_inputs(names)))

    @property
    def task(self) -> Task:
        return self.model.task

    @property
    def truth(self) -> Recipe | None:
        """The recipe, where its curve or its classes' density is the best answer to the task."""
        return self.data.recipe if self.data.knows_truth(self.task) else None

    @property
    def space(self) -> tuple[str, tuple[int, ...]]:
        """Equal for experiments whose points lie on the same axes."""
        return self.origin, self.data.used

    def training_key(self) -> "Experiment":
        """Equal for experiments that learn the same run: the fit key, but at any step."""
        key = self.fit_key()
        whole = self.step is None and self.threshold is None
        return key if whole else replace(key, step=None, threshold=None)

    def fit_key(self) -> "Experiment":
        """Equal for experiments that show the same fit. Every cache of a fit goes by this."""
        return self._fit_key

    @cached_property
    def _fit_key(self) -> "Experiment":
        return replace(
            self, pins=(), display=Display(), guess=None, remembered_models=(), kernel=None
        )

    def following(self, pin: Pin) -> "Experiment":
        """With the pin's settings, and with its points if it has its own."""
        changes = vars(pin) | (vars(pin.points) if pin.points else {})
        del changes["points"]
        return replace(self, **changes)

    def pinned(self, pin: Pin) -> "Experiment":
        return replace(self.following(pin), pins=(), remembered_models=())

    @property
    def task_pins(self) -> list[Pin]:
        """The others wait under their own tasks."""
        return [pin for pin in self.pins if pin.model.task is self.task]

    @property
    def live_place(self) -> int:
        place, count = self.display.live_place, len(self.task_pins)
        return count if place is None else min(max(place, 0), count)

    @property
    def data_sets(self) -> list[Dataset]:
        """The live one, then those that pins keep."""
        return [self.data, *(pin.points.data for pin in self.pins if pin.points)]

    @cached_property
    def has_test_points(self) -> bool:
        return bool((self.data.usable(self.task) & (self.data.roles != Role.TRAIN)).any())

    def panes(self) -> list["Experiment"]:
        """This experiment, then each pinned one. Set apart, each comes twice: train, then test."""
        return list(self._halves) or [self, *self._pinned]

    @cached_property
    def _pinned(self) -> list["Experiment"]:
        return [self.pinned(pin) for pin in self.task_pins]

    @cached_property
    def _halves(self) -> list["Experiment"]:
        whole, display = [self, *self._pinned], self.display
        if display.points != "apart" or not all(pane.has_test_points for pane in whole):
            return []
        halves = [
            replace(display, points=role, hidden=display.hidden - {role} | _LEFT_OUT[role])
            for role in ("train", "test")
        ]
        return [replace(pane, display=half) for pane in whole for half in halves]

    @property
    def scales_inputs(self) -> bool:
        return self.standardize and not self.model.scale_free and self.data.objects is None

    @cached_property
    def scale(self) -> Scale:
        return scale_of(self.data, self.task, self.scales_inputs)
