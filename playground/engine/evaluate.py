"""From an experiment to its report."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.errors import NeedsPoints, PlaygroundError
from playground.core.marks import Detail, Formula
from playground.core.text import number, quoted
from playground.engine import edits
from playground.engine.experiment import Experiment
from playground.engine.training import Learned, Split, Trained, error_of, learn, learn_quickly

UNEVEN_SPREADS = 8


@dataclass(frozen=True)
class Notice:
    """Something to tell the user, perhaps with a button that deals with it."""

    kind: Literal["hint", "warning", "error"]
    text: str
    remedy: str = ""
    edit: Callable[[Experiment], Experiment] | None = field(default=None, compare=False)


@dataclass(frozen=True, eq=False)
class Score:
    """How a fit does on some rows."""

    rows: Ints
    predictions: Array
    losses: Floats
    error: float


@dataclass(frozen=True, eq=False)
class Report:
    """Everything here comes from one fit of one experiment. Without a fit, a notice says why."""

    experiment: Experiment
    split: Split
    trained: Trained | None = None
    scores: dict[str, Score] = field(default_factory=dict)  # for each part of the split with rows
    details: tuple[Detail, ...] = ()
    notices: tuple[Notice, ...] = ()
    cancelled: bool = False

    @property
    def draft(self) -> bool:
        return self.trained is not None and self.trained.learned.draft

    def error(self, name: str) -> float | None:
        return self.scores[name].error if name in self.scores else None

    def require(self) -> Trained:
        """The fit, for callers that cannot go on without one."""
        if self.trained is None:
            raise PlaygroundError(self.notices[0].text)
        return self.trained


def unfitted(experiment: Experiment, notice: Notice) -> Report:
    return Report(experiment, Split.of(experiment), None, {}, _formulas(experiment), (notice,))


def evaluate(
    experiment: Experiment, earlier: Report | None = None, hurried: bool = False
) -> Report:
    """An `earlier` report only saves time. Unless `hurried`, the result is the same without it."""
    if earlier is not None and earlier.draft and not (hurried and experiment.step is None):
        earlier = None
    if earlier is not None and earlier.trained and earlier.experiment.alone() == experiment.alone():
        same = earlier.experiment is experiment
        return earlier if same else replace(earlier, experiment=experiment)
    split = Split.of(experiment)
    try:
        with np.errstate(all="ignore"):
            learned = _reusable(earlier, experiment)
            if learned is None and hurried and earlier is not None and earlier.trained:
                learned = learn_quickly(experiment, split.train, earlier.trained)
            learned = learned or learn(experiment, split.train)
            return report_of(experiment, split, learned.at(experiment.step, experiment.threshold))
    except NeedsPoints as lack:
        if len(split.validation):
            return unfitted(experiment, Notice("hint", f"With validation points held out: {lack}"))
        if experiment.data.objects is not None:
            return unfitted(experiment, Notice("hint", str(lack)))
        return unfitted(
            experiment, Notice("hint", str(lack), "Load an example", edits.load_example)
        )
    except PlaygroundError as refusal:
        return unfitted(experiment, Notice("error", str(refusal)))


def _reusable(earlier: Report | None, experiment: Experiment) -> Learned | None:
    if earlier is None or earlier.trained is None:
        return None
    same = earlier.experiment.essence() == experiment.essence()
    return earlier.trained.learned if same else None


def report_of(experiment: Experiment, split: Split, trained: Trained) -> Report:
    scores = {}
    for name, rows in vars(split).items():
        if len(rows):
            predictions, each = trained.outcome(rows)
            scores[name] = Score(rows, predictions, each, error_of(experiment.task, each))
    if not np.isfinite(scores["train"].error):
        raise PlaygroundError("The fit overflows on these numbers. Try a simpler model.")
    notices = [Notice("warning", text) for text in trained.fit.warnings]
    if "test" in scores and not np.isfinite(scores["test"].error):
        notices.append(Notice("warning", "The test error is too large to compute."))
    formulas = _formulas(experiment)
    ahead = len(formulas) if len(formulas) <= 3 else 2  # many would push the figures out of sight
    details = (*formulas[:ahead], *trained.fit.details(), *formulas[ahead:])
    if (threshold := experiment.threshold) is not None:
        name = quoted(experiment.data.classes[threshold.positive])
        least = number(threshold.value)
        text = f"The threshold is moved: it predicts {name} where that scores {least} or more."
        notices.insert(0, Notice("hint", text, "Reset", lambda e: edits.set_threshold(e, None)))
    notices += _uneven_spreads(experiment, trained)
    return Report(experiment, split, trained, scores, details, tuple(notices))


def _formulas(experiment: Experiment) -> tuple[Detail, ...]:
    return tuple(Formula(latex) for latex in experiment.model.formulas())


def _uneven_spreads(experiment: Experiment, trained: Trained) -> list[Notice]:
    """Offer to standardise where one input would decide every distance."""
    data, problem = experiment.data, trained.learned.problem
    model = experiment.model
    measures = (model.isotropic or model.used_kernel is not None) and not model.scale_free
    if experiment.standardize or not measures or data.objects is not None or data.shows_images:
        return []
    widths = np.ptp(problem.domain, axis=1)
    if widths.max() < UNEVEN_SPREADS * widths.min():
        return []
    wide, narrow = (quoted(problem.input_names[i]) for i in (widths.argmax(), widths.argmin()))
    text = (
        f"{wide} spreads {widths.max() / widths.min():,.0f} times as widely as {narrow}, "
        "so it all but decides every distance."
    ) + " The axes are not to one scale." * data.is_plane
    return [Notice("hint", text, "Standardise", lambda e: edits.set_standardize(e, True))]
