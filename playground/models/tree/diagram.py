"""One tree as a diagram. Labels show where they have room, so a zoom brings out more of them."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.marks import Axis, Box, Curve, Dots, Figure, Label, Mark, joined
from playground.core.messages import tr
from playground.core.styles import DotStyle, LineStyle, MarkStyle
from playground.models.diagram import Diagram, Highlight
from playground.models.tree.fit import TreeClassFit
from playground.models.tree.shapes import cut_lines, shaded
from playground.models.tree.wording import Wording
from playground.numerics.trees.nodes import Trees

_STYLES = {
    "branch": MarkStyle(line=LineStyle("muted", 1.2)),
    "newest": MarkStyle(line=LineStyle("positive", 2.4)),
    "leaf": MarkStyle(dots=DotStyle("accent", 13, width=0.5)),
}
_MOST_QUESTIONS, _MOST_ANSWERS = 40, 24  # that get labels
_SMALLEST_TYPE = 0.72
_NARROW_TYPE, _NARROW_LEAVES = 0.75, 14  # beside the canvas, so many leaves fit at full size
_TALLEST_ROW = 0.3  # of the figure
_HEAD, _FOOT = 0.07, 0.2  # its shares above the root, and for the lowest leaves' labels


def as_columns(tree: Trees) -> dict[str, Any]:
    """Enough to predict with. A leaf has None for its question and its children."""

    def of_splits(values: Ints | Floats) -> list[Any]:
        return np.where(tree.is_leaf, np.array(None), values).tolist()

    return {
        "input": of_splits(tree.input),
        "threshold": of_splits(tree.threshold),
        "left": of_splits(tree.left),
        "right": of_splits(tree.left + 1),
        "points": tree.weight.astype(int),
        "impurity": tree.impurity,
    }


@dataclass(frozen=True, eq=False)
class Layout:
    """In the unit square. Each leaf has a column of its own, and each depth a row."""

    tree: Trees
    xy: Floats
    widths: Floats  # of the leaves under each node
    row: float

    @classmethod
    def of(cls, tree: Trees) -> "Layout":
        leaves, first, levels = np.ones(len(tree)), np.zeros(len(tree)), tree.by_depth()
        for nodes in levels[::-1]:
            leaves[nodes] = leaves[tree.left[nodes]] + leaves[tree.left[nodes] + 1]
        for nodes in levels:
            left = tree.left[nodes]
            first[left], first[left + 1] = first[nodes], first[nodes] + leaves[left]
        foot = _FOOT if leaves[0] <= _MOST_ANSWERS else _HEAD
        row = min((1 - _HEAD - foot) / max(len(levels), 1), _TALLEST_ROW)
        top = (1 + foot - _HEAD + row * len(levels)) / 2
        xy = np.column_stack([(first + leaves / 2) / leaves[0], top - row * tree.depth])
        return cls(tree, xy, leaves / leaves[0], row)

    def branches(self, parents: Ints, children: Ints) -> Floats:
        """Lines that go down, across, and down again."""
        (x0, y0), (x1, y1) = self.xy[parents].T, self.xy[children].T
        middle = (y0 + y1) / 2
        corners = np.array([[x0, y0], [x0, middle], [x1, middle], [x1, y1]])
        return joined(corners.transpose(2, 0, 1))

    def forks(self, nodes: Ints) -> Floats:
        left = self.tree.left[nodes]
        return self.branches(np.tile(nodes, 2), np.append(left, left + 1))

    def answer_width(self, leaf: int) -> float:
        """More than its column, where rows are tall and no leaf of its row stands next to it."""
        width, x = float(self.widths[leaf]), self.xy[leaf, 0]
        row = self.xy[self.tree.is_leaf & (self.tree.depth == self.tree.depth[leaf]), 0]
        alone = np.sum(np.abs(row - x) < 1.5 * width) == 1 and self.row > 0.75 * _FOOT
        return min(1.6 * width, 2 * min(x, 1 - x) + 0.04) if alone else width

    def room(self, node: int) -> tuple[float, float]:
        """What a question may take without touching the edge, its row, or a higher leaf's label."""
        tree, x = self.tree, self.xy[node, 0]
        above = tree.depth[node] - tree.depth
        beside = np.abs(self.xy[:, 0] - x)
        beside[node] = 1
        beside[tree.is_leaf & (above == 0)] *= 1.5  # a leaf's dot needs less than a question
        clear = (2 * beside - self.widths)[tree.is_leaf & (above > 0) & (above * self.row < _FOOT)]
        width = min(beside[above == 0].min(), clear.min(initial=1), 2 * x, 2 - 2 * x)
        return 0.95 * float(width), max(0.62 * self.row, 0 if node else _HEAD)


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeDiagram(Diagram):
    words: Wording
    layout: Layout
    labels: dict[int, Label]  # of the questions
    plane: Box | None  # if the inputs lie in one

    def at(self, x: float, y: float) -> Highlight:
        tree = self.words.tree
        node = int(np.square(self.layout.xy - (x, y)).sum(axis=1).argmin())
        shown = [] if self.plane is None else shaded(tree, node, self.plane, "part")
        if tree.is_leaf[node]:
            return Highlight(self._path_to(node), shown, self._about_leaf(node))
        if self.plane is not None:
            shown.append(Curve("own-cut", cut_lines(tree, np.array([node]), self.plane)))
        return Highlight(self._path_to(node), shown, self.words.reason(node))

    def following(self, point: Floats) -> Highlight:
        leaf = int(self.words.fit.leaves(point[None])[0, 0])
        return Highlight(self._path_to(leaf), text=self._about_leaf(leaf))

    def _about_leaf(self, leaf: int) -> str:
        return f"{self.words.route(leaf)}: {self.words.contents(leaf)}"

    def _path_to(self, node: int) -> list[Mark]:
        path = np.array(self.words.tree.path_to(node))
        ends = [self.labels[at] for at in path.tolist() if at in self.labels]
        if self.words.tree.is_leaf[node]:
            end = [_leaves(self.words, self.layout, path[-1:], 1.25)]
        else:
            end = [Dots("probe", self.layout.xy[path[-1:]])]
        return [Curve("part", self.layout.branches(path[:-1], path[1:]), weight=0.8), *end, *ends]


