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
from playground.core.text import counted, number
from playground.engine.boundaries import boundaries
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment
from playground.engine.maps import Map
from playground.engine.metrics import judged_on
from playground.engine.training import Trained
from playground.kernels import Linear
from playground.models import Classifier

_MOST_RESIDUALS, _MOST_KEYS = 2000, 12


def layers(experiment: Experiment) -> list[tuple[str, str]]:
    """The roles that can be switched on and off now, with their labels."""
    found = []
    if experiment.data.is_plane:
        if experiment.task is Task.REGRESSION:
            found.append(("residual", "Residuals"))
        found += experiment.model.offered_layers()
        if experiment.model.used_kernel not in (None, Linear()):
            found.append(("similarity", "Shade k(x, ·) on hover"))
            if experiment.task.is_spatial:
                found.append(("features", "Feature space"))
    if experiment.truth is not None:
        found.append(("truth", "True curve"))
    roles = experiment.data.roles[experiment.data.usable(experiment.task)]
    if np.any(roles != Role.TRAIN):
        found.append(("test", "Test points"))
    return found


def shows(experiment: Experiment, role: str) -> bool:
    return role not in experiment.display.hidden and role in dict(layers(experiment))


def positions(experiment: Experiment, map_: Map | None = None) -> Floats:
    """Where each row is drawn. NaN for a row that the map has yet to place."""
    data = experiment.data
    if data.is_plane:
        return data.points
    return np.full((len(data), 2), np.nan) if map_ is None else map_.of_ids(data.ids)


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
                marks += [*_tints(report, trained, groups, view), edges, *own]
    return tuple(mark for mark in marks if mark.role not in experiment.display.hidden)


