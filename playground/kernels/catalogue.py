"""The basic kernels, from which all others are built."""

from playground.core.data.kinds import Kind
from playground.core.params import UNIT, Scale
from playground.kernels.algebra import Normalized, Sum
from playground.kernels.base import Kernel
from playground.kernels.graphs import Walk, WeisfeilerLehman
from playground.kernels.strings import Spectrum, Subsequence
from playground.kernels.trees import Subtree
from playground.kernels.vector import RBF, Linear, Poly, Sigmoid

_BASIC = Linear, Poly, RBF, Sigmoid, Spectrum, Subsequence, Subtree, Walk, WeisfeilerLehman
BASE_KERNELS: dict[str, type[Kernel]] = {kernel.name: kernel for kernel in _BASIC}

# What a kernel model starts with on each kind of input.
USUAL_KERNELS: dict[Kind, Kernel] = {
    Kind.VECTORS: RBF(),
    Kind.STRINGS: Normalized((Spectrum(4),)),
    Kind.TREES: Normalized((Subtree(0.5),)),
    Kind.GRAPHS: Normalized((WeisfeilerLehman(3),)),
}

# And what a model that learns the weights of a sum starts with, on objects.
USUAL_SUMS: dict[Kind, Kernel] = {
    terms[0].takes: Sum(tuple(Normalized((term,)) for term in terms))
    for terms in (
        [Spectrum(2), Spectrum(4), Spectrum(6)],
        [Subtree(0.1), Subtree(0.5), Subtree(1.0)],
        [Walk(3), WeisfeilerLehman(1), WeisfeilerLehman(3)],
    )
}


def default_kernel(name: str, scale: Scale | None) -> Kernel:
    """For inputs of this size. None is for another kernel's feature space, which has no units."""
    if scale is None:
        return RBF(1.0) if name == RBF.name else BASE_KERNELS[name]()
    return BASE_KERNELS[name]().rescaled(UNIT, scale)


def kernels_for(kind: Kind) -> list[type[Kernel]]:
    return [kernel for kernel in BASE_KERNELS.values() if kernel().takes is kind]
