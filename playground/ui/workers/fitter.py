"""Keeps the report and the picture in step with the experiment, off the GUI thread."""

import math
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from playground.core.errors import PlaygroundError
from playground.core.marks import View
from playground.core.messages import tr
from playground.core.progress import part
from playground.engine.evaluate import unfitted
from playground.engine.experiment import Experiment
from playground.engine.notices import Notice
from playground.engine.scene.maps import map_of
from playground.engine.scene.picture import Picture, picture_of
from playground.engine.validation.sampling import is_large
from playground.plugins import NeverReturned
from playground.ui.faults import notice_of
from playground.ui.state.store import Store
from playground.ui.workers.worker import Gate, Job, Worker, single_shot

_REST_MS = 120  # the hand has rested this long before the sharp picture is drawn
_SLOW_MS = 350
_PAUSE_SPACING_MS = 12  # so that a fast mouse cannot starve a fit
_DRAFT_PIXELS = 90_000
_QUICK = 0.016  # seconds, from one move of the mouse to the next


def _panes_to_fit(experiment: Experiment) -> list[Experiment]:
    """The panels read the first report, so it is of the live experiment itself."""
    return [experiment, *experiment.panes()[1:]]


def _picture_or_failure(
    pane: Experiment, view: View, before: Picture | None, hurried: bool, brief: bool
) -> Picture:
    """A plug-in that fails in one pane must leave the others whole."""
    if before and before.report.timed_out and before.report.experiment.fit_key() == pane.fit_key():
        return replace(before, report=replace(before.report, experiment=pane))
    try:
        return picture_of(pane, view, before, hurried, brief)
    except (PlaygroundError, NeverReturned) as failure:
        map_ = None if pane.data.is_plane else map_of(pane, before.map if before else None)
        report = unfitted(pane, notice_of(failure))
        return Picture(replace(report, timed_out=isinstance(failure, NeverReturned)), map=map_)


class Fitter(QObject):
    slow_changed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.title = tr("Fitting…")
        self._may_fit = Gate()  # shut while the point under the hand is painted
        self._may_fit.set()
        self._resume = single_shot(self, 1)
        self._resume.timeout.connect(self._may_fit.set)
        self._just_paused = single_shot(self, _PAUSE_SPACING_MS)
        self.worker = Worker(self._may_fit)
        self.hover_workers: list[Worker] = []  # those of the canvases
        self._running: Job | None = None
        self.gate = Gate()
        self._painted = single_shot(self, 1)
        self._painted.timeout.connect(self._open_gate)
        self._waits = deque([0.0], maxlen=3)  # for the last pictures
        self._asked_at = 0.0
        self.slow = False  # whether the picture has been out of date for long enough to say so
        self.view: View | None = None
        self._cancelled: Experiment | None = None
        self._rest = single_shot(self, _REST_MS)
        self._rest.timeout.connect(self._sharpen)
        self._overdue = single_shot(self, _SLOW_MS)
        self._overdue.timeout.connect(lambda: self._set_slow(True))
        self.worker.settled.connect(self._settle)
        store.edited.connect(self._follow)
        store.gesture_ended.connect(self._finish_gesture)

    @property
    def idle(self) -> bool:
        busy = any(worker.busy for worker in (self.worker, *self.hover_workers))
        return not (busy or self._rest.isActive() or self._store.is_behind)

    @property
    def quick(self) -> bool:
        """Whether pictures keep up with the hand. One that is late by chance does not count."""
        return min(self._waits) < _QUICK

    def set_view(self, view: View) -> None:
        if view != self.view:
            first, self.view = self.view is None, view
            if first or self._store.experiment.data.is_plane:  # a map has no backdrop to redraw
                self._request(draft=not first)

    def cancel(self) -> None:
        self.worker.cancel()
        self._cancelled = self._store.experiment
        notice = Notice("hint", tr("The fit was cancelled."), tr("Fit again"), self._retry)
        self._show_no_fit(self._store.experiment, notice, cancelled=True)

    def _show_no_fit(self, experiment: Experiment, notice: Notice, cancelled: bool = False) -> None:
        reports = [
            replace(unfitted(pane, notice), cancelled=cancelled)
            for pane in _panes_to_fit(experiment)
        ]
        self._show([Picture(report, map=self._store.map) for report in reports])

    def _retry(self, experiment: Experiment) -> Experiment:
        self._cancelled = None
        self._request(draft=False)
        return experiment

    def _follow(self) -> None:
        self._cancelled = None
        self.gate.dragging = self._store.in_gesture
        if not self._store.in_gesture:
            # What is under way belongs to a state that is gone, and must never be shown.
            self.worker.cancel()
        elif not (self.quick or self._just_paused.isActive()):
            self._may_fit.clear()
            self._resume.start()
            self._just_paused.start()
        self._request(draft=self._store.in_gesture)

    def _request(self, draft: bool) -> None:
        self._rest.stop()
        if self.view is None or self._cancelled is self._store.experiment:
            return
        experiment = self._store.experiment
        panes = _panes_to_fit(experiment)
        view = self.view.at_most(_DRAFT_PIXELS // len(panes)) if draft else self.view
        earlier = self._store.pictures
        hurried = draft and self._store.in_gesture
        brief = hurried and not self._store.shows_maths

        def work() -> Iterator[list[Picture]]:
            self._running = job
            nonlocal earlier
            if not earlier and is_large(experiment.data) and (map_ := map_of(experiment)):
                # The fit will take seconds, and the points need not wait for it.
                earlier = [Picture(unfitted(experiment, Notice("hint", self.title)), map=map_)]
                yield earlier
            pictures: list[Picture] = []
            for index, pane in enumerate(panes):
                with part(index, len(panes)):
                    # A pane with the same fit as another takes it from there.
                    twins = (p for p in pictures if p.report.experiment.fit_key() == pane.fit_key())
                    before = next(twins, earlier[index] if index < len(earlier) else None)
                    pictures.append(_picture_or_failure(pane, view, before, hurried, brief))
            yield pictures

        def fail(failure: Exception) -> None:
            self._show_no_fit(experiment, notice_of(failure))

        self.gate.clear()
        if not self.worker.busy:
            self._asked_at = time.monotonic()
        # However slow, a fit that has begun is shown: to restart at each move would show none.
        job = Job(work, self._show, fail, math.inf if draft else 0.0)
        self.worker.submit(job)
        if not self._overdue.isActive():
            self._overdue.start()

    def _show(self, pictures: list[Picture]) -> None:
        now = time.monotonic()
        self._waits.append(now - self._asked_at)
        self._asked_at = now
        self._set_slow(False)
        self._overdue.start()
        self._store.publish(pictures)
        if not self.worker.busy:
            self._overdue.stop()

    def _needs_sharpening(self) -> bool:
        view = self.view
        return view is not None and any(
            p.report.draft or p.report.brief or not p.is_sharp(view) for p in self._store.pictures
        )

    def _open_gate(self) -> None:
        if not self.worker.busy:
            self.gate.set()

    def _settle(self) -> None:
        self._painted.start()
        self._overdue.stop()
        self._set_slow(False)
        if self._needs_sharpening():
            self._rest.start()

    def _finish_gesture(self) -> None:
        """Only the last state matters now, so a slow fit of an earlier one gives way to it."""
        self.gate.dragging = False
        if self._running is not None:
            self._running.patience = 0.0
        self._sharpen()

    def _sharpen(self) -> None:
        if not self.worker.busy and self._needs_sharpening():
            self._request(draft=False)

    def _set_slow(self, slow: bool) -> None:
        if slow != self.slow:
            self.slow = slow
            self.slow_changed.emit()
