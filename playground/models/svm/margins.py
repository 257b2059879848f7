"""An SVM's margins and slack, on the plane.

A class's margin is the line beyond which y·f ≥ 1 in every machine that the class is part of. For
two classes those are the lines f = ±1. A point that falls short has slack, which is drawn as the
shortest way from it to its class's margin. With the linear kernel that way is ξ / ‖w‖ long.
"""

import numpy as np

from playground.core.arrays import Floats, batches
from playground.core.marks import Curve, Mark, View, segments
from playground.models.svm.fit import SVMFit
from playground.numerics.contours import level_lines
from playground.numerics.quadratic import ACCEPTABLE

_SAMPLES = 128 * 128


def margin_marks(fit: SVMFit, view: View, normals: Floats | None) -> list[Mark]:
    """`normals` has each machine's w, if the kernel is linear."""
    problem, classes, coarse = fit.problem, fit.classes, view.at_most(_SAMPLES)
    left, right, bottom, top = view.box
    xs, ys = np.linspace(left, right, coarse.width), np.linspace(bottom, top, coarse.height)
    leads = np.full((len(classes), len(ys), len(xs)), np.inf)  # each class's least y·f
    slack = np.zeros(len(problem))
    for machine, f in zip(fit.machines, fit.decision_grids(xs, ys), strict=True):
        pair, bias = machine.pair, machine.function.bias
        if np.ptp(machine.f) < 2 * ACCEPTABLE and abs(abs(bias) - 1) < ACCEPTABLE:
            # It gives the whole plane to one class, with f = ±1 but for the solver's tolerance.
            f = np.full_like(f, 2 * np.sign(bias))
        np.minimum(leads[pair.positive], f, out=leads[pair.positive])
        np.minimum(leads[pair.negative], -f, out=leads[pair.negative])
        slack[pair.rows] = np.maximum(slack[pair.rows], machine.slack)
    margins, ways = [], []
    for index, (group, lead) in enumerate(zip(classes.tolist(), leads, strict=True)):
        line = level_lines(xs, ys, lead, [1.0])
        starts = problem.inputs[(problem.targets == group) & (slack > ACCEPTABLE)]
        ends = np.full_like(starts, np.nan)
        if normals is not None:
            ends = _feet(starts, index, fit, normals)
        open_ = np.isnan(ends[:, 0])
        ends[open_] = _nearest_in_view(starts[open_], line, view)
        found = np.isfinite(ends).all(axis=1)
        margins.append(Curve("margin", line, group))
        ways.append(Curve("slack", segments(starts[found], ends[found]), group))
    return [*ways, *margins]


def _feet(points: Floats, own: int, fit: SVMFit, normals: Floats) -> Floats:
    """Straight along w to the furthest margin. NaN if that leaves another margin uncrossed."""
    signs = np.array([(m.pair.positive == own) - (m.pair.negative == own) for m in fit.machines])
    w = (signs[:, None] * normals)[signs != 0]
    b = (signs * [f.bias for f in fit.functions])[signs != 0]
    lengths = np.hypot(*w.T)
    lengths[lengths == 0] = np.nan
    distances = (1 - points @ w.T - b) / lengths
    furthest = distances.argmax(axis=1)
    feet = points + distances.max(axis=1)[:, None] * (w / lengths[:, None])[furthest]
    feet[(feet @ w.T + b < 1 - ACCEPTABLE).any(axis=1)] = np.nan
    return feet


def _nearest_in_view(points: Floats, line: Floats, view: View) -> Floats:
    """Each point's nearest place on a line. NaN where a nearer one might lie out of view."""
    corners = np.flatnonzero(~np.isnan(line[:, 0]))
    if not (len(points) and len(corners)):
        return np.full_like(points, np.nan)
    origin = line[corners[0]]  # so that no digits are lost far from (0, 0)
    known, nearest = line[corners] - origin, np.empty(len(points), int)
    squares = np.square(known).sum(axis=1)
    for rows in batches(len(points), len(known)):
        distances = (points[rows] - origin) @ (-2 * known.T)
        distances += squares
        nearest[rows] = corners[distances.argmin(axis=1)]
    # The nearest place may lie part of the way to the corner before or the corner after.
    corner = line[nearest]
    sides = line[np.array([nearest - 1, nearest + 1])] - corner
    sides[np.isnan(sides)] = 0
    along = ((points - corner) * sides).sum(axis=2) / (np.square(sides).sum(axis=2) + 1e-300)
    before, after = corner + along.clip(0, 1)[..., None] * sides
    back, on = np.hypot(*(before - points).T), np.hypot(*(after - points).T)
    low, high = np.reshape(view.box, (2, 2)).T
    sure = np.minimum(back, on) <= np.minimum(points - low, high - points).min(axis=1)
    return np.where(sure[:, None], np.where((back < on)[:, None], before, after), np.nan)
