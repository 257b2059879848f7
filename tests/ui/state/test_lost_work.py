"""Ways to lose work, each tried through the window."""

import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from playground.core.data.dataset import Role
from playground.engine import edits
from playground.files.experiments.saving import open_experiment
from playground.files.work import ExperimentWork
from playground.lessons.lesson_files import open_lesson
from playground.ui.app import open_windows
from playground.ui.dialogs import export
from playground.ui.state import recovery
from playground.ui.state.recent import recent_files
from playground.ui.state.recovery import Keeper, kept_work

RELEASED = Path(__file__).parent / "version_0_1"


@pytest.fixture(autouse=True)
def quick_autosave(monkeypatch):
    monkeypatch.setattr(recovery, "_INTERVAL_MS", 30)


def size(path):
    return int((open_experiment(path).data.roles != Role.FRESH).sum())


def kept_sizes():
    return sorted(size(path) for path in kept_work() if path.suffix == ".playground")


def autosaves(folder):
    return list(folder.glob("autosave/*.playground"))


def recent_menu(user):
    user.menu("File", "Open recent")
    user.until(lambda: QApplication.activePopupWidget().title() == "Open &recent")
    return QApplication.activePopupWidget()


def open_recent(user, title):
    return user.pick(recent_menu(user), title).wait()


def test_the_second_save_of_one_file_loses_neither_version(user, open_window, tmp_path):
    path = tmp_path / "m.playground"
    user.answer_file_dialog(path).keys("Ctrl+S")
    other = open_recent(open_window(), path.name)
    user.click((0.5, 1)).keys("Ctrl+S")
    other.until(other.window.isWindowModified)
    other.click((0.3, 1.2)).click((0.6, 1.2)).keys("Ctrl+S")
    assert "changed elsewhere" in other.notice and "m (2)" in other.window.windowTitle()
    assert (size(path), size(tmp_path / "m (2).playground")) == (11, 12)
    assert user.click((0.8, 1.2)).keys("Ctrl+S").notice == "Saved m.playground."


def test_a_drawing_whose_file_was_replaced_is_unsaved_again(user, tmp_path):
    path, window = tmp_path / "m.playground", user.window
    user.blank("Regression").click((0.5, 1))
    window.document.save_to(path)
    user.choose("Data", "Sine")
    window.document.save_to(path)
    assert user.keys("Ctrl+Z").window.isWindowModified()
    assert window.close() and kept_sizes() == [1] and size(path) == 10


def test_only_settings_are_pruned_and_never_the_newest(user, open_window, app_folder):
    user.blank("Regression").click((0.5, 1)).window.close()
    for degree in range(25):
        for path in app_folder.glob("unsaved settings/*"):  # as if the clock had been set back
            os.utime(path, (4e9, 4e9))
        example, keeper = edits.opening(), Keeper()
        moved = edits.set_recipe(edits.set_knob(example, "degree", degree % 9), "size", 20 + degree)
        keeper.hold("own", ExperimentWork(moved, example, source=example.data))
        assert keeper.keep_all() == ""
        keeper.stop()
        assert 20 + degree in kept_sizes()
    assert len(kept_work()) == 21
    later = open_window()
    menu = recent_menu(later)
    titles = [action.text() for action in menu.actions()]
    assert titles[0].endswith("Your own points, 1 point")
    assert all(title.endswith("Sine, settings only") for title in titles[1:])
    assert len(later.pick(menu, "Your own points").wait().points) == 1


def test_kept_work_has_one_entry_until_it_is_saved(user, open_window, tmp_path):
    user.click((0.5, 1)).window.close()
    open_recent(open_window(), "Sine, 11 points").click((0.3, 1.2)).window.close()
    assert kept_sizes() == [12]
    last = open_recent(open_window(), "Sine, 12 points")
    last.answer_file_dialog(tmp_path / "m").keys("Ctrl+S").window.close()
    assert kept_work() == []


