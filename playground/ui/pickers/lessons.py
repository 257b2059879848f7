"""Chooses a lesson, and shows how far the user has come in each."""

from functools import partial
from typing import Protocol

from PySide6.QtWidgets import QProgressBar, QWidget

from playground.core.caching import cached_property
from playground.core.messages import tr, trn
from playground.lessons.course import shipped_lessons
from playground.ui.lessons.story import Story
from playground.ui.pickers.cards import Card, CardPopup
from playground.ui.pickers.sketches import lesson_sketch
from playground.ui.state.document import Document
from playground.ui.state.store import Store
from playground.ui.widgets.basic import configured, label, push_button, row


class Host(Protocol):
    """What opens and makes the user's own lessons."""

    document: Document

    def edit_draft(self) -> object: ...


class LessonCard(Card):
    def __init__(self, store: Store, story: Story, name: str, number: int) -> None:
        lesson = shipped_lessons()[name]
        bar = QProgressBar(textVisible=False, maximum=len(lesson.steps))
        place, action = label(name="help"), label(name="action")
        again = configured(push_button(tr("Start again"), self._start_again), objectName="corner")
        super().__init__(
            store,
            partial(lesson_sketch, name),
            lesson.title,
            lesson.description,
            lambda: self._go_on(),
            bar,
            row(place, None, again, action, spacing=4),
        )
        self.title.setText(f"{number}. {lesson.title}")
        self._story = story
        self._lesson = lesson
        self._bar = configured(bar, accessibleName=tr("Progress"))
        self.place = place
        self.action = action
        self._again = again

    def refresh(self) -> None:
        done, count = self._story.notebook.progress_in(self._lesson), len(self._lesson.steps)
        if done == count:
            place, action = tr("✓ Finished"), tr("Start again")
        elif done:
            place, action = tr("{number} of {count}", number=done + 1, count=count), tr("Resume")
        else:
            place, action = trn("{count} step", "{count} steps", count), tr("Start")
        self._bar.setValue(done)
        self.place.setText(place)
        self.action.setText(action)
        self._again.setVisible(0 < done < count)
        self.current = self._story.lesson is self._lesson
        self.setAccessibleDescription(f"{self._lesson.description} {place}. {action}")

    def _go_on(self) -> None:
        done, count = self._story.notebook.progress_in(self._lesson), len(self._lesson.steps)
        if done == count:
            self._story.start(self._lesson)
        elif self._story.lesson is not self._lesson:
            self._story.resume(self._lesson)

    def _start_again(self) -> None:
        self.window().close()
        self._story.start(self._lesson)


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
        self.popup.offer([(tr("Lessons"), self.cards)], (226, 84), 4, None)