def _tints(report: Report, trained: Trained, groups: Ints, view: View) -> list[Mark]:
    """The regions' colours, which fade where the winning class is less probable."""
    fit = trained.fit
    if not isinstance(fit, Classifier) or not shows(report.experiment, "posterior"):
        return [Regions("regions", groups, view.box)]
    coarse = _as_model_sees(trained, view.at_most(min(view.width * view.height // 9, 60_000)))
    surest = fit.score_grid(coarse.xs, coarse.ys).max(axis=0)
    doubt = (1 - surest) / (1 - 1 / len(fit.classes))
    return [Regions("posterior", groups, view.box), Field("doubt", doubt, view.box)]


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


def point_marks(
    experiment: Experiment, report: Report | None, map_: Map | None = None
) -> list[Mark]:
    """The points where they are now, dressed by a report that may be a moment older."""
    data, task = experiment.data, experiment.task
    xy = positions(experiment, map_)
    shown = visible(experiment) & ~np.isnan(xy[:, 0])
    groups = np.array(data.labels) if shows_classes(experiment) else np.full(len(data), -1)
    sizes, wrong = np.ones(len(data)), np.zeros(len(data), bool)
    held, lit = np.zeros(len(data), bool), np.zeros(len(data), bool)
    flags = {"selected": np.isin(data.ids, experiment.display.selected)} if map_ else {}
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
                if map_ is not None:
                    carry(groups, score.rows, score.predictions)
            elif task is Task.CLUSTERING and (report.trained.step > 0 or report.draft):
                carry(groups, score.rows, score.predictions)
            elif task is Task.REGRESSION and map_ is not None:
                carry(groups, score.rows, _bands(report).searchsorted(score.predictions))
        trained_on = report.trained.learned.rows
        if (importance := fit.importance()) is not None and importance.max() > 0:
            carry(sizes, trained_on, 0.8 + 1.3 * np.sqrt(importance / max(importance.max(), 4)))
        for role, rows in fit.flagged().items():
            flagged = np.zeros(len(data), bool)
            carry(flagged, trained_on[rows], np.ones(len(rows), bool))
            flags[role] = flagged & (role not in experiment.display.hidden and map_ is None)

    trains, fresh = data.roles == Role.TRAIN, data.roles == Role.FRESH
    # Points shrink in a crowd, so that what lies behind them stays visible.
    sizes *= np.where(trains, _crowding(shown & trains), 0.9 * _crowding(shown & ~fresh))
    marks: list[Mark] = [Dots("fresh", xy[shown & fresh])]
    marks.append(Dots("held", xy[held & shown], sizes=sizes[held & shown]))
    marks.append(Dots("lit", xy[lit & shown], sizes=sizes[lit & shown]))
    for role, which in (("test", shown & ~trains & ~fresh), ("train", shown & trains)):
        marks.append(Dots(role, xy[which], groups[which], sizes[which]))
        marks.append(Dots("mistake", xy[which & wrong], sizes=sizes[which & wrong]))
    marks += [Dots(role, xy[on & shown], sizes=sizes[on & shown]) for role, on in flags.items()]
    return [mark for mark in marks if isinstance(mark, Dots) and len(mark.xy)]


def shows_classes(experiment: Experiment) -> bool:
    """Whether points wear their classes. A projection never sees them, but it is judged by them."""
    if experiment.task is Task.PROJECTION:
        labels = experiment.data.labels
        return len(labels) > 0 and labels.min() < labels.max()
    return experiment.task is Task.CLASSIFICATION


def _bands(report: Report) -> Floats:
    """On a map, predicted values are shown as low, middle and high, split at these."""
    return np.quantile(report.scores["train"].predictions, [1 / 3, 2 / 3])


def class_keys(experiment: Experiment, report: Report | None) -> list[Key]:
    """What the points' colours stand for."""
    data = experiment.data
    if shows_classes(experiment):
        present = np.unique(data.labels[data.labels >= 0]).tolist()[:_MOST_KEYS]
        return [Key(data.classes[label], "train", label) for label in present]
    if experiment.task is Task.REGRESSION and not data.is_plane and report and report.trained:
        low, high = (number(edge, 3) for edge in _bands(report))
        texts = f"up to {low}", f"{low} to {high}", f"over {high}"
        return [Key(text, "train", band) for band, text in enumerate(texts)]
    return []


def _crowding(which: Mask) -> float:
    return float(np.clip((100 / max(1, which.sum())) ** 0.2, 0.4, 1.1))


def _axis_names(experiment: Experiment) -> tuple[str, str]:
    data, task = experiment.data, experiment.task
    if data.is_plane:
        return data.axes[0].name, data.axes[1].name
    count = len(data.input_columns(task))
    what = f"PCA of {counted(count, 'input')}" if data.objects is None else "kernel PCA"
    coloured = "" if task is Task.PROJECTION else ", coloured by prediction"
    return f"A map: {what}{coloured}", "second component"


def canvas_figure(experiment: Experiment, box: Box, marks: Sequence[Mark]) -> Figure:
    across, up = _axis_names(experiment)
    depths = {"fresh": -2, "resample": -1, "handle": 1}
    ordered = sorted(marks, key=lambda mark: depths.get(mark.role, 0))
    roles = {mark.role for mark in marks if isinstance(mark, Curve | Dots) and len(mark.xy)}
    lines = {mark.role for mark in marks if isinstance(mark, Curve)}
    names = {
        "train": "Training",
        "test": "Test",
        "fresh": "Fresh test set",
        "held": "Validation",
        "lit": "In the chosen cell",
        "mistake": "Misclassified",
        "corrected": "Just corrected",
        "next": "Next mistake",
        "support": "Support vector",
        "pair": "Being optimised",
        "margin": "Margin",
        "slack": "Slack",
        "density": "Class density",
        "metric": "Learned metric",
        "axis": "Kept axis",
        "minor-axis": "Dropped axis",
        "projected": "Projection",
        "level": "Level of the component",
        "fit": "Fit",
        "truth": "True curve",
        "resample": "Resampled fits",
        "mean": "Their mean",
        "handle": experiment.model.handle_name.capitalize(),
    }
    # Where colour means class, the legend must not suggest that it means anything else.
    samples = {"train": "any-train", "test": "any-test"} if experiment.task.is_spatial else {}
    legend = [
        Key(text, samples.get(role, role), line=role in lines)
        for role, text in names.items()
        if role in roles
    ]
    return Figure(Axis(across, *box[:2]), Axis(up, *box[2:]), tuple(ordered), tuple(legend))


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
    if experiment.task is Task.REGRESSION:
        xy = np.array([xy[0], trained.predict(query[None])[0]])
    points = positions(experiment)[trained.learned.rows[explanation.rows]]
    own = _in_data_units(trained, explanation.marks)
    return explanation.text, [*own, *links(xy, points, explanation.pulls)]


def links(start: Floats, ends: Floats, pulls: Floats | None = None) -> list[Mark]:
    """Lines to the rows that decide a prediction. Dashed ones pull the other way."""
    if pulls is None:
        return [Curve("link", segments(start, ends)), Dots("chosen", ends)]
    strengths = np.abs(pulls) / (np.abs(pulls).max(initial=0) or 1)
    lines = [
        Curve("link" if pull > 0 else "push", np.array([start, end]), weight=0.6 + 3 * strength)
        for end, pull, strength in zip(ends, pulls, strengths, strict=True)
    ]
    return [*lines, Dots("chosen", ends)]


@np.errstate(all="ignore")
def similarity(report: Report, point: Floats, view: View) -> Field | None:
    """k(point, ·) over the view, from its lowest value there to its highest."""
    trained, kernel = report.trained, report.experiment.model.used_kernel
    if trained is None or kernel is None:
        return None
    grid = _as_model_sees(trained, view.at_most(20_000))
    if report.experiment.task is Task.REGRESSION:
        values = kernel.gram(trained.scaler.apply(point[None, :1]), grid.xs[:, None])
        values = np.repeat(values, 2, axis=0)
    else:
        centre = trained.scaler.apply(point[None])
        (values,) = kernel.expand_on_grid(grid.xs, grid.ys, centre, np.ones((1, 1)))
    return Field("similarity", (values - values.min()) / (np.ptp(values) or 1), view.box)
