"""The Language menu changes every window at once, and loses nothing."""

import sys
import threading

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialogButtonBox

from playground.core.messages import language, tr
from playground.core.task import Task
from playground.engine import edits
from playground.files.experiments.saving import open_experiment
from playground.lessons.course import shipped_lessons
from playground.ui.keys import key_text
from playground.ui.languages import switching
from playground.ui.languages.choosing import LanguageMenu, speak, speak_at_launch
from playground.ui.state.recovery import kept_work, orphans
from playground.ui.state.tasks import Tasks
from tests.plugin_files import homework, write_plugin  # noqa: F401
from tests.ui.user import User


def choose(user, name):
    menu = user.window.findChild(LanguageMenu)
    menu.popup(user.window.pos())
    user.pick(menu, name)


def successors(user, count=1):
    user.until(lambda: len([w for w in switching._made if w is not user.window]) == count)
    return [User(window, user.qtbot).wait() for window in switching._made]


def switched(user, name="Español"):
    choose(user, name)
    (new,) = successors(user)
    new.window.activateWindow()
    return new.until(new.window.isActiveWindow)


def test_the_work_of_every_tab_stays_with_its_history_its_file_and_its_place(user, tmp_path):
    user.store.apply(edits.load_blank)
    drawn = user.click((0.2, 0.3)).click((0.6, -0.4)).wait().experiment
    Tasks.of(user.store).switch(Task.CLASSIFICATION)
    user.store.apply(edits.load_generator, "moons")
    user.window.document.save_to(path := tmp_path / "mine.playground")
    saved = user.wait().experiment
    user.store.apply(edits.set_recipe, "noise", 0.3)
    changed = user.experiment
    user.store.apply(edits.set_recipe, "noise", 0.4)
    user.wait().keys("Ctrl+Z").wait()
    user.window.setGeometry(40, 50, 1200, 700)
    user.window.viewport.zoom(1.5)
    user.store.set_brush(tool="lasso", label=1)
    user.store.select(changed.data.ids[:3])
    user.window.more.toggle.click()
    place, view, history = user.window.geometry(), user.window.viewport.wanted, user.store.history

    new = switched(user)
    window, store = new.window, new.store
    assert language() == "es" and window.menuBar().actions()[0].text() == tr("&File")
    assert new.experiment is changed and store.history == history and store.can_redo
    assert (window.geometry(), window.viewport.wanted) == (place, view)
    assert (store.brush.tool, store.brush.label, len(store.selection)) == ("lasso", 1, 3)
    assert window.more.toggle.isChecked()
    assert window.windowTitle().startswith("mine.playground") and window.isWindowModified()
    assert list(orphans()) == []
    assert new.keys("Ctrl+Z").wait().experiment == saved and not window.isWindowModified()
    new.keys("Ctrl+Y").wait().keys("Ctrl+S").wait()
    assert open_experiment(path).data == changed.data
    Tasks.of(store).switch(Task.REGRESSION)
    assert new.wait().experiment.data == drawn.data


def test_a_lesson_keeps_its_step_its_answers_and_the_work_that_waits(user):
    own = user.click((0.5, 0.9)).wait().experiment
    story = user.window.lesson
    story.start(shipped_lessons()["overfitting"], 1)
    user.wait().window.lesson.answer(2)
    user.wait().store.apply(edits.with_settings, {"degree": 5})
    tried, answers = user.wait().experiment, user.window.notebook.answers

    new = switched(user, "Italiano")
    story, italian = new.window.lesson, shipped_lessons("it")["overfitting"]
    assert story.lesson is italian and story.step.page.step is italian.steps[1]
    assert story.following is shipped_lessons("it")["regularisation"]
    assert story.step.words.ask == italian.steps[1].question.ask
    assert (story.index, story.step.choice, story.step.asking) == (1, 2, False)
    assert new.experiment is tried and new.window.notebook.answers.steps == answers.steps
    assert new.keys("Ctrl+Z").wait().experiment.model.degree == 9
    assert new.keys("PgDown").wait().window.lesson.index == 2
    story.leave()
    assert new.wait().experiment is own and new.store.can_undo


def test_an_editors_draft_stays_with_its_history_and_is_kept_once(user):
    editor = user.window.edit_draft()
    editor.edit(shipped_lessons()["overfitting"], 2)
    user.wait()
    editor.draft.change_step(text="My own words")
    assert user.wait().window.document.keeper.keep_all() == ""
    lesson, kept = editor.draft.lesson, kept_work()

    window = switched(user).window
    draft = window.editor.draft
    assert window.editor.isVisible() and draft.lesson is lesson and draft.index == 2
    assert window.document.keeper.keep_all() == "" and kept_work() == kept
    draft.move_history(back=True)
    assert draft.step.text == shipped_lessons("en")["overfitting"].steps[2].text


def test_every_window_changes_but_waits_for_its_export(open_window):
    busy, user, finish, done = open_window(), open_window(), threading.Event(), []
    own = busy.experiment
    busy.window.exporter.file_tasks.run("", finish.wait, done.append)
    switched(user)
    assert busy.window.isVisible()
    finish.set()
    assert successors(user, 2)[1].experiment is own and done == [True]


def test_the_choice_is_remembered_and_qts_own_words_follow(user, monkeypatch):
    def at_launch():
        speak_at_launch()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        return language(), buttons.buttons()[0].text().replace("&", "")

    monkeypatch.delenv("PLAYGROUND_LANG")
    monkeypatch.setattr(QLocale, "system", lambda: QLocale("it_CH"))
    assert at_launch() == ("it", "Annulla")
    choose(user, "Español")
    successors(user)
    assert at_launch() == ("es", "Cancelar")
    monkeypatch.setenv("PLAYGROUND_LANG", "en")
    assert at_launch() == ("en", "Cancel")


def test_a_plugin_stays_and_is_still_watched(user, write_plugin):  # noqa: F811
    user.window.plugins.load(write_plugin(homework()))
    kind = type(user.until(lambda: user.experiment.model.name == "homework").experiment.model)
    new = switched(user)
    assert type(new.experiment.model) is kind and new.store.report.trained
    write_plugin(homework(predict="return (X[:, 0] <= 0) * 1"))
    new.until(lambda: type(new.experiment.model) is not kind, 10)


@pytest.mark.parametrize(("code", "text"), [("it", "Maiusc+Home"), ("es", "Mayús+Inicio")])
def test_keys_are_named_as_on_the_keyboard(code, text):
    speak(code)
    keys = QKeySequence("Shift+Home")
    assert keys[0].key() == Qt.Key.Key_Home
    assert key_text(keys) == text or sys.platform == "darwin"  # which has symbols
