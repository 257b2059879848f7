"""The canvas as a figure: its layers, and the fit that lies behind the points."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from playground.core.arrays import Floats, Ints, Mask, grid_nodes
from playground.core.data.dataset import Column, Dataset, Role
from playground.core.data.names import shown_columns
from playground.core.data.scaler import Scaler
from playground.core.marks import (
    Axis,
    Box,
    Curve,
    Dots,
    Field,
    Figure,
    Mark,
    Regions,
    View,
    segments,
)
from playground.core.messages import tr, trn
from playground.core.styles import DotStyle, MarkStyle
from playground.core.task import Task
from playground.core.text import shortened
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment
from playground.engine.guess.rules import active_guess, withheld_layers
from playground.engine.guess.styles import guess_styles
from playground.engine.scene.boundaries import boundaries
from playground.engine.scene.legend import layer_keys
from playground.engine.scene.maps import Map, shows_useful_inputs
from playground.engine.scene.truth import truth_marks
from playground.engine.training import FitAtStep
from playground.engine.validation.sampling import drawn, is_large
from playground.models import Classifier, display_of
from playground.models.capabilities import SoftClusters
from playground.models.regressors import Stepwise

_MOST_RESIDUALS = 2000
_LONGEST_LEVEL = 20  # characters
_FEW = 100  # training points, which cannot bury a curve
# Roles that are hidden along with a layer.
_GO_WITH = {
    "train": ("squares", "guess-mistake"),
    "test": ("guess-test-mistake",),
    "guess": ("guess-sides",),
    "guess-mistake": ("guess-test-mistake",),
}
_MOST_GRADES = 10  # that get a shade each. More, like other numbers, are shown as three bands


def grade_shades(experiment: Experiment) -> Ints | None:
    """Each class's shade, from 0 for the lowest grade, if the classes are a few grades."""
    data = experiment.data
    graded = experiment.task is Task.RANKING and data.learns_classes(Task.RANKING)
    if not graded or len(data.classes) > _MOST_GRADES:
        return None
    return np.unique(data.groupings[data.grouping].grades, return_inverse=True)[1]


def shades_targets(experiment: Experiment) -> bool:
    """Whether points must show their targets, because those are on no axis."""
    task = experiment.task
    return task is Task.RANKING or (task is Task.REGRESSION and not experiment.data.is_plane)


@cache
def _shaded_styles(count: int) -> dict[str, MarkStyle]:
    """Higher targets get stronger shades."""
    train = DotStyle("train", shape="circle", edge="train", shades=_spaced(0.2, count))
    test = DotStyle("test", 10, False, "circle", width=1.8, shades=_spaced(0.35, count))
    return {"train": MarkStyle(dots=train), "test": MarkStyle(dots=test)}


def _spaced(palest: float, count: int) -> tuple[float, ...]:
    return tuple(np.linspace(palest, 1, count).tolist())


def styles(experiment: Experiment) -> Mapping[str, MarkStyle]:
    own = display_of(experiment.model).styles_for(experiment.model)
    if (guess := active_guess(experiment)) is not None:
        return {**own, **guess_styles(guess)}
    if not shades_targets(experiment):
        return own
    shades = grade_shades(experiment)
    return {**own, **_shaded_styles(3 if shades is None else int(shades.max()) + 1)}


def layers(experiment: Experiment) -> list[tuple[str, str]]:
    """The roles that can be switched on and off now, with their labels."""
    return [(key.layer, key.text) for key in layer_keys(experiment, styles(experiment))]


def shows(experiment: Experiment, role: str) -> bool:
    return role not in experiment.display.hidden and role in dict(layers(experiment))


def hidden_roles(experiment: Experiment) -> frozenset[str]:
    """Those that are switched off, those that go with them, and those that a guess withholds."""
    hidden = experiment.display.hidden
    dependent = {role for layer in hidden for role in _GO_WITH.get(layer, ())}
    return hidden | dependent | withheld_layers(experiment)


def positions(experiment: Experiment, map_: Map | None = None) -> Floats:
    """Where each row is drawn. NaN for a row that the map has yet to place."""
    data = experiment.data
    if data.is_plane:
        return data.points
    return np.full((len(data), 2), np.nan) if map_ is None else map_.of_ids(data.ids)


def visible(experiment: Experiment) -> Mask:
    data = experiment.data
    hidden = hidden_roles(experiment)
    shown = np.where(data.roles == Role.TRAIN, "train" not in hidden, "test" not in hidden)
    return data.usable(experiment.task) & shown & drawn(data)


def backdrop(report: Report, view: View) -> tuple[Mark, ...]:
    """What the fit draws in a view. This is the slow part of a picture."""
    experiment, trained = report.experiment, report.trained
    has_regions = experiment.model.has_regions
    marks: list[Mark] = []
    with np.errstate(all="ignore"):
        marks += truth_marks(experiment, view)
        if trained is not None and experiment.data.is_plane:
            own = in_data_units(trained.scaler, trained.display.marks(as_model_sees(trained, view)))
            if experiment.task is Task.REGRESSION:
                marks += [*own, *_curve(report, trained, view)]
            elif experiment.task in (Task.PROJECTION, Task.RANKING) or not has_regions:
                marks += own
            else:
                groups = trained.regions(view.xs, view.ys)
                edges = Curve("boundary", boundaries(groups, view))
                marks += [*_tints(report, trained, groups, view), edges, *own]
    return tuple(mark for mark in marks if mark.role not in experiment.display.hidden)


