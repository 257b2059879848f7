"""Data sets, models and lessons are chosen from their pictures."""

import logging
import os
import subprocess
import sys
import threading
from dataclasses import replace
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from playground.core.data.generators import GENERATORS
from playground.core.marks import Curve, Regions
from playground.core.task import TABS, Task
from playground.engine import edits
from playground.engine.evaluate import evaluate
from playground.files.samples import SAMPLES
from playground.lessons.course import shipped_lessons
from playground.models import all_models, models_for
from playground.ui.pickers import sketches
from playground.ui.pickers.thumbnails import Thumbnail
from playground.ui.theme import DARK
from tests.ui.legibility import clipped
from tests.ui.user import scroll

Key = Qt.Key


def popup():
    return QApplication.activePopupWidget()


def strike(*keys):
    for key in keys:
        QTest.keyClick((popup() or QApplication.activeWindow()).focusWidget(), key)


def pictures(user):
    """Those in sight, once they are made."""
    seen = [p for p in user.window.findChildren(Thumbnail) if not p.visibleRegion().isEmpty()]
    user.until(lambda: all(picture.ready for picture in seen))
    return seen


def words(widget):
    return [label.text() for label in widget.findChildren(QLabel) if label.isVisible()]


def lesson_card(user, index):
    return user.press("Lessons").window.lessons.cards[index]


def test_every_data_set_opens_on_a_fit_whatever_came_before():
    befores = [edits.load_example(edits.opening(), task) for task in TABS]
    befores += [sample.load(each) for sample in SAMPLES[-2:] for each in befores[1::2]]
    for before in befores:
        opened = [edits.load_generator(before, name) for name in GENERATORS]
        opened += [sample.load(before) for sample in SAMPLES if not sample.referred_to]
        for experiment in opened:
            assert evaluate(experiment).trained, (before.data.name, experiment.data.name)


@pytest.mark.parametrize("task", TABS)
def test_the_first_cards_are_those_that_keep_the_task(user, task):
    user.press(task.label).wait().press("Data")
    headings = [each.text() for each in popup().findChildren(QLabel, "group")]
    assert (headings[0], headings[-1]) == (task.label, "Beyond the plane")
    user.press(popup().cards[1].accessibleName(), popup())
    assert popup() is None and user.experiment.task is task


def test_each_card_has_its_line_and_a_sample_its_credit(user):
    cards = user.press("Data").window.data.picker.cards
    for sample in SAMPLES:
        assert words(cards[sample]) == [sample.title, sample.description, sample.credit]
    assert all(each.description for each in (*SAMPLES, *GENERATORS.values(), *all_models()))


@pytest.mark.parametrize("door", ["Data", "Model", "Lessons"])
def test_a_popup_fits_a_small_window_and_clips_no_text(user, door):
    user.window.resize(1024, 768)
    user.press("Classification").wait().press(door)
    whole = QRect(user.window.mapToGlobal(QPoint()), user.window.size())
    assert whole.contains(popup().geometry())
    for card in popup().cards:
        assert card.geometry().right() < popup().width()
        for label in card.findChildren(QLabel):
            assert label.height() >= label.heightForWidth(label.width()), label.text()
            assert label.width() >= label.minimumSizeHint().width(), label.text()


def test_the_button_shows_a_long_name_whole(user):
    picker = (
        user.choose("Data", "Moons").choose("Model", "Multiple kernel learning").window.model.picker
    )
    picker.resize(184, picker.height())
    assert picker.height() <= 44 and picker.name_layout().text() == "Multiple kernel learning"
    for name, whole in (("measurements_of_2024_final_v2.csv", True), ("x" * 300 + ".csv", False)):
        user.store.apply(lambda e, name=name: replace(e, data=replace(e.data, name=name)))
        layout = user.window.data.picker.name_layout()
        assert layout.lineCount() == 2 and layout.text().endswith(".csv")
        assert (layout.text() == name) is whole and name in user.window.data.picker.toolTip()


