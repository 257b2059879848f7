"""Opening and saving: which file the work belongs to, and whether it has changed since."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLockFile, QMimeData, QObject, QSettings, Signal
from PySide6.QtWidgets import QFileDialog, QMainWindow

from playground.core.data.dataset import Dataset
from playground.core.errors import PlaygroundError
from playground.core.task import Task
from playground.engine import edits
from playground.engine.edits.generated import generate
from playground.engine.experiment import Experiment
from playground.engine.notices import Notice
from playground.files.experiments.saving import (
    SUFFIX,
    is_experiment,
    open_experiment,
    save_experiment,
)
from playground.files.importing.tu import read_tu
from playground.files.tables.reading import parse_text, read_table
from playground.files.tables.table import Reading, Table
from playground.lessons import lesson as lessons
from playground.ui.dialogs.preview import Preview
from playground.ui.faults import app_folder
from playground.ui.state.recovery import Autosave, home_of, kept_work
from playground.ui.state.store import Store
from playground.ui.widgets.basic import ask_where_to_save
from playground.ui.workers.file_tasks import FileTasks

_MOST_RECENT = 8
_FILTERS = (
    "Experiments, lessons and tables "
    "(*.playground *.lesson *.csv *.tsv *.txt *.dat *.data *.gz *.xlsx);;"
    "All files (*)"
)


def _settings() -> QSettings:
    return QSettings(str(app_folder() / "settings.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    stored: Any = _settings().value("recent", [], list)
    return [Path(name) for name in stored]


def _remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    _settings().setValue("recent", [str(each) for each in paths][:_MOST_RECENT])


class Document(QObject):
    lesson_opened = Signal(object)
    replacing = Signal()  # other work is about to take the window

    def __init__(self, window: QMainWindow, store: Store, file_tasks: FileTasks) -> None:
        super().__init__(window)
        self._window, self._store, self._file_tasks = window, store, file_tasks
        # By an experiment's origin, so that undoing an Open also goes back to the earlier file.
        self._paths: dict[object, Path] = {}
        self._saved: dict[object, Experiment | None] = {}
        self.autosave = Autosave(store, self._unsaved, self._paths)
        self._own = store.own_work
        self.preview: Preview | None = None
        store.changed.connect(self._follow)
        self._follow()

    @property
    def path(self) -> Path | None:
        return self._paths.get(self._store.experiment.origin)

    def _is_changed(self, experiment: Experiment) -> bool:
        return self._saved.get(experiment.origin) != experiment

    def _unsaved(self) -> Experiment | None:
        own = self._store.own_work
        return own if self._is_changed(own) else None

    def _is_worth_keeping(self, experiment: Experiment) -> bool:
        """When other data takes its place. An example with only its sliders moved is not."""
        saved, data = self._saved.get(experiment.origin), experiment.data
        if saved is None or experiment.origin in self._paths:
            return saved != experiment
        return not data.has_rows_of(generate(data.recipe) if data.recipe else saved.data)

    def _follow(self) -> None:
        experiment = self._store.experiment
        left, self._own = self._own, self._store.own_work
        if left.origin != self._own.origin and self._is_worth_keeping(left):
            with suppress(PlaygroundError):  # Undo still has it
                self.autosave.keep(left)
        if experiment.origin not in self._saved:  # an example as it came is nothing to save
            alive = {each.origin for each in self._store.history}
            self._saved = {origin: own for origin, own in self._saved.items() if origin in alive}
            self._saved[experiment.origin] = experiment
        name = self.path.name if self.path else experiment.data.name
        self._window.setWindowTitle(f"{name.replace('[*]', '')}[*] – ML Playground")
        self._window.setWindowModified(self._is_changed(experiment))

    def choose_file(self) -> None:
        folder = next((str(path.parent) for path in recent_files()), "")
        if name := QFileDialog.getOpenFileName(self._window, "Open", folder, _FILTERS)[0]:
            self.open(Path(name))

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._window, "Open graphs in TU format"):
            self.open(Path(name))

    def open(self, path: Path) -> None:
        def run(read: Callable[[Path], Any], take: Callable[[Any], object]) -> None:
            def done(found: Any) -> None:
                if path not in kept_work():
                    _remember(path)
                take(found)

            self._file_tasks.run(f"Opening {path.name}…", lambda: read(path), done)

        if path.is_dir():
            run(read_tu, lambda data: self._load(data, Task.CLASSIFICATION))
        elif is_experiment(path):
            run(
                open_experiment,
                lambda found: self._take(found, None if path in kept_work() else path),
            )
        elif lessons.is_lesson(path):
            run(lessons.open_lesson, self.lesson_opened.emit)
        else:
            run(
                read_table,
                lambda table: self._show(table, lambda reading: read_table(path, reading)),
            )

    def accepts(self, mime: QMimeData) -> bool:
        return mime.hasText() or any(url.isLocalFile() for url in mime.urls())

    def take(self, mime: QMimeData) -> None:
        """Something dropped or pasted: a file, or the text of a table."""
        files, text = [url.toLocalFile() for url in mime.urls() if url.isLocalFile()], mime.text()
        if files:
            self.open(Path(files[0]))
            return

        def read(reading: Reading) -> Table:
            return parse_text(text, "Clipboard", reading)

        self._file_tasks.run(
            "Reading…", lambda: read(Reading()), lambda table: self._show(table, read)
        )

    def _show(self, table: Table, read: Callable[[Reading], Table]) -> None:
        if self.preview is not None:
            self.preview.close()
            self.preview.deleteLater()
        self.preview = Preview(self._window, self._file_tasks, table, read, self._load)
        self.preview.open()

    def _load(self, data: Dataset, task: Task) -> None:
        self.replacing.emit()
        self._store.apply(lambda experiment: self._unnamed(edits.load(experiment, data, task)))

    def _unnamed(self, experiment: Experiment) -> Experiment:
        self._saved[experiment.origin] = None
        return experiment

    def _take(self, experiment: Experiment, path: Path | None) -> None:
        self.replacing.emit()
        if path is None:
            self._unnamed(experiment)
        else:
            self._paths[experiment.origin] = path
        self._store.apply(lambda earlier: experiment)

    def recover(self, path: Path, lock: QLockFile) -> None:
        def done(experiment: Experiment) -> None:
            self.autosave.adopt(path, lock)
            if home := home_of(path):
                self._paths[experiment.origin] = home
            self._take(experiment, None)
            self._store.notice_posted.emit(
                Notice("hint", "Your unsaved work is back, as it was when the app stopped.")
            )

        def failed(why: str) -> None:
            path.replace(path.with_suffix(".damaged"))
            lock.unlock()
            self._store.refuse(f"Unsaved work could not be brought back: {why}")

        self._file_tasks.run("Recovering…", lambda: open_experiment(path), done, failed)

    def offer_kept_work(self) -> None:
        """Once, after a window was closed with unsaved work."""
        newest, settings = next(iter(kept_work()), None), _settings()
        if newest is not None and settings.value("offered") != newest.name:
            settings.setValue("offered", newest.name)

            def reopen(experiment: Experiment) -> Experiment:
                self.open(newest)
                return experiment

            text = "Your unsaved work from last time is kept, under File ▸ Open recent."
            self._store.notice_posted.emit(Notice("hint", text, "Bring it back", reopen))

    def save(self) -> bool:
        return self.save_as() if self.path is None else self.save_to(self.path)

    def save_as(self) -> bool:
        name = self.path or Path(Path(self._store.experiment.data.name).stem + SUFFIX)
        path = ask_where_to_save(self._window, "Save the experiment", name, SUFFIX)
        return path is not None and self.save_to(path)

    def save_to(self, path: Path) -> bool:
        experiment = self._store.experiment
        try:
            save_experiment(experiment, path)
        except PlaygroundError as failure:
            self._store.refuse(f"{failure} Nothing was lost: try File ▸ Save as.")
            return False
        self._paths[experiment.origin], self._saved[experiment.origin] = path, experiment
        _remember(path)
        self._follow()
        self.autosave.schedule()
        self._store.notice_posted.emit(Notice("hint", f"Saved {path.name}."))
        return True
