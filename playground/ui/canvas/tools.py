"""What a press, a move and a release on the canvas do."""

from time import monotonic

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.messages import tr_later
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.engine.scene.canvas import positions
from playground.models import Handles
from playground.ui.canvas.strokes import GRAB_RADIUS, Drag, Stroke, Tool
from playground.ui.editing.lasso import Lasso
from playground.ui.guess.tools import GUESS_TOOLS
from playground.ui.lessons.withheld import withholds
from playground.ui.truth.tools import TRUTH_TOOLS

_LONGEST_PAUSE = 0.25  # seconds that the spray makes up for, after the window was busy


class Pan(Stroke):
    def move(self, pixel: Floats) -> None:
        self.context.pan(pixel - self.start)
        self.start = pixel


class PlacePoint(Drag):
    """Grabs the point under the mouse, or else adds one and grabs that."""

    def press(self, pixel: Floats) -> None:
        rows = self.context.rows_near(pixel, GRAB_RADIUS)
        self._missed = len(rows) == 0 and withholds(self.context.store, "adding")
        if self._missed:
            self.grab(self.context.to_data(pixel))
            return
        if len(rows) == 0:
            self.context.place(pixel[None])
        experiment, row = self.context.store.experiment, rows[0] if len(rows) else -1
        self._id = int(experiment.data.ids[row])
        # A new point may have snapped to a place beside the mouse, which still leads it.
        self.grab(positions(experiment)[row] if len(rows) else self.context.to_data(pixel))
        if len(rows):
            self.context.store.apply(self.context.store.chart_layer.pick_point, self._id)

    def carry_to(self, xy: Floats) -> None:
        if not self._missed:
            (place,) = self.context.snapped(xy[None])
            self.context.edit_points(point_edits.move_point, self._id, place)


class PlaceHandle(Drag):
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


class MoveGrip(Drag):
    """Drags something that the chart has put on the canvas."""

    def press(self, pixel: Floats) -> None:
        self._layer = self.context.store.chart_layer
        self._index = self.context.grip_near(pixel)
        self.grab(self._layer.grips[self._index])

    def carry_to(self, xy: Floats) -> None:
        assert self._layer.chart is not None
        self.context.store.apply(self._layer.chart.move_grip, self._index, xy)


class Select(Stroke):
    keeps = 0  # of the points that were selected

    def press(self, pixel: Floats) -> None:
        store, rows = self.context.store, self.context.rows_near(pixel, GRAB_RADIUS)
        kept = store.experiment.display.selected[: self.keeps]
        before, clicked = store.experiment, store.experiment.data.ids[rows[:1]].tolist()
        if clicked:
            store.apply(store.chart_layer.pick_point, *clicked)
        if store.experiment is before:  # the chart has no use for the click
            store.apply(edits.select, *kept, *clicked)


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
        self._then = monotonic()
        self._due = 1.0  # points
        self.move(pixel)

    def move(self, pixel: Floats) -> None:
        """The points that are due by the clock fall along the way that the hand has come."""
        store, now = self.context.store, monotonic()
        self._due += store.brush.rate * min(now - self._then, _LONGEST_PAUSE)
        self._then = now
        if not (count := int(self._due)):
            return
        self._due -= count
        centres, self.start = np.linspace(self.start, pixel, count + 1)[1:], pixel
        radii = store.brush.radius * store.look.scale * self._rng.random((count, 1)) ** 0.6
        angles = 2 * np.pi * self._rng.random(count)
        landings = centres + radii * np.column_stack([np.cos(angles), np.sin(angles)])
        area = self.context.frame().area
        if inside := [landing for landing in landings if area.contains(*landing)]:
            self.context.place(np.array(inside))


class _Sweep(Stroke):
    """Acts on every point that the brush passes over, however fast it moves."""

    def move(self, pixel: Floats) -> None:
        radius = self.context.store.brush.radius
        stops = 2 + int(3 * np.hypot(*(pixel - self.start)) / radius)
        path, self.start = np.linspace(self.start, pixel, stops), pixel
        rows = np.concatenate([self.context.rows_near(stop, radius) for stop in path])
        self.touch(self.context.store.experiment.data.ids[rows])

    def touch(self, ids: Ints) -> None:
        raise NotImplementedError


class Erase(_Sweep):
    def touch(self, ids: Ints) -> None:
        self.context.edit_points(point_edits.remove_points, ids)


class Relabel(_Sweep):
    def touch(self, ids: Ints) -> None:
        self.context.edit_points(point_edits.relabel, ids, self.context.store.brush.label)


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
        lambda experiment: experiment.data.learns_classes(experiment.task),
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
        "lasso",
        tr_later("Lasso"),
        "lasso",
        "O",
        tr_later(
            "Draw a loop around points ({ctrl} adds more). On a plane, drag them or use the arrows."
        ),
        Lasso,
        applies=lambda experiment: True,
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
TOOLS = {tool.name: tool for tool in (*_TOOLS, *TRUTH_TOOLS, *GUESS_TOOLS)}
