"""What can be done to the selected points, and the keys that do it on the canvas."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

from playground.core.arrays import Floats
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.engine.experiment import Experiment
from playground.engine.scene.snapping import steps
from playground.ui.canvas.strokes import ToolContext
from playground.ui.editing.lasso import can_move
from playground.ui.state.store import Store
from playground.ui.widgets.basic import ARROWS

_STEP, _FINE_STEP = 10, 1  # pixels
_KEYS, _HELD = Qt.Key, Qt.KeyboardModifier


def delete(store: Store) -> None:
    store.edit_points(point_edits.remove_points, store.selection)


def relabel(store: Store, label: int) -> None:
    store.edit_points(point_edits.relabel, store.selection, label)


def set_test(store: Store, test: bool) -> None:
    def in_sight(experiment: Experiment) -> Experiment:
        changed = point_edits.set_test(experiment, store.selection, test)
        if changed is experiment:
            return experiment
        return edits.show_layer(changed, "test" if test else "train", True)

    store.edit_points(in_sight)


class GroupKeys:
    """While the lasso holds a group, the keys for the next point act on the group instead."""

    def __init__(self, context: ToolContext) -> None:
        self._context = context
        self._run = object()  # the nudges of one group undo as one
        context.store.selection_changed.connect(self._start_run)

    def _start_run(self) -> None:
        self._run = object()

    def action_for(self, event: QKeyEvent) -> Callable[[], object] | None:
        store, key, held = self._context.store, event.key(), event.modifiers()
        if store.brush.tool != "lasso" or self._context.has_own_points:
            return None
        if event.matches(QKeySequence.StandardKey.SelectAll):
            return partial(store.select, store.experiment.data.ids[self._context.editable()[0]])
        if not len(store.selection) or held & (_HELD.ControlModifier | _HELD.AltModifier):
            return None
        if key in ARROWS and can_move(store):
            step = _FINE_STEP if held & _HELD.ShiftModifier else _STEP
            return partial(self._nudge, np.multiply(ARROWS[key], step * store.look.scale))
        classed = store.experiment.data.learns_classes(store.experiment.task)
        if _KEYS.Key_0 <= key <= _KEYS.Key_9 and classed:
            label = (key - _KEYS.Key_1) % 10
            known = label < len(store.experiment.data.classes)
            return partial(relabel, store, label) if known else None
        actions: dict[int, Callable[[], object]] = {
            _KEYS.Key_Delete: partial(delete, store),
            _KEYS.Key_Backspace: partial(delete, store),
            _KEYS.Key_T: partial(set_test, store, True),
            _KEYS.Key_R: partial(set_test, store, False),
            _KEYS.Key_Escape: partial(store.select, ()),
        }
        return actions.get(key)

    def _nudge(self, pixels: Floats) -> None:
        store = self._context.store
        data, ids = store.experiment.data, store.selection
        frame = self._context.frame()
        shift = pixels / frame.stretch
        shift = np.sign(shift) * np.maximum(np.abs(shift), steps(data, frame.box))
        xy = self._context.snapped(data.points[data.ids.searchsorted(ids)] + shift)
        store.edit_points(point_edits.move_points, ids, xy, run=self._run)
