"""What stays on show under the picture, while presenting or with the side panels shut."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QBoxLayout, QFrame, QToolButton

from playground.core.params import Number
from playground.engine import edits
from playground.engine.scene.timeline import has_timeline
from playground.ui.panels.model import main_knobs
from playground.ui.state.store import Store
from playground.ui.widgets.basic import column, configured, row
from playground.ui.widgets.form import KnobForm


class Strip(QFrame):
    """It borrows the scores and the player, and has the one or two sliders that matter."""

    def __init__(self, store: Store, buttons: Sequence[QToolButton]) -> None:
        super().__init__()
        configured(self, objectName="strip", visible=False)
        self._store = store
        self.form = KnobForm(store, partial(store.apply, edits.set_knob), compact=True)
        self.form.set_direction(QBoxLayout.Direction.LeftToRight, spacing=20)
        self.row = row(self.form, column(*buttons, spacing=0), spacing=14)
        self.row.insertStretch(1, 0)  # it takes only the room that nothing else wants
        self._buttons = buttons
        self.row.setContentsMargins(4, 3, 6, 1)
        self.setLayout(self.row)
        store.adjusted.connect(self.refresh)

    def refresh(self) -> None:
        """The setting that the chart runs over comes first."""
        store, experiment = self._store, self._store.experiment
        sliders = [knob for knob in main_knobs(store) if isinstance(knob.param, Number)]
        sliders.sort(key=lambda knob: knob.path != experiment.display.over)
        for button in self._buttons:
            button.setVisible(store.presenting or not store.in_lesson)
        # A lesson's controls stay beside its text.
        count = 0 if store.in_lesson or self.isHidden() else 2 - has_timeline(experiment)
        self.form.show_knobs(sliders[:count], experiment.scale)
        self.form.setVisible(bool(sliders[:count]))
        self.row.setStretchFactor(self.form, 2 * len(sliders[:count]))
