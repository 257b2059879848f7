"""Errors against the number of training points."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from playground.core.arrays import Floats, Ints, stable_order
from playground.core.data.recipe import MAX_GENERATED
from playground.core.errors import NeedsPoints
from playground.core.marks import Axis, Figure
from playground.core.messages import tr, tr_later
from playground.core.progress import part
from playground.engine import edits
from playground.engine.charts import parts
from playground.engine.charts.base import Action, Chart, Plot
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment, Validation
from playground.engine.floors import irreducible_error
from playground.engine.headlines import ERROR_NAMES
from playground.engine.pool import shared_out
from playground.engine.training import Split, is_validated
from playground.engine.validation.cross_validation import Folding, errors
from playground.engine.validation.sampling import sample_notes, scored
from playground.engine.validation.trials import Trial, Trials

_SIZES, _MOST_FOLDS = 12, 20


@dataclass(frozen=True, eq=False)
class LearningCurve:
    sizes: Ints
    curves: dict[str, Floats]
    method: str
    floor: float | None
    notes: tuple[str, ...] = ()


def learning_curve(experiment: Experiment) -> Iterator[LearningCurve]:
    """Each fold's fit learns from ever more of its rows. The folds' predictions are pooled."""
    if Folding.of(experiment).count > _MOST_FOLDS:
        experiment = replace(experiment, validation=Validation("folds", _MOST_FOLDS))
    data, folding = experiment.data, Folding.of(experiment)
    floor = irreducible_error(experiment)
    # Each fold takes its rows in an order of its own, or all would start with the same few.
    folds = [
        (rows[stable_order(data.ids[rows], experiment.split_seed + 7 + fold)], held)
        for fold, (rows, held) in enumerate(folding)
    ]
    most = min(len(rows) for rows, _ in folds)
    if most < 3:
        raise NeedsPoints(tr("A learning curve needs a few more training points."))
    sizes = np.unique(np.geomspace(max(2, most // 50), most, _SIZES).round().astype(int))
    notes = sample_notes("train", len(scored(experiment, folds[0][0][:most])), most)
    curves = {role: np.full(len(sizes), np.nan) for role in ERROR_NAMES}
    for index, found in shared_out(partial(_errors_at, experiment, folds), sizes.tolist()):
        for curve, error in zip(curves.values(), found, strict=True):
            curve[index] = error
        yield LearningCurve(
            sizes, {role: c.copy() for role, c in curves.items()}, folding.judge.label, floor, notes
        )


def _errors_at(experiment: Experiment, folds: list[tuple[Ints, Ints]], size: int) -> list[float]:
    """The training, validation and test error of fits on so many rows."""
    data, task, test = experiment.data, experiment.task, Split.of(experiment).test
    asked = [(scored(experiment, rows[:size]), held, test) for rows, held in folds]
    every = [np.concatenate(each) for each in asked]

    def trial(fold: int) -> Trial:
        return Trial(experiment, folds[fold][0][:size], data.inputs(task)[every[fold]])

    trials = Trials.of(trial, len(folds), experiment, size + len(every[0]))
    batches, predicted = trials.batches(experiment.model, range(len(folds))), []
    for index, batch in enumerate(batches):
        with part(index, len(batches)):
            predicted += trials.predictions(([experiment.model], batch))
    pooled, targets = np.hstack(predicted), data.targets(task)[np.concatenate(every)]
    fits = np.repeat(np.arange(len(folds)), list(map(len, every)))
    roles = np.concatenate([np.repeat(range(3), list(map(len, each))) for each in asked])
    chosen = (roles == role for role in range(3))
    return [errors(task, pooled[:, which], targets[which], fits[which])[0] for which in chosen]


class LearningChart(Chart[LearningCurve]):
    name = "learning-curve"
    title = tr_later("Learning curve")
    many_fits = True

    def applies(self, experiment: Experiment) -> bool:
        return is_validated(experiment)

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[LearningCurve]:
        return learning_curve(question)

    def plot(self, answer: LearningCurve, experiment: Experiment) -> Plot:
        return self.plot_in_drag(answer, experiment, None)

    def plot_in_drag(self, answer: LearningCurve, experiment: Experiment, up: Axis | None) -> Plot:
        sizes = answer.sizes.astype(float)
        up, marks, keys = parts.error_series(experiment, sizes, answer.curves, answer.floor, up)
        across = parts.spanning(tr("training points N"), sizes[0], sizes[-1], log=True)
        if sizes[-1] < 20:
            across = replace(across, ticks=tuple((size, f"{size:.0f}") for size in sizes.tolist()))
        floor, floor_keys = parts.floor_line(experiment.task, answer.floor, across)
        figure = Figure(across, up, (*floor, *marks), (*keys, *floor_keys))
        recipe, action = experiment.data.recipe, None
        if recipe is not None:
            more = edits.draw_more if recipe.size < MAX_GENERATED else None
            action = Action(
                tr("More points"), more, tr("Draw as many points again from the generator")
            )
        note = tr("Fits on ever more of the points, by {method}.", method=answer.method)
        note = " ".join([note, *answer.notes])
        columns = parts.error_columns(experiment, answer.curves, answer.floor)
        return Plot(
            figure, note, (action,) if action else (), columns={"n_train": answer.sizes, **columns}
        )
