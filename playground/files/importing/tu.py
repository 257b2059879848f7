"""Reads a folder of graphs in the TU Dortmund format.

NAME_A.txt                an edge a row: two node numbers, counted from 1 over all graphs
NAME_graph_indicator.txt  for each node, the number of its graph
NAME_graph_labels.txt     for each graph, its class (optional)
NAME_graph_attributes.txt for each graph, numbers, of which the first is its target (optional)
NAME_node_labels.txt      for each node, its label (optional)
NAME_node_names.txt       a word a row, to stand for labels 0, 1, … (optional; our addition)
"""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from playground.core.data.dataset import Dataset, Grouping
from playground.core.data.targets import with_values
from playground.core.errors import PlaygroundError, check_limit
from playground.core.messages import tr, tr_later, trn
from playground.core.progress import checkpoint
from playground.core.structures.graphs import DANGLING_EDGE, Graph
from playground.core.structures.objects import MAX_OBJECTS
from playground.core.text import listed, quoted
from playground.files.importing.values import graph_attributes
from playground.files.tables.classes import MAX_CLASSES
from playground.files.tables.reading import read_bytes
from playground.files.tables.table import mistake_at

MAX_FILE_BYTES = 20_000_000

_EDGES = "_A.txt"
_WHOLE = r"\s*([+-]?[0-9]{1,15})\s*"
_ONE = re.compile(_WHOLE), tr_later("It must be one whole number, not {text}.")
_TWO = re.compile(rf"{_WHOLE}[,\s]{_WHOLE}"), tr_later("It must be two node numbers, not {text}.")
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
    for row, (i, j) in enumerate(_rows(edges_file, *_TWO), start=1):
        if min(i, j) < 1 or max(i, j) > len(owners):
            cause = tr(DANGLING_EDGE, edge=f"{i}, {j}", last=len(owners))
            raise mistake_at(edges_file.name, row, cause)
        if (a := owners[i - 1] + 1) != (b := owners[j - 1] + 1):
            cause = tr("The edge {i}, {j} joins graph {a} to graph {b}.", i=i, j=j, a=a, b=b)
            raise mistake_at(edges_file.name, row, cause)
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
            raise PlaygroundError(
                tr("{name}, graph {number}: {cause}", name=name, number=index + 1, cause=refusal)
            ) from None
    note = trn(
        "Left out {count:,} edge from a node to itself.",
        "Left out {count:,} edges from a node to itself.",
        len(loops),
    )
    data = Dataset.of_objects(objects, np.array(codes), classes, name)
    if (path := folder / f"{name}_graph_attributes.txt").exists():
        data = with_values(data, "attribute", graph_attributes(path.name, _lines(path), count))
    return replace(data, notes=(note,) if loops else ())


def _name_in(folder: Path) -> str:
    if not folder.is_dir():
        raise PlaygroundError(tr("{folder} is not a folder of graphs in TU format.", folder=folder))
    names = sorted(path.name.removesuffix(_EDGES) for path in folder.glob(f"[!.]*{_EDGES}"))
    if not names:
        raise PlaygroundError(
            tr("{folder} has no file NAME_A.txt, so it is not in TU format.", folder=folder)
        )
    if len(names) > 1:
        raise PlaygroundError(
            tr(
                "{folder} holds several data sets: {names}. Keep one in it.",
                folder=folder,
                names=listed(names),
            )
        )
    return names[0]


def _owners(path: Path) -> list[int]:
    """Each node's graph, counted from 0."""
    owners = _column(path)
    if not owners:
        raise PlaygroundError(tr("{name} is empty.", name=path.name))
    for row, owner in enumerate(owners, start=1):
        if not 1 <= owner <= MAX_OBJECTS:
            low = tr_later("Graphs are numbered from 1, and this says {number}.")
            high = tr_later("This is graph {number:,}; the limit is {limit:,}.")
            cause = tr(low if owner < 1 else high, number=owner, limit=MAX_OBJECTS)
            raise mistake_at(path.name, row, cause)
    return [owner - 1 for owner in owners]


def _classes(path: Path, count: int) -> tuple[tuple[str, ...], list[int]]:
    if not path.exists():
        return Grouping.classes, [0] * count
    wanted = tr_later("{name} needs a row for each graph. Rows: {rows:,}; graphs: {count:,}.")
    values = _one_each(path, count, wanted)
    distinct = sorted(set(values))
    too_many = tr_later("{name} has {count:,} classes; the limit is {limit:,}.")
    check_limit(len(distinct), MAX_CLASSES, too_many, name=path.name)
    return tuple(map(str, distinct)), [distinct.index(value) for value in values]


def _labels(path: Path, names_file: Path, count: int) -> list[str]:
    if not path.exists():
        return [_UNLABELLED] * count
    wanted = tr_later("{name} needs a row for each node. Rows: {rows:,}; nodes: {count:,}.")
    values = _one_each(path, count, wanted)
    if not names_file.exists():
        return list(map(str, values))
    names = [line.strip() for line in _lines(names_file)]
    if len(set(names)) < len(names):
        raise PlaygroundError(tr("{name} gives two labels the same name.", name=names_file.name))
    for row, value in enumerate(values, start=1):
        if not 0 <= value < len(names):
            cause = tr(
                "The label {label} has no name in {file}.", label=value, file=names_file.name
            )
            raise mistake_at(path.name, row, cause)
    return [names[value] for value in values]


def _one_each(path: Path, count: int, refusal: str) -> list[int]:
    values = _column(path)
    if len(values) != count:
        raise PlaygroundError(tr(refusal, name=path.name, rows=len(values), count=count))
    return values


def _column(path: Path) -> list[int]:
    return [value for (value,) in _rows(path, *_ONE)]


def _rows(path: Path, pattern: re.Pattern[str], refusal: str) -> list[tuple[int, ...]]:
    rows = []
    for row, line in enumerate(_lines(path), start=1):
        checkpoint()
        if len(line) > 100 or not (match := pattern.fullmatch(line)):
            raise mistake_at(path.name, row, tr(refusal, text=quoted(line)))
        rows.append(tuple(map(int, match.groups())))
    return rows


def _lines(path: Path) -> list[str]:
    data = read_bytes(path)
    too_large = tr_later("{name} is over the limit of {size} MB.")
    check_limit(len(data), MAX_FILE_BYTES, too_large, name=path.name, size=MAX_FILE_BYTES // 10**6)
    return data.decode("utf-8-sig", "replace").rstrip().splitlines()
