"""Remembers what the student does in every lesson, and keeps it on the disk as they go."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.text import quoted, shortened, valid_text
from playground.engine.experiment import Experiment
from playground.engine.notices import Notice
from playground.files.windows import file_name
from playground.lessons.course import shipped_name, translated
from playground.lessons.homework import answer_files, storage
from playground.lessons.homework.answer_files import SUFFIX, AnswersFile
from playground.lessons.homework.answers import Answers, StepAnswers, gaps_in_words
from playground.lessons.homework.identity import lesson_id, name_key
from playground.lessons.homework.storage import Book
from playground.lessons.homework.terms import is_handed_out
from playground.lessons.lesson import Lesson
from playground.ui.faults import app_folder
from playground.ui.file_dialogs import ask_where_to_save
from playground.ui.homework.asking import Prompt, Replies
from playground.ui.homework.keeping import BookKeeper
from playground.ui.homework.old_progress import old_place, rename_old_progress
from playground.ui.state.recent import HOMEWORK_OPEN, LESSON_OPEN
from playground.ui.state.settings import app_settings
from playground.ui.state.store import Store
from playground.ui.workers.file_tasks import FileTasks

Then = Callable[[Lesson, int], object]


class Notebook(QObject):
    opened = Signal(object, int)  # a lesson and its step, when nobody called `open` for them
    closed = Signal()

    def __init__(self, window: QWidget, store: Store, file_tasks: FileTasks) -> None:
        super().__init__(window)
        self._window, self._store, self._tasks = window, store, file_tasks
        self._book: Book | None = None
        self._keeper = BookKeeper(self, store)
        self._confirmed: set[Path] = set()  # homework whose student is known to be at the keys
        self._student: str | None = None
        self.prompt: Prompt | None = None

    @property
    def student(self) -> str:
        """Whose work this window shows. It is empty until somebody gives a name."""
        if self._student is None:
            self._student = str(app_settings().value("student", ""))
        return self._student

    @property
    def lesson(self) -> Lesson | None:
        """The one that is open, with the lecturer's data."""
        return self._book.lesson if self._book else None

    @property
    def answers(self) -> Answers[Experiment] | None:
        return self._book.answers if self._book else None

    @property
    def reviewing(self) -> bool:
        return self._book is not None and self._book.path is None

    @property
    def is_homework(self) -> bool:
        return self.lesson is not None and is_handed_out(self.lesson) and not self.reviewing

    @property
    def open_choices(self) -> list[int]:
        """In homework, the steps that cannot be tried out or passed until a choice is made."""
        if not (self.answers and self.is_homework):
            return []
        steps = enumerate(zip(self.answers.outlines, self.answers.steps, strict=True))
        return [
            n for n, (asked, s) in steps if asked.choices and s.choice is None and not s.revealed
        ]

    @property
    def banner(self) -> str:
        book = self._book
        return "\n".join(filter(None, [self._whose(book), book.warning])) if book else ""

    def _whose(self, book: Book) -> str:
        name = book.answers.student
        if self.reviewing:
            return tr("Answers of {name} (read-only)", name=name)
        if self.is_homework:
            return tr("Homework of {name}", name=name)
        return tr("Lecturer's copy, with the solutions") if book.lesson.homework else ""

    @property
    def busy(self) -> bool:
        return self._keeper.busy

    def step(self, index: int) -> StepAnswers[Experiment]:
        steps = self.answers.steps if self.answers else ()
        return steps[index] if index < len(steps) else StepAnswers()

    def note(self, index: int, **changes: Any) -> None:
        if self._book and not self.reviewing:
            noted = self.step(index).noted(**changes)
            # Typing and dragging are written at intervals, and all else at once.
            at_once = not changes.keys() <= {"left", "written"}
            self._keep(self._book.answers.with_step(index, noted), at_once)

    def commit(self, index: int, experiment: Experiment) -> None:
        if self.attempts_left(index) != 0:
            self.note(index, commits=(*self.step(index).commits, experiment))

    def attempts_left(self, index: int) -> int | None:
        """None: there is no limit."""
        terms = self.lesson.homework if self.lesson and self.is_homework else None
        allowed = terms.attempts if terms else 0
        return max(0, allowed - len(self.step(index).commits)) if allowed else None

    def turn_to(self, index: int) -> None:
        if self._book and not self.reviewing:
            self._book.answers = replace(self._book.answers, step=index)
            self.note(index, seen=True)
        self._tell_store()

    def _tell_store(self) -> None:
        book = self._book
        self._store.in_homework = book is not None and is_handed_out(book.lesson)
        self._store.awaits_choice = book is not None and book.answers.step in self.open_choices

    def finish(self) -> None:
        if self._book and not self.reviewing:
            self._keep(replace(self._book.answers, finished=True, changed=time.time()), True)

    def progress_in(self, lesson: Lesson) -> int:
        """How many of its steps lie behind the student."""
        path, count = self._path(lesson), len(lesson.steps)
        book = self._keeper.books.get(path)
        place = book.answers if book else storage.place_in(path) or old_place(lesson, self.student)
        return count if place.finished else min(place.step, count - 1)

    def _path(self, lesson: Lesson) -> Path:
        """The lecturer's tries in their own copy are apart from those in the students' file."""
        apart = "copy of " if lesson.homework and lesson.homework.lecturers_copy else ""
        return storage.path_of(app_folder(), self.student, apart + lesson_id(lesson))

    def open(self, lesson: Lesson, afresh: bool, then: Then) -> None:
        """`then` gets the student's own lesson, and the step to show."""
        lesson = translated(lesson)
        load = partial(self._load, lesson, afresh, then)
        if not is_handed_out(lesson) or self._path(lesson) in self._confirmed:
            load()
            return
        title = quoted(lesson.title, 80)
        text = tr("{title} is homework. Your answers are kept under your name.", title=title)
        ask_name = partial(self._ask_name, text, tr(tr_later("Start", "a button")), load)
        if not self.student:
            ask_name()
        else:
            self._ask(
                text, [(tr("I am someone else"), lambda _: ask_name()), self._as_before(load)]
            )

    def _as_before(self, then: Callable[[], object]) -> tuple[str, Callable[[str], object]]:
        return tr("Go on as {name}", name=shortened(self.student, 30)), lambda _: then()

    def _load(
        self, lesson: Lesson, afresh: bool, then: Then, brought: AnswersFile | None = None
    ) -> None:
        student, path, old = self.student, self._path(lesson), old_place(lesson, self.student)
        known, wiped = self._keeper.books.get(path), afresh and not is_handed_out(lesson)

        def read() -> Book:
            book = Book.blank(lesson, student if is_handed_out(lesson) else "")
            blank = book.answers = replace(book.answers, student=student)
            if not (known or path.exists()):
                book.answers = replace(blank, step=old.step, finished=old.finished)
            if known:  # it may have more than the disk
                book.take_in(known.answers)
            book.read(path)
            if brought:
                book.take_in(book.unpacked(brought.answers))
            if wiped:
                book.answers, book.warning = replace(blank, changed=time.time()), ""
            return book

        def done(book: Book) -> None:
            self._book = self._keeper.books[path] = book
            self._confirmed.add(path)
            app_settings().setValue(LESSON_OPEN, shipped_name(lesson))
            then(book.own, 0 if afresh else book.answers.step)

        self._tasks.run(tr("Opening the lesson…"), self._keeper.after_writing(read), done)

    def close(self) -> None:
        self._keeper.write()
        app_settings().remove(LESSON_OPEN)
        if self.is_homework:
            app_settings().remove(HOMEWORK_OPEN)
        self._book = None
        self._tell_store()
        self.closed.emit()

    def review(self, book: Book) -> None:
        """Shows answers that are not this student's, and keeps nothing of it."""
        self._keeper.write()
        self._book = book
        self.opened.emit(book.own, book.answers.step)

    def open_answers(self, found: AnswersFile) -> None:
        name = found.answers.student

        def go_on(lesson: Lesson) -> None:
            self._become(name)
            self._load(lesson, False, self.opened.emit, found)

        def look(lesson: Lesson) -> None:
            from playground.lessons.homework.submissions import as_left

            work = partial(as_left, lesson, found.answers)
            self._tasks.run(tr("Opening the lesson…"), work, self.review)

        def ask(lesson: Lesson) -> None:
            if name_key(name) == name_key(self.student):
                go_on(lesson)
                return
            title = quoted(lesson.title, 80)
            text = tr("These are the answers of {name} to {title}.", name=name, title=title)
            mine = tr("Go on as {name}", name=shortened(name, 30)), lambda _: go_on(lesson)
            self._ask(text, [(tr("Only look"), lambda _: look(lesson)), mine])

        self._tasks.run(tr("Opening the lesson…"), partial(answer_files.lesson_in, found), ask)

    def _ask(self, text: str, replies: Replies, name: str | None = None) -> None:
        self.prompt = Prompt(self._window, tr("Your answers"), text, replies, name)

    def _ask_name(self, text: str, button: str, then: Callable[[], object]) -> None:
        def named(name: str) -> None:
            is_new = not storage.folder_of(app_folder(), name).exists()
            # What was done here before anybody gave a name is the first student's.
            if self._become(name, with_work=is_new and not self.student):
                then()

        self._ask(text, [(button, named)], "")

    def change_student(self) -> None:
        lesson = None if self.reviewing else self.lesson

        def change(with_work: bool, name: str) -> None:
            if self._become(name, with_work) and lesson is not None:
                self._load(lesson, False, self.opened.emit)

        texts = [tr("Answers are kept under this name. Correct it, or type another student's.")]
        if lesson and lesson.homework and lesson.homework.personal:
            texts.append(tr("Your data follow your name, so challenges may have to start again."))
        replies = [
            (tr("Another student"), partial(change, False)),
            (tr("Correct my name"), partial(change, True)),
        ]
        self._ask(" ".join(texts), replies, self.student)

    def _become(self, name: str, with_work: bool = False) -> bool:
        old, settings = self.student, app_settings()
        if with_work:
            try:
                self._keeper.rename(old, name)
            except PlaygroundError as failure:
                self._store.refuse(str(failure))
                return False
            rename_old_progress(old, name)
        self._student = name
        settings.setValue("student", name)
        settings.sync()
        if name_key(name) != name_key(old):
            self._confirmed.clear()
        return True

    def save_as(self) -> None:
        if self._book is None or self.reviewing:
            self._store.refuse(tr("Open a lesson of your own first: each has its own answers."))
        elif not self.student:
            text = tr("Your answers are saved under your name.")
            self._ask_name(text, tr("Go on"), self._ask_about_gaps)
        else:
            self._ask_about_gaps()

    def _ask_about_gaps(self) -> None:
        if self.answers and (text := gaps_in_words(self.answers)):
            self._ask(text, [(tr("Save anyway…"), lambda _: self._choose_file())])
        else:
            self._choose_file()

    def _choose_file(self) -> None:
        # With the title, so that one lesson's file does not replace another's.
        title = self.lesson.title if self.lesson else ""
        name = f"{file_name(self.student, '')} - {file_name(title, SUFFIX)}"
        if path := ask_where_to_save(self._window, tr("Save my answers"), name, SUFFIX):
            self.save_to(path)

    def save_to(self, path: Path) -> None:
        if (book := self._book) is None:
            return
        answers = replace(book.answers, student=self.student)

        def write() -> None:
            answer_files.save_answers(book.packed(answers), path, book.lesson)

        def done(_: None) -> None:
            text = tr(
                "Saved {name}. Hand it in for {title}: each lesson has its own file.",
                name=valid_text(path.name),
                title=quoted(book.lesson.title, 40),
            )
            self._store.notice_posted.emit(Notice("hint", text))

        # Turning the page meanwhile cancels a task, but must not stop the write.
        self._tasks.run(tr("Saving your answers…"), self._keeper.after_writing(write), done)

    def _keep(self, answers: Answers[Experiment], at_once: bool) -> None:
        assert self._book is not None
        self._book.answers = answers
        self._tell_store()
        if at_once:
            self._keeper.write()
        else:
            self._keeper.write_soon()

    def take_over(self, old: "Notebook") -> None:
        self._book, self._keeper.books = old._book, old._keeper.books
        self._confirmed, self._student = old._confirmed, old._student
        old.stop()
        for book in filter(None, [self._book, *self._keeper.books.values()]):
            book.lesson, book.own = translated(book.lesson), translated(book.own)
        self._keeper.write_soon()  # in case the last write failed

    def stop(self) -> None:
        self._keeper.stop()
        self._book = None
