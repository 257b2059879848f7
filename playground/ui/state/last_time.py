"""Offers, once, to go on with what was open when the app was last closed."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playground.core.messages import tr
from playground.core.text import quoted, valid_text
from playground.engine.experiment import Experiment
from playground.engine.notices import Notice
from playground.files.experiments.saving import SUFFIX
from playground.lessons.course import shipped_lessons
from playground.lessons.lesson import Lesson
from playground.ui.state.recent import HOMEWORK_OPEN, LESSON_OPEN, recent_files
from playground.ui.state.recovery import kept_work
from playground.ui.state.settings import app_settings
from playground.ui.state.store import Store


def offer_kept_work(
    store: Store, open_file: Callable[[Path], object], resume: Callable[[Lesson], object]
) -> None:
    settings = app_settings()
    homework, name = recent_files(HOMEWORK_OPEN)[:1], str(settings.value(LESSON_OPEN, ""))
    settings.remove(HOMEWORK_OPEN)
    settings.remove(LESSON_OPEN)
    path = next((path for path in kept_work() if path.suffix == SUFFIX), None)
    if name and (lesson := shipped_lessons().get(name)):
        text = tr("The lesson {title} is kept as you left it.", title=quoted(lesson.title, 80))
        _offer(store, text, tr("Go on with it"), partial(resume, lesson))
    elif homework and os.path.isfile(homework[0]):
        name = valid_text(homework[0].name)
        text = tr("Your homework in {name} is kept as you left it.", name=name)
        _offer(store, text, tr("Go on with it"), partial(open_file, homework[0]))
    elif path is not None and settings.value("offered") != path.name:
        settings.setValue("offered", path.name)
        text = tr("Your unsaved work from last time is kept, under File ▸ Open recent.")
        _offer(store, text, tr("Bring it back"), partial(open_file, path))


def _offer(store: Store, text: str, button: str, take: Callable[[], object]) -> None:
    def reopen(experiment: Experiment) -> Experiment:
        take()
        return experiment

    store.notice_posted.emit(Notice("hint", text, button, reopen))
