"""The story column: the place in the lesson, the step's words, and the way on."""

from functools import partial

from PySide6.QtCore import QObject, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from playground.core.messages import tr
from playground.ui.lessons.challenge import ChallengeCard
from playground.ui.lessons.page import texts_of
from playground.ui.lessons.question import QuestionView
from playground.ui.lessons.reading import Reading
from playground.ui.lessons.step import OpenStep, Phase
from playground.ui.lessons.story import Story
from playground.ui.prose.illustration import IllustrationView
from playground.ui.prose.typesetter import typesetter
from playground.ui.prose.view import ProseView
from playground.ui.state.store import Store
from playground.ui.widgets.basic import (
    boxed,
    column,
    configured,
    icon_button,
    label,
    push_button,
    row,
)

_MARGIN = 10  # as the panels of controls have


class Progress(QWidget):
    """A dash for each step. A click goes to that step."""

    def __init__(self, store: Store, story: Story) -> None:
        super().__init__()
        configured(self, accessibleName=tr("Progress"), toolTip=tr("Click to go to a step"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(12)
        self._store = store
        self._story = story

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (lesson := self._story.lesson) and event.button() == Qt.MouseButton.LeftButton:
            index = int(event.position().x() * len(lesson.steps) / self.width())
            self._story.jump(min(max(index, 0), len(lesson.steps) - 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        story, theme = self._story, self._store.look.theme
        count = len(story.lesson.steps) if story.lesson and story.step else 0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for index in range(count):
                gap = min(3.0, self.width() / count / 4)
                pitch = (self.width() + gap) / count
                strength = 1 if index == story.index else 0.45
                seen = index == story.index or story.notebook.step(index).seen
                painter.setBrush(
                    theme.tint(theme.accent, strength) if seen else theme.tint(theme.line, 1)
                )
                painter.drawRoundedRect(QRectF(index * pitch, 4, pitch - gap, 4), 2, 2)


class StoryColumn(QObject):
    """The workspace puts `head` and `foot` in fixed places, and the rest around the controls."""

    turned = Signal()  # another step is on show
    grown = Signal(QWidget)  # this has appeared, and should be in view

    def __init__(self, store: Store, story: Story, reading: Reading) -> None:
        super().__init__()
        self._store = store
        self._story = story
        self._reading = reading
        self._shown: object = None
        self._typeset: object = None
        self._asides: list[QWidget] = []
        self.picture = IllustrationView(store)
        self.shows_picture = False

        self.place = label(name="help", wrap=True)
        self.banner = label(name="heading", wrap=True)
        self.progress = Progress(store, story)
        self._reset = icon_button(store, tr("Reset this step"), "restore", story.reset)
        leave = icon_button(store, tr("Leave the lesson"), "close", story.leave)
        top = row(column(self.place, self.banner, spacing=0), self._reset, leave, spacing=0)
        top.setStretch(0, 1)
        self.head = boxed(column(top, self.progress, spacing=0))
        self.head.setContentsMargins(_MARGIN, 2, _MARGIN, 0)

        self.title = label(name="title", wrap=True)
        self.text = ProseView(store)
        self.question = QuestionView(store, story)
        self.page = boxed(column(self.title, self.text, self.question, spacing=8))
        self.page.setContentsMargins(_MARGIN, 4, _MARGIN, 0)

        self.aside = ProseView(store)  # a challenge's hint, and later its debrief
        self._aside = boxed(column(self.aside), "aside")
        self.save = push_button(tr("Save my answers…"), story.notebook.save_as)
        self.save.setStyleSheet("margin-top: 10px")  # a layout's would stay while it is hidden
        self.notes = boxed(column(self._aside, self.save))
        self.notes.setContentsMargins(_MARGIN, 0, _MARGIN, 0)

        self.challenge = ChallengeCard(story)
        self.back = push_button(tr("◀ Back"), partial(story.turn, -1))
        self.next = configured(push_button("", self._go_on), objectName="primary")
        self.next.setAccessibleName(tr("Next"))
        for button in (self.back, self.next):  # so that no title moves them
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.foot = boxed(column(self.challenge, row(self.back, self.next), spacing=8))
        self.foot.setContentsMargins(_MARGIN, 4, _MARGIN, 8)

        self.setParent(self.head)  # so that it hears nothing once its widgets are gone
        story.changed.connect(self._refresh)
        reading.updated.connect(self._refresh)
        store.look_changed.connect(self._refresh)

    def _go_on(self) -> None:
        self._story.leave() if self._story.ended else self._story.turn(1)

    def _refresh(self) -> None:
        story, lesson, step = self._story, self._story.lesson, self._story.step
        if lesson is None or step is None:
            return
        count, notebook = len(lesson.steps), story.notebook
        place = tr("{number} of {count}", number=step.index + 1, count=count)
        self.place.setText(" · ".join([lesson.title, place.replace(" ", "\u00a0")]))
        self.banner.setText(notebook.banner)
        self.banner.setVisible(bool(notebook.banner))
        self.progress.update()
        self._reset.defaultAction().setEnabled(step.phase is Phase.OPEN and not story.ended)
        self._show_words(step)
        self.challenge.show_step(step, self._reading.verdict, self._reading.failure)
        is_last = step.index == count - 1
        answered = any(notebook.step(index).answered for index in range(count))
        hands_in = notebook.is_homework or (answered and not self._store.presenting)
        self.save.setVisible(is_last and hands_in and not notebook.reviewing)
        self.back.setEnabled(story.can_go_back)
        self.next.setText(self._way_on(step, is_last))
        self.next.setEnabled(step.index not in notebook.open_choices)
        # While there is something to do in the step, that has the strong colour.
        name = "" if step.may_commit or (step.asking and step.is_answerable) else "primary"
        if name != self.next.objectName():
            configured(self.next, objectName=name).style().polish(self.next)
        self._announce(step)
        if lesson is not self._typeset:  # so that later steps appear at once
            self._typeset = lesson
            typesetter().prepare([text for each in lesson.steps for text in texts_of(each)])

    def _show_words(self, step: OpenStep) -> None:
        words, ended = self._reading.words, self._story.ended
        self.title.setText(tr("The end") if ended else step.page.step.title)
        self.title.setVisible(bool(self.title.text()))
        self.text.show_text(tr("You have come to the end of the lesson.") if ended else words.text)
        self.text.setVisible(bool(self.text.source))
        self.question.hide() if ended else self.question.show_step(step, words)
        verdict = self._reading.verdict
        if step.phase is Phase.OPEN:
            aside = words.hint if step.notes.hinted else ""
        else:  # after a miss, the debrief would give the next attempt away
            last_chance = not (step.may_show_solution or self._story.notebook.is_homework)
            aside = words.debrief if verdict and (verdict.solved or last_chance) else ""
        self.aside.show_text(aside)
        self._aside.setVisible(bool(aside) and not ended)

    def _way_on(self, step: OpenStep, is_last: bool) -> str:
        if self._story.ended:
            return tr("Leave")
        if self._story.would_reveal:
            return tr("Reveal ▶")
        if is_last:
            return tr("Next lesson ▶") if self._story.following else tr("Finish")
        if step.index in self._story.notebook.open_choices:
            return tr("Answer first")
        undone = step.asking or (step.may_commit and not step.notes.commits)
        return tr("Skip ▶") if undone and not self._story.notebook.reviewing else tr("Next ▶")

    def _announce(self, step: OpenStep) -> None:
        if (step, self._story.ended) != self._shown:
            self._shown, self._asides = (step, self._story.ended), []
            self.shows_picture = step.page.step.picture is not None
            if step.page.step.picture is not None:
                self.picture.show_picture(step.page.step.picture)
            self.turned.emit()
        asides = (self.question.revealed, self.page), (self._aside, self.notes)
        before, self._asides = self._asides, [w for w, box in asides if w.isVisibleTo(box)]
        for widget in self._asides:
            if widget not in before:
                self.grown.emit(widget)
