"""The window through a screen reader's interface, and with no mouse."""

from dataclasses import replace

import numpy as np
from PySide6.QtGui import QAccessible, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from playground.core.marks import Axis, Curve, Figure, Key
from playground.engine.scene import words
from playground.lessons.setups import Setup, set_up


def told(widget, kind=QAccessible.Text.Description):
    return QAccessible.queryAccessibleInterface(widget).text(kind)


def press(user, keys):
    for key in keys.split():
        QTest.keySequence(user.window.focusWidget(), QKeySequence(key))
    return user.wait()


def test_a_slider_reports_and_takes_real_values(user):
    slider = user.type("Noise", 0.253).wait().find(QSlider, "Noise")
    value = QAccessible.queryAccessibleInterface(slider).valueInterface()
    assert told(slider, QAccessible.Text.Value) == "0.253" and value.currentValue() == 0.253
    value.setCurrentValue(0.4)
    assert user.wait().experiment.data.recipe.noise == 0.4 == value.currentValue()
    value.setCurrentValue(0.40001)
    assert 0.4 < user.wait().experiment.data.recipe.noise < 0.42
    interface = QAccessible.queryAccessibleInterface(slider)
    interface.actionInterface().doAction("Decrease")
    assert user.wait().experiment.data.recipe.noise == 0.4
    assert interface.textInterface() is None and interface.tableCellInterface() is None


def test_plots_say_what_they_show_only_when_asked(user, monkeypatch):
    calls, sentences = [], words._sentences
    monkeypatch.setattr(words, "_sentences", lambda figure: calls.append(1) or sentences(figure))
    user.click((0.5, 0.5)).wait().drag((0.5, 0.5), (0.6, 0.2)).wait()
    assert not calls
    assert f"with {len(user.points)} training points on show" in told(user.canvas)
    assert "Fit: lowest" in told(user.canvas)
    assert "Validation: lowest 0.509 near 3," in told(user.window.chart.view)


def test_a_curve_is_told_by_its_extremes_on_show():
    x = np.linspace(-2, 9, 23)
    curve = Curve("fit", np.column_stack([x, (x - 1) ** 2 + 3]))
    keys = Key("Loss", "fit", line=True), Key("Hidden", "truth", line=True, off=True)
    figure = Figure(Axis("w", -1, 4), Axis("E", 0, 20), (curve,), keys)
    assert words.in_words(figure) == (
        "It plots E against w. It shows: Loss. Loss: lowest 3 near 1, highest 12 near 4."
    )


def test_a_digit_is_drawn_by_keys(user):
    inspector = user.window.inspector
    # A few of the digits, since the map and the curve of them all take seconds.
    digits = set_up(user.experiment, Setup(data="digits", model="knn"))
    user.store.apply(lambda _: replace(digits, data=digits.data.rows(np.arange(0, 5000, 25))))
    user.wait()
    inspector.pad.setFocus()
    assert "The arrows move the pen" in user.notice and told(inspector.pad) == user.notice
    assert not press(user, "Up " * 5).window.inspector.pad.strokes
    press(user, "Return " + "Down " * 10 + "Return Left")
    assert [len(stroke) for stroke in inspector.pad.strokes] == [11]
    assert inspector.card.verdict.answer == "Class 1"
    assert not press(user, "Backspace").window.inspector.pad.strokes


def test_a_graph_is_edited_by_keys(user):
    inspector = user.choose("Data", "Your own graphs").press("Add as “A”").wait().window.inspector

    def after(keys):
        return press(user, keys).experiment.data.objects[0]

    inspector.view.setFocus()
    tool = user.store.brush.tool
    assert "to edit it" in user.notice
    assert after("Return Left Left Left Left Return").size == 2 and "Arrows move" in user.notice
    assert after("Return N Return").edges == ((0, 1),)
    assert after("Left Left Backspace").edges == ()
    inspector.node_label.setCurrentText("O")
    assert after("N L").labels == ("O", "C") and user.store.brush.tool == tool
    before = after("").layout()
    moved = after("Shift+Up").layout() - before
    assert moved[0, 1] > 0 and np.allclose(moved.ravel()[[0, 2, 3]], 0)
    assert after("Backspace").labels == ("C",)
    assert after("N Del").size == 1 and "at least one node" in user.notice
    assert after("Esc Backspace").size == 1 and inspector.view.editor.cursor is None
    assert after("Ctrl+Z").size == 2
