"""What the kernel perceptron shows of itself."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.marks import Curve, Detail, Label, Mark, Note, View, segments
from playground.core.messages import tr, tr_later
from playground.core.styles import DotStyle, LineStyle, MarkStyle
from playground.core.text import listed_numbers, number, quoted
from playground.kernels import Linear, kernel_formulas
from playground.models.display import Explanation, ModelDisplay
from playground.models.expansions import as_inputs, explained
from playground.models.perceptron.model import Perceptron, PerceptronFit

_RING = DotStyle("accent", 19, filled=False, width=2.5)
_DASHED_RING = DotStyle("accent", 19, filled=False, width=1.5, dashes=(2, 2))
_LINEAR_STYLES = {
    "w": MarkStyle(tr_later("Weight vector w"), line=LineStyle("accent", 3.0), in_front=True),
    "w-change": MarkStyle(
        tr_later("Change in w"), line=LineStyle("accent", 1.4, 0.8, dashes=(3, 2))
    ),
}
_HEAD = 0.022  # an arrowhead's length, as a share of the view's width


class PerceptronDisplay(ModelDisplay[Perceptron, PerceptronFit]):
    styles: ClassVar[Mapping[str, MarkStyle]] = {
        "corrected": MarkStyle(tr_later("Just corrected"), dots=_RING),
        "next": MarkStyle(tr_later("Next mistake"), dots=_DASHED_RING),
    }

    @classmethod
    def styles_for(cls, model: Perceptron) -> Mapping[str, MarkStyle]:
        return {**_LINEAR_STYLES, **cls.styles} if model.kernel == Linear() else cls.styles

    @classmethod
    def formulas(cls, model: Perceptron) -> list[str]:
        return [
            r"f(x) = \sum_i \alpha_i y_i \, k(x, x_i) + b",
            r"b = R^2 \sum_i \alpha_i y_i, \quad R^2 = \max_i k(x_i, x_i)",
            *kernel_formulas(model.kernel),
        ]

    def _names(self) -> list[str]:
        return [self.problem.classes[c] for c in self.fit.classes]

    def marks(self, view: View) -> list[Mark]:
        """With the linear kernel and two classes, w = Σᵢ αᵢ yᵢ xᵢ as an arrow from the origin."""
        fit, x = self.fit, self.problem.inputs
        if fit.kernel != Linear() or len(fit.classes) != 2 or fit.step == 0:
            return []
        (f,), origin = fit.functions, np.zeros(2)
        w = f.weights @ x[f.rows]
        name = Label("w", w, "w", (-0.4, 1), size=1.3, bold=True)
        marks: list[Mark] = [Curve("w", _arrow(origin, w, view)), name]
        if 1 < fit.step < len(fit.mistakes):
            row = fit.mistakes[fit.step - 1, 1]
            old = w - x[row] if self.problem.targets[row] == fit.classes[1] else w + x[row]
            change = np.vstack([_arrow(origin, old, view), _arrow(old, w, view)])
            marks.append(Curve("w-change", change))
        return marks

    def importance(self) -> Floats:
        return self.fit.alpha.astype(float)

    def flagged(self) -> dict[str, Ints]:
        rows, step = self.fit.mistakes[:, 1], self.fit.step
        return {"corrected": rows[:step][-1:], "next": rows[step : step + 1]}

    def caption(self) -> str:
        fit = self.fit
        if fit.step == 0:
            return tr("Start: every score is 0, which counts as wrong. The dashed ring goes first.")
        epoch, row, rival = fit.mistakes[fit.step - 1]
        text = tr(
            "Epoch {epoch}: the ringed point is {own}, not {rival}, so its α rises to {alpha}.",
            epoch=epoch + 1,
            own=quoted(self.problem.classes[self.problem.targets[row]]),
            rival=quoted(self._names()[rival]),
            alpha=fit.alpha[row],
        )
        done = fit.converged and fit.step == len(fit.mistakes)
        return f"{text} {tr('No mistakes remain.')}" if done else text

    def details(self) -> list[Detail]:
        fit, names = self.fit, [quoted(name) for name in self._names()]
        counts = tr(
            "α counts mistakes: {count:,} in all. Points with α > 0 are drawn larger.",
            count=fit.step,
        )
        biases = [f"b = {number(f.bias, 6)}" for f in fit.functions]
        if len(names) == 2:
            signs = tr("y = +1 for {plus} and −1 for {minus}.", plus=names[1], minus=names[0])
        else:
            biases = [f"{name}: {bias}" for name, bias in zip(names, biases, strict=True)]
            signs = tr(
                "Each class has its own f, and the largest wins. A mistake counts +1 for the "
                "point's class and −1 for its strongest rival."
            )
        return [
            Note(counts),
            Note(f"{signs} R² = {number(fit.r2, 6)}. {listed_numbers(biases, 12)}."),
        ]

    def summary(self) -> dict[str, Any]:
        fit = self.fit
        named = zip(self._names()[-len(fit.functions) :], fit.functions, strict=True)
        functions = [{"class": name, **f.plain()} for name, f in named]
        return {"mistakes": fit.step, "alpha": fit.alpha, "functions": functions}

    def explain(self, point: Array) -> Explanation:
        fit, query = self.fit, as_inputs(point, self.problem.inputs)
        winner = fit.classes.searchsorted(fit.predict(query)[0])
        return explained(
            fit, self.problem.classes, query, fit.functions[winner if len(fit.classes) > 2 else 0]
        )


def _arrow(tail: Floats, tip: Floats, view: View) -> Floats:
    cell = np.ptp(np.reshape(view.box, (2, 2)), axis=1) / (view.width, view.height)
    along = (tip - tail) / cell  # in cells, which look square
    along *= min(0.5, _HEAD * view.width / max(np.hypot(*along), 1e-300))
    side = along[::-1] * (0.4, -0.4)
    return segments(np.array([tail, tip - (along + side) * cell, tip - (along - side) * cell]), tip)
