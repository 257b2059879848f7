"""Three ways to the spectrum of K̃: from all of K, from a few of its rows, or from features."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Polynomial

from playground.core.arrays import Array, Floats
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.kernels import Kernel, Linear, Poly, Product, Scaled, Sum
from playground.models.kernel_ridge.algorithm import Spectrum
from playground.numerics.linalg.cholesky import pivoted_cholesky
from playground.numerics.linalg.eigenpairs import centre_gram
from playground.numerics.linalg.graded import graded_svd
from playground.numerics.monomials import Polynomials, polynomial_features

_FEW = 64  # up to so many points, all of K is as quick as a few of its rows
_MOST_DENSE, MOST_SOLVED = 3000, 6000  # for all the eigenvalues of K, and for one λ
_MOST_RANK = 500
ROUNDING = 4e-15  # the share of K's largest entry that an exact factor may miss
_RESOLUTION = 1e-13  # a smaller share of a sum is lost in its rounding


@dataclass(frozen=True, eq=False)
class Factors:
    spectrum: Spectrum
    kernel: Kernel | None  # all of it, or what is left beside the polynomials
    means: Floats  # of the rows of that kernel's Gram matrix
    cholesky: tuple[Floats, list[int]] | None = None
    polynomials: Polynomials | None = None  # their share in Σᵢ Uᵢⱼ k(x, xᵢ), for each j


def keeps_digits(kernel: Kernel, x: Array, lam: float) -> bool:
    """No eigenvalue of a valid K is below 0 or above its trace, so such a λ is safe to solve by."""
    return kernel.valid and lam > max(1e-10 * kernel.diag(x).sum(), 1e-100)


def whole_gram(kernel: Kernel, x: Array, most: int = _MOST_DENSE) -> Floats:
    if len(x) > most:
        raise PlaygroundError(
            tr(
                "With this kernel, kernel ridge takes up to {most:,} training points, and there "
                "are {count:,}. Use fewer, or a smoother kernel.",
                most=most,
                count=len(x),
            )
        )
    return kernel.matrix(x)


def dense_factors(kernel: Kernel, x: Array) -> Factors:
    gram = whole_gram(kernel, x)
    size = max(len(x) * np.abs(gram).max(), 1e-187)
    means = centre_gram(gram)
    # Centring gave the constant vector the eigenvalue 0. Raising that keeps it out of the way.
    s, U = np.linalg.eigh(gram + size / len(x))
    return Factors(Spectrum(s, U - U.mean(axis=0), _RESOLUTION * size), kernel, means)


def thin_factors(kernel: Kernel, x: Array, lam: float) -> Factors | None:
    """Without the N × N matrix, for this λ and all larger ones. None if the rank is too high."""
    if not keeps_digits(kernel, x, lam) and (factors := _polynomial_factors(kernel, x)):
        return factors
    most = min(_MOST_RANK, len(x) // 3)
    optional = keeps_digits(kernel, x, lam) and len(x) <= MOST_SOLVED
    if len(x) <= _FEW or not (cholesky := low_rank(kernel, x, most, optional)):
        return None
    L = cholesky[0]
    U, sigma, _ = np.linalg.svd(L - L.mean(axis=0), full_matrices=False)
    real = sigma > 1e-8 * np.linalg.norm(L)  # centring can lower the rank
    spectrum = Spectrum(sigma[real] ** 2, (U - U.mean(axis=0))[:, real], _floor(L))
    return Factors(spectrum, kernel, L @ L.mean(axis=0), cholesky)


def _floor(features: Floats) -> float:
    return max(_RESOLUTION * np.square(features).sum(), 1e-200)


def low_rank(
    kernel: Kernel, x: Array, most: int, optional: bool = False, share: float = ROUNDING
) -> tuple[Floats, list[int]] | None:
    """L with K = LLᵀ, and the rows that span K. None if it takes more than `most`.

    If it is `optional`, and the inputs are many, it gives up if a sample makes that look likely.
    """
    if not kernel.valid:
        return None
    if optional and x.size > 4 * len(x):
        some = kernel.matrix(x[:: max(1, 2 * len(x) // most)])
        if not pivoted_cholesky(some.diagonal(), some.__getitem__, most // 3, 0.01):
            return None
    by_column, diag = np.asfortranarray(x), kernel.diag(x)
    return pivoted_cholesky(diag, lambda i: kernel.gram(x[i : i + 1], by_column)[0], most, share)


def through_pivots(cholesky: tuple[Floats, list[int]], alpha: Floats) -> Floats:
    """Weights on the rows that span K, which give the same sums as α on all the rows."""
    L, rows = cholesky
    return np.linalg.solve(np.tril(L[rows]).T, alpha @ L).astype(float)


def _split(kernel: Kernel) -> tuple[Polynomial, Kernel | None]:
    """The kernel as a polynomial in x·z, plus the rest."""
    if isinstance(kernel, Linear | Poly):
        dot = Polynomial([0, 1])
        return (dot + kernel.c) ** kernel.degree if isinstance(kernel, Poly) else dot, None
    parts = [_split(part) for part in kernel.parts]
    polynomials = [polynomial for polynomial, _ in parts]
    rest = tuple(other for _, other in parts if other)
    if isinstance(kernel, Sum):
        return sum(polynomials, Polynomial([0])), Sum(rest) if rest else None
    if isinstance(kernel, Scaled):
        return kernel.weight * polynomials[0], Scaled(rest, kernel.weight) if rest else None
    if isinstance(kernel, Product) and not rest:
        return math.prod(polynomials, start=Polynomial([1])), None
    return Polynomial([0]), kernel


def _polynomial_factors(kernel: Kernel, x: Array) -> Factors | None:
    """Far from the origin, (x·z + c)ᵈ is so large that K rounds away all but its straight part."""
    polynomial, rest = _split(kernel)
    degree = polynomial.trim().degree()
    if degree == 0 or math.comb(x.shape[1] + degree, degree) > _MOST_RANK:
        return None
    if not (cholesky := low_rank(rest, x, _MOST_RANK) if rest else (x[:, :0], [])):
        return None
    L = cholesky[0]
    phi = polynomial_features(polynomial.trim().coef, x)
    features = np.hstack([phi(x), L])
    U, sigma, V = graded_svd(features - features.mean(axis=0))
    noise = _RESOLUTION * (np.linalg.norm(features, axis=0) @ np.abs(V))
    real = sigma > np.maximum(noise, 1e-150)
    # Several inputs may truly depend on each other, which leaves a clear gap above the noise.
    dependent = x.shape[1] > 1 and np.all(sigma[real] > 1e6 * noise[real])
    all_found = real.sum() >= min(len(sigma), len(np.unique(x, axis=0)) - 1)
    exact = rest is None and bool(all_found or dependent)
    hidden = max(_floor(L), noise[~real].max(initial=0) ** 2)
    floor = _RESOLUTION * kernel.diag(x).sum() if exact else hidden
    spectrum = Spectrum(sigma[real] ** 2, U[:, real], floor, exact)
    along_axes = phi.mixed((V * sigma)[: phi.coefficients.shape[1], real])
    return Factors(spectrum, rest, L @ L.mean(axis=0), polynomials=along_axes)
