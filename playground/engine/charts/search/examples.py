"""Pictures beside their nearest training neighbours, a row each, and how the vote went."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from playground.core.arrays import Ints, stable_order
from playground.core.data.dataset import Dataset
from playground.core.marks import (
    Axis,
    Box,
    Boxes,
    Curve,
    Field,
    Figure,
    Label,
    Mark,
    box_corners,
    joined,
    outline,
)
from playground.core.messages import tr, tr_later, trn
from playground.core.styles import FieldStyle, LineStyle, MarkStyle
from playground.core.text import shortened
from playground.engine import edits
from playground.engine.charts.base import Action, Chart, Option, Place, Plot
from playground.engine.evaluate import Report, evaluate
from playground.engine.experiment import Display, Experiment
from playground.engine.scene.gallery import NEIGHBOURS, image_of
from playground.engine.training import FitAtStep
from playground.engine.validation.metrics import judged_on
from playground.models.knn.fit import VoteFit

_PAGE = 6  # examples
# In units of a picture's side. A cell holds a picture, and its class at the right.
_CELL, _ROW, _GAP, _HEAD, _FOOT = 1.5, 1.2, 0.3, 0.6, 0.5
_INSET = 0.05  # of a card in its cell
_LEFTS = np.array([0, *(_GAP + _CELL * np.arange(1, NEIGHBOURS + 1))])
_VERDICT = _LEFTS[-1] + _CELL  # where the predictions' column starts
_WIDTH = _VERDICT + 2.0
_STYLES = {
    "picture": MarkStyle(field=FieldStyle((("ink", 0.0), ("ink", 1.0)))),
    "voters": MarkStyle(line=LineStyle("accent", alpha=0.11)),
    "mistaken": MarkStyle(line=LineStyle("mistake", alpha=0.13)),
    "edge": MarkStyle(line=LineStyle("muted", 1.0, 0.35)),
}
_AMONG = {
    "test": tr_later("{wrong:,} of the {count:,} test examples are mistakes."),
    "validation": tr_later("{wrong:,} of {count:,} validation examples are mistakes."),
    "train": tr_later(
        "{wrong:,} of {count:,} training examples are mistakes: each is its own neighbour."
    ),
}


@dataclass(frozen=True, eq=False)
class Examples:
    """One page of them."""

    data: Dataset
    rows: Ints  # for each example: its own row, then those of its neighbours, nearest first
    predictions: Ints
    k: int
    page: int
    count: int  # on all the pages
    finding: str


def nearest_rows(trained: FitAtStep, rows: Ints) -> Ints:
    """The fit's own voters first, and then the next nearest, up to seven in all."""
    fit, learned = trained.fit, trained.learned
    assert isinstance(fit, VoteFit)
    inputs = trained.scaler.apply(learned.experiment.data.points[rows])
    count = min(NEIGHBOURS, len(learned.rows))
    found = fit.neighbours(inputs)
    if fit.k < count:
        further = np.hstack([found, replace(fit, k=count).neighbours(inputs)])
        found = np.array([list(dict.fromkeys(each))[:count] for each in further.tolist()])
    return learned.rows[found[:, :count]]


