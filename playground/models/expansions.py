"""What the kernel models share: each predicts with a sum Σᵢ weightᵢ k(x, xᵢ)."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.messages import tr, trn
from playground.core.text import listed_numbers, number, quoted
from playground.kernels import Kernel
from playground.models.classifiers import Classifier
from playground.models.contract import Fit, Model, Problem
from playground.models.display import Explanation

_MOST_PULLS = 6
_FUNCTIONS_AT_ONCE = 45
# Far from every point f is b plus rounding. Taking this off b swallows that rounding when b = 0.
_NEGLIGIBLE = 1e-120


def expand(kernel: Kernel, queries: Array, points: Array, weights: Floats) -> Floats:
    """The sum at each query, for each column of weights if there are several.

    Points with no weight cost nothing.
    """
    columns = weights.reshape(len(points), -1)
    used, shape = np.flatnonzero(columns.any(axis=1)), (len(queries), *weights.shape[1:])
    if not (len(used) and len(queries)):
        return np.zeros(shape)
    return kernel.expand(queries, points[used], columns[used]).reshape(shape)


def as_inputs(point: Any, like: Array) -> Array:
    """One vector or object, as an array of one input."""
    inputs = np.empty((1, *like.shape[1:]), like.dtype)
    inputs[0] = point[()] if isinstance(point, np.ndarray) else point  # [()] unwraps a 0-d array
    return inputs


def same_inputs(a: Array, b: Array) -> bool:
    return a is b or (a.shape == b.shape and bool(np.all(a == b)))


@dataclass(frozen=True, eq=False)
class Expansion:
    """f(x) = Σᵢ weightᵢ k(x, xᵢ) + bias, over these training rows."""

    rows: Ints
    weights: Floats
    bias: float

    def for_all(self, count: int) -> Floats:
        """A weight for each of the `count` training rows."""
        return np.bincount(self.rows, self.weights, count).astype(float)

    def plain(self) -> dict[str, Any]:
        return {"b": self.bias, "support": self.rows, "coefficients": self.weights}


def values_of(
    functions: Sequence[Expansion], kernel: Kernel, points: Array, queries: Array
) -> Iterator[Floats]:
    """Each f at the queries. They share the kernel's values."""
    for start in range(0, len(functions), _FUNCTIONS_AT_ONCE):
        some = functions[start : start + _FUNCTIONS_AT_ONCE]
        weights = np.transpose([f.for_all(len(points)) for f in some])
        sums = expand(kernel, queries, points, weights)
        yield from (own + (f.bias - _NEGLIGIBLE) for own, f in zip(sums.T, some, strict=True))


@dataclass(frozen=True, eq=False)
class KernelSum:
    """One f of a fit, and what it costs."""

    kernel: Kernel
    f: Expansion
    loss: float  # L, over the training rows
    squared_norm: float  # ‖f‖² = Σᵢⱼ weightᵢ weightⱼ k(xᵢ, xⱼ). The bias is no part of it
    objective: float | None = None  # what the model minimises, if anything


class Representer(Model):
    """Its f is Σᵢ weightᵢ k(x, xᵢ) + b, so it can be drawn term by term."""

    penalty: ClassVar[str] = ""  # the setting that trades L against ‖f‖, if there is one
    # In LaTeX: a term's weight, L, and the objective in terms of L and ‖f‖.
    weight_formula: ClassVar[str] = r"\alpha_i"
    loss_formula: ClassVar[str]
    objective_formula: ClassVar[str] = ""
    norm_text: ClassVar[str] = "αᵀKα"  # ‖f‖² in the same symbols, as plain text

    def sides(self, classes: list[int]) -> list[tuple[int, ...]]:
        """For each f: the class that f > 0 speaks for, and its rival if it has just one."""
        return [()]

    @abstractmethod
    def kernel_sums(self, fit: Fit, problem: Problem) -> list[KernelSum]:
        """One f, or several for more than two classes."""


@dataclass(frozen=True, eq=False, kw_only=True)
class KernelClassifier(Classifier):
    """Two classes have one f, and the scores −f and f. More classes have several."""

    kernel: Kernel
    problem: Problem
    functions: Sequence[Expansion]

    @abstractmethod
    def combined(self, decisions: Iterator[Floats]) -> Floats:
        """The scores of more than two classes, from each f."""

    def decisions(self, inputs: Array) -> Iterator[Floats]:
        return values_of(self.functions, self.kernel, self.problem.inputs, inputs)

    def decision_grids(self, xs: Floats, ys: Floats) -> Iterator[Floats]:
        for f in self.functions:
            points = self.problem.inputs[f.rows]
            (sums,) = self.kernel.expand_on_grid(xs, ys, points, f.weights[:, None])
            yield np.add(sums, f.bias - _NEGLIGIBLE, out=sums)

    def scored(self, decisions: Iterator[Floats]) -> Floats:
        if len(self.classes) > 2:
            return self.combined(decisions)
        (f,) = decisions
        return np.stack([-f, f])

    def scores(self, inputs: Array) -> Floats:
        return self.scored(self.decisions(inputs))

    def score_grid(self, xs: Floats, ys: Floats) -> Floats:
        return self.scored(self.decision_grids(xs, ys))

    def regions(self, xs: Floats, ys: Floats) -> Ints:
        if len(self.classes) > 2 or self.threshold is not None:
            return super().regions(xs, ys)
        (f,), (low, high) = self.decision_grids(xs, ys), self.classes.astype(np.int16)
        return low + (high - low) * (f > 0)


def explained(
    fit: KernelClassifier, names: Sequence[str], query: Array, f: Expansion, preface: str = ""
) -> Explanation:
    """The class at one query, by the terms of the f that decided it."""
    points, weights = fit.problem.inputs, f.for_all(len(fit.problem))
    value = expand(fit.kernel, query, points, weights)[0] + f.bias
    name = quoted(names[fit.predict(query)[0]])
    result = listed_numbers([f"f = {number(value, 3)}", f"b = {number(f.bias, 3)} → {name}"])
    why = tr("The threshold decides.") if fit.threshold else ""
    verdict = " ".join(filter(None, (preface, why, result)))
    return largest_terms(fit.kernel, query, points, weights, verdict)


def largest_terms(
    kernel: Kernel, query: Array, points: Array, weights: Floats, verdict: str
) -> Explanation:
    """The terms of the sum that count most at one query, after a sentence with its result."""
    rows = np.flatnonzero(weights)
    terms = weights[rows] * kernel.gram(query, points[rows])[0] if len(rows) else np.empty(0)
    if not np.isfinite(terms).all():
        return Explanation("", remark=tr("The kernel overflows this far out."))
    top = np.argsort(-np.abs(terms), kind="stable")[: min(_MOST_PULLS, np.count_nonzero(terms))]
    sums = {"sum": number(terms[top].sum(), 3), "rest": number(np.delete(terms, top).sum(), 3)}
    count = len(rows)
    if not len(top):
        text = tr("No point has any pull here.")
    elif len(top) == count:
        text = trn("Its {count} term is {sum}.", "Its {count} terms give {sum}.", count, **sums)
    else:
        text = tr("Of {n:,} terms, those drawn give {sum} and the rest {rest}.", n=count, **sums)
    return Explanation(f"{verdict}. {text}", rows[top], pulls=terms[top])
