"""The design matrix: Φw ≈ t, with a row for each point and a column for each basis function."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.marks import (
    Axis,
    Box,
    Curve,
    Detail,
    Dots,
    Field,
    Figure,
    Label,
    Mark,
    Note,
    outline,
    segments,
)
from playground.core.messages import tr, tr_later
from playground.core.styles import DotStyle, FieldStyle, LineStyle, MarkStyle
from playground.core.text import listed_numbers, local, number, subscript
from playground.engine.charts.base import Chart, Place, Plot
from playground.engine.charts.expansions.canvas import curve_samples, pointed_index
from playground.engine.charts.expansions.normal_equations import equation_text, normal_equations
from playground.engine.evaluate import Report, evaluate
from playground.engine.experiment import Experiment
from playground.engine.guess.judging import basis_at
from playground.models import LinearFit, LinearInWeights
from playground.models.basis_fit import BasisDisplay

_MOST_SHADED_ROWS = 300
# How many lines and characters can be read: in the small place, and on the stage.
_ROOM = {False: (18, 38), True: (22, 120)}
_MOST_TICKS = 11
_SIGNED = FieldStyle((("warning", 0.6), ("paper", 0.0), ("accent", 0.6)))
_STYLES = {"entries": MarkStyle(field=_SIGNED)}


@dataclass(frozen=True, eq=False)
class Design:
    """The rows run from the smallest x to the largest."""

    ids: Ints
    x: Floats
    t: Floats
    phi: Floats  # N × (M + 1)
    w: Floats
    y: Floats  # Φw, as the fit gives it
    note: str
    details: tuple[Detail, ...]
    samples: Floats  # places along the canvas
    curves: Floats  # φⱼ at each of them

    def boxes(self) -> tuple[Box, Box, Box]:
        """Of Φ, w and t. A cell of Φ is a unit square, and the top edge is at 0."""
        rows, columns = self.phi.shape
        side = max(1.3, columns / 5)
        w_left = columns + 0.15 * side
        t_left = w_left + 1.7 * side
        w_height = rows * min(1, columns / min(rows, _ROOM[False][0]))
        return (
            (0, columns, -rows, 0),
            (w_left, w_left + 1.2 * side, -w_height, 0),
            (t_left, t_left + side, -rows, 0),
        )

    def column_at(self, place: Place | None) -> int | None:
        """A weight stands for its column too."""
        phi, w, _ = self.boxes()
        if place is not None and _inside(phi, place):
            return int(place[0])
        if place is not None and _inside(w, place):
            return int(place[1] / w[2] * len(self.w))
        return None


class DesignChart(Chart[Design]):
    name = "design"
    title = tr_later("Design matrix")
    styles: ClassVar[Mapping[str, MarkStyle]] = {
        "column": MarkStyle(tr_later("φⱼ(x)"), line=LineStyle("warning", 2.4)),
        "column-values": MarkStyle(dots=DotStyle("warning", 7, shape="circle")),
        "entry-line": MarkStyle(line=LineStyle("warning", 1.4, dashes=(3, 2))),
        "entry": MarkStyle(dots=DotStyle("warning", 14, shape="diamond"), in_front=True),
    }

    def applies(self, experiment: Experiment) -> bool:
        return isinstance(experiment.model, LinearInWeights)

    def question(self, experiment: Experiment) -> Experiment:
        return experiment.fit_key()

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[Design]:
        trained, model = evaluate(question, report).require(), question.model
        assert isinstance(trained.fit, LinearFit) and isinstance(model, LinearInWeights)
        rows = trained.learned.rows
        rows = rows[np.argsort(question.data.points[rows, 0], kind="stable")]
        x, t = question.data.points[rows].T
        w, samples = trained.fit.weights, curve_samples(question, x)
        with np.errstate(all="ignore"):
            phi, curves = basis_at(trained, x), basis_at(trained, samples)
            details = normal_equations(phi, t, w, model.penalties)
        if isinstance(trained.display, BasisDisplay):
            details.insert(2, Note(f"Φₙⱼ = φⱼ(xₙ), {trained.display.basis_text()}"))
        facts = {"rows": len(x), "columns": len(w), "equation": equation_text(model.penalties)}
        if model.penalised or len(np.unique(x)) >= len(w):
            note = tr(
                "Φ is {rows:,} × {columns}, and w solves the normal equations, {equation}.", **facts
            )
        else:
            note = tr(
                "Φ is {rows:,} × {columns}: many w solve the normal equations, {equation}, "
                "and this is the shortest.",
                **facts,
            )
        ids, y = question.data.ids[rows], trained.predict(x[:, None])
        yield Design(ids, x, t, phi, w, y, note, tuple(details), samples, curves)

    def plot(self, answer: Design, experiment: Experiment) -> Plot:
        rows, columns = answer.phi.shape
        staged = experiment.display.stage == "chart"
        most_rows, characters = _ROOM[staged]
        phi, w, t = answer.boxes()
        room = most_rows / rows, characters / t[1]
        sign = np.array([(w[1] + t[0]) / 2, w[2] / 2])
        marks = [
            *_block(answer.phi, phi, room),
            *_block(answer.w[:, None], w, room),
            *_block(answer.t[:, None], t, room),
            Label("value", sign, "≈", room=(0.9 * (t[0] - w[1]), rows / 10)),
        ]
        named = range(0, columns, math.ceil(columns / (_MOST_TICKS if staged else 5)))
        ticks = [(j + 0.5, f"φ{subscript(j)}") for j in named]
        ticks += ((w[0] + w[1]) / 2, "w"), ((t[0] + t[1]) / 2, "t")
        across = Axis("Φw ≈ t", 0, t[1], tuple(ticks))
        named = range(0, rows, 1 if rows <= most_rows else math.ceil(rows / _MOST_TICKS))
        down = Axis("", -rows, 0, tuple((-n - 0.5, f"x{subscript(n + 1)}") for n in named)[::-1])
        figure = Figure(across, down, tuple(marks), grid=False, styles=_STYLES)
        note = answer.note
        if rows > _MOST_SHADED_ROWS:
            note += " " + tr("{count} evenly spaced rows are shaded.", count=_MOST_SHADED_ROWS)
        hint = tr("Point at a cell.")
        table = {f"phi{j}": column for j, column in enumerate(answer.phi.T)}
        return Plot(figure, note, details=answer.details, columns=table, hint=hint)

    def rows_at(self, answer: Design, x: float, y: float) -> tuple[int, ...]:
        phi, _, t = answer.boxes()
        return (int(answer.ids[int(-y)]),) if _inside(phi, (x, y)) or _inside(t, (x, y)) else ()

    def pointing(
        self, answer: Design, ids: tuple[int, ...], place: Place | None = None
    ) -> tuple[list[Mark], str]:
        phi, w, t = answer.boxes()
        n, j = pointed_index(answer.ids, ids), answer.column_at(place)
        boxes: list[Box] = []
        said = []
        if n is not None:
            boxes += (*phi[:2], -n - 1, -n), (*t[:2], -n - 1, -n)
            x = f"x{subscript(n + 1)}"
            said.append(f"{x} = {number(answer.x[n], 6)}")
            if j is None:
                said.append(f"Σ wⱼ φⱼ({x}) = {number(answer.y[n])}")
                said.append(f"t{subscript(n + 1)} = {number(answer.t[n])}")
            else:
                said.append(f"φ{subscript(j)}({x}) = {number(answer.phi[n, j])}")
        if j is not None:
            cell = w[2] / len(answer.w)
            boxes += (j, j + 1, *phi[2:]), (*w[:2], (j + 1) * cell, j * cell)
            said.append(f"w{subscript(j)} = {number(answer.w[j], 6)}")
        return [Curve("cell", outline(box), weight=0.7) for box in boxes], listed_numbers(said)

    def on_canvas(
        self,
        answer: Design,
        experiment: Experiment,
        pointed: tuple[int, ...] = (),
        place: Place | None = None,
    ) -> list[Mark]:
        if (j := answer.column_at(place)) is None:
            return []
        values = np.column_stack([answer.x, answer.phi[:, j]])
        marks: list[Mark] = [
            Curve("column", np.column_stack([answer.samples, answer.curves[:, j]]))
        ]
        if len(values) <= _MOST_SHADED_ROWS:
            marks.append(Dots("column-values", values))
        if (n := pointed_index(answer.ids, pointed)) is not None:
            point = np.array([[answer.x[n], answer.t[n]]])
            marks += Curve("entry-line", segments(point, values[n])), Dots("entry", values[n, None])
        return marks


def _inside(box: Box, place: Place) -> bool:
    return box[0] <= place[0] < box[1] and box[2] < place[1] <= box[3]


def _block(matrix: Floats, box: Box, room: tuple[float, float]) -> list[Mark]:
    """Shades on the matrix's own scale, and numbers if the lines and characters a unit allow."""
    rows, columns = matrix.shape
    largest = np.abs(matrix).max()
    shaded = matrix[np.linspace(rows - 1, 0, min(rows, _MOST_SHADED_ROWS)).round().astype(int)]
    marks: list[Mark] = [
        Field("entries", 0.5 + 0.5 * shaded / (largest or 1), box),
        Curve("noise", outline(box)),
    ]
    width, height = (box[1] - box[0]) / columns, (box[3] - box[2]) / rows
    if height * room[0] < 0.999:
        return marks
    texts = [
        local(f"{value:.2f}").replace("-", "−") if 0.5 <= largest < 100 else number(value, 3)
        for value in matrix.ravel().tolist()
    ]
    if (longest := max(map(len, texts))) > width * room[1]:
        return marks
    for (n, j), text in zip(np.ndindex(rows, columns), texts, strict=True):
        centre = np.array([box[0] + (j + 0.5) * width, box[3] - (n + 0.5) * height])
        # A short number gets less room, so that all have type of about one size.
        size = 0.86 * width * len(text) / longest, 0.85 * min(height, 2 / room[0])
        marks.append(Label("value", centre, text, room=size))
    return marks
