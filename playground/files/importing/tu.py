"""Reads a folder of graphs in the TU Dortmund format.

NAME_A.txt                an edge a row: two node numbers, counted from 1 over all graphs
NAME_graph_indicator.txt  for each node, the number of its graph
NAME_graph_labels.txt     for each graph, its class (optional)
NAME_node_labels.txt      for each node, its label (optional)
NAME_node_names.txt       a word a row, to stand for labels 0, 1, … (optional; our addition)
"""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from playground.core.data.dataset import Dataset, Grouping
from playground.core.errors import PlaygroundError
from playground.core.progress import checkpoint
from playground.core.structures.graphs import Graph
from playground.core.structures.objects import MAX_OBJECTS
from playground.core.text import counted, listed, quoted
from playground.files.tables.classes import MAX_CLASSES

MAX_FILE_BYTES = 20_000_000

_EDGES = "_A.txt"
_WHOLE = r"\s*([+-]?[0-9]{1,15})\s*"
_ONE, _TWO = re.compile(_WHOLE), re.compile(rf"{_WHOLE}[,\s]{_WHOLE}")
_UNLABELLED = "•"


def read_tu(folder: Path) -> Dataset:
    name = _name_in(folder)
    edges_file, owners_file, classes_file, labels_file, names_file = (
        folder / f"{name}_{part}.txt"
        for part in ("A", "graph_indicator", "graph_labels", "node_labels", "node_names")
    )
    owners = _owners(owners_file)
    count = max(owners) + 1
    classes, codes = _classes(classes_file, count)
    labels: list[list[str]] = [[] for _ in range(count)]
    local = []  # each node's number within its graph
    for owner, label in zip(owners, _labels(labels_file, names_file, len(owners)), strict=True):
        local.append(len(labels[owner]))
        labels[owner].append(label)

    edges: list[list[tuple[int, int]]] = [[] for _ in range(count)]
    loops = set()
    for row, (i, j) in enumerate(_rows(edges_file, _TWO, "two node numbers"), start=1):
        if min(i, j) < 1 or max(i, j) > len(owners):
            cause = (
                f"The edge {i}, {j} is dangling: the nodes are numbered from 1 to {len(owners)}."
            )
            raise _mistake(edges_file, row, cause)
        if owners[i - 1] != owners[j - 1]:
            graphs = f"graph {owners[i - 1] + 1} to graph {owners[j - 1] + 1}"
            raise _mistake(edges_file, row, f"The edge {i}, {j} joins {graphs}.")
        if i == j:
            loops.add(i)
        else:
            edges[owners[i - 1]].append((local[i - 1], local[j - 1]))

    objects = []
    for index in range(count):
        checkpoint()
        try:
            objects.append(Graph(tuple(labels[index]), tuple(edges[index])))
        except PlaygroundError as refusal:
            raise PlaygroundError(f"{name}, graph {index + 1}: {refusal}") from None
    notes = (f"Left out {counted(len(loops), 'edge')} from a node to itself.",) if loops else ()
    return replace(Dataset.of_objects(objects, np.array(codes), classes, name), notes=notes)


def _name_in(folder: Path) -> str:
    if not folder.is_dir():
        raise PlaygroundError(f"{folder} is not a folder of graphs in TU format.")
    names = sorted(path.name.removesuffix(_EDGES) for path in folder.glob(f"[!.]*{_EDGES}"))
    if not names:
        raise PlaygroundError(f"{folder} has no file NAME{_EDGES}, so it is not in TU format.")
    if len(names) > 1:
        raise PlaygroundError(f"{folder} holds several data sets: {listed(names)}. Keep one in it.")
    return names[0]


def _owners(path: Path) -> list[int]:
    """Each node's graph, counted from 0."""
    owners = _column(path)
    if not owners:
        raise PlaygroundError(f"{path.name} is empty.")
    for row, owner in enumerate(owners, start=1):
        if owner < 1:
            raise _mistake(path, row, f"Graphs are numbered from 1, and this says {owner}.")
        if owner > MAX_OBJECTS:
            raise _mistake(path, row, f"This is graph {owner:,}; the limit is {MAX_OBJECTS:,}.")
    return [owner - 1 for owner in owners]


def _classes(path: Path, count: int) -> tuple[tuple[str, ...], list[int]]:
    if not path.exists():
        return Grouping.classes, [0] * count
    values = _one_each(path, count, "graph")
    distinct = sorted(set(values))
    if len(distinct) > MAX_CLASSES:
        raise PlaygroundError(
            f"{path.name} has {len(distinct):,} classes; the limit is {MAX_CLASSES:,}."
        )
    return tuple(map(str, distinct)), [distinct.index(value) for value in values]


def _labels(path: Path, names_file: Path, count: int) -> list[str]:
    if not path.exists():
        return [_UNLABELLED] * count
    values = _one_each(path, count, "node")
    if not names_file.exists():
        return list(map(str, values))
    names = [line.strip() for line in _lines(names_file)]
    if len(set(names)) < len(names):
        raise PlaygroundError(f"{names_file.name} gives two labels the same name.")
    for row, value in enumerate(values, start=1):
        if not 0 <= value < len(names):
            raise _mistake(path, row, f"The label {value} has no name in {names_file.name}.")
    return [names[value] for value in values]


def _one_each(path: Path, count: int, noun: str) -> list[int]:
    values = _column(path)
    if len(values) != count:
        raise PlaygroundError(
            f"{path.name} has {counted(len(values), 'row')} for {counted(count, noun)}."
        )
    return values


def _column(path: Path) -> list[int]:
    return [value for (value,) in _rows(path, _ONE, "one whole number")]


def _rows(path: Path, pattern: re.Pattern[str], expected: str) -> list[tuple[int, ...]]:
    rows = []
    for row, line in enumerate(_lines(path), start=1):
        checkpoint()
        if len(line) > 100 or not (match := pattern.fullmatch(line)):
            raise _mistake(path, row, f"It must be {expected}, not {quoted(line)}.")
        rows.append(tuple(map(int, match.groups())))
    return rows


def _lines(path: Path) -> list[str]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise PlaygroundError(f"{path.name} is over the limit of {MAX_FILE_BYTES // 10**6} MB.")
        return path.read_text(encoding="utf-8-sig", errors="replace").rstrip().splitlines()
    except OSError as error:
        raise PlaygroundError(f"Cannot read {path}: {error.strerror}.") from None


def _mistake(path: Path, row: int, cause: str) -> PlaygroundError:
    return PlaygroundError(f"{path.name}, row {row}: {cause}")
