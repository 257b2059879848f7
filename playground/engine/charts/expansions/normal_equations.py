"""The normal equations of a fit that is linear in its weights, in symbols and in numbers."""

import math

import numpy as np

from playground.core.arrays import Floats
from playground.core.marks import Detail, Formula, Note, Table
from playground.core.messages import tr
from playground.core.text import listed_numbers, local, number, subscript

_MOST_WEIGHTS = 6
_DIGITS, _MOST_DIGITS = 4, 10


def penalty_term(penalties: Floats) -> str:
    """What is added to ΦᵀΦ. I′ is I with a 0 for the free intercept."""
    return "" if not penalties.any() else "λI" if penalties.all() else "λI′"


def equation_text(penalties: Floats) -> str:
    term = penalty_term(penalties)
    return f"(ΦᵀΦ + {term})w = Φᵀt" if term else "ΦᵀΦw = Φᵀt"


def normal_equations(phi: Floats, t: Floats, w: Floats, penalties: Floats) -> list[Detail]:
    name = Note(tr("The normal equations:"))
    if not (term := penalty_term(penalties)):
        return [name, Formula(r"\Phi^T \Phi w = \Phi^T t"), *_worked(phi, t, w, penalties)]
    unit = "I" if penalties.all() else "I'"
    said = f"λ = {number(penalties.max(), 6)}."
    if term != "λI":
        said += " " + tr("I′ is I with its first 1 set to 0, because w₀ has no penalty.")
    formula = Formula(rf"(\Phi^T \Phi + \lambda {unit}) w = \Phi^T t")
    return [name, formula, Note(said), *_worked(phi, t, w, penalties)]


def _worked(phi: Floats, t: Floats, w: Floats, penalties: Floats) -> list[Detail]:
    """An equation a row, with digits enough for its left side to come to its right."""
    if len(w) > _MOST_WEIGHTS:
        text = tr("With up to {most} weights, they are worked in numbers.", most=_MOST_WEIGHTS)
        return [Note(text)]
    left, right = phi.T @ phi + np.diag(penalties), phi.T @ t
    # Where an entry of Φᵀt cancels to all but 0, its own digits are no measure.
    sizes = np.maximum(np.abs(right), 1e-3 * (np.abs(phi).T @ np.abs(t))) + 1e-300
    cancelled = np.max(np.abs(left) @ np.abs(w) / sizes, initial=1)
    if not cancelled <= 10 ** (_MOST_DIGITS - _DIGITS):
        return [Note(tr("These weights all but cancel, so the sums need too many digits to show."))]
    digits = _DIGITS + math.ceil(math.log10(cancelled))
    places = _DIGITS + math.ceil(math.log10(max(np.abs(w).sum() / sizes.min(), 1)))
    least = np.abs(right[right != 0]).min(initial=1)
    totals = _aligned(right, _DIGITS - 1 - math.floor(math.log10(least)), _DIGITS)
    cells = _aligned(left.ravel(), places, 15)
    rows = tuple(
        ("", *cells[i * len(w) : (i + 1) * len(w)], "=", total) for i, total in enumerate(totals)
    )
    term = penalty_term(penalties)
    header = (
        f"ΦᵀΦ + {term}" if term else "ΦᵀΦ",
        *(f"× w{subscript(j)}" for j in range(len(w))),
        "",
        "Φᵀt",
    )
    weights = listed_numbers(
        f"w{subscript(j)} = {number(each, digits)}" for j, each in enumerate(w)
    )
    return [Note(tr("Solution: {weights}", weights=weights)), Table(header, rows)]


def _aligned(values: Floats, places: int, digits: int) -> list[str]:
    """With the same decimals, so that their points line up. Too long for that, to `digits`."""
    rounded = [round(value, places) + 0.0 for value in values.tolist()]
    places = next(n for n in range(places + 1) if all(round(v, n) == v for v in rounded))
    if places > _MOST_DIGITS or max(map(abs, rounded)) >= 10**_MOST_DIGITS:
        return [number(value, digits) for value in rounded]
    return [local(f"{value:.{places}f}").replace("-", "−") for value in rounded]
