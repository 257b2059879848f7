"""What voting among neighbours and averaging them have in common."""

from typing import Any

import numpy as np

from playground.core.arrays import Ints
from playground.core.errors import NeedsPoints
from playground.core.messages import tr, tr_later
from playground.core.params import Choice, Number, declare
from playground.models.contract import Problem

POWERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": np.inf}  # of the Minkowski distance
_METRICS = {
    "euclidean": tr_later("Euclidean"),
    "manhattan": tr_later("Manhattan"),
    "chebyshev": tr_later("Chebyshev"),
}


def declare_k(help: str) -> Any:
    label = tr_later("Neighbours")
    return declare(3, Number(label, help, 1, 50, "k", whole=True, limits=(1, 2000), flexibility=-1))


def declare_metric() -> Any:
    param = Choice(tr_later("Distance"), tr_later("What “near” means."), _METRICS)
    return declare("euclidean", param)


def check_k(k: int, problem: Problem) -> None:
    if k > len(problem):
        raise NeedsPoints(
            tr(
                "k = {k} needs {k} training points, and there are {count}. Lower k, or add points.",
                k=k,
                count=len(problem),
            )
        )


def without_selves(rows: Ints) -> Ints:
    """Each training row's neighbours, less one: the row itself."""
    others = rows != np.arange(len(rows))[:, None]
    others[others.all(axis=1), -1] = False  # its own copies crowded it out
    return rows[others].reshape(len(rows), -1)
