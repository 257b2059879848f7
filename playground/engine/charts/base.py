"""What every chart offers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from playground.core.marks import Figure
from playground.engine.experiment import Display, Experiment


@dataclass(frozen=True, eq=False)
class Plot:
    figure: Figure
    note: str = ""


class Chart:
    """A slow study that runs in the background, and a quick way to draw its answer."""

    name: ClassVar[str]
    title: ClassVar[str]

    def applies(self, experiment: Experiment) -> bool:
        return True

    def question(self, experiment: Experiment) -> Experiment:
        """The experiment without what the study ignores. While it is equal, the answer holds."""
        return replace(experiment, step=None, display=Display(), shelf=())

    def study(self, question: Experiment) -> Iterator[Any]:
        """Ever fuller answers. The last is complete."""
        raise NotImplementedError

    def plot(self, answer: Any, experiment: Experiment) -> Plot:
        raise NotImplementedError

    def pick(self, experiment: Experiment, answer: Any, x: float, y: float) -> Experiment:
        """What a click or a drag at this place on the chart does."""
        return experiment
