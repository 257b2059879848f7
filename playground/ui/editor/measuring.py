"""The window's present value of each measure, for goals and figures to choose from."""

import math
from collections.abc import Iterator

from PySide6.QtCore import QObject, Signal

from playground.core.progress import checkpoint
from playground.engine.evaluate import Report, evaluate
from playground.engine.experiment import Experiment
from playground.engine.measures import MEASURES, is_measure, measure_named
from playground.ui.state.store import Store
from playground.ui.workers.studies import StudyRunner
from playground.ui.workers.worker import Gate


def _names(experiment: Experiment) -> list[str]:
    owners = filter(None, [experiment.model, experiment.data.recipe])
    settings = [path for each in owners for path in each.numbers() if path != "seed"]
    return list(dict.fromkeys([*MEASURES, *filter(is_measure, settings)]))


def _values(report: Report) -> Iterator[dict[str, float]]:
    values: dict[str, float] = {}
    for name in _names(report.experiment):
        checkpoint()
        values = values | {name: measure_named(name).value(report)}
        yield values


class Measures(QObject):
    updated = Signal()

    def __init__(self, store: Store, gate: Gate) -> None:
        super().__init__()
        self._store, self.runner = store, StudyRunner(gate)
        self.solution_runner = StudyRunner(gate)
        self._solution: Experiment | None = None
        self._on = False
        store.reported.connect(self._ask)
        store.gesture_ended.connect(self._ask)
        self.runner.updated.connect(self.updated)

    def follow(self, on: bool) -> None:
        self._on = on
        self._ask()

    def value(self, name: str) -> float:
        return (self.runner.answer or {}).get(name, math.nan)

    def follow_solution(self, solution: Experiment | None) -> None:
        self._solution = solution
        self.solution_runner.expect(solution, solution)
        if solution is not None:
            self.solution_runner.ask(lambda: _values(evaluate(solution)))

    def of_solution(self, name: str) -> float:
        if self._solution == self._store.experiment:
            return self.value(name)
        return (self.solution_runner.answer or {}).get(name, math.nan)

    def text(self, name: str) -> str:
        """Empty where the value is not known."""
        value = self.value(name)
        return "" if math.isnan(value) else measure_named(name).text(value, self._store.experiment)

    def offered(self) -> dict[str, str]:
        """The labels of those that apply, or have yet to be tried, by name."""
        now, tried = self._store.experiment, self.runner.answer or {}
        names = (name for name in _names(now) if not math.isnan(tried.get(name, 0)))
        return {name: measure_named(name).label(now) for name in names}

    def _ask(self) -> None:
        report = self._store.report
        if not self._on or report is None:
            self.runner.expect(None, None)
        elif not report.draft and not self._store.in_gesture:
            now = report.experiment
            self.runner.expect((now.origin, type(now.model)), (now.fit_key(), now.guess))
            self.runner.ask(lambda: _values(report))
