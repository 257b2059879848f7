"""The short questions that homework puts to a student."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from playground.core.messages import tr
from playground.lessons.homework.answers import MAX_NAME
from playground.lessons.homework.identity import tidy_name
from playground.ui.widgets.basic import column, configured, label, literal, push_button, row

Replies = Sequence[tuple[str, Callable[[str], object]]]  # each is given the name that was typed
_WIDTH = 34  # in heights of the type


class Prompt(QDialog):
    """The last reply is the usual one. With a `name`, even an empty one, it has a field for it."""

    def __init__(
        self, parent: QWidget, title: str, text: str, replies: Replies, name: str | None = None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.text = label(text, wrap=True)
        self.name = QLineEdit(name or "", maxLength=MAX_NAME, placeholderText=tr("Your full name"))
        self.name.setAccessibleName(tr("Your full name"))
        self.buttons = [
            push_button(literal(words), partial(self._reply, act)) for words, act in replies
        ]
        configured(self.buttons[-1], objectName="primary", default=True)
        buttons = row(push_button(tr("Cancel"), self.reject), None, *self.buttons)
        self.setLayout(column(self.text, self.name, buttons, spacing=12, margin=16))
        self.ensurePolished()
        self.text.setMinimumWidth(_WIDTH * self.fontInfo().pixelSize())
        self.name.setVisible(name is not None)
        if name is not None:
            self.name.textChanged.connect(self._enable)
            self._enable()
        (self.buttons[-1] if name is None else self.name).setFocus()
        self.open()

    def _enable(self) -> None:
        for button in self.buttons:
            button.setEnabled(bool(tidy_name(self.name.text())))

    def _reply(self, act: Callable[[str], object]) -> None:
        name = tidy_name(self.name.text())
        self.accept()
        act(name)
