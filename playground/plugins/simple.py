"""What a short plug-in is written against. `playground` itself exports all of it."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.params import Choice, Number, Param
from playground.core.task import Task


@dataclass(frozen=True)
class Setting:
    default: Any
    param: Param  # its label is filled in from the attribute's name


def slider(
    default: float,
    low: float,
    high: float,
    *,
    log: bool | None = None,
    more: str = "",
    help: str = "",
) -> Any:
    """A number, which is whole if all three are.

    `more` is "flexible" or "stiff", if that is what larger values make the model.
    Unless `log` says otherwise, it is logarithmic if `high` is at least 100 times a positive `low`.
    """
    if not (np.isfinite([low, high]).all() and low <= default <= high and low < high):
        raise PlaygroundError(tr("Write slider(default, low, high), with low ≤ default ≤ high."))
    log = 0 < 100 * low <= high if log is None else log
    if log and low <= 0:
        raise PlaygroundError(tr("A slider with log=True must start above 0."))
    flexibilities = {"flexible": 1, "stiff": -1}
    if more:
        Choice("", "", dict.fromkeys(flexibilities, "")).parse(more, "more")
    whole = all(isinstance(each, int | np.integer) for each in (default, low, high))
    low, high = (int(end) if whole else float(end) for end in (low, high))
    param = Number(
        "",
        str(help),
        low,
        high,
        whole=whole,
        scale="log" if log else "linear",
        flexibility=flexibilities.get(more, 0),
    )
    return Setting(param.parse(default), param)


def choice(default: str, *others: str, help: str = "") -> Any:
    """One of some words."""
    return Setting(
        str(default), Choice("", str(help), {str(o): str(o) for o in (default, *others)})
    )


class Learner:
    """A new one is made for each fit, with its settings as plain attributes."""

    task: ClassVar[Task]
    random: np.random.Generator  # starts afresh from the experiment's seed for each fit


class Regressor(Learner):
    """Give it fit(X, y), and predict(X) with a number for each row."""

    task = Task.REGRESSION


class Classifier(Learner):
    """Give it fit(X, y), and predict(X) or predict_proba(X). The classes are 0, 1, 2, …"""

    task = Task.CLASSIFICATION


class Clusterer(Learner):
    """Give it fit(X), and predict(X) with a cluster's number for each row."""

    task = Task.CLUSTERING
