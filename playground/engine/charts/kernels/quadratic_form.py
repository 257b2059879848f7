"""cᵀKc for a c that the user sets. A valid kernel never makes it negative."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

import numpy as np

from playground.core.arrays import Floats, Ints, Mask, stable_order
from playground.core.marks import (
    Axis,
    Curve,
    Detail,
    Dots,
    Figure,
    Formula,
    Label,
    Mark,
    Note,
    Table,
    segments,
)
from playground.core.messages import tr, tr_later
from playground.core.styles import DotStyle, LineStyle, MarkStyle
from playground.core.text import number, subscript
from playground.engine import edits
from playground.engine.charts.base import Action, Place, Plot
from playground.engine.charts.kernels.base import (
    KernelChart,
    kernel_in_use,
    places_of,
    sampled,
    tags,
)
from playground.engine.evaluate import Report
from playground.engine.experiment import Display, Experiment
from playground.engine.gram import Gram
from playground.engine.scene.maps import Map, map_of
from playground.engine.training import Split, problem_of

Coefficients = tuple[tuple[int, float], ...]
_AT_FIRST = 1.0, -1.0, 0.5, -0.5
_MOST_NAMED = 12
_STEP = 0.05  # of a c that is set by hand
_DEFINITION = r"\mathbf{c}^T K \mathbf{c} = \sum_i \sum_j c_i c_j \, k(x_i, x_j)"
_RING = DotStyle("accent", 30, filled=False, shape="circle", width=2.5)
_BARS = {
    "c-positive": MarkStyle(line=LineStyle("accent", 4.0)),
    "c-negative": MarkStyle(line=LineStyle("warning", 4.0)),
}


@dataclass(frozen=True, eq=False)
class FormAnswer:
    ids: Ints  # of the points that have a c
    matrix: Floats  # their Gram matrix
    counterexample: Coefficients | None
    searched: int  # how many points were searched for one
    map: Map | None
    takes_others: bool = False  # whether the counterexample needs other points than these

    def c(self, experiment: Experiment) -> Floats:
        given = dict(zip(self.ids.tolist(), _AT_FIRST, strict=False))
        given |= dict(experiment.display.coefficients)
        return np.array([given.get(id_, 0.0) for id_ in self.ids.tolist()])


class QuadraticFormChart(KernelChart[FormAnswer]):
    name = "quadratic-form"
    title = tr_later("Is it a kernel? cᵀKc")
    styles: ClassVar = {
        "c-positive": MarkStyle(tr_later("c above 0"), dots=_RING, in_front=True),
        "c-negative": MarkStyle(
            tr_later("c below 0"),
            dots=replace(_RING, colour="warning", shape="square"),
            in_front=True,
        ),
    }

    def question(self, experiment: Experiment) -> Experiment:
        points = tuple((id_, 0.0) for id_, _ in experiment.display.coefficients)
        return replace(super().question(experiment), display=Display(coefficients=points))

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[FormAnswer]:
        problem = problem_of(question, Split.of(question).train)
        kernel, rows = kernel_in_use(question, report), sampled(problem)
        place = {id_: row for row, id_ in enumerate(problem.ids.tolist())}
        chosen = [place[id_] for id_, _ in question.display.coefficients if id_ in place]
        chosen = chosen or stable_order(problem.ids, 0)[: len(_AT_FIRST)].tolist()
        own = Gram.of(kernel, problem.inputs[chosen])
        found = others = None
        if (among_own := own.counterexample()) is not None:
            c = np.zeros(len(chosen))
            c[among_own[0]] = among_own[1]
            found = _paired(problem.ids[chosen], c)
        elif (others := Gram.of(kernel, problem.inputs[rows]).counterexample()) is not None:
            found = _paired(problem.ids[rows[others[0]]], others[1])
        yield FormAnswer(
            problem.ids[chosen], own.matrix, found, len(rows), map_of(question), others is not None
        )

    def plot(self, answer: FormAnswer, experiment: Experiment) -> Plot:
        c, count = answer.c(experiment), len(answer.ids)
        value = float(c @ answer.matrix @ c)
        if abs(value) <= 1e-13 * count * (np.abs(c) @ np.abs(answer.matrix) @ np.abs(c)):
            value = 0.0  # rounding must not convict a valid kernel
        tips = np.column_stack([np.arange(1, count + 1), c])
        marks: list[Mark] = [Curve("noise", np.array([[0.5, 0], [count + 0.5, 0]]))]
        for role, which in _by_sign(c):
            bars = segments(tips[which] * (1, 0), tips[which])
            marks.append(Curve(role, bars, weight=min(1.0, 2 * _MOST_NAMED / count)))
        ticks = None
        if count <= _MOST_NAMED:
            ticks = tuple((float(i), f"c{subscript(i)}") for i in range(1, count + 1))
            marks.append(Dots("knob", tips, sizes=np.full(count, 0.8)))
            marks += [
                Label("value", np.array([x, y + np.copysign(0.2, y)]), number(y), room=(1, 0.17))
                for x, y in tips.tolist()
            ]
        headline = f"cᵀKc = {number(value, 3)}"
        at, room = np.array([(count + 1) / 2, 1.6]), (0.9 * count, 0.36)
        marks.append(Label("alarm" if value < 0 else "value", at, headline, room=room, bold=True))
        across = Axis("" if ticks else tr("point"), 0.5, count + 0.5, ticks, whole=True)
        up = Axis("", -1.35, 1.85, tuple((float(y), number(y)) for y in (-1, 0, 1)))
        figure = Figure(across, up, tuple(marks), styles=_BARS)
        found = answer.counterexample
        actions = (
            Action(tr("Reset"), partial(_set, c=()), tr("Go back to four points")),
            Action(
                tr("Make it negative"),
                partial(_set, c=found) if found else None,
                tr("Finds a c with cᵀKc below 0, if there is one"),
            ),
        )
        columns = {"c": c} | {f"k{subscript(j + 1)}": k for j, k in enumerate(answer.matrix.T)}
        hint = tr("Drag a bar, or click a point to give it a c.")
        return Plot(figure, _finding(answer, value), actions, _working(answer, c), columns, hint)

    def on_canvas(
        self,
        answer: FormAnswer,
        experiment: Experiment,
        pointed: tuple[int, ...] = (),
        place: Place | None = None,
    ) -> list[Mark]:
        c, xy = answer.c(experiment), places_of(answer.ids, experiment, answer.map)
        there = ~np.isnan(xy[:, 0])
        marks: list[Mark] = [
            Dots(role, xy[which & there], sizes=0.5 + 0.5 * np.sqrt(np.abs(c[which & there])))
            for role, which in _by_sign(c)
        ]
        if len(c) <= _MOST_NAMED:
            marks += tags(xy, [f"c{subscript(i + 1)}" for i in range(len(c))])
        return marks

    def rows_at(self, answer: FormAnswer, x: float, y: float) -> tuple[int, ...]:
        return (int(answer.ids[round(x) - 1]),) if 1 <= round(x) <= len(answer.ids) else ()

    def pick(self, experiment: Experiment, answer: FormAnswer, x: float, y: float) -> Experiment:
        if not self.rows_at(answer, x, y):
            return experiment
        c = answer.c(experiment)
        c[round(x) - 1] = round(_STEP * round(min(max(y, -1), 1) / _STEP), 2)
        return _set(experiment, _paired(answer.ids, c))

    def pick_point(self, experiment: Experiment, answer: FormAnswer, id_: int) -> Experiment:
        training = experiment.data.ids[Split.of(experiment).train]
        if id_ in answer.ids or id_ not in training:
            return experiment
        kept = _paired(answer.ids, answer.c(experiment))[1 - _MOST_NAMED :]
        return _set(experiment, (*kept, (id_, 0.5)))


def _paired(ids: Ints, c: Floats) -> Coefficients:
    return tuple(zip(ids.tolist(), (c + 0.0).tolist(), strict=True))


def _set(experiment: Experiment, c: Coefficients) -> Experiment:
    return edits.set_display(experiment, coefficients=c)


def _by_sign(c: Floats) -> list[tuple[str, Mask]]:
    return [("c-positive", c > 0), ("c-negative", c < 0)]


def _finding(answer: FormAnswer, value: float) -> str:
    if value < 0:
        return tr("Below 0, so this is no kernel: cᵀKc would be a squared length.")
    if answer.takes_others:
        return tr("No c on these points will do, so “Make it negative” takes others.")
    if answer.counterexample:
        return tr("Another c on these points makes it negative.")
    return tr("No c on {count:,} training points makes it negative.", count=answer.searched)


def _working(answer: FormAnswer, c: Floats) -> tuple[Detail, ...]:
    if len(c) > _MOST_NAMED:
        return (Formula(_DEFINITION),)
    names = [f"x{subscript(i + 1)}" for i in range(len(c))]
    rows = tuple(
        (name, *(number(k) for k in row), number(own))
        for name, row, own in zip(names, answer.matrix, c, strict=True)
    )
    meaning = tr("If k(x, z) = φ(x)·φ(z) for some φ, this is the squared length of Σcᵢφ(xᵢ).")
    return Formula(_DEFINITION), Note(meaning), Table(("K", *names, "c"), rows, len(c) + 1)
