"""The strip under the canvas: a hint, a problem with its remedy, or a slow fit's progress."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy

from playground.core.messages import tr
from playground.engine.notices import Notice
from playground.engine.photos import compresses
from playground.ui.canvas.tools import TOOLS
from playground.ui.state.store import Store
from playground.ui.widgets.basic import FittedLabel, configured, push_button, row, tip
from playground.ui.workers.file_tasks import FileTasks
from playground.ui.workers.fitter import Fitter


class NoticeBar(QFrame):
    """Its height is fixed, so that a message never moves the canvas."""

    def __init__(self, store: Store, fitter: Fitter, file_tasks: Sequence[FileTasks]) -> None:
        super().__init__()
        configured(self, objectName="notice")
        self._store = store
        self._jobs: list[FileTasks | Fitter] = [*file_tasks, fitter]
        self._posted: Notice | None = None
        self._remedied: Notice | None = None
        self.text = FittedLabel()
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.remedy = push_button("", self._apply_remedy)
        self.progress = configured(
            QProgressBar(textVisible=False), accessibleName=tr("Progress of the fit")
        )
        self.cancel = push_button(tr("Cancel"), self._cancel)
        layout = row(self.text, self.progress, self.remedy, self.cancel, spacing=10)
        layout.setContentsMargins(10, 1, 8, 1)
        layout.setStretch(0, 1)
        layout.setStretch(1, 3)
        self.setLayout(layout)
        store.notice_posted.connect(self._post)
        store.changed.connect(self._forget)
        store.brush_changed.connect(self._forget)
        for signal in (
            store.reported,
            store.brush_changed,
            store.look_changed,
            store.gesture_ended,
        ):
            signal.connect(self._refresh)
        for job in self._jobs:
            job.slow_changed.connect(self._refresh)
            job.worker.progressed.connect(partial(self._show_progress, job))
        self._refresh()

    def _post(self, notice: Notice) -> None:
        self._posted = notice
        self._refresh()

    def _forget(self) -> None:
        self._posted = None

    def _apply_remedy(self) -> None:
        if self._remedied and self._remedied.edit:
            self._store.apply(self._remedied.edit)

    def _slow_job(self) -> FileTasks | Fitter | None:
        return next((job for job in self._jobs if job.slow), None)

    def _cancel(self) -> None:
        if job := self._slow_job():
            job.cancel()

    def _show_progress(self, job: FileTasks | Fitter, done: float) -> None:
        if job is self._slow_job():
            self.progress.setRange(0, 1000)
            self.progress.setValue(round(1000 * done))

    def _refresh(self) -> None:
        store, job = self._store, self._slow_job()
        slow = job is not None
        self.setFixedHeight(round(34 * store.look.scale))
        notices = (
            [self._posted] if self._posted else list(store.report.notices if store.report else ())
        )
        notices = [] if slow and not (self._posted and self._posted.kind == "error") else notices
        # Where there are several, the one that has a remedy is likely the cause of the others.
        self._remedied = next((notice for notice in notices if notice.remedy), None)
        first = self._remedied or next(iter(notices), None)
        hint = job.title if job else TOOLS[store.brush.tool].hint
        if not job and compresses(store.experiment):
            hint = tr(
                "Drop in a PNG or JPEG of your own. Drag to turn the cube. F6 has the charts."
            )
        more = (
            " " + tr("(+{count} more: point here)", count=len(notices) - 1)
            if len(notices) > 1
            else ""
        )
        self.text.setText(first.text + more if first else hint)
        self.setToolTip("<br><br>".join(tip(notice.text) for notice in notices))
        self.remedy.setText(self._remedied.remedy if self._remedied else "")
        self.remedy.setVisible(self._remedied is not None)
        if slow and self.progress.isHidden():
            self.progress.setRange(0, 0)
        self.progress.setVisible(slow)
        self.cancel.setVisible(slow)
        # An audience needs no advice.
        fitted = store.report is not None and store.report.trained is not None
        urgent = slow or self._posted is not None or (first is not None and not fitted)
        warned = first is not None and first.kind != "hint"
        self.setVisible(urgent or warned or not store.presenting)
        kind = first.kind if first else ""
        if kind != self.property("kind"):
            self.setProperty("kind", kind)
            self.style().polish(self)
