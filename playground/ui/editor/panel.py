"""Makes a lesson from the states of the window, with no code."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QMenu, QWidget

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.text import valid_text
from playground.files.windows import file_name
from playground.files.work import Copy, path_to_save, stamp_of
from playground.lessons.homework.terms import is_handed_out
from playground.lessons.lesson import SUFFIX, Lesson, Step
from playground.lessons.lesson_files import open_lesson
from playground.ui.editor.draft import Draft, LessonWork, blank
from playground.ui.editor.form import StepForm
from playground.ui.editor.parts import drop_down, note, say
from playground.ui.editor.states import States
from playground.ui.editor.steps import StateBar, StepList
from playground.ui.file_dialogs import ask_for_file, ask_where_to_save
from playground.ui.state.document import Document
from playground.ui.state.recent import remember
from playground.ui.widgets.basic import (
    boxed,
    column,
    configured,
    icon_button,
    label,
    push_button,
    row,
)
from playground.ui.workers.file_tasks import FileTasks
from playground.ui.workers.worker import Gate

_UNDO, _REDO = QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo


def _editable(lesson: Lesson) -> Lesson:
    if is_handed_out(lesson):
        raise PlaygroundError(
            tr("Homework for students cannot be edited. Open the lecturer's copy.")
        )
    return lesson.self_contained()


class LessonEditor(QFrame):
    """It steps aside while a lesson or a presentation has the window, and then comes back."""

    def __init__(
        self,
        document: Document,
        play: Callable[[Lesson, int], None],
        exports: FileTasks,
        gate: Gate,
    ) -> None:
        super().__init__()
        configured(self, objectName="paper", focusPolicy=Qt.FocusPolicy.ClickFocus)
        self._document, self._play, self._exports = document, play, exports
        self._store = store = document.store
        self._open = self._trying = False
        self._window_changed_last = False
        self.draft = draft = Draft(document.keeper)
        self.states = States(store, draft)
        self.title = configured(QLineEdit(), accessibleName=tr("Lesson title"))
        self.title.setToolTip(tr("Lesson title"))
        self.step_list = StepList(store, draft, self.states)
        self.list = self.step_list.list
        self.bar = StateBar(store, draft, self.states)
        self.form = StepForm(document, draft, self.states, gate)
        self.status = note()
        self.workers = [self.states.worker, *self.form.workers]
        back = push_button(tr("Back to the editor"), document.replacing.emit)
        trying = row(label(tr("You are trying your lesson.")), back, None, spacing=10)
        trying.setContentsMargins(10, 3, 10, 3)
        self.banner = configured(boxed(trying, "notice"), kind="hint", visible=False)
        self._arrange()

        self.title.textEdited.connect(self._change_title)
        self.step_list.added.connect(self.form.text.setFocus)
        draft.said.connect(partial(say, self.status))
        draft.replaced.connect(lambda: self.title.setText(draft.lesson.title))
        draft.changed.connect(self._refresh)
        self.states.window_edited.connect(self._note_window_edit)
        for signal in (store.focus_changed, store.look_changed):
            signal.connect(self._show_or_hide)
        QApplication.instance().focusChanged.connect(self._watch_keys)  # type: ignore[union-attr]
        self.hide()
        draft.resume()

    def _arrange(self) -> None:
        store, move = self._store, self.draft.move_history
        self._undo = icon_button(store, tr("Undo"), "undo", partial(move, back=True))
        self._redo = icon_button(store, tr("Redo"), "redo", partial(move, back=False))
        close = icon_button(store, tr("Close the editor"), "close", self.shut)
        top = column(row(self.title, self._undo, self._redo, close, spacing=1), self.step_list)
        top.setContentsMargins(10, 6, 6, 6)
        self.form.tools.setContentsMargins(10, 2, 0, 0)
        self._step = boxed(column(self.form.tools, self.form, spacing=0))

        attempt = push_button(tr("Try it"), self._try, tr("Run the lesson from this step"))
        save = self._save_button = push_button(tr("Save…"), self._save)
        share = self._menu(
            tr("Hand out"),
            {tr("Export a handout…"): self._export, tr("Set as homework…"): self._set_homework},
        )
        new = self._menu(
            tr("Lesson"),
            {
                tr("New lesson"): lambda: self.draft.take(blank()),
                tr("Open a lesson to edit…"): self._choose_file,
                tr("Save as…"): self._save_as,
            },
        )
        self._need_steps = attempt, save, share
        foot = column(self.status, row(new, share, None, attempt, save, spacing=4), margin=8)
        parts = top, self.bar, self._step, None, boxed(foot, "pager")
        self.setLayout(layout := column(*parts, spacing=0))
        layout.setStretchFactor(self._step, 1000)

    def _menu(self, title: str, items: dict[str, Callable[[], None]]) -> QWidget:
        menu = QMenu(self)
        for text, act in items.items():
            menu.addAction(text, act)
        button = push_button(f"{title} ▾", lambda: drop_down(menu, button))
        return configured(button, accessibleName=title)

    @property
    def work(self) -> LessonWork:
        return self.draft.work

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.draft.lesson.steps

    def start(self, draft: Copy | None = None) -> None:
        self._open = True
        self._document.replacing.emit()  # which leaves any lesson
        if draft and draft.value not in (None, self.draft.lesson):
            self.draft.take(LessonWork(draft.value, backup=draft))
        self._show_or_hide()

    def take_over(self, old: "LessonEditor") -> None:
        self._open, self._trying = old._open, old._trying
        self.draft.take_over(old.draft)
        self._show_or_hide()

    def shut(self) -> None:
        self._open = False
        self._show_or_hide()

    def edit(self, lesson: Lesson | None, index: int = 0) -> None:
        def take(whole: Lesson) -> None:
            self.draft.take(LessonWork(whole, example=whole), index)

        if lesson is not None and lesson.steps is self.steps:  # it was only being tried
            self.draft.select(index)
        elif lesson is not None:
            self._document.tasks.run(tr("Preparing the steps…"), partial(_editable, lesson), take)

    def _show_or_hide(self) -> None:
        store = self._store
        self._trying &= store.in_lesson
        self.banner.setVisible(self._trying and not store.presenting)
        shown = self._open and not (store.in_lesson or store.presenting)
        self.setVisible(shown)
        self.form.measures.follow(shown)

    def _refresh(self) -> None:
        for widget in self._need_steps:
            widget.setEnabled(bool(self.steps))
        self._step.setVisible(bool(self.steps))
        self._save_button.setText(tr("Save") if self.work.file else tr("Save…"))
        self._undo.defaultAction().setEnabled(bool(self.draft.history.past))
        self._redo.defaultAction().setEnabled(bool(self.draft.history.future))
        self._window_changed_last = False
        if self.isVisible() and not self.isAncestorOf(self.window().focusWidget()):
            self.setFocus()  # so that the undo key takes this change back

    def _note_window_edit(self) -> None:
        self._window_changed_last = True
        self.status.hide()

    def _watch_keys(self, old: QWidget | None, new: QWidget | None) -> None:
        if new is not None and self.isAncestorOf(new):
            new.installEventFilter(self)
            self._window_changed_last = False

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The fields leave undo and redo to the lesson's history, or else to the window's."""
        if not isinstance(event, QKeyEvent) or not any(map(event.matches, (_UNDO, _REDO))):
            return False
        if event.type() == QEvent.Type.KeyPress:
            back = event.matches(_UNDO)
            if not self._window_changed_last:
                self.draft.move_history(back)
            elif back:
                self._store.undo()
            else:
                self._store.redo()
        event.accept()
        return True

    def _change_title(self, text: str) -> None:
        self.draft.change("title", title=text.strip() or tr("My lesson"))

    def _try(self) -> None:
        self._trying = True
        self._play(replace(self.draft.lesson, homework=None), self.draft.index)

    def _choose_file(self) -> None:
        path = ask_for_file(self, tr("Open a lesson to edit"), f"*{SUFFIX}")
        if path is None:
            return

        def read() -> LessonWork:
            stamp, lesson = stamp_of(path), _editable(open_lesson(path))
            return LessonWork(lesson, file=Copy(path, stamp, lesson))

        self._document.tasks.run(tr("Preparing the steps…"), read, self.draft.take)

    def _save(self) -> None:
        self._save_to(path_to_save(self.work.file)) if self.work.file else self._save_as()

    def _save_as(self) -> None:
        file = self.work.file
        name = file.path if file else file_name(self.draft.lesson.title, SUFFIX)
        if self.steps and (path := ask_where_to_save(self, tr("Save the lesson"), name, SUFFIX)):
            self._save_to(path)

    def _save_to(self, path: Path) -> None:
        try:
            self.work.save(path)
            self._refresh()
            remember(path)
            saved = tr("Saved {name}.", name=valid_text(path.name))
            text = " ".join([saved, tr("It holds its data, so it can be shared as it is.")])
        except PlaygroundError as failure:
            text = str(failure)
        say(self.status, text)

    def _export(self) -> None:
        from playground.ui.prose.handout_dialog import ask_for_handout

        ask_for_handout(self.window(), self._store, self._exports, self.draft.lesson)

    def _set_homework(self) -> None:
        from playground.ui.homework.setting import set_as_homework

        set_as_homework(self, self.draft.lesson)
