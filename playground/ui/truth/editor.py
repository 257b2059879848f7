"""The data panel's part for the truth: its tools, and a box to type a curve in."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QWidget

from playground.core.data.formula import FormulaError
from playground.core.data.names import shown_classes
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.task import Task
from playground.engine import edits
from playground.ui.canvas.strokes import Tool
from playground.ui.keys import key_text, with_key
from playground.ui.state.store import Store
from playground.ui.truth.actions import TruthActions
from playground.ui.truth.tools import SKETCH, TRUTH_TOOLS
from playground.ui.widgets.basic import column, configured, keep_icon, label, row, tip, tool_button
from playground.ui.widgets.expression_box import ExpressionBox
from playground.ui.widgets.typed_numbers import with_points

_EXAMPLE = "sin(2*pi*x)"


class TruthEditor(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._formula = ""  # the truth's, when the box was last filled
        self._truth: object = None
        self._buttons = {tool: tool_button(self._action(tool), text=True) for tool in TRUTH_TOOLS}
        for button in self._buttons.values():
            configured(button, objectName="framed", iconSize=QSize(14, 14))
        self.box = configured(
            ExpressionBox(store),
            accessibleName=tr("True curve"),
            placeholderText=tr("or type a function of x"),
            toolTip=tip(
                tr(
                    "Type a function of x, such as {example}, and press {key}",
                    example=_EXAMPLE,
                    key=key_text("Enter"),
                )
            ),
        )
        self.box.entered.connect(self._take_typed)
        self.box.abandoned.connect(self._fill)
        self.mistake = label(name="mistake", wrap=True)
        self.mistake.hide()
        self.painted = configured(QComboBox(), accessibleName=tr("Class to paint"))
        self.painted.activated.connect(lambda index: store.set_brush(label=index))
        tools = row(*self._buttons.values(), None, spacing=4)
        self.setLayout(column(tools, self.painted, self.box, self.mistake, spacing=4))
        TruthActions.of(store).typing_wanted.connect(self._start_typing)
        store.adjusted.connect(self._refresh)
        store.brush_changed.connect(self._refresh)
        store.look_changed.connect(self._refresh)
        self._refresh()

    def _action(self, tool: Tool) -> QAction:
        action = QAction(tr(tool.title), self, checkable=True)
        action.setToolTip(tip(with_key(tool.hint, tool.key)))
        action.triggered.connect(
            lambda on: self._store.set_brush(tool=tool.name if on else "point")
        )
        keep_icon(action, tool.icon, self._store)
        return action

    def _start_typing(self) -> None:
        self.box.setFocus()
        self.box.selectAll()

    def _fill(self) -> None:
        self.box.setPlainText(self._formula)
        self.mistake.hide()

    def _take_typed(self) -> None:
        """After a mistake, the last good truth stays."""
        text = self.box.toPlainText()
        if text.strip() in ("", self._formula.strip()) or not self.box.isVisible():
            self._fill()
            return
        try:
            typed = edits.type_truth(self._store.experiment, with_points(text))
        except PlaygroundError as mistake:
            self.mistake.setText(str(mistake))
            self.mistake.show()
            if isinstance(mistake, FormulaError):
                self.mistake.setText(mistake.cause)
                self.box.point_at(mistake.start, mistake.end)
        else:
            self._store.apply(lambda _: typed)
            self._fill()

    def _refresh(self) -> None:
        store, recipe = self._store, self._store.experiment.data.recipe
        is_curve = SKETCH.applies(store.experiment)
        for tool, button in self._buttons.items():
            button.setVisible((tool is SKETCH) == is_curve)
            button.defaultAction().setEnabled(tool.applies(store.experiment))
            button.defaultAction().setChecked(tool.name == store.brush.tool)
        self.box.setVisible(is_curve)
        # The row above the stage has the classes, but an audience does not see it.
        self.painted.setVisible(store.presenting and store.experiment.task is Task.CLASSIFICATION)
        if not self.painted.isHidden():
            self.painted.clear()
            self.painted.addItems(list(shown_classes(store.experiment.data)))
            self.painted.setCurrentIndex(store.brush.label)
        formula = recipe.formula if recipe else ""
        truth = store.experiment.origin, formula, recipe and recipe.knots
        if truth != self._truth:
            self._truth = truth
            self._formula = formula
            self._fill()
