"""A box that opens over an axis's title, or a column's heading, to rename it."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from playground.core.data.names import shown_column
from playground.core.messages import tr
from playground.engine.edits import point_edits
from playground.ui.state.store import Store
from playground.ui.widgets.basic import configured

_WIDTH, _LONGEST = 180, 60  # pixels, and characters


class AxisNameBox(QLineEdit):
    def __init__(self, store: Store, parent: QWidget, home: QWidget) -> None:
        """`home` has the focus afterwards."""
        super().__init__(parent)
        configured(self, accessibleName=tr("Axis name"), visible=False)
        self._store = store
        self._parent = parent
        self._home = home
        self._axis = 0
        self._space = store.experiment.space
        self.returnPressed.connect(self._finish)

    def open_at(self, axis: int, centre: QPoint) -> None:
        experiment, room = self._store.experiment, self._parent.size()
        self._axis = axis
        self._space = experiment.space
        name = shown_column(experiment.data, experiment.data.axes[axis].title)
        self.setMaxLength(max(_LONGEST, len(name)))
        self.setText(name)
        self.selectAll()
        self.resize(round(_WIDTH * self._store.look.scale), self.sizeHint().height())
        corner, most = centre - self.rect().center(), room - self.size()
        self.move(max(min(corner.x(), most.width()), 0), max(min(corner.y(), most.height()), 0))
        self.show()
        self.raise_()
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clear()
            self._finish()
        else:
            super().keyPressEvent(event)
            event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        reasons = Qt.FocusReason
        if event.reason() not in (reasons.PopupFocusReason, reasons.ActiveWindowFocusReason):
            self._finish()

    def _finish(self) -> None:
        if self.hasFocus():
            self._home.setFocus()  # which comes back here
        if self.isHidden():
            return
        self.hide()
        if self._store.experiment.space == self._space:
            self._store.apply(point_edits.rename_axis, self._axis, self.text())
