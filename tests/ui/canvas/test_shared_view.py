"""What the panes of a comparison share, and what each keeps."""

import numpy as np
import pytest

from playground.core.data.dataset import Role
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.files.work import ExperimentWork
from playground.models import model_named
from tests.ui.canvas.test_comparing import compare, counts, shown


def test_a_pinned_panes_circles_stay_round_beside_any_model(user):
    user.choose("Data", "Moons").wait().keys("Ctrl+D")
    user.store.apply(edits.choose_model, model_named("qda"))
    for pane in shown(user):
        across, down = pane.canvas.frame().stretch
        assert across == pytest.approx(-down)


def test_no_point_of_any_pane_is_out_of_view(user):
    width = np.ptp(user.choose("Data", "Moons").wait().canvas.frame().box[:2])
    for pane in shown(compare(user, "Noise side by side")):
        frame = pane.canvas.frame()
        data = pane.canvas.experiment.data
        pixels = frame.to_pixels(data.points[data.roles != Role.FRESH])
        assert all(frame.area.contains(*xy) for xy in pixels)
    assert np.ptp(compare(user, "Stop comparing").canvas.frame().box[:2]) < 1.1 * width


def test_each_pane_has_its_own_map(user):
    user.store.apply(edits.load_generator, "curse")
    user.store.apply(edits.set_recipe, "extra", 3)
    panes = shown(compare(user, "Points side by side"))
    assert [sum(counts(pane)) for pane in panes] == [20, 60, 200, 600]


def test_training_and_test_points_share_one_legend(user):
    panes = shown(compare(user, "Training beside test points"))
    assert [pane.canvas.legend for pane in panes] == [None, None]


def test_points_drawn_in_a_pinned_pane_are_hand_made_work():
    drawn = point_edits.add_points(edits.opening(), np.array([[0.5, 1.0]]))
    kept = edits.load_generator(edits.pin(drawn, with_points=True), "step")
    assert ExperimentWork(kept).is_hand_made(kept)
    spread = edits.spread_recipe(edits.opening(), "size")
    assert not ExperimentWork(spread).is_hand_made(spread)
