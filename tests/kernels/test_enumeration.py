"""Kernels on objects, against listing every piece of both objects.

Each lister gives (piece, weight, the characters or nodes that it covers) for every occurrence.
"""

from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground.core.structures.graphs import Graph, parse_graph
from playground.core.structures.trees import Tree, parse_tree
from playground.kernels import parse_kernel
from playground.kernels.graphs import Walk, WeisfeilerLehman
from playground.kernels.overlap import shared
from playground.kernels.strings import Spectrum, Subsequence
from playground.kernels.trees import Subtree
from tests.kernels.strategies import GRAPHS, OBJECTS, STRINGS, TREES, array, kernels, value


def substrings(kernel, text):
    for start in range(len(text) - kernel.n + 1):
        yield text[start : start + kernel.n], 1, range(start, start + kernel.n)


def subsequences(kernel, text):
    for places in combinations(range(len(text)), kernel.n):
        yield [text[at] for at in places], kernel.decay ** (places[-1] - places[0] + 1), places


def fragments(kernel, tree):
    def rooted(node, index):
        """(text, productions, nodes) of each fragment here, the bare node first."""
        found, options, at = [(node.label, 0, [index])], [], index + 1
        for child in node.children:
            options.append(rooted(child, at))
            at += len(child.nodes())
        for choice in product(*options) if options else ():
            texts, sizes, covered = zip(*choice, strict=True)
            nodes = [index, *(each for part in covered for each in part)]
            found.append(((node.label, *texts), 1 + sum(sizes), nodes))
        return found

    for index, node in enumerate(tree.nodes()):
        for text, size, covered in rooted(node, index)[1:]:
            yield text, kernel.decay ** (size / 2), covered


def neighbours(graph, node):
    return [i + j - node for i, j in graph.edges if node in (i, j)]


def walks(kernel, graph):
    paths = [[node] for node in range(graph.size)]
    for _ in range(kernel.length + 1):
        yield from (([graph.labels[node] for node in path], 1, path) for path in paths)
        paths = [[*path, node] for path in paths for node in neighbours(graph, path[-1])]


def surroundings(kernel, graph):
    def unfolded(node, depth):
        below = neighbours(graph, node) if depth else []
        return graph.labels[node], sorted(unfolded(other, depth - 1) for other in below)

    for depth, node in product(range(kernel.depth + 1), range(graph.size)):
        yield (depth, unfolded(node, depth)), 1, [node]


DECAYS = st.sampled_from([0.1, 0.5, 0.9, 1])
CASES = {
    "spectrum": (st.builds(Spectrum, st.integers(1, 4)), STRINGS, substrings),
    "subsequence": (st.builds(Subsequence, st.integers(1, 4), DECAYS), STRINGS, subsequences),
    "subtree": (st.builds(Subtree, DECAYS), TREES, fragments),
    "walk": (st.builds(Walk, st.integers(0, 3)), GRAPHS, walks),
    "wl": (st.builds(WeisfeilerLehman, st.integers(0, 3)), GRAPHS, surroundings),
}


def size(item):
    return len(item) if isinstance(item, str) else item.size


@pytest.mark.parametrize("name", CASES)
@given(data=st.data())
def test_values_and_credits_are_those_of_enumeration(name, data):
    some_kernel, some_object, pieces = CASES[name]
    kernel, items = data.draw(some_kernel), data.draw(st.lists(some_object, min_size=2, max_size=4))
    gram = kernel.gram(array(items), array(items))
    for j, z in enumerate(items):
        theirs = Counter()
        for piece, weight, _ in pieces(kernel, z):
            theirs[repr(piece)] += weight
        for i, x in enumerate(items):
            total, credit = 0, np.zeros(size(x))
            for piece, weight, covered in pieces(kernel, x):
                total += weight * theirs[repr(piece)]
                np.add.at(credit, list(covered), weight * theirs[repr(piece)])
            assert gram[i, j] == pytest.approx(total, rel=1e-12, abs=0)
            np.testing.assert_allclose(kernel.credit(x, z), credit, rtol=1e-12)


@pytest.mark.parametrize("name", CASES)
@given(data=st.data())
def test_a_value_is_the_same_to_the_last_bit_however_it_is_reached(name, data):
    some_kernel, some_object, _ = CASES[name]
    if some_object is STRINGS:
        some_object = st.text("abc", min_size=1, max_size=40)
    kernel = data.draw(some_kernel)
    x, *others = data.draw(st.lists(some_object, min_size=2, max_size=4))
    assert kernel.row(x, others).tolist() == [kernel.row(z, [x])[0] for z in others]


