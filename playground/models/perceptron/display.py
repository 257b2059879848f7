"""What the kernel perceptron shows of itself."""

from collections.abc import Mapping
from typing import Any, ClassVar

from playground.core.arrays import Array, Floats, Ints
from playground.core.marks import Detail, Note
from playground.core.messages import tr, tr_later
from playground.core.styles import DotStyle, MarkStyle
from playground.core.text import listed, number, quoted
from playground.kernels import kernel_formulas
from playground.models.display import Explanation, ModelDisplay
from playground.models.expansions import as_inputs, explained
from playground.models.perceptron.model import Perceptron, PerceptronFit

_RING = DotStyle("accent", 19, filled=False, width=2.5)
_DASHED_RING = DotStyle("accent", 19, filled=False, width=1.5, dashes=(2, 2))


class PerceptronDisplay(ModelDisplay[Perceptron, PerceptronFit]):
    styles: ClassVar[Mapping[str, MarkStyle]] = {
        "corrected": MarkStyle(tr_later("Just corrected"), dots=_RING),
        "next": MarkStyle(tr_later("Next mistake"), dots=_DASHED_RING),
    }

    @classmethod
    def formulas(cls, model: Perceptron) -> list[str]:
        return [
            r"f(x) = \sum_i \alpha_i y_i \, k(x, x_i) + b",
            r"b = R^2 \sum_i \alpha_i y_i, \quad R^2 = \max_i k(x_i, x_i)",
            *kernel_formulas(model.kernel),
        ]

    def _names(self) -> list[str]:
        return [self.problem.classes[c] for c in self.fit.classes]

    def importance(self) -> Floats:
        return self.fit.alpha.astype(float)

    def flagged(self) -> dict[str, Ints]:
        rows, step = self.fit.mistakes[:, 1], self.fit.step
        return {"corrected": rows[:step][-1:], "next": rows[step : step + 1]}

    def caption(self) -> str:
        fit = self.fit
        if fit.step == 0:
            return tr("Start: every α is 0. The dashed ring marks the first mistake.")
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
        return [Note(counts), Note(f"{signs} R² = {number(fit.r2, 6)}. {listed(biases)}.")]

    def summary(self) -> dict[str, Any]:
        fit = self.fit
        named = zip(self._names()[-len(fit.functions) :], fit.functions, strict=True)
        functions = [{"class": name, **f.plain()} for name, f in named]
        return {"mistakes": fit.step, "alpha": fit.alpha, "functions": functions}

    def explain(self, point: Array) -> Explanation:
        fit, query = self.fit, as_inputs(point, self.problem.inputs)
        winner = fit.classes.searchsorted(fit.predict(query)[0])
        return explained(fit, query, fit.functions[winner if len(fit.classes) > 2 else 0])
