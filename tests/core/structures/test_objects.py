"""Strings, trees and graphs: their text, limits, layouts and edits."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground import PlaygroundError
from playground.core.data.dataset import Dataset
from playground.core.data.kinds import Kind
from playground.core.structures.graphs import Graph, parse_graph
from playground.core.structures.objects import parse_object
from playground.core.structures.trees import Tree, parse_tree
from playground.files.importing.tu import read_tu
from playground.files.resources import SAMPLE_DATA
from tests.kernels.strategies import GRAPHS, OBJECTS

STRING, TREE, GRAPH = Kind.STRINGS, Kind.TREES, Kind.GRAPHS


@pytest.mark.parametrize("kind", OBJECTS)
@given(data=st.data())
def test_text_reads_back_as_the_same_object(kind, data):
    item = data.draw(OBJECTS[kind])
    again = parse_object(kind, str(item))
    assert again == item and hash(again) == hash(item)
    assert np.array([item, again], object).shape == (2,)
    assert Dataset.of_objects([item], np.zeros(1, int), ("A",)).kind is kind


@given(GRAPHS, st.data())
def test_places_are_kept_exactly_but_are_no_part_of_equality(graph, data):
    places = tuple(data.draw(st.tuples(st.floats(0, 1), st.floats(0, 1))) for _ in graph.labels)
    placed = Graph(graph.labels, graph.edges, places)
    assert parse_graph(str(placed)).places == places
    assert placed == graph and hash(placed) == hash(graph)
    assert placed.layout().tolist() == [list(place) for place in places]


def test_other_ways_to_write_the_same_thing():
    tree = Tree("S", (Tree("NP", (Tree("dogs"),)), Tree("bark")))
    for text in ("(S (NP dogs) bark)", " (S(NP\n dogs)(bark))", "( (S (NP dogs) bark) )"):
        assert parse_tree(text) == tree
    assert parse_graph("C C O;3-2 1-2 2-1") == Graph(("C", "C", "O"), ((0, 1), (1, 2)))
    assert parse_graph("C") == Graph(("C",))
    assert parse_object(STRING, " two\r\nlines ") == " two lines "


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        (STRING, "", "empty"),
        (STRING, " \n", "empty"),
        (STRING, "a" * 2001, "2,001 characters; the limit is 2,000"),
        (TREE, "", "empty"),
        (TREE, "S (NP a)", "starts with a bracket"),
        (TREE, "(S (NP a) (VP b", "Unbalanced.*character 11 is never closed"),
        (TREE, "(S (NP a)))", "Unbalanced.*character 11 closes nothing"),
        (TREE, "(S a) (VP b))", "Unbalanced.*character 7"),
        (TREE, "(S ())", "character 4 has no label"),
        (TREE, "((A a) b)", "character 1 has no label"),
        (TREE, "(A " * 101 + "a" + ")" * 101, "100 levels"),
        (TREE, "(" * 90_000, "100 levels"),
        (TREE, "(A" + " a" * 1000 + ")", "1,000 nodes"),
        (TREE, "(A " + "a" * 100_000 + ")", "limit is 100,000"),
        (GRAPH, "", "empty"),
        (GRAPH, "C O; 1-3", "1-3 is dangling"),
        (GRAPH, "C O; 0-1", "0-1 is dangling"),
        (GRAPH, "C O; 2-2", "itself"),
        (GRAPH, "C O; 1-", "not an edge"),
        (GRAPH, "C O 1-2", "semicolon is missing"),
        (GRAPH, "C;;;", "semicolons"),
        (GRAPH, "C O;; 0,0", "Nodes: 2; places: 1"),
        (GRAPH, "C;; 0,nan", "from 0 to 1"),
        (GRAPH, "C;; 0", "not a place"),
        (GRAPH, "C " * 301, "301 nodes; the limit is 300"),
        (GRAPH, "C O; " + "1-2 " * 3001, "3,001 edges; the limit is 3,000"),
    ],
    ids=lambda part: part[:14],
)
def test_a_bad_object_is_refused_with_its_cause(kind, text, cause):
    with pytest.raises(PlaygroundError, match=cause):
        parse_object(kind, text)


def test_objects_at_the_limits_are_taken():
    deep = parse_tree("(A " * 100 + "a" + ")" * 100)
    assert deep.depth == deep.layout().xy[-1, 1] == 100
    assert parse_tree("(A" + " a" * 999 + ")").size == 1000
    assert parse_graph("C " * 300).size == 300
    assert len(parse_object(STRING, "a" * 2000)) == 2000


@pytest.mark.parametrize("label", ["", "two words", "(a;"])
def test_a_label_that_text_could_not_hold_is_refused(label):
    with pytest.raises(PlaygroundError, match="one word"):
        Tree(label)
    with pytest.raises(PlaygroundError, match="one word"):
        parse_graph("C").relabelled(0, label)


def test_a_parent_is_drawn_midway_above_its_children():
    labels, xy, parents = parse_tree("(S (NP dogs) (VP bark))").layout()
    assert labels == ("S", "NP", "dogs", "VP", "bark")
    assert xy.tolist() == [[5, 0], [2.5, 1], [2.5, 2], [7.5, 1], [7.5, 2]]
    assert parents.tolist() == [-1, 0, 1, 0, 3]


_LABELS = st.text("ab", min_size=1, max_size=12)


@given(
    st.recursive(
        st.builds(Tree, _LABELS), lambda t: st.builds(Tree, _LABELS, st.lists(t, max_size=4))
    )
)
def test_a_trees_labels_keep_their_order_and_never_overlap(tree):
    labels, xy, _ = tree.layout()
    edge = {}
    for label, (x, depth) in zip(labels, xy, strict=True):
        assert x - len(label) / 2 >= edge.get(depth, 0) + 0.5
        edge[depth] = x + len(label) / 2 + 0.5


def gaps(xy):
    return np.array([np.hypot(*(p - q)) for p, q in combinations(xy, 2)])


@given(GRAPHS)
def test_any_graph_is_laid_out_within_the_square_and_always_alike(graph):
    xy = graph.layout()
    assert xy.min() >= 0.05 and xy.max() <= 0.95 and np.all(gaps(xy) > 0.1)
    assert np.array_equal(xy, parse_graph(str(graph)).layout())


@pytest.mark.parametrize("twins", [3, 4, 6, 8])
def test_nodes_with_the_same_neighbours_do_not_hide_each_other(twins):
    edges = tuple((hub, 2 + twin) for hub in (0, 1) for twin in range(twins))
    assert gaps(Graph(("C",) * (2 + twins), edges).layout()).min() > 0.15


def test_a_ring_is_a_regular_polygon():
    xy = parse_graph("C C C C C C; 1-2 2-3 3-4 4-5 5-6 6-1").layout()
    sides, radii = (
        np.hypot(*(xy - other).T) for other in (np.roll(xy, 1, axis=0), xy.mean(axis=0))
    )
    np.testing.assert_allclose([*sides, *radii], sides[0], rtol=0.01)


def test_molecules_are_drawn_with_even_bonds_and_no_crowding():
    for graph in read_tu(SAMPLE_DATA / "MUTAG").objects[::2]:
        xy = graph.layout()
        bonds = [np.hypot(*(xy[i] - xy[j])) for i, j in graph.edges]
        assert gaps(xy).min() > 0.7 * max(bonds)


def test_edits_leave_the_other_nodes_where_they_were():
    graph = parse_graph("C N O; 1-2 2-3")
    a, b, c = graph.layout().tolist()
    for edited, text, places in [
        (graph.with_node("F", (0.25, 7)), "C N O F; 1-2 2-3", [a, b, c, [0.25, 1]]),
        (graph.without_node(0), "N O; 1-2", [b, c]),
        (graph.without_node(1), "C O", [a, c]),
        (graph.toggled_edge(2, 0), "C N O; 1-2 1-3 2-3", [a, b, c]),
        (graph.toggled_edge(1, 0), "C N O; 2-3", [a, b, c]),
        (graph.relabelled(1, "Cl"), "C Cl O; 1-2 2-3", [a, b, c]),
        (graph.moved(2, np.array([0.5, 0.125])), "C N O; 1-2 2-3", [a, b, [0.5, 0.125]]),
    ]:
        assert edited == parse_graph(text)
        assert edited.layout().tolist() == places
    with pytest.raises(PlaygroundError, match="at least one node"):
        parse_graph("C").without_node(0)
