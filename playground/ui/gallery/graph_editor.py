"""Edits the selected graph by mouse or keys."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPen

from playground.core.arrays import Floats
from playground.core.messages import tr, tr_later
from playground.core.structures.graphs import Graph
from playground.engine.edits import point_edits
from playground.engine.experiment import Experiment
from playground.ui.canvas.strokes import key_name
from playground.ui.gallery.cursor import paint_cursor, step_of
from playground.ui.keys import DELETES, ENTERS, key_text
from playground.ui.plots.frame import Frame
from playground.ui.state.store import Store
from playground.ui.widgets.basic import ARROWS

HINT = tr_later(
    "Click a space to add a node, and two nodes to join or part them. "
    "Double-click relabels, right-click removes."
)
_REACH, _SLIP = 8.0, 4.0
KEYS = *ARROWS, *ENTERS, *DELETES, Qt.Key.Key_N, Qt.Key.Key_L, Qt.Key.Key_Escape


def keys_line() -> str:
    return tr(
        "Arrows move, {next} finds a node, {shift}+arrows drag it. {enter} adds or joins, "
        "{label} relabels, {delete} removes, {escape} leaves.",
        next="N",
        shift=key_name("Shift"),
        enter=key_text("Enter"),
        label="L",
        delete=key_text("Del"),
        escape=key_text("Esc"),
    )


class GraphEditor:
    def __init__(self, view: QObject, store: Store, node_label: Callable[[], str]) -> None:
        self._view, self._store, self._node_label = view, store, node_label
        self._held: tuple[int, Frame, Floats] | None = None
        self._moved = False
        self._first: tuple[Graph, int] | None = None  # the node that awaits its partner
        self.cursor: Floats | None = None  # the keyboard's, in the unit square

    @property
    def graph(self) -> Graph | None:
        data, selected = self._store.experiment.data, self._store.experiment.display.selected
        if data.objects is None or len(selected) != 1 or selected[0] not in data.ids:
            return None
        found = data.objects[data.ids.searchsorted(selected[0])]
        return found if isinstance(found, Graph) else None

    def _change(self, change: Callable[[Graph], Graph]) -> None:
        def edit(experiment: Experiment) -> Experiment:
            assert self.graph is not None
            return point_edits.replace_object(
                experiment, experiment.display.selected[0], change(self.graph)
            )

        if self.graph is not None:
            self._store.apply(edit)

    def _node_at(self, frame: Frame, pixel: Floats) -> int | None:
        assert self.graph is not None
        distances = np.hypot(*(frame.to_pixels(self.graph.layout()) - pixel).T)
        return (
            int(distances.argmin()) if distances.min() <= _REACH * self._store.look.scale else None
        )

    def _edge_at(self, frame: Frame, pixel: Floats) -> tuple[int, int] | None:
        assert self.graph is not None
        at = frame.to_pixels(self.graph.layout())
        for i, j in self.graph.edges:
            run = at[j] - at[i]
            along = np.clip((pixel - at[i]) @ run / (run @ run or 1), 0, 1)
            if np.hypot(*(at[i] + along * run - pixel)) <= _SLIP:
                return i, j
        return None

    def press(self, frame: Frame, pixel: Floats, button: Qt.MouseButton) -> None:
        node, edge = self._node_at(frame, pixel), self._edge_at(frame, pixel)
        if button == Qt.MouseButton.RightButton:
            if node is not None:
                self._change(lambda graph: graph.without_node(node))
            elif edge is not None:
                self._change(lambda graph: graph.toggled_edge(*edge))
        elif node is not None:
            self._store.begin_gesture(self._view)
            self._held, self._moved = (node, frame, pixel), False
        else:
            self._change(lambda graph: graph.with_node(self._node_label(), frame.to_data(pixel)))

    def move(self, pixel: Floats) -> None:
        if self._held is not None and self._store.in_gesture:
            node, frame, start = self._held
            self._moved |= bool(np.hypot(*(pixel - start)) > _SLIP)
            if self._moved and self.graph is not None and node < self.graph.size:
                self._change(lambda graph: graph.moved(node, frame.to_data(pixel)))

    def release(self) -> None:
        if self._held is None:
            return
        node, first = self._held[0], self._waiting()
        self._held = self._first = None
        self._store.end_gesture()
        if not self._moved and self.graph is not None:
            if first is None:
                self._first = self.graph, node
            elif first != node:
                self._change(lambda graph: graph.toggled_edge(first, node))

    def relabel(self, frame: Frame, pixel: Floats) -> None:
        self._first = None
        if (node := self._node_at(frame, pixel)) is not None:
            self._change(lambda graph: graph.relabelled(node, self._node_label()))

    def start_keys(self) -> None:
        assert self.graph is not None
        self.cursor = self.graph.layout()[0]

    def press_key(self, frame: Frame, event: QKeyEvent) -> None:
        """Each of KEYS does at the cursor what the mouse would do there."""
        assert self.graph is not None and self.cursor is not None
        key, pixel, places = event.key(), frame.to_pixels(self.cursor), self.graph.layout()
        node = self._node_at(frame, pixel)
        shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if key in ARROWS:
            drags = shifted and node is not None
            start = frame.to_pixels(places[node]) if drags else pixel
            to = self.cursor = frame.to_data(start + step_of(event, self._store.look)).clip(0, 1)
            if drags and node is not None:
                self._change(lambda graph: graph.moved(node, to))
        elif key == Qt.Key.Key_N:
            self.cursor = places[
                0 if node is None else (node + (-1 if shifted else 1)) % len(places)
            ]
        elif key == Qt.Key.Key_L:
            self.relabel(frame, pixel)
        elif key == Qt.Key.Key_Escape:
            self.cursor = self._first = None
        else:
            buttons = Qt.MouseButton
            self.press(frame, pixel, buttons.RightButton if key in DELETES else buttons.LeftButton)
            self.release()

    def _waiting(self) -> int | None:
        return self._first[1] if self._first and self._first[0] is self.graph else None

    def paint(self, painter: QPainter, frame: Frame, has_focus: bool) -> None:
        if (node := self._waiting()) is not None and self.graph is not None:
            painter.setPen(QPen(self._store.look.colour("accent"), 2.5))
            painter.drawEllipse(QPointF(*frame.to_pixels(self.graph.layout()[node])), 10, 10)
        if has_focus and self.cursor is not None:
            paint_cursor(painter, frame.to_pixels(self.cursor), self._store.look)
