"""One query of a k-d tree, step by step: its cells on the canvas, and the tree as a chart."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import ClassVar

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.data.names import shown_columns
from playground.core.data.scaler import Scaler
from playground.core.marks import (
    Axis,
    Box,
    Boxes,
    Curve,
    Dots,
    Figure,
    Key,
    Mark,
    box_corners,
    joined,
    outline,
    segments,
)
from playground.core.messages import tr, tr_later, trn
from playground.core.styles import Colour, DotStyle, FieldStyle, LineStyle, MarkStyle
from playground.core.text import number, percent
from playground.core.variables import estimate_text
from playground.engine import edits
from playground.engine.charts import parts
from playground.engine.charts.base import Action, Chart, Place, Plot
from playground.engine.charts.search.saving import SavingChart, searches_points, tree_over
from playground.engine.evaluate import Report
from playground.engine.experiment import Display, Experiment
from playground.engine.training import Split, learn
from playground.models.knn.display import VoteDisplay
from playground.models.knn.fit import FARTHEST, KNNFit
from playground.models.knn.kd_tree import Cell, Step, search
from playground.numerics.search.neighbours import fixed_order

_MOST_LINKED = 60  # measured points. Lines to more would hide them


@dataclass(frozen=True, eq=False)
class Trace:
    """A search. Its cells and distances are in the model's units, and the rest in the data's."""

    steps: tuple[Step, ...]
    parents: Ints  # for each step, that of the cell it was cut from. The root is its own
    cuts: Floats  # all the tree's, as the xy of a curve
    query: Floats
    points: Floats  # the training points, as the tree numbers them
    scaler: Scaler
    ball: Floats  # the offsets at distance 1

    def done(self, experiment: Experiment) -> int:
        """How many steps are on show. One more than there are means that the search is over."""
        step, end = experiment.display.chart_step, len(self.steps) + 1
        return end if step is None else min(max(step, 1), end)

    def box(self, cell: Cell) -> Box:
        (left, bottom), (right, top) = self.scaler.undo(np.array([cell.low, cell.high])).tolist()
        return left, right, bottom, top

    def shaded(self, role: str, steps: Sequence[Step]) -> Boxes:
        return Boxes(role, box_corners([self.box(step.cell) for step in steps]))


def _cuts(cell: Cell) -> Iterator[tuple[Floats, Floats]]:
    if cell.halves:
        below, above = cell.halves
        yield above.low, below.high
        yield from _cuts(below)
        yield from _cuts(above)


def _measures(step: Step) -> bool:
    return not step.pruned and not step.cell.halves


def _shading(legend: str, colour: Colour, alpha: float) -> MarkStyle:
    sample = FieldStyle(((colour, alpha),) * 2)
    return MarkStyle(legend, line=LineStyle(colour, alpha=alpha), field=sample)


class TreeChart(Chart[Trace]):
    name = "kd-tree"
    title = tr_later("k-d tree search")
    styles: ClassVar = {
        "kd-query": MarkStyle(
            tr_later("Query"), dots=DotStyle("ink", 20, shape="plus", width=2.0), in_front=True
        ),
        "kd-radius": MarkStyle(tr_later("r"), line=LineStyle("accent", 2.4), in_front=True),
        "kd-ground": _shading("", "paper", 0.8),  # hides the classes' tints from the cells' own
        "kd-visited": _shading(tr_later("Visited"), "accent", 0.22),
        "kd-pruned": replace(_shading(tr_later("Pruned"), "line", 0.62), in_front=True),
        "kd-cuts": MarkStyle(line=LineStyle("ink", 1.0, 0.45), in_front=True),
        "kd-leaves": MarkStyle(line=LineStyle("accent", 1.6), in_front=True),
        "kd-cell": MarkStyle(line=LineStyle("accent", 4.0), in_front=True),
        "kd-cut": MarkStyle(line=LineStyle("accent", 2.4, dashes=(3, 2)), in_front=True),
        "kd-measured": MarkStyle(line=LineStyle("accent", 1.0, 0.5)),
        "kd-nearest": MarkStyle(
            dots=DotStyle("accent", 17, filled=False, width=1.8), in_front=True
        ),
    }

    def applies(self, experiment: Experiment) -> bool:
        """Not with approximate search, whose neighbours may be other than the tree's."""
        on_plane = searches_points(experiment) and experiment.data.is_plane
        return on_plane and not experiment.model.applies("effort")

    def question(self, experiment: Experiment) -> Experiment:
        return replace(experiment.training_key(), display=Display(query=experiment.display.query))

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[Trace]:
        trained = learn(question, Split.of(question).train).at(None)
        fit, scaler = trained.fit, trained.scaler
        assert isinstance(fit, KNNFit) and isinstance(trained.display, VoteDisplay)
        order = fixed_order(fit.points)  # which settles ties as the fit does
        seen, rows = fit.points[order], trained.learned.rows[order]
        points = question.data.points[rows]
        # Until it is moved, the query lies among the points, but off the first cuts.
        query = np.array(question.display.query or points.mean(axis=0) + 0.4 * points.std(axis=0))
        root = tree_over(seen)
        x = fit.mapped(scaler.apply(query.clip(-FARTHEST, FARTHEST)))
        steps = tuple(search(seen, root, x, fit.k, fit.p))
        cut_at = {half: index for index, step in enumerate(steps) for half in step.cell.halves}
        parents = np.array([cut_at.get(step.cell, 0) for step in steps])
        frame = outline((root.low[0], root.high[0], root.low[1], root.high[1]))
        ends = np.array([*pairwise(frame), *_cuts(root)])
        cuts = scaler.undo(segments(ends[:, 0], ends[:, 1]))
        yield Trace(steps, parents, cuts, query, points, scaler, trained.display.unit_ball(fit.p))

    def plot(self, answer: Trace, experiment: Experiment) -> Plot:
        steps, done = answer.steps, answer.done(experiment)
        columns = {
            "step": np.arange(len(steps)) + 1,
            "points_in_cell": np.array([len(step.cell.rows) for step in steps]),
            "pruned": np.array([int(step.pruned) for step in steps]),
            "distance_to_cell": np.array([step.gap for step in steps]),
            "radius": np.array([step.radius for step in steps]),
            "distances_computed": np.array([step.computed for step in steps]),
        }
        over = done > len(steps)
        back = Action(tr("Back"), partial(_go, answer, done - 1) if done > 1 else None, way=-1)
        onward = Action(
            tr("Step through") if over else tr("Next"),
            partial(_go, answer, 1 if over else done + 1),
            way=1,
        )
        units = tr("Distances are standardised.") if experiment.scales_inputs else ""
        hint = tr("Drag the query ✚ on the canvas.") if over else units
        note = _summary(answer) if over else _sentence(answer, done - 1, experiment)
        return Plot(_diagram(answer, done), note, (back, onward), columns=columns, hint=hint)

    def pick(self, experiment: Experiment, answer: Trace, x: float, y: float) -> Experiment:
        return _go(answer, round(x), experiment)

    def on_canvas(
        self,
        answer: Trace,
        experiment: Experiment,
        pointed: tuple[int, ...] = (),
        place: Place | None = None,
    ) -> list[Mark]:
        done = answer.done(experiment)
        steps = answer.steps[:done]
        now, scaler = steps[-1], answer.scaler
        leaves = [step for step in steps if _measures(step)]
        edges = np.reshape([outline(answer.box(step.cell)) for step in leaves], (-1, 5, 2))
        marks: list[Mark] = [
            answer.shaded("kd-ground", steps[:1]),
            answer.shaded("kd-pruned", [step for step in steps if step.pruned]),
            answer.shaded("kd-visited", leaves),
            Curve("kd-cuts", answer.cuts),
            Curve("kd-leaves", joined(edges)),
        ]
        if 0 < now.computed <= _MOST_LINKED:
            measured = np.concatenate([step.cell.rows for step in leaves])
            marks.append(Curve("kd-measured", segments(answer.query, answer.points[measured])))
        if done == len(steps):
            marks.append(Curve("kd-cell", outline(answer.box(now.cell))))
            if now.cell.halves and not now.pruned:
                marks.append(Curve("kd-cut", scaler.undo(np.array(next(_cuts(now.cell))))))
        if math.isfinite(now.radius):
            ball = scaler.apply(answer.query) + now.radius * answer.ball
            marks.append(Curve("kd-radius", scaler.undo(ball)))
        marks.append(Dots("kd-nearest", answer.points[now.nearest]))
        return [*marks, Dots("kd-query", self.grips(answer, experiment))]

    def grips(self, answer: Trace, experiment: Experiment) -> Floats:
        return np.array([experiment.display.query or answer.query])

    def move_grip(self, experiment: Experiment, index: int, xy: Floats) -> Experiment:
        return edits.set_display(experiment, query=tuple(xy.tolist()), chart_step=None)


