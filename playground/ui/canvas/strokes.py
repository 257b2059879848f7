"""What every tool is made of: a stroke, from a press to its release, and what it works with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtGui import QKeySequence

from playground.core.arrays import Floats, Ints
from playground.core.data.dataset import Role
from playground.core.marks import Mark
from playground.core.messages import tr
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.engine.experiment import Experiment, Pin
from playground.engine.scene.canvas import positions, visible
from playground.engine.scene.panes import halves_of
from playground.engine.scene.snapping import snapped
from playground.ui.plots.frame import Frame
from playground.ui.state.store import Store

# In pixels, at ordinary size.
GRAB_RADIUS, HANDLE_RADIUS = 10.0, 13.0
SLIP = 3.0


@dataclass(frozen=True)
class ToolContext:
    """What a stroke works with."""

    store: Store
    pan: Callable[[Floats], None]  # by so many pixels
    frame: Callable[[], Frame]
    index: int  # of its pane, among the experiment's

    @property
    def pin(self) -> Pin | None:
        """None for the live pane. A pinned one may share the points, but never the handles."""
        experiment = self.store.experiment
        pins, at = [None, *experiment.task_pins], self.index // halves_of(experiment)
        return pins[at] if at < len(pins) else None

    @property
    def has_own_points(self) -> bool:
        return bool(self.pin and self.pin.points)

    @property
    def pane(self) -> Experiment:
        panes = self.store.experiment.panes()
        return panes[self.index] if self.index < len(panes) else panes[0]

    def editable(self) -> tuple[Ints, Floats]:
        """The rows of the live data that this pane shows and may change, and their places."""
        if self.has_own_points:
            return np.empty(0, int), np.empty((0, 2))
        pane, pictures = self.pane, self.store.pictures
        rows = np.flatnonzero(visible(pane) & (pane.data.roles != Role.FRESH))
        map_ = pictures[self.index].map if self.index < len(pictures) else None
        return rows, positions(pane, map_)[rows]

    def selected(self) -> Floats:
        """The places of the selected points that this pane shows."""
        if not len(self.store.selection):
            return np.empty((0, 2))
        rows, xy = self.editable()
        chosen = np.isin(self.store.experiment.data.ids[rows], self.store.selection)
        return xy[chosen & ~np.isnan(xy[:, 0])]

    def to_data(self, pixel: Floats) -> Floats:
        """The place under a pixel, or at the edge if the pixel lies outside the plot."""
        area = self.frame().area
        inside = np.clip(pixel, (area.left(), area.top()), (area.right(), area.bottom()))
        return self.frame().to_data(inside)

    def snapped(self, xy: Floats) -> Floats:
        """Where points that are put at these places come to lie."""
        return snapped(self.store.experiment.data, xy, self.frame().box)

    def _near(self, xy: Floats, pixel: Floats, radius: float) -> Ints:
        distances = np.hypot(*(self.frame().to_pixels(xy) - pixel).T)
        near = np.flatnonzero(distances <= radius * self.store.look.scale)
        return near[np.argsort(distances[near], kind="stable")]

    def rows_near(self, pixel: Floats, radius: float) -> Ints:
        """The editable rows within reach, nearest first."""
        rows, xy = self.editable()
        return rows[self._near(xy, pixel, radius)]

    def next_point(self, pixel: Floats, way: int) -> Floats:
        """The pixel of the next point or centre in view, from left to right and round again."""
        area = self.frame().area
        xy = np.vstack([self.editable()[1], self.handles(), self.store.chart_layer.grips])
        places = sorted(
            {(x, y) for x, y in self.frame().to_pixels(xy).tolist() if area.contains(x, y)}
        )[::way]
        here = tuple(pixel.tolist())
        onward = [place for place in places if (place > here if way > 0 else place < here)]
        return np.array((onward or places or [here])[0])

    def handles(self) -> Floats:
        report, experiment = self.store.report, self.store.experiment
        if report is None or report.trained is None or report.experiment.task != experiment.task:
            return np.empty((0, 2))
        handles = report.trained.handles() if experiment.data.is_plane and not self.pin else None
        return np.empty((0, 2)) if handles is None else handles

    def handle_near(self, pixel: Floats) -> int | None:
        near = self._near(self.handles(), pixel, HANDLE_RADIUS)
        return int(near[0]) if len(near) else None

    def grip_near(self, pixel: Floats) -> int | None:
        """Of the chart's things on the canvas."""
        near = self._near(self.store.chart_layer.grips, pixel, HANDLE_RADIUS)
        return int(near[0]) if len(near) and self.index == 0 else None

    def edit_points(self, edit: Callable[..., Experiment], *args: Any) -> None:
        self.store.edit_points(edit, *args)

    def place(self, pixels: Floats) -> None:
        """A new point is always seen: it is of the kind that the pane shows, or its layer opens."""
        brush, points = self.store.brush, self.pane.display.points
        test = points == "test" or (brush.test and points != "train")
        if (role := "test" if test else "train") in self.pane.display.hidden:
            self.store.apply(edits.show_layer, role, True)
        xy = self.snapped(self.to_data(pixels))
        self.edit_points(point_edits.add_points, xy, brush.label, test)


class Stroke:
    """One press of a button, until it is released."""

    # Whether `move` is also called, at intervals, while the hand is still.
    repeats = False
    carries = False  # whether it holds something that goes where the hand goes

    def __init__(self, context: ToolContext, pixel: Floats) -> None:
        self.context, self.start = context, pixel
        self.press(pixel)

    def press(self, pixel: Floats) -> None:
        self.move(pixel)

    def move(self, pixel: Floats) -> None:
        pass

    def trail(self) -> Sequence[Mark]:
        """What it draws on its own pane while it lasts."""
        return ()


class Drag(Stroke):
    """Carries something that was grabbed off centre without making it jump."""

    carries = True

    def grab(self, xy: Floats) -> None:
        self._offset = self.context.frame().to_pixels(xy) - self.start
        self._moving = False

    def move(self, pixel: Floats) -> None:
        self._moving |= bool(np.hypot(*(pixel - self.start)) >= SLIP)
        if self._moving:
            self.carry_to(self.context.to_data(pixel + self._offset))

    def carry_to(self, xy: Floats) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class Tool:
    name: str
    title: str
    icon: str
    key: str
    help: str
    stroke: type[Stroke]
    round_brush: bool = False
    applies: Callable[[Experiment], bool] = lambda experiment: experiment.data.is_plane

    @property
    def hint(self) -> str:
        return tr(self.help, ctrl=key_name("Ctrl"), shift=key_name("Shift"))


def key_name(modifier: str) -> str:
    """As this platform prints it: what Qt calls Ctrl is ⌘ on macOS."""
    keys = QKeySequence(f"{modifier}+A").toString(QKeySequence.SequenceFormat.NativeText)
    return keys.removesuffix("A").removesuffix("+")
