"""The strip under the canvas: a hint, a problem with its remedy, or a slow fit's progress."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy

from playground.core.messages import tr
from playground.engine.evaluate import Report
from playground.engine.notices import Notice
from playground.engine.photos import compresses
from playground.ui.canvas.tools import TOOLS
from playground.ui.keys import key_text
from playground.ui.lessons.withheld import withholds
from playground.ui.state.store import Store
from playground.ui.widgets.basic import FittedLabel, configured, push_button, row, tip
from playground.ui.widgets.visibility import set_shown
from playground.ui.workers.file_tasks import FileTasks
from playground.ui.workers.fitter import Fitter
from playground.ui.workers.worker import single_shot

_NEWS_MS = 8000


class NoticeBar(QFrame):
    """Its height is fixed, so that a message never moves the canvas."""

    def __init__(self, store: Store, fitter: Fitter, file_tasks: Sequence[FileTasks]) -> None:
        super().__init__()
        configured(self, objectName="notice")
        self._store = store
        self._jobs: list[FileTasks | Fitter] = [*file_tasks, fitter]
        self._posted: Notice | None = None
        self._remedied: Notice | None = None
        # The remedy for a failed fit outlasts other news, for as long as that fit is on show.
        self._standing: tuple[Report, Notice] | None = None
        self._presenting = store.presenting
        self._advises = True  # whether it says what the tool does, when there is no news
        self._of_fit = True  # whether it tells of the fit, which a lesson's picture may cover
        self._old = False  # whether the posted notice has had its time in front of an audience
        self.expiry = single_shot(self, _NEWS_MS)
        self.expiry.timeout.connect(self._expire)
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

    def restrict(self, advises: bool, of_fit: bool) -> None:
        self._advises, self._of_fit = advises, of_fit
        self._refresh()

    def _post(self, notice: Notice) -> None:
        self._posted, self._old = notice, False
        report = self._store.report
        if notice.kind == "error" and notice.remedy and report and report.plugin_failure:
            self._standing = report, notice
        self.expiry.start()
        self._refresh()

    def _expire(self) -> None:
        """Mere news goes. An offer waits, out of an audience's sight, and a problem stays."""
        if self._posted and self._posted.kind == "hint":
            self._old = True
            if not self._posted.remedy:
                self._forget()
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
        self._old |= store.presenting and not self._presenting
        self._presenting = store.presenting
        posted = None if self._old and store.presenting else self._posted
        if self._standing and self._standing[0] is not store.report:
            self._standing = None
        standing = [self._standing[1]] if self._standing else []
        reported = standing or list(store.report.notices if store.report and self._of_fit else ())
        if store.rules is not None and not (store.report and store.report.cancelled):
            reported = [
                Notice(each.kind, each.text) for each in reported
            ]  # no remedy is given away
        if withholds(store, "advice") and store.report and store.report.trained:
            reported = [each for each in reported if each.kind == "error"]
        notices = [posted] if posted else reported
        notices = [] if slow and not (posted and posted.kind == "error") else notices
        # Where there are several, the one that has a remedy is likely the cause of the others.
        self._remedied = next((notice for notice in notices if notice.remedy), None)
        first = self._remedied or next(iter(notices), None)
        if standing and first and first.kind == "hint":
            self._remedied = self._remedied or standing[0]
        hint = job.title if job else TOOLS[store.brush.tool].hint
        if not job and compresses(store.experiment):
            hint = tr(
                "Drop in a PNG or JPEG of your own. Drag to turn the cube. {key} has the charts.",
                key=key_text("F6"),
            )
        elif not job and store.brush.tool == "point" and withholds(store, "adding"):
            hint = tr("Drag a point to move it.")
        hint = hint if job or self._advises else ""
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
        urgent = slow or posted is not None or (first is not None and not fitted)
        warned = first is not None and first.kind != "hint"
        set_shown(self, urgent or warned or not store.presenting)
        kind = first.kind if first else ""
        if kind != self.property("kind"):
            self.setProperty("kind", kind)
            self.style().polish(self)