def _go(trace: Trace, step: int, experiment: Experiment) -> Experiment:
    """A search that is over stays so, however many steps the next one takes."""
    return edits.set_display(
        experiment, chart_step=None if step > len(trace.steps) else max(step, 1)
    )


_NODES = {
    "edge": MarkStyle(line=LineStyle("ink", 1.3, 0.7)),
    "edge-ahead": MarkStyle(line=LineStyle("muted", 1.0, 0.3)),
    "ahead": MarkStyle(dots=DotStyle("line", 7)),
    "opened": MarkStyle(dots=DotStyle("accent", 8)),
    "leaf": MarkStyle(dots=DotStyle("accent", 11, shape="square")),
    "pruned": MarkStyle(dots=DotStyle("muted", 11, shape="cross")),
}


def _diagram(trace: Trace, done: int) -> Figure:
    """The cells that the search reaches, each at its step and as high as it is full."""
    steps, total = trace.steps, len(trace.points)
    sizes = np.array([len(step.cell.rows) for step in steps])
    xy = np.column_stack([np.arange(len(steps)) + 1.0, sizes])
    roles = np.array(
        ["pruned" if s.pruned else "leaf" if _measures(s) else "opened" for s in steps]
    )
    roles[done:] = "ahead"
    end = len(steps) + 1
    across = replace(parts.spanning(tr("step"), 0.7, end, log=False), whole=True)
    up = Axis(tr("points in the cell"), sizes.min() / 1.8, total * 1.4, log=True)
    marks = (
        *parts.marker(done, up),
        Curve("edge-ahead", segments(xy[trace.parents[done:]], xy[done:])),
        Curve("edge", segments(xy[trace.parents[:done]], xy[:done])),
        *(Dots(role, xy[roles == role]) for role in ("ahead", "opened", "leaf", "pruned")),
    )
    computed = steps[:done][-1].computed
    distances = tr("Distances: {count:,} of {total:,}", count=computed, total=total)
    keys = (
        Key(tr("Visited: {count:,}", count=int(np.sum(roles == "leaf"))), "leaf"),
        Key(tr("Pruned: {count:,}", count=int(np.sum(roles == "pruned"))), "pruned"),
        Key(distances, "kd-measured", line=True),
    )
    return Figure(across, up, marks, keys, styles={**TreeChart.styles, **_NODES})


