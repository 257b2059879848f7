"""Opening, saving and closing. Each experiment that the window can reach is a piece of work."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import (
    QCoreApplication,
    QEvent,
    QLockFile,
    QMimeData,
    QObject,
    Signal,
)
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QMainWindow

from playground.core.data.dataset import Dataset
from playground.core.data.names import CLIPBOARD, shown_name
from playground.core.messages import tr
from playground.core.task import Task
from playground.core.text import valid_text
from playground.engine import edits
from playground.engine.experiment import Experiment
from playground.engine.notices import Notice
from playground.files.experiments.saving import SUFFIX, is_experiment, open_experiment
from playground.files.importing.idx import is_idx, open_idx
from playground.files.importing.photos import is_photo, read_photo
from playground.files.importing.tu import read_tu
from playground.files.samples import IMAGE_MODELS, PHOTO_MODELS, Preset, with_models
from playground.files.tables.reading import parse_text, read_table
from playground.files.tables.table import Reading, Table, UnknownEncoding
from playground.files.windows import file_name
from playground.files.work import Copy, ExperimentWork, path_to_save, stamp_of
from playground.lessons.homework.answer_files import is_answers, open_answers
from playground.lessons.homework.terms import is_handed_out
from playground.lessons.lesson import Lesson
from playground.lessons.lesson_files import is_lesson, open_lesson
from playground.ui.dialogs.preview.choice import Choice, first_choice
from playground.ui.dialogs.preview.dialog import Preview
from playground.ui.faults import notice_of
from playground.ui.file_dialogs import (
    ask_for_file,
    ask_for_folder,
    ask_where_to_save,
)
from playground.ui.state.pasted_photo import pasted_photo
from playground.ui.state.recent import HOMEWORK_OPEN, remember
from playground.ui.state.recovery import Keeper, home_of, kept_work
from playground.ui.state.store import Store
from playground.ui.workers.file_tasks import FileTasks

_MOST_SAVED_AT_ONCE = 50_000  # cells
_PATTERNS = (
    "*.playground *.lesson *.answers *.csv *.tsv *.txt *.dat *.data *.gz *.xlsx "
    "*.xls *.ods *.arff *.tab *.libsvm *.svm *.svmlight *.json *.jsonl *.ndjson *.npy *.npz *.mat "
    "*.png *.jpg *.jpeg *-ubyte *.idx"
)


def _table_in(path: Path) -> Choice | None:
    """None if the user must first choose its encoding."""
    try:
        return first_choice(read_table(path))
    except UnknownEncoding:
        return None


def _save(work: ExperimentWork, value: Experiment, path: Path | None) -> tuple[Path, Notice]:
    """Where it went, and what to tell the user."""
    if path is None:
        assert work.file is not None
        asked, path = work.file.path, path_to_save(work.file)
    else:
        asked = path
    work.save(path, value)
    if path == asked:
        text = tr("Saved {name}.", name=valid_text(path.name))
        if work.withholds_test and value.has_test_points:
            text = " ".join([text, tr("The challenge's test points are left out.")])
        return path, Notice("hint", text)
    text = tr(
        "{name} was changed elsewhere, so yours is saved beside it, as {copy}. "
        "To replace it, use File ▸ Save as.",
        name=asked.name,
        copy=path.name,
    )
    return path, Notice("warning", valid_text(text))


class Document(QObject):
    lesson_opened = Signal(object)
    answers_opened = Signal(object)  # an AnswersFile
    draft_opened = Signal(object)  # the Copy of a draft lesson
    replacing = Signal()  # other work is about to take the window
    _written = Signal(object, object)  # where a save went, if anywhere, and a Notice about it

    def __init__(self, window: QMainWindow, store: Store, file_tasks: FileTasks) -> None:
        super().__init__(window)
        self._window = window
        self.store = store
        self.tasks = file_tasks
        # By origin, so that undoing an Open also goes back to the earlier file.
        self._works: dict[str, ExperimentWork] = {}
        self._failing = False
        self._refused: object = None  # what closing would have lost, when it was last refused
        self.preview: Preview | None = None
        self.keeper = Keeper()
        self.keeper.checked.connect(self._show_safety)
        self._saving: Future[str] | None = None
        self._written.connect(self._show_saved)
        store.changed.connect(self._follow)
        self._follow()

    @property
    def work(self) -> ExperimentWork:
        return self._works[self.store.experiment.origin]

    def take_over(self, old: "Document") -> None:
        """From a window that this one replaces. The autosave and its lock stay as they are."""
        self._works = dict(old._works)
        self.keeper, old.keeper = old.keeper, self.keeper
        self.keeper.checked.connect(self._show_safety)

    def _follow(self) -> None:
        store, experiment = self.store, self.store.experiment
        if not store.in_lesson:  # whose other steps are out of the history, but can return
            alive = {each.origin for each in store.history}
            self._works = {key: work for key, work in self._works.items() if key in alive}
        if experiment.origin not in self._works:
            new = ExperimentWork(experiment, example=experiment, source=experiment.data)
            self._works[experiment.origin] = new
        self.work.withholds_test, self.work.value = store.withholds_test, experiment
        self.keeper.hold("step", self.work if store.in_lesson else None)
        self.keeper.hold("own", self._works[store.own_work.origin])
        self._show_title()

    def _show_title(self) -> None:
        work = self.work
        name = valid_text(work.file.path.name if work.file else shown_name(work.value.data))
        self._window.setWindowTitle(f"{name.replace('[*]', '')}[*] – ML Playground")
        if (modified := not work.is_saved(work.value)) != self._window.isWindowModified():
            self._window.setWindowModified(modified)

    def _show_safety(self, failure: str) -> None:
        self._show_title()
        # A refusal to close says more, and must stay on show.
        if failure and not self._failing and self._refused != self.keeper.values:
            text = tr("Autosave is not working, so save your work. {cause}", cause=failure)
            self.store.notice_posted.emit(Notice("warning", text))
        self._failing = bool(failure)

    def choose_file(self) -> None:
        filters = tr(
            "Experiments, lessons, tables and pictures ({known});;All files (*)", known=_PATTERNS
        )
        if path := ask_for_file(self._window, tr("Open"), filters):
            self.open(path)

    def choose_folder(self) -> None:
        if path := ask_for_folder(self._window, tr("Open graphs in TU format")):
            self.open(path)

    def open(self, path: Path) -> None:
        if self._saving and path.suffix == SUFFIX:
            self._saving.result()  # it may be this very file
        kept = path in kept_work()
        # Stamped before it is read, so that a change meanwhile is noticed.
        copy = partial(Copy, path.absolute(), stamp_of(path))

        def run(read: Callable[[Path], Any], take: Callable[[Any], object]) -> None:
            def done(found: Any) -> None:
                if not kept:
                    remember(path)
                take(found)

            title = tr("Opening {name}…", name=valid_text(path.name))
            self.tasks.run(title, partial(read, path), done)

        def take_experiment(found: Experiment) -> None:
            file, backup = (None, copy(found)) if kept else (copy(found), None)
            self._take(ExperimentWork(found, file=file, backup=backup))

        def take_lesson(found: Lesson) -> None:
            if is_handed_out(found):
                remember(path, HOMEWORK_OPEN)
            self.lesson_opened.emit(found)

        if path.is_dir():
            run(read_tu, self._load_graphs)
        elif is_experiment(path):
            run(open_experiment, take_experiment)
        elif kept:
            run(open_lesson, lambda found: self.draft_opened.emit(copy(found)))
        elif is_answers(path):
            run(open_answers, self.answers_opened.emit)
        elif is_lesson(path):
            run(open_lesson, take_lesson)
        elif is_photo(path):
            run(read_photo, lambda data: self._load_photo(True, data))
        elif is_idx(path):
            run(open_idx, lambda found: self._load(True, found[0], found[1], IMAGE_MODELS))
        else:
            read = partial(read_table, path)
            run(_table_in, partial(self._preview, valid_text(path.name), True, read))

    def accepts(self, mime: QMimeData) -> bool:
        return mime.hasText() or mime.hasImage() or any(url.isLocalFile() for url in mime.urls())

    def take(self, mime: QMimeData) -> None:
        """Something dropped or pasted: a file, a picture, or the text of a table."""
        if files := [url.toLocalFile() for url in mime.urls() if url.isLocalFile()]:
            self.open(Path(files[0]))
        elif mime.hasImage() and (mime.hasUrls() or not mime.text().strip()):
            # A spreadsheet offers a picture of its cells too, and a browser a picture's address.
            pasted = partial(pasted_photo, QImage(mime.imageData()))
            self.tasks.run(tr("Reading…"), pasted, partial(self._load_photo, False))
        else:
            name = CLIPBOARD
            read = partial(parse_text, mime.text(), name)
            show = partial(self._preview, name, False, read)
            self.tasks.run(tr("Reading…"), lambda: first_choice(read()), show)

    def _preview(
        self, name: str, has_file: bool, read: Callable[[Reading], Table], choice: Choice | None
    ) -> None:
        if self.preview is not None:
            self.preview.close()
            self.preview.deleteLater()
        load = partial(self._load, has_file)
        preview = self.preview = Preview(self._window, self.store, self.tasks, read, load)

        def show(_: None) -> None:
            if choice is None:
                preview.ask_for_encoding(name)
            else:
                preview.take(choice)
            preview.open()

        # Making it and filling it take 50 ms each, so the window gets a turn in between.
        self.tasks.run(tr("Reading…"), lambda: None, show)

    def _load_graphs(self, data: Dataset) -> None:
        valued = data.columns and not data.labels.any()
        self._load(True, data, Task.REGRESSION if valued else Task.CLASSIFICATION)

    def _load_photo(self, has_file: bool, data: Dataset) -> None:
        self._load(has_file, data, Task.CLUSTERING, PHOTO_MODELS)

    def _load(
        self, has_file: bool, data: Dataset, task: Task, models: tuple[Preset, ...] = ()
    ) -> None:
        self.replacing.emit()
        loaded = edits.load(self.store.experiment, data, task)
        if data.photo or data.shows_images:
            loaded = with_models(loaded, models)
        self._take(ExperimentWork(loaded, source=data if has_file else None))

    def _take(self, work: ExperimentWork) -> None:
        self.replacing.emit()
        self._works[work.value.origin] = work
        self.store.apply(lambda earlier: work.value)

    def recover(self, path: Path, lock: QLockFile) -> None:
        def done(found: Experiment) -> None:
            self.keeper.locks[path] = lock
            backup = Copy(path, stamp_of(path), found)
            self._take(ExperimentWork(found, file=home_of(path), backup=backup))
            text = tr("Your unsaved work is back, as it was when the app stopped.")
            self.store.notice_posted.emit(Notice("hint", text))

        def failed(why: str) -> None:
            with suppress(OSError):
                path.replace(path.with_suffix(".damaged"))
            lock.unlock()
            self.store.refuse(tr("Unsaved work could not be brought back: {cause}", cause=why))

        self.tasks.run(tr("Recovering…"), partial(open_experiment, path), done, failed)

    def save(self) -> None:
        if self.work.file is None:
            self.save_as()
        else:
            self.save_to(None)

    def save_as(self) -> None:
        file, data = self.work.file, self.store.experiment.data
        name = file.path if file else file_name(Path(shown_name(data)).stem, SUFFIX)
        if path := ask_where_to_save(self._window, tr("Save the experiment"), name, SUFFIX):
            self.save_to(path)

    def save_to(self, path: Path | None) -> bool:
        """Without a path, to the work's own file. False if that has failed already.

        Large work is written while the user goes on.
        """
        work, value = self.work, self.work.value

        def write() -> str:
            try:
                self._written.emit(*_save(work, value, path))
            except Exception as cause:
                failure = notice_of(cause).text
                text = tr("{cause} Nothing was lost: try File ▸ Save as.", cause=failure)
                self._written.emit(None, Notice("error", valid_text(text)))
                return failure
            return ""

        self._saving = self.keeper.in_turn(write)
        if sum(data.values.size for data in value.data_sets) > _MOST_SAVED_AT_ONCE:
            self.store.notice_posted.emit(Notice("hint", tr("Saving…")))
            return True
        failure = self._saving.result()
        QCoreApplication.sendPostedEvents(self, QEvent.Type.MetaCall)
        return not failure

    def _show_saved(self, path: Path | None, notice: Notice) -> None:
        if path is not None:
            remember(path)
        self._show_title()
        self.store.notice_posted.emit(notice)

    def close(self) -> bool:
        """Whether the window may close. Work is lost only at a second try, with nothing changed."""
        if self._saving and not self._saving.done() and self._saving.result():
            return False  # the user must see that it failed
        failure = self.keeper.keep_all()
        if not failure or self._refused == self.keeper.values:
            return True
        self._refused = self.keeper.values
        self._failing = True
        self.store.refuse(tr("{cause} Save your work, or close again to lose it.", cause=failure))
        return False
