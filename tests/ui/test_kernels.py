"""Seeing kernels, and going beyond the plane, through the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from playground.engine.scene.canvas import positions
from playground.ui.gallery.cards import graph_frame
from tests.ui.plots.test_legend import click_entry
from tests.ui.user import LEFT, RIGHT, send_move

HOVER = Qt.MouseButton.NoButton


@pytest.fixture
def svm(user):
    return user.choose("Data", "Rings").choose("Model", "Support vector machine").wait()


def test_the_gram_matrix_and_the_canvas_point_at_each_other(svm):
    chart = svm.choose("Chart", "Gram matrix").wait().window.chart
    assert svm.plot.note.startswith("Positive semidefinite")
    send_move(chart.view, chart.view.frame().point(0.25, -0.75).toPoint(), HOVER)
    data = svm.experiment.data
    a, b = data.ids.searchsorted(svm.store.pointed)
    assert (data.labels[a], data.labels[b]) == (1, 0)
    value = float(chart.note.text().split("= ")[1].replace("−", "-"))
    assert value == pytest.approx(
        np.exp(-10 * np.sum((data.points[a] - data.points[b]) ** 2)), 1e-3
    )
    svm.hover(data.points[a])
    assert [mark.role for mark in chart.view.figure.marks].count("pointer") == 2
    assert svm.choose("Kernel", "Sigmoid (not valid)").plot.note.startswith("Not positive")


def test_hovering_shades_by_similarity_and_explains_the_prediction(svm):
    point = svm.points[0]
    near = point + 0.06
    click_entry(svm, "Shade k(x, ·)")
    before = svm.hover(point).wait().canvas.grab().toImage()
    assert before.pixelColor(svm.pixel(near)) != before.pixelColor(svm.pixel(-1.15 * point))
    assert svm.canvas.hovered[0].role == "similarity"
    text, marks = svm.canvas.card.verdict.maths, svm.canvas.hovered
    assert text.startswith("f = ") and {"link", "chosen"} <= {mark.role for mark in marks}


def test_the_feature_space_opens_beside_the_canvas_and_turns(svm):
    view = (
        click_entry(svm.choose("Kernel", "Polynomial").type("Degree", 2), "Feature space")
        .wait()
        .window.features
    )
    before = view.figure()
    assert view.isVisible() and "x₁²" in before.title
    svm.drag_over(view, QPoint(50, 100), QPoint(120, 100))
    assert not np.array_equal(view.figure().marks[3].xy, before.marks[3].xy)


def test_priors_move_the_boundary(user):
    before = (
        user.choose("Data", "Moons")
        .choose("Model", "Naive Bayes")
        .marks("posterior")[0]
        .groups.mean()
    )
    user.press("Set priors by hand").type("B", 90)
    assert user.experiment.model.priors == pytest.approx((0.1, 0.9))
    assert user.marks("posterior")[0].groups.mean() > before


def cards(user):
    return user.wait().window.inspector.view.page()


def click_card(user, index):
    at = cards(user)[index][1].center().toPoint()
    QTest.mouseClick(user.window.inspector.view, LEFT, pos=at)
    return user


def test_digits_are_drawn_browsed_compressed_and_rebuilt(user):
    user.choose("Chart", "Weight table").choose("Data", "Handwritten digits")
    user.until(lambda: user.experiment.data.shows_images).choose("Chart", "Confusion matrix").wait()
    inspector = user.window.inspector
    user.drag_over(inspector.pad, QPoint(20, 20), QPoint(70, 20), QPoint(42, 90))
    assert [card.caption for card, _ in cards(user)] == ["→ 7", *"7777777"]
    assert not user.marks("boundary") and "map" in user.canvas.figure().x.label
    user.drag_on_chart((9, -4))
    assert {card.caption for card, _ in cards(user)} == {
        "4"
    } and "taken for “9”" in inspector.text.text()
    assert cards(click_card(user, 0))[0][0].caption == "4 → 9"
    assert "20 axes" in [card.caption for card, _ in cards(user.press("Projection"))]
    user.press("Clear").press("Clustering").choose("Chart", "Objective at each step")
    assert [card.caption[0] == "μ" for card, _ in cards(user)][8:14] == [
        True,
        True,
        False,
        True,
        False,
        True,
    ]


def test_strings_are_typed_classified_and_compared(user):
    user.choose("Data", "Your own strings")
    for key, texts in (
        ("1", ["banana", "bandana", "cabana"]),
        ("2", ["rocket", "pocket", "socket"]),
    ):
        user.canvas.setFocus()
        user.keys(key)
        for text in texts:
            user.write("New input", text).keys("Return").wait()
    assert cards(user.write("New input", "locket"))[0][0].caption == "→ B"
    assert "empty" in user.write("New input", " ").keys("Return").notice
    user.click(positions(user.experiment, user.store.map)[3])
    first, second = (card for card, _ in cards(click_card(user, 2)))
    assert first.emphasis[0] == 0 and first.emphasis[1:].all() and second.thing.endswith("ocket")


def test_a_typed_tree_that_is_unbalanced_says_so(user):
    user.choose("Data", "Parse trees").wait().write("New input", "(S (NP a)").wait()
    assert "bracket" in user.window.inspector.text.text()


def test_a_graph_is_edited_by_clicks(user):
    view = user.choose("Data", "Your own graphs").press("Add as “A”").wait().window.inspector.view

    def click(x, y, button=LEFT):
        at = graph_frame(cards(user)[0][1], user.store.look).point(x, y)
        QTest.mouseClick(view, button, pos=at.toPoint())
        return user.experiment.data.objects[0]

    click(0.1, 0.1)
    assert click(0.9, 0.1).size == 3
    click(0.1, 0.1)
    assert click(0.9, 0.1).edges == ((1, 2),)
    assert click(0.5, 0.1, RIGHT).edges == ()
    assert click(0.1, 0.1, RIGHT).size == 2
    assert user.keys("Ctrl+Z").experiment.data.objects[0].size == 3
    frame = graph_frame(cards(user)[0][1], view.look)
    user.drag_over(view, frame.point(0.1, 0.1).toPoint(), frame.point(0.2, 0.8).toPoint())
    assert user.experiment.data.objects[0].places[1] == pytest.approx((0.2, 0.8), abs=0.02)


def test_a_table_can_use_all_its_columns(user):
    user.choose("Data", "Iris").press("Use all columns")
    assert len(user.experiment.data.used) == 4 and not user.marks("regions")
    assert user.press("Regression").experiment.model.name == "kernel-ridge" and user.marks("train")
    assert user.press("Use all columns").marks("fit")


def test_the_slider_for_noise_dimensions(user):
    before = user.choose("Data", "Noise dimensions").errors[1]
    assert float(user.type("Extra inputs", 100).errors[1][:-2]) > 4 * float(before[:-2])
