"""Random objects, and random kernels built from any basic ones."""

import numpy as np
from hypothesis import strategies as st

from playground.core.data.kinds import Kind
from playground.core.structures.graphs import Graph
from playground.core.structures.trees import Tree
from playground.kernels import Composed, Normalized, Product, Scaled, Sum, kernels_for


def array(items):
    return np.fromiter(items, object, len(items))


def value(kernel, x, z):
    return kernel.gram(array([x]), array([z]))[0, 0]


def _trees(depth):
    leaf = st.builds(Tree, st.sampled_from("aB"))
    if depth == 0:
        return leaf
    children = st.lists(_trees(depth - 1), min_size=1, max_size=2).map(tuple)
    inner = st.builds(Tree, st.sampled_from("AAAB"), children)
    return st.integers(0, 4).flatmap(lambda lot: inner if lot else leaf)


@st.composite
def _graphs(draw):
    labels = draw(st.lists(st.sampled_from("CCO"), min_size=1, max_size=5))
    edges = [(i, j) for j in range(len(labels)) for i in range(j) if draw(st.booleans())]
    return Graph(tuple(labels), tuple(edges))


STRINGS = st.text("aab\0é😀", min_size=1, max_size=7)
TREES = _trees(3)
GRAPHS = _graphs()
OBJECTS = {Kind.STRINGS: STRINGS, Kind.TREES: TREES, Kind.GRAPHS: GRAPHS}


def inputs(kind):
    if kind is Kind.VECTORS:
        coordinate = st.integers(-100, 100).map(lambda hundredths: hundredths / 100)
        return st.lists(st.tuples(coordinate, coordinate), min_size=2, max_size=8).map(np.array)
    return st.lists(OBJECTS[kind], min_size=2, max_size=5).map(array)


def _setting(param, wild):
    """A tame one keeps the values of a built kernel far from overflow and cancellation."""
    low, high = (
        param.bounds if wild else (max(param.low, 0.1 * (not param.whole)), min(param.high, 2))
    )
    return st.integers(int(low), int(high)) if param.whole else st.floats(low, high)


def _basic(kind, wild, valid):
    return st.one_of(
        st.builds(each, **{name: _setting(param, wild) for name, param in each.params().items()})
        for each in kernels_for(kind)
        if each().valid or not valid
    )


def kernels(kind, depth=2, wild=False, valid=True):
    """Up to `depth` levels of combination. `wild` settings range over all that is allowed."""
    if depth == 0:
        return _basic(kind, wild, valid)
    part = kernels(kind, depth - 1, wild, valid)
    outer = kernels(Kind.VECTORS, depth - 1, wild, valid)
    return st.one_of(
        _basic(kind, wild, valid),
        st.builds(Sum, st.tuples(part, part)),
        st.builds(Product, st.tuples(part, part)),
        st.builds(Scaled, st.tuples(part), _setting(Scaled.params()["weight"], wild)),
        st.builds(Normalized, st.tuples(part)),
        st.builds(Composed, st.tuples(outer, part)),
    )


ANY_KERNEL = st.one_of(kernels(kind, 3, wild=True, valid=False) for kind in Kind)
