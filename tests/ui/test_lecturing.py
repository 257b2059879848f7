"""In front of a room, things can be found and read, hold still, and go when they are done."""

import tracemalloc

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from playground.core.errors import TooManyPoints
from playground.core.marks import Label, Raster, Table
from playground.engine import edits
from playground.engine.evaluate import evaluate
from playground.engine.notices import Notice
from playground.engine.photos.compression import compress
from playground.engine.photos.figure import photo_figure
from playground.engine.training import learn
from playground.files.samples import sample_named
from tests.support import experiment_on, points, sample


def on_show(user, experiment, **display):
    user.store.apply(lambda _: edits.set_display(experiment, **display))
    return user.wait().window


def test_the_normal_equations_have_a_cue_a_name_and_decimals_that_line_up(user):
    chart = user.choose("Chart", "Design matrix").wait().window.chart
    assert "normal equations" in chart.note.text()
    user.press("Enlarge for the formulas").wait()
    assert chart.page.plain_text().startswith("The normal equations") and chart.cue.isHidden()
    (table,) = (detail for detail in chart.plot.details if isinstance(detail, Table))
    assert [row[-2] for row in table.rows] == ["="] * 4
    assert len({len(cell.split(".")[1]) for row in table.rows for cell in row[1:-2]}) == 1


@pytest.mark.parametrize(("model", "name"), [("knn", "kd-tree"), ("svm", "representer")])
def test_clicks_on_one_spot_keep_stepping(user, model, name):
    chart = on_show(user, experiment_on(sample("ripley").dataset(), model), chart=name).chart
    place, steps = chart.buttons[0].geometry(), set()
    for _ in range(3):
        QTest.mouseClick(chart.buttons[0], Qt.MouseButton.LeftButton)
        steps.add(user.wait().experiment.display.chart_step)
        assert chart.buttons[0].geometry() == place
    assert len(steps - {None}) == 3


def test_the_mouse_may_leave_a_chart_while_it_is_being_replaced(user):
    chart = user.choose("Chart", "Design matrix").wait().window.chart
    user.store.adjusted.connect(lambda: chart.leaveEvent(None))
    on_show(user, experiment_on(sample("ripley").dataset(), "knn"), chart="kd-tree")
    assert user.marks("kd-query")


def test_a_long_note_is_whole_and_grows_for_an_audience(user):
    experiment = experiment_on(sample("ripley").dataset(), "knn")
    note = on_show(user, experiment, chart="kd-tree").chart.note
    small = note.font().pixelSize()
    assert note.fitted() == (note.text(), note.font())
    user.press("Present").wait()
    assert note.fitted() == (note.text(), note.font())
    assert note.font().pixelSize() == user.window.chart.chooser.font().pixelSize() > small


def test_news_goes_by_itself_and_does_not_follow_into_a_presentation(user):
    bar, post = user.window.notices, user.store.notice_posted.emit
    post(Notice("hint", "Wrote fig.png."))
    assert user.notice == "Wrote fig.png."
    assert user.press("Present").wait().window.notices.isHidden()
    bar.expiry.setInterval(20)
    post(Notice("hint", "Saved."))
    assert bar.isVisible()
    user.until(bar.isHidden, 5)
    post(Notice("error", "The disk is full."))
    assert user.until(lambda: not bar.expiry.isActive()).notice == "The disk is full."
    assert bar.isVisible()


def test_compare_is_not_left_lit_by_its_menu(user):
    button = user.find(QToolButton, "Compare")
    menu = user.window.commands.compare
    menu.popup(button.mapToGlobal(button.rect().bottomLeft()))
    button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    user.pick(menu, "Pin these settings")
    assert not button.underMouse()


def test_the_gallery_fills_at_once_shows_neighbours_in_a_row_and_leads_to_more(user):
    some = sample_named("mnist").dataset().rows(np.r_[:120, 60_000:60_010])
    view = user.wait().window.inspector.view
    user.store.apply(lambda _: experiment_on(some, "knn", k=1))
    assert user.store.report is None and view.cards
    user.wait().store.apply(edits.select, int(some.ids[0]))
    user.wait()
    nearest = np.linalg.norm(some.points[:120] - some.points[0], axis=1).argsort()[:7]
    assert [card.id for card in view.cards[1:]] == some.ids[nearest].tolist()
    user.type("Neighbours", 7).wait()
    tops = [rect.top() for _, rect in view.page()]
    assert len(tops) == 8 and tops.count(tops[-1]) == tops.count(tops[0])
    display = user.press("Neighbours").experiment.display
    assert (display.chart, display.stage) == ("neighbours", "chart")


def test_compared_pictures_on_paper_fill_a_row_and_the_cards_name_theirs():
    photo = sample_named("photo").load(edits.opening())
    panes = [compress(evaluate(edits.set_knob(photo, "k", k)).require()) for k in (3, 2)]
    marks = photo_figure(panes, photo.data.points, 960, 600, 1, on_paper=True).marks
    assert len({mark.xy[0, 1] for mark in marks if isinstance(mark, Raster)}) == 1
    words = [mark.text for mark in marks if isinstance(mark, Label)]
    assert not any("Live" in text for text in words)
    assert {f"{card} · 2 colours" for card in ("Palette", "Distortion", "Bits saved")} <= set(words)


@pytest.mark.parametrize(("far", "text"), [(2000, "J = 8,000,000"), (5000, "J = 50,000,000")])
def test_a_large_j_is_written_one_way(far, text):
    experiment = experiment_on(points([[-far, 0], [far, 0]]), "kmeans", k=1)
    assert evaluate(experiment).require().display.details()[0].text == text


def test_logistic_regression_refuses_all_of_mnist_without_a_copy_in_floats():
    experiment = experiment_on(sample_named("mnist").dataset(), "logistic")
    tracemalloc.start()
    try:
        with pytest.raises(TooManyPoints):
            learn(experiment, np.arange(60_000))
        assert tracemalloc.get_traced_memory()[1] < 60e6
    finally:
        tracemalloc.stop()
