"""The curse of dimensionality: error, and how alike distances become, against noise dimensions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Floats, squared_distances
from playground.core.data.recipe import MAX_EXTRA
from playground.core.errors import NeedsPoints
from playground.core.marks import Axis, Figure, Key
from playground.core.messages import tr, tr_later
from playground.core.progress import part
from playground.core.task import Task
from playground.core.text import percent
from playground.engine import edits
from playground.engine.charts import parts
from playground.engine.charts.base import Chart, Plot
from playground.engine.evaluate import Report, evaluate
from playground.engine.experiment import Experiment

_EXTRAS = np.array([0, 1, 2, 3, 5, 10, 20, 30, 50, 100, MAX_EXTRA])
_MOST_QUERIES = 200


def distance_ratio(x: Floats) -> float:
    """A point's distance to the nearest other point over that to the farthest, on average."""
    if len(x) < 3:
        raise NeedsPoints(tr("Comparing distances needs at least three training points."))
    distances = np.sort(np.sqrt(squared_distances(x[:_MOST_QUERIES], x)), axis=1)
    return float(np.mean(distances[:, 1] / distances[:, -1]))


@dataclass(frozen=True, eq=False)
class Curse:
    errors: dict[str, Floats]
    ratios: Floats


class DimensionChart(Chart[Curse]):
    name = "dimensions"
    title = tr_later("Curse of dimensionality")

    def applies(self, experiment: Experiment) -> bool:
        recipe = experiment.data.recipe
        return bool(recipe and recipe.generator.padded) and experiment.task is Task.CLASSIFICATION

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[Curse]:
        train, test, ratios = np.full((3, len(_EXTRAS)), np.nan)
        for index, extra in enumerate(_EXTRAS.tolist()):
            with part(index, len(_EXTRAS)):
                padded = edits.set_recipe(question, "extra", extra)
                found = evaluate(replace(padded, fold=None))
                if index == 0:
                    found.require()
                if found.trained is not None:
                    train[index], test[index] = found.error("train"), found.error("test")
                    ratios[index] = distance_ratio(found.trained.learned.problem.inputs)
            yield Curse({"train": train.copy(), "test": test.copy()}, ratios.copy())

    def plot(self, answer: Curse, experiment: Experiment) -> Plot:
        xs, recipe = np.log1p(_EXTRAS), experiment.data.recipe
        now = np.log1p(recipe.extra if recipe else 0)
        _, marks, keys = parts.error_series(experiment, xs, answer.errors)
        up = Axis(tr("error, or ratio (%)"), -2, 100)
        marks = [
            *parts.marker(now, up),
            *marks,
            *parts.series("total", xs, 100 * answer.ratios),
        ]
        ticks = tuple((float(np.log1p(n)), str(n)) for n in (0, 2, 5, 10, 20, 50, 100, MAX_EXTRA))
        across = Axis(tr("extra noise dimensions"), -0.15, xs[-1] + 0.15, ticks)
        figure = Figure(
            across, up, tuple(marks), (*keys, Key(tr("Near ÷ far"), "total", line=True))
        )
        share = float(np.interp(now, xs, answer.ratios))
        note = tr(
            "Here a point's nearest neighbour is about {share} as far away as its farthest.",
            share=percent(share),
        )
        errors = parts.error_columns(experiment, answer.errors)
        columns = {"extra": _EXTRAS, **errors, "nearest_over_farthest": answer.ratios}
        return Plot(figure, "" if np.isnan(share) else note, columns=columns)

    def pick(self, experiment: Experiment, answer: Curse, x: float, y: float) -> Experiment:
        extra = _EXTRAS[np.abs(np.log1p(_EXTRAS) - x).argmin()]
        return edits.set_recipe(experiment, "extra", int(extra))
