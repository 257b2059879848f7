import numpy as np
import pytest
from PySide6.QtCore import Qt

from playground.core.marks import Axis, Figure, Key
from playground.engine.evaluate import evaluate
from playground.engine.summary import summary
from playground.models.network.diagram import CANVAS_STYLES
from tests.ui.user import send_move


@pytest.fixture
def network(user):
    return user.choose("Model", "Neural network").choose("Chart", "The network").wait()


def test_training_goes_on_while_a_point_is_dragged(network):
    store, start = network.store, network.points[3]
    network.press("Play or pause").hold(start)
    before = network.experiment
    for lift in (0.2, 0.4, 0.6):
        step = network.move(start + np.array([0, lift])).experiment.step
        network.until(lambda step=step: (store.report.experiment.step or 0) > step)
    assert store.in_gesture
    assert summary(store.report) == summary(evaluate(store.report.experiment))
    network.release(start + np.array([0, 0.6]))
    network.window.player.pause()
    assert network.points[3, 1] == pytest.approx(start[1] + 0.6, abs=0.02)
    assert network.keys("Ctrl+Z").experiment is before


def test_layers_are_typed_or_slid_and_a_unit_shows_on_the_canvas(network):
    network.write("Layers", "4,2").keys("Return").type("Width", 6)
    assert network.experiment.model.layers == (6, 3)
    assert "whole numbers" in network.write("Layers", "many").keys("Return").notice
    view = network.wait().window.chart.view
    assert not network.store.chart_layer.marks
    send_move(view, view.frame().point(0.635, 0.54).toPoint(), Qt.MouseButton.NoButton)
    assert network.window.chart.note.text().startswith("Layer 2, unit 2")
    assert [mark.role for mark in network.store.chart_layer.marks] == ["response"]


def test_undo_takes_back_a_drag_though_training_has_gone_on_since(network):
    start = network.points[3].copy()
    network.press("Play or pause").hold(start).move(start + 0.3).release(start + 0.3)
    step = network.experiment.step
    network.until(lambda: network.experiment.step > step)
    assert not np.array_equal(network.points[3], start)
    assert np.array_equal(network.keys("Ctrl+Z").points[3], start)


def test_a_unit_on_the_canvas_takes_the_posteriors_place_in_the_legend(user):
    user.press("Classification").choose("Model", "Neural network").choose("Chart", "The network")
    view = user.wait().window.chart.view
    send_move(view, view.frame().point(0.365, 0.59).toPoint(), Qt.MouseButton.NoButton)
    side = Axis("", 0, 1)
    canvas = Figure(side, side, (), (Key("Posterior", "posterior"),), styles=CANVAS_STYLES)
    (key,) = user.store.chart_layer.added_to(canvas, frozenset()).legend
    assert key.text == "Response"
