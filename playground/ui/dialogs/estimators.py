"""Chooses one of scikit-learn's estimators by name."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QWidget

from playground.core.messages import tr
from playground.models import Model, estimators
from playground.ui.dialogs.sizing import resize_for_text
from playground.ui.state.store import Store
from playground.ui.state.tasks import Tasks
from playground.ui.widgets.basic import column, configured, label, push_button, row
from playground.ui.workers.file_tasks import FileTasks


class EstimatorChooser(QDialog):
    """It lists those for the present task. Importing scikit-learn is slow, so a worker does it."""

    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("scikit-learn estimator"))
        self._store, self.tasks = store, FileTasks(store)
        self._about: dict[str, str] | None = None
        self.search = configured(
            QLineEdit(placeholderText=tr("Search")), accessibleName=tr("Search")
        )
        self.names = configured(QListWidget(), accessibleName=tr("Estimators"))
        self.names.setSpacing(2)
        self.about = label(name="help", wrap=True)
        self.about.setMinimumHeight(3 * self.fontMetrics().height())
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.use = configured(push_button(tr("Use"), self._use), default=True)
        cancel = configured(push_button(tr("Cancel"), self.reject), autoDefault=False)
        buttons = row(cancel, self.use)
        buttons.insertStretch(0)
        self.setLayout(column(self.search, self.names, self.about, buttons, margin=12))
        self.search.textChanged.connect(self._filter)
        self.names.currentTextChanged.connect(self._describe)
        self.names.itemDoubleClicked.connect(self._use)
        self.finished.connect(self._end)

    def start(self) -> None:
        self._filter()
        self.about.setText(tr("Loading scikit-learn…"))
        work = partial(estimators.estimators_for, self._store.experiment.task.tab)
        self.tasks.run("", work, self._offer, self.about.setText)
        resize_for_text(self, 26, 28)
        self.open()
        self.search.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows move through the list while the search box has the keys."""
        if step := {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key())):
            last = self.names.count() - 1
            self.names.setCurrentRow(min(max(self.names.currentRow() + step, 0), last))
        else:
            super().keyPressEvent(event)

    def _end(self) -> None:
        """Closing a worker waits for it, and an import cannot be interrupted."""
        worker = self.tasks.worker
        if worker.busy:
            self.tasks.cancel()
            worker.settled.connect(self._end)
        else:
            worker.close()
            self.deleteLater()

    def _offer(self, about: dict[str, str]) -> None:
        self._about = about
        self._filter()

    def _filter(self) -> None:
        """Names that match come before descriptions that do, and a whole name first."""
        typed, about = self.search.text().lower().strip(), self._about or {}
        words = typed.split()
        found = [n for n in about if all(w in f"{n} {about[n]}".lower() for w in words)]
        found.sort(key=lambda name: (name.lower() != typed, typed not in name.lower()))
        self.names.clear()
        self.names.addItems(found)
        self.names.setCurrentRow(0)
        self.use.setEnabled(bool(found))
        if not found and self._about is not None:
            self.about.setText(tr("No estimator for this task has that name."))

    def _describe(self, name: str) -> None:
        if self._about and name:
            self.about.setText(self._about[name])

    def _use(self) -> None:
        if item := self.names.currentItem():
            work = partial(estimators.estimator_named, item.text())
            self.tasks.run("", work, self._chosen, self.about.setText)

    def _chosen(self, kind: type[Model]) -> None:
        self.accept()
        Tasks.of(self._store).choose(kind)


def choose_estimator(parent: QWidget, store: Store) -> None:
    EstimatorChooser(parent.window(), store).start()