def test_the_keys_choose_and_the_wheel_does_not(user):
    picker, start = user.window.data.picker, user.experiment
    picker.setFocus()
    scroll(picker, QPoint(20, 20), -120)
    strike(Key.Key_Space, Key.Key_Right, Key.Key_Escape)
    assert popup() is None and user.experiment is start
    strike(Key.Key_Return, Key.Key_Right, Key.Key_Return)
    assert picker.name == user.experiment.data.name == "Step"
    strike(Key.Key_Down, Key.Key_X, Key.Key_Space)
    assert user.experiment.data.name == "XOR"
    strike(Key.Key_Down, *[Key.Key_Down] * len(picker.cards))
    assert popup().focusWidget().text().startswith(("Blank", "Your own", "Open"))
    strike(Key.Key_Escape)
    user.window.model.picker.setFocus()
    strike(Key.Key_Return)
    first, *others = popup().cards  # the screen's width decides how many are in a row
    under = next(card for card in others if card.x() == first.x())
    strike(Key.Key_Down, Key.Key_Return)
    assert user.experiment.model.title == under.accessibleName()


def test_a_blank_canvas_is_ready_for_training_points(user):
    user.choose("Data", "Moons").keys("T").store.set_brush(tool="erase", label=1)
    user.choose("Data", "Blank canvas").wait().click((0.1, 0.1))
    assert user.experiment.data.labels.tolist() == user.experiment.data.roles.tolist() == [0]


def test_a_file_is_opened_from_the_popup(user, tmp_path):
    (tmp_path / "mine.csv").write_text("x,y\n1,2\n2,3\n3,5\n")
    user.answer_file_dialog(tmp_path / "mine.csv").choose("Data", "Open a file…").wait()
    assert user.window.document.preview.isVisible()


@pytest.mark.parametrize("task", [Task.REGRESSION, Task.CLASSIFICATION])
def test_the_models_pictures_are_of_different_fits(task):
    def fit(kind):
        marks = sketches.model_sketch(kind, (90, 50)).marks
        if task is Task.REGRESSION:
            (curve,) = (m for m in marks if isinstance(m, Curve) and m.role == "fit")
            return np.interp(np.linspace(0, 1, 50), *curve.xy.T)
        return next(m.groups for m in marks if isinstance(m, Regions))

    for a, b in combinations(map(fit, models_for(task)), 2):
        assert np.abs(1.0 * a - b).mean() > 0.02


def test_every_picture_can_be_made():
    figures = [sketches.generator_sketch(name, (72, 72)) for name in GENERATORS]
    figures += [sketches.sample_sketch(sample, (288, 152)) for sample in SAMPLES]
    figures += [sketches.lesson_sketch(name, (452, 168)) for name in shipped_lessons()]
    assert all(figure.marks for figure in figures)


def test_pictures_are_made_off_the_gui_thread_kept_and_follow_the_theme(user, monkeypatch, caplog):
    threads, real = [], sketches.picture_of
    spy = lambda *given: threads.append(threading.current_thread()) or real(*given)  # noqa: E731
    pictures(user)
    sketches.model_sketch.cache_clear()
    monkeypatch.setattr(sketches, "picture_of", spy)
    for theme in (user.store.look.theme, DARK):
        user.store.set_look(theme=theme)
        images = [picture.pixmap.toImage() for picture in pictures(user.press("Model"))]
        assert len(images) == len(models_for(Task.REGRESSION)) + 3 and all(
            a != b for a, b in combinations(images, 2)
        )
        assert {image.pixelColor(4, 3).name() for image in images} >= {theme.paper}
        strike(Key.Key_Escape)
    assert len(threads) < len(images) and threads and threading.main_thread() not in threads
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


def test_the_datas_picture_follows_the_points_but_waits_for_the_hand(user):
    picture = user.window.data.picker.picture
    pictures(user)
    before, point = picture.pixmap.toImage(), user.points[0]
    user.hold(point).move((0.5, 1.2))
    QTest.qWait(150)
    assert picture.ready and picture.pixmap.toImage() == before
    pictures(user.release((0.5, 1.2)))
    assert picture.pixmap.toImage() != before


