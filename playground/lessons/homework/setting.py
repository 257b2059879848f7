"""Makes homework of a lesson, and checks that each student's data are fair."""

import uuid
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from playground.core.errors import PlaygroundError
from playground.core.messages import tr, trn
from playground.core.progress import checkpoint, part, work_time
from playground.core.text import listed, valid_text
from playground.engine.experiment import Experiment
from playground.lessons.challenges import judge
from playground.lessons.homework.identity import summary_of
from playground.lessons.homework.personal import challenges_in, varied
from playground.lessons.homework.terms import Homework, is_handed_out
from playground.lessons.lesson import Lesson, Step
from playground.lessons.lesson_files import open_lesson, save_lesson

SEEDS = range(1000, 1400)
_FEWEST, _ENOUGH, _MOST = 10, 30, 200
# A slow challenge stops after the first of these if it has enough, and after the second anyway.
_SECONDS, _MOST_SECONDS = 3, 40


@dataclass(frozen=True)
class Prepared:
    copy: Lesson  # the lecturer's
    findings: tuple[str, ...]

    def with_attempts(self, attempts: int) -> Lesson:
        assert self.copy.homework is not None
        return replace(self.copy, homework=replace(self.copy.homework, attempts=attempts))


def prepared(lesson: Lesson, personal: bool, corrects: bool = False) -> Prepared:
    """Homework that `corrects` the lesson's earlier one keeps its id and, if fair, its data."""
    if is_handed_out(lesson):
        raise PlaygroundError(tr("This is the students' file. Open the lecturer's copy instead."))
    earlier = lesson.homework if corrects and lesson.homework else Homework(uuid.uuid4().hex)
    indices = challenges_in(lesson)
    lists, findings = [], []
    for number, index in enumerate(indices):
        with part(number, len(indices)), np.errstate(all="ignore"):
            step, start = lesson.steps[index], lesson.start(index)
            known = dict(enumerate(earlier.seeds)).get(number, ())
            seeds, found = _vetted(step, start, known) if personal else ((), [])
            if corrects and seeds != known:
                found.append(tr("Some students get other data than in the earlier file."))
            found += [] if seeds else filter(None, [_unfairness(step, start)])
            found += [] if seeds else _exposure(lesson, start)
        lists.append(seeds)
        name = tr("Step {number}:", number=index + 1)
        findings += [" ".join([name, *found])] if found else []
    terms = Homework(earlier.id, seeds=tuple(lists), lecturers_copy=True)
    return Prepared(Lesson(title=lesson.title, homework=terms, steps=lesson.steps), tuple(findings))


def _exposure(lesson: Lesson, start: Experiment) -> list[str]:
    """A warning, if the challenge's test points are open to view in other steps."""
    steps = (n for n, step in enumerate(lesson.steps) if not (step.challenge or step.picture))
    same = [str(n + 1) for n in steps if lesson.start(n).data == start.data]
    if not (same and start.has_test_points):
        return []
    return [
        trn(
            "Step {steps} has the same test points, and does not keep them secret.",
            "Steps {steps} have the same test points, and do not keep them secret.",
            len(same),
            steps=listed(same),
        )
    ]


def _unfairness(step: Step, start: Experiment, seed: int | None = None) -> str:
    """`start` has the data of the seed, if there is one."""
    challenge, rules = step.challenge, step.rules(start)
    assert challenge is not None and rules is not None
    solution = challenge.solution_from(start)
    if solution is not None and challenge.solved is not None and seed is not None:
        solution = varied(solution, seed)  # it has the lecturer's data in it
    if solution is not None and not judge(challenge, rules, solution).solved:
        return tr("Your solution does not solve it.")
    return tr("It starts solved.") if judge(challenge, rules, start).solved else ""


def _vetted(
    step: Step, start: Experiment, known: tuple[int, ...]
) -> tuple[tuple[int, ...], list[str]]:
    """The seeds that give fair data, each different, and what to tell the lecturer."""
    if step.question and step.question.choices:
        return (), [tr("It also has a question about your data, so everybody gets those.")]
    fair: dict[tuple[float, ...], int] = {}
    began, tried = work_time(), 0
    for seed in known or SEEDS:
        spent = work_time() - began
        seconds = _SECONDS if len(fair) >= _ENOUGH else _MOST_SECONDS
        if not known and (len(fair) == _MOST or spent > seconds):
            break
        checkpoint(max(len(fair) / _MOST, tried / len(known or SEEDS)))
        own, tried = varied(start, seed), tried + 1
        with part(tried - 1, len(known or SEEDS)):
            if (data := summary_of(own.data)) not in fair and not _unfairness(step, own, seed):
                fair[data] = seed
    if len(fair) < _FEWEST:
        text = tr(
            "Only {fair} of {tried} other data sets are fair and different. "
            "That is too few, so everybody gets your data.",
            fair=len(fair),
            tried=tried,
        )
        return (), [text]
    found = [tr("Each student gets one of {count} data sets.", count=len(fair))]
    if step.challenge and (step.challenge.solution or step.challenge.solved):
        found.append(tr("On each, it starts unsolved and your solution solves it."))
        found.append(
            tr("So other data stop a copied file, but not settings that are passed round.")
        )
    else:
        found.append(tr("It has no solution, so nothing shows that they can all be solved."))
    return tuple(fair.values()), found


def handed_out(copy: Lesson) -> Lesson:
    """What students get."""
    assert copy.homework is not None
    steps = tuple(map(_without_solutions, copy.steps))
    return replace(copy, steps=steps, homework=replace(copy.homework, lecturers_copy=False))


def _without_solutions(step: Step) -> Step:
    """A debrief explains the solution, and a written question's reveal is its model answer."""
    question, challenge = step.question, step.challenge
    if question and question.written:
        question = replace(question, reveal="")
    if challenge:
        challenge = replace(challenge, solution=None, solved=None, debrief="")
    return replace(step, question=question, challenge=challenge)


def file_of_homework(ids: Collection[str], paths: Iterable[Path]) -> Path | None:
    """The first lesson file that has one of these ids. A lecturer's copy comes before the rest."""
    lessons = ((path, _lesson_at(path)) for path in paths)
    found = {p: own for p, own in lessons if own and own.homework and own.homework.id in ids}
    return min(found, key=lambda path: is_handed_out(found[path]), default=None)


def save_homework(copy: Lesson, path: Path) -> Path:
    """Writes the students' file, and beside it the lecturer's copy, whose path it returns."""
    assert copy.homework is not None
    if (there := _lesson_at(path)) and not is_handed_out(there):
        text = tr(
            "{name} is a lesson with your solutions. Give the students' file another name.",
            name=valid_text(path.name),
        )
        raise PlaygroundError(text)
    stem = tr("{name} - LECTURER ONLY", name=path.stem)
    for number in count(1):
        beside = path.with_stem(stem if number == 1 else f"{stem} ({number})")
        terms = there.homework if (there := _lesson_at(beside)) else None
        if not beside.exists() or (terms and terms.id == copy.homework.id):
            break
    save_lesson(copy, beside)
    save_lesson(handed_out(copy), path)
    return beside


def _lesson_at(path: Path) -> Lesson | None:
    try:
        return open_lesson(path) if path.is_file() else None
    except PlaygroundError:
        return None