def _leaves(words: Wording, layout: Layout, nodes: Ints, size: float) -> Dots:
    groups = words.fit.alone(nodes) if isinstance(words.fit, TreeClassFit) else None
    return Dots("leaf", layout.xy[nodes], groups, np.full(len(nodes), size))


def _answers(words: Wording, layout: Layout, leaves: Ints) -> list[Mark]:
    """Two lines under each leaf, and the words for the root's two ways."""
    labels: list[Mark] = []
    if len(leaves) > _MOST_ANSWERS:
        return labels
    for leaf in leaves.tolist():
        xy, room = layout.xy[leaf], (0.94 * layout.answer_width(leaf), _FOOT / 2.9)
        answer, tally = words.answer(leaf), words.tally(leaf)
        labels.append(Label("value", xy, answer, (0.5, -0.6), room, 1, least=_SMALLEST_TYPE))
        labels.append(Label("aside", xy, tally, (0.5, -2), room, 0.9, least=_SMALLEST_TYPE))
    if len(leaves) > 1:
        for child, text, side in ((1, tr("yes"), 0), (2, tr("no"), 1)):
            xy = layout.xy[child] + (0, layout.row / 2)
            room = abs(xy[0] - 0.5), layout.row / 4
            labels.append(Label("aside", xy, text, (side, 1), room, 0.9, least=_SMALLEST_TYPE))
    return labels


def _narrow(name: str, figure: Figure) -> Figure:
    """One small size of type, and leaves that stay apart. The input `name` goes without saying."""

    def fitted(mark: Mark) -> Mark:
        if isinstance(mark, Label):
            text = mark.text.removeprefix(name).lstrip() if mark.role == "tag" else mark.text
            return replace(mark, text=text, size=_NARROW_TYPE, least=_NARROW_TYPE)
        if isinstance(mark, Dots):
            count = len(mark.xy)
            sizes = np.full(count, np.clip(_NARROW_LEAVES / count, 0.3, 1))
            return Dots(mark.role, mark.xy, mark.groups, sizes)
        return mark

    return replace(figure, marks=tuple(map(fitted, figure.marks)))


def tree_diagram(words: Wording, plane: Box | None, note: str, newest: Ints) -> TreeDiagram:
    """`newest` has the splits to single out."""
    tree, layout = words.tree, Layout.of(words.tree)
    leaves = np.flatnonzero(tree.is_leaf)
    widest = tree.splits[np.argsort(-layout.widths[tree.splits], kind="stable")[:_MOST_QUESTIONS]]
    labels = {
        node: Label(
            "tag",
            layout.xy[node],
            words.condition(node),
            room=layout.room(node),
            size=1,
            least=_SMALLEST_TYPE,
        )
        for node in widest.tolist()
    }
    thinning = float(np.clip((16 / len(leaves)) ** 0.5, 0.35, 1))
    marks = (
        Curve("branch", layout.forks(tree.splits), weight=max(thinning, 0.6)),
        Curve("newest", layout.forks(newest)),
        _leaves(words, layout, leaves, thinning),
        *labels.values(),
        *_answers(words, layout, leaves),
    )
    across, up = Axis("", -0.02, 1.02), Axis("", 0, 1)
    figure = Figure(across, up, marks, grid=False, framed=False, styles=_STYLES)
    names = words.problem.input_names
    figure = replace(figure, upright=partial(_narrow, names[0] if len(names) == 1 else ""))
    columns = {"node": np.arange(len(tree)), **as_columns(tree)}
    if isinstance(words.fit, TreeClassFit):
        columns["prediction"] = np.array(words.problem.classes)[words.fit.alone(columns["node"])]
    else:
        columns["prediction"] = tree.value[:, 0]
    return TreeDiagram(
        figure, note, columns, words=words, layout=layout, labels=labels, plane=plane
    )
