"""The canvas as marks: the fit behind, the points in front, and an explanation under the mouse."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.core.arrays import Array, Floats, Ints, Mask
from playground.core.dataset import Role
from playground.core.marks import (
    Axis,
    Box,
    Curve,
    Dots,
    Field,
    Figure,
    Key,
    Mark,
    Regions,
    View,
    segments,
)
from playground.core.task import Task
from playground.core.text import number
from playground.engine.boundaries import boundaries
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment
from playground.engine.metrics import judged_on
from playground.engine.training import Trained

_MOST_RESIDUALS = 2000


def layers(experiment: Experiment) -> list[tuple[str, str]]:
    """The roles that can be switched on and off now, with their labels."""
    found = []
    if experiment.task is Task.REGRESSION:
        found.append(("residual", "Residuals"))
    found += experiment.model.layers
    if experiment.truth is not None:
        found.append(("truth", "True curve"))
    roles = experiment.data.roles[experiment.data.usable(experiment.task)]
    if np.any(roles != Role.TRAIN):
        found.append(("test", "Test points"))
    return found


def positions(experiment: Experiment) -> Floats:
    """Where each row is drawn."""
    return experiment.data.points


def visible(experiment: Experiment) -> Mask:
    data = experiment.data
    usable = data.usable(experiment.task)
    return usable & (data.roles == Role.TRAIN) if "test" in experiment.display.hidden else usable


def backdrop(report: Report, view: View) -> tuple[Mark, ...]:
    """What the fit draws in a view. This is the slow part of a picture."""
    experiment, trained = report.experiment, report.trained
    marks: list[Mark] = []
    with np.errstate(all="ignore"):
        if experiment.truth is not None:
            x = np.linspace(0, 1, 400)
            marks.append(Curve("truth", np.column_stack([x, experiment.truth(x)])))
        if trained is not None and experiment.data.is_plane:
            own = _in_data_units(trained, trained.fit.marks(_as_model_sees(trained, view)))
            if experiment.task is Task.REGRESSION:
                marks += [*own, *_curve(report, trained, view)]
            elif experiment.task is Task.PROJECTION:
                marks += own
            else:
                groups = trained.regions(view.xs, view.ys)
                edges = Curve("boundary", boundaries(groups, view))
                marks += [Regions("regions", groups, view.box), edges, *own]
    return tuple(mark for mark in marks if mark.role not in experiment.display.hidden)


def _as_model_sees(trained: Trained, view: View) -> View:
    left, right = trained.scaler.apply_to_axis(np.array(view.box[:2]), 0)
    bottom, top = trained.scaler.apply_to_axis(np.array(view.box[2:]), 1)
    return replace(view, box=(left, right, bottom, top))


def _in_data_units(trained: Trained, marks: Sequence[Mark]) -> list[Mark]:
    undo = trained.scaler.undo

    def restored(mark: Mark) -> Mark:
        if isinstance(mark, Regions | Field):
            (left, bottom), (right, top) = undo(np.reshape(mark.box, (2, 2)).T).tolist()
            return replace(mark, box=(left, right, bottom, top))
        return replace(mark, xy=undo(mark.xy))

    return [restored(mark) for mark in marks]


def _curve(report: Report, trained: Trained, view: View) -> list[Mark]:
    train = report.scores["train"]
    points = report.experiment.data.points[train.rows]
    few = len(points) <= _MOST_RESIDUALS
    # With the points' own x among its samples, even a wild curve is seen to pass where it does.
    x = np.union1d(view.xs, points[:, 0] if len(points) <= 200 else [])
    curve = Curve("fit", np.column_stack([x, trained.predict(x[:, None])]))
    residuals = segments(points, np.column_stack([points[:, 0], train.predictions]))
    return [Curve("residual", residuals), curve] if few else [curve]


def point_marks(experiment: Experiment, report: Report | None) -> list[Mark]:
    """The points where they are now, dressed by a report that may be a moment older."""
    data, task = experiment.data, experiment.task
    xy, shown = positions(experiment), visible(experiment)
    groups = np.array(data.labels) if task is Task.CLASSIFICATION else np.full(len(data), -1)
    sizes, wrong = np.ones(len(data)), np.zeros(len(data), bool)
    held, lit = np.zeros(len(data), bool), np.zeros(len(data), bool)
    flags: list[Mark] = []
    if report is not None and report.trained is not None:
        fit, old_ids = report.trained.fit, report.experiment.data.ids

        def carry(target: Array, rows: Ints, values: Array) -> None:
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
        for name, score in report.scores.items():
            if task is Task.CLASSIFICATION:
                if name != "test" or not experiment.display.hide_test:
                    carry(wrong, score.rows, score.losses > 0)
            elif task is Task.CLUSTERING and report.trained.step > 0:
                carry(groups, score.rows, score.predictions)
        trained_on = report.trained.learned.rows
        if (importance := fit.importance()) is not None and importance.max() > 0:
            carry(sizes, trained_on, 0.8 + 1.3 * np.sqrt(importance / max(importance.max(), 4)))
        for role, rows in fit.flagged().items():
            flagged = np.zeros(len(data), bool)
            carry(flagged, trained_on[rows], np.ones(len(rows), bool))
            flags.append(Dots(role, xy[flagged & shown], sizes=sizes[flagged & shown]))

    trains, fresh = data.roles == Role.TRAIN, data.roles == Role.FRESH
    # Points shrink in a crowd, so that what lies behind them stays visible.
    sizes *= np.where(trains, _crowding(shown & trains), 0.9 * _crowding(shown & ~fresh))
    marks: list[Mark] = [Dots("fresh", xy[shown & fresh])]
    marks.append(Dots("held", xy[held & shown], sizes=sizes[held & shown]))
    marks.append(Dots("lit", xy[lit & shown], sizes=sizes[lit & shown]))
    for role, which in (("test", shown & ~trains & ~fresh), ("train", shown & trains)):
        marks.append(Dots(role, xy[which], groups[which], sizes[which]))
        marks.append(Dots("mistake", xy[which & wrong], sizes=sizes[which & wrong]))
    return [mark for mark in marks + flags if isinstance(mark, Dots) and len(mark.xy)]


def _crowding(which: Mask) -> float:
    return float(np.clip((100 / max(1, which.sum())) ** 0.2, 0.4, 1.1))


def canvas_figure(experiment: Experiment, box: Box, marks: Sequence[Mark]) -> Figure:
    across, up = experiment.data.axes
    ordered = sorted(
        marks,
        key=lambda mark: {"regions": -3, "fresh": -2, "resample": -1, "handle": 1}.get(
            mark.role, 0
        ),
    )
    roles = {mark.role for mark in marks}
    names = {
        "train": "Training",
        "test": "Test",
        "fresh": "Fresh test set",
        "held": "Validation",
        "lit": "In the chosen cell",
        "mistake": "Misclassified",
        "corrected": "Just corrected",
        "next": "Next mistake",
        "fit": "Fit",
        "truth": "True curve",
        "resample": "Resampled fits",
        "mean": "Their mean",
        "handle": experiment.model.handle_name.capitalize(),
    }
    # Where colour means class, the legend must not suggest that it means anything else.
    samples = {"train": "any-train", "test": "any-test"} if experiment.task.is_spatial else {}
    legend = [
        Key(text, samples.get(role, role), line=role in ("fit", "truth", "resample", "mean"))
        for role, text in names.items()
        if role in roles
    ]
    return Figure(
        Axis(across.name, *box[:2]), Axis(up.name, *box[2:]), tuple(ordered), tuple(legend)
    )


def explain(report: Report, xy: Floats) -> tuple[str, list[Mark]]:
    """Why the fit predicts what it does at a place on the canvas: a sentence and some marks."""
    experiment, trained = report.experiment, report.trained
    if trained is None or not experiment.data.is_plane:
        return "", []
    query = xy[:1] if experiment.task is Task.REGRESSION else xy
    with np.errstate(all="ignore"):
        explanation = trained.fit.explain(trained.scaler.apply(query))
        if explanation is None:
            (value,) = trained.predict(query[None])
            if experiment.task is Task.REGRESSION:
                return f"y({number(xy[0])}) = {number(value)}", [
                    Dots("probe", np.array([[xy[0], value]]))
                ]
            return f"Predicts “{experiment.data.classes[value]}”", []
    points = positions(experiment)[trained.learned.rows[explanation.rows]]
    own = _in_data_units(trained, explanation.marks)
    return explanation.text, [*own, Curve("link", segments(xy, points)), Dots("chosen", points)]
