"""What the kernels on strings, trees and graphs have in common."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.text import local, number
from playground.kernels.base import Kernel
from playground.kernels.memo import MEMO


@dataclass(frozen=True)
class ObjectKernel(Kernel):
    """It counts the pieces that two objects share. Each value is worked out once, by `row`."""

    def row(self, x: Any, others: Sequence[Any]) -> Floats:
        """k(x, z) for each z of `others`. It must equal k(z, x), whatever else is asked for."""
        raise NotImplementedError

    def credit(self, x: Any, z: Any) -> Floats:
        """For each character or node of x: the weight of the shared pieces that it is part of."""
        raise NotImplementedError

    def in_common(self, x: Any, z: Any) -> str:
        """One sentence on what the two share."""
        raise NotImplementedError

    def gram(self, a: Array, b: Array) -> Floats:
        return MEMO.gram(self, list(a), list(b))

    def diag(self, a: Array) -> Floats:
        return MEMO.diag(self, list(a))


def dots_of_counts(own: Counter[Any], others: Sequence[Counter[Any]]) -> Floats:
    """Dot products of vectors of counts. Only what occurs in both adds anything."""
    return np.array(
        [sum([own[key] * other[key] for key in own.keys() & other.keys()]) for other in others],
        float,
    )


def ways(count: float) -> str:
    """The number of ways in which two objects match, as it stands in a sentence."""
    return local(f"{count:,.0f}") if count < 1e9 else number(count, 3)
