"""What the player moves through: a run's steps, or the folds of cross-validation."""

from dataclasses import dataclass

from playground.core.text import counted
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
            held = counted(len(split.validation), "point")
            return cls(
                last,
                f"fold {min(experiment.fold, last) + 1:,} of {last + 1:,}",
                f"It learns from {len(split.train):,} points, and is judged on {held} held out.",
            )
        if trained is None or experiment.fold is not None:
            return cls()
        last = trained.learned.run.last
        return cls(last, f"step {trained.step:,} of {last:,}", trained.display.caption())

    def now(self, experiment: Experiment) -> int:
        at = experiment.step if experiment.fold is None else experiment.fold
        return self.last if at is None else min(at, self.last)

    def go(self, experiment: Experiment, to: int) -> Experiment:
        to = min(max(to, 0), self.last)
        if experiment.fold is not None:
            return edits.set_fold(experiment, to)
        return edits.set_step(experiment, to if to < self.last else None)
