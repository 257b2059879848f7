"""What a step has on its stage, in bands across a handout's page."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QPainter, QPicture

from playground.core.errors import PlaygroundError
from playground.core.marks import Bars, Detail, Formula, Note, Table
from playground.core.messages import trn
from playground.engine.charts import Plot, chart_of
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Experiment
from playground.engine.gallery.cards import gallery_of
from playground.engine.headlines import errors_line, title_of
from playground.engine.photos import compresses
from playground.engine.scene.canvas import layers, shows
from playground.engine.scene.maps import map_of
from playground.engine.scene.panes import on_show
from playground.lessons.handout import Staged
from playground.ui.export.canvas import Answers, CanvasSheets
from playground.ui.export.formats import pictures_of, play
from playground.ui.export.scene import PRINT, Sheet, on_gui_thread, recording
from playground.ui.export.sheets import FEATURES, chart_figure, figure_of, plot_of, with_figure
from playground.ui.gallery.cards import paint_card
from playground.ui.gallery.layout import placed_cards
from playground.ui.widgets.detail_blocks import Column
from playground.ui.widgets.formulas import set_formulas

_ZOOM = 0.85  # pixels of the page to those of the screen, in which the sizes below are
_PLOT, _PANES, _PHOTO, _CARDS, _MANY_CARDS = 310, 560, 440, 150, 300  # heights
_CANVAS_SHARE, _DETAILS_WIDTH, _MOST_ROWS = 0.56, 560, 16
_PLANE = 540, 350  # a lone canvas with equal axes would be mostly empty across the page


@dataclass(frozen=True)
class Band:
    """A strip of a page, which is never split."""

    height: float
    paint: Callable[[QPainter], object]
    gap: float = 0  # before it, unless it starts a page


def stage_bands(staged: Staged, width: float) -> list[Band]:
    width = round(width / _ZOOM)
    try:
        return list(_stage(staged, width))
    except PlaygroundError as nothing:  # it has nothing to show, on screen either
        return _details([Note(str(nothing))], width)


def _stage(staged: Staged, width: int) -> Iterator[Band]:
    experiment = staged.experiment
    stage, photo = experiment.display.stage, compresses(experiment)
    plot, answers = Plot(), Answers()
    if stage == "chart" or (staged.with_chart and stage == "canvas" and not photo):
        plot = _plot(staged, answers)
    if stage == "inside":
        report = evaluate(experiment)
        yield from _details([_scores(experiment), *report.details], width)
    elif stage == "chart":
        if plot.figure is not None:
            yield _row(experiment, width, canvas=False, plot=plot)
        notes = [] if plot.figure else [Note(plot.note)]
        yield from _details([*plot.details, *notes, _scores(experiment)], width)
    elif stage == "gallery" and not (experiment.data.is_plane or photo):
        yield from _gallery(experiment, width, _MANY_CARDS)
        yield from _details([_scores(experiment)], width)
    else:
        crowded = len(on_show(experiment)) > 1 or _has_features(experiment)
        yield _row(
            experiment, width, canvas=True, plot=Plot() if crowded else plot, answers=answers
        )
        if crowded and plot.figure is not None:
            yield _row(experiment, width, canvas=False, plot=plot)
        yield from _details(() if plot.figure else plot.details, width)
        if not (photo or experiment.data.is_plane) and _has_cards(experiment):
            yield from _gallery(experiment, width, _CARDS)


def _plot(staged: Staged, answers: Answers) -> Plot:
    try:
        plot = plot_of(staged.experiment, chart_of(staged.experiment).name, answers)
    except PlaygroundError as nothing:
        return Plot(note=str(nothing))
    return plot.without_shortcuts() if staged.in_challenge else plot


def _scores(experiment: Experiment) -> Note:
    return Note(f"{title_of(experiment)} · {errors_line(evaluate(experiment))}")


def _has_features(experiment: Experiment) -> bool:
    return FEATURES in dict(layers(experiment)) and shows(experiment, FEATURES)


def _has_cards(experiment: Experiment) -> bool:
    return experiment.data.shows_images or experiment.data.objects is not None


def _row(
    experiment: Experiment, width: int, canvas: bool, plot: Plot, answers: Answers | None = None
) -> Band:
    """The canvas, a chart, or the two side by side."""
    panes = len(on_show(experiment)) if canvas else 1
    height = _PHOTO if canvas and compresses(experiment) else _PANES if panes > 3 else _PLOT
    sheet, room = Sheet(QSizeF(width, height), [], []), QRectF(0, 0, width, height)
    features = canvas and _has_features(experiment)
    if features or plot.figure is not None:
        left = round(_CANVAS_SHARE * width) * canvas
        figure, finding = chart_figure(experiment, FEATURES) if features else figure_of(plot)
        title = "" if features else chart_of(experiment).title_for(experiment)
        sheet = with_figure(sheet, figure, title, finding, room.adjusted(left, 0, 0, 0))
        room.setWidth(left)
    elif panes == 1 and experiment.task.is_spatial and not compresses(experiment):
        room, height = QRectF((width - _PLANE[0]) // 2, 0, *_PLANE), _PLANE[1]
    if canvas:
        sheet = CanvasSheets(width, height, answers=answers).added_to(sheet, experiment, room)
    return _band(pictures_of(sheet, vector=True), height)


def _band(pictures: list[QPicture], height: float, left: float = 0) -> Band:
    def paint(painter: QPainter) -> None:
        painter.scale(_ZOOM, _ZOOM)
        painter.translate(left, 0)
        play(pictures, painter)

    return Band(_ZOOM * height, paint, 8)


def _gallery(experiment: Experiment, width: int, height: int) -> Iterator[Band]:
    map_ = map_of(experiment)
    assert map_ is not None
    gallery = gallery_of(evaluate(experiment), map_)
    placed = on_gui_thread(lambda: placed_cards(gallery.cards, 0, width, height, PRINT))

    def paint(painter: QPainter) -> None:
        painter.setClipRect(0, 0, width, height + 2)
        for card, rect in placed:
            paint_card(painter, card, rect, PRINT)

    if placed:
        yield _band([recording(paint)], max(rect.bottom() for _, rect in placed))
    if experiment.display.selected or experiment.display.cell:  # or it says what to click
        yield from _details([Note(gallery.text)], width)


def _details(details: Sequence[Detail], width: int) -> list[Band]:
    list(set_formulas(detail.latex for detail in details if isinstance(detail, Formula)))

    def bands(detail: Detail) -> list[Band]:
        column = Column(PRINT, PRINT.font.family(), 13, _DETAILS_WIDTH, width)

        def paint(draw: Callable[[QPainter, int, int], object], end: int, to: QPainter) -> None:
            to.setPen(PRINT.colour("ink"))
            draw(to, 0, end)

        return [
            _band(
                [recording(partial(paint, block.paint, block.height))],
                block.height,
                (width - max(block.width, _DETAILS_WIDTH)) / 2,
            )
            for block in column.blocks(detail)
        ]

    kept = (short for detail in details if detail != Note("") for short in _shortened(detail))
    return [band for detail in kept for band in on_gui_thread(partial(bands, detail))]


def _shortened(detail: Detail) -> list[Detail]:
    if not isinstance(detail, Table | Bars) or len(detail.rows) <= _MOST_ROWS:
        return [detail]
    more = trn("And {count:,} more row.", "And {count:,} more rows.", len(detail.rows) - _MOST_ROWS)
    return [replace(detail, rows=detail.rows[:_MOST_ROWS]), Note(more)]  # type: ignore[arg-type]
