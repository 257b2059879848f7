"""A tree's diagram and the canvas, linked through the mouse."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from tests.support import with_role
from tests.ui.user import send_move


def test_a_place_lights_its_path_and_a_leaf_lights_its_box(user):
    user.press("Classification").wait().choose("Model", "Decision tree").wait()
    user.choose("Chart", "Tree diagram")
    chart, place = user.wait().window.chart, (0.3, 0.2)
    user.hover(place)
    user.until(lambda: with_role(chart.view.figure.marks, "part"))
    path, leaf = chart.note.text(), with_role(chart.view.figure.marks, "leaf")[-1]
    assert "≤" in path and len(leaf.xy) == 1

    QApplication.sendEvent(user.canvas, QEvent(QEvent.Type.Leave))
    send_move(chart.view, chart.view.frame().point(*leaf.xy[0]), Qt.MouseButton.NoButton)
    (box,) = with_role(user.wait().store.chart_layer.marks, "box")
    assert (box.xy[0] < place).all() and (box.xy[1] > place).all()
    assert chart.note.text() == path
