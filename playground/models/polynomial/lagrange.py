"""Polynomials that keep their digits up to degree 20.

Powers of x are a terrible basis to compute in. Without a penalty the best curve does not depend on
the basis, so we hold it as its values at well-spread data points (the Lagrange basis), and work
out the weights of the powers only to show them, in long decimals. With a penalty, that basis
reduces the data to one small square problem, which is then solved in long decimals.
"""

import math
from dataclasses import dataclass
from decimal import Decimal, localcontext
from typing import Self

import numpy as np

from playground.core.arrays import Array, Floats

_DIGITS = 120


def spread_nodes(candidates: Floats, count: int, chosen: Floats | None = None) -> Floats:
    """Leja's order: each node is the candidate with the largest product of distances so far."""
    nodes = [candidates[0]] if chosen is None else list(chosen)
    with np.errstate(divide="ignore"):
        remoteness = np.log(np.abs(candidates[:, None] - np.array(nodes))).sum(axis=1)
        while len(nodes) < count:
            nodes.append(candidates[remoteness.argmax()])
            remoteness += np.log(np.abs(candidates - nodes[-1]))
    return np.array(nodes)


def lagrange_basis(nodes: Floats, x: Floats) -> Floats:
    """ℓⱼ(x) = Πₖ≠ⱼ (x − xₖ) / (xⱼ − xₖ), shape (len(x), len(nodes))."""
    between, offsets = nodes[:, None] - nodes, x[:, None] - nodes
    np.fill_diagonal(between, 1.0)
    on_node = offsets == 0
    offsets[on_node] = 1.0
    # Fractions and powers of two are multiplied apart, so that no product overflows on the way.
    (top, top_power), (bottom, bottom_power) = np.frexp(offsets), np.frexp(between)
    fractions = top.prod(axis=1, keepdims=True) / top / bottom.prod(axis=1)
    powers = top_power.sum(axis=1, keepdims=True) - top_power - bottom_power.sum(axis=1)
    fractions[on_node.any(axis=1)] = 0.0
    return np.where(on_node, 1.0, np.ldexp(fractions, powers.astype(np.intc)))


def decimals(values: Floats) -> Array:
    return np.array([Decimal(value) for value in values.tolist()], dtype=object)


def _expand(terms: Array, roots: Array, slope: Decimal = Decimal(1)) -> Floats:
    """The weights of the powers of v in c₀ + s(v − r₀)(c₁ + s(v − r₁)(c₂ + …))."""
    weights, zero = terms[-1:], decimals(np.zeros(1))
    for term, root in zip(terms[-2::-1], roots[: len(terms) - 1][::-1], strict=True):
        weights = slope * (np.append(zero, weights) - np.append(root * weights, zero))
        weights[0] += term
    return weights.astype(float)


def powers_of_x(weights: Floats, low: float, high: float) -> Floats:
    """Weights of the powers of u = (x − low) / (high − low), as weights of the powers of x."""
    with localcontext(prec=_DIGITS):
        roots = decimals(np.full(len(weights), low))
        return _expand(decimals(weights), roots, 1 / (Decimal(high) - Decimal(low)))


@dataclass(frozen=True, eq=False)
class Interpolant:
    """The polynomial that takes these values at these nodes."""

    nodes: Floats
    values: Floats

    def __call__(self, x: Floats) -> Floats:
        return lagrange_basis(self.nodes, x) @ self.values

    def weights(self, low: float, high: float) -> Floats:
        """Of the powers of (x − low) / (high − low), by Newton's divided differences."""
        with localcontext(prec=_DIGITS):
            x, terms = decimals(self.nodes), decimals(self.values)
            for order in range(1, len(x)):
                terms[order:] = np.diff(terms[order - 1 :]) / (x[order:] - x[:-order])
            span = Decimal(high) - Decimal(low)
            return _expand(terms, (x - Decimal(low)) / span, slope=span)

    @classmethod
    def shortest(
        cls, x: Floats, t: Floats, degree: int, low: float, high: float
    ) -> tuple[Self, Floats]:
        """Of all polynomials in u through fewer points than weights, that with the least ‖w‖.

        It is w = Φᵀ(ΦΦᵀ)⁻¹t, worked with enough digits to bear the squared condition number.
        """
        reach = np.linspace(min(low, x[0]), max(high, x[-1]), 4 * degree + 4)
        nodes = spread_nodes(reach, degree + 1, chosen=x)
        width = reach[-1] - reach[0]
        closeness = math.log10(width) - math.log10(np.diff(x).min(initial=width))
        overhang = math.log10(max(1.0, np.abs(reach - low).max() / (high - low)))
        with localcontext(prec=60 + 2 * math.ceil(len(x) * closeness + degree * overhang)):
            powers = _powers_of_u(nodes, degree, low, high)
            design = powers[: len(x)]
            weights = design.T @ _solve_positive_definite(design @ design.T, decimals(t))
            values = np.concatenate([t, (powers[len(x) :] @ weights).astype(float)])
        return cls(nodes, values), weights.astype(float)


def penalised_weights(
    nodes: Floats, triangle: Floats, right: Floats, penalties: Floats, low: float, high: float
) -> Floats:
    """The weights of u that minimise ‖triangle · y(nodes) − right‖² + Σ penaltiesⱼ wⱼ².

    It is worked with enough digits to bear the squared condition number, which λ bounds.
    """
    degree, lam = len(penalties) - 1, penalties.max() or 1.0
    overhang = math.log10(max(1.0, np.abs(nodes - low).max() / (high - low)))
    with localcontext(prec=45 + math.ceil(2 * degree * overhang + max(0, -math.log10(lam)))):
        factor = decimals(triangle.ravel()).reshape(triangle.shape)
        design = factor @ _powers_of_u(nodes, degree, low, high)
        matrix = design.T @ design + np.diag(decimals(penalties))
        return _solve_positive_definite(matrix, design.T @ decimals(right)).astype(float)


def _powers_of_u(x: Floats, degree: int, low: float, high: float) -> Array:
    u = (decimals(x) - Decimal(low)) / (Decimal(high) - Decimal(low))
    return np.column_stack([decimals(np.ones(len(u))), *[u] * degree]).cumprod(axis=1)


def _solve_positive_definite(matrix: Array, right: Array) -> Array:
    rows = np.column_stack([matrix, right])
    for i in range(len(rows)):
        rows[i, i:] = rows[i, i:] / rows[i, i]
        rows[i + 1 :, i:] -= np.outer(rows[i + 1 :, i], rows[i, i:])
    solution = rows[:, -1]
    for i in reversed(range(len(rows))):
        solution[:i] -= rows[:i, i] * solution[i]
    return solution
