"""The training error at every pair of two weights, with the optimum and the user's place."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Floats, grid_nodes
from playground.core.errors import NeedsPoints
from playground.core.marks import Axis, Box, Curve, Dots, Field, Figure, Key, Mark, View
from playground.core.messages import tr, tr_later
from playground.core.styles import DotStyle, FieldStyle, LineStyle, MarkStyle
from playground.core.task import Task
from playground.core.text import number
from playground.engine.charts.base import Chart, Plot
from playground.engine.evaluate import Report, evaluate
from playground.engine.experiment import Experiment
from playground.engine.guess.edits import SURFACE, set_weights
from playground.engine.guess.judging import basis_at
from playground.engine.guess.rules import active_guess, weight_count
from playground.engine.headlines import error_text
from playground.models import LinearFit, LinearInWeights
from playground.numerics.contours import level_lines

_CELLS, _CONTOURS = 72, 9
# The chart holds all weights whose mean squared error is within so many variances of the least.
_REACH = 4
_STYLES = {
    "surface": MarkStyle(field=FieldStyle((("warning", 0.0), ("warning", 0.6)), smooth=True)),
    "contour": MarkStyle(line=LineStyle("ink", 1.0, 0.3)),
    "guess": MarkStyle(dots=DotStyle("paper", 13, shape="circle", edge="ink", width=2.4)),
    "optimum": MarkStyle(dots=DotStyle("accent", 14, shape="star", edge="accent")),
}


@dataclass(frozen=True, eq=False)
class Surface:
    """Mean squared error = least + ‖R (w − optimum)‖², where RᵀR = ΦᵀΦ / N."""

    optimum: Floats
    least: float
    root: Floats  # R
    box: Box
    fitted: Floats  # the model's weights, which a penalty draws away from the optimum

    def errors(self, weights: Floats) -> Floats:
        """E_RMS for each row of weights."""
        excess = np.square((weights - self.optimum) @ self.root.T).sum(axis=1)
        return np.sqrt(self.least + excess)

    def within(self, weights: Floats) -> Floats:
        return weights.clip(self.box[::2], self.box[1::2])


class SurfaceChart(Chart[Surface]):
    name = SURFACE
    title = tr_later("Error surface")

    def applies(self, experiment: Experiment) -> bool:
        return weight_count(experiment) == 2

    def question(self, experiment: Experiment) -> Experiment:
        """With the guess, so that the chart is drawn again when that moves."""
        return replace(experiment.fit_key(), guess=experiment.guess)

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[Surface]:
        report = evaluate(question, report)
        trained = report.require()
        assert isinstance(trained.fit, LinearFit)
        x, t = question.data.points[report.split.train].T
        phi = basis_at(trained, x)
        optimum, _, rank, _ = np.linalg.lstsq(phi, t, rcond=1e-10)
        if rank < 2:
            raise NeedsPoints(tr("These points do not decide both weights. Add one at another x."))
        root = np.asarray(np.linalg.qr(phi / np.sqrt(len(t)), mode="r"))
        spread = max(t.std(), 1e-6 * np.abs(t).max()) or 1.0
        reach = np.sqrt(_REACH) * spread * np.linalg.norm(np.linalg.inv(root), axis=1)
        (left, bottom), (right, top) = (optimum - reach).tolist(), (optimum + reach).tolist()
        least = float(np.square(phi @ optimum - t).mean())
        yield Surface(optimum, least, root, (left, right, bottom, top), trained.fit.weights)

    def plot(self, answer: Surface, experiment: Experiment) -> Plot:
        grid = View(answer.box, _CELLS, _CELLS)
        nodes = grid_nodes(grid.xs, grid.ys)
        errors = answer.errors(nodes).reshape(_CELLS, _CELLS)
        low, high = answer.least**0.5, float(errors.max())
        levels = low + (high - low) * np.linspace(0, 1, _CONTOURS + 2)[1:-1] ** 2
        marks: list[Mark] = [
            Field("surface", (errors - low) / (high - low), answer.box),
            Curve("contour", level_lines(grid.xs, grid.ys, errors, levels)),
            Dots("optimum", answer.optimum[None]),
        ]
        keys = [Key(tr("Least error"), "optimum")]
        if isinstance(experiment.model, LinearInWeights) and experiment.model.penalised:
            marks.append(Dots("probe", answer.within(answer.fitted)[None]))
            keys.append(Key(tr("With λ"), "probe"))
        w0, w1 = (number(weight, 3) for weight in answer.optimum)
        least = error_text(Task.REGRESSION, low if low > 1e-12 * high else 0.0)
        note = tr("Least: {error}, at w₀ = {w0}, w₁ = {w1}.", error=least, w0=w0, w1=w1)
        hint = tr("Drag to set the weights.")
        guess = active_guess(experiment)
        if guess is not None and guess.kind == "weights":
            place = answer.within(np.array(guess.weights))
            marks.append(Dots("guess", place[None]))
            on_chart = tuple(place.tolist()) == guess.weights
            keys.append(Key(tr("You") if on_chart else tr("You, beyond the edge"), "guess"))
        figure = Figure(
            Axis("w₀", *answer.box[:2]),
            Axis("w₁", *answer.box[2:]),
            tuple(marks),
            tuple(keys),
            right=Axis(tr("training RMS"), low, high),
            styles=_STYLES,
            colour_bar="surface",
        )
        columns = {"w0": nodes[:, 0], "w1": nodes[:, 1], "train_error": errors.ravel()}
        return Plot(figure, note, columns=columns, hint=hint)

    def pick(self, experiment: Experiment, answer: Surface, x: float, y: float) -> Experiment:
        return set_weights(experiment, answer.within(np.array([x, y])))
