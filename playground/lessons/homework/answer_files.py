"""Opens and saves an .answers file. See docs/homework.md."""

import tempfile
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Raw, Struct

from playground.core.data.dataset import Dataset
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.text import quoted
from playground.engine.edits.sources import set_recipe
from playground.engine.experiment import Experiment
from playground.files.experiments import saving
from playground.files.experiments.saved_data import require
from playground.files.experiments.saving import Header, SavedExperiment, restored, saved_form
from playground.files.windows import file_name
from playground.files.writing import write_whole
from playground.lessons.course import shipped_lessons
from playground.lessons.homework.answers import Answers
from playground.lessons.homework.identity import lesson_id
from playground.lessons.lesson import Lesson
from playground.lessons.lesson_files import open_lesson

SUFFIX, FORMAT, VERSION = ".answers", "ml-playground answers", 2
_NONE = Raw(b"null")


class SavedAnswer(Struct, forbid_unknown_fields=True):
    experiment: SavedExperiment
    same_points: bool = False  # whether its rows are the step's sample, and so are left out

    @classmethod
    def of(cls, experiment: Experiment, start: Experiment) -> "SavedAnswer":
        data = experiment.data
        if data != _sample_like(data, start):
            return cls(saved_form(experiment))
        return cls(saved_form(replace(experiment, data=data.rows(np.arange(0)))), True)

    def restored(self, start: Experiment) -> Experiment:
        found = restored(self.experiment)
        if not self.same_points:
            return found
        shapes = [(data.kind, len(data.columns), data.used) for data in (found.data, start.data)]
        if shapes[0] != shapes[1]:
            return start
        return replace(found, data=_sample_like(found.data, start))


def _sample_like(data: Dataset, start: Experiment) -> Dataset:
    """The step's points. If they are generated, as many are drawn as for `data`."""
    theirs, own = data.recipe, start.data.recipe
    if theirs is None or own is None or theirs.name != own.name:
        return start.data
    return set_recipe(start, "size", theirs.size).data


SavedAnswers = Answers[SavedAnswer]


class AnswersFile(Struct, forbid_unknown_fields=True, kw_only=True):
    format: str = FORMAT
    version: int = VERSION
    answers: SavedAnswers
    lesson: Raw = _NONE  # to go on with elsewhere. Marking never reads it


def is_answers(path: Path) -> bool:
    return saving.holds(path, FORMAT, SUFFIX)


def open_answers(path: Path) -> AnswersFile:
    found = saving.read_saved(path, AnswersFile, Header(FORMAT, VERSION))
    with saving.errors_of_file(path.name):
        whole = len(found.answers.steps) == len(found.answers.outlines)
        require(whole, tr("Its lists of steps differ in length."))
    return found


def save_answers(answers: SavedAnswers, path: Path, lesson: Lesson | None = None) -> None:
    """The lesson goes in too, unless it is built in."""
    enclosed = lesson is not None and lesson_id(lesson) not in shipped_lessons()
    text = Raw(msgspec.json.encode(lesson)) if enclosed else _NONE
    write_whole(path, saving.encoded(AnswersFile(answers=answers, lesson=text)))


def lesson_in(found: AnswersFile) -> Lesson:
    if shipped := shipped_lessons().get(found.answers.lesson):
        return shipped
    if found.lesson == _NONE:
        text = tr(
            "These answers are to {title}, which is not here.", title=quoted(found.answers.title)
        )
        raise PlaygroundError(text)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / file_name(found.answers.title, ".lesson")
        write_whole(path, bytes(found.lesson))
        return open_lesson(path)
