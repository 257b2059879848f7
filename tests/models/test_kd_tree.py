"""The k-d tree against brute force, and against the neighbours of the k-NN fit."""

from pathlib import Path

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from playground.models.knn import kd_tree
from playground.models.knn.fit import KNNFit
from playground.numerics.search.neighbours import fixed_order

METRICS = {1.0: "cityblock", 2.0: "euclidean", np.inf: "chebyshev"}


@st.composite
def searches(draw):
    """Whole numbers on a small grid, so that ties and coincident points are common."""
    row = st.lists(st.integers(-4, 4), min_size=(width := draw(st.integers(1, 4))), max_size=width)
    points = np.array(draw(st.lists(row, min_size=1, max_size=40)), float)
    k, p = draw(st.integers(1, len(points))), draw(st.sampled_from(list(METRICS)))
    return points, 1.5 * np.array(draw(row)), k, p, draw(st.integers(1, 5))


def steps_of(points, x, k, p, leaf_size):
    rows = np.arange(len(points))
    root = kd_tree.build(points, rows, points.min(axis=0), points.max(axis=0), leaf_size)
    return list(kd_tree.search(points, root, x, k, p))


@given(searches())
def test_each_step_agrees_with_brute_force(case):
    points, x, k, p, leaf_size = case
    d = cdist([x], points, METRICS[p])[0]
    measured, skipped = [], []
    for step in steps_of(*case):
        cell = step.cell
        assert (cell.low <= points[cell.rows]).all() and (points[cell.rows] <= cell.high).all()
        assert step.gap <= d[cell.rows].min() and step.pruned == (step.gap > step.radius)
        if step.pruned:
            skipped += cell.rows.tolist()
        elif not cell.halves:
            assert len(cell.rows) <= leaf_size
            measured += cell.rows.tolist()
        best = sorted(measured, key=lambda row: (d[row], row))[:k]
        assert step.nearest.tolist() == best and step.computed == len(measured)
        assert step.radius == (d[best[-1]] if len(best) == k else np.inf)
    assert sorted(measured + skipped) == list(range(len(points)))
    assert best == d.argsort(kind="stable")[:k].tolist()


@given(searches(), st.sampled_from([0.1, 1 / 3, 1e-30, 7e40]))
def test_it_settles_ties_as_the_fit_does_whatever_the_rounding(case, unit):
    points, x, k, p, leaf_size = case
    points, x = unit * (points + 3), unit * (x + 3)
    labels = np.zeros(len(points), int)
    fit = KNNFit(k=k, p=p, points=points, labels=labels, classes=labels[:1])
    order = fixed_order(points)
    found = order[steps_of(points[order], x, k, p, leaf_size)[-1].nearest]
    assert found.tolist() == fit.neighbours(x[None])[0].tolist()


def test_it_is_short_enough_to_read():
    assert len(Path(kd_tree.__file__).read_text(encoding="utf-8").splitlines()) < 100
