"""Which rows are set aside for testing. Each class gives up the same share."""

from dataclasses import replace

import numpy as np

from playground.core.arrays import Mask, stable_argsort, stable_order
from playground.core.data.dataset import Dataset, Role
from playground.core.task import Task
from playground.engine.edits.settings import with_new_defaults
from playground.engine.experiment import Experiment, PinnedPoints


def split(data: Dataset, task: Task, share: float, seed: int, kept: Mask | None = None) -> Dataset:
    """Set aside this share of the rows that are not test rows for good.

    The seed ranks the rows once, so a larger share only adds to a smaller one. Rows that are
    `kept` keep their roles, and the others make up each class's share.
    """
    free = data.roles <= Role.HELD_OUT
    if share == 0 and Role.HELD_OUT not in data.roles:  # ranking a million rows takes long
        return data.measured()
    rows = np.flatnonzero(free & data.complete(task))
    rows = rows[stable_order(data.ids[rows], seed)]
    fixed = np.zeros(len(rows), bool) if kept is None else kept[rows]
    held = fixed & (data.roles[rows] == Role.HELD_OUT)
    labels = np.zeros(len(rows), int) if task.numeric else data.labels[rows] + 1
    # Each row's place in its class, from 0 to 1. Those that are held out already come first.
    order, sizes = stable_argsort(4 * labels + 2 * ~held + fixed), np.bincount(labels)
    places = np.empty(len(rows))
    places[order] = np.arange(len(rows)) - np.repeat(sizes.cumsum() - sizes, sizes)
    ranked = np.argsort((places + 0.5) / sizes[labels], kind="stable")
    wanted = max(0, int(share * len(rows) + 0.5) - int(held.sum()))
    held[ranked[~fixed[ranked]][:wanted]] = True
    roles = np.where(free, Role.TRAIN, data.roles)
    roles[rows[held]] = Role.HELD_OUT
    return (data if np.array_equal(roles, data.roles) else replace(data, roles=roles)).measured()


def set_test_share(experiment: Experiment, share: float) -> Experiment:
    data = split(experiment.data, experiment.task, share, experiment.split_seed)
    divided = replace(experiment, data=data, test_share=share, step=None)
    return with_new_defaults(experiment, divided)


def reshuffle(experiment: Experiment) -> Experiment:
    shuffled = replace(experiment, split_seed=experiment.split_seed + 1)
    return set_test_share(shuffled, experiment.test_share)


def without_test_points(experiment: Experiment) -> Experiment:
    """The same fit. The generator goes too, since it would draw the test points again."""
    if not experiment.has_test_points:
        return experiment

    def bare(data: Dataset) -> Dataset:
        return replace(data.rows(data.roles == Role.TRAIN), recipe=None, edited=frozenset())

    pins = (
        replace(pin, points=PinnedPoints(bare(pin.points.data), 0.0, pin.points.split_seed))
        if pin.points
        else pin
        for pin in experiment.pins
    )
    hidden = experiment.display.hidden - {"test"}
    display = replace(experiment.display, hidden=hidden, hide_test=False, selected=(), cell=None)
    data = bare(experiment.data)
    return replace(experiment, data=data, test_share=0.0, pins=tuple(pins), display=display)
