"""Tuning for charts: starts for many small machines, found for all of them at once.

Projected gradient ascent with momentum is slow to finish, but it soon shows which α belong at a
bound. Unlike SMO's, its steps are the same for every machine, so one numpy call serves them all.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from playground.core.arrays import Floats
from playground.core.progress import checkpoint
from playground.models.svm.machine import ClassPair
from playground.models.svm.warm import balanced
from playground.numerics.gram_rows import Rows
from playground.numerics.linalg.eigenpairs import centre_gram

Starts = list[Floats | None]  # a β for each C, where one is known

_STEPS = 100
_FEWEST = 4  # machines. For fewer, SMO is as quick
_HARDEST = 10  # C × k(x, x). Beyond it, so few steps get nowhere near
_NEAR = 0.1  # a guess with a wider gap has so many α astray that it is worse than none


@np.errstate(all="ignore")
def guesses(grams: Mapping[ClassPair, Rows], cs: Sequence[float]) -> dict[ClassPair, Starts]:
    """For those pairs of classes where it pays."""
    # All are padded to the size of the largest.
    most = max(len(pair.rows) for pair in grams)
    wholes = {p: k.whole for p, k in grams.items() if k.whole is not None and 2 * len(p.y) > most}
    largest = max(k.diag.max() for k in grams.values())
    soft = [c for c in cs if c * largest <= _HARDEST]
    if len(wholes) * len(soft) < _FEWEST:
        return {}
    found = {}
    for (pair, k), each in zip(wholes.items(), _ascend(wholes, soft), strict=True):
        shares = dict(zip(soft, each[:, : len(k)], strict=True))
        found[pair] = [_if_near(k, pair, c, shares[c]) if c in shares else None for c in cs]
    return found


def _ascend(grams: Mapping[ClassPair, Floats], cs: Sequence[float]) -> Floats:
    """β / C, machines × values × rows. A machine with fewer rows has zeros for the rest."""
    size = max(map(len, grams.values()))
    # A step takes β to β + (y − Kβ) / L, which is β · step + pull. Single precision will do.
    step = np.zeros((len(grams), size, size), np.float32)
    pull, low, high = np.zeros((3, len(grams), len(cs), size), np.float32)
    for index, (pair, k) in enumerate(grams.items()):
        n, centred = len(k), k.copy()
        centre_gram(centred)  # since Σβ = 0, this changes only b, and it allows longer steps
        steepest = min(np.linalg.norm(centred), np.linalg.norm(k, 1))  # L ≥ any eigenvalue
        np.multiply(centred, -1 / steepest, out=step[index, :n, :n])
        step[index].flat[:: size + 1] += 1
        pull[index, :, :n] = pair.y / (steepest * np.array(cs)[:, None])
        low[index, :, :n], high[index, :, :n] = pair.bounds(1)
    now = ahead = np.zeros_like(pull)
    ones = np.ones((size, 1), np.float32)
    for done in range(_STEPS):
        checkpoint()
        aim = ahead @ step + pull
        new = np.minimum(np.maximum(aim, low), high)
        # The free weights share the shift that brings Σβ back to 0. It stays in `pull`, as b does.
        shift = new @ ones / np.maximum((new == aim) @ ones, size / 8)
        pull -= shift
        new = np.minimum(np.maximum(aim - shift, low), high)
        ahead, now = new + done / (done + 3) * (new - now), new
    return now.astype(float)


def _if_near(k: Floats, pair: ClassPair, c: float, shares: Floats) -> Floats | None:
    beta, (low, high) = balanced(c * shares, c * pair.copies), pair.bounds(c)
    g = pair.y - k @ beta
    gap = g[beta < high].max(initial=-np.inf) - g[beta > low].min(initial=np.inf)
    return beta if -np.inf < gap < _NEAR else None
