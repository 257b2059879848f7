"""The kernel on trees."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from playground.core.arrays import Floats
from playground.core.data.kinds import Kind
from playground.core.messages import tr, tr_later, trn
from playground.core.params import Number, declare
from playground.core.progress import checkpoint
from playground.core.structures.objects import MAX_OBJECTS
from playground.core.structures.trees import Tree
from playground.kernels.objects import ObjectKernel, ways
from playground.kernels.words import COUNT, formula_word


@lru_cache(maxsize=MAX_OBJECTS + 500)
def _productions(tree: Tree) -> tuple[list[tuple[int, str]], dict[str, list[int]]]:
    """Each inner node's production, such as "S NP VP", children first; and the nodes with each."""
    rules = [
        (index, " ".join(each.label for each in (node, *node.children)))
        for index, node in enumerate(tree.nodes())
        if node.children
    ]
    nodes = defaultdict(list)
    for index, rule in rules:
        nodes[rule].append(index)
    return rules[::-1], dict(nodes)


@dataclass(frozen=True)
class Subtree(ObjectKernel):
    """Common fragments made of whole productions (Collins and Duffy, 2001).

    A production is a node with all its children. A fragment of m productions weighs δᵐ. Let
    C(u, v) be the weight of the fragments rooted both at u in x and at v in z. It is 0 unless
    their productions are the same. If they are, a fragment stops at each child or goes on:

        C(u, v) = δ Πᵢ (1 + C(uᵢ, vᵢ)),    k(x, z) = Σᵤᵥ C(u, v)
    """

    name = "subtree"
    title = tr_later("Subtrees")
    takes = Kind.TREES

    decay: float = declare(
        1.0,
        Number(
            tr_later("Decay"),
            tr_later("How much large fragments count. Near 1, a tree resembles little but itself."),
            0.01,
            1,
            symbol="δ",
            scale="log",
            limits=(1e-6, 1),
            flexibility=1,
        ),
    )

    def row(self, x: Tree, others: Sequence[Tree]) -> Floats:
        return np.array([math.fsum(self._rooted(x, z).values()) for z in others])

    def _rooted(self, x: Tree, z: Tree) -> dict[tuple[int, int], float]:
        """C(u, v) wherever it is not 0, children before their parents."""
        checkpoint()
        (rules, _), (_, nodes_with) = _productions(x), _productions(z)
        rooted: dict[tuple[int, int], float] = {}
        for u, rule in rules:
            for v in nodes_with.get(rule, ()):
                weight = self.decay
                for children in zip(x.branches[u], z.branches[v], strict=True):
                    weight *= 1 + rooted.get(children, 0)
                rooted[u, v] = weight
        return rooted

    def credit(self, x: Tree, z: Tree) -> Floats:
        # A node is in the fragments rooted at it, and in those that use its parent's production.
        rooted, credit = self._rooted(x, z), np.zeros(x.size)
        from_above: dict[tuple[int, int], float] = {}
        for (u, v), weight in reversed(rooted.items()):
            using = weight + from_above.get((u, v), 0)
            credit[u] += weight
            for children in zip(x.branches[u], z.branches[v], strict=True):
                credit[children[0]] += using
                below = rooted.get(children, 0)
                from_above[children] = using * below / (1 + below)
        return credit

    def in_common(self, x: Tree, z: Tree) -> str:
        rooted = Subtree(1)._rooted(x, z)
        if not rooted:
            return tr("They share no production, and so no fragment.")
        sizes: dict[tuple[int, int], int] = {}
        for u, v in rooted:
            below = zip(x.branches[u], z.branches[v], strict=True)
            sizes[u, v] = 1 + sum(sizes.get(children, 0) for children in below)
        total, most = sum(rooted.values()), max(sizes.values())
        matches = trn(
            "Their fragments match in {ways} way.",
            "Their fragments match in {ways} ways.",
            round(min(total, 1e18)),
            ways=ways(total),
        )
        size = trn(
            "The largest has {count:,} production.", "The largest has {count:,} productions.", most
        )
        return f"{matches} {size}"

    def latex(self, tag: str = "") -> str:
        count = formula_word(COUNT)
        counts = rf"{count}(f, x) \, {count}(f, z)"
        fragments = formula_word(tr_later("fragments", "a word in a formula"))
        return rf"\sum_{{{fragments} \, f}} \delta{tag}^{{|f|}} \, {counts}"
