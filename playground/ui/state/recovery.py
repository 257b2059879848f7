"""Autosave. Each window has a file of its own, and a lock that lasts as long as its process."""

import os
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject

from playground.engine.experiment import Experiment
from playground.engine.notices import Notice
from playground.files.experiments.saving import SUFFIX, save_experiment
from playground.ui.faults import app_folder
from playground.ui.state.store import Store
from playground.ui.workers.worker import Job, Worker, single_shot

_DELAY_MS, _MOST_KEPT = 800, 20
_HOME = ".home"


def _folder(name: str) -> Path:
    with suppress(OSError):  # then the write fails, and says why
        (app_folder() / name).mkdir(parents=True, exist_ok=True)
    return app_folder() / name


def _locked(path: Path) -> QLockFile | None:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # only the death of its process frees it
    return lock if lock.tryLock(0) else None


def orphans() -> Iterator[tuple[Path, QLockFile]]:
    """The autosaves of windows that were killed, each locked for whoever takes it."""
    for path in sorted(_folder("autosave").glob(f"*{SUFFIX}"), reverse=True):
        if lock := _locked(path):
            yield path, lock


def home_of(autosave: Path) -> Path | None:
    """The file that the work was last saved as."""
    note = autosave.with_suffix(_HOME)
    return Path(os.fsdecode(note.read_bytes())) if note.exists() else None


def kept_work() -> list[Path]:
    """What was still unsaved when its window was closed, newest first."""
    return sorted(_folder("unsaved").glob(f"*{SUFFIX}"), reverse=True)


def dated_name(suffix: str = SUFFIX) -> str:
    return f"{time.strftime('%Y-%m-%d %H.%M.%S')} {uuid.uuid4().hex[:6]}{suffix}"


class Autosave(QObject):
    def __init__(
        self, store: Store, unsaved: Callable[[], Experiment | None], files: Mapping[object, Path]
    ) -> None:
        super().__init__()
        self._store, self._unsaved, self.worker = store, unsaved, Worker()
        self._files = files  # the file that each piece of work belongs to, by origin
        self.path = _folder("autosave") / dated_name()
        self._lock = _locked(self.path)
        self._written: Experiment | None = None
        self._kept: dict[object, Path] = {}  # by origin
        self._warned = False
        self._due = single_shot(self, _DELAY_MS)
        self._due.timeout.connect(self._write)
        store.changed.connect(self.schedule)
        store.gesture_ended.connect(self.schedule)

    def adopt(self, path: Path, lock: QLockFile) -> None:
        """Carry on with a killed window's file, so that its work is never without one."""
        if self._lock is not None:
            self._lock.unlock()
        self.path, self._lock = path, lock

    def schedule(self) -> None:
        if not self._due.isActive():
            self._due.start()

    def _write(self) -> None:
        experiment, path = self._unsaved(), self.path
        if self._store.in_gesture or experiment is self._written:
            return
        self._written = experiment

        def write() -> list[None]:
            path.with_suffix(_HOME).unlink(missing_ok=True)
            if experiment is None:
                path.unlink(missing_ok=True)
            else:
                save_experiment(experiment, path)
                if home := self._files.get(experiment.origin):
                    path.with_suffix(_HOME).write_bytes(os.fsencode(home.absolute()))
            return []

        self.worker.submit(Job(write, lambda result: None, self._warn))

    def _warn(self, failure: Exception) -> None:
        if not self._warned:
            self._warned = True
            self._store.notice_posted.emit(Notice("warning", f"Autosave is not working. {failure}"))

    def keep(self, experiment: Experiment) -> None:
        """Put unsaved work where the File menu finds it. Raises an error if it cannot be."""
        path = self._kept.setdefault(experiment.origin, _folder("unsaved") / dated_name())
        save_experiment(experiment, path)
        with suppress(OSError):
            for old in kept_work()[_MOST_KEPT:]:
                old.unlink()

    def close(self) -> None:
        if (experiment := self._unsaved()) is not None:
            self.keep(experiment)
        self.stop()
        with suppress(OSError):
            for path in (self.path, self.path.with_suffix(_HOME)):
                path.unlink(missing_ok=True)

    def stop(self) -> None:
        self._due.stop()
        self.worker.close()
        if self._lock is not None:
            self._lock.unlock()
