"""Ordered trees with labels, written in brackets: (S (NP dogs) (VP bark))."""

import re
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.caching import cached_property
from playground.core.data.kinds import Kind
from playground.core.errors import PlaygroundError
from playground.core.text import quoted

MAX_TREE_NODES = 1000
MAX_TREE_DEPTH = 100

_LABEL = re.compile(r"[^\s()]+")
_TOKEN = re.compile(rf"[()]|{_LABEL.pattern}")
_TOO_LARGE = f"The tree has more than {MAX_TREE_NODES:,} nodes, which is the limit."
_TOO_DEEP = f"The tree is more than {MAX_TREE_DEPTH} levels deep, which is the limit."
_GAP = 1  # characters between neighbouring labels


class TreeLayout(NamedTuple):
    """One entry a node, in preorder."""

    labels: tuple[str, ...]
    xy: Floats  # n × 2: the middle of the label, in characters from the left edge; and the depth
    parents: Ints  # −1 for the root


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """A leaf is a tree with no children."""

    kind: ClassVar[Kind] = Kind.TREES

    label: str
    children: tuple["Tree", ...] = ()
    size: int = field(init=False)  # nodes, leaves included
    depth: int = field(init=False)  # edges on the longest way down
    _text: str = field(init=False)  # a string keeps its hash, and compares without recursion

    def __post_init__(self) -> None:
        if not _LABEL.fullmatch(self.label):
            raise PlaygroundError(
                f"A tree's label must be one word without brackets, not {quoted(self.label)}."
            )
        children = tuple(self.children)
        size = 1 + sum(child.size for child in children)
        depth = max((child.depth + 1 for child in children), default=0)
        if size > MAX_TREE_NODES or depth > MAX_TREE_DEPTH:
            raise PlaygroundError(_TOO_LARGE if size > MAX_TREE_NODES else _TOO_DEEP)
        words = [
            self.label,
            *(child._text if child.children else child.label for child in children),
        ]
        vars(self).update(children=children, size=size, depth=depth, _text=f"({' '.join(words)})")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Tree{self._text}"

    def nodes(self) -> list["Tree"]:
        """In preorder: each node, then all that is below it from left to right."""
        found, pending = [], [self]
        while pending:
            found.append(pending.pop())
            pending += reversed(found[-1].children)
        return found

    @cached_property
    def branches(self) -> tuple[tuple[int, ...], ...]:
        """For each node, the numbers of its children. All count in preorder."""
        found = []
        for index, node in enumerate(self.nodes()):
            below, at = [], index + 1
            for child in node.children:
                below.append(at)
                at += child.size
            found.append(tuple(below))
        return tuple(found)

    def layout(self) -> TreeLayout:
        """Each subtree gets a strip of its own, so no labels overlap and no branches cross."""
        labels = tuple(node.label for node in self.nodes())
        own = np.array([len(label) + _GAP for label in labels], float)
        widths, lefts = own.copy(), np.zeros(self.size)
        xy, parents = np.zeros((self.size, 2)), np.full(self.size, -1)
        downwards = [(node, list(below)) for node, below in enumerate(self.branches)]
        for node, below in reversed(downwards):
            widths[node] = max(own[node], widths[below].sum())
        for node, below in downwards:
            margin = (widths[node] - widths[below].sum()) / 2
            lefts[below] = lefts[node] + margin + np.cumsum(widths[below]) - widths[below]
            xy[below, 1], parents[below] = xy[node, 1] + 1, node
        for node, below in reversed(downwards):
            left, right = lefts[node] + own[node] / 2, lefts[node] + widths[node] - own[node] / 2
            middle = (xy[below[0], 0] + xy[below[-1], 0]) / 2 if below else left
            xy[node, 0] = min(max(middle, left), right)
        return TreeLayout(labels, xy, parents)


@dataclass
class _Bracket:
    """One that is open."""

    place: int
    label: str | None = None
    children: list[Tree] = field(default_factory=list)

    def closed(self) -> Tree:
        if self.label is not None:
            return Tree(self.label, tuple(self.children))
        if len(self.children) == 1:  # treebanks wrap each tree in a bracket with no label
            return self.children[0]
        raise PlaygroundError(f"The bracket at character {self.place} has no label.")


def parse_tree(text: str) -> Tree:
    opened: list[_Bracket] = []
    tree, count = None, 0
    for match in _TOKEN.finditer(text):
        token, place = match.group(), match.start() + 1
        if token == ")" and not opened:
            raise PlaygroundError(
                f"Unbalanced bracket: the one at character {place} closes nothing."
            )
        if tree is not None:
            raise PlaygroundError(
                f"Unbalanced brackets: the tree has ended, but more follows at character {place}."
            )
        if token == "(":
            opened.append(_Bracket(place))
            if len(opened) > MAX_TREE_DEPTH + 1:
                raise PlaygroundError(_TOO_DEEP)
        elif not opened:
            raise PlaygroundError("A tree starts with a bracket, as in (S (NP dogs) (VP bark)).")
        elif token == ")":
            done = opened.pop().closed()
            if opened:
                opened[-1].children.append(done)
            else:
                tree = done
        elif (count := count + 1) > MAX_TREE_NODES:
            raise PlaygroundError(_TOO_LARGE)
        elif opened[-1].label is None and not opened[-1].children:
            opened[-1].label = token
        else:
            opened[-1].children.append(Tree(token))
    if opened:
        raise PlaygroundError(
            f"Unbalanced bracket: the one at character {opened[-1].place} is never closed."
        )
    if tree is None:
        raise PlaygroundError("The tree is empty: write one such as (S (NP dogs) (VP bark)).")
    return tree
