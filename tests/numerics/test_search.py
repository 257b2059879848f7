"""Exact and approximate search against brute force, on tables that are hard for rounding."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import playground
from playground import PlaygroundError
from playground.core.arrays import grid_nodes
from playground.core.progress import Cancelled, watched_by
from playground.models import Problem
from playground.models.knn.algorithm import neighbours
from playground.models.knn.display import KNNDisplay
from playground.models.knn.model import KNN
from playground.numerics.search import bounds
from playground.numerics.search.cells import CellSearch, cells_of
from playground.numerics.search.index import Index
from playground.numerics.search.neighbours import Search
from tests.support import predicted_on_grid

NORMS = [1.0, 2.0, np.inf]
METRICS = ["euclidean", "manhattan", "chebyshev"]


def smooth(rng, count, width):
    return rng.normal(size=(count, 4)) @ rng.normal(size=(4, width))


def twins(rng, count, width):
    """Far closer to each other than float32 can tell."""
    return smooth(rng, 3, width)[rng.integers(0, 3, count)] + 1e-9 * rng.normal(size=(count, width))


def outliers(rng, count, width):
    return smooth(rng, count, width) * rng.choice([1e-60, 1, 1, 1, 1e25, 1e90], (count, 1))


TABLES = {
    "noise": lambda rng, count, width: rng.normal(size=(count, width)),
    "smooth": smooth,
    "twins": twins,
    "outliers": outliers,
    "far": lambda *shape: smooth(*shape) + 1e9,
    "tiny": lambda *shape: smooth(*shape) * 1e-90,
    "bits": lambda rng, count, width: (rng.random((count, width)) < 0.05).astype(float),
    "bytes": lambda *shape: (40 * smooth(*shape)).clip(0, 255).astype(np.uint8),
    "one spot": lambda rng, count, width: np.full((count, width), 0.1),
}
every_table = pytest.mark.parametrize("kind", TABLES)


def table_and_queries(kind, seed, count, width):
    rows = TABLES[kind](np.random.default_rng(seed), count + 6, width)
    return rows[:count], rows[count - 2 :].astype(float)


def all_distances(queries, x, p):
    return np.linalg.norm(queries[:, None] - x, p, axis=2)


def problem(x, y, seed=0):
    domain = np.column_stack([x.min(axis=0), x.max(axis=0)])
    return Problem(x, y, np.arange(len(x)), domain, seed, ("A", "B", "C"))


def blobs(count, width=2, seed=0):
    rng = np.random.default_rng(seed)
    y = np.arange(count) % 3
    return problem(rng.normal(size=(count, width)) + y[:, None], y)


@every_table
@pytest.mark.parametrize("p", [1.0, 2.0])
@pytest.mark.parametrize("width", [13, 130])
def test_no_bound_exceeds_the_distance(kind, p, width):
    x, queries = table_and_queries(kind, 0, 150, width)
    queries = np.vstack([queries, 1e150 * np.ones(width), -3 * queries[0]])
    for bound in [bounds.Sketch(x, p), *([bounds.Product()] if p == 2 else [])]:
        table = np.empty((len(queries), len(x)), bound.dtype)
        bound.fill(table, bound.prepared(queries), x)
        assert (table <= bound.of_distance(all_distances(queries, x, p))).all()


@given(
    st.sampled_from(list(TABLES)),
    st.sampled_from(NORMS),
    st.integers(0, 99),
    st.integers(2, 400),
    st.sampled_from([13, 40, 110]),
    st.sampled_from([1, 2, 7, 400]),
)
def test_the_index_finds_the_nearest_on_any_table(kind, p, seed, count, width, k):
    x, queries = table_and_queries(kind, seed, count, width)
    k, distances = min(k, count), all_distances(queries, x, p)
    found = neighbours(queries, Index(x, p), k)
    found_distances = np.take_along_axis(distances, found, axis=1)
    np.testing.assert_allclose(found_distances, np.sort(distances)[:, :k], rtol=1e-10)
    assert all(len(set(rows)) == k for rows in found.tolist())


@pytest.mark.parametrize("kind", ["bits", "bytes", "twins", "one spot"])
@pytest.mark.parametrize("p", NORMS)
def test_the_index_settles_ties_as_the_plain_search_does(kind, p):
    x, queries = table_and_queries(kind, 1, 500, 20)
    queries = np.vstack([queries, queries + 0.5, queries - 300])
    plain = neighbours(queries, Search(x.astype(float), 5, p), 5)
    assert np.array_equal(neighbours(queries, Index(x, p), 5), plain)


def test_one_neighbour_on_all_of_mnist_makes_309_errors():
    x, y, queries, truth = playground.load_sample("mnist")
    fit = KNN(k=1).learn(problem(x.astype(np.uint8, copy=False), y))
    assert np.count_nonzero(fit.predict(queries) != truth) == 309


def test_a_new_k_keeps_the_index_and_changed_points_do_not():
    first = blobs(10_000, 13)
    queries = first.inputs[1:4] + 0.01
    three = KNN(k=3).learn(first)
    nearest = three.neighbours(queries)
    for k in 1, 9:
        fit = KNN(k=k).learn(replace(first, inputs=first.inputs.copy()))
        assert fit.searcher is three.searcher
        expected = all_distances(queries, first.inputs, 2).argsort()[:, :k]
        assert np.array_equal(fit.neighbours(queries), expected)
    moved = first.inputs.copy()
    moved[77] = queries[0]
    assert KNN(k=1).learn(replace(first, inputs=moved)).neighbours(queries)[0] == 77
    assert np.array_equal(three.neighbours(queries), nearest)


@pytest.mark.parametrize("search", ["exact", "approximate"])
def test_a_long_search_reports_progress_and_can_be_cancelled(search, monkeypatch):
    monkeypatch.setattr("playground.numerics.search.cells.TABLE_BYTES", 100_000)
    large, shares = blobs(10_000, 13), []

    def watch(done):
        if done:
            shares.append(done)
            raise Cancelled

    fit = KNN(metric="manhattan", search=search).learn(large)
    with pytest.raises(Cancelled), watched_by(watch):
        fit.predict(large.inputs[:500])
    assert 0 < shares[0] < 0.5
    assert fit.neighbours(large.inputs[:2])[:, 0].tolist() == [0, 1]


@given(
    st.sampled_from(list(TABLES)),
    st.sampled_from(NORMS),
    st.integers(2, 200),
    st.sampled_from([1, 2, 20]),
    st.sampled_from([1, 5, 200]),
    st.sampled_from([1, 3, 256]),
)
def test_approximate_search_finds_the_nearest_in_its_cells(kind, p, count, width, k, effort):
    x, queries = table_and_queries(kind, count, count, width)
    k, index = min(k, count), Index(x.astype(float) if width < 20 else x, p)
    cells = cells_of(index, np.arange(count), 0)
    found = neighbours(queries, CellSearch(index, cells, effort), k)
    orders = cells.by_distance(cells.places(queries))
    for rows, order, distances in zip(found, orders, all_distances(queries, x, p), strict=True):
        looked = (np.isin(cells.of_row, order[:n]) for n in range(effort, effort + k))
        seen = next(seen for seen in looked if seen.sum() >= k)
        assert seen[rows].all() and len(set(rows)) == k
        np.testing.assert_allclose(distances[rows], np.sort(distances[seen])[:k], rtol=1e-10)


def test_approximate_search_follows_the_seed_and_is_exact_with_every_cell():
    data, queries = blobs(400, 5), blobs(200, 5, seed=1).inputs

    def found(seed, **settings):
        return KNN(**settings).learn(replace(data, seed=seed)).neighbours(queries).tolist()

    rough = {"search": "approximate", "effort": 1}
    assert found(0, **rough) == found(0, **rough) != found(1, **rough)
    assert found(0, **rough) != found(0) == found(0, search="approximate", effort=20)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(("k", "effort"), [(1, 1), (4, 2), (30, 1)])
def test_approximate_regions_are_its_predictions(metric, k, effort):
    fit = KNN(k=k, metric=metric, search="approximate", effort=effort).learn(blobs(120))
    xs, ys = np.linspace(-3, 5, 60), np.linspace(-3, 5, 50)
    regions = fit.regions(xs, ys)
    assert np.array_equal(regions, predicted_on_grid(fit, xs, ys))
    nodes = grid_nodes(xs[::3], ys[::3])
    assert np.array_equal(fit.neighbours(nodes), neighbours(nodes, fit.searcher, k))
    assert not np.array_equal(regions, fit.exact.regions(xs, ys))


def test_a_sweep_over_k_agrees_with_each_approximate_fit():
    data, queries, ks = blobs(100), blobs(50, seed=1).inputs, [1, 2, 5, 40]
    model = KNN(search="approximate", effort=2)
    swept = model.predict_for(ks, data, queries)
    assert np.isnan(swept[-1]).all()  # two cells hold too few, so the engine fits it by itself
    for k, row in zip(ks[:-1], swept, strict=False):
        assert np.array_equal(row, replace(model, k=k).learn(data).predict(queries))


def test_the_explanation_shows_the_voters_and_the_points_that_were_missed():
    data, model = blobs(100), KNN(k=5, search="approximate", effort=1)
    fit, misses = model.learn(data), 0
    for query in blobs(20, seed=1).inputs:
        why = KNNDisplay(model, fit, data).explain(query)
        assert np.array_equal(why.votes / 5, fit.scores(query[None])[:, 0])
        missed = sorted(
            {*all_distances(query[None], data.inputs, 2)[0].argsort()[:5]} - {*why.rows}
        )
        drawn = [xy for mark in why.marks if mark.role == "missed" for xy in mark.xy.tolist()]
        assert drawn == data.inputs[missed].tolist()
        assert (f"missed {len(missed)}" in why.remark) == bool(missed)
        misses += len(missed)
    assert misses


def test_settings_that_would_do_nothing_are_refused():
    with pytest.raises(PlaygroundError, match="search=approximate"):
        KNN().updated({"effort": 3})
    with pytest.raises(PlaygroundError, match="linear kernel"):
        KNN().updated({"kernel": "poly", "search": "approximate"})
    left_over = KNN(search="approximate").updated({"kernel": "poly"})
    assert KNN().updated(left_over.plain()).search == "exact"


@every_table
@pytest.mark.parametrize("k", [1, 9])
def test_the_plain_search_finds_the_nearest_on_any_table(kind, k):
    x, queries = table_and_queries(kind, k, 701, 15)
    queries = np.vstack([queries, np.full(15, 1e150)])
    distances = all_distances(queries, x, 2)
    found = neighbours(queries, Search(x.astype(float), k, 2), k)
    found_distances = np.take_along_axis(distances, found, axis=1)
    np.testing.assert_allclose(found_distances, np.sort(distances)[:, :k], rtol=1e-10)
