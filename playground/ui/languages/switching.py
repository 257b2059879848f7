"""A widget gets its text when it is made. So each window hands its work to a new one."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QDialog

from playground.ui.app import report_faults_in
from playground.ui.homework.marking import MarkingDialog
from playground.ui.languages.choosing import speak
from playground.ui.state.tasks import Tasks
from playground.ui.window import Window

_RETRY_MS = 50
_made: list[Window] = []  # Python owns a window, and would delete one that nothing refers to


def switch_to(code: str) -> None:
    speak(code)
    for widget in QApplication.topLevelWidgets():
        if isinstance(widget, Window):
            _replace_when_free(widget)


def _replace_when_free(window: Window) -> None:
    """Not in the middle of an export, a save, a load, or a dialog that waits for an answer."""
    if not window.isVisible():
        return
    tasks = window.file_tasks, window.exporter.file_tasks
    asking = any(each.isModal() and each.isVisible() for each in window.findChildren(QDialog))
    if asking or window.document.keeper.busy or any(each.worker.busy for each in tasks):
        QTimer.singleShot(_RETRY_MS, window, partial(_replace_when_free, window))
    else:
        _replace(window)


def _replace(old: Window) -> None:
    if (focused := old.focusWidget()) is not None:
        focused.clearFocus()  # which enters what was typed in it
    old.player.pause()
    old.store.end_gesture()
    new = Window(old.store.experiment)
    _made[:] = [*(window for window in _made if window is not old), new]
    _move_work(old, new)
    new.setGeometry(old.normalGeometry())
    new.setWindowState(old.windowState())
    new.show()
    _move_arrangement(old, new)
    old.stop()
    old.hide()
    old.deleteLater()
    report_faults_in(new)
    QApplication.instance().aboutToQuit.connect(new.stop)  # type: ignore[union-attr]


def _move_work(old: Window, new: Window) -> None:
    if old.editor is not None:
        new.edit_draft()  # first, or the draft that it reads from the disk would be kept again
    new.document.take_over(old.document)
    new.store.take_over(old.store)
    Tasks.of(new.store).take_over(Tasks.of(old.store))
    new.notebook.take_over(old.notebook)
    new.lesson.take_over(old.lesson)
    new.plugins.take_over(old.plugins)
    if new.editor is not None and old.editor is not None:
        new.editor.take_over(old.editor)


def _move_arrangement(old: Window, new: Window) -> None:
    new.more.toggle.setChecked(old.more.toggle.isChecked())
    new.inside.toggle.setChecked(old.inside.toggle.isChecked())
    if old.commands.sides.isChecked():
        new.commands.sides.trigger()
    if old.store.presenting:
        new.present(True)
    new.viewport.aspect = old.viewport.aspect
    new.viewport.show(old.viewport.wanted)
    if (marking := old.findChild(MarkingDialog)) is not None:
        MarkingDialog(new, new.notebook).take_over(marking)
