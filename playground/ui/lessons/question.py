"""A step's question: its choices or its text box, and the reveal under them."""

from functools import partial

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from playground.core.messages import tr
from playground.ui.keys import WITHOUT_FN
from playground.ui.lessons.page import Words
from playground.ui.lessons.step import OpenStep
from playground.ui.lessons.story import Story
from playground.ui.prose.view import ProseButton, ProseView
from playground.ui.state.store import Store
from playground.ui.widgets.basic import boxed, column, configured, label, push_button, row

_MOST_CHOICES = 4
_LINES = 4  # of the text box
_CLICKER = Qt.Key.Key_PageUp, Qt.Key.Key_PageDown
_STAND_INS = [WITHOUT_FN[key] for key in ("PgUp", "PgDown", "F1", "F5", "F6", "F7", "F8", "F9")]


def mark(widget: QFrame | ProseButton, state: str) -> None:
    """Gives it the colours that the style sheet has for this state."""
    if widget.property("state") != state:
        configured(widget, state=state).style().polish(widget)


class AnswerBox(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True, placeholderText=tr("Write your answer here."))
        self.setAccessibleName(tr("Your answer"))

    def event(self, event: QEvent) -> bool:
        """No key that is typed here is a shortcut, except the clicker's and the function keys."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            free = event.key() in _CLICKER or Qt.Key.Key_F1 <= event.key() <= Qt.Key.Key_F35
            stands_in = QKeySequence(event.keyCombination()).toString() in _STAND_INS
            event.setAccepted(not (free or stands_in))
            return True
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.Polish):
            self.setFixedHeight((_LINES + 1) * self.fontMetrics().lineSpacing())
        return super().event(event)


class QuestionView(QFrame):
    def __init__(self, store: Store, story: Story) -> None:
        super().__init__()
        self._story = story
        self.ask = ProseView(store)
        self.choices = [
            ProseButton(store, partial(story.answer, index)) for index in range(_MOST_CHOICES)
        ]
        for button in self.choices:
            mark(button, "open")
        self.box = AnswerBox()
        self.box.textChanged.connect(self._write)
        self.written = label(name="written", wrap=True)
        self.submit = push_button(tr("Submit"), story.answer)
        self.reveal = ProseView(store)
        self.revealed = boxed(column(self.reveal), "aside")
        answers = column(*self.choices, self.box, self.written, row(None, self.submit), spacing=4)
        self.setLayout(column(self.ask, answers, self.revealed, spacing=8))

    def _write(self) -> None:
        if self._story.step is not None:
            self._story.step.write(self.box.toPlainText())
            self.submit.setEnabled(bool(self.box.toPlainText().strip()))

    def show_step(self, step: OpenStep, words: Words) -> None:
        question, notes = step.page.step.question, step.notes
        self.setVisible(question is not None)
        if question is None:
            return
        is_open = step.asking and not self._story.notebook.reviewing
        self.ask.show_text(words.ask)
        for index, button in enumerate(self.choices):
            button.setVisible(index < len(words.choices))
            if index < len(words.choices):
                state, sign = _judged(step, index, question.answer)
                button.show_text(sign + words.choices[index])
                button.setEnabled(is_open)
                mark(button, state)
        writes = question.written and is_open
        if self.box.toPlainText() != notes.written:
            with QSignalBlocker(self.box):
                self.box.setPlainText(notes.written)
        self.box.setVisible(writes)
        # With choices as well, the choice is what submits.
        self.submit.setVisible(writes and not question.choices)
        self.submit.setEnabled(bool(notes.written.strip()))
        self.written.setText(notes.written)
        self.written.setVisible(bool(notes.written) and not writes)
        self.reveal.show_text(words.reveal)
        self.revealed.setVisible(notes.revealed and bool(words.reveal))


def _judged(step: OpenStep, index: int, right: int) -> tuple[str, str]:
    """A choice's state, and a sign for those who cannot tell its colour."""
    chosen = step.choice == index
    if step.asking:
        return "open", ""
    if index == right:
        return "chosen-right" if chosen else "right", "✓ "
    return ("wrong", "✗ ") if chosen else ("passed", "")
