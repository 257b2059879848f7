"""From an experiment to its report."""

from dataclasses import dataclass, field, replace

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.data.names import shown_columns
from playground.core.errors import NeedsPoints, PlaygroundError, TooManyPoints
from playground.core.marks import Detail, Formula, Note, Table
from playground.core.messages import tr
from playground.core.task import Task
from playground.core.text import number
from playground.core.variables import meanings
from playground.engine import edits
from playground.engine.experiment import Experiment
from playground.engine.notices import Notice, fewer_points, hints, input_warnings, lost_truth
from playground.engine.training import FitAtStep, Split, TrainingRun, error_of, learn, learn_quickly
from playground.engine.validation.sampling import sample_notes, scored
from playground.kernels import view_legend
from playground.models import Problem, display_of
from playground.plugins import MissingModel, source_of

_MOST_INPUTS_LISTED = 12


@dataclass(frozen=True, eq=False)
class Score:
    """How a fit does on some rows."""

    rows: Ints
    predictions: Array
    losses: Floats
    error: float
    sampled_from: int = 0  # if the rows are only a sample, of how many


@dataclass(frozen=True, eq=False)
class Report:
    """Everything here comes from one fit of one experiment. Without a fit, a notice says why."""

    experiment: Experiment
    split: Split
    trained: FitAtStep | None = None
    scores: dict[str, Score] = field(default_factory=dict)  # for each part of the split with rows
    details: tuple[Detail, ...] = ()
    notices: tuple[Notice, ...] = ()
    cancelled: bool = False
    timed_out: bool = False  # the same fit is not tried again
    brief: bool = False  # whether its details have been left for later

    @property
    def draft(self) -> bool:
        return self.trained is not None and self.trained.learned.draft

    @property
    def plugin_failure(self) -> Notice | None:
        """Why there is no fit, if a plug-in is missing, faulty or never returned."""
        model = self.experiment.model
        outside = self.timed_out or isinstance(model, MissingModel) or source_of(type(model))
        errors = (notice for notice in self.notices if notice.kind == "error")
        return next(errors, None) if outside and self.trained is None else None

    @property
    def warnings(self) -> list[str]:
        """For those who have no window: its warnings, and the hints that explain a figure."""
        warned = [notice for notice in self.notices if notice.kind == "warning"]
        texts = [notice.text for notice in warned] + input_warnings(self.experiment)
        if lost := lost_truth(self.experiment):
            texts.append(lost.text)
        for name, score in self.scores.items():
            texts += sample_notes(name, len(score.rows), score.sampled_from or len(score.rows))
        return texts

    def error(self, name: str) -> float | None:
        return self.scores[name].error if name in self.scores else None

    def require(self) -> FitAtStep:
        """The fit, for callers that cannot go on without one."""
        if self.trained is None:
            raise PlaygroundError(self.notices[0].text)
        return self.trained


def unfitted(experiment: Experiment, notice: Notice) -> Report:
    return Report(experiment, Split.of(experiment), None, {}, _formulas(experiment), (notice,))


def evaluate(
    experiment: Experiment,
    earlier: Report | None = None,
    hurried: bool = False,
    brief: bool = False,
) -> Report:
    """An `earlier` report only saves time. Unless `hurried`, the result is the same without it."""
    if earlier is not None and earlier.draft and not (hurried and experiment.step is None):
        earlier = None
    known = earlier if earlier and earlier.trained else None
    if known and known.experiment.fit_key() != experiment.fit_key():
        known = None
    if known and known.experiment is not experiment:
        known = replace(known, experiment=experiment)
    split = known.split if known else Split.of(experiment)
    try:
        with np.errstate(all="ignore"):
            report = known or _fitted(experiment, split, earlier, hurried)
            return _detailed(report) if report.brief and not brief else report
    except NeedsPoints as lack:
        if len(split.validation):
            return unfitted(
                experiment, Notice("hint", tr("With validation points held out: {why}", why=lack))
            )
        if experiment.data.objects is not None:
            return unfitted(experiment, Notice("hint", str(lack)))
        return unfitted(
            experiment, Notice("hint", str(lack), tr("Load an example"), edits.load_example)
        )
    except TooManyPoints as refusal:
        return unfitted(experiment, fewer_points(experiment, refusal))
    except PlaygroundError as refusal:
        return unfitted(experiment, Notice("error", str(refusal)))


def _fitted(experiment: Experiment, split: Split, earlier: Report | None, hurried: bool) -> Report:
    learned = _reusable(earlier, experiment)
    if learned is None and hurried and earlier is not None and earlier.trained:
        learned = learn_quickly(experiment, split.train, earlier.trained)
    learned = learned or learn(experiment, split.train)
    return _scored(experiment, split, learned.at(experiment.step, experiment.threshold))


def _reusable(earlier: Report | None, experiment: Experiment) -> TrainingRun | None:
    if earlier is None or earlier.trained is None:
        return None
    same = earlier.experiment.training_key() == experiment.training_key()
    return earlier.trained.learned if same else None


def report_of(experiment: Experiment, split: Split, trained: FitAtStep) -> Report:
    return _detailed(_scored(experiment, split, trained))


def _scored(experiment: Experiment, split: Split, trained: FitAtStep) -> Report:
    scores = {}
    for name, every in vars(split).items():
        if len(every):
            rows = every if name == "test" else scored(experiment, every)
            predictions, each = trained.outcome(rows)
            error, total = error_of(experiment.task, each), len(every)
            scores[name] = Score(rows, predictions, each, error, total if len(rows) < total else 0)
    if not np.isfinite(scores["train"].error):
        raise PlaygroundError(tr("The fit overflows on these numbers. Try a simpler model."))
    notices = [Notice("warning", text) for text in trained.fit.warnings]
    if "test" in scores and not np.isfinite(scores["test"].error):
        test = experiment.data.targets(experiment.task)[split.test]
        if experiment.task is Task.RANKING and np.ptp(test) == 0:
            notices.append(Notice("hint", tr("A test error needs test points of two grades.")))
        else:
            notices.append(Notice("warning", tr("The test error is too large to compute.")))
    notices += hints(experiment)
    return Report(experiment, split, trained, scores, notices=tuple(notices), brief=True)


def _detailed(report: Report) -> Report:
    experiment, trained = report.experiment, report.require()
    formulas = _formulas(experiment)
    ahead = len(formulas) if len(formulas) <= 3 else 2  # many would push the figures out of sight
    units = map(
        Note, meanings(shown_columns(experiment.data, experiment.data.axes))[:_MOST_INPUTS_LISTED]
    )
    details = (*formulas[:ahead], *units, *trained.display.details(), *formulas[ahead:])
    details += tuple(map(Note, view_legend(experiment.model.used_kernel)))
    details += _standardising(trained.display.problem)
    return replace(report, details=details, brief=False)


def _standardising(problem: Problem) -> tuple[Detail, ...]:
    """What it takes to get from the data's own numbers to those that the model sees."""
    mean, spread = problem.scaler.mean, problem.scaler.spread
    if mean is None or spread is None:
        return ()
    note = Note(tr("The model sees standardised inputs: (x − mean) / spread."))
    if len(mean) > _MOST_INPUTS_LISTED:
        return (note,)
    rows = zip(problem.input_names, mean, spread, strict=True)
    header = tr("Input"), tr("Mean"), tr("Spread")
    return note, Table(header, tuple((name, number(m, 10), number(s, 8)) for name, m, s in rows))


def _formulas(experiment: Experiment) -> tuple[Detail, ...]:
    return tuple(map(Formula, display_of(experiment.model).formulas(experiment.model)))
