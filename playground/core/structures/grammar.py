"""Parse trees drawn from a small grammar.

Each sentence has a phrase such as "with a telescope" that describes its subject (one class) or its
object (the other). Both classes use the same words and productions equally often, so only fragments
of several productions tell them apart. Other phrases, and a second clause, get in the way.
"""

import numpy as np

from playground.core.arrays import Ints
from playground.core.structures.trees import Tree

CLASSES = ("long subject", "long object")

_WORDS = {
    "D": ("the", "a"),
    "A": ("old", "small", "red"),
    "N": ("girl", "dog", "cook", "owl", "hat", "telescope", "park"),
    "V": ("saw", "chased", "drew", "found"),
    "C": ("while", "because"),
    "P": ("with", "near", "in"),
}


def draw_trees(count: int, seed: int) -> tuple[list[Tree], Ints, tuple[str, ...]]:
    """The trees, their class numbers and the classes' names. Tree i depends on the seed and i."""
    labels = np.arange(count) % len(CLASSES)
    trees = [
        Tree("ROOT", (_clause(np.random.default_rng([seed, i]), bool(labels[i])),))
        for i in range(count)
    ]
    return trees, labels, CLASSES


def _word(rng: np.random.Generator, tag: str) -> Tree:
    return Tree(tag, (Tree(_WORDS[tag][rng.integers(len(_WORDS[tag]))]),))


def _noun_phrase(rng: np.random.Generator, long: bool, depth: int = 0) -> Tree:
    """NP → D N | D A N | NP PP"""
    tags = ("D", "A", "N") if rng.random() < 0.3 else ("D", "N")
    plain = Tree("NP", tuple(_word(rng, tag) for tag in tags))
    return Tree("NP", (plain, _phrase(rng, depth))) if long else plain


def _phrase(rng: np.random.Generator, depth: int = 0) -> Tree:
    """PP → P NP"""
    long = depth == 0 and rng.random() < 0.2
    return Tree("PP", (_word(rng, "P"), _noun_phrase(rng, long, depth + 1)))


def _clause(rng: np.random.Generator, long_object: bool, main: bool = True) -> Tree:
    """S → NP VP | NP VP C S;  VP → V NP | V NP PP"""
    subject = _noun_phrase(rng, not long_object)
    action = [_word(rng, "V"), _noun_phrase(rng, long_object)]
    if rng.random() < 0.3:
        action.append(_phrase(rng))
    parts = [subject, Tree("VP", tuple(action))]
    if main and rng.random() < 0.25:
        parts += [_word(rng, "C"), _clause(rng, rng.random() < 0.5, main=False)]
    return Tree("S", tuple(parts))
