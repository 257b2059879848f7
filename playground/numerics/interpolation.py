"""Polynomials that keep their digits up to degree 20: the Lagrange basis, and long decimals."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, localcontext

import numpy as np

from playground.core.arrays import Array, Floats

_DIGITS = 120

decimals: Callable[[Floats], Array] = np.frompyfunc(Decimal, 1, 1)


def spread_nodes(candidates: Floats, count: int, chosen: Floats | None = None) -> Floats:
    """Leja's order: each node is the candidate with the largest product of distances so far."""
    nodes = [candidates[0]] if chosen is None else list(chosen)
    with np.errstate(divide="ignore"):
        remoteness = np.log(np.abs(candidates[:, None] - np.array(nodes))).sum(axis=1)
        while len(nodes) < count and remoteness.max() > -np.inf:
            nodes.append(candidates[remoteness.argmax()])
            remoteness += np.log(np.abs(candidates - nodes[-1]))
    return np.array(nodes)


def lagrange_basis(nodes: Floats, x: Floats) -> Floats:
    """ℓⱼ(x) = Πₖ≠ⱼ (x − xₖ) / (xⱼ − xₖ), shape (len(x), len(nodes))."""
    offsets = x[:, None] - nodes
    on_node = offsets == 0
    # Fractions and powers of two are multiplied apart, so that no product overflows on the way.
    top, top_power = np.frexp(offsets + on_node)
    bottom, bottom_power = np.frexp(nodes[:, None] - nodes + np.eye(len(nodes)))
    fractions = top.prod(axis=1, keepdims=True) / top / bottom.prod(axis=1)
    powers = top_power.sum(axis=1, keepdims=True) - top_power - bottom_power.sum(axis=1)
    fractions[on_node.any(axis=1)] = 0.0
    return np.where(on_node, 1.0, np.ldexp(fractions, powers.astype(np.intc)))


def _multiplied_out(terms: Array, roots: Array, slope: Decimal) -> Floats:
    """The weights of the powers of v in c₀ + s(v − r₀)(c₁ + s(v − r₁)(c₂ + …))."""
    weights = terms[-1:]
    for j in reversed(range(len(terms) - 1)):
        weights = np.convolve(weights, [-slope * roots[j], slope])
        weights[0] += terms[j]
    return weights.astype(float)


def powers_of_x(weights: Floats, domain: Floats) -> Floats:
    """Weights of the powers of u = (x − a) / (b − a), as weights of the powers of x."""
    a, b = decimals(domain)
    with localcontext(prec=_DIGITS):
        return _multiplied_out(decimals(weights), np.full(len(weights), a), 1 / (b - a))


@dataclass(frozen=True, eq=False)
class Interpolant:
    """The polynomial that takes these values at these nodes."""

    nodes: Floats
    values: Floats

    def __call__(self, x: Floats) -> Floats:
        return lagrange_basis(self.nodes, x) @ self.values

    def weights(self, a: float = 0, b: float = 1) -> Floats:
        """Of the powers of (x − a) / (b − a), by Newton's divided differences."""
        x, terms = decimals(self.nodes), decimals(self.values)
        with localcontext(prec=_DIGITS):
            for order in range(1, len(x)):
                terms[order:] = np.diff(terms[order - 1 :]) / (x[order:] - x[:-order])
            span = Decimal(b) - Decimal(a)
            return _multiplied_out(terms, (x - Decimal(a)) / span, span)


def digits_for(nodes: Floats, degree: int, domain: Floats, lam: float) -> int:
    """Enough to bear the squared condition number of the powers of u at these sorted nodes."""
    reach = np.log10(np.ptp([*nodes, *domain]))
    overhang = degree * (reach - np.log10(np.ptp(domain)))
    if lam > 0:
        return int(46 + 2 * overhang + max(0, -np.log10(lam)))
    closeness = reach - np.log10(np.diff(nodes)).min(initial=reach)
    return int(62 + 2 * overhang + 2 * len(nodes) * closeness)


def solve_in_decimals(matrix: Array, right: Array) -> Array:
    """Gaussian elimination, for a positive definite matrix."""
    rows = np.column_stack([matrix, right])
    for i in range(len(rows)):
        rows[i, i:] = rows[i, i:] / rows[i, i]
        rows[i + 1 :, i:] -= np.outer(rows[i + 1 :, i], rows[i, i:])
    solution = rows[:, -1]
    for i in reversed(range(len(rows))):
        solution[:i] -= rows[:i, i] * solution[i]
    return solution
