"""Deals training rows into folds."""

from functools import lru_cache

import numpy as np

from playground.core.arrays import Ints, stable_uniform
from playground.core.task import Task
from playground.engine.experiment import Experiment


def folds_of(experiment: Experiment, pool: Ints) -> Ints:
    """Each row's fold. With as many folds as rows, or more, each row is a fold of its own."""
    data, validation = experiment.data, experiment.validation
    count = len(pool) if validation.method == "loo" else validation.folds
    if experiment.task is Task.RANKING:  # a fold is judged on its own pairs, so it needs two rows
        count = max(min(count, len(pool) // 2), 2)
    if count >= len(pool) and validation.method != "holdout":
        return np.arange(len(pool))
    stratified = experiment.task is Task.CLASSIFICATION
    labels = data.labels[pool] if stratified else np.zeros(len(pool), int)
    if experiment.task is Task.RANKING:
        labels = np.unique(data.targets(Task.RANKING)[pool], return_inverse=True)[1]
    draws = stable_uniform(data.ids[pool], experiment.split_seed + 1_000_003)
    return _deal(labels.astype(int).tobytes(), draws.tobytes(), min(count, len(pool)))


@lru_cache(maxsize=8)  # a drag asks for the same deal at every frame
def _deal(labels: bytes, draws: bytes, count: int) -> Ints:
    """In turn, each row joins a fold with the fewest of its class and then the fewest of all.

    So folds are stratified and even, and a row that is added last moves no other.
    """
    sizes, folds = [0] * count, []
    open_folds: dict[int, list[int]] = {}  # those that still lack this round's row of a class
    rows = zip(np.frombuffer(labels, int).tolist(), np.frombuffer(draws).tolist(), strict=True)
    for label, draw in rows:
        options = open_folds[label] = open_folds.get(label) or list(range(count))
        fewest = min(map(sizes.__getitem__, options))
        smallest = [fold for fold in options if sizes[fold] == fewest]
        fold = smallest[int(draw * len(smallest))]
        options.remove(fold)
        sizes[fold] += 1
        folds.append(fold)
    dealt = np.array(folds)
    dealt.flags.writeable = False
    return dealt
