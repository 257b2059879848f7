"""The canvas's tools for fitting by hand."""

from functools import partial

import numpy as np

from playground.core.arrays import Floats
from playground.core.messages import tr_later
from playground.engine.experiment import Experiment
from playground.engine.guess import edits
from playground.engine.guess.marks import GuessPicture
from playground.engine.guess.rules import active_guess
from playground.ui.canvas.strokes import GRAB_RADIUS, HANDLE_RADIUS, Drag, Stroke, Tool


class _GripDrag(Drag):
    """Takes hold of the handle under the mouse, if there is one."""

    def press(self, pixel: Floats) -> None:
        context, pictures = self.context, self.context.store.pictures
        self._guess = context.store.experiment.guess
        self._shown: GuessPicture | None = None
        if context.index < len(pictures):
            self._shown = pictures[context.index].guess
        grips = self._shown.grips if self._shown else np.empty((0, 2))
        gaps = np.hypot(*(context.frame().to_pixels(grips) - pixel).T)
        near = gaps.min(initial=np.inf) <= HANDLE_RADIUS * context.store.look.scale
        self._index = int(gaps.argmin()) if near else None
        self._from = context.to_data(pixel) if self._index is None else grips[self._index]
        self.grab(self._from)


class DragWeights(_GripDrag):
    """A handle bends the curve. From anywhere else, the whole curve goes up or down."""

    def carry_to(self, xy: Floats) -> None:
        assert self._guess is not None
        weights = np.array(self._guess.weights)
        handles = self._shown.handles if self._shown else None
        if handles is None or handles.basis.shape[1] != len(weights):
            return  # the model's basis has yet to be worked out
        if self._index is None:
            weights[0] += xy[1] - self._from[1]
        else:
            weights = handles.dragged(weights, self._index, xy[1])
        self.context.store.apply(edits.set_weights, weights)


class DragBoundary(_GripDrag):
    """A handle turns the line, and the line itself slides. Elsewhere, a drag draws a new one."""

    def press(self, pixel: Floats) -> None:
        super().press(pixel)
        assert self._guess is not None
        self._ends = np.array(self._guess.points)
        first, second = self.context.frame().to_pixels(self._ends) - pixel
        area = abs(first[0] * second[1] - first[1] * second[0])
        reach = GRAB_RADIUS * self.context.store.look.scale
        self._on_line = area <= reach * np.hypot(*(second - first))

    def carry_to(self, xy: Floats) -> None:
        apply, ends = self.context.store.apply, self._ends.copy()
        if self._index is not None:
            ends[self._index] = xy
            apply(edits.set_boundary, ends)
        elif self._on_line:
            apply(edits.set_boundary, ends + xy - self._from)
        else:
            apply(edits.new_boundary, np.array([self._from, xy]))


class DrawCurve(Stroke):
    def press(self, pixel: Floats) -> None:
        self._last = self.context.to_data(pixel)
        self.move(pixel)

    def move(self, pixel: Floats) -> None:
        here = self.context.to_data(pixel)
        self.context.store.apply(edits.draw_curve, self._last, here)
        self._last = here


def _is_of_kind(kind: str, experiment: Experiment) -> bool:
    guess = active_guess(experiment)
    return guess is not None and guess.kind == kind


def _tool(kind: str, title: str, icon: str, hint: str, stroke: type[Stroke]) -> Tool:
    """It has no key of its own: the command that starts such a guess chooses it."""
    return Tool(f"guess-{kind}", title, icon, "", hint, stroke, applies=partial(_is_of_kind, kind))


TOOL_FOR = {
    "weights": _tool(
        "weights",
        tr_later("Drag your fit"),
        "gesture-tap",
        tr_later("Drag the round handles to make the squares' total area as small as you can."),
        DragWeights,
    ),
    "boundary": _tool(
        "boundary",
        tr_later("Drag your line"),
        "gesture-tap",
        tr_later("Drag the line or its handles to part the classes. Drag elsewhere for a new one."),
        DragBoundary,
    ),
    "curve": _tool(
        "curve",
        tr_later("Draw your curve"),
        "draw",
        tr_later("Draw a curve through the points. Draw over a part to change it."),
        DrawCurve,
    ),
}
GUESS_TOOLS: tuple[Tool, ...] = tuple(TOOL_FOR.values())
