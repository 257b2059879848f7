"""Kernels on vectors, against scikit-learn."""

import numpy as np
import pytest
from sklearn.metrics import pairwise

from playground import PlaygroundError
from playground.core.arrays import grid_nodes
from playground.kernels import RBF, Linear, Poly

ORACLES = {
    Linear(): pairwise.linear_kernel,
    Poly(1, 0): pairwise.linear_kernel,
    Poly(3, 1): lambda a, b: pairwise.polynomial_kernel(a, b, degree=3, gamma=1, coef0=1),
    Poly(10, 0.5): lambda a, b: pairwise.polynomial_kernel(a, b, degree=10, gamma=1, coef0=0.5),
    RBF(2): lambda a, b: pairwise.rbf_kernel(a, b, gamma=2),
    RBF(500): lambda a, b: pairwise.rbf_kernel(a, b, gamma=500),
}
every_kernel = pytest.mark.parametrize("kernel", ORACLES, ids=str)


@every_kernel
@pytest.mark.parametrize("width", [1, 2, 20])
def test_gram_and_diag_match_scikit_learn(kernel, width):
    a, b = np.split(np.random.default_rng(0).uniform(-1, 1, (20, width)), [7])
    np.testing.assert_allclose(kernel.gram(a, b), ORACLES[kernel](a, b), rtol=1e-10, atol=1e-14)
    np.testing.assert_allclose(kernel.diag(a), kernel.gram(a, a).diagonal(), rtol=1e-10)


@every_kernel
@pytest.mark.parametrize("count", [0, 1, 40])
@pytest.mark.parametrize("shift", [0, 50])
def test_the_fast_sum_on_a_grid_is_the_plain_sum(kernel, count, shift):
    rng = np.random.default_rng(0)
    points, weights = rng.uniform(-1, 1, (count, 2)) + shift, rng.normal(size=(count, 3))
    xs, ys = np.linspace(-1, 2, 13) + shift, np.linspace(-2, 1, 7) + shift
    plain = kernel.gram(grid_nodes(xs, ys), points) @ weights
    close = {"rtol": 0, "atol": 1e-12 * np.abs(plain).max()}
    np.testing.assert_allclose(kernel.expand(grid_nodes(xs, ys), points, weights), plain, **close)
    fast = kernel.expand_on_grid(xs, ys, points, weights)
    np.testing.assert_allclose(fast, plain.T.reshape(3, 7, 13), **close)


def test_the_rbf_kernel_loses_no_digits_far_from_the_origin():
    a = np.array([[0.0, 0.0], [0.5, 1.0]])
    np.testing.assert_array_equal(RBF(2).gram(a + 1e12, a + 1e12), RBF(2).gram(a, a))


def test_a_kernel_that_would_overflow_is_refused():
    with np.errstate(over="ignore"), pytest.raises(PlaygroundError, match="overflows"):
        Poly(10, 1).check(np.array([[1e20, 0]]))
