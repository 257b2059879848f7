"""Ordered trees with labels, written in brackets: (S (NP dogs) (VP bark))."""

import re
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.caching import cached_property
from playground.core.data.kinds import Kind
from playground.core.errors import PlaygroundError, check_limit
from playground.core.messages import tr, tr_later
from playground.core.text import quoted

MAX_TREE_NODES = 1000
MAX_TREE_DEPTH = 100

_LABEL = re.compile(r"[^\s()]+")
_TOKEN = re.compile(rf"[()]|{_LABEL.pattern}")
_TOO_LARGE = tr_later("The tree has more than {limit:,} nodes, which is the limit.")
_TOO_DEEP = tr_later("The tree is more than {limit} levels deep, which is the limit.")
_GAP = 1  # characters between neighbouring labels


class TreeLayout(NamedTuple):
    """One entry a node, in preorder."""

    labels: tuple[str, ...]
    xy: Floats  # n × 2: the middle of the label, in characters from the left edge; and the depth
    parents: Ints  # −1 for the root


@dataclass(frozen=True, repr=False)
class Tree:
    """A leaf is a tree with no children."""

    kind: ClassVar[Kind] = Kind.TREES

    label: str = field(compare=False)
    children: tuple["Tree", ...] = field(default=(), compare=False)
    size: int = field(init=False, compare=False)  # nodes, leaves included
    depth: int = field(init=False, compare=False)  # edges on the longest way down
    _text: str = field(init=False)  # a string keeps its hash, and compares without recursion

    def __post_init__(self) -> None:
        if not _LABEL.fullmatch(self.label):
            raise PlaygroundError(
                tr(
                    "A tree's label must be one word without brackets, not {label}.",
                    label=quoted(self.label),
                )
            )
        children = tuple(self.children)
        size = 1 + sum(child.size for child in children)
        depth = max((child.depth + 1 for child in children), default=0)
        check_limit(size, MAX_TREE_NODES, _TOO_LARGE)
        check_limit(depth, MAX_TREE_DEPTH, _TOO_DEEP)
        words = [self.label, *(c._text if c.children else c.label for c in children)]
        vars(self).update(children=children, size=size, depth=depth, _text=f"({' '.join(words)})")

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
        raise PlaygroundError(
            tr("The bracket at character {place} has no label.", place=self.place)
        )


def parse_tree(text: str) -> Tree:
    opened: list[_Bracket] = []
    tree, count = None, 0
    for match in _TOKEN.finditer(text):
        token, place = match.group(), match.start() + 1
        if token == ")" and not opened:
            raise PlaygroundError(
                tr("Unbalanced bracket: the one at character {place} closes nothing.", place=place)
            )
        if tree is not None:
            raise PlaygroundError(
                tr(
                    "Unbalanced brackets: the tree has ended, but more follows at character "
                    "{place}.",
                    place=place,
                )
            )
        if token == "(":
            opened.append(_Bracket(place))
            check_limit(len(opened) - 1, MAX_TREE_DEPTH, _TOO_DEEP)
        elif not opened:
            raise PlaygroundError(
                tr("A tree starts with a bracket, as in (S (NP dogs) (VP bark)).")
            )
        elif token == ")":
            done = opened.pop().closed()
            if opened:
                opened[-1].children.append(done)
            else:
                tree = done
        elif (count := count + 1) > MAX_TREE_NODES:
            raise PlaygroundError(tr(_TOO_LARGE, limit=MAX_TREE_NODES))
        elif opened[-1].label is None and not opened[-1].children:
            opened[-1].label = token
        else:
            opened[-1].children.append(Tree(token))
    if opened:
        raise PlaygroundError(
            tr(
                "Unbalanced bracket: the one at character {place} is never closed.",
                place=opened[-1].place,
            )
        )
    if tree is None:
        raise PlaygroundError(tr("The tree is empty: write one such as (S (NP dogs) (VP bark))."))
    return tree
