"""Single figures of an experiment, by name: what a lesson quotes and what a challenge checks."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from playground.core.errors import PlaygroundError
from playground.core.task import Task
from playground.core.text import number, percent
from playground.engine.charts.dimensions import distance_ratio
from playground.engine.evaluate import Report
from playground.engine.gram import Gram
from playground.engine.headlines import error_text
from playground.engine.summary import summary
from playground.engine.validation.cross_validation import validate


@dataclass(frozen=True)
class Measure:
    title: str
    of: Callable[[Report], float | None]
    form: str = "number"  # or "error", or "share"

    def value(self, report: Report) -> float:
        """NaN where it does not apply."""
        try:
            found = self.of(report) if report.trained else None
        except (PlaygroundError, KeyError):
            found = None
        return math.nan if found is None else float(found)

    def text(self, value: float, task: Task) -> str:
        if self.form == "error":
            return error_text(task, 0 if value < 1e-12 else value)
        if self.form == "share":
            return percent(value)
        return f"{value:,.0f}" if abs(value) >= 1000 else number(value, 3)


def _least_eigenvalue(report: Report) -> float | None:
    kernel, problem = report.experiment.model.used_kernel, report.require().learned.problem
    if kernel is None:
        return None
    gram = Gram.of(kernel, problem.inputs)
    return 0.0 if abs(gram.eigenvalues[-1]) <= gram.rounding else gram.eigenvalues[-1]


MEASURES = {
    "train_error": Measure("training error", lambda r: r.error("train"), "error"),
    "test_error": Measure("test error", lambda r: r.error("test"), "error"),
    "cv_error": Measure("validation error", lambda r: validate(r.experiment).error, "error"),
    "objective": Measure("J", lambda r: summary(r)["objective"]),
    "points": Measure("training points", lambda r: len(r.split.train)),
    "steps": Measure("steps", lambda r: r.require().learned.run.last),
    "largest_weight": Measure("largest weight", lambda r: np.abs(summary(r)["weights"]).max()),
    "support_vectors": Measure(
        "support vectors", lambda r: len(r.require().display.flagged()["support"])
    ),
    "auc": Measure("AUC", lambda r: summary(r)["auc"]),
    "recall": Measure("recall of the last class", lambda r: summary(r)["recall"][-1], "share"),
    "precision": Measure(
        "precision of the last class", lambda r: summary(r)["precision"][-1], "share"
    ),
    "explained": Measure(
        "explained variance", lambda r: sum(summary(r)["explained_variance_ratio"]), "share"
    ),
    "top_kernel_weight": Measure(
        "largest kernel weight", lambda r: max(summary(r)["kernel_weights"])
    ),
    "least_eigenvalue": Measure("least eigenvalue", _least_eigenvalue),
    "distance_ratio": Measure(
        "nearest over farthest",
        lambda r: distance_ratio(r.require().learned.problem.inputs),
        "share",
    ),
}
