"""Chooses a lesson, and shows how far the user has come in each."""

from functools import partial
from typing import Protocol

from PySide6.QtWidgets import QWidget

from playground.core.caching import cached_property
from playground.core.messages import tr, tr_later
from playground.lessons.course import shipped_lessons
from playground.ui.homework.asking import Prompt
from playground.ui.lessons.story import Story
from playground.ui.pickers.cards import Card, CardPopup
from playground.ui.pickers.sketches import lesson_sketch
from playground.ui.prose.typesetter import typesetter
from playground.ui.state.document import Document
from playground.ui.state.store import Store
from playground.ui.widgets.basic import configured, label, push_button, row

# The parts of the course, by how many lessons come before each.
_PARTS = {
    0: tr_later("Curves and their errors"),
    4: tr_later("Clusters and classes"),
    8: tr_later("Kernels"),
    12: tr_later("A closer look"),
    16: tr_later("More models"),
}


class Host(Protocol):
    """What opens and makes the user's own lessons."""

    document: Document

    def edit_draft(self) -> object: ...


class LessonCard(Card):
    beside = 220

    def __init__(self, store: Store, story: Story, name: str, number: int) -> None:
        lesson, place = shipped_lessons()[name], label(name="action")
        again = configured(push_button(tr("Start again"), self._start_again), objectName="corner")
        super().__init__(
            store,
            partial(lesson_sketch, name),
            lesson.title,
            lesson.description,
            lambda: self._go_on(),
            row(place, None, again, spacing=4),
        )
        self.title.setText(f"{number}. {lesson.title}")
        self._story = story
        self._lesson = lesson
        self._done = 0
        self.place = place
        self._again = again
        self.prompt: Prompt | None = None

    def refresh(self) -> None:
        """A lesson that has not been begun says nothing of progress."""
        done, count = self._story.notebook.progress_in(self._lesson), len(self._lesson.steps)
        place = tr("At step {number} of {count}", number=done + 1, count=count)
        self.place.setText(tr("✓ Finished") if done == count else place if done else "")
        self.place.setVisible(done > 0)
        self._done = done
        self._again.setVisible(done > 0)
        self.current = self._story.lesson is self._lesson
        self.setAccessibleDescription(f"{self._lesson.description} {self.place.text()}".strip())

    def _go_on(self) -> None:
        if self._done == len(self._lesson.steps):
            self._story.revisit(self._lesson)
        elif not self.current or self._story.notebook.reviewing:
            self._story.resume(self._lesson)

    def _start_again(self) -> None:
        popup = self.window()
        popup.close()
        text = tr("This discards your choices, written answers and commits in this lesson.")
        replies = [(tr("Discard and start again"), lambda _: self._story.start(self._lesson))]
        self.prompt = Prompt(popup.parentWidget() or popup, self._lesson.title, text, replies)


class LessonPicker:
    def __init__(self, window: QWidget, host: Host, store: Store, story: Story) -> None:
        self._window = window
        self._host = host
        self._store = store
        self._story = story

    @cached_property
    def popup(self) -> CardPopup:
        popup = CardPopup(self._window, self._store, tr("Lessons"))
        popup.add_button(
            tr("Open a lesson…"), "folder-open-outline", self._host.document.choose_file
        )
        popup.add_button(tr("Make a lesson…"), "pencil-outline", self._host.edit_draft)
        return popup

    @cached_property
    def cards(self) -> list[LessonCard]:
        names = enumerate(shipped_lessons(), start=1)
        return [LessonCard(self._store, self._story, name, number) for number, name in names]

    def start(self) -> None:
        for card in self.cards:
            card.refresh()
        ends = [*list(_PARTS)[1:], None]
        parts = zip(_PARTS.items(), ends, strict=True)
        groups = [(tr(title), self.cards[start:end]) for (start, title), end in parts]
        self.popup.offer([group for group in groups if group[1]], (72, 64), 4, None)
        typesetter().prepare(["$x$"])  # it loads while the user chooses
