"""What approximate search saves, and what it costs: measured time against error and neighbours."""

import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.marks import Axis, Curve, Dots, Figure, Key, Label, Mark, Note
from playground.core.messages import tr, tr_later
from playground.core.progress import part
from playground.core.styles import DotStyle, LineStyle, MarkStyle
from playground.core.text import number, percent
from playground.engine import edits
from playground.engine.charts import parts
from playground.engine.charts.base import Action, Chart, Place, Plot
from playground.engine.evaluate import Report
from playground.engine.experiment import Display, Experiment, Validation
from playground.engine.training import Split, learn
from playground.engine.validation.cross_validation import Folding
from playground.engine.validation.sampling import sample_of
from playground.models.knn.algorithm import count_votes, neighbours, winner
from playground.models.knn.approximate import ApproximateFit
from playground.models.knn.fit import KNNFit
from playground.models.knn.model import KNN

_EFFORTS = 1, 2, 4, 8, 12, 20, 32
_MOST_QUERIES = 10_000
_MOST_FOLDS = 20
_LEAST_SECONDS = 0.03  # a quick search is repeated for this long
_TICK = 1 / 64 if sys.platform == "win32" else 0.0  # seconds, of a thread's own clock
_ERRORS = {"test": tr_later("Test error"), "validation": tr_later("Validation error")}
_METHOD = tr_later(
    "k-means deals the training points into cells, and a query searches only the nearest cells. "
    "The effort is how many. Fewer are quicker, but may miss a true neighbour."
)
_STYLES = {
    "found": MarkStyle(line=LineStyle("accent", 2.2), dots=DotStyle("accent", 6, shape="circle")),
    "exact": MarkStyle(line=LineStyle("ink", 1.2, 0.8, dashes=(4, 3))),
    "now": MarkStyle(dots=DotStyle("ink", 13, filled=False, shape="circle", width=1.6)),
}


@dataclass(frozen=True)
class Trial:
    effort: int  # 0 for exact search
    microseconds: float  # of processor time, for each query
    error: float
    found: float  # the share of the true neighbours


@dataclass(frozen=True, eq=False)
class Trials:
    role: str  # of the queries: "test" or "validation"
    note: str
    exact: Trial
    approximate: tuple[Trial, ...]

    @property
    def every(self) -> tuple[Trial, ...]:
        return *self.approximate, self.exact

    def at(self, effort: int) -> Trial:
        """The trial whose effort is nearest."""
        if effort == 0:
            return self.exact
        return min(self.approximate, key=lambda trial: abs(trial.effort - effort))


def _splits(experiment: Experiment) -> tuple[str, list[tuple[Ints, Ints]], str]:
    """The queries' role, the rows to search and those to ask, and how they differ from usual."""
    if experiment.has_test_points and not experiment.display.hide_test:
        split, note = Split.of(experiment), ""
        asked = sample_of(experiment.data, split.test, _MOST_QUERIES)
        if len(asked) < len(split.test):
            note = tr("From {count:,} of the test points.", count=len(asked))
        return "test", [(split.pool, asked)], note
    folding, note = Folding.of(experiment), ""
    if folding.count > _MOST_FOLDS:
        folding = Folding.of(replace(experiment, validation=Validation()))
        note = tr("Validation here is {method}.", method=folding.judge.label)
    return "validation", [(train, held) for train, held in folding if len(held)], note


def _timed(fit: KNNFit, queries: Floats, least: float) -> tuple[Ints, float]:
    """The neighbours, and the seconds that they take once the index is made."""
    neighbours(queries[:1], fit.searcher, fit.k)
    # The thread's own clock stands still while this work gives way to other work.
    # It is right only to within a tick, and there the wall clock decides.
    started, began, runs = time.thread_time(), time.perf_counter(), 0
    while True:
        rows, runs = neighbours(queries, fit.searcher, fit.k), runs + 1
        own, wall = time.thread_time() - started, time.perf_counter() - began
        if (spent := min(max(wall, own - _TICK), own + _TICK)) >= least:
            return rows, spent / runs


