"""Where a clicker stops in a run, in the folds, or in a chart that goes in steps."""

from dataclasses import dataclass, replace

import numpy as np

from playground.engine import edits
from playground.engine.charts import chart_of
from playground.engine.evaluate import Report, evaluate
from playground.engine.experiment import Experiment
from playground.engine.scene.timeline import Timeline, has_timeline
from playground.lessons.lesson import Step

_MOST_CLICKS = 24  # a longer run is taken in strides
_STRIDES = 8

Place = int | None  # None: the end


@dataclass(frozen=True)
class Track:
    """What is stepped through: "step", "fold" or "chart_step"."""

    kind: str
    first: int

    @classmethod
    def of(cls, step: Step, opening: Experiment) -> "Track | None":
        """The one that a lesson's step opens paused in."""
        if step.picture or step.challenge:
            return None
        if opening.fold == 0:
            return cls("fold", 0)
        if opening.step == 0 and has_timeline(opening):
            return cls("step", 0)
        display, controls = opening.display, step.offered(revealed=True)
        if display.chart_step is not None and (controls is None or "chart" in controls):
            return cls("chart_step", display.chart_step)
        return None

    def place(self, experiment: Experiment) -> Place:
        return getattr(experiment.display if self.kind == "chart_step" else experiment, self.kind)

    def moved(self, experiment: Experiment, to: Place) -> Experiment:
        if self.kind == "chart_step":
            return edits.set_display(experiment, chart_step=to)
        return (
            replace(experiment, fold=to) if self.kind == "fold" else edits.set_step(experiment, to)
        )

    def key(self, experiment: Experiment) -> object:
        """While it is equal, the stops are."""
        chart = chart_of(experiment) if self.kind == "chart_step" else None
        first = self.moved(experiment, self.first)
        return self, chart, chart.question(first) if chart else first.training_key()

    def stops(self, experiment: Experiment, report: Report | None) -> list[Place]:
        """From the first to the end. This may fit the model, so it is for a worker."""
        if self.kind == "chart_step":
            places = _chart_places(self.moved(experiment, self.first), report)
        else:
            last = Timeline.of(evaluate(experiment, report)).last
            places = [*range(last), last if self.kind == "fold" else None]
        if len(places) - 1 <= _MOST_CLICKS:
            return places
        # Most is learned early, so the strides lengthen.
        kept = np.unique(np.geomspace(1, len(places) - 1, _STRIDES).round().astype(int))
        return [places[index] for index in (0, *kept)]


def _chart_places(experiment: Experiment, report: Report | None) -> list[Place]:
    chart, places = chart_of(experiment), [experiment.display.chart_step]
    question = chart.question(experiment)
    *_, answer = chart.study(question, None if report is None or report.draft else report)
    while places[-1] is not None:
        actions = chart.plot(answer, experiment).actions
        onward = next((action.edit for action in actions if action.way == 1), None)
        # Pages of examples are no process to walk through: each is a study of its own.
        if onward is None or chart.question(experiment := onward(experiment)) != question:
            break
        places.append(experiment.display.chart_step)
    return places


def beyond(stops: list[Place], now: Place, way: int) -> list[Place]:
    """The stops that lie this way, nearest first."""

    def rank(place: Place) -> float:
        return np.inf if place is None else place

    if way > 0:
        return [stop for stop in stops if rank(stop) > rank(now)]
    return [stop for stop in reversed(stops) if rank(stop) < rank(now)]
