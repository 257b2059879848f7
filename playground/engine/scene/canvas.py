"""The canvas as a figure: its layers, and the fit that lies behind the points."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from playground.core.arrays import Floats, Ints, Mask
from playground.core.data.dataset import Role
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
from playground.core.messages import tr, tr_later, trn
from playground.core.styles import MarkStyle
from playground.core.task import Task
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment
from playground.engine.scene.boundaries import boundaries
from playground.engine.scene.maps import Map
from playground.engine.training import FitAtStep
from playground.kernels import Linear
from playground.models import Classifier, display_of

_MOST_RESIDUALS = 2000
_LEGEND = {
    "train": tr_later("Training"),
    "test": tr_later("Test"),
    "fresh": tr_later("Fresh test set"),
    "held": tr_later("Validation"),
    "lit": tr_later("In the chosen cell"),
    "mistake": tr_later("Misclassified"),
    "fit": tr_later("Fit"),
    "truth": tr_later("True curve"),
    "resample": tr_later("Resampled fits"),
    "mean": tr_later("Their mean"),
}


def styles(experiment: Experiment) -> Mapping[str, MarkStyle]:
    return display_of(experiment.model).styles_for(experiment.model)


def layers(experiment: Experiment) -> list[tuple[str, str]]:
    """The roles that can be switched on and off now, with their labels."""
    found = []
    if experiment.data.is_plane:
        if experiment.task is Task.REGRESSION:
            found.append(("residual", tr("Residuals")))
        found += [(role, tr(own.switch)) for role, own in styles(experiment).items() if own.switch]
        if experiment.model.used_kernel not in (None, Linear()):
            found.append(("similarity", tr("Shade k(x, ·) on hover")))
            if experiment.task.is_spatial:
                found.append(("features", tr("Feature space")))
    if experiment.truth is not None:
        found.append(("truth", tr("True curve")))
    roles = experiment.data.roles[experiment.data.usable(experiment.task)]
    if np.any(roles != Role.TRAIN):
        found.append(("test", tr("Test points")))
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
            own = in_data_units(trained, trained.display.marks(as_model_sees(trained, view)))
            if experiment.task is Task.REGRESSION:
                marks += [*own, *_curve(report, trained, view)]
            elif experiment.task is Task.PROJECTION:
                marks += own
            else:
                groups = trained.regions(view.xs, view.ys)
                edges = Curve("boundary", boundaries(groups, view))
                marks += [*_tints(report, trained, groups, view), edges, *own]
    return tuple(mark for mark in marks if mark.role not in experiment.display.hidden)


def _tints(report: Report, trained: FitAtStep, groups: Ints, view: View) -> list[Mark]:
    """The regions' colours, which fade where the winning class is less probable."""
    fit = trained.fit
    if not isinstance(fit, Classifier) or not shows(report.experiment, "posterior"):
        return [Regions("regions", groups, view.box)]
    coarse = as_model_sees(trained, view.at_most(min(view.width * view.height // 9, 60_000)))
    surest = fit.score_grid(coarse.xs, coarse.ys).max(axis=0)
    doubt = (1 - surest) / (1 - 1 / len(fit.classes))
    return [Regions("posterior", groups, view.box), Field("doubt", doubt, view.box)]


def as_model_sees(trained: FitAtStep, view: View) -> View:
    left, right = trained.scaler.apply_to_axis(np.array(view.box[:2]), 0)
    bottom, top = trained.scaler.apply_to_axis(np.array(view.box[2:]), 1)
    return replace(view, box=(left, right, bottom, top))


def in_data_units(trained: FitAtStep, marks: Sequence[Mark]) -> list[Mark]:
    undo = trained.scaler.undo

    def restored(mark: Mark) -> Mark:
        if isinstance(mark, Regions | Field):
            (left, bottom), (right, top) = undo(np.reshape(mark.box, (2, 2)).T).tolist()
            return replace(mark, box=(left, right, bottom, top))
        return replace(mark, xy=undo(mark.xy))

    return [restored(mark) for mark in marks]


def _curve(report: Report, trained: FitAtStep, view: View) -> list[Mark]:
    train = report.scores["train"]
    points = report.experiment.data.points[train.rows]
    few = len(points) <= _MOST_RESIDUALS
    # With the points' own x among its samples, even a wild curve is seen to pass where it does.
    x = np.union1d(view.xs, points[:, 0] if len(points) <= 200 else [])
    curve = Curve("fit", np.column_stack([x, trained.predict(x[:, None])]))
    residuals = segments(points, np.column_stack([points[:, 0], train.predictions]))
    return [Curve("residual", residuals), curve] if few else [curve]


def _axis_names(experiment: Experiment) -> tuple[str, str]:
    data, task = experiment.data, experiment.task
    if data.is_plane:
        return data.axes[0].name, data.axes[1].name
    count = len(data.input_columns(task))
    if data.objects is not None:
        across = tr("A map: kernel PCA")
    else:
        across = trn("A map: PCA of {count:,} input", "A map: PCA of {count:,} inputs", count)
    coloured = [] if task is Task.PROJECTION else [tr("Colours are predictions")]
    return " · ".join([across, *coloured]), tr("PC 2")


def canvas_figure(experiment: Experiment, box: Box, marks: Sequence[Mark]) -> Figure:
    across, up = _axis_names(experiment)
    own = styles(experiment)
    depths = {"fresh": -2, "resample": -1}
    depths |= {role: 1 for role, style in own.items() if style.in_front}
    ordered = sorted(marks, key=lambda mark: depths.get(mark.role, 0))
    roles = {mark.role for mark in marks if isinstance(mark, Curve | Dots) and len(mark.xy)}
    lines = {mark.role for mark in marks if isinstance(mark, Curve)}
    names = _LEGEND | {role: style.legend for role, style in own.items() if style.legend}
    # Where colour means class, the legend must not suggest that it means anything else.
    samples = {"train": "any-train", "test": "any-test"} if experiment.task.is_spatial else {}
    legend = [
        Key(tr(text), samples.get(role, role), line=role in lines)
        for role, text in names.items()
        if role in roles
    ]
    axes = Axis(across, *box[:2]), Axis(up, *box[2:])
    return Figure(*axes, tuple(ordered), tuple(legend), styles=own)
