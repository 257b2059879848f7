"""Kernels on strings. Capitals and spaces are characters like any other."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from playground.core.arrays import Floats, Ints, Mask, batches
from playground.core.data.kinds import Kind
from playground.core.messages import tr, tr_later, trn
from playground.core.params import Number, declare
from playground.core.progress import checkpoint
from playground.core.structures.objects import MAX_OBJECTS
from playground.core.text import listed, number
from playground.kernels.base import Feature, declare_order
from playground.kernels.objects import ObjectKernel, dots_of_counts, ways
from playground.kernels.words import COUNT, formula_word


@lru_cache(maxsize=MAX_OBJECTS + 500)
def _substrings(text: str, n: int) -> Counter[str]:
    return Counter(text[start : start + n] for start in range(len(text) - n + 1))


@dataclass(frozen=True)
class Spectrum(ObjectKernel):
    """k(x, z) = Σᵤ #ᵤ(x) #ᵤ(z), where #ᵤ counts the places of the substring u of length n."""

    name = "spectrum"
    title = tr_later("Spectrum")
    takes = Kind.STRINGS

    n: int = declare_order(
        3,
        tr_later("Length"),
        tr_later("How long the substrings are. Longer ones are shared by fewer strings."),
        symbol="n",
        slider=(1, 10),
        limit=30,
    )

    def row(self, x: str, others: Sequence[str]) -> Floats:
        return dots_of_counts(_substrings(x, self.n), [_substrings(z, self.n) for z in others])

    def features(self, x: str, z: str) -> list[Feature]:
        own, theirs = _substrings(x, self.n), _substrings(z, self.n)
        return [Feature(u, own[u], theirs[u], is_text=True) for u in sorted(own | theirs)]

    def credit(self, x: str, z: str) -> Floats:
        credit, theirs = np.zeros(len(x)), _substrings(z, self.n)
        for start in range(len(x) - self.n + 1):
            credit[start : start + self.n] += theirs[x[start : start + self.n]]
        return credit

    def in_common(self, x: str, z: str) -> str:
        own, theirs = _substrings(x, self.n), _substrings(z, self.n)
        both = sorted(own.keys() & theirs.keys(), key=lambda u: (-own[u] * theirs[u], u))
        if not both:
            return tr("They share no substring of length {n}.", n=self.n)
        commonest = listed((f"“{u}”" for u in both), most=5)
        text = trn(
            "They share {count:,} substring of length {n}: {found}.",
            "They share {count:,} substrings of length {n}: {found}.",
            len(both),
            n=self.n,
            found=commonest,
        )
        return text.replace("….", "…") if len(both) > 5 else text

    def latex(self, tag: str = "") -> str:
        count = formula_word(COUNT)
        return rf"\sum_{{|u| = n{tag}}} {count}(u, x) \, {count}(u, z)"


@dataclass(frozen=True)
class Subsequence(ObjectKernel):
    """Common subsequences of length n, gaps allowed (Lodhi et al., 2002).

    Each pair of occurrences weighs δ^(its span in x + its span in z). Let Eₘ[i, j] be the weight
    of the pairs of length m that end at xᵢ and zⱼ. Then k = Σᵢⱼ Eₙ[i, j], with

        E₁[i, j] = [xᵢ = zⱼ] δ²
        Eₘ[i, j] = [xᵢ = zⱼ] Σ_{p<i} Σ_{q<j} δ^(i − p) δ^(j − q) Eₘ₋₁[p, q]

    Both sums are running sums, so the cost is n |x| |z|.
    """

    name = "subsequence"
    title = tr_later("Subsequences")
    takes = Kind.STRINGS

    n: int = declare_order(
        2,
        tr_later("Length"),
        tr_later("How many characters each subsequence has."),
        symbol="n",
        slider=(1, 6),
        limit=12,
    )
    decay: float = declare(
        0.5,
        Number(
            tr_later("Decay"),
            tr_later("Each skipped letter multiplies a match by δ. At 1, gaps cost nothing."),
            0.05,
            1,
            symbol="δ",
            limits=(0.001, 1),
            flexibility=-1,
        ),
    )

    def row(self, x: str, others: Sequence[str]) -> Floats:
        values = np.empty(len(others))
        # Many pairs go through the tables at once, those of like lengths together.
        order = np.argsort([len(z) for z in others])
        for batch in batches(len(others), len(x) * max(map(len, others))):
            # Each pair and each sum goes in a fixed order, so that rounding is always the same.
            pairs = [sorted((x, others[at]), key=lambda s: (len(s), s)) for at in order[batch]]
            (last,) = deque(self._endings(_matches(*zip(*pairs, strict=True))), maxlen=1)
            values[order[batch]] = last.sum(axis=0).cumsum(axis=0)[-1]
        return values * self.decay ** (2 * self.n)

    def _endings(self, matches: Mask) -> Iterator[Floats]:
        """E₁ to Eₙ, each |x| × |z| × pairs. Eₘ comes without the factor δ^2m that all share."""
        ending = matches.astype(float)
        yield ending
        for _ in range(self.n - 1):
            checkpoint()
            ending = self._running_sum(self._running_sum(ending))
            ending *= matches
            yield ending

    def _running_sum(self, table: Floats) -> Floats:
        """Σ_{q<j} δ^(j − q − 1) table[i, q], at [j, i]. Used twice, it sums along both strings."""
        sums = np.empty_like(table.swapaxes(0, 1), order="C")
        sums[0], sums[1:] = 0, table.swapaxes(0, 1)[:-1]
        for before, here in pairwise(sums):
            here += self.decay * before
        return sums

    def credit(self, x: str, z: str) -> Floats:
        # A match is the mth of a subsequence when m matches end at it and n − m + 1 start at it.
        matches = _matches([x], [z])
        starting = [table[::-1, ::-1] for table in self._endings(matches[::-1, ::-1])]
        credit = np.zeros(len(x))
        for ending in self._endings(matches):
            credit += (ending * starting.pop()).sum(axis=(1, 2))
        return credit * self.decay ** (2 * self.n)

    def in_common(self, x: str, z: str) -> str:
        pairs, weight = (kernel.row(x, [z])[0] for kernel in (Subsequence(self.n, 1), self))
        if not pairs:
            return tr("They share no subsequence of length {n}.", n=self.n)
        return trn(
            "Subsequences of length {n} match in {ways} way, with a total weight of {weight}.",
            "Subsequences of length {n} match in {ways} ways, with a total weight of {weight}.",
            round(pairs),
            n=self.n,
            ways=ways(pairs),
            weight=number(weight),
        )

    def latex(self, tag: str = "") -> str:
        span = formula_word(tr_later("span", "a word in a formula"))
        spans = f"{span}(i) + {span}(j)"
        return rf"\sum_{{x[i] = z[j], \, |i| = n{tag}}} \delta{tag}^{{{spans}}}"


def _matches(firsts: Sequence[str], seconds: Sequence[str]) -> Mask:
    """[xᵢ = zⱼ] for each pair (x, z), shape i × j × pairs. Padding matches nothing."""
    return _codes(firsts, -1)[:, None] == _codes(seconds, -2)


def _codes(texts: Sequence[str], padding: int) -> Ints:
    """Characters × texts."""
    codes = np.array(texts).view(np.int32).reshape(len(texts), -1).T
    filled = np.arange(len(codes))[:, None] < [len(text) for text in texts]
    return np.ascontiguousarray(np.where(filled, codes, padding))
