"""The fields for a lesson's text, their previews, and the buttons that insert marks."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QApplication, QMenu, QTextEdit, QWidget

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.text import listed
from playground.engine.experiment import Experiment
from playground.lessons import markup
from playground.lessons.glossary import glossary
from playground.lessons.quotes import filled, has_quotes, unknown_quotes
from playground.ui.editor.measuring import Measures
from playground.ui.editor.parts import drop_down, note, say
from playground.ui.editor.states import Part, States
from playground.ui.editor.terms import TermPopup
from playground.ui.prose.view import ProseView
from playground.ui.state.store import Store
from playground.ui.widgets.basic import (
    boxed,
    column,
    configured,
    icon_button,
    label,
    literal,
    row,
)
from playground.ui.workers.studies import StudyRunner
from playground.ui.workers.worker import Gate, single_shot

_PAUSE_MS = 250  # in the typing, before its figures are worked out


class Field(QWidget):
    """A box that grows with its text. Text with marks has a preview under it."""

    def __init__(
        self, store: Store, name: str, hint: str, about: Part, typed: Callable[[str], object]
    ) -> None:
        super().__init__()
        self.about = about  # the state that its figures come from
        self.box = QTextEdit(acceptRichText=False, placeholderText=hint, tabChangesFocus=True)
        configured(self.box, accessibleName=name)
        self.box.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.least_lines = 1
        self.preview = ProseView(store, "preview")
        self._card = boxed(column(self.preview, margin=6), "side")
        self.problems = note("mistake")
        self.setLayout(column(self.box, self._card, self.problems, spacing=2))
        self.box.document().documentLayout().documentSizeChanged.connect(self._grow)
        self.box.textChanged.connect(self._show_typed)
        self.box.textChanged.connect(lambda: typed(self.text))
        self.show_text("")

    @property
    def text(self) -> str:
        # `toPlainText` would turn no-break spaces into ordinary ones.
        return self.box.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")

    def show_text(self, text: str) -> None:
        if text != self.text:
            with QSignalBlocker(self.box):
                self.box.setPlainText(text)
                self.box.moveCursor(QTextCursor.MoveOperation.End)
            self.preview.show_text(text)
        self._show_typed()

    def show_figures(self, text: str, problem: str = "") -> None:
        self.preview.show_text(text)
        problems = [*markup.problems(self.text), problem]
        if unknown := unknown_quotes(self.text):
            problems.append(
                tr(
                    "No figure is called {name}, so that stays as it is typed.",
                    name=listed(unknown),
                )
            )
        say(self.problems, " ".join(filter(None, problems)))

    def _show_typed(self) -> None:
        text = self.text
        self._card.setVisible(has_quotes(text) or markup.plain(text).split() != text.split())
        if not has_quotes(text):
            self.show_figures(text)
        self._grow()

    def _grow(self) -> None:
        least = self.least_lines * self.box.fontMetrics().lineSpacing() + 8
        height = max(round(self.box.document().size().height()), least)
        self.box.setFixedHeight(height + 2 * self.box.frameWidth())


Asked = list[tuple[Field, str, Experiment]]


def _with_figures(asked: Asked) -> Iterator[list[tuple[Field, str, str, str]]]:
    """Each field with its text, that text with figures, and what went wrong."""
    found = []
    for field, text, experiment in asked:
        try:
            found.append((field, text, filled(text, experiment), ""))
        except PlaygroundError as failure:
            found.append((field, text, text, str(failure)))
    yield found


class TextTools(QWidget):
    """It makes the fields, and acts on the one that last had the cursor."""

    def __init__(self, store: Store, states: States, measures: Measures, gate: Gate) -> None:
        super().__init__()
        self._store, self._states, self._measures = store, states, measures
        self.runner = StudyRunner(gate)
        self._fields: list[Field] = []
        self._last: Field | None = None
        self._pause = single_shot(self, _PAUSE_MS)
        bold = partial(self._surround, "**", tr("bold words"))
        terms, self._menu = TermPopup(self, self._insert_term), QMenu(self)
        term = icon_button(
            store, tr("Term"), "book-open-outline", lambda: terms.drop_from(term), True
        )
        self._figure = icon_button(store, tr("Figure"), "numeric", self._list_figures, text=True)
        buttons = [
            icon_button(store, tr("Bold"), "format-bold", bold, text=True),
            icon_button(store, tr("Maths"), "sigma", partial(self._surround, "$", "x^2"), True),
            term,
            self._figure,
        ]
        hints = (
            tr("Make the selected words bold"),
            tr("Insert a formula, in LaTeX"),
            tr("Insert a term that opens its explanation"),
            tr("Insert a number that the app works out, and keeps true"),
        )
        for button, hint in zip(buttons, hints, strict=True):
            button.defaultAction().setToolTip(hint)
            button.setIconSize(QSize(16, 16))
        self.setLayout(row(label(tr("Insert"), "help"), *buttons, None, spacing=2))
        self._pause.timeout.connect(self._ask)
        states.loaded.connect(self._ask)
        self.runner.updated.connect(self._show_figures)
        QApplication.instance().focusChanged.connect(self._follow_focus)  # type: ignore[union-attr]

    def field(
        self, name: str, hint: str, typed: Callable[[str], object], about: Part = "start"
    ) -> Field:
        self._fields.append(field := Field(self._store, name, hint, about, typed))
        field.box.textChanged.connect(self._pause.start)
        return field

    def refresh(self) -> None:
        """After the fields were filled."""
        self.runner.expect(None, None)
        self._ask()

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        self._last = next((field for field in self._fields if field.box is new), self._last)

    def _box(self) -> QTextEdit:
        box = (self._last if self._last and self._last.isVisible() else self._fields[0]).box
        box.setFocus()
        return box

    def _surround(self, mark: str, example: str) -> None:
        """The words stay selected, so that typing replaces an example."""
        box = self._box()
        cursor = box.textCursor()
        selected = cursor.selectedText()
        words = selected.strip() or example
        before, _, after = selected.partition(words)
        cursor.insertText(before + mark)
        first = cursor.position()
        cursor.insertText(words + mark + after)
        last = cursor.position() - len(mark + after)
        cursor.setPosition(first)
        cursor.setPosition(last, QTextCursor.MoveMode.KeepAnchor)
        box.setTextCursor(cursor)

    def _insert_term(self, name: str) -> None:
        box = self._box()
        words = box.textCursor().selectedText() or glossary()[name].forms[0]
        box.insertPlainText(f"[[{words}|{name}]]")

    def _list_figures(self) -> None:
        self._menu.clear()
        for name, title in self._measures.offered().items():
            text = f"{literal(title)}\t{self._measures.text(name)}"
            self._menu.addAction(text, partial(self._insert_figure, name))
        drop_down(self._menu, self._figure)

    def _insert_figure(self, name: str) -> None:
        self._box().insertPlainText(f"{{{name}}}")

    def _ask(self) -> None:
        known = self._states.known
        if "start" in known and not self._states.loading:
            asked = [
                (field, field.text, known.get(field.about, known["start"]))
                for field in self._fields
                if has_quotes(field.text)
            ]
            self.runner.expect("figures", asked)
            self.runner.ask(partial(_with_figures, asked))
            self._show_figures()

    def _show_figures(self) -> None:
        for field, text, shown, problem in self.runner.answer or ():
            if field.text == text:
                field.show_figures(shown, problem)
