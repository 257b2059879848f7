"""The menus, and the commands in them."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from playground.engine import edits
from playground.engine.charts import chart_of
from playground.engine.edits import point_edits
from playground.lessons.lesson import shipped_lessons
from playground.ui.dialogs.help import about, shortcuts, show_page
from playground.ui.faults import app_folder
from playground.ui.state.document import recent_files
from playground.ui.state.recovery import kept_work
from playground.ui.theme import DARK, LIGHT, Theme, system_theme
from playground.ui.widgets.basic import keep_icon, literal

if TYPE_CHECKING:
    from playground.ui.window import Window

Keys = QKeySequence.StandardKey
_ZOOM = 1.4


class Commands(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._store = window, window.store
        self._theme: Theme | None = None
        menus = {
            "&File": self._file,
            "&Edit": self._edit,
            "&View": self._view,
            "&Lessons": self._lessons,
            "&Help": self._help,
        }
        for title, fill in menus.items():
            fill(window.menuBar().addMenu(title))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self._store.changed.connect(self._refresh)
        self._refresh()

    @property
    def on_toolbar(self) -> list[QAction]:
        return [self.zoom_out, self.zoom_in, self.fit, self.clear, self.undo, self.redo]

    def _add(
        self, menu: QMenu, title: str, act: Callable[[], object], *keys: Keys | str, icon: str = ""
    ) -> QAction:
        action = menu.addAction(title)
        action.triggered.connect(lambda: act())
        sequences: list[QKeySequence] = []
        for key in keys:
            bound = [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
            # Bound twice, a key would be ambiguous and do nothing.
            sequences += [sequence for sequence in bound if sequence not in sequences]
        action.setShortcuts(sequences)
        if keys:
            self._window.addAction(action)  # so that the keys work while the menus are hidden
        if icon:
            keep_icon(action, icon, self._store)
            shown = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(f"{action.iconText()} ({shown})")
        return action

    def _file(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add, menu)
        document = window.document
        add("&Open…", document.choose_file, Keys.Open)
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        add("Open a folder of &graphs…", document.choose_folder)
        menu.addSeparator()
        add("&Save", document.save, Keys.Save)
        add("Save &as…", document.save_as, Keys.SaveAs, "Ctrl+Shift+S")
        add("&Export a figure, GIF or CSV…", window.exporter.start, "Ctrl+E")
        menu.addSeparator()
        add("&Quit", QApplication.closeAllWindows, "Ctrl+Q")

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        titles = {path: path.name for path in recent_files()}
        titles |= {
            path: f"Unsaved work, {path.name[:16].replace('.', ':')}" for path in kept_work()
        }
        titles |= {
            path: f"Lesson {path.name[:22]}"
            for path in sorted(app_folder().glob("draft *.lesson"))[-5:]
        }
        for path, title in titles.items():
            menu.addAction(literal(title), partial(self._window.document.open, path))
        if not titles:
            menu.addAction("Nothing yet").setEnabled(False)

    def _edit(self, menu: QMenu) -> None:
        window, store, add = self._window, self._store, partial(self._add, menu)
        self.undo = add("&Undo", store.undo, Keys.Undo, icon="undo")
        self.redo = add("&Redo", store.redo, Keys.Redo, "Ctrl+Shift+Z", "Ctrl+Y", icon="redo")
        menu.addSeparator()
        add("&Copy the canvas", lambda: window.exporter.copy("canvas"), Keys.Copy)
        add(
            "Copy the c&hart",
            lambda: window.exporter.copy(chart_of(store.experiment).name),
            "Ctrl+Shift+C",
        )
        add(
            "&Paste a table",
            lambda: window.document.take(QGuiApplication.clipboard().mimeData()),
            Keys.Paste,
        )
        menu.addSeparator()
        add("Re&name the class", lambda: window.classes.start_renaming(store.brush.label), "F2")
        clear = partial(store.apply, point_edits.clear)
        self.clear = add("C&lear all points", clear, "Ctrl+Shift+Del", icon="trash-can-outline")

    def _view(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add, menu)
        zoom = window.viewport.zoom
        self.zoom_in = add(
            "Zoom &in", partial(zoom, _ZOOM), Keys.ZoomIn, "Ctrl+=", icon="magnify-plus-outline"
        )
        self.zoom_out = add(
            "Zoom &out", partial(zoom, 1 / _ZOOM), Keys.ZoomOut, icon="magnify-minus-outline"
        )
        self.fit = add("&Fit to data", window.viewport.fit, "Ctrl+0", icon="fit-to-screen-outline")
        self.pin = add(
            "&Pin to compare", partial(self._store.apply, edits.pin), "Ctrl+D", icon="pin-outline"
        )
        self.pin.setIconText("Compare")
        menu.addSeparator()
        add(
            "P&resent, or stop presenting",
            lambda: window.present(not window.store.presenting),
            "F5",
            "F11",
        )
        menu.addSeparator()
        themes = QActionGroup(self)
        for title, theme in (("&System colours", None), ("&Light", LIGHT), ("&Dark", DARK)):
            action = add(title, partial(self._choose_theme, theme))
            action.setCheckable(True)
            action.setChecked(theme is None)
            themes.addAction(action)

    def _lessons(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add, menu)
        first = add("&Next step", partial(self._advance, 1), "PgDown")
        add("&Previous step", partial(self._advance, -1), "PgUp")
        self._leave = add("&Leave the lesson", lambda: window.lesson.leave())
        menu.addSeparator()
        add("&Open a lesson…", window.document.choose_file)
        add("&Make a lesson…", window.edit_lesson)
        self._adapt = add("&Edit this lesson…", lambda: window.edit_lesson(window.lesson.lesson))

        def show() -> None:
            if menu.actions()[0] is first:  # reading them is kept off the way to the first paint
                for number, lesson in enumerate(shipped_lessons().values(), start=1):
                    action = QAction(literal(f"{number}. {lesson.title}"), menu)
                    action.triggered.connect(lambda _=False, own=lesson: window.lesson.start(own))
                    menu.insertAction(first, action)
                menu.insertSeparator(first)
            for action in (self._leave, self._adapt):
                action.setEnabled(window.lesson.lesson is not None)

        menu.aboutToShow.connect(show)

    def _advance(self, by: int) -> None:
        """Outside a lesson, a clicker steps the player."""
        window = self._window
        (window.lesson.advance if window.lesson.lesson else window.player.step)(by)

    def _help(self, menu: QMenu) -> None:
        page = partial(show_page, self._window, self._store)
        self._add(
            menu,
            "&Keyboard shortcuts",
            lambda: page("Keyboard shortcuts", shortcuts(self._window)),
            "F1",
        )
        self._add(menu, "&About and credits", lambda: page("About ML Playground", about()))

    def _choose_theme(self, theme: Theme | None) -> None:
        self._theme = theme
        self._follow_system()

    def _follow_system(self) -> None:
        self._store.set_look(theme=self._theme or system_theme())

    def _refresh(self) -> None:
        self.undo.setEnabled(self._store.can_undo)
        self.redo.setEnabled(self._store.can_redo)