def test_a_pasted_table_is_never_pruned(user):
    QGuiApplication.clipboard().setText("x\ty\n1\t2\n2\t4\n3\t5\n")
    user.press("Open", user.keys("Ctrl+V").wait().window.document.preview).window.close()
    assert [path.parent.name for path in kept_work()] == ["unsaved"]


@pytest.mark.parametrize("way", ["leave", "go on", "reveal", "reset", "close", "kill"])
@pytest.mark.sampled(2)
def test_points_edited_in_a_lesson_are_kept(user, way, course):
    user.window.lesson.start(course["first"], 1 if way == "reveal" else 0)
    user.wait()
    user.click((0.2, -1))
    if way == "kill":
        user.until(kept_work).window.stop()
    elif way in ("go on", "reveal"):
        user.keys("PgDown").wait().keys("PgDown").wait().keys("PgDown").wait()
    elif way != "close":
        user.press({"leave": "Leave the lesson", "reset": "Reset this step"}[way]).wait()
    assert user.window.close() and kept_sizes() == [11]


def test_going_through_a_lesson_keeps_nothing(user, course):
    user.window.lesson.start(course["first"])
    user.wait()
    for _ in range(8):
        user.keys("PgDown").wait()
    assert user.window.close() and kept_work() == []


HELD_DRAG = """
from playground.ui.app import open_windows, prepare
from tests.ui.user import User
app = prepare()
user = User(open_windows()[0], None).wait()
user.click((0.5, 1)).wait().hold((0.5, 1)).move((0.6, 1.1)).move((0.7, 1.2))
assert user.store.in_gesture
app.exec()
"""


def test_a_process_killed_in_a_held_drag_comes_back_despite_an_empty_lock(open_window, app_folder):
    def dragged():
        return any(open_experiment(p).data.values[-1, 0] > 0.65 for p in autosaves(app_folder))

    watcher = open_window()
    process = subprocess.Popen([sys.executable, "-c", HELD_DRAG], cwd=Path(__file__).parents[3])
    try:
        watcher.until(lambda: autosaves(app_folder) and dragged())
        assert list(recovery.orphans()) == []
    finally:
        process.kill()
        process.wait()
    autosaves(app_folder)[0].with_suffix(".lock").write_bytes(b"")
    (window,) = open_windows()
    assert open_window(window).points[-1] == pytest.approx([0.7, 1.2], abs=0.02)


def test_a_recovered_window_notices_that_its_file_changed(user, open_window, app_folder, tmp_path):
    path = tmp_path / "m.playground"
    user.answer_file_dialog(path).keys("Ctrl+S").click((0.5, 1))
    user.until(lambda: list(app_folder.glob("autosave/*.home"))).window.stop()
    back = open_window(*open_windows())
    assert back.keys("Ctrl+S").notice == "Saved m.playground." and size(path) == 11
    back.until(lambda: not autosaves(app_folder)).click((0.3, 1.2))
    back.until(lambda: list(app_folder.glob("autosave/*.home"))).window.stop()
    path.write_text("someone else's")
    assert "changed elsewhere" in open_window(*open_windows()).keys("Ctrl+S").notice
    assert path.read_text() == "someone else's"


def test_a_failed_autosave_is_told_and_tried_again(open_window, app_folder):
    app_folder.write_text("in the way")
    user = open_window().click((0.5, 1))
    user.until(lambda: user.notice.startswith("Autosave is not working"))
    app_folder.unlink()
    user.until(lambda: autosaves(app_folder))
    assert size(autosaves(app_folder)[0]) == 11 and list(recovery.orphans()) == []


def test_closing_asks_anew_for_each_loss(open_window, app_folder, tmp_path):
    app_folder.write_text("in the way")
    user = open_window().click((0.5, 1))
    assert not user.window.close() and "close again to lose it" in user.notice
    user.answer_file_dialog(tmp_path / "m").keys("Ctrl+S").click((0.3, 1.2))
    assert not user.window.close() and "close again to lose it" in user.notice
    assert user.window.close()


