"""On very large data, a seeded sample of rows stands for the training and validation points."""

from functools import lru_cache

import numpy as np

from playground.core.arrays import Ints, Mask, stable_uniform
from playground.core.data.dataset import Dataset, Role
from playground.core.messages import tr
from playground.engine.experiment import Experiment

MOST_NUMBERS = 20_000_000  # among the inputs. No table that can be read has more
SAMPLE = 3000
_TESTS_DRAWN = 1000


def is_large(data: Dataset) -> bool:
    return len(data) * len(data.used) > MOST_NUMBERS


def sample_of(data: Dataset, rows: Ints, count: int) -> Ints:
    """In their own order. A row that is chosen stays so when others leave."""
    if len(rows) <= count:
        return rows
    draws = stable_uniform(data.ids[rows], 2_000_003)
    return rows[draws < np.partition(draws, count)[count]]


def is_sampled(experiment: Experiment) -> bool:
    data = experiment.data
    count = int(np.count_nonzero(data.roles == Role.TRAIN))
    return experiment.task.supervised and count > SAMPLE and count * len(data.used) > MOST_NUMBERS


def scored(experiment: Experiment, rows: Ints) -> Ints:
    """Those of these training or validation rows that an error is worked out on."""
    return sample_of(experiment.data, rows, SAMPLE) if is_sampled(experiment) else rows


def sample_notes(role: str, count: int, total: int) -> tuple[str, ...]:
    """A sentence, if the "train" or "validation" error is from only some of its rows."""
    if count == total:
        return ()
    sizes = {"count": count, "total": total}
    if role == "train":
        return (tr("The training error is from a sample: {count:,} of {total:,} points.", **sizes),)
    return (tr("The validation error is from a sample: {count:,} of {total:,} points.", **sizes),)


def drawn(data: Dataset) -> Mask:
    """The rows that a map shows. All of a very large set would bury each other."""
    if data.is_plane or not is_large(data):
        return np.ones(len(data), bool)
    return _some(data)


@lru_cache(maxsize=2)  # every frame asks
def _some(data: Dataset) -> Mask:
    chosen, trains = np.zeros(len(data), bool), data.roles == Role.TRAIN
    chosen[sample_of(data, np.flatnonzero(trains), SAMPLE)] = True
    chosen[sample_of(data, np.flatnonzero(~trains), _TESTS_DRAWN)] = True
    chosen.flags.writeable = False
    return chosen
