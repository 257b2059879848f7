"""Marks a folder of answers: a row for each file, and the rows as CSV."""

import hashlib
import logging
import os
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.progress import part
from playground.core.text import quoted, shortened, valid_text
from playground.files.experiments.saving import EmptyFile, NewerFile
from playground.files.spreadsheets import as_csv
from playground.lessons.homework.answer_files import SUFFIX, is_answers, open_answers
from playground.lessons.homework.identity import Outline, lesson_id, name_key, tidy_name
from playground.lessons.homework.marking import Marker, StepMark
from playground.lessons.homework.setting import file_of_homework
from playground.lessons.lesson import Lesson

STATUSES = {
    "marked": tr_later("Marked"),
    "check": tr_later("Marked: see the notes"),
    "duplicate": tr_later("Duplicate"),
    "wrong-lesson": tr_later("Wrong lesson"),
    "newer-version": tr_later("Newer version"),
    "damaged": tr_later("Damaged"),
    "empty": tr_later("Empty"),
}
_LONGEST_CELL = 32_000  # a spreadsheet holds no more


@dataclass(frozen=True)
class Row:
    path: Path
    file: str  # from the folder down
    status: str
    student: str = ""
    lesson: str = ""  # the id of the one that it answers
    notes: tuple[str, ...] = ()
    changed: float = 0.0
    contents: str = ""  # the same for the same answers
    steps: dict[int, StepMark] = field(default_factory=dict)

    @property
    def counts(self) -> bool:
        return self.status in ("marked", "check")

    @property
    def choices_right(self) -> int:
        return sum(step.right for step in self.steps.values())

    @property
    def challenges_solved(self) -> int:
        return sum(step.result == "solved" for step in self.steps.values())

    @property
    def written(self) -> int:
        return sum(bool(step.written.strip()) for step in self.steps.values())

    @property
    def points(self) -> int:
        return self.choices_right + self.challenges_solved


@dataclass(frozen=True)
class MarkSheet:
    lesson: Lesson
    outlines: tuple[Outline, ...]
    rows: tuple[Row, ...]

    @property
    def out_of(self) -> int:
        return sum(bool(each.choices) + each.challenge for each in self.outlines)

    def failure(self, lesson_files: Iterable[Path]) -> str:
        """Why nobody is marked, or "" if somebody is. One of the files may be the right lesson."""
        if any(row.counts for row in self.rows):
            return ""
        ids = {row.lesson for row in self.rows} - {lesson_id(self.lesson)}
        if right := file_of_homework(ids, lesson_files):
            text = tr_later("Nobody is marked. These answers are to “{name}”: mark with that file.")
            return tr(text, name=valid_text(right.name))
        first = self.rows[0]
        cause = " ".join(first.notes)
        return tr("Nobody is marked. {file}: {cause}", file=first.file, cause=cause)

    def as_csv(self) -> bytes:
        def total(of: Callable[[Row], int]) -> list[int | None]:
            return [of(row) if row.counts else None for row in self.rows]

        columns: list[tuple[str, list[Any]]] = [
            ("student", [row.student for row in self.rows]),
            ("status", [row.status for row in self.rows]),
            ("points", total(lambda row: row.points)),
            ("out_of", total(lambda row: self.out_of)),
            ("choices_right", total(lambda row: row.choices_right)),
            ("challenges_solved", total(lambda row: row.challenges_solved)),
            ("written_answers", total(lambda row: row.written)),
            ("notes", [" ".join(row.notes) for row in self.rows]),
            ("file", [row.file for row in self.rows]),
            ("last_changed", [_date(row.changed) for row in self.rows]),
        ]
        for index in range(len(self.outlines)):
            cells = [self._cells(index, row.steps.get(index)) for row in self.rows]
            names = self._cells(index, None)
            columns += ((f"step{index + 1}_{n}", [each[n] for each in cells]) for n in names)
        return as_csv(columns)

    def _cells(self, index: int, found: StepMark | None) -> dict[str, Any]:
        outline, mark = self.outlines[index], found or StepMark(applies=False)
        cells: dict[str, Any] = {}
        if outline.choices:
            cells["choice"] = None if mark.choice is None else mark.choice + 1
            cells["right"] = int(mark.right) if mark.applies else None
        if outline.written:
            cells["written"] = shortened(mark.written, _LONGEST_CELL)
        if challenge := self.lesson.steps[index].challenge:
            cells |= {"result": mark.result, "attempts": mark.attempts if mark.applies else None}
            values = [float(f"{value:.6g}") for value in mark.values]
            measures = [goal.measure for goal in challenge.goals]
            cells |= dict.fromkeys(measures) | dict(zip(measures, values, strict=False))
        return cells


