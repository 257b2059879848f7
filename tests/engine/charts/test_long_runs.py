"""What the charts say of a network that has trained for long."""

from playground.engine import edits
from playground.engine.charts.steps import EarlyStoppingChart
from playground.engine.evaluate import evaluate
from playground.models import model_named


def test_the_early_steps_of_a_long_run_are_all_tried_and_spread_out():
    network = edits.choose_model(edits.opening(), model_named("network-regression"))
    long, chart = edits.set_knob(network, "epochs", 600), EarlyStoppingChart()
    answer = next(chart.study(long))
    assert answer.steps[:10].tolist() == list(range(1, 11)) and answer.steps[-1] == 600
    assert chart.plot(answer, long).figure.x.log


def test_a_unit_that_is_stuck_is_called_saturated():
    network = edits.choose_model(edits.opening(), model_named("network-regression"))
    trained = evaluate(network).require()
    trained.fit.layers[0][1][0] = -50
    first, second = trained.display.diagram(None).units[1:3]
    assert "saturated: stuck near −1" in first.text and "saturated" not in second.text
