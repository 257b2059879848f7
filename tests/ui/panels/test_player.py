import numpy as np
import pytest
from PySide6.QtCore import QPoint

from tests.ui.user import RIGHT


@pytest.fixture
def kmeans(user):
    user.press("Clustering").choose("Data", "Stretched clusters")
    return user.choose("Start", "Random points").type("Restarts", 1).wait()


def centres(user):
    return user.marks("handle")[0].xy


def position(user):
    return user.wait().window.player.position.text()


def test_the_finished_fit_shows_and_each_half_step_can_be_reached(kmeans):
    last = kmeans.store.report.trained.step
    assert position(kmeans) == f"step {last} of {last}"
    kmeans.press("To the start").wait()
    for caption in ("Assign", "Update", "Assign"):
        assert kmeans.press("Step forward").wait().window.player.caption.text().startswith(caption)
    assert position(kmeans.press("Step back")) == f"step 2 of {last}"
    assert all(len(trail.xy) == 2 for trail in kmeans.marks("trail")[:3])
    scrubber = kmeans.window.player.scrubber
    kmeans.drag_over(scrubber, QPoint(30, 8), QPoint(scrubber.width(), 8))
    assert kmeans.experiment.step is None


def test_j_is_plotted_at_each_half_step(kmeans):
    kmeans.choose("Chart", "Objective at each step").wait()
    (curve,) = [m for m in kmeans.window.chart.view.figure.marks if m.role == "total"]
    assert len(curve.xy) == kmeans.store.report.trained.step
    assert np.all(np.diff(curve.xy[:, 1]) <= 1e-12)
    assert f"{curve.xy[-1, 1] / len(kmeans.points):.3f}" == kmeans.errors[0]


def test_playing_runs_to_the_end_as_one_undo_step(kmeans, monkeypatch):
    monkeypatch.setattr("playground.ui.panels.player._SLOWEST_MS", 1)
    before, player = kmeans.press("To the start").wait().experiment, kmeans.window.player
    kmeans.press("Play or pause").until(lambda: not player.playing)
    assert kmeans.experiment.step is None
    assert kmeans.keys("Ctrl+Z").experiment is before


@pytest.mark.parametrize("button", ["Blank", "Classification", "Play or pause"])
def test_playing_stops(kmeans, button):
    assert kmeans.press("Play or pause").window.player.playing
    assert not kmeans.press(button).window.player.playing
    assert bool(kmeans.marks("handle")) == (button == "Play or pause")


def test_centres_carry_on_when_a_point_moves_halfway(kmeans):
    kmeans.press("To the start").wait().press("Step forward").wait().press("Step forward")
    before = centres(kmeans)
    point = kmeans.points[np.argmax(kmeans.points[:, 0])]
    kmeans.drag(point, (-0.9, 0.8))
    assert np.array_equal(centres(kmeans), before)
    assert not np.array_equal(centres(kmeans.press("Step forward")), before)


def test_a_centre_can_be_dragged(kmeans):
    before = centres(kmeans)
    kmeans.drag(before[1], (0.8, -0.7))
    assert centres(kmeans) == pytest.approx(np.array([before[0], (0.8, -0.7), before[2]]), abs=0.01)


def test_centres_can_be_placed_and_removed_by_hand(kmeans):
    places = [(-0.9, 0.8), (0.9, -0.8), (-0.9, 0.4), (0.9, -0.4)]
    kmeans.press("Centre")
    for place in places:
        kmeans.click(place).wait()
    kmeans.click(places[0], RIGHT)
    assert centres(kmeans) == pytest.approx(np.array(places[1:]), abs=0.01)
    assert kmeans.experiment.model.k == 3


def test_one_spot_clicked_three_times(user):
    user.blank("Clustering").type("Clusters", 2)
    for _ in range(3):
        user.click((0.1, 0.1)).wait()
    assert "one distinct point" in user.notice


def test_each_perceptron_step_rings_the_mistake_that_it_corrects(user):
    user.choose("Data", "Blobs").choose("Model", "Kernel perceptron").wait().press("To the start")
    for _ in range(4):
        (wrong,) = user.marks("next")
        (corrected,) = user.press("Step forward").marks("corrected")
        assert np.array_equal(wrong.xy, corrected.xy)
    (train,), alpha = user.marks("train"), user.store.report.trained.fit.alpha
    assert train.sizes[alpha > 0].min() > train.sizes[alpha == 0].max()


def test_playing_waits_while_a_centre_is_held_but_not_a_point(kmeans):
    player = kmeans.press("To the start").window.player
    kmeans.hold(centres(kmeans)[1]).move((0.8, -0.7)).wait()
    player.play.trigger()
    held = kmeans.move((0.8, -0.6)).wait().experiment
    player._tick()
    assert kmeans.experiment is held
    kmeans.release((0.8, -0.6)).wait()
    kmeans.hold(kmeans.points[np.argmax(kmeans.points[:, 0])]).move((-0.9, 0.8)).wait()
    step = kmeans.experiment.step
    player._tick()
    assert kmeans.experiment.step == step + 1
    kmeans.release((-0.9, 0.8))