def _effort_of(experiment: Experiment) -> int:
    model = experiment.model
    return model.effort if isinstance(model, KNN) and model.applies("effort") else 0


class EffortChart(Chart[Trials]):
    name = "effort"
    title = tr_later("Approximate search")

    def applies(self, experiment: Experiment) -> bool:
        return isinstance(experiment.model, KNN) and experiment.model.applies("search")

    def question(self, experiment: Experiment) -> Experiment:
        model = experiment.model.set("search", "approximate").set("effort", 1)
        display = Display(hide_test=experiment.display.hide_test)
        return replace(super().question(experiment), model=model, display=display)

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[Trials]:
        role, splits, note = _splits(question)
        sums: dict[int, Floats] = {}
        for index, (train, held) in enumerate(splits):
            with part(index, len(splits)):
                trained = learn(question, train).at(None)
            fit, data = trained.fit, question.data
            assert isinstance(fit, ApproximateFit)
            queries = fit.mapped(trained.scaler.apply(data.inputs(question.task)[held]))
            if index == 0:
                efforts = [0, *sorted({min(e, len(fit.searcher.cells)) for e in _EFFORTS})]
            for step, effort in enumerate(efforts):
                with part(index, len(splits)), part(step, len(efforts)):
                    searching = replace(fit, effort=effort) if effort else fit.exact
                    rows, seconds = _timed(searching, queries, _LEAST_SECONDS / len(splits))
                if effort == 0:
                    true = rows
                voters = fit.labels[fit.stand_ins[rows]]
                classes = fit.classes[winner(voters, count_votes(voters, len(fit.classes)))]
                mistakes = np.count_nonzero(classes != data.targets(question.task)[held])
                found = np.count_nonzero(np.diff(np.sort(np.hstack([rows, true]))) == 0) / fit.k
                totals = np.array([len(held), 1e6 * seconds, mistakes, found])
                sums[effort] = sums.get(effort, 0) + totals
                exact, *others = (Trial(e, *(s[1:] / s[0]).tolist()) for e, s in sums.items())
                if others:
                    yield Trials(role, note, exact, tuple(others))

    def plot(self, answer: Trials, experiment: Experiment) -> Plot:
        if answer.role == "test" and experiment.display.hide_test:
            return Plot()  # the answer from validation points is on its way
        role, now = answer.role, answer.at(_effort_of(experiment))
        across, up, right = _axes(answer)
        errors, found = _places(answer)
        x = answer.exact.microseconds
        marks: list[Mark] = [
            Curve("exact", np.array([[x, up.low], [x, up.high]])),
            *parts.series(role, *errors[:-1].T),
            Curve("found", found[:-1]),
            Dots("found", found),
            Dots(f"{role}-point", errors[-1:]),
        ]
        if now.effort == _effort_of(experiment):
            at = answer.every.index(now)
            marks.append(Dots("now", np.array([errors[at], found[at]])))
        marks += _labels(answer, found, across, up)
        keys = (
            Key(tr(_ERRORS[role]), role, line=True),
            Key(tr("Neighbours found"), "found", line=True),
            Key(tr("Exact search"), "exact", line=True),
        )
        figure = Figure(across, up, tuple(marks), keys, right=right, styles=_STYLES)
        columns = {
            "effort": [trial.effort or "exact" for trial in answer.every],
            "microseconds_per_query": errors[:, 0],
            f"{role}_error": [trial.error for trial in answer.every],
            "neighbours_found": [trial.found for trial in answer.every],
        }
        note = f"{_finding(answer, now)} {answer.note}".strip()
        back = Action(tr("Use exact search"), _exactly if _effort_of(experiment) else None)
        if experiment.display.stage == "chart":  # a page of details would take the plot's room
            hint = tr("Click to set the effort.")
            return Plot(figure, f"{note} {tr(_METHOD)}", (back,), (), columns, hint)
        hint = tr("Click to set the effort: how many cells of points it searches.")
        return Plot(figure, note, (back,), (Note(tr(_METHOD)),), columns, hint)

    def pointing(
        self, answer: Trials, ids: tuple[int, ...], place: Place | None = None
    ) -> tuple[list[Mark], str]:
        if place is None:
            return [], ""
        at = _nearest(answer, *place)
        both = np.array([places[at] for places in _places(answer)])
        return [Dots("probe", both)], _finding(answer, answer.every[at])

    def pick(self, experiment: Experiment, answer: Trials, x: float, y: float) -> Experiment:
        if effort := answer.every[_nearest(answer, x, y)].effort:
            return edits.with_settings(experiment, {"search": "approximate", "effort": effort})
        return _exactly(experiment)


