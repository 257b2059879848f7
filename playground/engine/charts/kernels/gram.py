"""The Gram matrix, ordered by class, beside its largest and smallest eigenvalues."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Ints
from playground.core.data.names import shown_classes
from playground.core.marks import Axis, Box, Curve, Field, Figure, Label, Mark, outline, segments
from playground.core.messages import tr, tr_later
from playground.core.text import local, number, shortened, subscript
from playground.engine import edits
from playground.engine.charts.base import Place, Plot
from playground.engine.charts.kernels.base import KernelChart, kernel_in_use, sampled
from playground.engine.charts.kernels.features import dimension
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment
from playground.engine.gram import Gram
from playground.engine.scene.points import shows_classes
from playground.engine.training import Split, problem_of
from playground.models import KernelMixture

_LARGEST, _SMALLEST = 4, 2
# The matrix fills the unit square, and the eigenvalues stand to its right, or above it.
_LEFT, _RIGHT, _TOP = 1.04, 1.5, 0.62


@dataclass(frozen=True, eq=False)
class GramAnswer:
    gram: Gram
    ids: Ints  # in the matrix's order
    blocks: list[tuple[str, int]]  # each class's name, and its number of rows
    total: int
    dimension: float | None = None  # of φ


class GramChart(KernelChart[GramAnswer]):
    name = "gram"
    title = tr_later("Gram matrix")

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[GramAnswer]:
        data, rows = question.data, Split.of(question).train
        problem = problem_of(question, rows)
        chosen = sampled(problem)
        blocks = []
        if data.is_plane:  # from left to right, so that neighbours make a band
            chosen = chosen[np.argsort(problem.inputs[chosen, 0], kind="stable")]
        if shows_classes(question):
            labels = data.labels[rows[chosen]]
            chosen = chosen[np.argsort(labels, kind="stable")]
            classes, counts = np.unique(labels, return_counts=True)
            names = [shown_classes(data)[label] if label >= 0 else "" for label in classes]
            blocks = list(zip(names, counts.tolist(), strict=True))
        kernel = kernel_in_use(question, report)
        gram = Gram.of(kernel, problem.inputs[chosen])
        entries = dimension(kernel, problem.inputs)
        yield GramAnswer(gram, problem.ids[chosen], blocks, len(rows), entries)

    def plot(self, answer: GramAnswer, experiment: Experiment) -> Plot:
        gram, count = answer.gram, len(answer.ids)
        low, high = float(gram.matrix.min()), float(gram.matrix.max())
        # White is 0, or the least value if none is negative.
        offsets = gram.matrix - max(low, 0)
        shades = 0.5 + 0.5 * offsets / (np.abs(offsets).max() or 1)
        least = 0 if abs(low) < 1e-3 * abs(high) else low
        ends = np.cumsum([0, *(size for _, size in answer.blocks)]) / count
        marks: list[Mark] = [Field("gram", shades[::-1], (0, 1, -1, 0))]
        for end in ends[1:-1]:
            starts, stops = np.array([[end, 0], [0, -end]]), np.array([[end, -1], [1, -end]])
            marks.append(Curve("noise", segments(starts, stops)))
        beside = _eigenvalue_marks(gram, (_LEFT, _RIGHT, -1, 0), columns=1)
        marks += [Curve("noise", outline((0, 1, -1, 0))), *beside]
        middles = ((ends[:-1] + ends[1:]) / 2).tolist()
        ticks = [
            (at, shortened(name, 16)) for at, (name, _) in zip(middles, answer.blocks, strict=True)
        ]
        across = Axis("", 0, _RIGHT, (*ticks, ((_LEFT + _RIGHT) / 2, tr("eigenvalues"))))
        down = Axis(
            tr("k from {low} to {high}", low=number(least, 2), high=number(high, 2)),
            -1,
            0,
            tuple((-at, name) for at, name in reversed(ticks)),
        )
        note = (
            tr("Positive semidefinite: no eigenvalue is below 0.")
            if gram.positive_semidefinite
            else tr(
                "Not positive semidefinite: an eigenvalue is {value}. "
                "No feature space has these dot products.",
                value=number(gram.eigenvalues[-1], 3),
            )
        )
        if isinstance(experiment.model, KernelMixture):
            note = f"{tr('With the learned weights.')} {note}"
        if answer.dimension is not None:
            note += " " + _sizes(answer.total, answer.dimension)
        if answer.total > count:
            note += " " + tr(
                "Shows {count} of the {total:,} points.", count=count, total=answer.total
            )
        columns = {"eigenvalue": gram.eigenvalues}
        columns |= {f"k{subscript(j + 1)}": column for j, column in enumerate(gram.matrix.T)}

        def upright(figure: Figure) -> Figure:
            above = _eigenvalue_marks(gram, (0.04, 1, 0.03, _TOP - 0.14), columns=2)
            heading = Label("aside", np.array([0.04, _TOP - 0.07]), tr("eigenvalues"), (0, 0.5))
            return replace(
                figure,
                x=Axis(down.label, 0, 1, tuple(ticks)),
                y=replace(down, label="", high=_TOP),
                marks=(*(mark for mark in figure.marks if mark not in beside), heading, *above),
                tallest=1 + _TOP,
            )

        figure = Figure(across, down, tuple(marks), grid=False, tallest=1 / _RIGHT, upright=upright)
        return Plot(figure, note, columns=columns)

    def rows_at(self, answer: GramAnswer, x: float, y: float) -> tuple[int, ...]:
        if not (0 <= x < 1 and 0 <= -y < 1):
            return ()
        return tuple(int(answer.ids[int(at * len(answer.ids))]) for at in (-y, x))

    def pointing(
        self, answer: GramAnswer, ids: tuple[int, ...], place: Place | None = None
    ) -> tuple[list[Mark], str]:
        places = [int(np.argmax(answer.ids == id_)) for id_ in ids if id_ in answer.ids]
        if not places:
            return [], ""
        i, j, cell = places[0], places[-1], 1 / len(answer.ids)
        marks: list[Mark] = [
            Curve("pointer", outline((0, 1, -(i + 1) * cell, -i * cell))),
            Curve("pointer", outline((j * cell, (j + 1) * cell, -1, 0))),
        ]
        first, second = subscript(i + 1), subscript(j + 1)
        return marks, f"k(x{first}, x{second}) = {number(answer.gram.matrix[i, j])}"

    def pick(self, experiment: Experiment, answer: GramAnswer, x: float, y: float) -> Experiment:
        if experiment.data.is_plane:
            return experiment
        return edits.select(experiment, *self.rows_at(answer, x, y))


def _sizes(count: int, entries: float) -> str:
    shown = local(f"{entries:,}") if entries < 1e9 else number(float(entries), 3)
    return tr("n = {count:,}, and φ has dimension {entries}.", count=count, entries=shown)


def _eigenvalue_marks(gram: Gram, box: Box, columns: int) -> list[Mark]:
    values = np.where(np.abs(gram.eigenvalues) > gram.rounding, gram.eigenvalues, 0)
    shown: list[int | None] = list(range(len(values)))
    if len(shown) > _LARGEST + _SMALLEST + 1:
        shown = [*shown[:_LARGEST], None, *shown[-_SMALLEST:]]
    marks: list[Mark] = []
    lines = -(-(_LARGEST + _SMALLEST + 1) // columns)
    width = (box[1] - box[0]) / columns
    height = (box[3] - box[2]) / lines
    widest = np.abs(values).max() or 1
    for place, index in enumerate(shown):
        x = box[0] + place // lines * width
        y = box[3] - (place % lines + 0.42) * height
        digits = 3 if index is not None and 0.1 <= abs(values[index]) < 1e4 else 1
        text = "⋮" if index is None else f"{index + 1}:  {number(values[index], digits)}"
        negative = index is not None and values[index] < 0
        room = width - 0.04, (0.8 if columns > 1 else 0.45) * height
        role = "alarm" if negative else "value"
        marks.append(Label(role, np.array([x, y]), text, (0, 0.5), room))
        if index is not None:
            end = x + room[0] * abs(values[index]) / widest
            bar = np.array([[x, y - 0.44 * height], [end, y - 0.44 * height]])
            marks.append(Curve("negative" if negative else "roc", bar))
    return marks
