"""Each student's own data. Only challenges get them: texts and questions are about the step's."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from playground.core.arrays import stable_order
from playground.core.data.dataset import Role
from playground.engine.edits.sources import with_recipe
from playground.engine.edits.splitting import split
from playground.engine.experiment import Experiment
from playground.files.experiments.saving import saved_form
from playground.lessons.homework.identity import digest, name_key
from playground.lessons.lesson import Lesson

_LEFT_OUT = 0.15


def varied(experiment: Experiment, seed: int) -> Experiment:
    """Another sample of its truth; or else another split; or else most of its training rows."""
    data = experiment.data
    if data.recipe is not None and data.follows_truth:
        return with_recipe(experiment, replace(data.recipe, seed=seed))
    if Role.HELD_OUT in data.roles:
        data = split(data, experiment.task, experiment.test_share, seed)
        return replace(experiment, data=data, split_seed=seed)
    train = np.flatnonzero(data.roles == Role.TRAIN)
    dropped = train[stable_order(data.ids[train], seed)][: int(np.ceil(_LEFT_OUT * len(train)))]
    kept = data.rows(np.delete(np.arange(len(data)), dropped)).measured()
    return replace(experiment, data=kept)


def challenges_in(lesson: Lesson) -> list[int]:
    return [index for index, step in enumerate(lesson.steps) if step.challenge]


def seeds_for(lesson: Lesson, student: str) -> dict[int, int]:
    """By step. Striking a seed off a list changes the data only of those who had it."""
    key, lists = name_key(student), lesson.homework.seeds if lesson.homework else ()
    return {
        index: min(seeds, key=lambda seed: digest(f"{number} {seed} {key}"))
        for number, (index, seeds) in enumerate(zip(challenges_in(lesson), lists, strict=False))
        if seeds
    }


def own_lesson(lesson: Lesson, student: str) -> Lesson:
    if not (student and (seeds := seeds_for(lesson, student))):
        return lesson
    steps = list(lesson.steps)
    # The step after a challenge still goes on from the lecturer's data.
    for index in {*seeds, *(index + 1 for index in seeds)} - {len(steps)}:
        plain = structs.replace(steps[index], challenge=None)  # so that it is not sealed
        start = structs.replace(lesson, steps=(*lesson.steps[:index], plain)).start(index)
        own = varied(start, seeds[index]) if index in seeds else start
        steps[index] = structs.replace(steps[index], setup=None, experiment=saved_form(own))
    return structs.replace(lesson, steps=tuple(steps))