def test_lodhis_cat_and_car():
    kernel = parse_kernel("subsequence(n=2, decay=0.5)")
    assert (value(kernel, "cat", "car"), value(kernel, "cat", "cat")) == (0.0625, 0.140625)


def test_a_noun_phrase_has_six_fragments():
    # Two of a tag with its word, and NP → D N with neither, either or both of them.
    tree = parse_tree("(NP (D the) (N apple))")
    assert value(Subtree(1), tree, tree) == 6
    assert value(Subtree(0.5), tree, tree) == 3 * 0.5 + 2 * 0.5**2 + 0.5**3


@pytest.mark.parametrize("kernel", [Walk(3), WeisfeilerLehman(3)], ids=str)
@given(graph=GRAPHS, other=GRAPHS, data=st.data())
def test_the_numbering_of_nodes_does_not_matter(kernel, graph, other, data):
    new = data.draw(st.permutations(range(graph.size)))
    labels = tuple(graph.labels[new.index(node)] for node in range(graph.size))
    renumbered = Graph(labels, tuple((new[i], new[j]) for i, j in graph.edges))
    assert value(kernel, renumbered, other) == value(kernel, graph, other)


def test_the_largest_objects_and_settings_give_finite_values():
    bush = Tree("S", (parse_tree("(A (B c))"),) * 333)
    assert value(Subtree(1), bush, bush) == pytest.approx(3.0**333)
    clique = Graph(("C",) * 77, tuple(combinations(range(77), 2)))
    assert value(Walk(20), clique, clique) == pytest.approx(
        sum((77 * 76**m) ** 2 for m in range(21))
    )
    assert value(Subsequence(12, 0.001), "a" * 12, "a" * 12) == pytest.approx(
        1e-72, rel=1e-12, abs=0
    )


def test_a_string_too_short_to_have_pieces_is_like_nothing():
    x = array(["ab", "abcd"])
    assert parse_kernel("normalize(spectrum(n=4))").gram(x, x).tolist() == [[0, 0], [0, 1]]


def test_shared_substrings_are_highlighted_and_named():
    overlap = shared(parse_kernel("normalize(spectrum(n=3))"), "a catalog", "cat log log")
    assert overlap.first.tolist() == [0, 0, 0.5, 0.5, 0.5, 0, 1, 1, 1]
    assert overlap.second.tolist() == [1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1]
    assert overlap.text == "They share 2 substrings of length 3: “log”, “cat”."


@pytest.mark.parametrize(
    ("kernel", "a", "b", "first", "said"),
    [
        (Subsequence(2, 0.5), "cat", "car", [1, 1, 0], "1 way, with a total weight of 0.0625"),
        (
            Subtree(1),
            parse_tree("(NP (D the) (N dog))"),
            parse_tree("(NP (D the) (N cat))"),
            [2 / 3, 1, 2 / 3, 2 / 3, 0],
            "3 ways. The largest has 2 productions",
        ),
        (Walk(1), parse_graph("C O N; 1-2 2-3"), parse_graph("O C; 1-2"), [1, 1, 0], "4 ways"),
        (
            WeisfeilerLehman(1),
            parse_graph("C O N; 1-2 2-3"),
            parse_graph("O C; 1-2"),
            [1, 0.5, 0],
            "rounds 0 to 1: 2 + 1",
        ),
    ],
)
def test_overlaps_worked_by_hand(kernel, a, b, first, said):
    overlap = shared(kernel, a, b)
    assert overlap.first == pytest.approx(first)
    assert said in overlap.text


def test_the_terms_of_a_sum_are_highlighted_by_what_they_add():
    # Letters add 3, spread over a, b and c. The pair "ab" adds 8, spread over a and b.
    overlap = shared(parse_kernel("spectrum(n=1) + 8*spectrum(n=2)"), "abxc", "cab")
    assert overlap.first == pytest.approx([1, 1, 0, 1 / 5])
    assert overlap.text.startswith("Under spectrum(n=2): They share 1 substring")


@pytest.mark.parametrize("kind", OBJECTS)
@given(data=st.data())
def test_any_kernel_on_objects_has_an_overlap(kind, data):
    kernel, a, b = data.draw(st.tuples(kernels(kind), OBJECTS[kind], OBJECTS[kind]))
    overlap = shared(kernel, a, b)
    for item, shares in ((a, overlap.first), (b, overlap.second)):
        assert shares.shape == (size(item),) and shares.min() >= 0 and shares.max() in (0, 1)
    assert overlap.text.endswith((".", "…"))
    if value(kernel, a, b) == 0:
        assert not overlap.first.any()
