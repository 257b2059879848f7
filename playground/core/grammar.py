"""Parse trees drawn from a small grammar.

The classes use the same words and the same productions. They differ in one place: whether a
phrase such as "with a telescope" hangs under the object ("the girl with a telescope") or beside it,
under the verb phrase ("saw with a telescope"). Subjects may carry such a phrase in either class,
and a sentence may be reported by another, so no single production gives the class away.
"""

import numpy as np

from playground.core.arrays import Ints
from playground.core.trees import Tree

CLASSES = ("under the noun", "under the verb")

_WORDS = {
    "D": ("the", "a"),
    "A": ("old", "small", "red"),
    "N": ("girl", "dog", "cook", "owl", "hat", "telescope", "park"),
    "V": ("saw", "chased", "drew", "found"),
    "P": ("with", "near", "in"),
    "Adv": ("today", "again"),
}


def draw_trees(count: int, seed: int) -> tuple[list[Tree], Ints, tuple[str, ...]]:
    """The trees, their class numbers and the classes' names. Tree i depends on the seed and i."""
    labels = np.arange(count) % len(CLASSES)
    trees = [_sentence(np.random.default_rng([seed, i]), bool(labels[i])) for i in range(count)]
    return trees, labels, CLASSES


def _word(rng: np.random.Generator, tag: str) -> Tree:
    return Tree(tag, (Tree(_WORDS[tag][rng.integers(len(_WORDS[tag]))]),))


def _noun_phrase(rng: np.random.Generator, chance_of_phrase: float = 0.0) -> Tree:
    """NP → D N | D A N | NP PP"""
    tags = ("D", "A", "N") if rng.random() < 0.25 else ("D", "N")
    plain = Tree("NP", tuple(_word(rng, tag) for tag in tags))
    return Tree("NP", (plain, _phrase(rng))) if rng.random() < chance_of_phrase else plain


def _phrase(rng: np.random.Generator) -> Tree:
    """PP → P NP"""
    return Tree("PP", (_word(rng, "P"), _noun_phrase(rng)))


def _sentence(rng: np.random.Generator, under_verb: bool) -> Tree:
    """S → NP VP | S PP;  VP → V NP | VP PP | VP Adv"""
    subject = _noun_phrase(rng, 0.3)
    action = Tree("VP", (_word(rng, "V"), _noun_phrase(rng, 0.0 if under_verb else 1.0)))
    if under_verb:
        action = Tree("VP", (action, _phrase(rng)))
    if rng.random() < 0.3:
        action = Tree("VP", (action, _word(rng, "Adv")))
    return Tree("S", (subject, action))
