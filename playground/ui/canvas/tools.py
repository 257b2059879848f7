"""What a press, a move and a release on the canvas do."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtGui import QKeySequence

from playground.core.arrays import Floats, Ints
from playground.core.data.dataset import Role
from playground.core.messages import tr, tr_later
from playground.core.task import Task
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.engine.experiment import Experiment, Pin
from playground.engine.scene.canvas import positions, visible
from playground.engine.scene.panes import halves_of
from playground.models import Handles
from playground.ui.plots.frame import Frame
from playground.ui.state.store import Store

# In pixels, at ordinary size.
GRAB_RADIUS, HANDLE_RADIUS, BRUSH_RADIUS = 10.0, 13.0, 26.0
_SLIP = 3.0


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

    def _editable(self) -> tuple[Ints, Floats]:
        """The rows of the live data that this pane shows and may change, and their places."""
        if self.has_own_points:
            return np.empty(0, int), np.empty((0, 2))
        pane, pictures = self.pane, self.store.pictures
        rows = np.flatnonzero(visible(pane) & (pane.data.roles != Role.FRESH))
        map_ = pictures[self.index].map if self.index < len(pictures) else None
        return rows, positions(pane, map_)[rows]

    def to_data(self, pixel: Floats) -> Floats:
        """The place under a pixel, or at the edge if the pixel lies outside the plot."""
        area = self.frame().area
        inside = np.clip(pixel, (area.left(), area.top()), (area.right(), area.bottom()))
        return self.frame().to_data(inside)

    def _near(self, xy: Floats, pixel: Floats, radius: float) -> Ints:
        distances = np.hypot(*(self.frame().to_pixels(xy) - pixel).T)
        near = np.flatnonzero(distances <= radius * self.store.look.scale)
        return near[np.argsort(distances[near], kind="stable")]

    def rows_near(self, pixel: Floats, radius: float) -> Ints:
        """The editable rows within reach, nearest first."""
        rows, xy = self._editable()
        return rows[self._near(xy, pixel, radius)]

    def next_point(self, pixel: Floats, way: int) -> Floats:
        """The pixel of the next point or centre in view, from left to right and round again."""
        area = self.frame().area
        xy = np.vstack([self._editable()[1], self.handles()])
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

    def edit_points(self, edit: Callable[..., Experiment], *args: Any) -> None:
        def carrying_on(experiment: Experiment) -> Experiment:
            edited = edit(experiment, *args)
            unchanged = edited is experiment
            return edited if unchanged else point_edits.carried_on(edited, self.store.report)

        self.store.apply(carrying_on)

    def place(self, pixels: Floats) -> None:
        """A new point is always seen: it is of the kind that the pane shows, or its layer opens."""
        brush, points = self.store.brush, self.pane.display.points
        test = points == "test" or (brush.test and points != "train")
        if (role := "test" if test else "train") in self.pane.display.hidden:
            self.store.apply(edits.show_layer, role, True)
        self.edit_points(point_edits.add_points, self.to_data(pixels), brush.label, test)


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


class Pan(Stroke):
    def move(self, pixel: Floats) -> None:
        self.context.pan(pixel - self.start)
        self.start = pixel


class _Drag(Stroke):
    """Carries something that was grabbed off centre without making it jump."""

    carries = True

    def grab(self, xy: Floats) -> None:
        self._offset = self.context.frame().to_pixels(xy) - self.start
        self._moving = False

    def move(self, pixel: Floats) -> None:
        self._moving |= bool(np.hypot(*(pixel - self.start)) >= _SLIP)
        if self._moving:
            self.carry_to(self.context.to_data(pixel + self._offset))

    def carry_to(self, xy: Floats) -> None:
        raise NotImplementedError


class PlacePoint(_Drag):
    """Grabs the point under the mouse, or else adds one and grabs that."""

    def press(self, pixel: Floats) -> None:
        rows = self.context.rows_near(pixel, GRAB_RADIUS)
        if len(rows) == 0:
            self.context.place(pixel[None])
        experiment, row = self.context.store.experiment, rows[0] if len(rows) else -1
        self._id = int(experiment.data.ids[row])
        self.grab(positions(experiment)[row])

    def carry_to(self, xy: Floats) -> None:
        self.context.edit_points(point_edits.move_point, self._id, xy)


class PlaceHandle(_Drag):
    """Grabs a centre, or else adds one. The first to be added replaces the model's own."""

    def press(self, pixel: Floats) -> None:
        self._handles, index = self.context.handles().copy(), self.context.handle_near(pixel)
        self._index = -1 if index is None else index
        if index is None:
            model = self.context.store.experiment.model
            assert isinstance(model, Handles)
            own = np.reshape(model.placed_handles(), (-1, 2))
            self._handles = np.vstack([own, self.context.to_data(pixel)])
            self.carry_to(self._handles[-1])
        self.grab(self._handles[self._index])

    def carry_to(self, xy: Floats) -> None:
        self._handles[self._index] = xy
        self.context.store.apply(edits.set_handles, self._handles)


