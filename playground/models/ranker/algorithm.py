"""The ranking SVM: of any two points, the one with the higher grade should score 1 more.

    E(f) = (1/P) Σ max(0, 1 − (f(xᵢ) − f(xⱼ)))² + ½ λ‖f‖²

The sum is over the P pairs with gᵢ > gⱼ, so only the order of the grades g counts. The best f is
Σᵢ αᵢ k(x, xᵢ) + b, with ‖f‖² = αᵀKα. Any b will do, because it cancels in every pair.

E is quadratic for as long as the same pairs fall short of 1, so Newton's method needs few steps.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from playground.core.arrays import Floats
from playground.numerics.linalg.conjugate import conjugate_gradients
from playground.numerics.pairs import FEW, pair_count, pairs_of

Product = Callable[[Floats], Floats]  # v → Kv


class Loss:
    """The first term of E and its derivatives, at the training points' scores f (N)."""

    def __init__(self, f: Floats, grades: Floats) -> None:
        self.short = pairs_of(grades, f, margin=1.0)  # those that fall short
        self.weight = 2 / pair_count(grades)
        ones = np.ones(len(f))
        as_higher, as_lower = self.short.below(ones), self.short.above(ones)
        self.partners = as_higher + as_lower
        self.gradient = self.curvature(f) - self.weight * (as_higher - as_lower)
        # Σ (1 − d)² = Σ (1 − d) − Σ d (1 − d), where d = fᵢ − fⱼ.
        shortfall = as_higher.sum() - (as_higher - as_lower) @ f
        self.value = max(float(self.weight * shortfall + f @ self.gradient) / 2, 0.0)

    def curvature(self, v: Floats) -> Floats:
        """The Hessian H times v: for each point, a multiple of Σ (vᵢ − vⱼ) over its short pairs."""
        return self.weight * ((self.partners * v.T).T - self.short.below(v) - self.short.above(v))


@dataclass(frozen=True, eq=False)
class Solution:
    alpha: Floats
    f: Floats  # Kα, less its mean
    loss: Loss
    objective: float


def solution(alpha: Floats, K: Product, grades: Floats, lam: float) -> Solution:
    f = K(alpha)
    f -= f.mean()
    loss = Loss(f, grades)
    return Solution(alpha, f, loss, loss.value + lam / 2 * float(alpha @ f))


def newton(K: Product, grades: Floats, lam: float, alpha: Floats) -> Iterator[Solution]:
    """Ever better solutions, from this α on. It ends when no step lowers E."""
    now = solution(alpha, K, grades, lam)
    while True:
        yield now
        # At the minimum, ∇L + λα = 0. Newton's step d solves (HK + λI) d = −(∇L + λα).
        slope = now.loss.gradient + lam * now.alpha
        d = conjugate_gradients(now.loss.curvature, K, lam, -slope, small=len(grades) <= FEW)
        for halvings in count():
            tried = solution(now.alpha + d / 2**halvings, K, grades, lam)
            if tried.objective < now.objective:
                break
            if halvings == 12:
                return
        now = tried
