"""The progress that version 1 kept in its settings: how many steps of each lesson were done."""

from playground.lessons.homework.identity import lesson_id, name_key
from playground.lessons.homework.storage import Place
from playground.lessons.lesson import Lesson
from playground.ui.state.settings import app_settings

# Its lessons had so many steps in all.
_STEPS = {
    **dict.fromkeys(["curve-fitting", "validation", "kmeans", "bayes", "kernel-trick"], 6),
    **dict.fromkeys(["overfitting", "regularisation", "neighbours", "digits"], 5),
    **{"svm": 4, "building-kernels": 5, "structured-kernels": 6},
}
_OWNER = "lessons/student"


def _belongs_to(student: str) -> bool:
    return name_key(str(app_settings().value(_OWNER, ""))) == name_key(student)


def old_place(lesson: Lesson, student: str) -> Place:
    name = lesson_id(lesson)
    done = str(app_settings().value(f"lessons/{name}"))
    if not (name in _STEPS and done.isdecimal() and _belongs_to(student)):
        return Place()
    finished = int(done) >= _STEPS[name]
    return Place(0 if finished else min(int(done), len(lesson.steps) - 1), finished)


def rename_old_progress(old: str, new: str) -> None:
    if _belongs_to(old):
        app_settings().setValue(_OWNER, new)