def _date(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime(seconds)) if seconds else ""


def answers_under(folder: Path) -> list[Path]:
    """Archives are among them, so that a student who sent one is not passed over."""
    if not folder.is_dir():
        text = tr("{name} is not a folder. If it is an archive, unpack it.", name=folder)
        raise PlaygroundError(text)
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != "__MACOSX"]
        for path in (Path(parent, name) for name in names if not name.startswith("._")):
            named = SUFFIX in path.name.lower() or path.suffix.lower() == ".zip"
            found += [path] if path.is_file() and (named or is_answers(path)) else []
    if not found:
        raise PlaygroundError(tr("There are no .answers files in {name}.", name=folder))
    return sorted(found)


def mark_folder(lesson: Lesson, folder: Path) -> MarkSheet:
    paths, marker, rows = answers_under(folder), Marker(lesson), []
    for number, path in enumerate(paths):
        row = Row(path, valid_text(path.relative_to(folder).as_posix()), "damaged")
        with part(number, len(paths)):
            try:
                row = _marked(marker, row)
            except PlaygroundError as fault:
                kinds = {EmptyFile: "empty", NewerFile: "newer-version"}
                status = kinds.get(type(fault), "damaged")
                row = replace(row, status=status, notes=(valid_text(str(fault)),))
            except Exception as fault:  # one file must never stop the rest
                logging.getLogger("playground").debug("Marking failed", exc_info=fault)
                text = tr("It could not be marked: {cause}", cause=quoted(repr(fault), 120))
                row = replace(row, notes=(text,))
        rows.append(row)
    rows = _with_duplicates(rows)
    rows.sort(key=lambda row: (not row.student, name_key(row.student), not row.counts, row.file))
    return MarkSheet(lesson, marker.outlines, tuple(rows))


def _marked(marker: Marker, row: Row) -> Row:
    if row.path.suffix.lower() == ".zip" and not is_answers(row.path):
        raise PlaygroundError(tr("It is an archive. Unpack it here, and mark again."))
    answers = open_answers(row.path).answers
    row = replace(
        row, student=tidy_name(answers.student), lesson=answers.lesson, changed=answers.changed
    )
    if not row.student:
        raise PlaygroundError(tr("It has no student's name."))
    if why := marker.why_not_its(answers):
        return replace(row, status="wrong-lesson", notes=(why,))
    steps = marker.marks(answers)
    notes = [
        " ".join([tr("Step {number}:", number=index + 1), step.note])
        for index, step in steps.items()
        if step.note
    ]
    if answers.lesson != lesson_id(marker.lesson):
        notes.append(tr("The lesson's title was {title}.", title=quoted(answers.title, 80)))
    contents = hashlib.sha256(msgspec.json.encode(answers.steps)).hexdigest()
    status = "check" if notes else "marked"
    return replace(row, status=status, notes=tuple(notes), contents=contents, steps=steps)


def _with_duplicates(rows: list[Row]) -> list[Row]:
    """Of the files under one name, the one with the latest work counts."""
    counted: dict[str, int] = {}
    for at in sorted(range(len(rows)), key=lambda at: -rows[at].changed):
        row = rows[at]
        if not row.counts or (first := counted.setdefault(name_key(row.student), at)) == at:
            continue
        best = rows[first]
        if row.contents == best.contents:
            note = tr("It is the same as {file}, which counts.", file=best.file)
        else:
            note = tr("{file} has the same name and later work, so it counts.", file=best.file)
            other = tr("It counts in place of {file}, which has the same name.", file=row.file)
            rows[first] = replace(best, status="check", notes=(*best.notes, other))
        rows[at] = replace(row, status="duplicate", notes=(note,))
    return rows
