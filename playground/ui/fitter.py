"""Keeps the report and the picture in step with the experiment, off the GUI thread."""

from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from playground.core.marks import Mark, View
from playground.core.progress import part
from playground.engine.evaluate import Notice, Report, evaluate, unfitted
from playground.engine.experiment import Experiment
from playground.engine.scene import backdrop
from playground.ui.faults import notice_of
from playground.ui.store import Store
from playground.ui.worker import Job, Worker, single_shot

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
        self.pictures: list[Picture] = []  # the live one, then those pinned
        self.slow = False  # whether the picture has been out of date for long enough to say so
        self.view: View | None = None
        self._asked = store.experiment
        self._cancelled: Experiment | None = None
        self._rest = single_shot(self, _REST_MS)
        self._rest.timeout.connect(self._sharpen)
        self._overdue = single_shot(self, _SLOW_MS)
        self._overdue.timeout.connect(lambda: self._set_slow(True))
        self.worker.settled.connect(self._settle)
        store.changed.connect(self._follow)
        store.gesture_ended.connect(self._sharpen)

    @property
    def idle(self) -> bool:
        return not self.worker.busy and not self._rest.isActive()

    def set_view(self, view: View) -> None:
        if view != self.view:
            first, self.view = self.view is None, view
            self._request(draft=not first)

    def cancel(self) -> None:
        self.worker.cancel()
        self._cancelled = self._store.experiment
        notice = Notice("hint", "The fit was cancelled.", "Fit again", self._retry)
        self._show([Picture(unfitted(pane, notice)) for pane in self._store.experiment.panes()])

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
            self.pictures = []
        elif before.pins != now.pins:
            self.pictures = self.pictures[:1]
        self._request(draft=self._store.in_gesture)

    def _request(self, draft: bool) -> None:
        self._rest.stop()
        if self.view is None or self._cancelled is self._store.experiment:
            return
        experiment = self._asked = self._store.experiment
        panes = experiment.panes()
        view = self.view.at_most(_DRAFT_PIXELS // len(panes)) if draft else self.view
        earlier = self.pictures

        def work() -> Iterator[list[Picture]]:
            pictures = []
            for index, pane in enumerate(panes):
                with part(index, len(panes)):
                    pictures.append(
                        _picture(pane, view, earlier[index] if index < len(earlier) else None)
                    )
            yield pictures

        def fail(failure: Exception) -> None:
            notice = notice_of(failure)
            self._show([Picture(unfitted(pane, notice)) for pane in panes])

        self.worker.submit(Job(work, self._show, fail, _PATIENCE if draft else 0.0))
        if not self._overdue.isActive():
            self._overdue.start()

    def _show(self, pictures: list[Picture]) -> None:
        self.pictures = pictures
        self._set_slow(False)
        self._overdue.start()
        self._store.publish(pictures[0].report)
        if not self.worker.busy:
            self._overdue.stop()

    def _needs_sharpening(self) -> bool:
        view = self.view
        return any(
            p.view and view and (p.view.box != view.box or p.view.width < view.width)
            for p in self.pictures
        )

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


def _picture(experiment: Experiment, view: View, earlier: Picture | None) -> Picture:
    report = evaluate(experiment, earlier.report if earlier else None)
    if (
        earlier
        and earlier.view
        and earlier.view.box == view.box
        and earlier.view.width >= view.width
    ):
        before = earlier.report.experiment
        if (
            report.trained is earlier.report.trained
            and before.display.hidden == experiment.display.hidden
        ):
            return Picture(report, earlier.marks, earlier.view)
    return Picture(report, backdrop(report, view), view)
