"""What the fit is made of."""

from PySide6.QtWidgets import QFrame

from playground.core.messages import tr
from playground.ui.dialogs.algorithm import AlgorithmViewer
from playground.ui.lessons.withheld import offered_details
from playground.ui.state.store import Store
from playground.ui.widgets.basic import (
    Disclosure,
    boxed,
    column,
    keeping_place,
    push_button,
    row,
)
from playground.ui.widgets.details_view import DetailsView
from playground.ui.widgets.staging import StageAction
from playground.ui.workers.worker import Worker


class InsidePanel(QFrame):
    def __init__(self, store: Store, typesetter: Worker) -> None:
        super().__init__()
        self._store = store
        self.view = DetailsView(store, tr("Inside the model"), typesetter=typesetter)
        self.algorithm = AlgorithmViewer(self, store)
        self.toggle = Disclosure(store, tr("Inside the model"))
        self.toggle.setToolTip(tr("Its formulas and weights, and the reasons for each prediction"))
        self.enlarge = StageAction(store, "inside", tr("Enlarge the formulas and weights"), "F7")
        self._enlarge = keeping_place(self.enlarge.button())
        read = push_button(tr("Read the algorithm"), self.algorithm.start)
        self._body = boxed(column(self.view, row(read, None), spacing=4))
        layout = column(row(self.toggle, self._enlarge), self._body, spacing=2, margin=6)
        layout.setContentsMargins(10, 4, 6, 6)
        self.setLayout(layout)
        self.toggle.toggled.connect(self._follow)
        store.adjusted.connect(self._follow)
        store.published.connect(self._refresh)
        self._follow()

    @property
    def is_open(self) -> bool:
        store = self._store
        about_it = store.focus is not None and store.offers("inside")
        return self.toggle.isChecked() or about_it or store.experiment.display.stage == "inside"

    def _follow(self) -> None:
        self._body.setVisible(self.is_open)
        self.toggle.show_open(self.is_open)
        self._enlarge.setVisible(self.is_open)
        if self.is_open != self._store.shows_maths:
            self._store.show_maths(self.is_open)
            self._refresh()

    def _refresh(self) -> None:
        details = self._store.report.details if self._store.report and self.is_open else ()
        self.view.show_details(offered_details(self._store, details))
