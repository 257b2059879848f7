"""The ways to put several fits side by side."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from playground.core.messages import tr
from playground.core.params import Number
from playground.core.text import listed_numbers
from playground.engine import edits
from playground.engine.edits.spread_values import (
    SPREADABLE_IN_RECIPE,
    recipe_values,
    setting_values,
)
from playground.engine.experiment import Experiment
from playground.engine.headlines import setting_text
from playground.ui.panels.model import main_knobs
from playground.ui.state.store import Store
from playground.ui.widgets.basic import keep_icon, literal


class CompareMenu(QMenu):
    def __init__(self, window: QWidget, store: Store) -> None:
        super().__init__(tr("&Compare"), window, toolTipsVisible=True)
        self._store = store
        keep_icon(self.menuAction(), "view-grid-outline", store)
        self.menuAction().setToolTip(tr("Put several fits side by side"))
        self.pin = self._action(tr("&Pin these settings"), edits.pin)
        self.pin.setShortcut(QKeySequence("Ctrl+D"))
        self.pin.setToolTip(tr("This fit stays on show while you change a setting or the model."))
        window.addAction(self.pin)
        keep = self._action(tr("Pin them with their &own points"), edits.pin, True)
        keep.setToolTip(tr("This fit and its points stay on show while you change the data."))
        self._apart = self._action(tr("&Training beside test points"), self._toggle_apart)
        self._apart.setCheckable(True)
        self._stop = self._action(tr("&Stop comparing"), edits.stop_comparing)
        self.addActions([self.pin, keep])
        self.addSeparator()
        self._spreads: list[QAction] = []
        self._after_spreads = self.addSeparator()
        self.addActions([self._apart, self._stop])
        self.aboutToShow.connect(self._refresh)
        self.aboutToHide.connect(self._leave_button)

    def _leave_button(self) -> None:
        """Qt does not tell a button that the mouse left it by way of its menu."""
        for button in self.menuAction().associatedObjects():
            if isinstance(button, QToolButton):
                button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
                button.update()

    def _action(self, title: str, edit: Callable[..., Experiment], *args: object) -> QAction:
        action = QAction(title, self)
        action.triggered.connect(lambda: self._store.apply(edit, *args))
        return action

    def _toggle_apart(self, experiment: Experiment) -> Experiment:
        return edits.set_apart(experiment, self._apart.isChecked())

    def _refresh(self) -> None:
        experiment = self._store.experiment
        self._apart.setChecked(experiment.panes()[0].display.points == "train")
        self._stop.setEnabled(len(experiment.panes()) > 1)
        for action in self._spreads:
            self.removeAction(action)
            action.deleteLater()
        self._spreads = []
        for knob in main_knobs(self._store):
            if isinstance(knob.param, Number):
                values, _ = setting_values(experiment, knob.path)
                self._offer(knob.param, values, edits.spread, knob.path)
        for name in SPREADABLE_IN_RECIPE:
            if (recipe := experiment.data.recipe) and self._store.offers("data", name):
                values, _ = recipe_values(experiment, name)
                self._offer(recipe.numbers()[name][0], values, edits.spread_recipe, name)
        self.insertActions(self._after_spreads, self._spreads)

    def _offer(
        self, slider: Number, values: list[float], edit: Callable[..., Experiment], name: str
    ) -> None:
        shown = listed_numbers(setting_text(slider, value) for value in values)
        shown = f"{slider.symbol} = {shown}" if slider.symbol else shown
        title = tr("{setting} side by side: {values}", setting=tr(slider.label), values=shown)
        self._spreads.append(self._action(literal(title), edit, name))
