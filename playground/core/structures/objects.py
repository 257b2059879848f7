"""Strings, trees and graphs as one line of text each."""

from playground.core.data.kinds import Kind
from playground.core.errors import PlaygroundError, check_limit
from playground.core.messages import tr, tr_later
from playground.core.structures.graphs import Graph, parse_graph
from playground.core.structures.trees import Tree, parse_tree

Object = str | Tree | Graph

MAX_STRING_LENGTH = 2000
# In one data set. Its Gram matrix is kept whole.
MAX_OBJECTS = 3000

_MAX_TEXT = 100_000
_TYPES: dict[Kind, tuple[type, str]] = {
    Kind.STRINGS: (str, tr_later("One of the inputs is not a string.")),
    Kind.TREES: (Tree, tr_later("One of the inputs is not a tree.")),
    Kind.GRAPHS: (Graph, tr_later("One of the inputs is not a graph.")),
}


def parse_object(kind: Kind, text: str) -> Object:
    """The inverse of `str`. In a string, each line break becomes a space."""
    if kind is Kind.VECTORS:
        raise PlaygroundError(tr("These inputs are numbers, so text cannot be one of them."))
    if kind is Kind.STRINGS:
        check_object(kind, text)
        return " ".join(text.splitlines())
    too_long = tr_later("The text has {count:,} characters; the limit is {limit:,}.")
    check_limit(len(text), _MAX_TEXT, too_long)
    return parse_tree(text) if kind is Kind.TREES else parse_graph(text)


def check_object(kind: Kind, item: object) -> None:
    """Trees and graphs check their own size when they are made, which a string cannot."""
    expected, refusal = _TYPES[kind]
    if not isinstance(item, expected):
        raise PlaygroundError(tr(refusal))
    if isinstance(item, str):
        if not item.strip():
            raise PlaygroundError(tr("The string is empty."))
        too_long = tr_later("The string has {count:,} characters; the limit is {limit:,}.")
        check_limit(len(item), MAX_STRING_LENGTH, too_long)
