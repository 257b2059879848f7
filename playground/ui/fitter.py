"""Keeps the report and the picture in step with the experiment, off the GUI thread."""

from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QObject, QTimer, Signal

from playground.core.marks import Mark, View
from playground.engine.evaluate import Notice, Report, evaluate, unfitted
from playground.engine.experiment import Experiment
from playground.engine.scene import backdrop
from playground.ui.faults import notice_of
from playground.ui.store import Store
from playground.ui.worker import Job, Worker

_REST_MS = 120  # the hand has rested this long before the sharp picture is drawn
_SLOW_MS = 350
_DRAFT_PIXELS = 90_000
_PATIENCE = 0.6


@dataclass(frozen=True, eq=False)
class Picture:
    report: Report
    marks: tuple[Mark, ...] = ()
    view: View | None = None


class Fitter(QObject):
    slow_changed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.worker = Worker()
        self.picture: Picture | None = None
        self.slow = False  # whether the picture has been out of date for long enough to say so
        self._view: View | None = None
        self._asked = store.experiment
        self._cancelled: Experiment | None = None
        self._rest = _single_shot(self, _REST_MS)
        self._rest.timeout.connect(self._sharpen)
        self._overdue = _single_shot(self, _SLOW_MS)
        self._overdue.timeout.connect(lambda: self._set_slow(True))
        self.worker.settled.connect(self._settle)
        store.changed.connect(self._follow)
        store.gesture_ended.connect(self._sharpen)

    @property
    def idle(self) -> bool:
        return not self.worker.busy and not self._rest.isActive()

    def set_view(self, view: View) -> None:
        if view != self._view:
            first, self._view = self._view is None, view
            self._request(draft=not first)

    def cancel(self) -> None:
        self.worker.cancel()
        self._cancelled = self._store.experiment
        notice = Notice("hint", "The fit was cancelled.", "Fit again", self._retry)
        self._show(Picture(unfitted(self._store.experiment, notice)))

    def _retry(self, experiment: Experiment) -> Experiment:
        self._cancelled = None
        self._request(draft=False)
        return experiment

    def _follow(self) -> None:
        before, now = self._asked, self._store.experiment
        self._cancelled = None
        if not self._store.in_gesture:
            # What is under way belongs to a state that is gone, and must never be shown.
            self.worker.cancel()
        if (before.task, before.data.axes) != (now.task, now.data.axes) or len(now.data) == 0:
            self.picture = None
        self._request(draft=self._store.in_gesture)

    def _request(self, draft: bool) -> None:
        self._rest.stop()
        if self._view is None or self._cancelled is self._store.experiment:
            return
        experiment = self._asked = self._store.experiment
        view, earlier = _coarse(self._view) if draft else self._view, self._store.report

        def work() -> Iterator[Picture]:
            report = evaluate(experiment, earlier)
            yield Picture(report, backdrop(report, view), view)

        def fail(failure: Exception) -> None:
            self._show(Picture(unfitted(experiment, notice_of(failure))))

        self.worker.submit(Job(work, self._show, fail, _PATIENCE if draft else 0.0))
        if not self._overdue.isActive():
            self._overdue.start()

    def _show(self, picture: Picture) -> None:
        self.picture = picture
        self._set_slow(False)
        self._overdue.start()
        self._store.publish(picture.report)
        if not self.worker.busy:
            self._overdue.stop()

    def _needs_sharpening(self) -> bool:
        return self.picture is not None and self.picture.view not in (None, self._view)

    def _settle(self) -> None:
        self._overdue.stop()
        self._set_slow(False)
        if self._needs_sharpening():
            self._rest.start()

    def _sharpen(self) -> None:
        if not self.worker.busy and self._needs_sharpening():
            self._request(draft=False)

    def _set_slow(self, slow: bool) -> None:
        if slow != self.slow:
            self.slow = slow
            self.slow_changed.emit()


def _single_shot(parent: QObject, milliseconds: int) -> QTimer:
    timer = QTimer(parent)
    timer.setSingleShot(True)
    timer.setInterval(milliseconds)
    return timer


def _coarse(view: View) -> View:
    shrink = min(1.0, (_DRAFT_PIXELS / (view.width * view.height)) ** 0.5)
    return View(view.box, max(2, round(view.width * shrink)), max(2, round(view.height * shrink)))
