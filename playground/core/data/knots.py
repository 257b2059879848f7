"""A sketched curve: a smooth line through a few knots, which never overshoots them."""

import numpy as np

from playground.core.arrays import Floats

MAX_KNOTS = 200
LEAST_GAP = 0.004  # between two knots, as a share of the curve's width

_SAMPLES = 401
_PEN_GAP = 0.015
_PEN_KNOTS = 20
_JOIN = 0.06  # the share of the width over which a stroke blends into the old curve


def through(knots: Floats, x: Floats) -> Floats:
    """Fritsch and Carlson's monotone cubic (PCHIP). It is level beyond the outer knots."""
    xs, ys = knots.T
    if len(knots) < 3:
        return np.interp(x, xs, ys)
    widths = np.diff(xs)
    chords = np.diff(ys) / widths
    slopes = _slopes(widths, chords)
    piece = np.clip(xs.searchsorted(x) - 1, 0, len(widths) - 1)
    u = np.clip((x - xs[piece]) / widths[piece], 0, 1)
    chord = chords[piece]
    bow = (1 - u) * (slopes[piece] - chord) - u * (slopes[piece + 1] - chord)
    return ys[piece] + widths[piece] * u * (chord + (1 - u) * bow)


def _slopes(widths: Floats, chords: Floats) -> Floats:
    """A weighted harmonic mean of the chords on both sides, and 0 where the curve turns."""
    before = 2 * widths[1:] + widths[:-1]
    after = widths[1:] + 2 * widths[:-1]
    product = chords[:-1] * chords[1:]
    mixed = np.where(product > 0, before * chords[1:] + after * chords[:-1], np.inf)
    first = _end_slope(widths, chords)
    last = _end_slope(widths[::-1], chords[::-1])
    return np.concatenate([[first], (before + after) * product / mixed, [last]])


def _end_slope(widths: Floats, chords: Floats) -> float:
    slope = chords[0] + (chords[0] - chords[1]) * widths[0] / (widths[0] + widths[1])
    return float(np.clip(slope, min(0, 3 * chords[0]), max(0, 3 * chords[0])))


def fitted(x: Floats, y: Floats, tolerance: float, gap: float, fewest: int, most: int) -> Floats:
    """Knots among these points. Each new one goes where the curve so far is furthest off."""
    points = np.column_stack([x, y])
    chosen = np.linspace(0, len(x) - 1, fewest).round().astype(int)
    while len(chosen) < most:
        free = np.abs(x[:, None] - x[chosen]).min(axis=1) >= gap
        errors = np.abs(through(points[chosen], x) - y) * free
        if errors.max() <= tolerance:
            break
        chosen = np.union1d(chosen, [errors.argmax()])
    return points[chosen]


def _thinned(knots: Floats, x: Floats, y: Floats, tolerance: float) -> Floats:
    """Without the inner knots that later ones made needless."""
    allowed = np.maximum(np.abs(through(knots, x) - y), tolerance)
    for index in range(len(knots) - 2, 0, -1):
        fewer = np.delete(knots, index, axis=0)
        if np.all(np.abs(through(fewer, x) - y) <= allowed):
            knots = fewer
    return knots


def redrawn(old: Floats, stroke: Floats, span: tuple[float, float], tolerance: float) -> Floats:
    """The knots after a pen stroke, which replaces the curve over the x that it covers."""
    width = span[1] - span[0]
    new = _of_stroke(stroke, span, tolerance)
    left = new[0, 0] - _JOIN * width
    right = new[-1, 0] + _JOIN * width
    before = old[old[:, 0] < left - _PEN_GAP * width]
    after = old[old[:, 0] > right + _PEN_GAP * width]

    def anchor(x: float, beyond: Floats) -> Floats:
        """It holds the old curve in place beyond the stroke."""
        at = np.array([x])
        return np.column_stack([at, through(old, at)]) if len(beyond) else beyond

    return np.vstack([before, anchor(left, before), new, anchor(right, after), after])


def _of_stroke(stroke: Floats, span: tuple[float, float], tolerance: float) -> Floats:
    """Where the pen turns back, only its first pass counts."""
    gap = _PEN_GAP * (span[1] - span[0])
    direction = 1 if stroke[:, 0].argmax() >= stroke[:, 0].argmin() else -1
    start = (direction * stroke[:, 0]).argmin()
    ahead = np.maximum.accumulate(direction * stroke[start:, 0])
    xs, ys = stroke[start:][np.diff(ahead, prepend=-np.inf) > 0][::direction].T
    low, high = np.clip([xs[0], xs[-1]], *span)
    if high - low < gap:
        return np.array([[(low + high) / 2, np.interp((low + high) / 2, xs, ys)]])
    x = np.linspace(low, high, _SAMPLES)
    # A running mean steadies the hand. It narrows towards the ends, which so stay in place.
    index = np.arange(_SAMPLES)
    half = np.minimum(np.minimum(index, index[::-1]), int(0.6 * gap / (x[1] - x[0])))
    sums = np.concatenate([[0], np.interp(x, xs, ys).cumsum()])
    y = (sums[index + half + 1] - sums[index - half]) / (2 * half + 1)
    return _thinned(fitted(x, y, tolerance, gap, 2, _PEN_KNOTS), x, y, tolerance)
