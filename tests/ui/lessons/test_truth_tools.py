"""Sketch and Paint, as a lesson's steps offer them."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from playground.lessons.lesson import Step
from playground.lessons.setups import Setup
from playground.ui.truth.editor import TruthEditor
from tests.ui.lessons.small_course import begin


def test_sketch_is_put_down_in_a_step_that_does_not_offer_it(user):
    sketching = Step("Sketch", controls=("truth",), setup=Setup(data="sine"))
    begin(user, sketching, Step("Look", controls=()))
    assert user.press("Sketch").store.brush.tool == "sketch"
    user.press("Next", user.window.story.foot).wait()
    assert user.store.brush.tool == "point"


def test_a_presenter_chooses_the_class_beside_paint(user):
    begin(user, Step("Paint", controls=("truth",), setup=Setup(data="moons", model="knn")))
    chooser = user.window.findChild(TruthEditor).painted
    assert not chooser.isVisible()
    user.press("Present").wait()
    assert chooser.isVisible()
    QTest.keyClick(chooser, Qt.Key.Key_Down)
    assert user.store.brush.label == 1
