"""The canvas on a page, with the same panes as the screen and one legend for all."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QRectF

from playground.core.errors import PlaygroundError
from playground.core.marks import Box, Figure, View
from playground.engine.charts import Chart, chart_of
from playground.engine.charts.layer import ChartLayer
from playground.engine.evaluate import Report, evaluate
from playground.engine.experiment import Experiment
from playground.engine.headlines import errors_line, title_of
from playground.engine.photos import compresses
from playground.engine.scene.canvas import canvas_figure, hidden_roles
from playground.engine.scene.framing import home_box
from playground.engine.scene.maps import map_of
from playground.engine.scene.panes import (
    around,
    grid,
    halves_of,
    on_show,
    shared_aspect,
    shared_legend,
)
from playground.engine.scene.picture import Picture, picture_of
from playground.engine.scene.points import class_keys, point_marks
from playground.engine.scene.timeline import Timeline
from playground.engine.validation.resampling import resampled_marks
from playground.models import Iterative
from playground.ui.export.page import (
    MARGIN,
    NO_WORDS,
    Words,
    framed,
    height_of,
    page_size,
    written_above,
)
from playground.ui.export.photo import PHOTO_ROOM, with_photo
from playground.ui.export.scene import PRINT, Placed, Sheet, layout_of
from playground.ui.plots.frame import Frame
from playground.ui.plots.legend import rows_needed
from playground.ui.plots.text import ROW
from playground.ui.widgets.fitted_text import unbroken

_MOST_SAMPLES = 2_000_000
_ONE_PANE, _EACH_PANE = (560, 440), (330, 290)  # the least room, in the units of the screen


class Answers:
    """Keeps a chart's last answer, which a page may need for the chart and for the canvas too."""

    def __init__(self) -> None:
        self._asked: object = None
        self._answer: Any = None

    def of(self, chart: Chart[Any], experiment: Experiment, report: Report | None = None) -> Any:
        question = chart.question(experiment)
        if self._asked != (chart.name, question):
            *_, self._answer = chart.study(question, report)
            self._asked = chart.name, question
        return self._answer


