"""Into ranking and out of it. Regression holds its target as a column, and ranking as classes."""

from dataclasses import replace

from playground.core.data.dataset import Dataset, Role
from playground.core.data.targets import with_grades
from playground.core.task import Task
from playground.engine.edits.settings import choose_model, choose_task, in_new_units
from playground.engine.edits.sources import choose_columns, load_example, switch_task
from playground.engine.experiment import Experiment
from playground.models import model_named

_MOST_CLASSES = 20  # more grades than this are measurements, and no classes for other tasks


def change_task(experiment: Experiment, task: Task, waiting: Experiment | None) -> Experiment:
    """As `switch_task`, and a table's target stays the target between regression and ranking."""
    if task is not Task.RANKING:
        return switch_task(leave_ranking(experiment, task), task, waiting)
    data = experiment.data
    if experiment.task is Task.REGRESSION and data.objects is None:
        if data.recipe is None and data.axes[0].spread is not None:  # a table
            return rank_targets(experiment)
    elif _has_order(data):
        return choose_task(experiment, task)
    if waiting is not None and waiting.task is task:
        return waiting
    return load_example(experiment, task)


def _has_order(data: Dataset) -> bool:
    grades = data.targets(Task.RANKING)[data.complete(Task.RANKING) & (data.roles == Role.TRAIN)]
    return len(grades) > 0 and grades.min() < grades.max()


def rank_targets(experiment: Experiment) -> Experiment:
    """From regression: its targets become the grades."""
    data = experiment.data
    if data.objects is not None:
        return choose_task(experiment, Task.RANKING)
    graded = with_grades(replace(data.rows(data.roles != Role.FRESH), recipe=None))
    ranking = choose_task(replace(experiment, data=graded), Task.RANKING)
    return choose_columns(ranking, data.used[:-1])


def leave_ranking(experiment: Experiment, task: Task) -> Experiment:
    """Grades that came from a column go back into it, with any that were changed or added."""
    data = experiment.data
    names, grades = [column.name for column in data.columns], data.groupings[data.grouping]
    ranks_vectors = experiment.task is Task.RANKING and data.objects is None
    if not ranks_vectors or grades.name not in names or grades.numbers is None:
        return experiment
    column = names.index(grades.name)
    values = data.values.astype(float)
    values[:, column] = data.targets(Task.RANKING)
    data = replace(data, values=values)
    if len(grades.classes) > _MOST_CLASSES and len(data.groupings) > 1:
        kept = [index for index in range(len(data.groupings)) if index != data.grouping]
        groupings = tuple(data.groupings[index] for index in kept)
        data = replace(data, groupings=groupings, codes=data.codes[:, kept], grouping=len(kept) - 1)
    experiment = replace(experiment, data=data)
    if task is not Task.REGRESSION or column in data.used:
        return experiment
    # The target joins first, or the last input would be taken for it and leave the views.
    used = (*data.used, column)
    whole = in_new_units(experiment, replace(experiment, data=replace(data, used=used)))
    # This model takes any number of inputs, and the ranker's kernel.
    return choose_columns(choose_model(whole, model_named("kernel-ridge")), used)
