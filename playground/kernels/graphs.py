"""Kernels on graphs. They see the labels of nodes and which are joined, and nothing else."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from itertools import pairwise

import numpy as np

from playground.core.arrays import Floats, batches
from playground.core.data.kinds import Kind
from playground.core.messages import tr, tr_later, trn
from playground.core.structures.graphs import Graph
from playground.core.structures.objects import MAX_OBJECTS
from playground.core.text import local, subscript
from playground.kernels.base import Feature, declare_order
from playground.kernels.objects import ObjectKernel, dots_of_counts, ways
from playground.kernels.words import COUNT, formula_word


@dataclass(frozen=True)
class Walk(ObjectKernel):
    """Pairs of walks, one in each graph, that spell the same labels in 0 to L edges.

    A walk has a direction and may go back on itself. Let Wₘ[u, v] count the pairs of m edges that
    end at u in x and at v in z. With the adjacency matrices A and B, and ∘ entry by entry,

        W₀[u, v] = [u and v have one label],    Wₘ = W₀ ∘ (A Wₘ₋₁ B),    k(x, z) = Σₘ Σᵤᵥ Wₘ[u, v]
    """

    name = "walk"
    title = tr_later("Walks")
    takes = Kind.GRAPHS

    length: int = declare_order(
        3,
        tr_later("Length"),
        tr_later("The most edges in a walk."),
        symbol="L",
        slider=(0, 8),
        limit=20,
    )

    def row(self, x: Graph, others: Sequence[Graph]) -> Floats:
        values = np.empty(len(others))
        # Many graphs go through the products at once, those of like sizes together.
        order = np.argsort([z.size for z in others])
        largest = max(z.size for z in others)
        for batch in batches(len(others), 8 * largest * max(largest, x.size)):
            endings = self._endings(x, [others[at] for at in order[batch]])
            values[order[batch]] = sum(ending.sum(axis=(1, 2)) for ending in endings)
        return values

    def _endings(self, x: Graph, others: Sequence[Graph]) -> list[Floats]:
        """W₀ to W_L, each graphs × nodes of x × nodes of the largest of them."""
        size, codes = max(z.size for z in others), {label: at for at, label in enumerate(x.labels)}
        labels, b = np.full((len(others), 1, size), -1), np.zeros((len(others), size, size))
        for at, z in enumerate(others):
            labels[at, 0, : z.size] = [codes.get(label, -1) for label in z.labels]
            b[at, : z.size, : z.size] = z.adjacency
        own, a = np.array([[codes[label]] for label in x.labels]), x.adjacency.astype(float)
        endings = [(own == labels).astype(float)]
        for _ in range(self.length):
            endings.append(endings[0] * (a @ endings[-1] @ b))
        return endings

    def credit(self, x: Graph, z: Graph) -> Floats:
        # Each visit counts: it joins a walk that ends at the node to one that starts there.
        endings = np.array(self._endings(x, [z]))[:, 0]
        return (endings * endings.cumsum(axis=0)[::-1]).sum(axis=(0, 2))

    def in_common(self, x: Graph, z: Graph) -> str:
        if not (pairs := self.row(x, [z])[0]):
            return tr("They share no label, and so no walk.")
        return trn(
            "Their walks of length up to {length} match in {ways} way.",
            "Their walks of length up to {length} match in {ways} ways.",
            round(pairs),
            length=self.length,
            ways=ways(pairs),
        )

    def latex(self, tag: str = "") -> str:
        count = formula_word(COUNT)
        counts = rf"{count}(w, x) \, {count}(w, z)"
        walks = formula_word(tr_later("walks", "a word in a formula"))
        return rf"\sum_{{{walks} \, w, \, |w| \leq L{tag}}} {counts}"


def _colours(graph: Graph, depth: int) -> list[list[bytes]]:
    """Each node's colour in rounds 0 to `depth`. A digest names it alike in every graph."""

    def named(description: bytes, turn: int) -> bytes:
        return blake2b(description, digest_size=16, salt=bytes([turn])).digest()

    neighbours = [np.flatnonzero(row).tolist() for row in graph.adjacency]
    rounds = [[named(ascii(label).encode(), 0) for label in graph.labels]]
    for turn in range(1, depth + 1):
        last = rounds[-1]
        around = (b"".join(sorted(last[other] for other in others)) for others in neighbours)
        rounds.append([named(own + rest, turn) for own, rest in zip(last, around, strict=True)])
    return rounds