class CanvasSheets:
    """A `series` of pages keeps one layout, and reuses its fits."""

    def __init__(
        self,
        width: int,
        height: int,
        box: Box | None = None,
        words: Words = NO_WORDS,
        series: bool = False,
        answers: Answers | None = None,
    ) -> None:
        self.answers = answers or Answers()
        self._pixels = width, height
        self._box = box
        self._words = words
        self._series = series
        self._headings: list[float] = []  # the height of each part of a pane's heading
        self._legend_rows = 0
        self._frame: Frame | None = None
        self.pictures: dict[int, Picture] = {}  # by the pane's place in `panes()`

    def least_room(self, experiment: Experiment, shape: tuple[float, float]) -> tuple[float, float]:
        """What its panes need, if they are laid out for a room of this shape."""
        if compresses(experiment):
            return PHOTO_ROOM
        count = len(on_show(experiment, repeats=self._series))
        _, _, width, height = grid(count, halves_of(experiment), *shape, header=0)[0]
        several = _EACH_PANE[0] * shape[0] / width, _EACH_PANE[1] * shape[1] / height
        return several if count > 1 else _ONE_PANE

    def of(self, experiment: Experiment) -> Sheet:
        size = page_size(*self._pixels, self.least_room(experiment, self._pixels))
        texts, room = framed(size, self._words)
        return self.added_to(Sheet(size, [], texts), experiment, room)

    def added_to(self, sheet: Sheet, experiment: Experiment, room: QRectF) -> Sheet:
        if compresses(experiment):
            return with_photo(sheet, experiment, room, repeats=self._series)
        every = experiment.panes()
        panes = {index: every[index] for index in on_show(experiment, repeats=self._series)}
        if self._frame is None:
            self._plan(panes, room)
        legend_height = self._legend_rows * ROW * PRINT.em + MARGIN
        rooms = self._rooms(experiment, len(panes), room.adjusted(0, 0, 0, -legend_height))
        if not self._headings:
            parts = zip(*(self._heading(index, panes) for index in panes), strict=True)
            self._headings = [
                max(height_of(text, rooms[0], bold=at == 0) for text in part)
                for at, part in enumerate(parts)
            ]
        texts, placed = list(sheet.texts), []
        for (index, pane), own in zip(panes.items(), rooms, strict=True):
            plot = own.adjusted(0, sum(self._headings), 0, 0)
            placed.append(self._plot(index, pane, plot, experiment, sheet))
            parts = zip(self._heading(index, panes), self._headings, strict=True)
            for at, (text, height) in enumerate(parts):
                texts += written_above(text, own, height, bold=at == 0)
        foot = room.adjusted(MARGIN, room.height() - legend_height + MARGIN / 2, -MARGIN, 0)
        legend = Placed(shared_legend([each.figure for each in placed]), foot)
        look = replace(PRINT, dots=1.0 if len(panes) == 1 else 0.75)
        return Sheet(sheet.size, [*placed, *sheet.figures], texts, legend, look)

    def _plan(self, panes: dict[int, Experiment], room: QRectF) -> None:
        """Coarse pictures tell how much room the words will take."""
        maps = {index: map_of(pane) for index, pane in panes.items()}
        self._box = self._box or around([home_box(p, map_=maps[at]) for at, p in panes.items()])
        for index, pane in panes.items():
            fitted = Picture(evaluate(pane), map=maps[index])
            self.pictures[index] = picture_of(pane, View(self._box, 24, 24), fitted)
        figures = [self._figure(self.pictures[index], self._box, index == 0) for index in panes]
        keys = shared_legend(figures).legend
        # Later frames may have more to explain.
        self._legend_rows = rows_needed(keys, room.width() - 2 * MARGIN, PRINT) + self._series

    def _rooms(self, experiment: Experiment, count: int, room: QRectF) -> list[QRectF]:
        cells = grid(count, halves_of(experiment), room.width(), room.height(), 3 * PRINT.em)
        return [QRectF(*map(int, cell)).translated(room.topLeft().toPoint()) for cell in cells]

    def _heading(self, index: int, panes: dict[int, Experiment]) -> Sequence[str]:
        report, pane, alone = self.pictures[index].report, panes[index], len(panes) == 1
        title = title_of(pane, () if alone else list(panes.values()))
        lines = ["" if alone and self._words.title.strip() else title]
        lines.append(errors_line(report, pane.display.points))
        if self._series:
            steps = isinstance(pane.model, Iterative) or pane.fold is not None
            lines.append(Timeline.of(report).caption or "…" if steps else "")
        return [unbroken(line) for line in lines]

    def _plot(
        self, index: int, pane: Experiment, rect: QRectF, live: Experiment, sheet: Sheet
    ) -> Placed:
        earlier = self.pictures[index]
        if self._frame is None:
            assert self._box is not None
            first = Placed(self._figure(earlier, self._box), rect, legend_rows=0)
            self._frame = layout_of(first, shared_aspect(live))
        zoom = self._pixels[0] / sheet.size.width()
        fineness = zoom if self._series else max(zoom, 2)
        samples = (round(fineness * side) for side in self._frame.area.size().toTuple())
        view = View(self._frame.box, *samples).at_most(_MOST_SAMPLES)
        picture = self.pictures[index] = picture_of(pane, view, earlier)
        if chart_of(pane).shows_resamples and pane.data.is_plane and picture.report.trained:
            picture = replace(picture, marks=(*picture.marks, *resampled_marks(pane, view)))
        return Placed(self._figure(picture, view.box, index == 0), rect, legend_rows=0)

    def _figure(self, picture: Picture, box: Box, live: bool = False) -> Figure:
        report, pane = picture.report, picture.report.experiment
        guessed = picture.guess.marks if picture.guess else ()
        marks = [*picture.marks, *guessed, *point_marks(pane, report, picture.map)]
        figure = canvas_figure(pane, box, marks)
        if live and report.trained and (chart := chart_of(pane)).styles:
            with suppress(PlaygroundError):  # the chart has nothing to show, on screen either
                answer = self.answers.of(chart, pane, report)
                figure = ChartLayer.of(chart, answer, pane).added_to(figure, hidden_roles(pane))
        return replace(figure, legend=(*class_keys(pane, report), *figure.legend))
