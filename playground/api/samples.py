"""The shipped samples, as arrays."""

from typing import NamedTuple

import numpy as np

from playground.core.arrays import Array
from playground.core.data.dataset import Role
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.task import Task
from playground.core.text import listed, quoted
from playground.files.samples import SAMPLES, sample_named


class Arrays(NamedTuple):
    X: Array
    y: Array | None
    X_test: Array
    y_test: Array | None


def load_sample(name: str) -> Arrays:
    """A shipped sample's complete rows. It has test rows only if it comes with a test file."""
    if (sample := sample_named(name)) is None:
        text = tr_later("There is no sample {name}. Choose from {names}.")
        names = listed([each.name for each in SAMPLES])
        raise PlaygroundError(tr(text, name=quoted(str(name)), names=names))
    data, task = sample.dataset(), sample.tasks[0]
    inputs = data.stored_points[:, : len(data.input_columns(task))]
    if data.objects is not None:
        inputs = np.array([str(each) for each in data.objects], object)
    targets = data.targets(task)
    if task is Task.CLASSIFICATION:
        whole = all(label.removeprefix("-").isdecimal() for label in data.classes)
        targets = np.array(data.classes).astype(int if whole else str)[targets]
    train, test = (data.complete(task) & (data.roles == role) for role in (Role.TRAIN, Role.TEST))
    y, y_test = (targets[rows] if task.supervised else None for rows in (train, test))
    return Arrays(inputs[train], y, inputs[test], y_test)
