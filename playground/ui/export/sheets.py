"""What an exported page shows: one figure, or several side by side."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, QSizeF

from playground.core.errors import PlaygroundError
from playground.core.marks import Axis, Box, Curve, Figure, Label, Mark, Table, View
from playground.core.messages import tr
from playground.core.text import listed, quoted
from playground.engine import edits
from playground.engine.charts import Plot, chart_of, charts_for
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Experiment
from playground.engine.headlines import errors_line, title_of
from playground.engine.scene.canvas import canvas_figure, layers
from playground.engine.scene.features import feature_figure, feature_space
from playground.engine.scene.framing import aspect, home_box
from playground.engine.scene.maps import map_of
from playground.engine.scene.picture import Picture, picture_of
from playground.engine.scene.points import class_keys, point_marks
from playground.engine.scene.timeline import Timeline
from playground.engine.validation.resampling import resampled_marks
from playground.engine.validation.sweep import usual_values
from playground.models import Iterative
from playground.ui.export.scene import PRINT, Placed, Sheet, layout_of
from playground.ui.plots.frame import Frame

CANVAS, FEATURES, STEPS = "canvas", "features", "steps"
_MOST_FRAMES, _MOST_SAMPLES = 80, 2_000_000


def subjects(experiment: Experiment) -> dict[str, str]:
    """What can be drawn, by name."""
    found = {CANVAS: tr("Canvas")} | {
        chart.name: tr(chart.title) for chart in charts_for(experiment)
    }
    return found | ({FEATURES: tr("Feature space")} if FEATURES in dict(layers(experiment)) else {})


def _page(width: int, height: int, least: tuple[float, float]) -> QSizeF:
    """A larger file shows the same page enlarged, so its text and lines grow with it."""
    return QSizeF(width, height) / min(width / least[0], height / least[1])


def plot_of(experiment: Experiment, name: str) -> Plot:
    chart = next(chart for chart in charts_for(experiment) if chart.name == name)
    *_, answer = chart.study(chart.question(experiment))
    return chart.plot(answer, experiment)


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
    experiment: Experiment, what: str, width: int, height: int, box: Box | None = None
) -> Sheet:
    check_subject(experiment, what)
    if what == CANVAS:
        return CanvasSheets(width, height, box).of(experiment)
    size = _page(width, height, (420, 320))
    rect, title = QRectF(0, 0, *size.toTuple()), title_of(experiment)
    if what == FEATURES:
        figure = feature_figure(feature_space(evaluate(experiment)), yaw=0.5)
        legend = tuple(class_keys(experiment, None))
        figure = replace(figure, bare=False, title=f"{title}\n{figure.title}", legend=legend)
        return Sheet(size, [Placed(figure, rect)])
    plot = plot_of(experiment, what)
    tables = [_table_figure(detail) for detail in plot.details if isinstance(detail, Table)]
    if plot.figure is None and not tables:
        raise PlaygroundError(plot.note)
    figure = plot.figure or tables[0]
    marks = tuple(mark for mark in figure.marks if mark.role != "grip")
    finding = plot.note.partition(". ")[0].rstrip(".") if plot.figure else ""
    figure = replace(figure, marks=marks, title=f"{title}\n{finding}".strip())
    return Sheet(size, [Placed(figure, rect)])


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


class CanvasSheets:
    """Pages of the canvas and its pins. A series of them keeps one frame, and reuses its fits."""

    def __init__(
        self, width: int, height: int, box: Box | None = None, captions: bool = False
    ) -> None:
        self._pixels, self._box, self._captions = (width, height), box, captions
        self._frames: dict[int, tuple[Frame, int]] = {}  # each with the rows of its legend
        self.pictures: dict[int, Picture] = {}

    def of(self, experiment: Experiment) -> Sheet:
        live, *pinned = experiment.panes()
        # The live settings are left out where they are pinned too, but a series keeps its layout.
        repeated = not self._captions and live.fit_key() in [pane.fit_key() for pane in pinned]
        panes = pinned if repeated else [*pinned, live]
        columns = len(panes) if len(panes) < 4 else -(-len(panes) // 2)
        rows = -(-len(panes) // columns)
        size = _page(*self._pixels, (560, 440) if len(panes) == 1 else (370 * columns, 330 * rows))
        width, height, placed = size.width() / columns, size.height() / rows, []
        for index, pane in enumerate(panes):
            rect = QRectF(index % columns * width, index // columns * height, width, height)
            title = title_of(pane, panes if len(panes) > 1 else ())
            placed.append(self._place(index, pane, title, rect, self._pixels[0] / size.width()))
        return Sheet(size, placed, replace(PRINT, dots=1.0 if len(panes) == 1 else 0.75))

    def _place(self, index: int, pane: Experiment, title: str, rect: QRectF, zoom: float) -> Placed:
        earlier = self.pictures.get(index)
        if earlier is None:
            report, map_ = evaluate(pane), map_of(pane)
            box = self._box or home_box(pane, map_=map_)
            earlier = picture_of(pane, View(box, 24, 24), Picture(report, map=map_))
            first = Placed(self._figure(earlier, box, title), rect)
            if self._captions:  # later frames may have more to explain
                first = replace(first, legend_rows=layout_of(first, None)[1] + 1)
            self._frames[index] = layout_of(first, aspect(pane))
        frame, legend_rows = self._frames[index]
        fineness = zoom if self._captions else max(zoom, 2)
        samples = (round(fineness * side) for side in frame.area.size().toTuple())
        view = View(frame.box, *samples).at_most(_MOST_SAMPLES)
        picture = self.pictures[index] = picture_of(pane, view, earlier)
        if chart_of(pane).shows_resamples and pane.data.is_plane and picture.report.trained:
            picture = replace(picture, marks=(*picture.marks, *resampled_marks(pane, view)))
        return Placed(self._figure(picture, frame.box, title), rect, legend_rows)

    def _figure(self, picture: Picture, box: Box, title: str) -> Figure:
        report, pane = picture.report, picture.report.experiment
        figure = canvas_figure(pane, box, [*picture.marks, *point_marks(pane, report, picture.map)])
        lines = [title, errors_line(report)]
        if self._captions and (isinstance(pane.model, Iterative) or pane.fold is not None):
            lines.append(Timeline.of(report).caption or " ")
        legend = (*class_keys(pane, report), *figure.legend)
        return replace(figure, title="\n".join(lines), legend=legend)


def motions(experiment: Experiment) -> dict[str, str]:
    """What an animation can run through, by name."""
    found = {STEPS: tr("the steps")} if isinstance(experiment.model, Iterative) else {}
    found = {STEPS: tr("the folds")} if experiment.fold is not None else found
    return found | {
        path: f"{tr(n.label)} {n.symbol}".strip()
        for path, (n, _) in experiment.model.numbers().items()
    }


def frames_of(experiment: Experiment, over: str) -> Iterator[Experiment]:
    offered = listed(motions(experiment))
    if over != STEPS:
        path = experiment.model.resolve(over)
        if path not in motions(experiment):
            raise PlaygroundError(
                tr("{path} has no slider. Choose from {offered}.", path=path, offered=offered)
            )
        return (edits.set_knob(experiment, path, value) for value in usual_values(experiment, path))
    if STEPS not in motions(experiment):
        raise PlaygroundError(
            tr("This model has no steps. Choose from {offered}.", offered=offered)
        )
    report = evaluate(experiment)
    report.require()
    timeline = Timeline.of(report)
    steps = np.unique(np.linspace(0, timeline.last, _MOST_FRAMES).round().astype(int))
    return (timeline.go(experiment, step) for step in steps.tolist())