@lru_cache(maxsize=MAX_OBJECTS + 500)
def _colour_counts(graph: Graph, depth: int) -> Counter[bytes]:
    return Counter(colour for colours in _colours(graph, depth) for colour in colours)


@dataclass(frozen=True)
class WeisfeilerLehman(ObjectKernel):
    """Pairs of nodes, one in each graph, whose surroundings look the same.

    In round 0 a node's colour is its label. In each later round it is the node's last colour
    together with the sorted colours of its neighbours. With #(r, c) nodes of colour c in round r,

        k(x, z) = Σ_{r ≤ h} Σ_c #(r, c)(x) · #(r, c)(z)
    """

    name = "wl"
    title = tr_later("Weisfeiler–Lehman")
    takes = Kind.GRAPHS

    depth: int = declare_order(
        3,
        tr_later("Depth"),
        tr_later("How many edges away each node looks."),
        symbol="h",
        slider=(0, 8),
        limit=20,
    )

    def row(self, x: Graph, others: Sequence[Graph]) -> Floats:
        theirs = [_colour_counts(z, self.depth) for z in others]
        return dots_of_counts(_colour_counts(x, self.depth), theirs)

    def credit(self, x: Graph, z: Graph) -> Floats:
        return self._partners(x, z).sum(axis=0)

    def features(self, x: Graph, z: Graph) -> list[Feature]:
        """A colour that both have is named by a node's last colour and those of its neighbours."""
        own, theirs = _colour_counts(x, self.depth), _colour_counts(z, self.depth)
        rounds = _colours(x, self.depth)
        symbols = dict(zip(rounds[0], x.labels, strict=True))
        names, labels = dict(symbols), len(symbols)
        for last, colours in pairwise(rounds):
            for node, colour in enumerate(colours):
                if colour in theirs and colour not in symbols:
                    around = sorted(symbols[last[n]] for n in np.flatnonzero(x.adjacency[node]))
                    symbols[colour] = f"c{subscript(len(symbols) - labels + 1)}"
                    names[colour] = f"{symbols[colour]} = {symbols[last[node]]}({' '.join(around)})"
        return [Feature(names.get(c, ""), own[c], theirs[c]) for c in own | theirs]

    def _partners(self, x: Graph, z: Graph) -> Floats:
        """Rounds × nodes of x: how many nodes of z have the same colour."""
        theirs = _colour_counts(z, self.depth)
        return np.array([[theirs[c] for c in row] for row in _colours(x, self.depth)], float)

    def in_common(self, x: Graph, z: Graph) -> str:
        pairs = [local(f"{count:,.0f}") for count in self._partners(x, z).sum(axis=1)]
        if pairs[0] == "0":
            return tr("They share no label, and so no neighbourhood.")
        first = tr_later("Pairs of nodes whose surroundings match in round 0: {pairs}.")
        every = tr_later("Pairs of nodes whose surroundings match in rounds 0 to {last}: {pairs}.")
        return tr(every if self.depth else first, last=self.depth, pairs=" + ".join(pairs))

    def latex(self, tag: str = "") -> str:
        count = formula_word(COUNT)
        counts = rf"{count}_r(c, x) \, {count}_r(c, z)"
        colours = formula_word(tr_later("colours", "a word in a formula"))
        return rf"\sum_{{r = 0}}^{{h{tag}}} \sum_{{{colours} \, c}} {counts}"
