"""The menus, and the commands in them."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Protocol

from PySide6.QtCore import QObject, QSize
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QToolButton

from playground.core.messages import tr
from playground.core.task import Task
from playground.core.text import valid_text
from playground.engine import edits
from playground.engine.charts import chart_of
from playground.engine.edits import point_edits
from playground.engine.photos import compresses
from playground.lessons.homework.terms import is_handed_out
from playground.lessons.lesson import Lesson
from playground.models import estimators
from playground.ui.canvas.comparing import CompareMenu
from playground.ui.dialogs.estimators import choose_estimator
from playground.ui.dialogs.export import Exporter
from playground.ui.dialogs.help import about, shortcuts, show_page
from playground.ui.editing.precise import PreciseEditing
from playground.ui.guess.panel import GuessPanel
from playground.ui.homework.notebook import Notebook
from playground.ui.keys import bindings, with_key
from playground.ui.languages.choosing import LanguageMenu
from playground.ui.lessons.story import Story
from playground.ui.panels.chart import ChartPanel
from playground.ui.panels.classes import ClassBar
from playground.ui.panels.inside import InsidePanel
from playground.ui.panels.inspector import Inspector
from playground.ui.panels.player import Player
from playground.ui.panels.scores import ScorePanel
from playground.ui.pickers.lessons import LessonPicker
from playground.ui.plots.layers import LayersMenu
from playground.ui.state.document import Document
from playground.ui.state.plugins import Plugins
from playground.ui.state.recent import recent_files
from playground.ui.state.recovery import SETTINGS, kept_work
from playground.ui.state.settings import app_settings
from playground.ui.state.store import Store
from playground.ui.state.viewport import Viewport
from playground.ui.theme import DARK, LIGHT, Theme, system_theme
from playground.ui.truth.samples import AnotherSample
from playground.ui.widgets.basic import configured, keep_icon, literal, tool_button
from playground.ui.widgets.terms import offer_terms

if TYPE_CHECKING:
    from playground.ui.editor.panel import LessonEditor

Keys = QKeySequence.StandardKey
_ZOOM = 1.4
_THEMES = {"light": LIGHT, "dark": DARK}


class Parts(Protocol):
    """What the commands act on."""

    store: Store
    document: Document
    plugins: Plugins
    exporter: Exporter
    viewport: Viewport
    lesson: Story
    notebook: Notebook
    lessons: LessonPicker
    chart: ChartPanel
    inside: InsidePanel
    inspector: Inspector
    scores: ScorePanel
    guess: GuessPanel
    editing: PreciseEditing
    sampling: AnotherSample
    classes: ClassBar
    player: Player
    editor: "LessonEditor | None"

    def present(self, on: bool) -> None: ...

    def edit_draft(self) -> "LessonEditor": ...


class Commands(QObject):
    def __init__(self, window: QMainWindow, parts: Parts) -> None:
        super().__init__(window)
        self._window = window
        self._parts = parts
        self._store = parts.store
        self._theme = _THEMES.get(str(app_settings().value("theme")))
        self._file(window.menuBar().addMenu(tr("&File")))
        self._edit(window.menuBar().addMenu(tr("&Edit")))
        self._view(window.menuBar().addMenu(tr("&View")))
        self._lessons(window.menuBar().addMenu(tr("&Lessons")))
        self._help(window.menuBar().addMenu(tr("&Help")))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        if self._theme is not None:
            self._follow_system()
        self._store.changed.connect(self._refresh)
        self._store.look_changed.connect(self._refresh)
        self._refresh()

    def above_the_stage(self) -> list[QToolButton]:
        compare = tool_button(self.compare.menuAction(), text=True)
        compare.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        save = tool_button(self.redrawn, text=True)
        if not self.redrawn.isVisible():
            save.hide()
        self.redrawn.visibleChanged.connect(lambda: save.setHidden(not self.redrawn.isVisible()))
        return [save, tool_button(self.blank, text=True), compare, tool_button(self.sides)]

    def in_the_strip(self) -> list[QToolButton]:
        buttons = [tool_button(self.tools), tool_button(self._stop)]
        return [configured(button, iconSize=QSize(14, 14)) for button in buttons]

    def _add(
        self, menu: QMenu, title: str, act: Callable[[], object], *keys: Keys | str, icon: str = ""
    ) -> QAction:
        action = menu.addAction(title)
        # macOS would guess from the title, and take "Salir de la lección" for Quit.
        action.setMenuRole(QAction.MenuRole.NoRole)
        action.triggered.connect(lambda: act())
        sequences: list[QKeySequence] = []
        for key in keys:
            bound = bindings(key) if isinstance(key, str) else QKeySequence.keyBindings(key)
            # Bound twice, a key would be ambiguous and do nothing.
            sequences += [sequence for sequence in bound if sequence not in sequences]
        action.setShortcuts(sequences)
        if keys:
            self._window.addAction(action)  # so that the keys work while the menus are hidden
        if icon:
            keep_icon(action, icon, self._store)
            action.setToolTip(with_key(action.iconText(), action.shortcut()))
        return action

    def _file(self, menu: QMenu) -> None:
        parts, add = self._parts, partial(self._add, menu)
        document = parts.document
        add(tr("&Open…"), document.choose_file, Keys.Open)
        recent = menu.addMenu(tr("Open &recent"))
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        add(tr("Open a folder of &graphs…"), document.choose_folder)
        menu.addSeparator()
        add(tr("&Save"), document.save, Keys.Save)
        add(tr("Save &as…"), document.save_as, Keys.SaveAs, "Ctrl+Shift+S")
        add(tr("&Export a figure, GIF or CSV…"), parts.exporter.start, "Ctrl+E")
        add(tr("Export a Python s&cript or notebook…"), parts.exporter.start_script)
        title, save = tr("Save the redrawn pic&ture…"), parts.exporter.save_redrawn
        self.redrawn = add(title, save, icon="download")
        self.redrawn.setIconText(tr("Save picture"))
        self.redrawn.setToolTip(tr("Save the redrawn picture at full size, as a PNG"))
        add(tr("&Print…"), parts.exporter.print_figure, Keys.Print)
        menu.addSeparator()
        add(tr("&New plug-in…"), parts.plugins.write_template)
        add(tr("&Load a plug-in…"), parts.plugins.choose_file)
        choose = partial(choose_estimator, self._window, self._store)
        add(tr("sci&kit-learn estimator…"), choose).setVisible(estimators.installed())
        menu.addSeparator()
        add(tr("&Quit"), QApplication.closeAllWindows, "Ctrl+Q").setMenuRole(
            QAction.MenuRole.QuitRole
        )

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        titles = {path: valid_text(path.name) for path in recent_files()}
        for path in sorted(kept_work(), key=lambda path: path.parent.name == SETTINGS):
            titles[path] = tr("Unsaved: {name}", name=path.stem.rsplit(" ", 1)[0])
        for path, title in titles.items():
            menu.addAction(literal(title), partial(self._parts.document.open, path))
        if not titles:
            menu.addAction(tr("Nothing yet")).setEnabled(False)

    def _edit(self, menu: QMenu) -> None:
        parts, store, add = self._parts, self._store, partial(self._add, menu)
        self.undo = add(tr("&Undo"), store.undo, Keys.Undo, icon="undo")
        self.redo = add(tr("&Redo"), store.redo, Keys.Redo, "Ctrl+Shift+Z", "Ctrl+Y", icon="redo")
        menu.addSeparator()
        copy = parts.exporter.copy
        add(tr("&Copy the canvas"), partial(copy, "canvas"), Keys.Copy)
        add(tr("Copy the c&hart"), lambda: copy(chart_of(store.experiment).name), "Ctrl+Shift+C")
        clipboard = QGuiApplication.clipboard()
        add(
            tr("&Paste a table or picture"),
            lambda: parts.document.take(clipboard.mimeData()),
            Keys.Paste,
        )
        menu.addSeparator()
        add(tr("Re&name the class"), lambda: parts.classes.start_renaming(store.brush.label), "F2")
        clear = partial(store.apply, point_edits.clear)
        add(tr("C&lear all points"), clear, "Ctrl+Shift+Del")
        self.blank = add(tr("&Blank canvas"), self._start_blank, "Ctrl+N", icon="file-outline")
        self.blank.setIconText(tr("Blank"))
        for part in (parts.editing, parts.sampling, parts.guess):
            menu.addSeparator()
            menu.addActions(part.commands)
            self._window.addActions(part.commands)

    def _start_blank(self) -> None:
        self._store.apply(edits.load_blank)
        label = self._store.brush.label if self._store.experiment.task is Task.RANKING else 0
        self._store.set_brush(tool="point", label=label, test=False)

    def _view(self, menu: QMenu) -> None:
        parts, add = self._parts, partial(self._add, menu)
        near, far = (partial(parts.viewport.zoom, by) for by in (_ZOOM, 1 / _ZOOM))
        fit = parts.viewport.fit
        add(tr("Zoom &in"), near, Keys.ZoomIn, "Ctrl+=")
        add(tr("Zoom &out"), far, Keys.ZoomOut)
        add(tr("&Fit to data"), fit, "Ctrl+0")
        self.compare = CompareMenu(self._window, self._store)
        menu.addMenu(self.compare)
        menu.addMenu(LayersMenu(self._window, self._store))
        menu.addSeparator()
        swaps = [parts.chart.enlarge, parts.inside.enlarge, parts.inspector.enlarge]
        menu.addActions(swaps)
        self._window.addActions(swaps)
        self.sides = add(tr("&Hide the side panels"), str, "F9", icon="arrow-expand-horizontal")
        self.sides.setCheckable(True)
        menu.addAction(parts.scores.hide_test)
        menu.addSeparator()
        toggle = lambda: parts.present(not self._store.presenting)  # noqa: E731
        self.present = add(tr("P&resent"), toggle, "F5", "F11", icon="presentation-play")
        self._stop = QAction(tr("Stop presenting"), self)
        self._stop.triggered.connect(toggle)
        self.tools = QAction(tr("Show the drawing tools"), self, checkable=True)
        keep_icon(self._stop, "close", self._store)
        keep_icon(self.tools, "pencil-outline", self._store)
        menu.addSeparator()
        themes = QActionGroup(self)
        titles = {None: tr("&System colours"), LIGHT: tr("&Light"), DARK: tr("&Dark")}
        for theme, title in titles.items():
            action = add(title, partial(self._choose_theme, theme))
            action.setCheckable(True)
            action.setChecked(theme is self._theme)
            themes.addAction(action)
        menu.addSeparator()
        menu.addMenu(LanguageMenu(self._window))

    def _lessons(self, menu: QMenu) -> None:
        parts, add = self._parts, partial(self._add, menu)
        story, notebook = parts.lesson, parts.notebook
        choose = parts.lessons.start
        self.lessons = add(tr("&Choose a lesson…"), choose, "Ctrl+L", icon="school-outline")
        self.lessons.setIconText(tr("Lessons"))
        add(tr("&Open a lesson…"), parts.document.choose_file)
        add(tr("&Next step"), partial(self._advance, 1), "PgDown")
        add(tr("&Previous step"), partial(self._advance, -1), "PgUp")
        leave = add(tr("Lea&ve the lesson"), story.leave)
        menu.addSeparator()
        save = add(tr("&Save my answers…"), notebook.save_as)
        student = add(tr("Change s&tudent…"), notebook.change_student)
        menu.addSeparator()
        add(tr("&Make a lesson…"), parts.edit_draft)
        adapt = add(tr("&Edit this lesson…"), self._edit_lesson)
        handout = add(tr("Export a &handout…"), self._export_handout)
        menu.addSeparator()
        assign = add(tr("Set as home&work…"), self._set_homework)
        add(tr("Mar&k homework…"), self._mark_homework)

        def show() -> None:
            lesson = notebook.lesson
            leave.setEnabled(lesson is not None)
            save.setEnabled(lesson is not None and not notebook.reviewing)
            student.setEnabled(not notebook.reviewing)
            handout.setEnabled(not notebook.open_choices)  # it would show what follows them
            for action, own in ((adapt, lesson), (assign, lesson or self._draft)):
                action.setEnabled(own is not None and not is_handed_out(own))

        menu.aboutToShow.connect(show)

    @property
    def _draft(self) -> Lesson | None:
        editor = self._parts.editor
        return editor.draft.lesson if editor and editor.isVisible() and editor.steps else None

    def _edit_lesson(self) -> None:
        lesson, index = self._parts.notebook.lesson, self._parts.lesson.index
        self._parts.edit_draft().edit(lesson, index)  # opening the editor leaves the lesson

    # Their dialogs are imported when they are needed, to keep the launch short.
    def _export_handout(self) -> None:
        from playground.ui.prose.handout_dialog import ask_for_handout

        tasks, lesson = self._parts.exporter.file_tasks, self._parts.lesson.lesson or self._draft
        ask_for_handout(self._window, self._store, tasks, lesson)

    def _set_homework(self) -> None:
        from playground.ui.homework.setting import set_as_homework

        if lesson := self._parts.notebook.lesson or self._draft:
            set_as_homework(self._window, lesson)

    def _mark_homework(self) -> None:
        from playground.ui.homework.marking import mark_homework

        mark_homework(self._window, self._parts.notebook)

    def _show_glossary(self) -> None:
        from playground.ui.prose.browser import show_glossary

        show_glossary(self._window, self._store)

    def _advance(self, by: int) -> None:
        """Outside a lesson, a clicker steps the chart, or else the player."""
        parts = self._parts
        if parts.lesson.lesson or parts.lesson.busy:
            parts.lesson.advance(by)
        elif not parts.chart.step(by):
            parts.player.step(by)

    def _help(self, menu: QMenu) -> None:
        page = partial(show_page, self._window, self._store)
        add = partial(self._add, menu)
        keys = tr("Keyboard shortcuts")
        add(tr("&Keyboard shortcuts"), lambda: page(keys, shortcuts(self._window)), "F1")
        add(tr("&Glossary"), self._show_glossary)
        add(tr("&What is this?"), partial(offer_terms, self._store, self._window), "Shift+F1")
        credit = add(tr("&About and credits"), lambda: page(tr("About ML Playground"), about()))
        credit.setMenuRole(QAction.MenuRole.AboutRole)

    def _choose_theme(self, theme: Theme | None) -> None:
        self._theme = theme
        names = (name for name, each in _THEMES.items() if each is theme)
        app_settings().setValue("theme", next(names, "system"))
        self._follow_system()

    def _follow_system(self) -> None:
        self._store.set_look(theme=self._theme or system_theme())

    def _refresh(self) -> None:
        self.undo.setEnabled(self._store.can_undo)
        self.redrawn.setVisible(compresses(self._store.experiment))
        self.redo.setEnabled(self._store.can_redo)
        for action in (self._stop, self.tools):
            action.setEnabled(self._store.presenting)
