"""The numbers that the shipped strings, trees and graphs are given, for regression and ranking."""

from collections.abc import Callable
from typing import Any

import numpy as np

from playground.core.data.dataset import Dataset
from playground.core.data.targets import with_values
from playground.core.structures.graphs import Graph
from playground.core.structures.trees import Tree


def _percent_of(letters: str) -> Callable[[str], float]:
    return lambda text: 100 * sum(letter in letters for letter in text.lower()) / len(text)


def _words(tree: Tree) -> int:
    return sum(map(_words, tree.children)) or 1


def _rings(molecule: Graph) -> int:
    """A molecule is connected, so each bond beyond those of a tree closes one ring."""
    return len(molecule.edges) - molecule.size + 1


# For each sample, a column name that states the rule, and the rule.
RULES: dict[str, tuple[str, Callable[[Any], float]]] = {
    "promoters": ("% g or c", _percent_of("gc")),
    "spam": ("% vowels", _percent_of("aeiou")),
    "trees": ("words", _words),
    "mutag": ("rings", _rings),
}


def with_rule(sample: str, data: Dataset) -> Dataset:
    if sample not in RULES or data.objects is None:
        return data
    name, rule = RULES[sample]
    return with_values(data, name, np.array([rule(item) for item in data.objects]))
