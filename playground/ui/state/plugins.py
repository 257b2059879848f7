"""A window's plug-ins: it loads them, and loads them again whenever they are saved."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar
from weakref import WeakSet

from PySide6.QtCore import QObject, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from playground import plugins
from playground.core.messages import tr
from playground.core.text import quoted, valid_text
from playground.engine.experiment import Experiment
from playground.engine.notices import Notice
from playground.files.work import stamp_of
from playground.files.writing import write_whole
from playground.models import Model, all_models, estimators
from playground.plugins import MissingModel, Plugin
from playground.ui.file_dialogs import ask_for_file, ask_where_to_save
from playground.ui.state.settings import remember_plugin, remembered_plugin
from playground.ui.state.store import Store
from playground.ui.state.tasks import Tasks
from playground.ui.workers.file_tasks import FileTasks

# A file watcher would lose the file when an editor replaces it.
_POLL_MS = 250


class Plugins(QObject):
    _every: ClassVar[WeakSet["Plugins"]] = WeakSet()  # all windows share the models

    def __init__(self, window: QWidget, store: Store) -> None:
        super().__init__(window)
        self._window, self._store = window, store
        self.tasks = FileTasks(store)
        self._stamps: dict[Path, str] = {}  # of each file, when it was last read
        self._waiting: list[Path] = []
        self._loading: Path | None = None
        self._wanted: Path | None = None  # the file whose model is to be chosen once it loads
        self._installed_due = False
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._look)
        self.tasks.worker.settled.connect(self._go_on)
        store.reported.connect(self._offer_remedy)
        self._every.add(self)

    def start(self, paths: Sequence[Path], choose: bool) -> None:
        """At launch. Installed plug-ins wait for the first picture."""
        for path in paths:
            self.load(path, choose and path is paths[0])
        self._installed_due = True
        self._poll.start()

    def take_over(self, old: "Plugins") -> None:
        self._stamps, self._wanted = old._stamps, old._wanted
        self._waiting = [path for path in (old._loading, *old._waiting) if path]
        self._installed_due = old._installed_due or old.tasks.worker.busy
        self._poll.start()

    def stop(self) -> None:
        self._every.discard(self)
        self._poll.stop()
        self._waiting.clear()
        self._installed_due = False

    def choose_file(self) -> None:
        if path := ask_for_file(self._window, tr("Load a plug-in"), tr("Python files (*.py)")):
            self.load(path)

    def write_template(self) -> None:
        if path := ask_where_to_save(self._window, tr("Save a new plug-in"), "my_model.py", ".py"):
            taken = {kind.name for kind in all_models() if plugins.file_of(kind) != path}
            text = plugins.template(self._store.experiment.task, path.stem, taken)
            write = partial(write_whole, path, text.encode())
            self.tasks.run(tr("Saving…"), write, lambda _: self.load(path))

    def load(self, path: Path, choose: bool = True) -> None:
        path = path.resolve()
        self._stamps[path] = stamp_of(path)
        self._wanted = path if choose else self._wanted
        if path not in self._waiting:
            self._waiting.append(path)
        if path == self._loading:  # the older text may never return
            self.tasks.cancel()
        self._poll.start()
        self._go_on()

    def _look(self) -> None:
        for path, stamp in list(self._stamps.items()):
            if stamp_of(path) != stamp and path.exists():
                self.load(path, choose=False)
        self._go_on()
        if not (self._stamps or self._installed_due):
            self._poll.stop()

    def _go_on(self) -> None:
        if self.tasks.worker.busy:
            return
        self._loading = path = self._waiting.pop(0) if self._waiting else None
        if path is not None:
            title = tr("Loading {name}…", name=valid_text(path.name))
            self.tasks.run(title, partial(plugins.read_file, path), self._take_file)
        elif self._installed_due and self._store.report is not None:
            self._installed_due = False
            self.tasks.run(tr("Loading plug-ins…"), plugins.installed_plugins, self._take_installed)

    def _take_installed(self, found: list[Plugin]) -> None:
        failures = [plugins.install(plugin).failure for plugin in found]
        self._renew()
        if any(failures):
            self._store.refuse(" ".join(filter(None, failures)))

    def _take_file(self, plugin: Plugin) -> None:
        store, path = self._store, plugin.source.path
        before = store.experiment
        plugin = plugins.install(plugin)
        self._renew()
        if plugin.failure:
            self._post(
                Notice("error", plugin.failure, tr("Show the file")), partial(_show_file, path)
            )
            return
        kinds, name = list(plugin.models), valid_text(path.name)
        remember_plugin(path, (kind.name for kind in kinds))
        revived = any(type(plugins.current(model)) in kinds for model in _missing_in(before))
        asked = self._wanted == path
        self._follow(plugin, asked and not revived and not store.in_lesson)
        if asked:
            self._wanted = None
            text = tr("Loaded {name}. Edit it and save, and the picture follows.", name=name)
            self._post(Notice("hint", text, tr("Show the file")), partial(_show_file, path))
        else:
            store.notice_posted.emit(Notice("hint", tr("Loaded {name}.", name=name)))

    def _follow(self, plugin: Plugin, choose: bool) -> None:
        """A model on show that has a new name or a new task takes its settings along."""
        store, kinds, model = self._store, list(plugin.models), self._store.experiment.model
        source, named = plugins.source_of(type(model)), [k for k in kinds if k.name == model.name]
        is_its = bool(named) or (source is not None and source.path == plugin.source.path)
        moved = isinstance(model, MissingModel) and is_its
        if moved or (choose and type(model) not in kinds):
            kind = next(iter([*named, *(k for k in kinds if k.task is model.task), *kinds]))
            Tasks.of(store).choose(kind)
            if moved and type(store.experiment.model) is kind:
                store.apply(partial(replace, model=plugins.carried_over(model, kind)))

    def _renew(self) -> None:
        for each in list(self._every):
            each._store.renew_models()

    def _offer_remedy(self) -> None:
        """For a model on show that is missing or has failed, a button that helps."""
        for report in (picture.report for picture in self._store.pictures):
            failed = not report.trained and any(n.kind == "error" for n in report.notices[:1])
            if failed and (remedy := self._remedy(report.experiment.model, report.notices[0])):
                shown = (pane.fit_key() for pane in self._store.experiment.panes())
                if report.experiment.fit_key() in shown:
                    self._post(*remedy)
                    return

    def _remedy(self, model: Model, notice: Notice) -> tuple[Notice, Callable[[], object]] | None:
        if source := plugins.source_of(type(model)):
            return replace(notice, remedy=tr("Show the file")), partial(_show_file, source.path)
        if not isinstance(model, MissingModel):
            return None
        if model.name.startswith(estimators.PREFIX):
            load = partial(self._load_estimator, model.name)
            return replace(notice, remedy=tr("Load from scikit-learn")), load
        if path := remembered_plugin(model.name):
            text = tr(
                "The model {name} is missing. You last loaded it from {path}.",
                name=quoted(model.name),
                path=valid_text(str(path)),
            )
            title = tr("Load {name}", name=valid_text(path.name).replace("&", "&&"))
            return replace(notice, text=text, remedy=title), partial(self.load, path)
        return replace(notice, remedy=tr("Load the plug-in…")), self.choose_file

    def _load_estimator(self, name: str) -> None:
        work = partial(estimators.estimator_named, name)
        self.tasks.run(tr("Loading {name}…", name=name), work, lambda _: self._renew())

    def _post(self, notice: Notice, act: Callable[[], object]) -> None:
        def unchanged(experiment: Experiment) -> Experiment:
            QTimer.singleShot(0, self, act)
            return experiment

        self._store.notice_posted.emit(replace(notice, edit=unchanged))


def _missing_in(experiment: Experiment) -> list[Model]:
    return [pane.model for pane in experiment.panes() if isinstance(pane.model, MissingModel)]


def _show_file(path: Path) -> None:
    """Its folder: on some systems, opening a .py file runs it."""
    QDesktopServices.openUrl(QUrl.fromLocalFile(str(path.parent)))
