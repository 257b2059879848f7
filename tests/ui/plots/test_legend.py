"""The legend's entries switch their layers."""

import pytest
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from playground.engine import edits
from playground.lessons.setups import Setup, set_up
from playground.ui.export.sheets import sheet_of
from playground.ui.plots.layers import LayersMenu, LegendView
from tests.ui.user import LEFT, send_move


def go(user, **setup):
    user.store.apply(set_up, Setup(**setup))
    return user.wait()


def entries(view):
    QApplication.processEvents()
    return {key.text: (key, box) for key, box in view.legend.places().items()}


def click_entry(user, text, view=None):
    """Through the last entry's menu, if it has no room of its own."""
    view = view or user.wait().canvas
    found = entries(view)
    QTest.mouseClick(view, LEFT, pos=found.get(text, found.get("More"))[1].center().toPoint())
    if text not in found:
        user.pick(QApplication.activePopupWidget(), text)
    return user.wait()


@pytest.mark.parametrize(
    "data, model",
    [
        ("sine", "polynomial"),
        ("moons", "svm"),
        ("moons", "qda"),
        ("blobs", "kmeans"),
        ("stretched", "pca"),
    ],
)
def test_every_entry_switches_its_marks_and_keeps_its_place(user, data, model):
    go(user, data=data, model=model)
    points, box = user.experiment.data, user.canvas.frame().box
    for text, (key, place) in entries(user.canvas).items():
        role = key.role.removeprefix("any-")
        if key.layer in ("", "similarity", "features"):
            continue
        assert bool(user.marks(role)) != key.off, text
        assert bool(click_entry(user, text).marks(role)) == key.off, text
        switched, now = entries(user.canvas)[text]
        assert switched.off != key.off and now.size() == place.size()
        assert now == place or key.layer in ("axis", "projected")
        assert bool(click_entry(user, text).marks(role)) != key.off, text
    assert user.experiment.data is points and user.canvas.frame().box == box


def test_an_entry_shows_a_hand_and_says_what_a_click_does(user):
    at = entries(user.canvas)["Weighted basis"][1].center().toPoint()
    send_move(user.canvas, at, Qt.MouseButton.NoButton)
    assert user.canvas.cursor().shape() == Qt.CursorShape.PointingHandCursor
    QApplication.sendEvent(user.canvas, QHelpEvent(QEvent.Type.ToolTip, at, at))
    assert "Click to show “Weighted basis”" in QToolTip.text()
    QToolTip.hideText()
    assert user.hover((0.5, 1.5)).canvas.cursor().shape() == Qt.CursorShape.CrossCursor


@pytest.mark.parametrize("width", [120, 300, 500])
def test_a_narrow_legend_keeps_the_rest_behind_its_last_entry(user, width):
    figure = go(user, data="moons", model="svm", set={"kernel": "rbf"}).canvas.figure()
    view = LegendView(user.store)
    view.resize(width, view.height())
    view.show_legend(figure)
    view.show()
    *shown, more = entries(view)
    assert more == "More"
    assert [*shown, *(key.text for key in view.legend.folded)] == [k.text for k in figure.legend]
    assert all(QRectF(view.rect()).contains(box) for _, box in entries(view).values())
    assert "similarity" not in click_entry(user, "Shade k(x, ·)", view).experiment.display.hidden
    view.deleteLater()


def test_the_menu_switches_layers_by_keys(user):
    menu = LayersMenu(user.window, user.store)
    menu.popup(user.window.pos())
    assert [a.text() for a in menu.actions()] == list(entries(user.canvas))
    QTest.keyClick(menu, Qt.Key.Key_Down)
    QTest.keyClick(menu, Qt.Key.Key_Return)
    assert not user.marks("train") and user.marks("fit")


def test_a_step_leaves_out_what_it_hides_but_not_what_the_user_hides(user):
    user.store.visit(edits.show_layer(user.experiment, "test", False), ["degree"])
    expected = ["Training", "Fit", "True curve", "Residuals"]
    assert list(entries(click_entry(user, "Fit").canvas)) == expected
    user.store.come_back()
    assert "Weighted basis" in entries(user.wait().canvas)


def test_paper_lists_only_what_is_drawn(user):
    (placed,) = sheet_of(click_entry(user, "Residuals").experiment, "canvas", 800, 600).figures
    texts = [key.text for key in placed.figure.legend]
    assert texts == ["Training", "Fresh test set", "Fit", "True curve"]
