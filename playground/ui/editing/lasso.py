"""Selecting a group of points with a loop, showing it, and dragging it."""

from collections.abc import Iterator, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.arrays import Floats, Ints
from playground.core.marks import Curve, Dots, Mark, outline
from playground.engine.edits import point_edits
from playground.ui.canvas.strokes import GRAB_RADIUS, SLIP, Drag, Stroke, ToolContext
from playground.ui.state.store import Store

_MARGIN = 14  # pixels between a group and the box around it
_CROWD, _CELL = 1000, 10  # past so many points, a square of so many pixels gets one ring
_MOST_CELLS = 1000  # across any screen


def crossings(start: Floats, end: Floats, xy: Floats) -> Ints:
    """1 for each point that an edge passes on its right going up, and −1 going down.

    Summed over a closed loop this is the winding number, which is 0 outside.
    """
    x, y = (xy - start).T
    side = (end[0] - start[0]) * y - (end[1] - start[1]) * x
    up = (start[1] <= xy[:, 1]) & (xy[:, 1] < end[1]) & (side > 0)
    down = (end[1] <= xy[:, 1]) & (xy[:, 1] < start[1]) & (side < 0)
    return up.astype(int) - down


class Lasso(Stroke):
    """A click selects one point, or none. A loop selects what it holds, while it is drawn."""

    carries = True  # so that the keys can draw it too
    adds = False

    def press(self, pixel: Floats) -> None:
        context, store = self.context, self.context.store
        rows, self._xy = context.editable()
        ids = store.experiment.data.ids
        self._ids = ids[rows]
        self._kept = store.selection if self.adds else ids[:0]
        self._loop = [context.to_data(pixel)]
        self._windings = np.zeros(len(rows), int)
        store.select(np.append(self._kept, ids[context.rows_near(pixel, GRAB_RADIUS)[:1]]))

    def move(self, pixel: Floats) -> None:
        if len(self._loop) == 1 and np.hypot(*(pixel - self.start)) < SLIP:
            return
        # Past the plot's edge it goes on, so that points at the edge can be ringed.
        here = self.context.frame().to_data(pixel)
        self._windings += crossings(self._loop[-1], here, self._xy)
        self._loop.append(here)
        inside = self._windings + crossings(here, self._loop[0], self._xy) != 0
        self.context.store.select(np.append(self._kept, self._ids[inside]))

    def trail(self) -> Sequence[Mark]:
        return [Curve("marker", np.array([*self._loop, self._loop[0]]))]


class AddingLasso(Lasso):
    adds = True


class MoveGroup(Drag):
    def press(self, pixel: Floats) -> None:
        store = self.context.store
        data = store.experiment.data
        self._ids = store.selection
        self._places = data.points[data.ids.searchsorted(self._ids)]
        self._held = self.context.to_data(pixel)
        self.grab(self._held)

    def carry_to(self, xy: Floats) -> None:
        places = self.context.snapped(self._places + xy - self._held)
        self.context.edit_points(point_edits.move_points, self._ids, places)


def box_around(pixels: Floats, store: Store) -> QRectF:
    if not len(pixels):
        return QRectF()
    margin = _MARGIN * store.look.scale
    x, y = pixels.T  # ten times quicker than along the first axis
    box = QRectF(QPointF(x.min(), y.min()), QPointF(x.max(), y.max()))
    return box.adjusted(-margin, -margin, margin, margin)


def can_move(store: Store) -> bool:
    """A place on a map follows from the inputs, so nothing can be moved there."""
    return store.brush.tool == "lasso" and store.experiment.data.is_plane


def grabs_group(context: ToolContext, pixel: Floats) -> bool:
    if not can_move(context.store):
        return False
    return box_around(context.frame().to_pixels(context.selected()), context.store).contains(*pixel)


def selection_marks(context: ToolContext, boxed: bool) -> Iterator[Mark]:
    """A ring on each selected point, and the box by which they are dragged."""
    if not len(xy := context.selected()):
        return
    frame = context.frame()
    pixels = frame.to_pixels(xy)
    if len(xy) > _CROWD:
        squares = np.floor(pixels / _CELL).clip(-1, _MOST_CELLS - 2) @ (1, _MOST_CELLS)
        squares = squares.astype(int) - int(squares.min())
        last = np.full(squares.max() + 1, -1)
        last[squares] = np.arange(len(xy))
        xy = xy[last[last >= 0]]
    yield Dots("selected", xy, sizes=np.full(len(xy), 0.6 if len(xy) < _CROWD / 4 else 0.4))
    if boxed and can_move(context.store):
        box = box_around(pixels, context.store)
        yield Curve(
            "brush", frame.to_data(outline((box.left(), box.right(), box.bottom(), box.top())))
        )