def test_a_draft_that_cannot_be_kept_stops_the_first_close(open_window, app_folder):
    app_folder.write_text("in the way")
    user = open_window()
    editor = user.menu("Lessons", "Make a lesson").window.editor
    user.press("Add the current state as a step", editor)
    assert not user.window.close() and user.window.close()


def test_neither_closing_nor_copying_drops_an_export(user, tmp_path, monkeypatch):
    go, write = threading.Event(), export.write_whole
    monkeypatch.setattr(export, "write_whole", lambda *what: go.wait(30) and write(*what))
    dialog = user.keys("Ctrl+E").wait().window.exporter
    user.answer_file_dialog(tmp_path / "figure").press("Save…", dialog)
    try:
        assert not user.window.close() and "export" in user.window.notices.text.text()
        user.canvas.setFocus()
        user.keys("Ctrl+C")
    finally:
        go.set()
    assert user.notice == "Wrote figure.png." and user.window.close()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf_8(open_window, app_folder, tmp_path):
    table = tmp_path / os.fsdecode(b"caf\xe9.csv")
    table.write_text("x,y\n1,2\n2,4\n3,5\n")
    user = open_window()
    user.window.document.open(table)
    user.wait().press("Open", user.window.document.preview).wait().click((1.5, 4))
    assert user.window.windowTitle().startswith("caf\ufffd") and recent_files() == [table]
    user.until(lambda: [size(path) for path in autosaves(app_folder)] == [4])
    saved = table.with_suffix(".playground")
    assert user.window.document.save_to(saved) and user.notice == "Saved caf\ufffd.playground."
    user.click((2.5, 3)).until(lambda: list(app_folder.glob("autosave/*.home")))
    assert recovery.home_of(autosaves(app_folder)[0]).path == saved
    assert user.window.close() and kept_sizes() == [5]
    assert len(open_recent(open_window(), "caf\ufffd.playground").points) == 4


def test_closing_an_empty_editor_leaves_another_windows_draft(user, open_window):
    other = open_window()
    editors = [each.menu("Lessons", "Make a lesson").window.editor for each in (user, other)]
    user.press("Add the current state as a step", editors[0])
    QTest.keyClicks(editors[0].form.text, "mine")
    assert user.window.close() and other.window.close()
    assert open_window().menu("Lessons", "Make a lesson").window.editor.steps[0].text == "mine"


def test_two_windows_that_go_on_with_one_draft_keep_both(user, open_window):
    editor = user.menu("Lessons", "Make a lesson").window.editor
    user.press("Add the current state as a step", editor).until(kept_work)
    other = open_window().menu("Lessons", "Make a lesson")
    for each, text in ((user, "one"), (other, "two")):
        QTest.keyClicks(each.window.editor.form.text, text)
        assert each.window.close()
    assert sorted(open_lesson(path).steps[0].text for path in kept_work()) == ["one", "two"]


def test_what_version_0_1_left_is_found(open_window, app_folder, tmp_path):
    shutil.copytree(RELEASED, app_folder)
    home = tmp_path / "m.playground"
    (note,) = app_folder.glob("autosave/*.home")
    note.write_bytes(os.fsencode(home))
    settings = QSettings(str(app_folder / "settings.ini"), QSettings.Format.IniFormat)
    settings.setValue("recent", [str(home)])
    user = open_window(*open_windows())
    assert len(user.points) == 12 and recent_files() == [home]
    assert user.keys("Ctrl+S").notice == "Saved m.playground." and size(home) == 12
    (unsaved,) = app_folder.glob("unsaved/*")
    assert len(open_recent(user, unsaved.name[:19]).points) == 11
    os.utime(app_folder / "draft.lesson")
    editor = user.menu("Lessons", "Make a lesson").window.editor
    assert editor.title.text() == "Current draft"
    assert open_recent(user, "draft 20").window.editor.title.text() == "Earlier draft"
    assert user.window.close()
    drafts = [open_lesson(path).title for path in kept_work() if path.suffix == ".lesson"]
    assert sorted(drafts) == ["Current draft", "Earlier draft"] and kept_sizes() == [11]
