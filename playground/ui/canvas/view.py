"""Shows the plane: the points, the fit, and what follows the hand."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QRect, QSize

from playground.core.arrays import Floats
from playground.core.marks import Curve, Dots, Figure, Mark, View
from playground.core.messages import tr
from playground.engine.experiment import Experiment
from playground.engine.guess.marks import GuessPicture
from playground.engine.guess.rules import active_guess, withheld_layers
from playground.engine.scene.canvas import canvas_figure, hidden_roles, positions, shows
from playground.engine.scene.hover import explain, similarity
from playground.engine.scene.maps import Map
from playground.engine.scene.picture import Picture
from playground.engine.scene.points import class_keys, point_marks
from playground.engine.scene.verdict import Verdict
from playground.engine.scene.words import canvas_in_words
from playground.ui.canvas import strokes, tools
from playground.ui.faults import notice_of
from playground.ui.guess.tools import GUESS_TOOLS
from playground.ui.plots.layers import StepLayers
from playground.ui.plots.verdict_card import VerdictCard
from playground.ui.plots.view import STILL, PlotView
from playground.ui.state.store import Store
from playground.ui.state.viewport import Viewport
from playground.ui.workers.fitter import Fitter
from playground.ui.workers.worker import Job, Worker, single_shot

_WAIT_MS = 25
_PATIENCE = 0.2  # seconds for which an explanation may still run once the mouse has moved on
_WIDE = 620  # pixels, from which the legend has one row
_BEHIND = "resamples", "traces"  # the overlays that lie under the points
_Answer = tuple[Verdict | None, Sequence[Mark]]


class CanvasView(PlotView):
    def __init__(self, store: Store, fitter: Fitter, viewport: Viewport, index: int) -> None:
        super().__init__(store)
        self._fitter, self._viewport = fitter, viewport
        self._index = index  # 0 is live, and the others show pins
        self._overlays: dict[str, Sequence[Mark]] = {}
        self._stroke: strokes.Stroke | None = None
        self._mouse: Floats | None = None
        self._by_keys = False  # whether that place is the keyboard's cursor
        self.drawn: Experiment | None = None  # whose points are on show
        self._figure: Figure | None = None  # kept while only the mouse moves
        self.hovered: Sequence[Mark] = ()  # the marks that go with the verdict
        self.card = VerdictCard(store, self)
        self._worker = Worker()
        fitter.hover_workers.append(self._worker)
        self.destroyed.connect(self._worker.close)
        self.setAccessibleName(tr("Canvas"))
        self._later = single_shot(self, 0)
        self._later.timeout.connect(self._redraw_due)
        self._step = StepLayers(self, store)
        store.edited.connect(self._follow)
        store.focus_changed.connect(self._show_report)
        store.published.connect(self._show_report)
        store.paint_wanted.connect(self._paint_now)
        for signal in (store.brush_changed, store.pointed_changed, fitter.slow_changed):
            signal.connect(self._hover)
        store.maths_changed.connect(self._hover)
        viewport.moved.connect(self._show_box)
        if index == 0:
            store.chart_layer_changed.connect(self._redraw_later)
            viewport.zoom_wanted.connect(lambda zoom: self.move_view(STILL, zoom))

    @property
    def picture(self) -> Picture | None:
        pictures = self._store.pictures
        return pictures[self._index] if self._index < len(pictures) else None

    @property
    def experiment(self) -> Experiment:
        """This pane's: the live one, or a pinned one."""
        panes = self._store.experiment.panes()
        return panes[min(self._index, len(panes) - 1)]

    @property
    def _map(self) -> Map | None:
        """A pinned pane may have other points, or another kernel, and so another map."""
        return self.picture.map if self._index and self.picture else self._store.map

    @property
    def _guessed(self) -> GuessPicture | None:
        """The user's fit goes at once, even while the model's next picture is slow to come."""
        shown, now = self.picture.guess if self.picture else None, active_guess(self.experiment)
        return shown if shown and now and shown.judged.guess.kind == now.kind else None

    @property
    def _is_guessing(self) -> bool:
        return tools.TOOLS[self._store.brush.tool] in GUESS_TOOLS

    @property
    def _in_use(self) -> bool:
        return self._index == 0 or self.isVisible()

    def _follow(self) -> None:
        """A quick fit is waited for, so that points and fit are painted once, and together."""
        self._figure = None
        if not self._store.in_gesture:
            self._hover()
        if not (self._store.in_gesture and self._fitter.quick):
            self._later.start(0)
        elif not self._later.isActive():
            self._later.start(_WAIT_MS)

    def _show_report(self) -> None:
        self._figure = None
        self._hover()
        self.redraw()

    def _redraw_due(self) -> None:
        self.redraw()
        if self._store.in_gesture and not self._fitter.quick:  # its fit pauses only for a moment
            self._paint_now()

    def _paint_now(self) -> None:
        """The scene's queued call paints it, along with all else in the window that waits."""
        QCoreApplication.sendPostedEvents(self.graphics.scene(), QEvent.Type.MetaCall)

    def show_overlay(self, name: str, marks: Sequence[Mark]) -> None:
        if marks or self._overlays.get(name):
            self._overlays[name] = marks
            self._redraw_later()

    def _redraw_later(self) -> None:
        self._figure = None
        if not self._later.isActive():  # else it waits for a fit, to paint both at once
            self._later.start(0)

    def move_view(self, shift: Floats, zoom: float = 1.0, around: Floats | None = None) -> None:
        super().move_view(shift, zoom, around)
        self._viewport.show(self.frame().box)

    def _show_box(self) -> None:
        if self._in_use and self.drawn is not None:
            self.plot.set_box(self._viewport.wanted, self._viewport.aspect)
            self._ask_for_view()

    def _ask_for_view(self) -> None:
        if self._index == 0:
            frame = self.frame()
            pixels = (frame.area.size() * self.devicePixelRatioF()).toSize()
            self._fitter.set_view(View(frame.box, pixels.width(), pixels.height()))

    def figure(self) -> Figure:
        """What is on show, less what follows the mouse."""
        picture, experiment = self.picture, self.experiment
        report = picture.report if picture else None
        marks = [
            *(picture.marks if picture else ()),
            *(mark for name in _BEHIND for mark in self._overlays.get(name, ())),
            *(guessed.marks if (guessed := self._guessed) else ()),
            *point_marks(experiment, report, self._map),
            *(mark for name, own in self._overlays.items() if name not in _BEHIND for mark in own),
        ]
        # The marks take their looks from the model that made them: a pinned one, or the last.
        model = report.experiment.model if report else experiment.model
        drawn = experiment if model is experiment.model else replace(experiment, model=model)
        figure = canvas_figure(drawn, self.frame().box, marks, switches=True)
        classes = class_keys(experiment, report)
        if self._index == 0:
            figure = self._store.chart_layer.added_to(figure, hidden_roles(experiment), True)
        return replace(figure, legend=(*classes, *self._step.offered(figure.legend)))

    def description(self) -> str:
        return canvas_in_words(self.experiment, self.figure())

    def redraw(self) -> None:
        self._later.stop()
        if not self._in_use:
            return
        store, viewport, picture = self._store, self._viewport, self.picture
        figure = self._figure = self._figure or self.figure()
        self.drawn = store.experiment
        compared = len(self.drawn.panes()) > 1
        self.plot.legend_rows = 0 if compared else 1 + (self.width() <= _WIDE * store.look.scale)
        figure = replace(figure, marks=(*figure.marks, *self._hand_marks()))
        faded = picture.marks if picture and self._fitter.slow else ()
        self.draw(figure, viewport.wanted, viewport.aspect, faded, 0.7 if compared else 1.0)
        self._ask_for_view()

    def _pointed(self) -> Floats:
        """The points that the mouse is on, here or in a chart."""
        experiment = self.experiment
        rows = np.isin(experiment.data.ids, self._store.pointed)
        return positions(experiment, self._map)[rows]

    def _hand_marks(self) -> Iterator[Mark]:
        frame, mouse = self.frame(), self._mouse
        yield from self.hovered
        if self._is_guessing and (guessed := self._guessed) and len(guessed.grips):
            yield Dots("guess-handle", guessed.grips)
        if mouse is None:
            yield from [Dots("pointed", self._pointed())] if self._store.pointed else []
            return
        if tools.TOOLS[self._store.brush.tool].round_brush and frame.area.contains(*mouse):
            angles = np.linspace(0, 2 * np.pi, 49)
            ring = np.column_stack([np.cos(angles), np.sin(angles)]) * self._store.look.scale
            yield Curve("brush", frame.to_data(mouse + self._store.brush.radius * ring))
        if self._by_keys:
            yield Dots("carried" if self._stroke else "cursor", frame.to_data(mouse)[None])

    def _hover(self) -> None:
        """Asks the model about the place under the mouse. It may be slow, so a thread does it."""
        if not self._in_use:
            return
        store, picture, mouse = self._store, self.picture, self._mouse
        current = picture and picture.report.experiment.data is self.experiment.data
        asks = current and not (self._stroke or tools.TOOLS[store.brush.tool].round_brush)
        asks = asks and not (self._is_guessing or "fit" in withheld_layers(self.experiment))
        inside = mouse is not None and self.frame().area.contains(*mouse)
        place = self.frame().to_data(mouse) if asks and inside and mouse is not None else None
        if self._index == 0:
            store.move_pointer(None if place is None else (float(place[0]), float(place[1])))
        shades = len(store.pointed) == 1 and shows(self.experiment, "similarity")
        centres = self._pointed() if shades else np.empty((0, 2))
        if picture is None or (place is None and not len(centres)):
            self._worker.cancel()
            self._show_explanation((None, ()))
            return

        def work() -> Iterator[_Answer]:
            box = picture.view.box if picture.view else None
            verdict, marks = (None, []) if place is None else explain(picture.report, place, box)
            fields = [
                similarity(picture.report, xy, picture.view) for xy in centres if picture.view
            ]
            yield verdict, [*filter(None, fields), *marks]

        def fail(failure: Exception) -> None:
            self._show_explanation((Verdict("", remark=notice_of(failure).text), ()))

        self._worker.submit(Job(work, self._show_explanation, fail, _PATIENCE))
        if self._by_keys or mouse is None:
            self._later.start(0)

    def _show_explanation(self, answer: _Answer) -> None:
        verdict, self.hovered = answer
        self._later.start(0)
        if verdict is None or self._mouse is None:
            self.card.hide()
            return
        room = self.frame().area.toRect().adjusted(7, 7, -7, -7)
        # It may cover less than half of the plot, so that it can always give way to the mouse.
        most = QSize(room.width(), room.height() * 2 // 5)
        self.card.show_verdict(verdict, most, self._store.shows_maths)
        box = QRect(room.topLeft(), self.card.size())
        if box.adjusted(-40, -40, 40, 20).contains(*self._mouse.astype(int).tolist()):
            box.moveBottom(room.bottom())
        self.card.move(box.topLeft())

    def forget_pointer(self) -> None:
        if self._stroke is None:
            self._mouse = None
            self._by_keys = False
            self._store.point_at(())
            self._hover()
