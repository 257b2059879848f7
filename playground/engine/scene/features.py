"""The points as a kernel sees them: three coordinates of its feature space, drawn from any side."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from playground.core.arrays import Floats, Ints, grid_nodes, stable_order
from playground.core.marks import (
    Axis,
    Band,
    Curve,
    Dots,
    Figure,
    Label,
    Mark,
    View,
    joined,
    segments,
)
from playground.core.messages import tr
from playground.core.styles import FieldStyle, LineStyle, MarkStyle
from playground.core.task import Task
from playground.core.text import listed
from playground.engine.evaluate import Report
from playground.engine.scene.boundaries import boundaries
from playground.engine.scene.maps import principal_axes, widened_to
from playground.engine.scene.points import shows_classes
from playground.kernels import Kernel, Poly
from playground.models import Fit, KernelMixture, Problem
from playground.models.expansions import KernelClassifier

_CANDIDATES, _MOST_FITTED, _MOST_SHOWN, _MESH = 8, 400, 2000, 11
_QUADRATIC = "x₁²", "√2 x₁x₂", "x₂²", "√(2c) x₁", "√(2c) x₂"
_CORNERS = 1.1 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
_STYLES = {
    "plane": MarkStyle(
        line=LineStyle("accent", 1.4), field=FieldStyle((("accent", 0.0), ("accent", 0.16)))
    )
}


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    """Its coordinates are scaled to a cube, and turned so that the classes differ in height."""

    caption: str
    names: tuple[str, ...]
    axes: Floats  # 3 × 3: where each named coordinate points
    origin: Floats  # where they are all 0
    points: Floats  # N × 3
    groups: Ints
    mesh: Floats  # a grid on the plane, as it is bent; lines are parted by rows of NaN
    boundary: Floats  # the fit's, likewise
    plane: Floats  # the outline of f = 0, if that is flat in these coordinates; or else empty


def _coordinates(kernel: Kernel, problem: Problem) -> tuple[Callable[[Floats], Floats], list[str]]:
    if isinstance(kernel, Poly) and kernel.degree == 2:
        count, root = 5 if kernel.c else 3, np.sqrt(2 * kernel.c)

        def quadratic(x: Floats) -> Floats:
            a, b = x.T
            return np.column_stack([a * a, np.sqrt(2) * a * b, b * b, root * a, root * b][:count])

        return quadratic, list(_QUADRATIC[:count])
    fit = principal_axes(problem, kernel, _CANDIDATES, _MOST_FITTED)
    count = fit.predict(problem.inputs[:1]).shape[1]
    names = [
        tr("PC {number}", number=index + 1) if index < count else ""
        for index in range(max(count, 3))
    ]
    return lambda x: widened_to(fit.predict(x), len(names)), names


def _separation(points: Floats, labels: Ints) -> tuple[float, Floats]:
    """How much of the classes a linear function of the points explains, and its direction."""
    members = (labels[:, None] == np.unique(labels)).astype(float)
    x, members = points - points.mean(axis=0), members - members.mean(axis=0)
    weights = np.linalg.lstsq(x, members, rcond=1e-6)[0]
    explained = np.square(x @ weights).sum(axis=0)
    # Of classes that stand out about equally, the first is taken, so that a drag flips nothing.
    return float(explained.sum()), weights[:, np.argmax(explained >= 0.8 * explained.max())]


def feature_space(report: Report) -> FeatureSpace:
    experiment, learned = report.experiment, report.require().learned
    kernel, problem = experiment.model.used_kernel, learned.problem
    assert kernel is not None
    features, names = _coordinates(kernel, problem)
    shown = np.sort(stable_order(problem.ids, 0)[:_MOST_SHOWN])
    groups = experiment.data.labels[learned.rows[shown]]
    groups = groups if shows_classes(experiment) else np.full(len(shown), -1)
    every = features(problem.inputs[shown])
    low, high = every.min(axis=0, initial=0), every.max(axis=0, initial=0)
    middle, reach = (high + low) / 2, (high - low) / 2
    reach = np.where(reach > 1e-9 * reach.max(), reach, np.inf)
    every = (every - middle) / reach

    triples = [list(triple) for triple in combinations(range(len(names)), 3)]
    merits = np.array([_separation(every[:, triple], groups)[0] for triple in triples])
    chosen = triples[int(np.argmax(merits >= 0.95 * merits.max()))]
    up = _separation(every[:, chosen], groups)[1]
    turn = _rotation(up if np.any(up) else np.array([0.0, 1, 0]))

    (left, bottom), (right, top) = problem.inputs.min(axis=0), problem.inputs.max(axis=0)
    coarse, fine = (View((left, right, bottom, top), n, n) for n in (_MESH, 40))
    across = np.stack(np.broadcast_arrays(fine.xs, coarse.ys[:, None]), axis=2)
    upward = np.stack(np.broadcast_arrays(coarse.xs[:, None], fine.ys), axis=2)
    edge, trained = np.empty((0, 2)), report.require()
    if experiment.task is Task.CLASSIFICATION and fine.box[0] < fine.box[1] and bottom < top:
        grid = View(fine.box, 120, 120)
        edge = boundaries(trained.fit.regions(grid.xs, grid.ys), grid)

    def placed(x: Floats) -> Floats:
        return ((features(x) - middle) / reach)[:, chosen] @ turn

    def bent(line: Floats) -> Floats:
        found, drawn = np.full((len(line), 3), np.nan), ~np.isnan(line[:, 0])
        found[drawn] = placed(line[drawn])
        found[np.linalg.norm(found, axis=1) > 1.7] = np.nan
        return found

    mesh, origin = bent(joined(np.vstack([across, upward]))), (-middle / reach)[chosen] @ turn
    kept = tuple(names[index] for index in chosen)
    if names[0] in _QUADRATIC:
        caption = f"φ(x) = ({listed(kept)}{', …' if len(names) > 3 else ''})"
    else:
        caption = tr("Kernel PCA: {names}", names=listed(name for name in kept if name))
    if isinstance(experiment.model, KernelMixture):
        caption = tr("{space}, of the kernel as typed", space=caption)
    nodes = grid_nodes(coarse.xs, coarse.ys)
    plane = _plane(trained.fit, nodes, placed(nodes))
    return FeatureSpace(
        caption, kept, turn, origin, every[:, chosen] @ turn, groups, mesh, bent(edge), plane
    )


def _plane(fit: Fit, inputs: Floats, places: Floats) -> Floats:
    """Only where f needs no other coordinates, since a plane that is nearly right would mislead."""
    none = np.empty((0, 3))
    if not isinstance(fit, KernelClassifier) or len(fit.classes) != 2 or fit.threshold is not None:
        return none
    (f,), design = fit.decisions(inputs), np.column_stack([places, np.ones(len(places))])
    if not (np.isfinite(f).all() and np.isfinite(places).all()):
        return none
    weights, _, rank, _ = np.linalg.lstsq(design, f, rcond=None)
    normal, offset = weights[:3], weights[3]
    flat = rank == 4 and np.abs(design @ weights - f).max() < 1e-6 * np.ptp(f)
    if not flat or abs(offset) > 1.7 * np.linalg.norm(normal):
        return none
    return -offset * normal / (normal @ normal) + _CORNERS @ _rotation(normal).T[[0, 2]]


def _rotation(up: Floats) -> Floats:
    """A rotation whose columns are across, up and towards the eye."""
    up = up / np.linalg.norm(up)
    across = np.eye(3)[0 if abs(up[0]) < 0.95 else 1]
    across = across - (across @ up) * up
    across /= np.linalg.norm(across)
    return np.column_stack([across, up, np.cross(across, up)])


def feature_figure(space: FeatureSpace, yaw: float = 0.0, pitch: float = 0.12) -> Figure:
    """As seen after turning by `yaw` about the upright and tipping by `pitch`, in radians."""
    across = np.array([np.cos(yaw), 0, np.sin(yaw)])
    depth = np.array([-np.sin(yaw), 0, np.cos(yaw)])
    eye = np.column_stack([across, np.cos(pitch) * np.array([0, 1, 0]) - np.sin(pitch) * depth])
    # Each axis runs through the origin, from one face of the cube to the other.
    feet = space.origin - (space.axes @ space.origin)[:, None] * space.axes
    tails, tips, labels = ((feet + along * space.axes) @ eye for along in (-1, 1.05, 1.2))
    named = [index for index, name in enumerate(space.names) if name]
    size = float(np.clip((100 / len(space.points)) ** 0.2, 0.4, 1)) * 0.85
    marks: list[Mark] = [
        Curve("mesh", space.mesh @ eye),
        Curve("chance", segments(tails[named], tips[named])),
        Curve("boundary", space.boundary @ eye),
        Dots("train", space.points @ eye, space.groups, np.full(len(space.points), size)),
        *(Label("value", labels[index].clip(-1.5, 1.6), space.names[index]) for index in named),
    ]
    if len(space.plane):
        corners = space.plane @ eye
        name = Label("tag", corners[corners[:, 0].argmax()].clip(-1.6, 1.6), "f = 0", (0.8, 1.5))
        marks = [Band("plane", corners), Curve("plane", corners), *marks, name]
    scale = Axis("", -1.75, 1.75, ticks=())
    return Figure(
        scale, scale, tuple(marks), title=space.caption, grid=False, bare=True, styles=_STYLES
    )
