"""Polynomials that keep their digits up to degree 20.

Powers of x are a terrible basis to compute in. Without a penalty the best curve does not depend on
the basis, so we hold it as its values at well-spread data points (the Lagrange basis), and work
out the weights of the powers only to show them, in long decimals.
"""

import math
from dataclasses import dataclass
from decimal import Decimal, localcontext
from typing import Self

import numpy as np

from playground.core.arrays import Array, Floats

_DIGITS = 120


def spread_nodes(candidates: Floats, count: int, chosen: Floats | None = None) -> Floats:
    """Leja's order: each node is the candidate with the largest product of distances to the rest."""
    nodes = [candidates[0]] if chosen is None else list(chosen)
    with np.errstate(divide="ignore"):
        remoteness = np.log(np.abs(candidates[:, None] - np.array(nodes))).sum(axis=1)
        while len(nodes) < count:
            nodes.append(candidates[remoteness.argmax()])
            remoteness += np.log(np.abs(candidates - nodes[-1]))
    return np.array(nodes)


def lagrange_basis(nodes: Floats, x: Floats) -> Floats:
    """ℓⱼ(x) = Πₖ≠ⱼ (x − xₖ) / (xⱼ − xₖ), shape (len(x), len(nodes))."""
    span = float(np.ptp(nodes)) or 1.0
    between = (nodes[:, None] - nodes) / span
    np.fill_diagonal(between, 1.0)
    offsets = (x[:, None] - nodes) / span
    on_node = offsets == 0
    offsets[on_node] = 1.0
    basis = offsets.prod(axis=1, keepdims=True) / offsets / between.prod(axis=1)
    return np.where(on_node.any(axis=1, keepdims=True), on_node, basis)


def decimals(values: Floats) -> Array:
    return np.array([Decimal(value) for value in values.tolist()], dtype=object)


def _expand(terms: Array, roots: Array, slope: Decimal = Decimal(1)) -> Floats:
    """The weights of the powers of v in c₀ + s(v − r₀)(c₁ + s(v − r₁)(c₂ + …))."""
    weights = terms[-1:]
    for term, root in zip(terms[-2::-1], roots[: len(terms) - 1][::-1], strict=True):
        weights = slope * (np.append(Decimal(0), weights) - np.append(root * weights, Decimal(0)))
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
            nodes = (decimals(self.nodes) - Decimal(low)) / (Decimal(high) - Decimal(low))
            terms = decimals(self.values)
            for order in range(1, len(nodes)):
                terms[order:] = np.diff(terms[order - 1 :]) / (nodes[order:] - nodes[:-order])
            return _expand(terms, nodes)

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
            u = (decimals(nodes) - Decimal(low)) / (Decimal(high) - Decimal(low))
            powers = np.column_stack([decimals(np.ones(len(u))), *[u] * degree]).cumprod(axis=1)
            design = powers[: len(x)]
            weights = design.T @ _solve_positive_definite(design @ design.T, decimals(t))
            values = np.concatenate([t, (powers[len(x) :] @ weights).astype(float)])
        return cls(nodes, values), weights.astype(float)


def _solve_positive_definite(matrix: Array, right: Array) -> Array:
    rows = np.column_stack([matrix, right])
    for i in range(len(rows)):
        rows[i, i:] = rows[i, i:] / rows[i, i]
        rows[i + 1 :, i:] -= np.outer(rows[i + 1 :, i], rows[i, i:])
    solution = rows[:, -1]
    for i in reversed(range(len(rows))):
        solution[:i] -= rows[:i, i] * solution[i]
    return solution
