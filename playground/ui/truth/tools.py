"""The canvas's tools for drawing a truth."""

import numpy as np

from playground.core.arrays import Floats
from playground.core.messages import tr_later
from playground.core.task import Task
from playground.engine import edits
from playground.engine.experiment import Experiment
from playground.ui.canvas.strokes import GRAB_RADIUS, Drag, Stroke, Tool

_LEAST_STROKE = 4.0  # pixels across, below which the pen has only been tapped
_DAB_SPACING = 0.5  # in radii of the brush
_FIRST_LABEL_NOISE = 0.15


def with_first_noise(experiment: Experiment) -> Experiment:
    """Classes are often painted apart. Without wrong labels, there would be nothing to overfit."""
    if experiment.task is not Task.CLASSIFICATION:
        return experiment
    return edits.set_recipe(experiment, "label_noise", _FIRST_LABEL_NOISE)


class Sketch(Drag):
    """Grabs a handle of the true curve, or else draws the curve."""

    def press(self, pixel: Floats) -> None:
        context = self.context
        self._before = self._drawn = context.store.experiment
        self._pixels = [pixel]
        knots = edits.truth_knots(self._before)
        distances = np.hypot(*(context.frame().to_pixels(knots) - pixel).T)
        reach = GRAB_RADIUS * context.store.look.scale
        self._knot = int(distances.argmin()) if (distances <= reach).any() else None
        if self._knot is not None:
            self.grab(knots[self._knot])

    def move(self, pixel: Floats) -> None:
        if self._knot is not None:
            super().move(pixel)
            return
        self._pixels.append(pixel)
        if np.ptp(self._pixels, axis=0)[0] >= _LEAST_STROKE:
            self.carry_to(self.context.to_data(np.array(self._pixels)))

    def carry_to(self, xy: Floats) -> None:
        """Each move starts again from the curve as it was, so that no rounding builds up."""
        store = self.context.store
        if store.experiment is not self._drawn:  # a key has made another edit meanwhile
            self._before = store.experiment
        if (knot := self._knot) is None:
            store.apply(lambda _: edits.sketch_truth(self._before, xy))
        else:
            store.apply(lambda _: edits.move_knot(self._before, knot, xy))
        self._drawn = store.experiment


class _Dabs(Stroke):
    """Acts at even steps along the hand's path, however fast it moves."""

    def press(self, pixel: Floats) -> None:
        self._act(pixel[None])

    @property
    def _radius(self) -> float:
        store = self.context.store
        return store.brush.radius * store.look.scale

    def move(self, pixel: Floats) -> None:
        way, step = pixel - self.start, _DAB_SPACING * self._radius
        length = np.hypot(*way)
        if count := int(length / step):
            stops = self.start + np.outer(np.arange(1, count + 1), way * step / length)
            self.start = stops[-1]
            self._act(stops)

    def _act(self, pixels: Floats) -> None:
        frame = self.context.frame()
        inside = [frame.area.contains(*pixel) for pixel in pixels]
        if any(inside):
            # The axes may differ in scale. The dab then covers as much as the brush does.
            radius = self._radius / np.sqrt(np.abs(np.prod(frame.stretch)))
            self.dab(frame.to_data(pixels[inside]), float(radius))

    def dab(self, xy: Floats, radius: float) -> None:
        raise NotImplementedError


class Paint(_Dabs):
    def dab(self, xy: Floats, radius: float) -> None:
        store = self.context.store
        label = store.brush.label if store.experiment.task is Task.CLASSIFICATION else 0
        is_first = store.experiment.data.recipe is None
        dabs = [(x, y, radius, label) for x, y in xy.tolist()]
        if store.apply(edits.paint_truth, dabs) and is_first:
            store.apply(with_first_noise)


class Unpaint(_Dabs):
    def dab(self, xy: Floats, radius: float) -> None:
        def erase(experiment: Experiment) -> Experiment:
            for place in xy:
                experiment = edits.erase_truth(experiment, place, radius)
            return experiment

        self.context.store.apply(erase)


def _has_paint(experiment: Experiment) -> bool:
    recipe = experiment.data.recipe
    return recipe is not None and not (recipe.is_curve or recipe.is_empty)


def _takes_paint(experiment: Experiment) -> bool:
    return experiment.data.is_plane and experiment.task is not Task.REGRESSION


SKETCH = Tool(
    "sketch",
    tr_later("Sketch"),
    "draw",
    "D",
    tr_later("Drag across to draw the true curve, or drag one of its handles to reshape it."),
    Sketch,
    applies=lambda now: now.data.is_plane and now.task is Task.REGRESSION,
)
PAINT = Tool(
    "paint",
    tr_later("Paint"),
    "format-paint",
    "B",
    tr_later("Paint where the points come from. More paint gives more of them."),
    Paint,
    round_brush=True,
    applies=_takes_paint,
)
UNPAINT = Tool(
    "unpaint",
    tr_later("Erase paint"),
    "eraser-variant",
    "Shift+B",
    tr_later("Sweep over paint to erase it."),
    Unpaint,
    round_brush=True,
    applies=lambda now: _takes_paint(now) and _has_paint(now),
)
TRUTH_TOOLS = SKETCH, PAINT, UNPAINT
