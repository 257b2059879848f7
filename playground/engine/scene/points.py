"""The points as marks: where they lie, and how a fit dresses them."""

import math

import numpy as np

from playground.core.arrays import Array, Floats, Ints, Mask
from playground.core.data.dataset import FIRST_FRESH_ID, Role
from playground.core.data.names import shown_classes, shown_column, shown_target
from playground.core.marks import (
    Dots,
    Key,
    Mark,
)
from playground.core.messages import tr
from playground.core.task import Task
from playground.core.variables import estimate_text
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment
from playground.engine.scene.canvas import grade_shades, positions, shades_targets, visible
from playground.engine.scene.maps import Map
from playground.engine.training import Split
from playground.engine.validation.metrics import judged_on

_MOST_KEYS = 12
_MOST_FRESH = 300  # drawn among classes. All of them are scored
_LEAST_RING = 0.6  # of its usual size, so that a mistake shows in a crowd


def point_marks(
    experiment: Experiment, report: Report | None, map_: Map | None = None
) -> list[Mark]:
    """The points where they are now, dressed by a report that may be a moment older."""
    data, task = experiment.data, experiment.task
    xy = positions(experiment, map_)
    shown = visible(experiment) & ~np.isnan(xy[:, 0])
    groups = np.array(data.labels) if shows_classes(experiment) else np.full(len(data), -1)
    sizes, wrong = np.ones(len(data)), np.zeros(len(data), bool)
    if shades_targets(experiment):
        groups, count = _shades(experiment)
        sizes *= 0.75 + 0.65 * groups / max(count - 1, 1) if task is Task.RANKING else 1
    held, lit = np.zeros(len(data), bool), np.zeros(len(data), bool)
    shares = None
    flags = {"selected": np.isin(data.ids, experiment.display.selected)} if map_ else {}
    if report is not None and report.trained is not None:
        display, old_ids = report.trained.display, report.experiment.data.ids

        def carry(target: Array, rows: Ints, values: Array) -> None:
            if old_ids is data.ids:
                target[rows] = values
                return
            now = np.searchsorted(data.ids, old_ids[rows])
            still = np.append(data.ids, -1)[now] == old_ids[rows]
            target[now[still]] = values[still]

        carry(held, report.split.validation, np.ones(len(report.split.validation), bool))
        if experiment.display.cell and task is Task.CLASSIFICATION:
            judged = report.scores[judged_on(report)]
            pairs = np.column_stack(
                [report.experiment.data.labels[judged.rows], judged.predictions]
            )
            carry(lit, judged.rows, np.all(pairs == experiment.display.cell, axis=1))
        begun = report.trained.step > 0 or report.trained.learned.run.last == 0
        for name, score in report.scores.items():
            if task is Task.CLASSIFICATION:
                if name != "test" or not experiment.display.hide_test:
                    carry(wrong, score.rows, score.losses > 0)
            elif task is Task.CLUSTERING and begun:
                carry(groups, score.rows, score.predictions)
        if begun and (soft := report.trained.soft_colours) is not None:
            shares = np.zeros((len(data), soft[1].shape[1]))
            carry(shares, *soft)
        trained_on = report.trained.learned.rows
        if (importance := display.importance()) is not None and importance.max() > 0:
            carry(sizes, trained_on, 0.8 + 0.9 * np.sqrt(importance / max(importance.max(), 4)))
        for role, rows in display.flagged().items():
            flagged = np.zeros(len(data), bool)
            carry(flagged, trained_on[rows], np.ones(len(rows), bool))
            flags[role] = flagged & (role not in experiment.display.hidden and map_ is None)

    trains, fresh = data.roles == Role.TRAIN, data.roles == Role.FRESH
    # Points shrink in a crowd, so that what lies behind them stays visible.
    sizes *= np.where(trains, _crowding(shown & trains), 0.9 * _crowding(shown & ~fresh))
    marks: list[Mark] = []

    def add(role: str, which: Mask, sized: Floats | None, grouped: bool = False) -> None:
        if len(rows := (which & shown).nonzero()[0]):
            own = groups[rows] if grouped else None
            blend = shares[rows] if grouped and shares is not None else None
            marks.append(Dots(role, xy[rows], own, None if sized is None else sized[rows], blend))

    alone = experiment.display.points == "test"
    if task is Task.CLASSIFICATION and not alone:
        shown &= ~fresh | lit | (data.ids < FIRST_FRESH_ID + _MOST_FRESH)
    add("fresh", fresh, None, grouped=task is Task.CLASSIFICATION)
    if alone:
        add("mistake", fresh & wrong, np.full(len(data), _LEAST_RING))
    add("held", held, sizes)
    add("lit", lit, sizes)
    for role, which in (("test", ~trains & ~fresh), ("train", trains)):
        add(role, which, sizes, grouped=True)
        add("mistake", which & wrong, np.maximum(sizes, _LEAST_RING))
    for role, which in flags.items():
        add(role, which, sizes)
    return marks


def shows_classes(experiment: Experiment) -> bool:
    """Whether points wear their classes. A projection never sees them, but it is judged by them."""
    if experiment.task is Task.PROJECTION:
        labels = experiment.data.labels
        return len(labels) > 0 and labels.min() < labels.max()
    return experiment.task is Task.CLASSIFICATION


def _bands(experiment: Experiment) -> Floats:
    """Targets are shown as low, middle and high, split at these. Each band has some if it can."""
    targets = experiment.data.targets(experiment.task)[Split.of(experiment).pool]
    levels = np.unique(targets)
    if len(levels) < 3:
        return np.resize(levels, 2)
    low, high = levels.searchsorted(np.quantile(targets, [1 / 3, 2 / 3], method="lower"))
    low = min(low, len(levels) - 3)
    return levels[[low, min(max(high, low + 1), len(levels) - 2)]]


def _shades(experiment: Experiment) -> tuple[Ints, int]:
    """Each row's shade, and how many there are."""
    data = experiment.data
    if (shades := grade_shades(experiment)) is not None:
        return shades[data.labels], int(shades.max()) + 1
    return _bands(experiment).searchsorted(data.targets(experiment.task)), 3


def class_keys(experiment: Experiment, report: Report | None) -> list[Key]:
    """What the points' colours stand for."""
    data = experiment.data
    if shows_classes(experiment):
        present = np.unique(data.labels[data.labels >= 0]).tolist()[:_MOST_KEYS]
        return [Key(shown_classes(data)[label], "train", label) for label in present]
    if not shades_targets(experiment):
        return []
    column = shown_target(data, experiment.task)
    name = column.name if column else shown_column(data, data.groupings[data.grouping].name)
    if (shades := grade_shades(experiment)) is not None:
        (lowest, first), *others = sorted(zip(shades.tolist(), shown_classes(data), strict=True))
        named = (lowest, tr("Grade {name}", name=first)), *others
        return [Key(text, "train", shade) for shade, text in named]
    if report and report.trained:
        low, high = (estimate_text(column, edge) for edge in _bands(experiment))
        texts = (
            tr("{target} up to {low}", target=name, low=low),
            tr("up to {high}", high=high),
            tr("over {high}", high=high),
        )
        return [Key(text, "train", band) for band, text in enumerate(texts)]
    return []


def _crowding(which: Mask) -> float:
    return min(max(math.pow(100 / max(1, int(np.count_nonzero(which))), 0.2), 0.4), 1.25)