def _exactly(experiment: Experiment) -> Experiment:
    return edits.set_knob(experiment, "search", "exact")


def _axes(answer: Trials) -> tuple[Axis, Axis, Axis]:
    """Time, error, and the neighbours found. The two curves end at different heights."""
    times = [trial.microseconds for trial in answer.every]
    top = 160 * max(trial.error for trial in answer.every) or 1.0
    least = min(90.0, *(100 * trial.found for trial in answer.every))
    return (
        parts.spanning(tr("µs per query"), min(times) / 1.1, max(times) * 1.1, log=True),
        Axis(tr("error (%)"), -0.02 * top, top),
        Axis(
            tr("true neighbours found (%)"), least - 0.3 * (100 - least), 100 + 0.16 * (100 - least)
        ),
    )


def _places(answer: Trials) -> tuple[Floats, Floats]:
    """Where each trial's error and its share found are drawn, both on the left axis."""
    _, up, right = _axes(answer)
    times, errors, found = np.array([(t.microseconds, t.error, t.found) for t in answer.every]).T
    heights = parts.along(up, (100 * found - right.low) / (right.high - right.low))
    return np.column_stack([times, 100 * errors]), np.column_stack([times, heights])


def _shares(xy: Floats, across: Axis, up: Axis) -> Floats:
    """Places as shares of the plot's width and height."""
    along = np.log(np.maximum(xy[:, 0], across.low) / across.low) / np.log(across.high / across.low)
    return np.column_stack([along, (xy[:, 1] - up.low) / (up.high - up.low)])


def _nearest(answer: Trials, x: float, y: float) -> int:
    """The trial with the nearest dot. Measured times need not rise with the effort."""
    dots = _shares(np.vstack([*_places(answer), [x, y]]), *_axes(answer)[:2])
    return int(np.hypot(*(dots[:-1] - dots[-1]).T).argmin()) % len(answer.every)


def _labels(answer: Trials, found: Floats, across: Axis, up: Axis) -> Iterator[Label]:
    """Each effort over its dot, where there is room. The first says what they are."""
    shares, taken = _shares(found, across, up), np.empty((0, 2))
    for at, trial in enumerate(answer.approximate):
        if (np.abs(taken - shares[at]) > (0.2, 0.07)).any(axis=1).all():
            taken = np.vstack([taken, shares[at]])
            if at == 0:
                anchor = -0.15 if shares[at, 0] < 0.5 else 1.15, 0.2
                yield Label("result", found[at], tr("effort {count}", count=trial.effort), anchor)
            else:
                yield Label("result", found[at], str(trial.effort), (0.9, 1.5))


def _finding(answer: Trials, trial: Trial) -> str:
    figures = {"time": number(trial.microseconds, 2), "error": percent(trial.error)}
    if trial.effort == 0:
        return tr("Exact search takes {time} µs a query, with {error} error.", **figures)
    return tr(
        "Effort {effort} finds {found} of the neighbours in {ratio}× the exact search's time, "
        "with {error} error.",
        effort=trial.effort,
        found=percent(trial.found),
        ratio=number(trial.microseconds / answer.exact.microseconds, 2),
        error=figures["error"],
    )


CHARTS: tuple[Chart[Any], ...] = (EffortChart(),)
