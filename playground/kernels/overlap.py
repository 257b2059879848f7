"""Which parts of two objects make them alike under a kernel."""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats
from playground.core.messages import tr
from playground.core.structures.objects import Object
from playground.kernels.algebra import Composed, Sum
from playground.kernels.base import Kernel
from playground.kernels.objects import ObjectKernel


@dataclass(frozen=True, eq=False)
class Overlap:
    """An entry from 0 to 1 for each character, or node (of a tree: in preorder), of each object.

    It is 0 for a part that is in nothing shared, and 1 for the part of that object that adds most.
    """

    first: Floats
    second: Floats
    text: str


def shared(kernel: Kernel, a: Object, b: Object) -> Overlap:
    kernel.check(np.fromiter((a, b), object, 2))
    shares = _shares(kernel, a, b)
    first, second = (
        np.add.reduce([share * _adding_to_one(part.credit(x, z)) for part, share in shares])
        for x, z in ((a, b), (b, a))
    )
    main, _ = max(shares, key=lambda each: each[1])
    text = main.in_common(a, b)
    if len(shares) > 1:
        text = tr("Under {kernel}: {sentence}", kernel=main, sentence=text)
    return Overlap(first / (first.max() or 1), second / (second.max() or 1), text)


def _shares(kernel: Kernel, a: Object, b: Object) -> list[tuple[ObjectKernel, float]]:
    """The basic kernels on objects within it, each with its share of k(a, b).

    The terms of a sum count by their values, and the factors of a product equally.
    """
    if isinstance(kernel, ObjectKernel):
        return [(kernel, 1.0)]
    parts = kernel.parts[1:] if isinstance(kernel, Composed) else kernel.parts
    left, right = (np.fromiter((item,), object, 1) for item in (a, b))
    if isinstance(kernel, Sum):
        values = np.abs([part.gram(left, right)[0, 0] for part in parts])
    else:
        values = np.full(len(parts), float(kernel.gram(left, right)[0, 0] != 0))
    return [
        (basic, weight * share)
        for part, weight in zip(parts, _adding_to_one(values), strict=True)
        for basic, share in _shares(part, a, b)
    ]


def _adding_to_one(values: Floats) -> Floats:
    return values / (values.sum() or 1)