def _tints(report: Report, trained: FitAtStep, groups: Ints, view: View) -> list[Mark]:
    """The regions' colours, which fade where the winning class is less probable."""
    fit, model, hidden = trained.fit, report.experiment.model, report.experiment.display.hidden
    # Not `shows`, since the backdrop outlasts a guess.
    fades = "posterior" not in hidden and "posterior" in display_of(model).styles_for(model)
    if not (fades and isinstance(fit, Classifier | SoftClusters)):
        return [Regions("regions", groups, view.box)]
    coarse = as_model_sees(trained, view.at_most(min(view.width * view.height // 9, 60_000)))
    if isinstance(fit, Classifier):
        shares = fit.score_grid(coarse.xs, coarse.ys)
    else:
        shares = fit.responsibilities(grid_nodes(coarse.xs, coarse.ys))
        shares = shares.reshape(-1, coarse.height, coarse.width)
    doubt = (1 - shares.max(axis=0)) / (1 - 1 / max(len(shares), 2))
    return [Regions("posterior", groups, view.box), Field("doubt", doubt, view.box)]


def as_model_sees(trained: FitAtStep, view: View) -> View:
    left, right = trained.scaler.apply_to_axis(np.array(view.box[:2]), 0)
    bottom, top = trained.scaler.apply_to_axis(np.array(view.box[2:]), 1)
    return replace(view, box=(left, right, bottom, top))


def in_data_units(scaler: Scaler, marks: Sequence[Mark]) -> list[Mark]:
    undo = scaler.undo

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
    curve = Curve("fit", _line(trained, view, points))
    residuals = segments(points, np.column_stack([points[:, 0], train.predictions]))
    return [Curve("residual", residuals), curve] if few else [curve]


def _line(trained: FitAtStep, view: View, points: Floats) -> Floats:
    if isinstance(trained.fit, Stepwise):
        left, right = view.box[:2]
        jumps = trained.scaler.undo(trained.fit.jumps()[:, None])
        edges = np.union1d(jumps.clip(left, right), [left, right])
        if len(edges) <= 4 * view.width:  # more could not be told apart
            levels = trained.predict((edges[:-1, None] + edges[1:, None]) / 2)
            return np.column_stack([edges.repeat(2)[1:-1], levels.repeat(2)])
    # With the points' own x among its samples, even a wild curve is seen to pass where it does.
    x = np.sort(np.append(view.xs, points[:, 0] if len(points) <= 200 else []))
    x = x[np.append(True, x[1:] > x[:-1])]  # np.unique would load numpy.ma at launch
    return np.column_stack([x, trained.predict(x[:, None])])


def _axis_of(data: Dataset, column: Column, low: float, high: float) -> Axis:
    (column,) = shown_columns(data, [column])
    if column.levels is None:
        return Axis(column.name, low, high, dates=column.dates)
    names = (shortened(level or tr("other"), _LONGEST_LEVEL) for level in column.levels)
    return Axis(column.title, low, high, tuple(zip((0.0, 1.0), names, strict=True)))


def _axes(experiment: Experiment, box: Box) -> tuple[Axis, Axis]:
    data, task = experiment.data, experiment.task
    if data.is_plane:
        return _axis_of(data, data.axes[0], *box[:2]), _axis_of(data, data.axes[1], *box[2:])
    count = len(data.input_columns(task))
    if shows_useful_inputs(experiment):
        first, second = (c.name for c in shown_columns(data, data.input_columns(task)[:2]))
        across = tr("{name} (the 2 useful inputs of {count:,} are shown)", name=first, count=count)
        return Axis(across, *box[:2]), Axis(second, *box[2:])
    if data.objects is not None:
        across = tr("A map: kernel PCA")
    elif is_large(data):
        across = tr(
            "A map of {shown:,} of the {total:,} points: PCA of {count:,} inputs",
            shown=int(drawn(data).sum()),
            total=len(data),
            count=count,
        )
    elif (titles := len({column.title for column in data.input_columns(task)})) < count:
        across = trn(
            "A map: PCA of {count:,} column, as {inputs:,} inputs",
            "A map: PCA of {count:,} columns, as {inputs:,} inputs",
            titles,
            inputs=count,
        )
    else:
        across = trn("A map: PCA of {count:,} input", "A map: PCA of {count:,} inputs", count)
    return Axis(across, *box[:2]), Axis(tr("PC 2"), *box[2:])


def canvas_figure(
    experiment: Experiment, box: Box, marks: Sequence[Mark], switches: bool = False
) -> Figure:
    """Its legend has what is drawn and, with `switches`, all that could be."""
    own = styles(experiment)
    depths = {"fresh": -2, "resample": -1, "boundary": 1, "guess": 2}
    if any(isinstance(m, Dots) and m.role == "train" and len(m.xy) > _FEW for m in marks):
        depths["fit"] = 1
    depths |= {role: 2 for role, style in own.items() if style.in_front}
    hidden = hidden_roles(experiment)
    shown = [mark for mark in marks if mark.role not in hidden]
    shown.sort(key=lambda mark: depths.get(mark.role, 0))
    roles = {mark.role for mark in shown if isinstance(mark, Regions | Field) or len(mark.xy)}
    legend = [key for key in layer_keys(experiment, own, roles) if switches or key.role in roles]
    # Where colour means class or target, the legend must not suggest that it means anything else.
    task = experiment.task
    if task is Task.CLASSIFICATION or (
        any(map(_has_groups, shown)) and not shades_targets(experiment)
    ):
        points = "train", "test", "fresh"
        legend = [replace(k, role=f"any-{k.role}") if k.role in points else k for k in legend]
    return Figure(*_axes(experiment, box), tuple(shown), tuple(legend), styles=own)


def _has_groups(mark: Mark) -> bool:
    if not isinstance(mark, Dots) or mark.groups is None:
        return False
    return mark.role in ("train", "test") and bool(mark.groups.max(initial=-1) >= 0)
