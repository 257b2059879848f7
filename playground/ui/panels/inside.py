"""What the fit is made of."""

from functools import partial

from PySide6.QtWidgets import QFrame

from playground.core.marks import Formula
from playground.core.messages import tr
from playground.ui.dialogs.algorithm import AlgorithmViewer
from playground.ui.faults import notice_of
from playground.ui.state.store import Store
from playground.ui.widgets.basic import column, configured, label, push_button, row
from playground.ui.widgets.details_view import DetailsView
from playground.ui.widgets.formulas import is_set, set_formulas
from playground.ui.workers.worker import Job, Worker


class InsidePanel(QFrame):
    def __init__(self, store: Store, typesetter: Worker) -> None:
        super().__init__()
        configured(self, objectName="card")
        self._store, self._typesetter = store, typesetter
        self.view = DetailsView(store, tr("Inside the model"))
        self.algorithm = AlgorithmViewer(self, store)
        read = push_button(tr("Read the algorithm"), self.algorithm.start)
        top = row(label(tr("INSIDE THE MODEL"), "heading"), None, read)
        self.setLayout(column(top, self.view, spacing=4, margin=9))
        store.reported.connect(self._refresh)

    def _refresh(self) -> None:
        details = self._store.report.details if self._store.report else ()
        self.view.show_details(details)
        formulas = [detail.latex for detail in details if isinstance(detail, Formula)]
        if not all(map(is_set, formulas)):
            self._typesetter.submit(
                Job(partial(set_formulas, formulas), lambda _: self.view.lay_out(), self._fail)
            )

    def _fail(self, failure: Exception) -> None:
        self._store.notice_posted.emit(notice_of(failure))