class ExamplesChart(Chart[Examples]):
    name = "neighbours"
    title = tr_later("Neighbours of examples")

    def applies(self, experiment: Experiment) -> bool:
        return experiment.data.shows_images and experiment.model.offers(VoteFit)

    def options(self, experiment: Experiment) -> list[Option]:
        choices = (False, tr("All")), (True, tr("Mistakes"))
        return [Option("only_mistakes", tr("Examples"), choices, experiment.display.only_mistakes)]

    def question(self, experiment: Experiment) -> Experiment:
        shown = experiment.display
        display = Display(
            hide_test=shown.hide_test,
            only_mistakes=shown.only_mistakes,
            chart_step=shown.chart_step,
        )
        return replace(experiment.fit_key(), display=display)

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[Examples]:
        report, data, display = evaluate(question, report), question.data, question.display
        trained, name = report.require(), judged_on(report)
        assert isinstance(trained.fit, VoteFit)
        score = report.scores[name]
        order = stable_order(data.ids[score.rows], 0)
        if display.only_mistakes:
            order = order[score.losses[order] > 0]
        page = max(min(display.chart_step or 0, (len(order) - 1) // _PAGE), 0)
        chosen = order[page * _PAGE :][:_PAGE]
        own = score.rows[chosen]
        rows = np.column_stack([own, nearest_rows(trained, own)]) if len(own) else own[:, None]
        finding = tr(_AMONG[name], wrong=int(score.losses.sum()), count=len(score.rows))
        if score.sampled_from:
            finding += " " + tr("They are a sample of {count:,}.", count=score.sampled_from)
        predictions = score.predictions[chosen]
        yield Examples(data, rows, predictions, trained.fit.k, page, len(order), finding)

    def plot(self, answer: Examples, experiment: Experiment) -> Plot:
        if answer.count == 0:
            return Plot(note=answer.finding)
        first, last = answer.page * _PAGE + 1, answer.page * _PAGE + len(answer.rows)
        place = tr(
            "Here are {first:,} to {last:,} of {count:,}.",
            first=first,
            last=last,
            count=answer.count,
        )
        earlier, later = (
            partial(edits.set_display, chart_step=answer.page + step) for step in (-1, 1)
        )
        actions = (
            Action(tr("Back"), earlier if first > 1 else None, tr("Earlier examples")),
            Action(tr("Next"), later if last < answer.count else None, tr("Further examples")),
        )
        return Plot(_figure(answer), f"{answer.finding} {place}", actions, columns=_columns(answer))

    def rows_at(self, answer: Examples, x: float, y: float) -> tuple[int, ...]:
        for (line, column), row in np.ndenumerate(answer.rows):
            left, right, bottom, top = _cell(line, column)
            if left <= x <= right and bottom <= y <= top:
                return (int(answer.data.ids[row]),)
        return ()

    def pointing(
        self, answer: Examples, ids: tuple[int, ...], place: Place | None = None
    ) -> tuple[list[Mark], str]:
        cells = np.argwhere(np.isin(answer.data.ids[answer.rows], ids)).tolist()
        return [Curve("pointer", outline(_cell(i, j, _INSET))) for i, j in cells], ""

    def pick(self, experiment: Experiment, answer: Examples, x: float, y: float) -> Experiment:
        return edits.select(experiment, *self.rows_at(answer, x, y))


def _cell(line: int, column: int, inset: float = 0.0) -> Box:
    left, top = _LEFTS[column], -line * _ROW
    return left + inset, left + _CELL - inset, top - _ROW + inset, top - inset


def _figure(answer: Examples) -> Figure:
    """Its size is the same on every page."""
    lines, neighbours = answer.rows.shape[0], answer.rows.shape[1] - 1
    bottom, right = -lines * _ROW, _LEFTS[min(answer.k, neighbours)] + _CELL
    voting = trn("{count:,} voter", "{count:,} voters", answer.k)
    if answer.k > neighbours:
        voting = tr("{shown} of the {count:,} voters", shown=neighbours, count=answer.k)
    cards = [_cell(i, j, _INSET) for i, j in np.ndindex(answer.rows.shape)]
    nearest = trn("{count:,} nearest neighbour", "{count:,} nearest neighbours", neighbours)
    voters = [card for card in cards if _LEFTS[1] < card[0] < right]
    foot = _LEFTS[1] + _INSET, right - _INSET, bottom - _FOOT, bottom - _INSET
    marks: list[Mark] = [
        Boxes("voters", box_corners([*voters, foot])),
        Curve("edge", joined(np.array([outline(card) for card in cards]))),
        _heading("result", voting, _LEFTS[1], right, bottom - (_FOOT + _INSET) / 2),
        _heading("value", tr("Example"), 0, _CELL),
        _heading("value", nearest, _LEFTS[1], _VERDICT),
        _heading("value", tr("Prediction"), _VERDICT, _WIDTH),
    ]
    for line in range(lines):
        marks += _row(answer, line)
    low = -_PAGE * _ROW - _FOOT
    return Figure(
        Axis("", 0, _WIDTH, ()),
        Axis("", low, _HEAD, ()),
        tuple(marks),
        grid=False,
        framed=False,
        tallest=(_HEAD - low) / _WIDTH,
        styles=_STYLES,
    )


def _heading(role: str, text: str, left: float, right: float, y: float = _HEAD / 2) -> Label:
    return Label(role, np.array([(left + right) / 2, y]), text, room=(right - left, 0.4))


def _row(answer: Examples, line: int) -> Iterator[Mark]:
    """The class of a neighbour stands out where it is not the example's."""
    data, rows, predicted = answer.data, answer.rows[line], answer.predictions[line]
    true, top, middle = data.labels[rows[0]], -line * _ROW, -(line + 0.5) * _ROW
    for left, row in zip(_LEFTS, rows, strict=False):
        image, label = image_of(data, data.points[row]), data.labels[row]
        height, width = np.divide(image.shape, 2 * max(image.shape))
        box = left + 0.58 - width, left + 0.58 + width, middle - height, middle + height
        yield Field("picture", np.where(image > 0, image, np.nan)[::-1], box)
        yield Label(
            "aside" if label == true else "alarm",
            np.array([left + 1.23, middle - 0.24]),
            shortened(data.classes[label], 6),
            room=(0.4, 0.5),
            bold=bool(label != true),
        )
    name = shortened(data.classes[predicted], 12)
    if predicted != true:
        yield Boxes(
            "mistaken",
            box_corners([(_VERDICT + _GAP / 2, _WIDTH, top - _ROW + _INSET, top - _INSET)]),
        )
    yield Label(
        "value" if predicted == true else "mistake",
        np.array([(_VERDICT + _GAP / 2 + _WIDTH) / 2, middle]),
        f"{name} ✓" if predicted == true else f"{name} ✗",
        room=(1.7, 0.8),
        bold=bool(predicted != true),
    )


def _columns(answer: Examples) -> dict[str, Any]:
    names = np.array(answer.data.classes)
    true, *neighbours = names[answer.data.labels[answer.rows]].T
    nearest = {f"neighbour {place}": each for place, each in enumerate(neighbours, start=1)}
    return {"true": true, **nearest, "prediction": names[answer.predictions]}


CHARTS: tuple[Chart[Any], ...] = (ExamplesChart(),)
