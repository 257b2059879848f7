"""Pictures beside their nearest training neighbours, a row each, and how the vote went."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from playground.core.arrays import Ints, stable_order
from playground.core.data.dataset import Dataset
from playground.core.data.names import shown_classes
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
from playground.engine.gallery.cards import NEIGHBOURS, image_of
from playground.engine.training import FitAtStep
from playground.engine.validation.metrics import judged_on
from playground.models.knn.fit import VoteFit

_PAGE = 6  # examples
_PREDICTION = NEIGHBOURS + 1  # its place after the example and the neighbours
# In units of a picture's side. A cell holds a picture, and its class at the right.
_WIDE, _TALL, _INSET, _GAP, _HEADING = 1.5, 1.2, 0.05, 0.3, 0.6
# For a narrow place there is a column for each example. That layout lies apart, from this x on,
# so that a place on the chart tells which one is on show.
_UPRIGHT = 100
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
            Action(tr("Back"), earlier if first > 1 else None, tr("Earlier examples"), way=-1),
            Action(
                tr("Next"), later if last < answer.count else None, tr("Further examples"), way=1
            ),
        )
        return Plot(_figure(answer), f"{answer.finding} {place}", actions, columns=_columns(answer))

    def rows_at(self, answer: Examples, x: float, y: float) -> tuple[int, ...]:
        for (line, place), row in np.ndenumerate(answer.rows):
            left, right, bottom, top = _cell(line, place, upright=x >= _UPRIGHT)
            if left <= x <= right and bottom <= y <= top:
                return (int(answer.data.ids[row]),)
        return ()

    def pointing(
        self, answer: Examples, ids: tuple[int, ...], place: Place | None = None
    ) -> tuple[list[Mark], str]:
        cells = np.argwhere(np.isin(answer.data.ids[answer.rows], ids)).tolist()
        boxes = (_cell(i, j, upright) for i, j in cells for upright in (False, True))
        return [Curve("pointer", outline(box)) for box in boxes], ""

    def pick(self, experiment: Experiment, answer: Examples, x: float, y: float) -> Experiment:
        return edits.select(experiment, *self.rows_at(answer, x, y))


def _cell(line: int, place: int, upright: bool = False) -> Box:
    """For this example's own picture (place 0), a neighbour, or the prediction."""
    gaps = (place > 0) + (place == _PREDICTION)
    left, top = place * _WIDE + gaps * _GAP, -line * _TALL
    if upright:
        left, top = _UPRIGHT + line * _WIDE, -place * _TALL - gaps * _HEADING
    return left + _INSET, left + _WIDE - _INSET, top - _TALL + _INSET, top - _INSET


def _figure(answer: Examples, upright: bool = False) -> Figure:
    """Its size is the same on every page."""
    lines, places = answer.rows.shape
    cards = [_cell(i, j, upright) for i, j in np.ndindex(lines, places)]
    voters = [card for index, card in enumerate(cards) if 0 < index % places <= answer.k]
    marks: list[Mark] = [
        Boxes("voters", box_corners(voters)),
        Curve("edge", joined(np.array([outline(card) for card in cards]))),
        *(_headings_between(answer) if upright else _headings_around(answer)),
        *(mark for line in range(lines) for mark in _example(answer, line, upright)),
    ]
    _, right, bottom, _ = _cell(_PAGE - 1, _PREDICTION, upright)
    across = Axis("", _cell(0, 0, upright)[0] - _GAP, right + _GAP, ())
    up = Axis("", bottom - (_INSET if upright else _HEADING), _HEADING, ())

    def turned(figure: Figure) -> Figure:
        pointers = (mark for mark in figure.marks if mark.role == "pointer")
        own = _figure(answer, upright=True)
        return replace(own, marks=(*own.marks, *pointers))

    return Figure(
        across,
        up,
        tuple(marks),
        grid=False,
        framed=False,
        tallest=(up.high - up.low) / (across.high - across.low),
        styles=_STYLES,
        upright=None if upright else turned,
    )


def _titles(answer: Examples) -> tuple[str, str]:
    """Of the neighbours, and of those that vote."""
    count = answer.rows.shape[1] - 1
    nearest = trn("{count:,} nearest neighbour", "{count:,} nearest neighbours", count)
    if answer.k > count:
        return nearest, tr("{shown} of the {count:,} voters", shown=count, count=answer.k)
    return nearest, trn("{count:,} voter", "{count:,} voters", answer.k)


def _headings_around(answer: Examples) -> Iterator[Mark]:
    nearest, voting = _titles(answer)
    spans = (tr("Example"), 0, 0), (nearest, 1, NEIGHBOURS)
    for text, first, last in (*spans, (tr("Prediction"), _PREDICTION, _PREDICTION)):
        box = _cell(0, first)[0] - _INSET, _cell(0, last)[1] + _INSET, 0, _HEADING
        yield _written("value", text, box, 0.36)
    _, right, bottom, _ = _cell(len(answer.rows) - 1, min(answer.k, NEIGHBOURS))
    foot = _cell(0, 1)[0], right, bottom - _HEADING + _INSET, bottom - 2 * _INSET
    yield Boxes("voters", box_corners([foot]))
    yield _written("result", voting, foot, 0.36)


def _headings_between(answer: Examples) -> Iterator[Mark]:
    texts = tr("Example"), " · ".join(_titles(answer)), tr("Prediction")
    for text, place in zip(texts, (0, 1, _PREDICTION), strict=True):
        left, _, _, top = _cell(0, place, upright=True)
        yield _written("value", text, (left, left + _PAGE * _WIDE, top, top + _HEADING), _HEADING)


def _written(role: str, text: str, box: Box, height: float, bold: bool = False) -> Label:
    middle = np.reshape(box, (2, 2)).mean(axis=1)
    return Label(role, middle, text, room=(box[1] - box[0], height), bold=bold)


def _example(answer: Examples, line: int, upright: bool) -> Iterator[Mark]:
    """The class of a neighbour stands out where it is not the example's."""
    data, rows, predicted = answer.data, answer.rows[line], answer.predictions[line]
    true = data.labels[rows[0]]
    for place, row in enumerate(rows):
        left, right, bottom, top = _cell(line, place, upright)
        image, differs = image_of(data, data.points[row]), bool(data.labels[row] != true)
        height, width = np.divide(image.shape, 2 * max(image.shape))
        x, y = left + 0.53, (bottom + top) / 2
        box = x - width, x + width, y - height, y + height
        yield Field("picture", np.where(image > 0, image, np.nan)[::-1], box)
        name = shortened(shown_classes(data)[data.labels[row]], 6)
        corner = right - 0.42, right - 0.02, bottom, y + 0.05
        yield _written("alarm" if differs else "aside", name, corner, 0.5, differs)
    name, box = shortened(shown_classes(data)[predicted], 12), _cell(line, _PREDICTION, upright)
    if predicted == true:
        yield _written("value", f"{name} ✓", box, 0.7)
    else:
        yield Boxes("mistaken", box_corners([box]))
        yield _written("mistake", f"{name} ✗", box, 0.7, bold=True)


def _columns(answer: Examples) -> dict[str, Any]:
    names = np.array(answer.data.classes)
    true, *neighbours = names[answer.data.labels[answer.rows]].T
    nearest = {f"neighbour {place}": each for place, each in enumerate(neighbours, start=1)}
    return {"true": true, **nearest, "prediction": names[answer.predictions]}


CHARTS: tuple[Chart[Any], ...] = (ExamplesChart(),)
