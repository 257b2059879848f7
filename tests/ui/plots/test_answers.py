"""The verdict on screen, and how plots take a change of size."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from playground.core.styles import DotStyle, FieldStyle, LineStyle
from playground.models import display_of
from playground.ui.plots.look import DOTS, FIELDS, LINES
from playground.ui.plots.text import LabelItem
from tests.models.test_common import SHIPPED
from tests.ui.plots.test_legend import go


def roles(view):
    QApplication.processEvents()
    return {mark.role for mark in view.plot.figure.marks}


def test_the_mathematics_comes_on_request(user):
    card = go(user, data="moons", model="svm").hover((-0.5, 0.4)).wait().canvas.card
    assert card.isVisible() and card.text().startswith("Class A") and "f =" not in card.text()
    assert "f = −" in user.press("Inside the model").hover((-0.5, 0.4)).wait().canvas.card.text()


def test_the_verdict_gives_way_to_the_mouse(user):
    canvas = go(user, data="blobs", model="qda").canvas
    area = canvas.frame().area.toRect()
    for down in range(area.top() + 10, area.bottom(), 60):
        pixel = QPoint(area.left() + 30, down)
        user.hover(canvas.frame().to_data(np.array(pixel.toTuple()))).wait()
        assert area.contains(canvas.card.geometry()) and not canvas.card.geometry().contains(pixel)


def test_a_drawn_digit_and_a_typed_string_get_a_verdict(user):
    inspector = go(user, data="digits", model="knn").window.inspector
    user.drag_over(inspector.pad, QPoint(20, 20), QPoint(70, 20), QPoint(42, 90)).wait()
    assert inspector.card.isVisible() and inspector.card.text() == "Class 7\nClass 7: 7 votes"
    go(user, data="spam", model="svm").write("New input", "win a free prize").wait()
    assert inspector.card.verdict.answer == "spam"
    assert not user.press("Clear").wait().window.inspector.card.isVisible()


def test_presenting_leaves_no_readout_or_cursor_behind(user):
    canvas = user.hover((0.5, 0)).wait().canvas
    assert canvas.card.isVisible() and not canvas.resting.isActive()
    user.keys("F5").wait()
    assert not canvas.card.isVisible()
    for point in (lambda: user.hover((0.5, 0)), lambda: user.keys("Up")):
        point().wait()
        assert canvas.card.isVisible() and canvas.resting.isActive()
        assert canvas.cursor().shape() != Qt.CursorShape.BlankCursor
        canvas.resting.setInterval(0)
        user.until(lambda: not canvas.resting.isActive()).wait()
        canvas.resting.setInterval(60_000)
        assert not canvas.card.isVisible() and not {"probe", "cursor"} & roles(canvas)
        assert canvas.cursor().shape() == Qt.CursorShape.BlankCursor
    assert "cursor" in roles(user.keys("Up").wait().canvas)
    assert "cursor" not in roles(user.keys("Escape").wait().canvas)
    assert not canvas.card.isVisible()


def test_no_change_of_size_crops_a_point(user):
    go(user, data="ripley", model="knn")
    first = user.canvas.frame().box
    for size in ((1024, 768), (1900, 600), (1000, 1000), (1280, 720)):
        user.window.resize(*size)
        for keys in ("F5", "Escape", "F6", "Escape"):
            low, high = np.reshape(user.keys(keys).wait().canvas.frame().box, (2, 2)).T
            assert np.all((low < user.points) & (user.points < high))
    user.window.resize(1280, 720)
    assert user.wait().canvas.frame().box == pytest.approx(first)


@pytest.mark.parametrize("chart", ["confusion", "gram"])
def test_a_matrix_stays_square_and_its_type_grows_on_the_stage(user, chart):
    view = go(user, data="iris", model="svm", chart=chart).window.chart.view
    sizes = []
    for _ in range(2):
        across, down = np.abs(view.frame().stretch)
        assert across == pytest.approx(down, rel=0.02)
        labels = [i for i in view.plot.items if isinstance(i, LabelItem) and i.isVisible()]
        sizes.append((across, min(item.font().pixelSize() for item in labels)))
        user.keys("F6").wait()
    assert np.all(np.divide(sizes[1], sizes[0]) > 1.5)


def test_the_gallery_grows_with_the_window(user):
    view = go(user, data="mutag", model="svm").window.inspector.view
    small = view.page()[0][1].width()
    user.keys("F8").window.resize(1920, 1080)
    user.wait()
    assert view.page()[0][1].width() > 1.5 * small and view.look.em > 1.5 * user.store.look.em


def test_reserved_colours_keep_their_meaning():
    meanings = {
        "train": {"train", "train-point", "residual"},
        "validation": {"validation", "validation-point", "held", "heat"},
        "test": {"test", "test-point", "fresh"},
        "mistake": {"mistake"},
    }
    looks = [*LINES.items(), *DOTS.items(), *FIELDS.items()]
    for model in SHIPPED:
        for role, own in display_of(model()).styles.items():
            looks += [(role, style) for style in (own.line, own.dots, own.field)]
    for role, style in looks:
        colours = {name for name, _ in style.stops} if isinstance(style, FieldStyle) else set()
        colours |= {style.colour} if isinstance(style, LineStyle | DotStyle) else set()
        assert all(role in meanings[name] for name in colours & meanings.keys()), role
