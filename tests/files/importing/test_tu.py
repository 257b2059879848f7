"""Folders of graphs in TU format."""

from collections import Counter

import pytest

from playground import PlaygroundError
from playground.core.structures.graphs import parse_graph
from playground.files.importing import tu
from playground.files.importing.tu import read_tu
from playground.files.resources import SAMPLE_DATA

FILES = {
    "A": "1, 2\n2, 1\n2,3\r\n5 4\n\n",
    "graph_indicator": "1\n1\n1\n2\n2\n",
    "graph_labels": "10\n-1\n",
    "node_labels": "0\n1\n0\n1\n1\n",
}


@pytest.fixture
def folder(tmp_path):
    def written(**changes):
        for part, text in (FILES | changes).items():
            if text is not None:
                (tmp_path / f"T_{part}.txt").write_bytes(text.encode())
        return tmp_path

    return written


def test_mutag_has_its_published_size():
    data = read_tu(SAMPLE_DATA / "MUTAG")
    atoms = Counter(label for graph in data.objects for label in graph.labels)
    assert (atoms.total(), sum(len(graph.edges) for graph in data.objects)) == (3371, 3721)
    assert [atom for atom, _ in atoms.most_common(3)] == ["C", "O", "N"]
    assert Counter(data.classes[label] for label in data.labels) == {"1": 125, "-1": 63}


def test_nodes_are_numbered_within_their_graph(folder):
    data = read_tu(folder())
    assert data.objects.tolist() == [parse_graph("0 1 0; 1-2 2-3"), parse_graph("1 1; 1-2")]
    assert (data.name, data.classes, data.labels.tolist()) == ("T", ("-1", "10"), [1, 0])


def test_labels_and_classes_are_optional_and_loops_are_left_out_with_a_note(folder):
    data = read_tu(folder(graph_labels=None, node_labels=None, A="1, 1\n4, 5\n"))
    assert data.objects.tolist() == [parse_graph("• • •"), parse_graph("• •; 1-2")]
    assert data.labels.tolist() == [0, 0]
    assert data.notes == ("Left out 1 edge from a node to itself.",)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"A": "1, 2\n2, 6\n"}, "T_A.txt, row 2: The edge 2, 6 is dangling"),
        ({"A": "0, 1\n"}, "T_A.txt, row 1: The edge 0, 1 is dangling"),
        ({"A": "1, 2\n3, 4\n"}, "row 2: .* joins graph 1 to graph 2"),
        ({"A": "1, 2\n\n2, 3\n"}, "row 2: It must be two node numbers"),
        ({"A": "12\n"}, "row 1: It must be two node numbers"),
        ({"A": None}, "not in TU format"),
        ({"more_A": ""}, "several data sets: T, T_more"),
        ({"graph_indicator": None}, "Cannot read .*T_graph_indicator.txt"),
        ({"graph_indicator": ""}, "T_graph_indicator.txt is empty"),
        ({"graph_indicator": "0\n"}, "row 1: Graphs are numbered from 1"),
        ({"graph_indicator": "1\n999999999999\n"}, "row 2: .* the limit is 3,000"),
        ({"graph_indicator": "1\n1\n1\n3\n3\n", "graph_labels": None}, "graph 2: .* empty"),
        ({"graph_indicator": "1\n" * 301 + "2\n", "node_labels": None}, "graph 1: .* 301 nodes"),
        ({"graph_labels": "1\n"}, "T_graph_labels.txt needs .* Rows: 1; graphs: 2"),
        ({"node_labels": "0\n1.5\n"}, "T_node_labels.txt, row 2: .*“1.5”"),
        ({"node_names": "C\n"}, "T_node_labels.txt, row 2: The label 1 has no name"),
        ({"node_names": "C\nC\n"}, "the same name"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_row(folder, changes, cause):
    with pytest.raises(PlaygroundError, match=cause):
        read_tu(folder(**changes))


def test_a_huge_file_or_a_missing_folder_is_refused(folder, monkeypatch):
    monkeypatch.setattr(tu, "MAX_FILE_BYTES", 15)
    with pytest.raises(PlaygroundError, match=r"T_A\.txt is over the limit"):
        read_tu(folder())
    with pytest.raises(PlaygroundError, match="not a folder"):
        read_tu(folder() / "nowhere")
