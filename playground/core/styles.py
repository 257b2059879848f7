"""How a role of mark looks, in terms of a small palette that each theme fills in."""

from dataclasses import dataclass
from typing import Literal

Colour = Literal[
    "paper",
    "ink",
    "muted",
    "line",
    "accent",
    "train",
    "validation",
    "test",
    "truth",
    "mistake",
    "warning",
    "positive",
    "negative",
]


@dataclass(frozen=True)
class LineStyle:
    colour: Colour = "ink"  # unless the mark has a class
    width: float = 1.5
    alpha: float = 1.0
    dashes: tuple[float, ...] = ()


@dataclass(frozen=True)
class DotStyle:
    colour: Colour = "ink"  # unless the mark has classes
    size: float = 10
    filled: bool = True
    shape: str = ""  # by default, the class's shape
    width: float = 1.0
    edge: Colour = "paper"  # of a filled symbol
    alpha: float = 1.0
    dashes: tuple[float, ...] = ()
    crowd: int = 0  # if given, more symbols than this are drawn fainter
    shades: tuple[float, ...] = ()  # if given, groups are these strengths of its own colour


@dataclass(frozen=True)
class FieldStyle:
    # From 0 to 1: colours, each at some strength.
    stops: tuple[tuple[Colour, float], ...] = (("accent", 0.0), ("accent", 0.5))
    smooth: bool = False  # whether it samples a function, so that its cells must not show


@dataclass(frozen=True)
class MarkStyle:
    """The look of one role. Both texts are marked with `tr_later`. None: the common look."""

    legend: str = ""  # its entry in the legend, while it is drawn
    switch: str = ""  # if given, the entry is always there, by this name if it has no other
    line: LineStyle | None = None
    dots: DotStyle | None = None
    field: FieldStyle | None = None
    in_front: bool = False  # whether it is drawn over the points
