"""Marking a class of 200, in which no two students have given the same answer."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from playground.lessons.course import lesson_named
from playground.lessons.homework.answers import StepAnswers
from playground.lessons.homework.mark_sheet import mark_folder
from playground.lessons.homework.personal import challenges_in
from playground.lessons.homework.setting import handed_out, prepared
from playground.lessons.homework.storage import Book
from tests.benchmarks.timing import Result, timed
from tests.homework import hand_in


def submit(copy, folder, students):
    """Each fails twice, and then commits the solution."""
    mailed, last = handed_out(copy), challenges_in(copy)[-1]
    for number in range(students):
        book = Book.blank(copy, f"Student {number}")
        start = book.own.start(last)
        solution = copy.steps[last].challenge.solution_from(start)
        # The fold on show changes no verdict, but keeps two students from sharing one.
        commits = tuple(replace(each, fold=number) for each in (start, start, solution))
        answers = book.answers.with_step(last, StepAnswers(commits=commits, left=solution))
        hand_in(folder / f"{number}.answers", answers, mailed)


def marks(options):
    for name in ("overfitting", "digits"):
        copy = prepared(lesson_named(name), personal=True).with_attempts(3)
        with tempfile.TemporaryDirectory() as folder:
            submit(copy, Path(folder), 200)
            time = timed(partial(mark_folder, copy, Path(folder)))
        yield Result(f"mark homework: {name}, with personal data", 200, [time])
