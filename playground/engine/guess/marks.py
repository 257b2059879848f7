"""A fit by hand as marks: the curve with its squares, or the boundary with its sides."""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats
from playground.core.data.dataset import Role
from playground.core.marks import Curve, Dots, Field, Label, Mark, Regions, View, joined, segments
from playground.core.messages import tr
from playground.engine.evaluate import Report
from playground.engine.guess.handles import WeightHandles
from playground.engine.guess.judging import Judged, judge, predict, side_classes

_MOST_SQUARES = 2000
_FEW = 15  # squares. More have thinner outlines
_CELLS = 90_000  # of the shading
_DARKEST = 3  # overlapping squares
_INSET = 0.015  # of the view


@dataclass(frozen=True, eq=False)
class GuessPicture:
    judged: Judged
    marks: tuple[Mark, ...]
    grips: Floats  # the places of the handles
    handles: WeightHandles | None = None


@np.errstate(all="ignore")
def guess_picture(report: Report, view: View) -> GuessPicture | None:
    if (judged := judge(report)) is None:
        return None
    guess, no_grips = judged.guess, np.empty((0, 2))
    if "train" not in judged.scores:
        return GuessPicture(judged, (), no_grips)
    if guess.kind == "boundary":
        marks = *_boundary(judged, view), _errors(judged, view)
        return GuessPicture(judged, marks, np.array(guess.points))
    marks = *_squares(judged, view), *_curve(judged, view), _errors(judged, view)
    handles = WeightHandles.of(report) if guess.kind == "weights" else None
    if handles is None:
        return GuessPicture(judged, marks, no_grips)
    grips = handles.places(np.array(guess.weights))
    # A handle that has left the view waits at its edge.
    bottom, top = view.box[2:]
    grips[:, 1] = grips[:, 1].clip(bottom + _INSET * (top - bottom), top - _INSET * (top - bottom))
    return GuessPicture(judged, marks, grips, handles)


def _curve(judged: Judged, view: View) -> list[Mark]:
    guess, report = judged.guess, judged.report
    if guess.kind == "curve":
        knots = np.array(guess.points)
        edges = [min(view.box[0], knots[0, 0]), max(view.box[1], knots[-1, 0])]
        ends = knots[[0, -1]]
        beyond = segments(ends, np.column_stack([edges, ends[:, 1]]))
        return [Curve("guess", knots), Curve("guess", beyond, weight=0.35)]
    own = report.experiment.data.points[report.split.train, 0]
    x = np.union1d(view.xs, own if len(own) <= 200 else [])
    return [Curve("guess", np.column_stack([x, predict(guess, report, x[:, None])]))]


def _squares(judged: Judged, view: View) -> list[Mark]:
    """Each has a residual for one side, and is square on the screen."""
    train = judged.scores["train"]
    if len(train.rows) > _MOST_SQUARES:
        return []
    x, t = judged.report.experiment.data.points[train.rows].T
    y = train.predictions
    left, right, bottom, top = view.box
    across_per_up = ((right - left) / view.width) / ((top - bottom) / view.height)
    # They lie towards the middle, where there is room for them.
    far = x + np.where(x < (left + right) / 2, 1, -1) * np.abs(y - t) * across_per_up
    corners = np.array([(x, t), (x, y), (far, y), (far, t), (x, t)]).transpose(2, 0, 1)

    grid = view.at_most(_CELLS)
    columns = np.sort(grid.xs.searchsorted([x, far]), axis=0)
    rows = np.sort(grid.ys.searchsorted([t, y]), axis=0)
    steps = np.zeros((grid.height + 1, grid.width + 1), int)
    for up, across in np.ndindex(2, 2):
        np.add.at(steps, (rows[up], columns[across]), 1 if up == across else -1)
    cover = steps.cumsum(axis=0).cumsum(axis=1)[:-1, :-1]
    shade = np.minimum(cover, _DARKEST) / _DARKEST
    weight = max(0.25, min(1.0, _FEW / len(x)) ** 0.7)
    return [Field("squares", shade, view.box), Curve("squares", joined(corners), weight=weight)]


def _boundary(judged: Judged, view: View) -> list[Mark]:
    guess, experiment = judged.guess, judged.report.experiment
    data = experiment.data
    low, size = np.array(view.box[::2]), np.ptp(np.reshape(view.box, (2, 2)), axis=1)
    # In shares of the view, the line is drawn from its point nearest the middle.
    first, second = (np.array(guess.points) - low) / size
    along = (second - first) / np.hypot(*(second - first))
    middle = first + along * (along @ (0.5 - first))
    line = low + size * (middle + np.outer([-1, 1], along))
    marks: list[Mark] = [
        Regions("guess-sides", side_classes(guess, view.xs, view.ys[:, None]), view.box),
        Curve("guess", line),
    ]
    for name, score in judged.scores.items():
        wrong = score.rows[(score.losses > 0) & (data.roles[score.rows] != Role.FRESH)]
        if name != "test":
            marks.append(Dots("guess-mistake", data.points[wrong]))
        elif not experiment.display.hide_test:
            marks.append(Dots("guess-test-mistake", data.points[wrong]))
    return marks


def _errors(judged: Judged, view: View) -> Label:
    """They stand on the picture too, which is all that an audience or a page has."""
    errors = {role: line.value for role, line in judged.headlines().items()}
    if "test" in judged.scores:
        text = tr("You: train {train} · test {test}", **errors)
    else:
        text = tr("You: train {train}", train=errors["train"])
    left, right, bottom, top = view.box
    corner = right - _INSET * (right - left), top - _INSET * (top - bottom)
    return Label("guess", np.array(corner), text, (1, 0))
