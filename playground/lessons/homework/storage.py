"""Where a computer keeps answers as they are given: a folder a student, and a file a lesson."""

import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec import Struct

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.engine.experiment import Experiment
from playground.files.experiments.saving import errors_of_file
from playground.files.work import dated_name, stamp_of
from playground.lessons.homework.answer_files import (
    SUFFIX,
    SavedAnswer,
    SavedAnswers,
    open_answers,
    save_answers,
)
from playground.lessons.homework.answers import Answers, blank_answers
from playground.lessons.homework.identity import digest, name_key
from playground.lessons.homework.personal import own_lesson
from playground.lessons.lesson import Lesson


@dataclass(eq=False)
class Book:
    """One student's work on one lesson."""

    lesson: Lesson
    own: Lesson  # with the student's data
    answers: Answers[Experiment]
    path: Path | None = None  # None: it is not kept
    stamp: str = ""  # of the file, when this window last read or wrote it
    written: Answers[Experiment] | None = None
    warning: str = ""  # what was lost in opening it
    _starts: dict[int, Experiment] = field(default_factory=dict)

    @classmethod
    def blank(cls, lesson: Lesson, student: str) -> "Book":
        own = own_lesson(lesson, student)
        return cls(lesson, own, blank_answers(own, student))

    def start(self, index: int) -> Experiment:
        if index not in self._starts:
            self._starts[index] = self.own.start(index)
        return self._starts[index]

    def packed(self, answers: Answers[Experiment]) -> SavedAnswers:
        return answers.converted(lambda index, each: SavedAnswer.of(each, self.start(index)))

    def unpacked(self, saved: SavedAnswers) -> Answers[Experiment]:
        """Steps that no longer apply get any step's points, since they are never taken in."""
        places = {its: own for own, its in self.answers.places_in(saved).items()}
        return saved.converted(lambda index, each: each.restored(self.start(places.get(index, 0))))

    def _kept_in(self, path: Path) -> Answers[Experiment]:
        saved = open_answers(path).answers
        with errors_of_file(path.name):
            return self.unpacked(saved)

    def take_in(self, other: Answers[Experiment]) -> None:
        self.answers = self.answers.merged(other)
        if other.left_out_of(self.answers):
            self.warning = tr(
                "Some steps have other data or questions than before, so they start again."
            )

    def read(self, path: Path) -> None:
        """A file that holds anything that cannot be taken in is set aside, not replaced."""
        self.path, self.stamp = path, stamp_of(path)
        if path.exists():
            try:
                self.take_in(self._kept_in(path))
            except PlaygroundError as failure:
                self.warning = tr("Your earlier answers cannot be read. {cause}", cause=failure)
            if self.warning:
                with suppress(OSError):
                    shutil.copy(path, path.with_name(dated_name("earlier", SUFFIX)))

    def write(self) -> None:
        answers, path = self.answers, self.path
        if path is None or answers is self.written:
            return
        whole, shared = answers, stamp_of(path) != self.stamp and path.exists()
        if shared:  # another window has the same lesson open
            with suppress(PlaygroundError):
                whole = answers.merged(self._kept_in(path))
        with suppress(OSError):  # then the write fails, and says why
            path.parent.mkdir(parents=True, exist_ok=True)
        save_answers(self.packed(whole), path)
        self.written, self.stamp = answers, "" if shared else stamp_of(path)


def folder_of(home: Path, student: str) -> Path:
    return home / "answers" / digest(name_key(student))


def path_of(home: Path, student: str, lesson: str) -> Path:
    return folder_of(home, student) / f"{digest(lesson)}{SUFFIX}"


def move_work(home: Path, old: str, new: str) -> None:
    source, target = folder_of(home, old), folder_of(home, new)
    if source == target or not source.exists():
        return
    if target.exists():
        raise PlaygroundError(tr("{name} already has work on this computer.", name=new))
    try:
        source.rename(target)
    except OSError as error:
        text = tr("Cannot write {path}: {cause}.", path=target, cause=error.strerror)
        raise PlaygroundError(text) from None


class Place(Struct):
    step: int = 0
    finished: bool = False


class _Glance(Struct):
    answers: Place


def place_in(path: Path) -> Place | None:
    """How far the answers in a file have come. This reads none of their experiments."""
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=_Glance).answers
    return None
