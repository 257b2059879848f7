"""Several fits side by side, through the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from playground.engine import edits
from playground.models import model_named
from playground.ui.widgets import fitted_text
from playground.ui.widgets.basic import Slider
from tests.ui.user import LEFT, RIGHT, send_move


def compare(user, item):
    menu = user.window.commands.compare
    menu.popup(QPoint(100, 100))
    return user.until(menu.isVisible).pick(menu, item).wait()


def shown(user):
    return user.wait().window.stage.shown


def titles(user):
    return [pane.heading.title for pane in shown(user)]


def counts(pane):
    marks = pane.canvas.plot.figure.marks
    return [sum(len(m.xy) for m in marks if m.role == role) for role in ("train", "test")]


def click(pane, xy, button=LEFT):
    QTest.mouseClick(pane.canvas, button, pos=pane.canvas.frame().point(*xy).toPoint())


def test_pinned_canvases_share_their_points_and_keep_their_own_errors(user):
    user.choose("Data", "Ripley's data")
    for k in (1, 3):
        user.type("Neighbours", k).keys("Ctrl+D")
    assert len(shown(user)) == 2 and "Now change a setting" in user.notice
    panes = shown(user.type("Neighbours", 21))
    assert [p.heading.errors.split("test ")[1] for p in panes] == ["15.0 %", "13.4 %", "9.2 %"]
    click(panes[0], (-1, 1.1))
    assert [len(p.report.split.train) for p in user.wait().store.pictures] == [251] * 3
    user.press("Close this pane", panes[0])
    assert [pin.model.k for pin in user.experiment.pins] == [3]


def test_training_points_stand_beside_test_points_with_ripleys_errors(user):
    compare(user.choose("Data", "Ripley's data").wait(), "k = 1, 3, 9, 21")
    compare(user.press("Close this pane", shown(user)[2]), "Training beside test points")
    assert [pane.heading.errors for pane in shown(user)] == [
        f"{kind} points: error {error} %"
        for errors in (("0.0", "15.0"), ("7.6", "13.4"), ("11.2", "9.2"))
        for kind, error in zip(("Training", "Test"), errors, strict=True)
    ]
    assert [counts(pane) for pane in shown(user)] == [[250, 0], [0, 1000]] * 3
    names = [key.text for key in user.window.stage.legend.legend.places()]
    assert names.count("Training") == names.count("Test") == 1
    assert user.store.report.experiment is user.experiment
    # A pane adds the kind of point that it shows, and removes no other.
    click(shown(user)[1], (-1, 1.1))
    click(shown(user)[0], (-1, 1.1), RIGHT)
    assert [counts(pane) for pane in shown(user)[:2]] == [[250, 0], [0, 1001]]
    assert len(shown(compare(user, "Stop comparing"))) == 1
    assert len(shown(user.keys("Ctrl+Z"))) == 6


def test_a_pane_with_its_own_points_is_edited_only_once_it_is_live(user):
    compare(user, "Points side by side")
    before = user.experiment
    for button in (LEFT, RIGHT):
        click(shown(user)[1], user.points[0], button)
        click(shown(user)[1], (0.5, 1.3), button)
    assert user.experiment is before and "keeps its own points" in user.notice
    user.press("Edit this pane", user.window.notices)
    assert [title.startswith("Live") for title in titles(user)] == [False, True, False, False]
    click(shown(user)[1], (0.5, 1.3))
    assert [counts(pane)[0] for pane in shown(user)] == [10, 16, 100, 300]
    assert user.keys("Ctrl+Z").keys("Ctrl+Z").experiment == before


def test_no_pane_moves_under_the_hand(user):
    compare(user, "their own points")
    area = user.canvas.geometry()
    user.hold((0.5, 1.2)).move((0.6, 1.2)).wait()
    assert user.canvas.geometry() == area
    assert len(shown(user.release((0.6, 1.2)))) == 2

    places = [pane.geometry() for pane in shown(compare(user, "M = 0, 1, 3, 9"))]
    slider = user.find(Slider, "Degree")
    QTest.mousePress(slider, LEFT, pos=slider.rect().center())
    send_move(slider, QPoint(0, 5), LEFT)
    assert user.experiment.model.degree == 0
    assert [pane.geometry() for pane in shown(user)] == places
    QTest.mouseRelease(slider, LEFT, pos=QPoint(0, 5))
    assert titles(user) == ["Live · Polynomial: M = 0", "Polynomial: M = 1", "Polynomial: M = 9"]


@pytest.mark.parametrize("presenting", [False, True])
def test_headings_are_whole_and_legible_in_a_small_window(user, presenting):
    user.choose("Data", "Moons").wait().store.apply(edits.set_recipe, "size", 30)
    for name in ("svm", "mkl", "perceptron", "qda"):
        user.keys("Ctrl+D").store.apply(edits.choose_model, model_named(name))
    user.window.present(presenting)
    user.wait().window.resize(1024, 768)
    assert len({pane.canvas.size().toTuple() for pane in shown(user)}) == 1
    for heading in (pane.heading for pane in shown(user)):
        for text, room in zip((heading.title, heading.errors), heading.rooms(), strict=True):
            lines, font = fitted_text.fitted(text, user.store.look.font, room.size())
            assert " ".join(lines) == text and font.pixelSize() >= 9
            assert heading.rect().contains(room.toRect())


def test_beside_a_staged_chart_the_live_pane_stands_alone(user):
    (pane,) = shown(compare(user, "M = 0, 1, 3, 9").keys("F6"))
    assert pane.canvas is user.canvas and not pane.heading.isVisible()
    assert user.window.stage.width() < 260
    assert len(shown(user.keys("F6"))) == 4


def test_a_press_nine_pixels_from_a_point_grabs_it(user):
    before, at = user.points, user.pixel(user.points[0]) + QPoint(9, 0)
    user.drag_over(user.canvas, at, at + QPoint(0, 30))
    assert len(user.points) == len(before) and np.sum(user.points[:, 1] != before[:, 1]) == 1
