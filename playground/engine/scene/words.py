"""A figure in words, for a screen reader. They come from its marks, so they give nothing away."""

from collections.abc import Iterator

import numpy as np

from playground.core.dates import date_text
from playground.core.marks import Axis, Curve, Dots, Figure, Key, Label
from playground.core.messages import tr, trn
from playground.core.text import listed, number
from playground.engine.experiment import Experiment

_MOST_LABELS = 30


def canvas_in_words(experiment: Experiment, figure: Figure) -> str:
    dots = (mark for mark in figure.marks if isinstance(mark, Dots))
    text = trn(
        "{model} on {data}, with {count:,} training point on show.",
        "{model} on {data}, with {count:,} training points on show.",
        sum(len(mark.xy) for mark in dots if mark.role == "train"),
        model=tr(experiment.model.title),
        data=experiment.data.name,
    )
    return f"{text} {in_words(figure)}"


def in_words(figure: Figure) -> str:
    return " ".join(_sentences(figure))


def _sentences(figure: Figure) -> Iterator[str]:
    if figure.title:
        yield " ".join(figure.title.split()).rstrip(".") + "."
    has_axes = figure.framed and figure.x.label and figure.y.label
    if has_axes:
        yield tr("It plots {y} against {x}.", y=figure.y.label, x=figure.x.label)
    keys = [key for key in figure.legend if not key.off]
    if keys:
        yield tr("It shows: {things}.", things=listed(key.text for key in keys))
    # With a second scale, a curve's heights may not be its values.
    if has_axes and figure.right is None and figure.y.ticks is None:
        yield from filter(None, (_extremes(figure, key) for key in keys if key.line))
    labels = [mark.text for mark in figure.marks if isinstance(mark, Label) and mark.text]
    if labels := labels or [text for _, text in figure.x.ticks or () if not has_axes]:
        yield tr("Its labels read: {labels}.", labels=listed(labels, _MOST_LABELS))


def _extremes(figure: Figure, key: Key) -> str:
    """Nothing, unless the key stands for one curve that runs from left to right."""
    curves = [m for m in figure.marks if isinstance(m, Curve) and m.role == key.role]
    curves = [curve for curve in curves if curve.group == key.group]
    if len(curves) != 1 or not np.all(np.diff(curves[0].xy[:, 0]) >= 0):
        return ""
    x, y = curves[0].xy.T
    shown = np.isfinite(y) & (figure.x.low <= x) & (x <= figure.x.high)
    x, y = x[shown], y[shown]
    if len(np.unique(x)) < 3:  # a mere guide line
        return ""
    return tr(
        "{name}: lowest {low} near {low_at}, highest {high} near {high_at}.",
        name=key.text,
        low=_value(figure.y, y.min()),
        low_at=_value(figure.x, x[y.argmin()]),
        high=_value(figure.y, y.max()),
        high_at=_value(figure.x, x[y.argmax()]),
    )


def _value(axis: Axis, place: float) -> str:
    if axis.ticks:
        return min(axis.ticks, key=lambda tick: abs(tick[0] - place))[1]
    return date_text(place, axis.high - axis.low) if axis.dates else number(place, 3)
