"""The commands that write a document: `export` and `mark`."""

import os
import sys
from argparse import Namespace
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.text import listed
from playground.files import scripts
from playground.files.english import made_in_english
from playground.files.experiments.saving import is_experiment, open_experiment
from playground.files.tables.reading import read_bytes
from playground.files.writing import write_whole
from playground.lessons.course import lesson_named, shipped_lessons
from playground.lessons.homework.mark_sheet import mark_folder
from playground.lessons.lesson import Lesson
from playground.lessons.lesson_files import is_lesson, open_lesson

_MARKS = "student,status,points,".encode("utf-8-sig")  # how a sheet of marks begins


@np.errstate(all="ignore")
def export(options: Namespace) -> None:
    name = str(options.file)
    if is_lesson(options.file):
        _export_handout(open_lesson(options.file), options)
    elif not os.path.isfile(name) and (name in shipped_lessons() or name.isdecimal()):
        _export_handout(lesson_named(name), options)
    elif options.answers:
        raise PlaygroundError(tr("Only a lesson has answers to export."))
    else:
        _export_experiment(options)


def _export_handout(lesson: Lesson, options: Namespace) -> None:
    if options.output.suffix.lower() != ".pdf":
        raise PlaygroundError(tr("The name of a lesson's handout must end in .pdf."))
    from playground.ui.export import formats, handout  # the other commands must not load Qt

    formats.start_without_a_display()
    handout.write_handout(lesson, options.output, options.answers)


def _export_experiment(options: Namespace) -> None:
    if os.path.isfile(options.file) and not is_experiment(options.file):
        raise PlaygroundError(
            tr("{name} is not an experiment. Make one with “fit --save”.", name=options.file.name)
        )
    experiment, format_ = open_experiment(options.file), options.output.suffix.lower()[1:]
    if format_ in scripts.FORMATS:
        output, force = options.output, options.force
        scripts.save_script(experiment, output, options.title, options.caption, force)
        return
    from playground.ui.export import formats  # the other commands must not load Qt

    if format_ not in formats.FORMATS:
        raise PlaygroundError(
            tr(
                "The name {name} must end in one of {endings}.",
                name=options.output.name,
                endings=listed([*formats.FORMATS, *scripts.FORMATS]),
            )
        )
    formats.start_without_a_display()
    request = formats.ExportRequest(
        format_, options.what, over=options.over, title=options.title, caption=options.caption
    ).at_usual_size(experiment)
    if options.size:
        request = replace(request, width=options.size[0], height=options.size[1])
    contents = formats.export(experiment, request)
    if format_ == "csv" and not options.force and _is_other_table(options.output, contents):
        raise PlaygroundError(
            tr(
                "{path} exists, and is not an earlier export of the same columns. "
                "Choose another name, or replace it with --force.",
                path=options.output,
            )
        )
    write_whole(options.output, contents)


def _is_other_table(path: Path, export: bytes) -> bool:
    """A mistyped name must not overwrite the user's data. An export is known by its header."""
    if not os.path.isfile(path) or os.path.getsize(path) == 0:
        return False
    return not read_bytes(path).startswith(export.splitlines(keepends=True)[0])


def mark(options: Namespace) -> None:
    lesson, output = lesson_named(options.lesson), options.output
    start = read_bytes(output)[: len(_MARKS)] if output and os.path.isfile(output) else b""
    if not (_MARKS.startswith(start) or options.force):
        text = tr(
            "{path} exists, and is not a sheet of marks. "
            "Choose another name, or replace it with --force.",
            path=output,
        )
        raise PlaygroundError(text)
    sheet = made_in_english(lambda: mark_folder(lesson, options.folder))
    if output is None:
        sys.stdout.buffer.write(sheet.as_csv())
    else:
        write_whole(output, sheet.as_csv())
        for status, count in Counter(row.status for row in sheet.rows).most_common():
            print(f"{status:15}{count}")
    if failure := sheet.failure(sorted(Path(options.lesson).parent.glob("*.lesson"))):
        raise PlaygroundError(failure)
