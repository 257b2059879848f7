"""A picture of how a fit is built, such as a tree or a network, which is linked with the canvas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from playground.core.arrays import Floats
from playground.core.marks import Figure, Mark


@dataclass(frozen=True, eq=False)
class Highlight:
    marks: Sequence[Mark] = ()  # in the diagram
    on_canvas: Sequence[Mark] = ()  # in the units of the problem's inputs
    text: str = ""


@dataclass(frozen=True, eq=False)
class Diagram:
    """It is made on a worker. Its methods follow the mouse, so they only look things up."""

    figure: Figure
    note: str = ""
    columns: Mapping[str, Any] | None = None  # the numbers behind it, for export

    def at(self, x: float, y: float) -> Highlight:
        """For the mouse at this place in the diagram."""
        return Highlight()

    def following(self, point: Floats) -> Highlight:
        """For the mouse at this input on the canvas. Only its diagram marks and text are shown."""
        return Highlight()
