"""What an exported page shows: one figure, or several side by side."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, QSizeF

from playground.core.errors import PlaygroundError
from playground.core.marks import Axis, Box, Curve, Figure, Label, Mark, Table
from playground.core.messages import tr
from playground.core.text import listed, quoted
from playground.engine import edits
from playground.engine.charts import Plot, chart_of, charts_for
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Experiment
from playground.engine.headlines import title_of
from playground.engine.photos import compresses
from playground.engine.scene.canvas import layers
from playground.engine.scene.features import feature_figure, feature_space
from playground.engine.scene.points import class_keys
from playground.engine.scene.timeline import Timeline
from playground.engine.validation.ranges import suited
from playground.engine.validation.sweep import slider_of, stops_of
from playground.models import Iterative
from playground.ui.export.canvas import Answers, CanvasSheets
from playground.ui.export.page import NO_WORDS, Words, framed, height_of, page_size, written_above
from playground.ui.export.scene import Placed, Sheet
from playground.ui.widgets.fitted_text import unbroken

CANVAS, FEATURES, STEPS = "canvas", "features", "steps"
BOTH = "canvas-and-chart"
_MOST_FRAMES = 80
_LEAST_FOR_CHART = 420, 320
_CANVAS_SHARE = 0.6


def subjects(experiment: Experiment) -> dict[str, str]:
    """What can be drawn, by name."""
    found = {CANVAS: tr("Canvas"), BOTH: tr("Canvas and chart")} | {
        chart.name: chart.title_for(experiment) for chart in charts_for(experiment)
    }
    return found | ({FEATURES: tr("Feature space")} if FEATURES in dict(layers(experiment)) else {})


def plot_of(experiment: Experiment, name: str, answers: Answers | None = None) -> Plot:
    chart = next(chart for chart in charts_for(experiment) if chart.name == name)
    return chart.plot((answers or Answers()).of(chart, experiment), experiment)


def check_subject(experiment: Experiment, what: str) -> None:
    if what not in subjects(experiment):
        offered = listed(subjects(experiment), most=30)
        raise PlaygroundError(
            tr(
                "This experiment has no {what}. It has {offered}.",
                what=quoted(what),
                offered=offered,
            )
        )


def sheet_of(
    experiment: Experiment,
    what: str,
    width: int,
    height: int,
    box: Box | None = None,
    words: Words = NO_WORDS,
) -> Sheet:
    check_subject(experiment, what)
    canvas = CanvasSheets(width, height, box, words)
    if what == CANVAS:
        return canvas.of(experiment)
    if what == BOTH:
        return _both(experiment, canvas, (width, height), words)
    size = page_size(width, height, _LEAST_FOR_CHART)
    texts, room = framed(size, words)
    title = "" if words.title.strip() else title_of(experiment)
    figure, finding = chart_figure(experiment, what)
    return with_figure(Sheet(size, [], texts), figure, title, finding, room)


def _both(
    experiment: Experiment, canvas: CanvasSheets, pixels: tuple[int, int], words: Words
) -> Sheet:
    """The chart stands beside the canvas, or under it on an upright page."""
    share = np.array((_CANVAS_SHARE, 1) if pixels[0] >= pixels[1] else (1, _CANVAS_SHARE))
    across, down = 0.85 * np.divide(canvas.least_room(experiment, tuple(share * pixels)), share)
    size = page_size(*pixels, (across, down))
    texts, room = framed(size, words)
    first = QRectF(room.topLeft(), QSizeF(*share * room.size().toTuple()))
    room.setTopLeft(first.topRight() if share[0] < 1 else first.bottomLeft())
    chart = chart_of(experiment)
    title = chart.title_for(experiment)
    if len(panes := experiment.panes()) > 1:  # it is about the live one
        title = f"{title} · {title_of(experiment, panes)}"
    figure, finding = figure_of(plot_of(experiment, chart.name, canvas.answers))
    sheet = with_figure(Sheet(size, [], texts), figure, title, finding, room)
    return canvas.added_to(sheet, experiment, first)


def with_figure(sheet: Sheet, figure: Figure, title: str, finding: str, room: QRectF) -> Sheet:
    texts = list(sheet.texts)
    for text, bold in ((unbroken(title), True), (unbroken(finding), False)):
        texts += written_above(text, room, height_of(text, room, bold=bold), bold=bold)
    placed = Placed(replace(figure, title=""), QRectF(room.toRect()))
    return replace(sheet, figures=[*sheet.figures, placed], texts=texts)


def chart_figure(experiment: Experiment, what: str) -> tuple[Figure, str]:
    """A chart or the feature space, and what it finds."""
    if what == FEATURES:
        figure = feature_figure(feature_space(evaluate(experiment)), yaw=0.5)
        return replace(figure, bare=False, legend=tuple(class_keys(experiment, None))), figure.title
    return figure_of(plot_of(experiment, what))


def figure_of(plot: Plot) -> tuple[Figure, str]:
    tables = [_table_figure(detail) for detail in plot.details if isinstance(detail, Table)]
    if plot.figure is None and not tables:
        raise PlaygroundError(plot.note)
    figure = plot.figure or tables[0]
    marks = tuple(mark for mark in figure.marks if mark.role != "grip")
    finding = plot.note.partition(". ")[0].rstrip(".") if plot.figure else ""
    return replace(figure, marks=marks), finding


def _table_figure(table: Table) -> Figure:
    rows = [table.header, *table.rows]
    ends = np.cumsum([max(map(len, column)) + 3 for column in zip(*rows, strict=True)])
    marks: list[Mark] = [Curve("noise", np.array([[0, -0.5], [ends[-1], -0.5]]))]
    for line, cells in enumerate(rows):
        marks.append(Label("aside", np.array([1, -line]), cells[0], (0, 0.5)))
        for end, text in zip(ends[1:], cells[1:], strict=True):
            marks.append(Label("value", np.array([end - 1, -line]), text, (1, 0.5)))
    axes = Axis("", 0, float(ends[-1]), ()), Axis("", 0.4 - len(rows), 0.6, ())
    return Figure(*axes, tuple(marks), grid=False)


def motions(experiment: Experiment) -> dict[str, str]:
    """What an animation can run through, by name."""
    found = {STEPS: tr("the steps")} if isinstance(experiment.model, Iterative) else {}
    found = {STEPS: tr("the folds")} if experiment.fold is not None else found
    sliders = {
        path: f"{tr(n.label)} {n.symbol}".strip()
        for path, (n, _) in experiment.model.numbers().items()
    }
    return sliders | found if compresses(experiment) else found | sliders


def frames_of(experiment: Experiment, over: str) -> Iterator[Experiment]:
    offered = listed(motions(experiment))
    if over != STEPS:
        path = experiment.model.resolve(over)
        if path not in motions(experiment):
            raise PlaygroundError(
                tr("{path} has no slider. Choose from {offered}.", path=path, offered=offered)
            )
        slider = slider_of(experiment, path)
        slider = suited(experiment, path, slider) if compresses(experiment) else slider
        values = stops_of(experiment, path, slider)
        return (edits.set_knob(experiment, path, value) for value in values)
    if STEPS not in motions(experiment):
        raise PlaygroundError(
            tr("This model has no steps. Choose from {offered}.", offered=offered)
        )
    report = evaluate(experiment)
    report.require()
    timeline = Timeline.of(report)
    steps = np.unique(np.linspace(0, timeline.last, _MOST_FRAMES).round().astype(int))
    return (timeline.go(experiment, step) for step in steps.tolist())
