"""A dialog whose long work runs in the background, with a progress bar."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from playground.core.messages import tr
from playground.core.text import valid_text
from playground.ui.faults import notice_of
from playground.ui.widgets.basic import configured, label
from playground.ui.workers.worker import Job, Worker


class WorkingDialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.status = label(wrap=True)
        self.bar = configured(
            QProgressBar(maximum=1000, textVisible=False), accessibleName=tr("Progress")
        )
        self.bar.hide()
        self._worker: Worker | None = None
        self.finished.connect(lambda: self.cancel())

    @property
    def busy(self) -> bool:
        return self._worker is not None

    def refresh(self) -> None:
        """Enables what can be used now."""

    def run(self, text: str, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        def finish(act: Callable[[Any], object], found: Any) -> None:
            self.cancel()
            act(found)
            self.refresh()

        def fail(failure: Exception) -> None:
            finish(self.status.setText, valid_text(notice_of(failure).text))

        self.cancel()
        self._worker = Worker()
        self._worker.progressed.connect(self._show_progress)
        self._worker.submit(Job(lambda: [work()], lambda found: finish(done, found), fail))
        self.status.setText(text)
        self.bar.setValue(0)
        self.bar.show()
        self.refresh()

    def _show_progress(self, done: float) -> None:
        self.bar.setValue(max(self.bar.value(), round(1000 * done)))

    def cancel(self) -> None:
        if self._worker is not None:
            worker, self._worker = self._worker, None
            worker.close()
            self.bar.hide()
            self.status.clear()
            self.refresh()
