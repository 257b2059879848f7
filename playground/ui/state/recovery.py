"""Backs up a window's unsaved work, and finds what earlier windows left.

The user's own experiment goes to the window's autosave, which is locked while the window lives.
All other work is kept where the File menu finds it. Only mere settings are ever pruned.
"""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from playground.files.experiments.saving import SUFFIX
from playground.files.work import HOME, Copy, Work, dated_name
from playground.files.writing import write_whole
from playground.ui.faults import app_folder, notice_of

HAND_MADE, SETTINGS = "unsaved", "unsaved settings"
_INTERVAL_MS, _MOST_SETTINGS = 800, 20


def _locked(path: Path) -> QLockFile | None:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # only the death of its process frees it
    # An empty lock file names no process. Removal fails for as long as a process holds the file.
    return lock if lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0)) else None


def orphans() -> Iterator[tuple[Path, QLockFile]]:
    """The autosaves of windows that were killed, each locked for whoever takes it."""
    for path in sorted(app_folder().glob(f"autosave/*{SUFFIX}"), reverse=True):
        if lock := _locked(path):
            yield path, lock


def home_of(autosave: Path) -> Copy | None:
    """The file that the work was last saved as."""
    with suppress(OSError):
        path, _, stamp = os.fsdecode(autosave.with_suffix(HOME).read_bytes()).partition("\0")
        return Copy(Path(path), stamp, None) if path else None
    return None


def kept_work() -> list[Path]:
    """Newest first. Version 0.1 kept its draft lessons in the app's folder itself."""
    written = {}
    for pattern in (f"{HAND_MADE}/[0-9]*", f"{SETTINGS}/[0-9]*", "draft*.lesson"):
        for path in app_folder().glob(pattern):
            with suppress(OSError):  # another window may have just removed it
                written[path] = path.stat().st_mtime_ns
    return sorted(written, key=written.__getitem__, reverse=True)


def _keep(work: Work, even_settings: bool) -> None:
    value, path = work.value, None
    if not work.is_saved(value):
        if work.is_hand_made(value):
            path = app_folder() / HAND_MADE / work.backup_name(value)
        elif even_settings or work.file or not work.example:
            path = app_folder() / SETTINGS / work.backup_name(value)
    work.back_up(value, path)
    if path and path.parent.name == SETTINGS:
        others = [each for each in kept_work() if each.parent == path.parent and each != path]
        for old in others[_MOST_SETTINGS - 1 :]:
            with suppress(OSError):
                old.unlink()


class Keeper(QObject):
    """Compares the work with the disk at short intervals, so a failed write is tried again."""

    checked = Signal(str)  # why the work is not safe, or nothing

    def __init__(self) -> None:
        super().__init__()
        self._held: dict[str, Work | None] = {}
        self.locks: dict[Path, QLockFile | None] = {}
        self._autosave = app_folder() / "autosave" / dated_name("autosave", SUFFIX)
        self._pending: list[Work] = []  # still to be kept. Only the writing thread uses it
        self._thread = ThreadPoolExecutor(1)
        self._last = self._thread.submit(str)
        self._rest_until = 0.0
        self._timer = QTimer(self, interval=_INTERVAL_MS)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    @property
    def busy(self) -> bool:
        return not self._last.done()

    def hold(self, place: Literal["own", "step", "draft"], work: Work | None) -> None:
        """The work that had this place is kept at once."""
        left = self._held.get(place)
        self._held[place] = work
        if left not in (None, work):
            self._submit(left)

    @property
    def values(self) -> list[object]:
        return [work.value for work in self._held.values() if work]

    def in_turn(self, write: Callable[[], str]) -> Future[str]:
        """On the writing thread: after all earlier writes, and before the window can close."""
        self._last = self._thread.submit(write)
        return self._last

    def keep_all(self) -> str:
        """Before the window closes. Returns why that failed, or nothing."""
        self._submit(closing=True)
        return self._last.result()

    def stop(self) -> None:
        self._timer.stop()
        self._thread.shutdown()
        for lock in filter(None, self.locks.values()):
            lock.unlock()

    def _tick(self) -> None:
        if not self.busy and time.monotonic() > self._rest_until:
            self._submit()

    def _submit(self, left: Work | None = None, closing: bool = False) -> None:
        if self._timer.isActive() and (own := self._held["own"]):
            works = list(filter(None, [left, *self._held.values()]))
            self._last = self._thread.submit(self._write, works, own, closing)

    def _write(self, works: list[Work], own: Work, closing: bool) -> str:
        started, failure = time.thread_time(), ""
        self._pending = [each for each in dict.fromkeys(self._pending + works) if each is not own]
        try:
            while self._pending:  # first, since the autosave may be the only copy of one of them
                _keep(self._pending[0], even_settings=False)
                del self._pending[0]
            if closing:
                _keep(own, even_settings=True)
            else:
                self._autosave_own(own)
        except Exception as cause:
            failure = notice_of(cause).text
        # A large table is written less often, so that the window stays responsive.
        self._rest_until = time.monotonic() + 5 * (time.thread_time() - started)
        if not closing:
            self.checked.emit(failure)
        return failure

    def _autosave_own(self, work: Work) -> None:
        value, path, before = work.value, self._autosave, work.backup
        with suppress(OSError):  # the lock comes first, or another window could take the file
            path.parent.mkdir(parents=True, exist_ok=True)
        self.locks[path] = self.locks.get(path) or _locked(path)
        work.back_up(value, None if work.is_saved(value) else path)
        if (file := work.file) and work.backup not in (None, before):
            write_whole(path.with_suffix(HOME), os.fsencode(f"{file.path}\0{file.stamp}"))
