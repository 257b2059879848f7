"""Frames in the whole main window, each from a mouse move until the refitted picture is painted."""

import time
from itertools import cycle, islice

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QStyle

from playground.engine import edits
from playground.engine.training import is_validated
from playground.files.samples import sample_named
from playground.lessons.course import shipped_lessons
from playground.ui.app import prepare
from playground.ui.lessons.page import Page
from playground.ui.widgets.basic import Slider
from playground.ui.window import Window
from tests.benchmarks.cases import TARGETED_SIZES, Case, cases
from tests.benchmarks.peers import BarePlot, ScikitPlot
from tests.benchmarks.timing import Result, timed
from tests.ui.user import LEFT, send_move

MOUSE_MS = 1000 / 60
FRAMES, ROUNDS = 40, 3


class Watch(QObject):
    """Runs the real event loop, which sleeps when there is nothing to do."""

    def __init__(self, widget, kind=QEvent.Type.Paint):
        super().__init__()
        self.kind = kind
        self.loop, self.wanted = QEventLoop(), None
        self.alarm = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self.alarm.timeout.connect(self.loop.quit)
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == self.kind and self.wanted and self.wanted():
            self.wanted = None
            self.loop.quit()  # it returns once this round of painting is on the screen
        return False

    def sleep(self, milliseconds):
        self.alarm.start(max(0, round(milliseconds)))
        self.loop.exec()

    def until_painted(self, wanted):
        self.wanted = wanted
        self.sleep(120_000)
        assert self.wanted is None, "it was never painted"

    def until(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not condition() and time.monotonic() < deadline:
            self.sleep(20)


def opened(experiment):
    prepare()
    window = Window(experiment)
    window.show()
    watch = Watch(window.canvas.graphics.viewport())
    watch.until(lambda: window.store.report is not None and window.fitter.idle)
    watch.until(lambda: window.idle, seconds=3)  # a long chart goes on during the drag
    return window, watch


def shut(window):
    window.stop()
    window.hide()
    window.deleteLater()


def dragged(window, watch, frames, refitted=True):
    """Carries a point from the middle of the data round a circle, at 60 moves a second."""
    canvas, store = window.canvas, window.store
    points = store.experiment.data.points[: store.experiment.data.recipe.size]
    start = (
        canvas.frame()
        .point(*points[np.abs(points - points.mean(axis=0)).sum(axis=1).argmin()])
        .toPoint()
    )
    QTest.mousePress(canvas, LEFT, pos=start)

    def shown():
        fitted = store.report.experiment is store.experiment
        return canvas.drawn is store.experiment and (fitted or not refitted)

    times, at = [], start
    for frame in range(1, frames + 1):
        at = start + QPoint(round(40 * np.sin(frame / 5)), round(40 - 40 * np.cos(frame / 5)))
        times.append(timed(lambda at=at: (send_move(canvas, at, LEFT), watch.until_painted(shown))))
        seen = canvas.figure(), canvas.picture.view
        watch.sleep(MOUSE_MS - times[-1])
    QTest.mouseRelease(canvas, LEFT, pos=at)
    return times, *seen


class Updates:
    """When the complexity curve was painted anew, and the validation error came."""

    def __init__(self, window):
        self.window, self.times = window, {"complexity curve": [], "validation error": []}
        self.painted = self.validated = None
        self.watch = Watch(window.chart.view.graphics.viewport())
        self.watch.wanted = self.note_paint
        window.scores._validator.updated.connect(self.note_validation)

    def note_paint(self):
        columns = self.window.chart.plot.columns
        if columns is not self.painted and self.window.store.in_gesture:
            self.times["complexity curve"].append(time.perf_counter())
        self.painted = columns

    def note_validation(self):
        answer = self.window.scores._validator.answer
        if answer is not self.validated and self.window.store.in_gesture:
            self.times["validation error"].append(time.perf_counter())
        self.validated = answer


def curves(options):
    """Updates a second during a drag. The times are those from one update to the next."""
    for case in cases(options):
        window, watch = opened(edits.set_display(case.experiment(200), chart="complexity"))
        updates, started = Updates(window), time.perf_counter()
        frames = dragged(window, watch, 6 * FRAMES)[0]
        seconds = time.perf_counter() - started
        validated = is_validated(window.store.experiment)
        shut(window)
        aim = 10 if case.model in ("polynomial", "rbf", "knn", "kmeans") else 2
        for what, times in list(updates.times.items())[: 1 + validated]:
            gaps = (1000 * np.diff([started, *times])).tolist()
            rates = len(times) / seconds, len(frames) / seconds
            note = "{:.1f} updates a second (aim: {}), at {:.0f} frames a second"
            yield Result(f"{what}: {case}", 200, gaps, note=note.format(rates[0], aim, rates[1]))


def slid(window, watch, frames):
    """Moves the model's first slider to and fro, a stop at a time, around its default."""
    canvas, store, slider = window.canvas, window.store, _slider_of(window)
    knob, last = slider.minimumHeight() - 4, slider.maximum()
    low = max(0, min(slider.value() - 3, last - 6))
    stops = range(low, min(low + 6, last) + 1)

    def pixel(stop):
        along = QStyle.sliderPositionFromValue(0, last, stop, slider.width() - knob)
        return QPoint(round(along + knob / 2), slider.height() // 2)

    def shown():
        return canvas.drawn is store.experiment is store.report.experiment

    QTest.mousePress(slider, LEFT, pos=pixel(low))
    watch.until(lambda: window.fitter.idle)
    # A move may leave the canvas as it is, so the frame ends when the window next paints.
    times, whole = [], Watch(window, QEvent.Type.UpdateRequest)
    for stop in islice(cycle([*stops[1:], *stops[-2::-1]]), frames):
        at = pixel(stop)
        times.append(timed(lambda at=at: (send_move(slider, at, LEFT), whole.until_painted(shown))))
        seen = canvas.figure(), canvas.picture.view
        watch.sleep(MOUSE_MS - times[-1])
    QTest.mouseRelease(slider, LEFT, pos=at)
    whole.deleteLater()
    return times, *seen


def _slider_of(window):
    return next((each for each in window.model.form.findChildren(Slider) if each.isVisible()), None)


def drags(options):
    for case in cases(options):
        for size in options.sizes:
            yield from _drag(case, size)


def slides(options):
    for case in cases(options):
        for size in (size for size in options.sizes if size in TARGETED_SIZES):
            window, watch = opened(case.experiment(size))
            if _slider_of(window) is not None:
                ours, bare, _ = _beside_bare(window, watch, slid, FRAMES, 2)
                yield _ratio(f"slider move: {case}", size, ours, bare)
            shut(window)


def lesson_frames(options):
    """Each lesson's first step with a slider, a plane, and figures or goals that follow."""
    window, watch = opened(edits.opening())
    for name, lesson in shipped_lessons().items():
        for index in range(len(lesson.steps)):
            page = Page.of(lesson, index)
            start, follows = page.start, page.quotes_figures or page.step.challenge
            chosen = not options.models or start.model.name in options.models
            if not (follows and chosen and start.data.is_plane) or page.step.question:
                continue
            window.lesson.start(lesson, index)
            watch.until(lambda: window.lesson.step is not None and window.fitter.idle)
            watch.until(lambda: window.idle, seconds=3)
            slider, size = _slider_of(window), len(window.store.report.split.train)
            if slider is None or not (slider.isEnabled() and window.canvas.isVisible()):
                window.lesson.leave()
                continue
            (ours, figure, _), pixels = slid(window, watch, 2 * FRAMES), window.canvas.size()
            window.lesson.leave()
            bare = _bare(window, watch, figure, pixels, 2 * FRAMES)
            yield _ratio(f"slider move in a lesson: {name}", size, ours, bare)
            break
    shut(window)


def _ratio(work, size, ours, bare):
    most = 1.5 if size <= 200 else 2 if size <= 2000 else None
    return Result(work, size, ours, "bare pyqtgraph", bare, slower=most, percentile=95)


def _bare(window, watch, figure, pixels, frames):
    watch.until(lambda: window.fitter.idle)
    window.store.visit(edits.opening(), None)  # its chart must not slow the peer
    watch.until(lambda: window.idle)
    plot, times = BarePlot(figure, pixels), []
    for _ in range(frames):
        times.append(timed(plot.frame))
        watch.sleep(MOUSE_MS - times[-1])
    plot.close()
    window.store.come_back()
    watch.until(lambda: window.idle, seconds=0.5)
    watch.until(lambda: window.fitter.idle)
    return times


def _beside_bare(window, watch, move, frames, rounds):
    ours, bare = [], []
    for _ in range(rounds):
        times, figure, view = move(window, watch, frames)
        ours += times
        bare += _bare(window, watch, figure, window.canvas.size(), frames)
    return ours, bare, view


def _drag(case, size):
    window, watch = opened(case.experiment(size))
    targeted, work, follows = size in TARGETED_SIZES, f"drag frame: {case}", []
    if not targeted or np.median(dragged(window, watch, 5)[0]) > MOUSE_MS:
        watch.until(lambda: window.fitter.idle)
        follows = dragged(window, watch, 2 * FRAMES, False)[0]
    watch.until(lambda: window.fitter.idle)
    frames, rounds = (FRAMES, ROUNDS) if targeted else (10, 1)
    ours, bare, view = _beside_bare(window, watch, dragged, frames, rounds)
    data, pixels = window.store.experiment.data, window.canvas.size()
    shut(window)
    if follows:
        yield _ratio(f"point follows the hand: {case}", size, follows, bare)
    yield _ratio(work, size, ours, bare)
    if case.model in ("knn", "svm", "perceptron"):
        plot = ScikitPlot(
            (case if case.model == "knn" else Case("svm")).peer(data), data, view, pixels
        )
        theirs = [timed(plot.frame) for _ in range(6 if targeted else 1)][-5:]
        yield Result(
            work, size, ours, "scikit-learn, matplotlib", theirs, faster=10 if targeted else None
        )


def drawn_digit(options):
    return map(_drawn_digit, ("digits", "mnist"))


def _drawn_digit(sample):
    """From a move of the pen until the answer and its neighbours are painted."""
    window, watch = opened(sample_named(sample).load(edits.opening()))
    watch.until(lambda: window.idle)
    pad, view = window.inspector.pad, window.inspector.view
    gallery, times = Watch(view), []
    QTest.mousePress(pad, LEFT, pos=QPoint(60, 20))
    watch.sleep(300)
    for frame in range(1, 60):
        at, before = (
            QPoint(round(60 + 30 * np.sin(frame / 10)), round(60 - 40 * np.cos(frame / 10))),
            view.cards,
        )
        times.append(
            timed(
                lambda at=at, before=before: (
                    send_move(pad, at, LEFT),
                    gallery.until_painted(lambda: view.cards is not before),
                )
            )
        )
        watch.sleep(MOUSE_MS - times[-1])
    points = len(window.store.report.split.train)
    shut(window)
    note = f"aim: two frames, {2 * MOUSE_MS:.0f} ms"
    return Result("a drawn digit's neighbours", points, times, note=note)
