"""What every chart offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, TypeVar

from playground.core.marks import Axis, Detail, Figure, Mark
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment

Answer = TypeVar("Answer")
Edit = Callable[[Experiment], Experiment]


@dataclass(frozen=True, eq=False)
class Action:
    title: str
    edit: Edit | None  # None: not available yet
    hint: str = ""


@dataclass(frozen=True, eq=False)
class Plot:
    """A figure, a page of details, or only a note that says why there is neither."""

    figure: Figure | None = None
    note: str = ""  # what it finds
    action: Action | None = None
    details: tuple[Detail, ...] = ()
    # The numbers behind it, by column, for export.
    columns: dict[str, Any] | None = None
    hint: str = ""  # what a click or a drag does, which means nothing on paper


@dataclass(frozen=True)
class Option:
    """A choice that a chart offers: a field of Display, and its (value, label) pairs."""

    field: str
    title: str
    choices: tuple[tuple[Any, str], ...]
    current: Any


class Chart(ABC, Generic[Answer]):
    """A slow study that runs in the background, and a quick way to draw its answer."""

    name: ClassVar[str]
    title: ClassVar[str]
    # Whether the canvas shows faint fits on resamples while this chart is up.
    shows_resamples: ClassVar[bool] = False

    def applies(self, experiment: Experiment) -> bool:
        return True

    def options(self, experiment: Experiment) -> list[Option]:
        return []

    def question(self, experiment: Experiment) -> Experiment:
        """The experiment without what the study ignores. While it is equal, the answer holds."""
        return replace(experiment.training_key(), fold=None)

    @abstractmethod
    def study(self, question: Experiment, report: Report | None = None) -> Iterator[Answer]:
        """Ever fuller answers; the last is complete. The canvas's report may save a fit."""

    @abstractmethod
    def plot(self, answer: Answer, experiment: Experiment) -> Plot: ...

    def plot_in_drag(self, answer: Answer, experiment: Experiment, up: Axis) -> Plot:
        """The plot, on the upright axis of a moment ago if it can be, so that it holds still."""
        return self.plot(answer, experiment)

    def rows_at(self, answer: Answer, x: float, y: float) -> tuple[int, ...]:
        """The ids of the points that this place on the chart is about."""
        return ()

    def pointing(self, answer: Answer, ids: tuple[int, ...]) -> tuple[list[Mark], str]:
        """How the chart points at these points: marks, and a sentence."""
        return [], ""

    def pick(self, experiment: Experiment, answer: Answer, x: float, y: float) -> Experiment:
        """What a click or a drag at this place on the chart does."""
        return experiment
