"""Plain things to draw. Each has a role, such as "boundary", and a colour only if that is data."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.styles import MarkStyle

Box = tuple[float, float, float, float]  # left, right, bottom, top


@dataclass(frozen=True)
class View:
    """The part of the plane on show, and how many samples it is worth across and up."""

    box: Box
    width: int
    height: int

    @property
    def xs(self) -> Floats:
        return _cell_centres(self.box[0], self.box[1], self.width)

    @property
    def ys(self) -> Floats:
        return _cell_centres(self.box[2], self.box[3], self.height)

    def at_most(self, samples: int) -> "View":
        shrink = min(1.0, (samples / (self.width * self.height)) ** 0.5)
        return View(
            self.box, max(2, round(self.width * shrink)), max(2, round(self.height * shrink))
        )


def _cell_centres(low: float, high: float, count: int) -> Floats:
    return low + (np.arange(count) + 0.5) * ((high - low) / count)


@dataclass(frozen=True, eq=False)
class Curve:
    """A line through xy (n × 2), broken wherever a row is NaN."""

    role: str
    xy: Floats
    group: int | None = None  # the class or cluster whose colour it takes
    weight: float = 1.0  # its thickness, relative to the role's usual one


@dataclass(frozen=True, eq=False)
class Band:
    """The area between two curves, in the last colour of its role's FieldStyle."""

    role: str
    xy: Floats  # 2n × 2: along the lower curve, and back along the upper

    @classmethod
    def between(cls, role: str, xs: Floats, low: Floats, high: Floats) -> "Band":
        return cls(role, np.column_stack([np.append(xs, xs[::-1]), np.append(low, high[::-1])]))


@dataclass(frozen=True, eq=False)
class Dots:
    """A symbol at each row of xy. `groups` gives each the shape and colour of a class."""

    role: str
    xy: Floats
    groups: Ints | None = None
    sizes: Floats | None = None  # relative to the role's usual size
    shares: Floats | None = None  # n × groups: each takes this blend of their colours instead


@dataclass(frozen=True, eq=False)
class Label:
    role: str
    xy: Floats  # one point
    text: str
    anchor: tuple[float, float] = (0.5, 0.5)  # the text's point that lies on xy; (0, 0) is top left
    room: tuple[float, float] | None = None  # a width and height that its type is sized to
    size: float | None = None  # relative to the usual type. With a room, it may be less
    bold: bool = False
    least: float = 0.0  # if its room makes it smaller than this, it is left out until a zoom


@dataclass(frozen=True, eq=False)
class Regions:
    """The predicted class in each cell of a grid over `box`. Row 0 is at the bottom."""

    role: str
    groups: Ints
    box: Box


@dataclass(frozen=True, eq=False)
class Field:
    """A strength from 0 to 1, or NaN for none, in each cell of a grid like that of Regions."""

    role: str
    values: Floats
    box: Box


@dataclass(frozen=True, eq=False)
class Boxes:
    """Filled rectangles. They take the colour and opacity of their role's LineStyle."""

    role: str
    xy: Floats  # 2n × 2: two opposite corners of each, in turn
    colours: Array | None = None  # n × 3, from 0 to 255. The role's line then outlines them


@dataclass(frozen=True, eq=False)
class ColouredDots:
    """A disc at each row of xy, the last on top. The role's DotStyle gives its size and edge."""

    role: str
    xy: Floats
    colours: Array  # n × 3, from 0 to 255


@dataclass(frozen=True, eq=False)
class Raster:
    """A picture between the two opposite corners in xy. Row 0 is at the top."""

    role: str
    xy: Floats
    pixels: Array  # rows × columns × 3 bytes


Mark = Curve | Band | Dots | Label | Regions | Field | Boxes | ColouredDots | Raster


def outline(box: Box) -> Floats:
    left, right, bottom, top = box
    return np.array([[left, bottom], [right, bottom], [right, top], [left, top], [left, bottom]])


def box_corners(boxes: Sequence[Box] | Floats) -> Floats:
    """The xy of a Boxes or a Raster."""
    return np.reshape(boxes, (-1, 2, 2)).swapaxes(1, 2).reshape(-1, 2).astype(float)


def joined(pieces: Floats) -> Floats:
    """Lines of equal length (lines × points × 2) as the xy of one Curve."""
    gaps = np.full((len(pieces), 1, 2), np.nan)
    return np.concatenate([pieces, gaps], axis=1).reshape(-1, 2)


def segments(starts: Floats, ends: Floats) -> Floats:
    """Straight lines from starts to ends as the xy of one Curve. Either may be one point."""
    return joined(np.stack(np.broadcast_arrays(starts, ends), axis=1))


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...] | None = None  # None: round numbers
    whole: bool = False
    ends: tuple[str, str] = ("", "")  # words for its low and high end
    log: bool = False  # its limits and ticks, and the marks along it, are plain values either way
    may_log: bool = False  # whether the user can switch that, with `Display.log_scale`
    dates: bool = False  # whether its values are days since 1970-01-01


@dataclass(frozen=True)
class Key:
    """One entry of a legend."""

    text: str
    role: str
    group: int | None = None
    line: bool = False  # whether its sample is a line or a symbol
    area: bool = False  # or else a patch of shading
    layer: str = ""  # the role that a click on it switches
    off: bool = False


@dataclass(frozen=True, eq=False)
class Figure:
    """A whole picture: the canvas or a chart."""

    x: Axis
    y: Axis
    marks: tuple[Mark, ...] = ()
    legend: tuple[Key, ...] = ()
    title: str = ""
    right: Axis | None = None  # a second scale, over the same height as y
    grid: bool = True  # without one, ticks are names, and none is ever left out
    bare: bool = False  # no titles: a small picture among others
    framed: bool = True  # if not, it has no axes and no margins, and fills its place
    tallest: float | None = None  # the plot's height, in widths, if its shape is fixed
    styles: Mapping[str, MarkStyle] = field(default_factory=dict)  # of a model's own roles
    colour_bar: str = ""  # the role of a Field whose colours that second scale explains
    # Rearranges it for a place that is taller than wide.
    upright: Callable[["Figure"], "Figure"] | None = None

    @property
    def box(self) -> Box:
        return self.x.low, self.x.high, self.y.low, self.y.high


@dataclass(frozen=True)
class Formula:
    latex: str


@dataclass(frozen=True)
class Note:
    text: str


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    emphasis: int = -1  # a column to set in bold


@dataclass(frozen=True)
class Bars:
    rows: tuple[tuple[str, float], ...]  # a label, and a share from 0 to 1


# What a fit shows of its insides, beside the canvas.
Detail = Formula | Note | Table | Bars
