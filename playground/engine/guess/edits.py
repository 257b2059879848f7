"""Starting, changing and ending a fit by hand."""

from dataclasses import replace
from typing import Any

import numpy as np

from playground.core.arrays import Floats
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.engine import edits
from playground.engine.experiment import Experiment
from playground.engine.guess import rules
from playground.engine.guess.judging import side_classes
from playground.engine.guess.state import MOST_KNOTS, Guess
from playground.engine.training import Split
from playground.models import model_named

SURFACE = "error-surface"  # the chart's name
_LINE_MODEL = "polynomial"


def _training_points(experiment: Experiment) -> Floats:
    rows = Split.of(experiment).train
    if len(rows) == 0:
        raise PlaygroundError(tr("Place some training points first, and then fit them by hand."))
    return experiment.data.points[rows]


def _begin(experiment: Experiment, guess: Guess) -> Experiment:
    shown = edits.show_layer(edits.set_display(experiment, cell=None), "guess", True)
    return replace(shown, guess=guess)


def _change(experiment: Experiment, **changes: Any) -> Experiment:
    guess = rules.active_guess(experiment)
    return experiment if guess is None else replace(experiment, guess=replace(guess, **changes))


def start(experiment: Experiment) -> Experiment:
    """Whatever is most like the model: a boundary, its own weights, or else a line."""
    if rules.takes_boundary(experiment):
        return start_boundary(experiment)
    return start_weights(experiment) if rules.weight_count(experiment) else start_line(experiment)


def start_weights(experiment: Experiment) -> Experiment:
    """From a level line through the mean, which gives nothing away."""
    weights = np.zeros(rules.weight_count(experiment))
    weights[0] = _training_points(experiment)[:, 1].mean()
    if len(weights) == 2:
        experiment = edits.set_display(experiment, chart=SURFACE)
    return set_weights(experiment, weights)


def is_line(experiment: Experiment) -> bool:
    return experiment.model.name == _LINE_MODEL and rules.weight_count(experiment) == 2


def start_line(experiment: Experiment) -> Experiment:
    """The model becomes the least-squares line, so that like is compared with like."""
    chosen = edits.choose_model(experiment, model_named(_LINE_MODEL))
    return start_weights(edits.with_settings(chosen, {"degree": 1, "lam": 0.0}))


def set_weights(experiment: Experiment, weights: Floats) -> Experiment:
    return _begin(experiment, Guess("weights", experiment.model.name, tuple(weights.tolist())))


def start_boundary(experiment: Experiment) -> Experiment:
    """From a level line through the middle of the points."""
    points = _training_points(experiment)
    classes = rules.training_classes(experiment)
    if len(classes) != 2:
        text = tr("One line parts two classes, and these points have {count}.", count=len(classes))
        raise PlaygroundError(text)
    x, y = ((points.min(axis=0) + points.max(axis=0)) / 2).tolist()
    reach = float(np.ptp(points[:, 0])) / 4 or max(abs(x), 1) / 4
    ends = (x - reach, y), (x + reach, y)
    guess = Guess("boundary", points=ends, sides=(classes[0], classes[1]))
    return _with_better_sides(_begin(experiment, guess))


def set_boundary(experiment: Experiment, ends: Floats) -> Experiment:
    first, second = map(tuple, ends.tolist())
    return experiment if first == second else _change(experiment, points=(first, second))


def new_boundary(experiment: Experiment, ends: Floats) -> Experiment:
    return _with_better_sides(set_boundary(experiment, ends))


def swap_sides(experiment: Experiment) -> Experiment:
    guess = experiment.guess
    return _change(experiment, sides=guess.sides[::-1]) if guess else experiment


def _with_better_sides(experiment: Experiment) -> Experiment:
    """The classes go on the sides where they make fewer training mistakes."""
    guess, rows, data = experiment.guess, Split.of(experiment).train, experiment.data
    assert guess is not None
    wrong = side_classes(guess, *data.points[rows].T) != data.labels[rows]
    return swap_sides(experiment) if 2 * wrong.sum() > len(rows) else experiment


def start_curve(experiment: Experiment) -> Experiment:
    _training_points(experiment)
    return _begin(stop(experiment), Guess("curve"))


def draw_curve(experiment: Experiment, start: Floats, end: Floats) -> Experiment:
    """A piece of a pen stroke replaces the curve over the x that it spans."""
    guess = rules.active_guess(experiment)
    if guess is None:
        return experiment
    low, high = sorted([start[0], end[0]])
    heights = {x: y for x, y in guess.points if not low <= x <= high}
    heights |= dict([start.tolist(), end.tolist()])
    if len(heights) > MOST_KNOTS:
        raise PlaygroundError(tr("The curve has as much detail as it can hold."))
    return _change(experiment, points=tuple(sorted(heights.items())), revealed=False)


def reveal(experiment: Experiment) -> Experiment:
    return _change(experiment, revealed=True)


def stop(experiment: Experiment) -> Experiment:
    if experiment.display.chart == SURFACE:
        experiment = edits.set_display(experiment, chart="")
    return replace(experiment, guess=None)
