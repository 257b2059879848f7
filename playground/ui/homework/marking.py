"""Marks a folder of answers, and shows a table of the students."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from playground.core.messages import language, tr, tr_later, trn
from playground.core.text import quoted, shortened, valid_text
from playground.files.english import made_in_english
from playground.files.windows import file_name
from playground.files.writing import write_whole
from playground.lessons.course import shipped_lessons, translated
from playground.lessons.homework.answer_files import open_answers
from playground.lessons.homework.mark_sheet import STATUSES, MarkSheet, Row, mark_folder
from playground.lessons.homework.storage import Book
from playground.lessons.homework.submissions import as_left
from playground.lessons.lesson import SUFFIX, Lesson
from playground.lessons.lesson_files import open_lesson
from playground.ui.dialogs.sizing import resize_for_text
from playground.ui.file_dialogs import ask_for_file, ask_for_folder, ask_where_to_save
from playground.ui.homework.notebook import Notebook
from playground.ui.homework.working import WorkingDialog
from playground.ui.state.recent import HOMEWORK_SET, recent_files
from playground.ui.widgets.basic import (
    Chooser,
    column,
    configured,
    label,
    literal,
    push_button,
    row,
    tip,
)

_OWN, _FILE = "own", "file"  # beside the built-in lessons' names


class MarkingDialog(WorkingDialog):
    """It marks once it has a lesson and a folder, and steps aside while answers are on show."""

    def __init__(self, parent: QWidget, notebook: Notebook) -> None:
        super().__init__(parent, tr("Mark homework"))
        self._notebook = notebook
        self._lesson: Lesson | None = None
        self._folder: Path | None = None
        self._aside = False
        self._set: list[Path] = []  # the lecturer's copies of homework, newest first
        self._file: Path | None = None  # that of the lesson
        self.sheet: MarkSheet | None = None
        self.lessons = Chooser(tr("Lesson"), self._choose_lesson)
        self.lessons.setPlaceholderText(tr("Choose the homework…"))
        self.folder = push_button(tr("Choose the folder…"), self._choose_folder)
        self.again = push_button(tr("Mark again"), self._mark)
        self.stop = push_button(tr("Cancel"), self.cancel)
        self.table = configured(
            QTreeWidget(),
            accessibleName=tr("Students"),
            rootIsDecorated=False,
            uniformRowHeights=True,
        )
        points = tr(tr_later("Points", "a student's mark"))
        headers = tr("Student"), tr("Status"), points, tr("Choices"), tr("Challenges")
        self.table.setHeaderLabels([*headers, tr("To read"), tr("Notes")])
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.detail = label(name="help", wrap=True)
        self.look = push_button(tr("Open these answers"), self._look)
        self.save = configured(push_button(tr("Save CSV…"), self._save), objectName="primary")
        top = row(label(tr("Lesson")), self.lessons, label(tr("Answers")), self.folder, self.again)
        top.setStretch(1, 1)
        progress = row(self.status, self.bar, self.stop)
        progress.setStretch(0, 1)
        bottom = row(self.look, None, push_button(tr("Close"), self.reject), self.save)
        self.setLayout(
            column(top, progress, self.table, self.detail, bottom, spacing=10, margin=14)
        )
        self.table.currentItemChanged.connect(self.refresh)
        self.table.itemActivated.connect(self._look)
        notebook.closed.connect(self._come_back)
        resize_for_text(self, 72, 40)
        self.use(notebook.lesson)

    def offer_homework(self) -> None:
        """It turns to any that is newly set, unless other homework is open and in use."""
        before, self._set = (
            self._set,
            [path for path in recent_files(HOMEWORK_SET) if path.is_file()],
        )
        lesson = self._notebook.lesson
        in_use = lesson is not None and lesson.homework is not None and lesson is self._lesson
        self._offer()
        if self._set and self._set[:1] != before[:1] and not in_use:
            self._read(self._set[0])

    def take_over(self, old: "MarkingDialog") -> None:
        self._set, self._aside = old._set, old._aside
        self.use(old._lesson and translated(old._lesson), old._folder, old._file)
        self.setVisible(old.isVisible())

    def _read(self, path: Path) -> None:
        self.run(tr("Reading…"), partial(open_lesson, path), partial(self.use, file=path))

    @property
    def _row(self) -> Row | None:
        at = self.table.currentIndex().row()
        return self.sheet.rows[at] if self.sheet and at >= 0 else None

    def refresh(self) -> None:
        chosen = self._row
        self.stop.setVisible(self.busy)
        self.again.setEnabled(bool(self._lesson and self._folder) and not self.busy)
        self.save.setEnabled(self.sheet is not None and not self.busy)
        self.look.setEnabled(bool(chosen and chosen.contents) and not self.busy)
        self.detail.setText(
            shortened(" · ".join([chosen.file, *chosen.notes]), 500) if chosen else ""
        )

    def use(
        self, lesson: Lesson | None, folder: Path | None = None, file: Path | None = None
    ) -> None:
        self._file = file
        self._lesson, self._folder = lesson, folder or self._folder
        self._offer()
        if self._folder is not None:
            name = quoted(valid_text(self._folder.name), 24)
            self.folder.setText(literal(tr("In the folder {name}…", name=name)))
        self._mark()

    def _offer(self) -> None:
        lesson, shipped = self._lesson, shipped_lessons()
        key = lesson and next((name for name in shipped if shipped[name] is lesson), _OWN)
        key = str(self._file) if self._file in self._set else key
        options: list[tuple[str | None, str]] = [(_FILE, tr("Open a lesson file…"))]
        options += [(_OWN, lesson.title)] if lesson and key == _OWN else []
        options += [(None, tr("Homework that you have set"))] if self._set else []
        options += [(str(path), valid_text(path.stem)) for path in self._set]
        options += [(None, tr("Built-in lessons")), *((n, shipped[n].title) for n in shipped)]
        self.lessons.offer(options, key or "")

    def _choose_lesson(self, key: str) -> None:
        self._offer()
        if key in shipped_lessons():
            self.use(shipped_lessons()[key])
        elif key == _FILE:
            if path := ask_for_file(self, tr("Lesson"), f"*{SUFFIX}"):
                self._read(path)
        elif key != _OWN:
            self._read(Path(key))

    def _choose_folder(self) -> None:
        if folder := ask_for_folder(self, tr("The folder with the answers")):
            self.use(self._lesson, folder, self._file)

    def _mark(self) -> None:
        self.sheet = None
        self.table.clear()
        lesson, folder = self._lesson, self._folder
        if lesson and folder:
            beside = sorted(self._file.parent.glob(f"*{SUFFIX}")) if self._file else []
            files = [*self._set, *beside]

            def mark() -> tuple[MarkSheet, str]:
                sheet = mark_folder(lesson, folder)
                return sheet, sheet.failure(files)

            self.run(tr("Marking…"), mark, lambda found: self._show(*found))
        else:
            text = tr("Choose the lesson, and the folder with the students' .answers files.")
            self.status.setText(text)
            self.refresh()

    def _show(self, sheet: MarkSheet, failure: str) -> None:
        self.sheet = sheet
        asked = [
            sum(map(bool, kind)) for kind in zip(*(o.form for o in sheet.outlines), strict=True)
        ]
        most = sheet.out_of, asked[0], asked[2]
        for each in sheet.rows:
            got = each.points, each.choices_right, each.challenges_solved
            pairs = zip(got, most, strict=True)
            scores = [f"{own} / {of}" if each.counts and of else "" for own, of in pairs]
            written = trn("{count} answer", "{count} answers", each.written)
            scores.append(written if each.counts and asked[1] else "")
            notes, name = " ".join(each.notes), each.student or each.path.name
            cells = shortened(valid_text(name), 28), tr(STATUSES[each.status]), *scores, notes
            item = QTreeWidgetItem(self.table, list(cells))
            item.setToolTip(len(cells) - 1, tip(notes))
        marked = sum(each.counts for each in sheet.rows)
        texts = [trn("{count} student is marked.", "{count} students are marked.", marked)]
        if rest := len(sheet.rows) - marked:
            texts.append(trn("{count} file does not count.", "{count} files do not count.", rest))
        self.status.setText(failure or " ".join(texts))

    def _look(self) -> None:
        sheet, chosen, status = self.sheet, self._row, self.status.text()
        if not (sheet and chosen and self.look.isEnabled()):
            return

        def show(book: Book) -> None:
            self.status.setText(status)
            self.hide()
            self._notebook.review(book)
            self._aside = True

        def read() -> Book:
            return as_left(sheet.lesson, open_answers(chosen.path).answers)

        self.run(tr("Reading…"), read, show)

    def _come_back(self) -> None:
        if self._aside:
            self._aside = False
            self.show()

    def _save(self) -> None:
        title = self.sheet.lesson.title if self.sheet else ""
        name = (self._folder or Path()) / file_name(tr("Marks - {title}", title=title), ".csv")
        if path := ask_where_to_save(self, tr("Save the marks"), name, ".csv"):
            self.save_to(path)

    def save_to(self, path: Path) -> None:
        def write(sheet: MarkSheet, folder: Path) -> None:
            if language() != "en" and any(each.notes for each in sheet.rows):
                sheet = made_in_english(partial(mark_folder, sheet.lesson, folder))
            write_whole(path, sheet.as_csv())

        if self.sheet and self._folder:
            text = tr("Saved {name}.", name=valid_text(path.name))
            work = partial(write, self.sheet, self._folder)
            self.run(tr("Saving…"), work, lambda _: self.status.setText(text))


def mark_homework(window: QWidget, notebook: Notebook) -> MarkingDialog:
    """The same one each time, so that its table is still there."""
    dialog = window.findChild(MarkingDialog) or MarkingDialog(window, notebook)
    dialog.offer_homework()
    dialog.show()
    dialog.raise_()
    return dialog
