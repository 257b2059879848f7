"""Works the lesson editor by mouse and keys."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTextEdit

from tests.ui.user import LEFT


class Lecturer:
    def __init__(self, user):
        self.user = user
        self.editor = user.menu("Lessons", "Make a lesson").window.editor
        self.form = self.editor.form

    @property
    def step(self):
        return self.editor.draft.step

    @property
    def state(self):
        self.user.wait()
        return self.editor.bar.text.text()

    @property
    def warning(self):
        self.user.wait()
        return self.form.challenge.warning.text()

    def press(self, *names):
        for name in names:
            self.user.press(name, self.editor)
        return self

    def add_step(self, title=None):
        self.press("Add the current state as a step").user.wait()
        if title:
            self.user.write("Step title", title, self.editor)
        return self

    def write(self, name, text):
        """At the cursor."""
        box = self.user.find(QTextEdit, name, self.editor)
        box.setFocus()
        QTest.keyClicks(box, text)
        return self

    def pick(self, button, item):
        self.press(button).user.pick(QApplication.activePopupWidget(), item)
        return self

    def select(self, index):
        steps = self.editor.list
        steps.scrollToItem(steps.item(index))
        place = steps.visualItemRect(steps.item(index)).center()
        QTest.mouseClick(steps.viewport(), LEFT, pos=place)
        self.user.wait()
        return self

    def add_goal(self, measure, side, *limits):
        self.press("Add a goal")
        line = self.form.challenge.goals[len(self.step.challenge.goals) - 1]
        self.user.choose("Measure", measure, line).choose("Kind of limit", side, line)
        boxes = [box for box in line.limits.values() if box.isVisible()]
        for box, limit in zip(boxes, limits, strict=True):
            box.setFocus()
            box.selectAll()
            QTest.keyClicks(box, str(limit))
            QTest.keyClick(box, Qt.Key.Key_Return)
        return self

    def save(self, path):
        self.user.answer_file_dialog(path)
        return self.press("Save…")
