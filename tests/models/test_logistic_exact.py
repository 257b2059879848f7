"""Logistic regression where doubles are strained, against Newton's method with 150 digits."""

from decimal import Decimal, localcontext

import numpy as np
import pytest

from playground.core.task import Task
from playground.engine.evaluate import evaluate
from playground.numerics.products import terms_up_to
from tests.support import experiment_on, points, sample

decimals = np.vectorize(Decimal, otypes=[object])


def solved(matrix, right):
    rows = np.column_stack([matrix, right])
    for i in range(len(rows)):
        rows[i] /= rows[i, i]
        others = np.arange(len(rows)) != i
        rows[others] -= np.outer(rows[others, i], rows[i])
    return rows[:, -1]


def products(x, terms):
    return np.array([x[:, list(term)].prod(axis=1) * Decimal(1) for term in terms])


def activations_after_a_step(fit, x, y, lam):
    """Of a softmax on plain products, from the fit's weights. At the minimum a step is 0."""
    x, terms = decimals(x), terms_up_to(len(fit.terms[-1]), x.shape[1])
    phi, own = products(x, terms), products((x - decimals(fit.origin)) / decimals(fit.unit), terms)
    a = decimals(fit.weights) @ own
    w = np.array([solved(phi @ phi.T, phi @ each) for each in a])
    p = np.exp(a - a.max(axis=0))
    p /= p.sum(axis=0)
    penalty = np.diag([Decimal("1e-100")] + [Decimal(lam)] * (len(terms) - 1))
    slope = (p - (y == np.arange(3)[:, None]).astype(int)) @ phi.T + w @ penalty
    blocks = [
        [(phi * p[c] * (int(c == k) - p[k])) @ phi.T + int(c == k) * penalty for k in range(3)]
        for c in range(3)
    ]
    move = solved(np.block(blocks), slope.ravel()).reshape(w.shape)
    return ((w - move) @ phi).astype(float)


@pytest.mark.parametrize(("degree", "lam", "shift"), [(2, 1e-15, 0), (4, 1e-12, 0), (5, 1e3, 2000)])
def test_on_raw_columns_it_ends_at_the_minimum(degree, lam, shift):
    data = sample("penguins").dataset()
    rows = np.flatnonzero(data.complete(Task.CLASSIFICATION))[::3]
    x, y = data.inputs(Task.CLASSIFICATION)[rows, :2] + shift, data.labels[rows]
    fit = evaluate(experiment_on(points(x, y), "logistic", degree=degree, lam=lam)).trained.fit
    assert fit.converged and not fit.warnings
    with localcontext(prec=150):
        exact = activations_after_a_step(fit, x, y, lam)
    ours = fit.activations(x)
    np.testing.assert_allclose(ours - ours[0], exact - exact[0], rtol=1e-4, atol=1e-4)
