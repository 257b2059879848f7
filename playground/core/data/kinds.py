"""The kinds of input that a model can be given."""

from enum import StrEnum

from playground.core.arrays import Array
from playground.core.messages import tr


class Kind(StrEnum):
    VECTORS = "vectors"
    STRINGS = "strings"
    TREES = "trees"
    GRAPHS = "graphs"

    @property
    def label(self) -> str:
        labels = tr("Vectors"), tr("Strings"), tr("Trees"), tr("Graphs")
        return dict(zip(Kind, labels, strict=True))[self]


def kind_of(inputs: Array) -> Kind:
    """Of N × D numbers, or of one or more objects. Any object but a string knows its own kind."""
    if inputs.dtype != object:
        return Kind.VECTORS
    return Kind.STRINGS if isinstance(inputs[0], str) else inputs[0].kind
