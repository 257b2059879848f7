"""The kernel builder's moves. Each takes a kernel and a place in it, and gives a new kernel."""

from dataclasses import replace

from playground.core.data.kinds import Kind
from playground.core.inputs import Inputs
from playground.core.messages import tr_later
from playground.core.params import Scale
from playground.kernels.algebra import (
    Combination,
    Composed,
    Normalized,
    Place,
    Product,
    Scaled,
    Sum,
    inputs_at,
    is_outer,
    part_at,
)
from playground.kernels.base import Kernel
from playground.kernels.catalogue import default_kernel, kernels_for
from playground.kernels.vector import RBF, Linear, Poly
from playground.kernels.views import View


def replaced(kernel: Kernel, place: Place, new: Kernel) -> Kernel:
    if not place:
        return new
    assert isinstance(kernel, Combination)
    return kernel.with_part(place[0], replaced(kernel.parts[place[0]], place[1:], new))


def scale_at(kernel: Kernel, place: Place, scale: Scale) -> Scale | None:
    """The size of the inputs that a part gets. None in another kernel's feature space."""
    if is_outer(kernel, place):
        return None
    return scale.viewed(inputs) if (inputs := inputs_at(kernel, place)) else scale


def viewing(kernel: Kernel, place: Place, inputs: Inputs, scale: Scale) -> Kernel:
    """The part on these inputs alone, with its settings in their units. None: on all again."""
    part, around = part_at(kernel, place), scale_at(kernel, place, scale) or scale
    before = around
    if isinstance(part, View):
        before = around.viewed(part.inputs)
        part = part.of[0]
    part = part.rescaled(before, around.viewed(inputs) if inputs else around)
    return replaced(kernel, place, View((part,), inputs) if inputs else part)


def against_the_rest(inputs: Inputs, scale: Scale) -> Kernel:
    """A sum of two views: of the named inputs, and of all the others."""
    rest = tuple(name for name in scale.names if name not in inputs)
    rbf = default_kernel(RBF.name, scale)
    return Sum(tuple(viewing(rbf, (), each, scale) for each in (inputs, rest)))


def _partner(part: Kernel, scale: Scale | None) -> Kernel:
    """Something to combine it with, unlike it where that is possible."""
    if part.takes is Kind.VECTORS:
        return default_kernel(Linear.name if isinstance(part, RBF) else RBF.name, scale)
    return kernels_for(part.takes)[-1]()


MOVES = {
    "add": tr_later("Add another kernel"),
    "multiply": tr_later("Multiply by another kernel"),
    "scale": tr_later("Scale by a number"),
    "normalize": tr_later("Normalise"),
    "compose": tr_later("Compose: apply a kernel in its feature space"),
}


def built_on(kernel: Kernel, place: Place, move: str, scale: Scale) -> Kernel:
    part = part_at(kernel, place)
    partner = _partner(part, scale_at(kernel, place, scale))
    grown: dict[str, tuple[type[Combination], tuple[Kernel, ...]]] = {
        "add": (Sum, (part, partner)),
        "multiply": (Product, (part, partner)),
        "scale": (Scaled, (part,)),
        "normalize": (Normalized, (part,)),
        "compose": (Composed, (Poly(degree=2), part)),
    }
    kind, parts = grown[move]
    return replaced(kernel, place, kind(parts))


def can_remove(kernel: Kernel, place: Place) -> bool:
    if part_at(kernel, place).parts:
        return True
    parent = part_at(kernel, place[:-1])
    inner = isinstance(parent, Composed) and place[-1] == 1
    return bool(place) and len(parent.parts) > 1 and not inner


def without(kernel: Kernel, place: Place) -> Kernel:
    """A term or a factor goes. Any other combination leaves what it was built on."""
    part, parent = part_at(kernel, place), part_at(kernel, place[:-1])
    if part.parts:
        return replaced(kernel, place, part.parts[-1 if isinstance(part, Composed) else 0])
    assert isinstance(parent, Combination)
    rest = tuple(other for index, other in enumerate(parent.parts) if index != place[-1])
    return replaced(kernel, place[:-1], replace(parent, of=rest) if len(rest) > 1 else rest[0])
