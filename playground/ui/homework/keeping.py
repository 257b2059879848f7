"""Writes answers to the disk on a thread of its own, and tries again if that fails."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from playground.core.messages import tr
from playground.engine.notices import Notice
from playground.lessons.homework.storage import Book, folder_of, move_work
from playground.ui.faults import app_folder, notice_of
from playground.ui.state.store import Store
from playground.ui.workers.worker import single_shot

T = TypeVar("T")
_PAUSE_MS, _RETRY_MS = 800, 5000


class BookKeeper(QObject):
    _written = Signal(str)  # why that failed, or nothing

    def __init__(self, parent: QObject, store: Store) -> None:
        super().__init__(parent)
        self._store = store
        self.books: dict[Path, Book] = {}  # all that this window has opened
        self._failing = False
        self._thread = ThreadPoolExecutor(1)
        self._last = self._thread.submit(str)
        self._pause = single_shot(self, _PAUSE_MS)
        self._pause.timeout.connect(self.write)
        self._written.connect(self._show_safety)

    @property
    def busy(self) -> bool:
        return not self._last.done()

    def after_writing(self, work: Callable[[], T]) -> Callable[[], T]:
        """Does the work once all is on the disk. What it returns waits for the result."""
        self.write()
        return self._thread.submit(work).result

    def write_soon(self) -> None:
        if not self._pause.isActive():
            self._pause.start(_PAUSE_MS)

    def write(self) -> None:
        if self._store.in_gesture:  # it would slow the drag
            self.write_soon()
        elif books := [book for book in self.books.values() if book.answers is not book.written]:
            self._last = self._thread.submit(self._write, books)

    def _write(self, books: list[Book]) -> str:
        failure = ""
        for book in books:
            try:
                book.write()
            except Exception as cause:
                failure = notice_of(cause).text
        self._written.emit(failure)
        return failure

    def _show_safety(self, failure: str) -> None:
        if failure and self.books:
            self._pause.start(_RETRY_MS)
        if failure and not self._failing:
            text = tr(
                "Your answers are not being kept: use Save my answers. {cause}", cause=failure
            )
            self._store.notice_posted.emit(Notice("warning", text))
        self._failing = bool(failure)

    def rename(self, old: str, new: str) -> None:
        home = app_folder()
        self.after_writing(lambda: move_work(home, old, new))()
        for path in [path for path in self.books if path.parent == folder_of(home, old)]:
            book = self.books.pop(path)
            book.path = folder_of(home, new) / path.name
            book.answers = replace(book.answers, student=new)
            self.books[book.path] = book

    def stop(self) -> None:
        self._store.end_gesture()
        self.write()
        self._thread.shutdown()
        self._pause.stop()
        self.books = {}
