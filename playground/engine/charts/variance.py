"""How much of the variance each principal component explains."""

from collections.abc import Iterator

import numpy as np

from playground.core.arrays import Floats
from playground.core.marks import Axis, Curve, Figure, Key, segments
from playground.core.messages import tr, tr_later, trn
from playground.core.text import percent
from playground.engine import edits
from playground.engine.charts import parts
from playground.engine.charts.base import Chart, Plot
from playground.engine.evaluate import Report, evaluate
from playground.engine.experiment import Experiment
from playground.models import Projection

_MOST = 50


class VarianceChart(Chart[Floats]):
    name = "variance"
    title = tr_later("Explained variance")

    def applies(self, experiment: Experiment) -> bool:
        return experiment.model.offers(Projection)

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[Floats]:
        fit = evaluate(question, report).require().fit
        assert isinstance(fit, Projection)
        yield fit.spectrum

    def plot(self, answer: Floats, experiment: Experiment) -> Plot:
        path = _components(experiment)
        wanted = experiment.model.numbers()[path][1] if path else len(answer)
        kept = int(wanted) if 1 <= wanted < len(answer) else len(answer)
        shares = 100 * answer[: max(_MOST, kept)]
        at, up = np.arange(1.0, len(shares) + 1), Axis(tr("variance (%)"), 0, 105)
        bars = segments(np.column_stack([at, 0 * at]), np.column_stack([at, shares]))
        marks = (
            Curve("bar", bars, weight=min(6, 28 / max(len(shares), 1))),
            *parts.marker(kept, up),
            *parts.series("total", at, shares.cumsum()),
        )
        keys = Key(tr("Each"), "bar", line=True), Key(tr("Running total"), "total", line=True)
        figure = Figure(Axis(tr("component"), 0.4, len(shares) + 0.6, whole=True), up, marks, keys)
        note = trn(
            "With {count} component, {share} is explained.",
            "With {count} components, {share} is explained.",
            kept,
            share=percent(answer[:kept].sum()),
        )
        columns = {"component": np.arange(1, len(answer) + 1), "explained_variance_ratio": answer}
        return Plot(figure, note, columns=columns)

    def pick(self, experiment: Experiment, answer: Floats, x: float, y: float) -> Experiment:
        path, count = _components(experiment), max(1, min(round(x), len(answer)))
        return edits.set_knob(experiment, path, count) if path else experiment


def _components(experiment: Experiment) -> str | None:
    """The setting that counts them, if there is one."""
    counts = (path for path, (slider, _) in experiment.model.numbers().items() if slider.whole)
    return next((path for path in counts if path.endswith("components")), None)
