"""Undirected graphs with a label on each node, written as `C C O; 1-2 2-3`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np

from playground.core.arrays import Floats, Ints, squared_distances
from playground.core.caching import cached_property
from playground.core.data.kinds import Kind
from playground.core.errors import PlaygroundError, check_limit
from playground.core.messages import tr, tr_later
from playground.core.progress import checkpoint
from playground.core.text import quoted

MAX_GRAPH_NODES = 300
MAX_GRAPH_EDGES = 3000
DANGLING_EDGE = tr_later("The edge {edge} is dangling: the nodes are numbered from 1 to {last}.")

_LABEL = re.compile(r"[^\s;]+")
_EDGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EXAMPLE = "C C O; 1-2 2-3"
_MARGIN = 0.08  # of the unit square, left free on each side of a layout
_LONGEST_EDGE = 0.3  # so that a small graph leaves room to grow
_LEAST_GAP = 0.65  # in edges: nodes that are closer get pushed apart


@dataclass(frozen=True)
class Graph:
    """Nodes count from 0 here, and from 1 in text and messages."""

    kind: ClassVar[Kind] = Kind.GRAPHS

    labels: tuple[str, ...]
    edges: tuple[tuple[int, int], ...] = ()  # kept in order, each once, its lower end first
    # Where each node is drawn in the unit square, if chosen. Equality and kernels ignore it.
    places: tuple[tuple[float, float], ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        vars(self).update(
            labels=tuple(self.labels),
            edges=tuple(sorted({(int(min(edge)), int(max(edge))) for edge in self.edges})),
            places=tuple((float(x), float(y)) for x, y in self.places),
        )
        if not self.labels:
            raise PlaygroundError(tr("The graph is empty: it needs at least one node."))
        _check_size(self.size, len(self.edges))
        for label in self.labels:
            if not _LABEL.fullmatch(label):
                raise PlaygroundError(
                    tr(
                        "A node's label must be one word without a semicolon, not {label}.",
                        label=quoted(label),
                    )
                )
        for i, j in self.edges:
            if i < 0 or j >= self.size:
                raise PlaygroundError(tr(DANGLING_EDGE, edge=f"{i + 1}-{j + 1}", last=self.size))
            if i == j:
                raise PlaygroundError(tr("The edge {i}-{i} joins a node to itself.", i=i + 1))
        if len(self.places) not in (0, self.size):
            message = tr_later("Each node needs a place. Nodes: {nodes:,}; places: {places:,}.")
            raise PlaygroundError(tr(message, nodes=self.size, places=len(self.places)))
        if not all(0 <= x <= 1 and 0 <= y <= 1 for x, y in self.places):
            raise PlaygroundError(tr("A node's place must be two numbers from 0 to 1."))

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.labels, self.edges))

    def __str__(self) -> str:
        edges = " ".join(f"{i + 1}-{j + 1}" for i, j in self.edges)
        places = " ".join(f"{x!r},{y!r}" for x, y in self.places)
        return f"{' '.join(self.labels)}; {edges}" + (f"; {places}" if places else "")

    @property
    def size(self) -> int:
        return len(self.labels)

    @cached_property
    def adjacency(self) -> Ints:
        """n × n, with 1 where an edge is."""
        matrix = np.zeros((self.size, self.size), np.int8)
        i, j = np.array(self.edges, int).reshape(-1, 2).T
        matrix[i, j] = matrix[j, i] = 1
        matrix.flags.writeable = False
        return matrix

    def layout(self) -> Floats:
        """Each node's place in the unit square, n × 2."""
        return np.array(self._drawn)

    @cached_property
    def _drawn(self) -> tuple[tuple[float, float], ...]:
        return self.places or tuple((x, y) for x, y in _arranged(self.adjacency).tolist())

    def with_node(self, label: str, xy: Sequence[float] | Floats) -> Self:
        return replace(self, labels=(*self.labels, label), places=(*self._drawn, _inside(xy)))

    def without_node(self, i: int) -> Self:
        return replace(
            self,
            labels=self.labels[:i] + self.labels[i + 1 :],
            edges=tuple((a - (a > i), b - (b > i)) for a, b in self.edges if i not in (a, b)),
            places=self._drawn[:i] + self._drawn[i + 1 :],
        )

    def toggled_edge(self, i: int, j: int) -> Self:
        edges = set(self.edges) ^ {(min(i, j), max(i, j))}
        return replace(self, edges=tuple(edges), places=self._drawn)

    def relabelled(self, i: int, label: str) -> Self:
        labels = (*self.labels[:i], label, *self.labels[i + 1 :])
        return replace(self, labels=labels, places=self._drawn)

    def moved(self, i: int, xy: Sequence[float] | Floats) -> Self:
        return replace(self, places=(*self._drawn[:i], _inside(xy), *self._drawn[i + 1 :]))


