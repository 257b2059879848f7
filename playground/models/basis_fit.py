"""What polynomial and RBF regression share: y(x) = Σ wⱼ φⱼ(x), on one input."""

import math
from typing import TypeVar

import numpy as np

from playground.core.arrays import Floats
from playground.core.errors import PlaygroundError
from playground.core.marks import Curve, Detail, Mark, Note, View, joined
from playground.core.messages import tr, tr_later
from playground.core.styles import LineStyle, MarkStyle
from playground.core.task import Task
from playground.core.text import number, subscript
from playground.models.capabilities import LinearFit, LinearInWeights, SharedSweep
from playground.models.contract import Problem
from playground.models.display import AModel, ModelDisplay

MOST_DIGITS = 15
_LABEL = tr_later("Weighted basis")
BASIS_STYLE = MarkStyle(_LABEL, _LABEL, LineStyle("warning", 1.2, 0.75))


class BasisModel(SharedSweep, LinearInWeights):
    """It declares M, for the weights w₀ to w_M, and a penalty `lam`."""

    task = Task.REGRESSION
    isotropic = False
    one_input = True
    shared = "lam"

    @property
    def weight_count(self) -> int:
        return next(int(M) + 1 for slider, M in self.numbers().values() if slider.symbol == "M")

    @property
    def penalties(self) -> Floats:
        return np.append(0.0, np.full(self.weight_count - 1, self.numbers()["lam"][1]))

    def check(self, problem: Problem) -> None:
        super().check(problem)
        if (count := problem.inputs.shape[1]) != 1:
            text = tr_later(
                "This model takes one input column, and there are {count}. Choose one, or a model "
                "that takes several, such as kernel-ridge. A category has one for each level."
            )
            raise PlaygroundError(tr(text, count=count))


class BasisFit(LinearFit):
    def predict(self, inputs: Floats) -> Floats:
        return self.basis(inputs[:, 0]) @ self.weights

    def named_weights(self) -> dict[str, float]:
        return {f"w{subscript(j)}": weight for j, weight in enumerate(self.weights.tolist())}


ABasisFit = TypeVar("ABasisFit", bound=BasisFit)


class BasisDisplay(ModelDisplay[AModel, ABasisFit]):
    def marks(self, view: View) -> list[Mark]:
        (role,) = self.styles
        x = view.xs[::3]
        terms = (self.fit.basis(x) * self.fit.weights).T
        return [Curve(role, joined(np.stack(np.broadcast_arrays(x, terms), axis=2)))]

    def basis_text(self) -> str:
        """What φⱼ is, for x in the data's units."""
        raise NotImplementedError

    @property
    def probes(self) -> Floats:
        """Some training inputs, at which the printed numbers must give back the curve."""
        x = self.problem.inputs[:, 0]
        return np.append(x[:: 1 + len(x) // 50], [x.min(), x.max()])

    def digits_needed(self, terms: Floats) -> int:
        """How many digits these terms (probes × weights) need for their sum to keep four."""
        y = self.fit.predict(self.probes[:, None])
        height, rise = np.abs(y).max(), np.ptp(y)
        size = rise if rise > 1e-6 * height else height or 1.0
        cancelled = np.abs(terms).sum(axis=1).max() / size
        if not np.isfinite(cancelled):
            return MOST_DIGITS + 1
        return 4 + math.ceil(math.log10(max(1.0, cancelled)))

    def printed_weights(self) -> tuple[list[str], list[Detail]]:
        """The weights as text, and a note if even the most digits do not give back the curve."""
        digits = self.digits_needed(self.fit.basis(self.probes) * self.fit.weights)
        texts = [number(w, min(max(digits, 9), MOST_DIGITS)) for w in self.fit.weights]
        note = tr(
            "These weights all but cancel: rounded to 15 digits, they give the curve only roughly."
        )
        return texts, [Note(note)] if digits > MOST_DIGITS else []


def error_formula(first: int) -> str:
    penalty = rf"\frac{{\lambda}}{{2}}\sum_{{j \geq {first}}} w_j^2"
    return r"E = \frac{1}{2}\sum_n (y(x_n) - t_n)^2 + " + penalty


def underdetermined(distinct: int, weights: int) -> str:
    return tr(
        "There are {weights} weights but only {distinct} distinct x, so many curves fit equally "
        "well. This is the one with the minimum-norm weights.",
        weights=weights,
        distinct=distinct,
    )