class Select(Stroke):
    keeps = 0  # of the points that were selected

    def press(self, pixel: Floats) -> None:
        store, rows = self.context.store, self.context.rows_near(pixel, GRAB_RADIUS)
        kept = store.experiment.display.selected[: self.keeps]
        store.apply(edits.select, *kept, *store.experiment.data.ids[rows[:1]].tolist())


class SelectSecond(Select):
    keeps = 1


class Remove(Stroke):
    def press(self, pixel: Floats) -> None:
        context = self.context
        handle, rows = context.handle_near(pixel), context.rows_near(pixel, GRAB_RADIUS)
        if (
            handle is not None
            and context.store.brush.tool == "handle"
            and len(context.handles()) > 1
        ):
            context.store.apply(edits.set_handles, np.delete(context.handles(), handle, axis=0))
        else:
            context.edit_points(
                point_edits.remove_points, context.store.experiment.data.ids[rows[:1]]
            )


class Spray(Stroke):
    repeats = True

    def press(self, pixel: Floats) -> None:
        self._rng = np.random.default_rng(point_edits.next_id(self.context.store.experiment.data))
        self.move(pixel)

    def move(self, pixel: Floats) -> None:
        radius = BRUSH_RADIUS * self.context.store.look.scale * self._rng.random() ** 0.6
        angle = 2 * np.pi * self._rng.random()
        landing = pixel + radius * np.array([np.cos(angle), np.sin(angle)])
        if self.context.frame().area.contains(*landing):
            self.context.place(landing[None])


class _Sweep(Stroke):
    """Acts on every point that the brush passes over, however fast it moves."""

    def move(self, pixel: Floats) -> None:
        stops = 2 + int(3 * np.hypot(*(pixel - self.start)) / BRUSH_RADIUS)
        path, self.start = np.linspace(self.start, pixel, stops), pixel
        rows = np.concatenate([self.context.rows_near(stop, BRUSH_RADIUS) for stop in path])
        self.touch(self.context.store.experiment.data.ids[rows])

    def touch(self, ids: Ints) -> None:
        raise NotImplementedError


class Erase(_Sweep):
    def touch(self, ids: Ints) -> None:
        self.context.edit_points(point_edits.remove_points, ids)


class Relabel(_Sweep):
    def touch(self, ids: Ints) -> None:
        self.context.edit_points(point_edits.relabel, ids, self.context.store.brush.label)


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


_TOOLS = (
    Tool(
        "point",
        tr_later("Point"),
        "cursor-default-click-outline",
        "P",
        tr_later("Click to add a point, drag one to move it, right-click to remove it."),
        PlacePoint,
    ),
    Tool(
        "select",
        tr_later("Select"),
        "cursor-default-outline",
        "V",
        tr_later(
            "Click a point to see it and its neighbours. {ctrl}+click a second to compare them."
        ),
        Select,
        applies=lambda experiment: not experiment.data.is_plane,
    ),
    Tool(
        "spray",
        tr_later("Spray"),
        "spray",
        "S",
        tr_later("Hold the button to spray points."),
        Spray,
        True,
    ),
    Tool(
        "erase",
        tr_later("Erase"),
        "eraser",
        "E",
        tr_later("Sweep over points to erase them."),
        Erase,
        True,
        lambda _: True,
    ),
    Tool(
        "relabel",
        tr_later("Relabel"),
        "brush",
        "L",
        tr_later("Choose a class above, and sweep over points to give it to them."),
        Relabel,
        True,
        lambda experiment: experiment.task is Task.CLASSIFICATION,
    ),
    Tool(
        "handle",
        tr_later("Centre"),
        "target",
        "C",
        tr_later("Click to place each centre, right-click to remove one. Then press play."),
        PlaceHandle,
        applies=lambda now: now.data.is_plane and isinstance(now.model, Handles),
    ),
    Tool(
        "pan",
        tr_later("Pan"),
        "hand-back-right-outline",
        "H",
        tr_later(
            "Drag to pan, scroll to zoom. With any tool, {shift}+drag or the middle button pans."
        ),
        Pan,
        applies=lambda experiment: True,
    ),
)
TOOLS = {tool.name: tool for tool in _TOOLS}
