"""Each student's own data. Only challenges get them: texts and questions are about the step's."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from playground.core.arrays import stable_order
from playground.core.data.dataset import Role
from playground.engine.edits.sources import with_recipe
from playground.engine.edits.splitting import split
from playground.engine.experiment import Experiment
from playground.files.experiments.saving import restored, saved_form
from playground.lessons.homework.identity import digest, name_key
from playground.lessons.lesson import Lesson, Step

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


def varied_step(step: Step, seed: int) -> Step:
    """`step` is a challenge with an experiment of its own."""
    assert step.challenge is not None and step.experiment is not None
    challenge = step.challenge
    if challenge.solved is not None:
        solved = saved_form(varied(restored(challenge.solved), seed))
        challenge = structs.replace(challenge, solved=solved)
    experiment = saved_form(varied(restored(step.experiment), seed))
    return structs.replace(step, experiment=experiment, challenge=challenge)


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
    whole = all(step.experiment and not step.setup for step in lesson.steps)
    steps = enumerate((lesson if whole else lesson.self_contained()).steps)
    own = (varied_step(step, seeds[n]) if n in seeds else step for n, step in steps)
    return structs.replace(lesson, steps=tuple(own))