def _summary(trace: Trace) -> str:
    share = trace.steps[-1].computed / len(trace.points)
    return tr("Found by measuring {share} of the points.", share=percent(share))


def _sentence(trace: Trace, index: int, experiment: Experiment) -> str:
    step = trace.steps[index]
    cell, count, r = step.cell, len(step.cell.rows), number(step.radius, 3)
    if step.pruned:
        # With as many digits as it takes to see that it is farther.
        digits = next(n for n in range(3, 18) if number(step.gap, n) != number(step.radius, n))
        return trn(
            "This cell is {gap} away, beyond r = {r}, so its {count:,} point is skipped.",
            "This cell is {gap} away, beyond r = {r}, so its {count:,} points are skipped.",
            count,
            gap=number(step.gap, digits),
            r=number(step.radius, digits),
        )
    if cell.halves:
        (column,) = shown_columns(experiment.data, [experiment.data.axes[cell.axis]])
        cut = trace.scaler.undo(cell.halves[1].low)[cell.axis]
        where = {
            "name": column.name,
            "cut": estimate_text(column, cut) if column.dates else number(cut),
        }
        if step.gap > 0 and math.isfinite(step.radius):
            return tr(
                "This cell is within r = {r}, so try its nearer half, cut at {name} = {cut}.",
                r=r,
                **where,
            )
        return tr(
            "These {count:,} points are halved at {name} = {cut}: try the query's side first.",
            count=count,
            **where,
        )
    if math.isinf(step.radius):
        return trn(
            "Measure this cell's {count:,} point: fewer than k are known, so there is no r yet.",
            "Measure this cell's {count:,} points: fewer than k are known, so there is no r yet.",
            count,
        )
    if index and step.radius == trace.steps[index - 1].radius:
        return trn(
            "This cell is within r, so measure its {count:,} point: r stays {r}.",
            "This cell is within r, so measure its {count:,} points: r stays {r}.",
            count,
            r=r,
        )
    return trn(
        "Measure this cell's {count:,} point: the k-th nearest is now r = {r} away.",
        "Measure this cell's {count:,} points: the k-th nearest is now r = {r} away.",
        count,
        r=r,
    )


CHARTS = (TreeChart(), SavingChart())