def _check_size(nodes: int, edges: int) -> None:
    many_nodes = tr_later("The graph has {count:,} nodes; the limit is {limit:,}.")
    many_edges = tr_later("The graph has {count:,} edges; the limit is {limit:,}.")
    check_limit(nodes, MAX_GRAPH_NODES, many_nodes)
    check_limit(edges, MAX_GRAPH_EDGES, many_edges)


def _inside(xy: Sequence[float] | Floats) -> tuple[float, float]:
    x, y = np.clip(xy, 0.0, 1.0).round(4).tolist()
    return x, y


def parse_graph(text: str) -> Graph:
    """Labels; then edges between nodes counted from 1; then, if wanted, an x,y for each node."""
    parts = text.split(";", 3)
    if len(parts) > 3:
        raise PlaygroundError(
            tr("A graph has up to two semicolons: write one such as {example}.", example=_EXAMPLE)
        )
    labels, edges, places = (part.split() for part in [*parts, "", ""][:3])
    _check_size(len(labels), len(edges))
    if len(parts) == 1 and (stray := next(filter(_EDGE.fullmatch, labels), None)):
        raise PlaygroundError(
            tr(
                "A semicolon is missing before the edge {edge}, as in {example}.",
                edge=stray,
                example=_EXAMPLE,
            )
        )
    return Graph(tuple(labels), tuple(map(_edge, edges)), tuple(map(_place, places)))


def _edge(word: str) -> tuple[int, int]:
    if not (match := _EDGE.fullmatch(word)):
        raise PlaygroundError(
            tr("{text} is not an edge: write two node numbers, as in 1-2.", text=quoted(word))
        )
    return int(match[1]) - 1, int(match[2]) - 1


def _place(word: str) -> tuple[float, float]:
    try:
        x, y = map(float, word.split(","))
    except ValueError:
        raise PlaygroundError(
            tr("{text} is not a place: write one as 0.2,0.7.", text=quoted(word))
        ) from None
    return x, y


def _arranged(adjacency: Ints) -> Floats:
    """Places whose distances follow those along the edges, by stress majorisation.

    It lowers Σ wᵢⱼ (‖pᵢ − pⱼ‖ − dᵢⱼ)². Near pairs weigh most, which keeps rings regular.
    """
    n = len(adjacency)
    hops = np.where(adjacency, 1.0, np.inf)
    np.fill_diagonal(hops, 0)
    for via in range(n):
        hops = np.minimum(hops, hops[:, via, None] + hops[via])
    apart = np.isinf(hops)
    hops[apart] = hops[~apart].max() + 1
    wanted = hops**0.8  # two edges at 120° span √3, not 2
    weights = np.divide(1, hops**3, out=np.zeros((n, n)), where=hops > 0)

    # Each start is the main axis of the distances and one other. Some starts leave a ring twisted.
    centring = np.eye(n) - 1 / n
    spreads, axes = np.linalg.eigh(-centring @ wanted**2 @ centring / 2)
    main = np.random.default_rng(0).normal(0, 0.05, (n, 5))  # separates nodes with equal distances
    main[:, :n] += (axes * np.sqrt(np.abs(spreads)))[:, ::-1][:, :5]
    x, *others = main.T
    solver = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, hermitian=True)

    def relaxed(y: Floats) -> tuple[float, Floats]:
        xy = np.column_stack([x, y])
        for _ in range(50):
            checkpoint()
            distances = np.sqrt(squared_distances(xy, xy) + 1e-12)
            pulls = weights * wanted / distances
            xy = solver @ (pulls.sum(axis=1)[:, None] * xy - pulls @ xy)
        return (weights * (distances - wanted) ** 2).sum(), xy

    starts = [*others, others[0] + others[1], others[0] - others[1]]
    xy = _uncrowded(min(map(relaxed, starts), key=lambda each: each[0])[1])
    xy -= (xy.min(axis=0) + xy.max(axis=0)) / 2
    scale = (1 - 2 * _MARGIN) / max(np.ptp(xy, axis=0).max(), (1 - 2 * _MARGIN) / _LONGEST_EDGE)
    return (0.5 + scale * xy).round(4)


def _uncrowded(xy: Floats) -> Floats:
    """Nodes with the same neighbours are drawn to the same place, where one hides the other."""
    for _ in range(30):
        checkpoint()
        distances = np.sqrt(squared_distances(xy, xy) + 1e-12)
        pushes = np.maximum(_LEAST_GAP / distances - 1, 0)
        np.fill_diagonal(pushes, 0)
        if not pushes.any():
            break
        crowd = 1 + np.count_nonzero(pushes, axis=1)
        xy = xy + (pushes.sum(axis=1)[:, None] * xy - pushes @ xy) / crowd[:, None]
    return xy
