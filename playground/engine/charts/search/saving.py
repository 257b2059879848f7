"""What a k-d tree saves: the share of the distances that it computes, as dimensions are added."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Floats, Ints, stable_order
from playground.core.errors import NeedsPoints
from playground.core.marks import Axis, Curve, Dots, Figure, Key
from playground.core.messages import tr, tr_later
from playground.core.progress import checkpoint, part
from playground.core.styles import DotStyle, LineStyle, MarkStyle
from playground.core.text import percent
from playground.engine.charts import parts
from playground.engine.charts.base import Chart, Plot
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment
from playground.engine.training import Split, learn
from playground.kernels import Linear
from playground.models.knn import KNN
from playground.models.knn.fit import KNNFit
from playground.models.knn.kd_tree import Cell, build, search
from playground.models.knn.kernel_fit import simplest

_DIMENSIONS = 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64
_MOST_NUMBERS = 2_000_000  # rows × dimensions. A larger table is sampled
# Each dimension gets queries until they have taken so many steps, within these limits.
_STEPS, _FEWEST_QUERIES, _MOST_QUERIES = 2000, 6, 40
_STYLES = {
    "own": MarkStyle(line=LineStyle("accent", 2.6), dots=DotStyle("accent", 7)),
    "padded": MarkStyle(line=LineStyle("accent", 2.2, dashes=(2, 1.5))),
    "brute": MarkStyle(line=LineStyle("warning", 2.0)),
}


def searches_points(experiment: Experiment) -> bool:
    """Whether the model is k-NN by a distance between rows of numbers."""
    model = experiment.model
    plain = isinstance(model, KNN) and simplest(model.kernel) == Linear()
    return plain and experiment.data.objects is None


def tree_over(points: Floats) -> Cell:
    """Its leaves grow with the number of points, so that they stay large enough to be seen."""
    low, high = points.min(axis=0), points.max(axis=0)
    margin = 0.03 * (high - low)
    leaf_size = max(2, math.isqrt(len(points)) // 2)
    return build(points, np.arange(len(points)), low - margin, high + margin, leaf_size)


def share_computed(points: Floats, k: int, p: float) -> float:
    """The share of the other points that a search from one of the first rows measures."""
    root = tree_over(points)
    counts, taken = [], 0
    for x in points[:_MOST_QUERIES]:
        checkpoint()
        steps = list(search(points, root, x, min(k + 1, len(points)), p))  # it finds itself too
        counts.append(steps[-1].computed - 1)
        taken += len(steps)
        saves_nothing = min(counts) == len(points) - 1
        if len(counts) >= _FEWEST_QUERIES and (taken > _STEPS or saves_nothing):
            break
    return float(np.mean(counts)) / (len(points) - 1)


@dataclass(frozen=True, eq=False)
class Saving:
    dimensions: Ints
    shares: Floats  # NaN until measured
    own: int  # how many inputs the data has. Further dimensions are noise
    count: int  # of the points searched
    total: int  # of the training points


class SavingChart(Chart[Saving]):
    name = "kd-dimensions"
    title = tr_later("k-d tree against dimensions")

    def applies(self, experiment: Experiment) -> bool:
        return searches_points(experiment)

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[Saving]:
        data, model = question.data, question.model
        assert isinstance(model, KNN)
        pool = Split.of(question).train
        own = len(data.input_columns(question.task))
        dimensions = np.union1d(_DIMENSIONS, [own, *(2**n for n in range(own.bit_length()))])
        rows = pool[stable_order(data.ids[pool], question.seed)]
        rows = rows[: max(_MOST_NUMBERS // dimensions[-1], 2 * model.k)]
        learned = learn(question, rows)
        fit = learned.run.at(0)
        assert isinstance(fit, KNNFit)
        if len(rows) < 2:
            raise NeedsPoints(tr("A search needs at least two training points."))
        spreads = fit.points.std(axis=0)
        rng = np.random.default_rng(question.seed)
        noise = rng.normal(0, np.sqrt(np.mean(spreads**2)), (len(rows), dimensions[-1] - own))
        # Widest first, since a picture's first pixels are blank.
        points = np.hstack([fit.points[:, np.argsort(-spreads, kind="stable")], noise])
        shares = np.full(len(dimensions), np.nan)
        for index, width in enumerate(dimensions):
            with part(index, len(dimensions)):
                shares[index] = share_computed(points[:, :width].copy(), fit.k, fit.p)
            yield Saving(dimensions, shares.copy(), own, len(rows), len(pool))

    def plot(self, answer: Saving, experiment: Experiment) -> Plot:
        ds, own = answer.dimensions, answer.own
        ticks = tuple((float(2**n), str(2**n)) for n in range(int(ds[-1]).bit_length()))
        across = replace(parts.spanning(tr("dimensions"), 1, float(ds[-1]), log=True), ticks=ticks)
        up = Axis(tr("distances (% of {count:,})", count=answer.count), -2, 106)
        xy = np.column_stack([ds, 100 * answer.shares])
        marks = (
            Curve("brute", np.array([[across.low, 100], [across.high, 100]])),
            Curve("padded", xy[ds >= own]),
            Curve("own", xy[ds <= own]),
            Dots("own", xy[np.isfinite(answer.shares)]),
            Dots("chosen", xy[(ds == own) & np.isfinite(answer.shares)]),
        )
        keys = [
            Key(tr("Measuring every point"), "brute", line=True),
            Key(tr("Tree"), "own", line=True),
        ]
        if own < ds[-1]:
            keys.append(Key(tr("With random inputs added"), "padded", line=True))
        figure = Figure(across, up, marks, tuple(keys), styles=_STYLES)
        columns = {"dimensions": ds, "share_of_distances": answer.shares}
        return Plot(figure, _finding(answer), columns=columns)


def _finding(answer: Saving) -> str:
    if np.isnan(answer.shares).any():
        return ""
    ds, shares = answer.dimensions, answer.shares
    other = shares[:-1].argmin() if answer.own >= _DIMENSIONS[-1] else -1
    found = tr(
        "The tree computes {share} of the distances in your {own:,} dimensions, "
        "and {other} in {dimensions:,}.",
        share=percent(shares[ds.searchsorted(answer.own)]),
        own=answer.own,
        other=percent(shares[other]),
        dimensions=int(ds[other]),
    )
    sentences = [found]
    if answer.count < answer.total:
        sentences.append(tr("It searches a sample of {count:,} points.", count=answer.count))
    if shares[0] > 2 * shares.min():
        sentences.append(tr("In very few dimensions many points tie, and must all be measured."))
    return " ".join(sentences)
