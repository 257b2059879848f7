import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible, QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider

from playground.engine.edits import opening
from playground.lessons.glossary import glossary, term_labelled
from playground.lessons.lesson import Illustration
from playground.ui.prose.browser import GlossaryDialog
from playground.ui.prose.illustration import IllustrationView, loaded
from playground.ui.prose.view import ProseView
from playground.ui.state.store import Store
from playground.ui.theme import DARK, LIGHT
from playground.ui.widgets import formulas

LEFT, KEYS = Qt.MouseButton.LeftButton, Qt.Key


@pytest.fixture
def store(qtbot):
    return Store(opening())


@pytest.fixture
def show(qtbot, store):
    view = ProseView(store)
    qtbot.addWidget(view)
    view.setStyleSheet("font-size: 20px; color: black; background: white")
    view.resize(260, 300)
    view.show()

    def show(text):
        view.show_text(text)
        qtbot.waitUntil(lambda: view.ready, timeout=30_000)
        return view

    return show


def ink_rows(view):
    image = view.grab().toImage().convertToFormat(QImage.Format.Format_Grayscale8)
    pixels = np.reshape(image.constBits(), (image.height(), -1))[:, : image.width()]
    return np.flatnonzero((pixels < 128).any(axis=1))[[0, -1]]


def lines(view):
    return view.layout_at(view.width()).lines


def test_a_formula_stands_on_the_baseline_at_the_size_of_the_text(show):
    assert np.abs(ink_rows(show("H")) - ink_rows(show("$H$"))).max() <= 1


def test_formulas_are_set_off_the_gui_thread(show, monkeypatch):
    threads, typeset = [], formulas._typeset
    monkeypatch.setattr(
        formulas, "_typeset", lambda *a: threads.append(threading.current_thread()) or typeset(*a)
    )
    assert lines(show("$q_{71}$"))[0].runs[0][1].piece
    assert threads and threading.main_thread() not in threads


def test_html_and_bad_mathematics_show_as_typed_to_eyes_and_screen_readers(show):
    view = show(r"**<i>a</i>** $\nope$")
    assert "".join(run.span.text for _, run in lines(view)[0].runs) == r"<i>a</i> $\nope$"
    name = QAccessible.queryAccessibleInterface(view).text(QAccessible.Text.Name)
    assert name == r"<i>a</i> $\nope$"


def test_nothing_runs_over_the_edge(show):
    view = show("- " + "long" * 30 + "\n\n$" + "abcdefgh" * 6 + "$\n\nwords and $a + b = c$ more")
    for line in lines(view):
        x, run = line.runs[-1]
        assert (x + run.box.width()) * line.squeeze <= view.width() + 0.01
    assert view.heightForWidth(260) > view.heightForWidth(600)


def test_figures_move_no_line_until_the_drag_ends(show, store):
    text = "The error is {0} now and {0} later and {0} at last, which is all".format
    view = show(text(1))
    before = [(line.words, line.top) for line in lines(view)]
    store.begin_gesture(view)
    show(text("1,234,567.891"))
    assert [(line.words, line.top) for line in lines(view)] == before
    assert "1,234,567.891" in lines(view)[0].runs[0][1].span.text
    store.end_gesture()
    assert len(lines(view)) > len(before) and "1,234,567.891" in view.text()


def click_term(view, index):
    QTest.mouseClick(view, LEFT, pos=view.links()[index][1][0].center().toPoint())
    return QApplication.activePopupWidget()


def test_a_term_opens_in_place_leads_on_and_back_and_closes(show, qtbot):
    popover = click_term(show("See the [[residuals]]."), 0)
    assert popover.title.text() == "Residual" and "lesson 1" in popover.lesson.text()
    assert popover.back.isHidden()
    qtbot.waitUntil(lambda: popover.prose.ready)
    inner = popover.prose.links()[0][0]
    assert click_term(popover.prose, 0) is popover
    assert popover.title.text() == glossary()[inner].title
    QTest.mouseClick(popover.back, LEFT)
    assert popover.title.text() == "Residual"
    QTest.keyClick(popover, KEYS.Key_Escape)
    assert QApplication.activePopupWidget() is None


def test_the_keyboard_reaches_each_term(show):
    view = show("[[residuals]] and [[predictions]]")
    view.setFocus(Qt.FocusReason.TabFocusReason)
    QTest.keyClick(view, KEYS.Key_Tab)
    QTest.keyClick(view, KEYS.Key_Return)
    popover = QApplication.activePopupWidget()
    assert popover.title.text() == "Prediction"
    QTest.mouseClick(popover, LEFT, pos=QPoint(-30, -30))
    assert QApplication.activePopupWidget() is None


def test_a_setting_and_a_score_open_their_terms(user):
    glossary()
    window, before = user.wait().window, user.experiment
    cues = {
        ("polynomial.degree", "degree"): window.model.form.control("degree").title,
        ("score.train",): window.scores.tiles["train"],
    }
    for labels, widget in cues.items():
        widget.repaint()
        QTest.mouseClick(widget, LEFT, pos=widget.cue.words.center())
        popover = QApplication.activePopupWidget()
        assert popover.trail == [term_labelled(*labels)]
        assert window.geometry().contains(popover.geometry())
        QTest.keyClick(popover, KEYS.Key_Escape)
    assert user.experiment == before


def test_the_keyboard_opens_the_focused_controls_term_and_any_other(user):
    user.find(QSlider, "Degree").setFocus()
    user.keys("Shift+F1")
    menu = QApplication.activePopupWidget()
    titles = {action.text() for action in menu.actions()}
    assert titles >= {
        glossary()[term_labelled(a)].title for a in ("score.test", "chart.complexity")
    }
    QTest.keyClick(menu, KEYS.Key_Return)
    popover = QApplication.activePopupWidget()
    assert popover.trail == [term_labelled("polynomial.degree", "degree")]
    assert user.window.geometry().contains(popover.geometry())
    QTest.keyClick(popover, KEYS.Key_Escape)
    assert user.window.focusWidget() is user.find(QSlider, "Degree")


def test_the_glossary_is_searched(store, qtbot):
    dialog = GlossaryDialog(None, store)
    dialog.show()
    assert dialog.titles.count() == len(glossary())
    QTest.keyClicks(dialog.search, "residual")
    assert dialog.card.title.text() == "Residual"
    QTest.keyClick(dialog.search, KEYS.Key_Down)
    assert dialog.card.title.text() == dialog.titles.item(1).text()
    QTest.keyClicks(dialog.search, "zz")
    assert dialog.none.isVisible() and not dialog.card.isVisible()
    dialog.close()


def test_a_drawing_follows_the_theme_and_a_damaged_picture_is_no_error(store, qtbot):
    view = IllustrationView(store)
    qtbot.addWidget(view)
    view.resize(800, 500)
    view.show_picture(Illustration("Folds", "folds"))
    store.set_look(theme=DARK)
    image = view.grab().toImage()
    colours = np.frombuffer(image.constBits(), np.uint32)
    assert QColor(DARK.validation).rgb() in colours and QColor(LIGHT.paper).rgb() not in colours
    svg = b"<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>"
    for picture in (Illustration(image=svg), Illustration(drawing="../../icon")):
        assert loaded(picture, LIGHT) is None
