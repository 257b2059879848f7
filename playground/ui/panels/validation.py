"""How the model is judged without touching the test points."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QFrame

from playground.core.params import Choice
from playground.engine import edits
from playground.engine.experiment import Validation
from playground.ui.state.store import Store
from playground.ui.widgets.basic import Chooser, column, configured, label, row, tip
from playground.ui.widgets.form import KnobForm


class ValidationPanel(QFrame):
    def __init__(self, store: Store) -> None:
        super().__init__()
        configured(self, objectName="card")
        self._store = store
        self.method = Chooser("Validation", partial(store.apply, edits.set_validation, "method"))
        self.form = KnobForm(store, partial(store.apply, edits.set_validation), compact=True)
        self.walk = QCheckBox("Walk through the folds")
        self.walk.clicked.connect(lambda on: store.apply(edits.set_fold, 0 if on else None))
        top = row(label("VALIDATION", "heading"), self.method)
        top.setStretch(1, 1)
        self.setLayout(column(top, self.form, self.walk, spacing=4, margin=9))
        store.adjusted.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        experiment, methods = self._store.experiment, Validation.params()["method"]
        assert isinstance(methods, Choice)
        self.setVisible(experiment.task.validated and self._store.offers("validation"))
        self.method.offer(methods.options.items(), experiment.validation.method)
        self.method.setToolTip(tip(methods.help))
        self.form.show_knobs(experiment.validation.knobs()[1:])
        self.walk.setEnabled(experiment.validation.method != "holdout")
        self.walk.setChecked(experiment.fold is not None)
