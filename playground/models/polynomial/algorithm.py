"""Polynomial regression on N points (xₙ, tₙ), over a domain [a, b].

    y(x) = Σⱼ wⱼ uʲ,  u = (x − a) / (b − a),  j = 0 … M
    E(w) = ½ Σₙ (y(xₙ) − tₙ)² + ½ λ‖w‖²

With Φₙⱼ = uₙʲ, E is least where (ΦᵀΦ + λI) w = Φᵀt. In floating point these normal equations keep
3 digits at M = 9, so we solve them only in long decimals, and without a penalty not at all.
"""

from decimal import Decimal, localcontext

import numpy as np

from playground.core.arrays import Array, Floats
from playground.numerics.interpolation import (
    Interpolant,
    decimals,
    digits_for,
    lagrange_basis,
    solve_in_decimals,
    spread_nodes,
)


def design(x: Array, M: int, domain: Array) -> Array:
    """Φ, shape (len(x), M + 1)."""
    a, b = domain
    return np.vander((x - a) / (b - a), M + 1, increasing=True)


def condense(x: Floats, t: Floats, M: int) -> tuple[Floats, Floats, Floats]:
    """Up to M + 1 of the x as nodes, with R and r: ‖y(x) − t‖² = ‖R y(nodes) − r‖² + a constant."""
    distinct, which, counts = np.unique(x, return_inverse=True, return_counts=True)
    nodes = np.sort(spread_nodes(distinct, M + 1))
    rows = np.column_stack([lagrange_basis(nodes, distinct), np.bincount(which, t) / counts])
    triangle = np.asarray(np.linalg.qr(np.sqrt(counts)[:, None] * rows, mode="r"))[: len(nodes)]
    return nodes, triangle[:, :-1], triangle[:, -1]


def least_squares(x: Floats, t: Floats, M: int) -> Interpolant:
    """λ = 0. The best curve is the same in any basis, so we solve for its values at the nodes."""
    nodes, R, r = condense(x, t, M)
    return Interpolant(nodes, np.linalg.solve(R, r).astype(float))


def ridge(x: Floats, t: Floats, M: int, domain: Floats, lam: float, penalise_w0: bool) -> Floats:
    """λ > 0. Returns w, shape (M + 1,)."""
    nodes, R, r = condense(x, t, M)
    with localcontext(prec=digits_for(nodes, M, domain, lam)):
        phi = decimals(R) @ design(decimals(nodes), M, decimals(domain))
        penalty = Decimal(lam) * np.diag([int(penalise_w0)] + [1] * M)
        return solve_in_decimals(phi.T @ phi + penalty, phi.T @ decimals(r)).astype(float)


def minimum_norm(x: Floats, t: Floats, M: int, domain: Floats) -> tuple[Interpolant, Floats]:
    """λ = 0 and N ≤ M: many curves meet every point, and w = Φᵀ(ΦΦᵀ)⁻¹t has the least ‖w‖."""
    nodes = spread_nodes(np.linspace(min(*domain, *x), max(*domain, *x), 4 * M + 4), M + 1, x)
    with localcontext(prec=digits_for(x, M, domain, 0)):
        phi, beyond = np.split(design(decimals(nodes), M, decimals(domain)), [len(x)])
        w = phi.T @ solve_in_decimals(phi @ phi.T, decimals(t))
        return Interpolant(nodes, np.append(t, beyond @ w).astype(float)), w.astype(float)