def test_no_thread_outlives_the_window(user):
    pictures(user)
    QTest.qWait(20)
    own = set(threading.enumerate())
    sketches.lesson_sketch.cache_clear()
    card = lesson_card(user, 0)
    user.until(lambda: card.picture.ready and set(threading.enumerate()) - own)
    user.window.close()
    assert set(threading.enumerate()) <= own


def test_the_opening_screen_needs_no_scipy():
    code = """
import sys
from playground.engine.edits import opening
from playground.ui.app import prepare
from playground.ui.window import Window
app, window = prepare(), Window(opening())
window.show()
while not (window.data.picker.picture.ready and window.model.picker.picture.ready):
    app.processEvents()
window.close()
print("scipy" in sys.modules)
"""
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, env=os.environ, timeout=60
    )
    assert done.stdout.strip() == b"False", done.stderr


def test_all_lessons_are_in_sight_at_once_whatever_the_progress(user, monkeypatch):
    monkeypatch.setattr(user.window.notebook, "progress_in", lambda _: 3)
    screen = SimpleNamespace(availableGeometry=lambda: QRect(0, 0, 1920, 1080))
    monkeypatch.setattr(user.window, "screen", lambda: screen)
    user.press("Lessons")
    assert len(popup().cards) == len(shipped_lessons())
    assert all(card.visibleRegion().boundingRect() == card.rect() for card in popup().cards)
    assert clipped(popup()) == []


def test_a_lesson_is_resumed_where_it_was_left_also_after_a_restart(open_window, course):
    user = open_window()
    assert words(lesson_card(user, 0)) == ["1. First", "About it."]
    user.press("First", popup()).wait().press("Next").wait().press("Both lower").press("Next")
    user.wait().window.close()
    later = open_window()
    assert words(lesson_card(later, 0))[-1] == "At step 3 of 4"
    assert later.press("First", popup()).wait().window.lesson.index == 2
    assert later.press("◀ Back").wait().window.story.question.choices[0].accessibleName()[0] == "✗"
    changed = later.click((0.5, 1)).experiment
    assert later.press("Lessons").press("First", popup()).wait().experiment is changed
    card = lesson_card(later, 0)
    assert later.press("Start again", card).wait().window.lesson.index == 1
    assert "discards your choices" in card.prompt.text.text()
    assert later.press("Discard and start again", card.prompt).wait().window.lesson.index == 0
    assert later.window.notebook.step(1).choice is None


def test_a_finished_lesson_asks_anew_and_keeps_its_commits(user, course):
    user.window.lesson.start(course["first"], 1)
    user.wait().press("Both lower").wait().window.lesson.jump(3)
    user.wait().press("Commit").press("Next").wait()
    user.press("Lessons").press("First", popup()).wait()
    notebook = user.window.notebook
    assert len(notebook.step(3).commits) == 1 and not notebook.step(1).revealed


def test_a_lesson_is_finished_by_passing_its_last_step(user, course):
    user.window.lesson.start(course["first"], 3)
    assert words(lesson_card(user.wait(), 0))[-1] == "At step 4 of 4"
    strike(Key.Key_Escape)
    assert words(lesson_card(user.press("Next").wait(), 0))[-1] == "✓ Finished"
    story = user.press("First", popup()).wait().window.lesson
    assert (story.lesson.title, story.index) == ("First", 0)


@pytest.mark.parametrize("damage", ["not a folder", "99", "-1", "a, b"])
def test_lessons_work_with_settings_that_are_damaged_or_cannot_be_written(
    open_window, app_folder, damage, course
):
    if damage == "not a folder":
        app_folder.write_text("")
    else:
        app_folder.mkdir()
        (app_folder / "settings.ini").write_text(f"[lessons]\nfirst={damage}\n")
    user = open_window()
    assert words(lesson_card(user, 0))[-1] == "About it."
    user.press("First", popup()).wait().keys("PgDown").wait()
    assert words(lesson_card(user, 0))[-1] == "At step 2 of 4"


def test_a_lesson_of_ones_own_is_made_from_the_cards(user):
    assert user.press("Lessons").press("Make a lesson…", popup()).window.editor.isVisible()
