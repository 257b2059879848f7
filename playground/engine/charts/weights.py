"""The weights side by side, for several values of a hyperparameter."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from playground.core.marks import Table
from playground.core.messages import tr, tr_later
from playground.core.text import local, number
from playground.engine import edits
from playground.engine.charts import parts
from playground.engine.charts.base import Plot
from playground.engine.evaluate import Report, evaluate
from playground.engine.experiment import Experiment
from playground.engine.headlines import ERROR_NAMES, NO_FIGURE, headlines
from playground.engine.validation.sweep import slider_of
from playground.models import Weighted


@dataclass(frozen=True, eq=False)
class WeightColumns:
    name: str
    reports: dict[str, Report]  # by the value, as it is shown
    current: str


class WeightTable(parts.OverOneKnob[WeightColumns]):
    name = "weights"
    title = tr_later("Weight table")

    def applies(self, experiment: Experiment) -> bool:
        return experiment.model.offers(Weighted) and super().applies(experiment)

    def question(self, experiment: Experiment) -> Experiment:
        question = super().question(experiment)
        display = replace(question.display, hide_test=experiment.display.hide_test)
        return replace(question, model=experiment.model, display=display)

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[WeightColumns]:
        path = self.path(question)
        slider, current = slider_of(question, path), question.model.numbers()[path][1]

        def heading(value: float) -> str:
            return (
                number(slider.position(value), 4)
                if slider.scale == "ln" and value
                else slider.show(value)
            )

        others = [v for v in slider.landmarks or slider.stops(3) if heading(v) != heading(current)]
        values = sorted([*others, current])
        reports = {
            heading(value): evaluate(edits.set_knob(question, path, value)) for value in values
        }
        reports[heading(current)].require()
        yield WeightColumns(parts.name_of(slider), reports, heading(current))

    def plot(self, answer: WeightColumns, experiment: Experiment) -> Plot:
        reports = answer.reports.values()
        weights = [
            r.trained.fit.named_weights()
            if r.trained and isinstance(r.trained.fit, Weighted)
            else {}
            for r in reports
        ]
        names = list(dict.fromkeys(name for column in weights for name in column))
        smallest = min(max(map(abs, column.values())) for column in weights if column)
        rows = [
            (name, *(_text(column.get(name), smallest) for column in weights)) for name in names
        ]
        for role in ("train", "test"):
            values = [headlines(report)[role].value for report in reports]
            if set(values) != {NO_FIGURE}:
                rows.append((tr(ERROR_NAMES[role]), *values))
        current = 1 + list(answer.reports).index(answer.current)
        table = Table((answer.name, *answer.reports), tuple(rows), emphasis=current)
        columns = {
            f"{answer.name} = {value}": [column.get(name) for name in names]
            for value, column in zip(answer.reports, weights, strict=True)
        }
        note = tr("The bold column follows the slider. The last rows are the errors.")
        return Plot(None, note, details=(table,), columns={"weight": names, **columns})


def _text(weight: float | None, size: float) -> str:
    """Two decimals, as in the textbook, where weights of this size make that sensible."""
    if weight is None:
        return ""
    return (
        local(f"{weight:.2f}").replace("-", "−")
        if size >= 0.02 and abs(weight) < 1e9
        else number(weight, 3)
    )
