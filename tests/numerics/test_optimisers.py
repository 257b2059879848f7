import numpy as np
import pytest
from scipy.optimize import rosen, rosen_der
from threadpoolctl import threadpool_info, threadpool_limits

from playground.numerics.optimisers import descend


def test_it_descends_to_the_minimum_and_measures_the_start_once():
    start, asked = np.array([-1.0, 2.0]), []
    found = descend(lambda w: asked.append(w) or (rosen(w), rosen_der(w)), start, 200, 1e-12)
    np.testing.assert_allclose(found.path[-1], 1, atol=1e-6)
    assert found.converged and found.values == [rosen(w) for w in found.path]
    assert sum(np.array_equal(w, start) for w in asked) == 1


def test_only_scipys_blas_is_held_to_one_thread_and_only_during_a_descent():
    def threads():
        return [
            [each["num_threads"] for each in threadpool_info() if folder in each["filepath"]]
            for folder in ("numpy.libs", "scipy.libs")
        ]

    during = []
    with threadpool_limits(2, "blas"):
        if threads() != [[2], [2]]:
            pytest.skip("numpy and scipy do not each have a BLAS with threads")
        descend(lambda w: during.append(threads()) or (w @ w, 2 * w), np.ones(2), 1, 0)
        assert (during[0], threads()) == ([[2], [1]], [[2], [2]])
