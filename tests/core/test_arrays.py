"""Array helpers, standardising and progress."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from playground.core.arrays import batches, grid_nodes, squared_distances, stable_uniform
from playground.core.data.scaler import Scaler
from playground.core.progress import checkpoint, part, watched_by


@pytest.mark.parametrize(("count", "width"), [(0, 5), (7, 0), (1000, 999), (3, 10**9)])
def test_batches_cover_every_row_once(count, width):
    rows = list(range(count))
    assert [row for batch in batches(count, width) for row in rows[batch]] == rows


def test_grid_nodes_go_row_by_row():
    assert grid_nodes([1, 2], [8, 9]).tolist() == [[1, 8], [2, 8], [1, 9], [2, 9]]


def test_a_lot_is_uniform_and_depends_on_the_id_and_seed_alone():
    rngs = stable_uniform(np.arange(10_000), 3)
    assert np.histogram(rngs, 10, (0, 1))[0] == pytest.approx([1000] * 10, abs=120)
    assert stable_uniform(np.array([77, 5]), 3).tolist() == rngs[[77, 5]].tolist()
    assert abs(np.corrcoef(rngs, stable_uniform(np.arange(10_000), 4))[0, 1]) < 0.04


@pytest.mark.parametrize("width", [1, 2, 8, 9, 50])
@pytest.mark.parametrize("shift", [0, 1e9])
def test_squared_distances_match_scipy(width, shift):
    a, b = np.split(np.random.default_rng(0).normal(shift, 1, (12, width)), [5])
    np.testing.assert_allclose(squared_distances(a, b), cdist(a, b, "sqeuclidean"), rtol=1e-12)


@pytest.mark.parametrize("size", [1, 1e99, 1e-99, 1e-200])
def test_standardising_gives_mean_0_and_spread_1_and_can_be_undone(size):
    inputs = np.random.default_rng(0).normal(5, 3, (20, 2)) * [size, 1]
    scaler = Scaler.of(inputs)
    assert scaler.spread.all()
    scaled = scaler.apply(inputs)
    np.testing.assert_allclose([scaled.mean(0), scaled.std(0)], [[0, 0], [1, 1]], atol=1e-12)
    np.testing.assert_allclose(scaler.undo(scaled), inputs)
    np.testing.assert_array_equal(scaler.apply_to_axis(inputs[:, 1], 1), scaled[:, 1])


def test_standardising_does_not_blow_up_a_constant_column():
    inputs = np.full((3, 1), 0.1)
    assert np.abs(Scaler.of(inputs).apply(inputs)).max() < 1e-15


def test_nested_parts_report_their_share_of_the_whole():
    shares = []
    with watched_by(shares.append), part(1, 2), part(1, 4):
        checkpoint(0.5)
        checkpoint()
    checkpoint(1.0)
    assert shares == [0.5, 0.625, 0.6875, None]
