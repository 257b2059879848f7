"""Which panes of a comparison are on show, and where: the same on screen and on paper."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.core.marks import Box, Figure, Key
from playground.engine.experiment import Experiment
from playground.engine.scene.framing import aspect

# A grid with a short last row, or with very narrow panes, must make them this much larger.
_WORTH_A_FLAW = 1.35


def halves_of(experiment: Experiment) -> int:
    """How many panes show each fit: two if training and test points stand apart."""
    return len(experiment.panes()) // (1 + len(experiment.task_pins))


def on_show(experiment: Experiment, repeats: bool = False) -> list[int]:
    """Indices into `panes()`, in reading order. The live pane stands in for an equal pin."""
    halves = halves_of(experiment)
    fits = [pane.fit_key() for pane in experiment.panes()[::halves]]
    order = list(range(1, len(fits)))
    if repeats or fits[0] not in fits[1:]:
        order.insert(experiment.live_place, 0)
    if not repeats:
        order = list(dict.fromkeys(fits.index(fits[index]) for index in order))
    return [index * halves + half for index in order for half in range(halves)]


def grid(
    count: int, halves: int, width: float, height: float, header: float
) -> list[tuple[float, float, float, float]]:
    """Each pane's left, top, width and height. They are equal, because they share one view."""

    def merit(columns: int) -> float:
        across, down = width / columns, height / -(-count // columns) - header
        flawed = count % columns or down > 1.4 * across
        return min(across, 1.2 * down) / (_WORTH_A_FLAW if flawed else 1)

    fits = count // halves
    columns = max(range(1, count + 1) if halves == 1 else (halves, fits), key=merit)
    across, down = width / columns, height / -(-count // columns)
    cells = []
    for index in range(count):
        row, column = divmod(index, columns)
        if columns != halves > 1:  # a fit's test points stand under its training points
            column, row = divmod(index, halves)
        spare = max(0, (row + 1) * columns - count)  # a short row is centred
        cells.append(((column + spare / 2) * across, row * down, across, down))
    return cells


def around(boxes: Sequence[Box]) -> Box:
    left, _, bottom, _ = np.min(boxes, axis=0).tolist()
    _, right, _, top = np.max(boxes, axis=0).tolist()
    return left, right, bottom, top


def shared_legend(figures: Sequence[Figure]) -> Figure:
    """A figure with every entry of these, once. An entry is off only if it is off in all."""
    found: dict[Key, Key] = {}
    for key in (key for figure in figures for key in figure.legend):
        on = replace(key, off=False)
        found[on] = on if found.get(on) == on else key
    points = "train", "test"
    keys = sorted(found.values(), key=lambda key: (key.group is None, key.layer not in points))
    styles = {role: style for figure in figures for role, style in figure.styles.items()}
    return replace(figures[0], marks=(), legend=tuple(keys), styles=styles)


def shared_aspect(experiment: Experiment) -> float | None:
    """If any pane's model measures distances, its circles stay round."""
    return next(filter(None, map(aspect, experiment.panes())), None)
