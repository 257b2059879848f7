"""What the player moves through: a run's steps, or the folds of cross-validation."""

from dataclasses import dataclass

from playground.core.messages import tr, trn
from playground.engine import edits
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment
from playground.engine.validation.folds import folds_of
from playground.models import Iterative


def has_timeline(experiment: Experiment) -> bool:
    return isinstance(experiment.model, Iterative) or experiment.fold is not None


@dataclass(frozen=True)
class Timeline:
    last: int = 0
    position: str = ""
    caption: str = ""

    @classmethod
    def of(cls, report: Report | None) -> "Timeline":
        if report is None:
            return cls()
        experiment, split, trained = report.experiment, report.split, report.trained
        if experiment.fold is not None and len(split.validation):
            last = int(folds_of(experiment, split.pool).max())
            return cls(
                last,
                tr(
                    "fold {fold:,} of {count:,}",
                    fold=min(experiment.fold, last) + 1,
                    count=last + 1,
                ),
                trn(
                    "It learns from {own:,} points, and is judged on {count:,} point held out.",
                    "It learns from {own:,} points, and is judged on {count:,} points held out.",
                    len(split.validation),
                    own=len(split.train),
                ),
            )
        if trained is None or experiment.fold is not None:
            return cls()
        if report.draft:
            return cls(0, tr("a quick draft"), tr("The whole run follows once the hand rests."))
        last = trained.learned.run.last
        return cls(
            last,
            tr("step {step:,} of {last:,}", step=trained.step, last=last),
            trained.display.caption(),
        )

    def now(self, experiment: Experiment) -> int:
        at = experiment.step if experiment.fold is None else experiment.fold
        return self.last if at is None else min(at, self.last)

    def go(self, experiment: Experiment, to: int) -> Experiment:
        to = min(max(to, 0), self.last)
        if experiment.fold is not None:
            return edits.set_fold(experiment, to)
        return edits.set_step(experiment, to if to < self.last else None)
