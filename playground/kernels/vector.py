"""Kernels on vectors."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from playground.core.arrays import Floats, batches, squared_distances
from playground.core.messages import tr_later
from playground.core.params import Number, declare
from playground.core.text import number, subscript
from playground.kernels.base import Feature, Kernel, declare_order

_MOST_FEATURES = 15  # that are written out
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Linear(Kernel):
    name = "linear"
    title = tr_later("Linear")
    units = 2

    def gram(self, a: Floats, b: Floats) -> Floats:
        return a @ b.T

    def of_dots(self, dots: Floats, left: Floats, right: Floats) -> Floats:
        return dots

    def features(self, x: Floats, z: Floats) -> list[Feature] | None:
        return Poly(degree=1, c=0).features(x, z)

    def latex(self, tag: str = "") -> str:
        return r"x \cdot z"

    def expand(self, queries: Floats, points: Floats, weights: Floats) -> Floats:
        return queries @ (points.T @ weights)

    def expand_on_grid(self, xs: Floats, ys: Floats, points: Floats, weights: Floats) -> Floats:
        across, up = (points.T @ weights)[:, :, None, None]
        return across * xs + up * ys[:, None]


def _power(base: Floats, degree: int) -> Floats:
    """By repeated squaring: `**` is many times slower, above all on negative numbers."""
    if degree == 1:
        return base
    result = np.square(_power(base, degree // 2))
    if degree % 2:
        result *= base
    return result


def _monomial(weight: float, powers: Counter[int]) -> str:
    root = "" if weight == 1 else f"√{number(weight)} "
    raised = {i: str(power).translate(_RAISED) * (power > 1) for i, power in powers.items()}
    return (root + "".join(f"x{subscript(i + 1)}{up}" for i, up in raised.items())).strip() or "1"


@dataclass(frozen=True)
class Poly(Kernel):
    name = "poly"
    title = tr_later("Polynomial", "a kernel")

    degree: int = declare_order(
        3,
        tr_later("Degree"),
        tr_later("Higher degrees let the boundary bend more."),
        symbol="d",
        slider=(1, 10),
        limit=30,
    )
    c: float = declare(
        1.0,
        Number(
            tr_later("Offset"),
            tr_later("How much the lower powers count."),
            0,
            10,
            symbol="c",
            limits=(0, 1e300),
            units=2,
        ),
    )

    @property
    def units(self) -> int:
        return 2 * self.degree

    def gram(self, a: Floats, b: Floats) -> Floats:
        return _power(a @ b.T + self.c, self.degree)

    def of_dots(self, dots: Floats, left: Floats, right: Floats) -> Floats:
        return _power(dots + self.c, self.degree)

    def dimension(self, width: int) -> int:
        """The number of monomials in so many inputs: of degree d, or up to d with an offset."""
        return math.comb(width + bool(self.c) + self.degree - 1, self.degree)

    def features(self, x: Floats, z: Floats) -> list[Feature] | None:
        """Each monomial, times the root of its coefficient in the multinomial theorem."""
        if self.dimension(len(x)) > _MOST_FEATURES:
            return None
        found = []
        for degree in range(0 if self.c else self.degree, self.degree + 1):
            for factors in combinations_with_replacement(range(len(x)), degree):
                powers, rest = Counter(factors), self.degree - degree
                ways = math.perm(self.degree, degree) / math.prod(
                    map(math.factorial, powers.values())
                )
                weight = ways * np.float64(self.c) ** rest
                values = (float(np.sqrt(weight) * each[list(factors)].prod()) for each in (x, z))
                found.append(Feature(_monomial(weight, powers), next(values), next(values)))
        return found

    def latex(self, tag: str = "") -> str:
        return rf"(x \cdot z + c{tag})^{{d{tag}}}"

    def expand_on_grid(self, xs: Floats, ys: Floats, points: Floats, weights: Floats) -> Floats:
        # Around the grid's middle m, x·z + c = (m·z + c) + Δx z₁ + Δy z₂. The multinomial theorem
        # turns the whole sum into one small table of coefficients of Δxⁱ Δyʲ.
        d, middle = self.degree, np.array([xs.mean(), ys.mean()])
        across, up, rest = (
            np.vander(base, d + 1, increasing=True)
            for base in (points[:, 0], points[:, 1], points @ middle + self.c)
        )
        table = np.zeros((weights.shape[1], d + 1, d + 1))
        for i in range(d + 1):
            for j in range(d + 1 - i):
                ways = math.comb(d, i) * math.comb(d - i, j)
                table[:, j, i] = ways * (across[:, i] * up[:, j] * rest[:, d - i - j]) @ weights
        x_powers = np.vander(xs - middle[0], d + 1, increasing=True)
        return np.vander(ys - middle[1], d + 1, increasing=True) @ table @ x_powers.T


@dataclass(frozen=True)
class RBF(Kernel):
    name = "rbf"
    title = tr_later("RBF (Gaussian)")

    gamma: float = declare(
        10.0,
        Number(
            tr_later("Sharpness"),
            tr_later("The larger, the shorter each point's reach."),
            0.05,
            500,
            symbol="γ",
            scale="log",
            limits=(1e-300, 1e300),
            units=-2,
            flexibility=1,
        ),
    )

    def gram(self, a: Floats, b: Floats) -> Floats:
        exponents = squared_distances(a, b)
        exponents *= -self.gamma
        return np.exp(exponents, out=exponents)

    def diag(self, a: Floats) -> Floats:
        return np.ones(len(a))

    def of_dots(self, dots: Floats, left: Floats, right: Floats) -> Floats:
        return np.exp(-self.gamma * np.maximum(left + right - 2 * dots, 0))

    def latex(self, tag: str = "") -> str:
        return rf"\exp(-\gamma{tag} \|x - z\|^2)"

    def expand_on_grid(self, xs: Floats, ys: Floats, points: Floats, weights: Floats) -> Floats:
        # exp(−γ‖x − z‖²) is a factor for x times a factor for y, so the sum is a matrix product.
        sums = np.zeros((weights.shape[1], len(ys), len(xs)))
        for rows in batches(len(points), len(xs) + len(ys)):
            across, up = self._factors(xs, points[rows, 0]), self._factors(ys, points[rows, 1])
            for total, column in zip(sums, weights[rows].T, strict=True):
                total += (up * column) @ across.T
        return sums

    def _factors(self, nodes: Floats, coordinates: Floats) -> Floats:
        # The floor of 1e-148 keeps products out of the subnormal range, where they are very slow.
        return np.exp(np.maximum(-self.gamma * np.square(nodes[:, None] - coordinates), -340.0))


@dataclass(frozen=True)
class Sigmoid(Kernel):
    """It looks like a kernel but is none: its Gram matrices can have negative eigenvalues."""

    name = "sigmoid"
    title = tr_later("Sigmoid (not valid)")
    valid = False

    gamma: float = declare(
        1.0,
        Number(
            tr_later("Slope"),
            tr_later("How soon the similarity saturates."),
            0.05,
            50,
            symbol="γ",
            scale="log",
            limits=(1e-300, 1e300),
            units=-2,
            flexibility=1,
        ),
    )
    c: float = declare(
        0.0,
        Number(
            tr_later("Offset"), tr_later("Shifts the curve."), -5, 5, symbol="c", limits=(-1e6, 1e6)
        ),
    )

    def gram(self, a: Floats, b: Floats) -> Floats:
        return np.tanh(self.gamma * (a @ b.T) + self.c)

    def of_dots(self, dots: Floats, left: Floats, right: Floats) -> Floats:
        return np.tanh(self.gamma * dots + self.c)

    def latex(self, tag: str = "") -> str:
        return rf"\tanh(\gamma{tag} \, x \cdot z + c{tag})"
