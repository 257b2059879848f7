"""What every chart offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from playground.core.arrays import Floats
from playground.core.marks import Axis, Detail, Figure, Mark
from playground.core.messages import tr
from playground.core.styles import MarkStyle
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment

Answer = TypeVar("Answer")
Edit = Callable[[Experiment], Experiment]
Place = tuple[float, float]

_STARS = "best", "peak"


@dataclass(frozen=True, eq=False)
class Action:
    title: str
    edit: Edit | None  # None: not available yet
    hint: str = ""
    way: int = 0  # 1 if a clicker's Page Down does it too, and −1 for Page Up
    unless_worse: bool = False  # whether the edit is dropped if it raises the validation error
    shortcut: bool = False  # whether it chooses for the user, which a challenge withholds


@dataclass(frozen=True, eq=False)
class Plot:
    """A figure, a page of details, or only a note that says why there is neither.

    With both, the details show under the figure while the chart has the stage.
    """

    figure: Figure | None = None
    note: str = ""  # what it finds
    actions: tuple[Action, ...] = ()
    details: tuple[Detail, ...] = ()
    # The numbers behind it, by column, for export.
    columns: dict[str, Any] | None = None
    hint: str = ""  # what a click or a drag does, which means nothing on paper

    def without_shortcuts(self) -> "Plot":
        """Without the buttons that choose, and the star and the note that say what they would."""
        actions = tuple(action for action in self.actions if not action.shortcut)
        if self.figure is None or len(actions) == len(self.actions):
            return replace(self, actions=actions)
        marks = tuple(mark for mark in self.figure.marks if mark.role not in _STARS)
        legend = tuple(key for key in self.figure.legend if key.role not in _STARS)
        figure = replace(self.figure, marks=marks, legend=legend)
        return replace(self, figure=figure, note="", actions=actions)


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
    many_fits: ClassVar[bool] = False  # its answer is slow to find and small, so worth keeping
    uses_truth: ClassVar[bool] = False  # a challenge withholds such a chart
    # The look and the legend of each role that it draws on the canvas.
    styles: ClassVar[Mapping[str, MarkStyle]] = {}

    def applies(self, experiment: Experiment) -> bool:
        return True

    def title_for(self, experiment: Experiment) -> str:
        return tr(self.title)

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

    def pointing(
        self, answer: Answer, ids: tuple[int, ...], place: Place | None = None
    ) -> tuple[list[Mark], str]:
        """How it points at these points, or at its own place under the mouse: marks, and words."""
        return [], ""

    def following(self, answer: Answer, xy: Place) -> tuple[list[Mark], str]:
        """Likewise for the place under the mouse on the canvas, if it declares `styles`."""
        return [], ""

    def pick(self, experiment: Experiment, answer: Answer, x: float, y: float) -> Experiment:
        """What a click or a drag at this place on the chart does."""
        return experiment

    def on_canvas(
        self,
        answer: Answer,
        experiment: Experiment,
        pointed: tuple[int, ...] = (),
        place: Place | None = None,
    ) -> list[Mark]:
        """What it draws on the canvas, in the data's units. This must be quick."""
        return []

    def grips(self, answer: Answer, experiment: Experiment) -> Floats:
        """The places on the canvas that the user may drag. `on_canvas` draws them."""
        return np.empty((0, 2))

    def move_grip(self, experiment: Experiment, index: int, xy: Floats) -> Experiment:
        return experiment

    def pick_point(self, experiment: Experiment, answer: Answer, id_: int) -> Experiment:
        """What a press on one of the canvas's points does, besides taking hold of it."""
        return experiment
