"""The whole state of the app, as one immutable value."""

import math
from dataclasses import dataclass

from playground.core.dataset import Dataset
from playground.core.task import Task
from playground.models import Model

# A standardised column's domain reaches about this many spreads from its mean.
_STANDARD_REACH = 2.0


@dataclass(frozen=True)
class Display:
    """What is on show. It changes no fit."""

    hidden: frozenset[str] = frozenset({"power"})  # the roles of marks that are switched off
    chart: str = ""  # the chart's name; if that does not apply, the first that does


@dataclass(frozen=True)
class Experiment:
    data: Dataset
    model: Model
    standardize: bool = False
    test_share: float = 0.0
    split_seed: int = 0
    seed: int = 0  # for the model's own draws
    step: int | None = None  # None: the finished fit
    display: Display = Display()
    # Other models as the user left them, for inputs of unit size.
    shelf: tuple[Model, ...] = ()

    @property
    def task(self) -> Task:
        return self.model.task

    @property
    def scales_inputs(self) -> bool:
        return self.standardize and not self.model.scale_free and self.data.objects is None

    @property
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
        size = min(max(math.hypot(*reaches) / math.sqrt(min(len(reaches), 2)), 1e-100), 1e100)
        power = math.floor(math.log10(size))
        rounds = [float(f"{digit}e{power}") for digit in (1, 2, 5, 10)]
        return min(rounds, key=lambda candidate: abs(math.log(candidate / size)))
