"""Strings, trees and graphs as one line of text each."""

from playground.core.data.kinds import Kind
from playground.core.errors import PlaygroundError
from playground.core.structures.graphs import Graph, parse_graph
from playground.core.structures.trees import Tree, parse_tree
from playground.core.text import counted

Object = str | Tree | Graph

MAX_STRING_LENGTH = 2000
# In one data set. Its Gram matrix is kept whole.
MAX_OBJECTS = 3000

_MAX_TEXT = 100_000
_CLASSES: dict[Kind, type] = {Kind.STRINGS: str, Kind.TREES: Tree, Kind.GRAPHS: Graph}


def parse_object(kind: Kind, text: str) -> Object:
    """A string is taken as it is, but that each line break becomes a space."""
    if kind is Kind.VECTORS:
        raise PlaygroundError("These inputs are numbers, so text cannot be one of them.")
    if kind is Kind.STRINGS:
        check_object(kind, text)
        return " ".join(text.splitlines())
    if len(text) > _MAX_TEXT:
        raise PlaygroundError(
            f"The {kind.singular} takes {len(text):,} characters; the limit is {_MAX_TEXT:,}."
        )
    return parse_tree(text) if kind is Kind.TREES else parse_graph(text)


def object_text(item: Object) -> str:
    """The line that `parse_object` reads back as the same object, a graph's places included."""
    return str(item)


def check_object(kind: Kind, item: object) -> None:
    """Trees and graphs check their own size when they are made, which a string cannot."""
    if not isinstance(item, _CLASSES[kind]):
        raise PlaygroundError(f"One of the inputs is not a {kind.singular}.")
    if isinstance(item, str) and not item.strip():
        raise PlaygroundError("The string is empty.")
    if isinstance(item, str) and len(item) > MAX_STRING_LENGTH:
        raise PlaygroundError(
            f"The string has {len(item):,} characters; the limit is {MAX_STRING_LENGTH:,}."
        )


def describe(item: Object, most: int = 60) -> str:
    """A caption of up to `most` characters: a string itself, a tree's leaves, a graph's size."""
    if isinstance(item, Graph):
        text = f"{counted(item.size, 'node')}, {counted(len(item.edges), 'edge')}"
    elif isinstance(item, Tree):
        text = " ".join(node.label for node in item.nodes() if not node.children)
    else:
        text = " ".join(item.split())
    return text if len(text) <= most else text[: most - 1] + "…"
