"""One epoch of a network, as the panels and the player show it."""

from typing import Any, ClassVar, TypeVar

import numpy as np

from playground.core.arrays import Floats
from playground.core.marks import Detail, Note, View
from playground.core.messages import tr, tr_later
from playground.core.text import listed_numbers, number, subscript, superscript
from playground.models.diagram import Diagram
from playground.models.display import Explanation, ModelDisplay
from playground.models.network.diagram import CANVAS_STYLES, network_diagram
from playground.models.network.fit import ClassesFit, CurveFit, NetworkFit
from playground.models.network.model import Network
from playground.models.posteriors import PosteriorDisplay

AFit = TypeVar("AFit", bound=NetworkFit)

_MOST_LISTED = 200  # weights
_DIGITS = 6
_BENDS = {
    "tanh": r"\tanh a",
    "relu": r"\max(0, a)",
    "sigmoid": r"1 / (1 + e^{-a})",
    "linear": "a",
}


def _term(weight: float, name: str = "") -> str:
    return f" {'−' if weight < 0 else '+'} {number(abs(weight), _DIGITS)} {name}".rstrip()


class NetworkDisplay(ModelDisplay[Network, AFit]):
    diagram_title = tr_later("The network")
    output_formulas: ClassVar[tuple[str, str]]  # of the prediction, and of a point's loss

    @classmethod
    def formulas(cls, model: Network) -> list[str]:
        prediction, loss = cls.output_formulas
        return [
            r"z^{k} = h(W^{k} z^{k-1} + b^{k})",
            prediction,
            rf"h(a) = {_BENDS[model.activation]}",
            rf"N E = {loss} + \frac{{\lambda}}{{2}} \|W\|^2",
        ]

    def caption(self) -> str:
        epoch, loss = self.fit.epoch, number(self.fit.losses[self.fit.epoch], 4)
        if epoch == 0:
            return tr("Start: the weights are random. The loss E is {loss}.", loss=loss)
        return tr("After epoch {epoch:,}, the loss E is {loss}.", epoch=epoch, loss=loss)

    def diagram(self, view: View | None) -> Diagram:
        return network_diagram(self.fit, self.model.activation, self.problem, view)

    def summary(self) -> dict[str, Any]:
        fit = self.fit
        return {
            "objective": fit.losses[fit.epoch],
            "input_origins": fit.scaler.mean,
            "input_units": fit.scaler.spread,
            "layer_weights": [weights.tolist() for weights, _ in fit.layers],
            "layer_biases": [biases[:, 0].tolist() for _, biases in fit.layers],
        }

    def details(self) -> list[Detail]:
        count = sum(weights.size + biases.size for weights, biases in self.fit.layers)
        if count > _MOST_LISTED:
            return [Note(tr("There are {count:,} weights: too many to list.", count=count))]
        note = tr("It has {count:,} weights and biases. Raised numbers count layers.", count=count)
        return [*map(Note, [note, *self._equations()])]

    def _equations(self) -> list[str]:
        """One for each unit, from the inputs to the outputs."""
        fit, lines = self.fit, []
        assert fit.scaler.mean is not None and fit.scaler.spread is not None
        names = [f"z{superscript(0)}{subscript(j + 1)}" for j in range(len(fit.scaler.mean))]
        inputs = zip(
            names, self.problem.input_names, fit.scaler.mean, fit.scaler.spread, strict=True
        )
        for z, x, origin, unit in inputs:
            sign = "+" if origin < 0 else "−"
            lines.append(
                f"{z} = ({x} {sign} {_origin(abs(origin), unit)}) / {number(unit, _DIGITS)}"
            )
        for k, (weights, biases) in enumerate(fit.layers, start=1):
            sums = [
                number(bias, _DIGITS) + "".join(map(_term, row, names))
                for row, (bias,) in zip(weights.tolist(), biases.tolist(), strict=True)
            ]
            hidden = k < len(fit.layers)
            symbol = f"z{superscript(k)}" if hidden else "a"
            names = [f"{symbol}{subscript(j + 1)}" for j in range(len(sums))]
            for name, total in zip(names, sums, strict=True):
                lines.append(f"{name} = h({total})" if hidden else f"{name} = {total}")
        return lines


def _origin(value: float, unit: float) -> str:
    """It must be right to a small share of the unit, however far it is from 0."""
    remoteness = max(abs(value) / unit, 1) if unit else 1
    return number(value, min(_DIGITS + int(np.log10(remoteness)), 17))


class ClassesDisplay(NetworkDisplay[ClassesFit], PosteriorDisplay[Network, ClassesFit]):
    styles: ClassVar = {**PosteriorDisplay.styles, **CANVAS_STYLES}
    output_formulas = r"p(c \mid x) \propto \exp a_c", r"-\sum_n \ln p(y_n \mid x_n)"

    def summary(self) -> dict[str, Any]:
        return {**super().summary(), "trained_classes": self.names}

    def _equations(self) -> list[str]:
        each = (f"p(“{name}”) ∝ exp a{subscript(c + 1)}" for c, name in enumerate(self.names))
        return [*super()._equations(), listed_numbers(each)]

    def reasons(self, point: Floats, a: Floats, percents: list[str]) -> str:
        order = np.argsort(-a, kind="stable")
        each = (f"“{self.names[c]}” {number(a[c], 3)} ({percents[c]})" for c in order)
        return f"a: {listed_numbers(each, 4)}"


class CurveDisplay(NetworkDisplay[CurveFit]):
    styles: ClassVar = CANVAS_STYLES
    output_formulas = (
        r"y(x) = \bar{t} + s \, a_1",
        r"\sum_n \frac{(y(x_n) - t_n)^2}{2 s^2}",
    )

    def summary(self) -> dict[str, Any]:
        return {**super().summary(), "target_origin": self.fit.mean, "target_unit": self.fit.spread}

    def _equations(self) -> list[str]:
        mean, spread = self.fit.mean, self.fit.spread
        return [*super()._equations(), f"y = {_origin(mean, spread)}{_term(spread, 'a₁')}"]

    def explain(self, point: Floats) -> Explanation:
        fit = self.fit
        (a,), (y,) = fit.outputs(point[None])[0], fit.predict(point[None])
        mean, spread = number(fit.mean, 4), number(fit.spread, 4)
        return Explanation(f"y = t̄ + s a₁ = {mean} + {spread} × {number(a, 4)} = {number(y, 4)}")
