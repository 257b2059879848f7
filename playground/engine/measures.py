"""Single figures of an experiment, by name: what a lesson quotes and what a challenge checks."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.task import Task
from playground.core.text import number, percent, quoted
from playground.engine.charts.dimensions import distance_ratio
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment
from playground.engine.floors import irreducible_error
from playground.engine.gram import Gram
from playground.engine.headlines import error_text
from playground.engine.summary import summary
from playground.engine.validation.cross_validation import validate
from playground.models import Iterative


@dataclass(frozen=True)
class Measure:
    title: str
    of: Callable[[Report], float | None]
    form: str = "number"  # or "error", or "share"

    def label(self, experiment: Experiment) -> str:
        symbol = experiment.model.objective if isinstance(experiment.model, Iterative) else ""
        return tr(self.title, last=quoted(experiment.data.classes[-1]), symbol=symbol).strip()

    def value(self, report: Report) -> float:
        """NaN where it does not apply."""
        try:
            found = self.of(report) if report.trained else None
        except (PlaygroundError, KeyError):
            found = None
        return math.nan if found is None else float(found)

    def text(self, value: float, task: Task) -> str:
        if self.form == "error":
            return error_text(task, 0 if abs(value) < 1e-12 else value)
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
    "train_error": Measure(tr_later("training error"), lambda r: r.error("train"), "error"),
    "test_error": Measure(tr_later("test error"), lambda r: r.error("test"), "error"),
    "cv_error": Measure(
        tr_later("validation error"), lambda r: validate(r.experiment).error, "error"
    ),
    "irreducible_error": Measure(
        tr_later("irreducible error"), lambda r: irreducible_error(r.experiment), "error"
    ),
    "objective": Measure(tr_later("objective {symbol}"), lambda r: summary(r)["objective"]),
    "log_likelihood": Measure(tr_later("log-likelihood"), lambda r: summary(r)["log_likelihood"]),
    "points": Measure(tr_later("training points"), lambda r: len(r.split.train)),
    "steps": Measure(tr_later("steps"), lambda r: r.require().learned.run.last),
    "largest_weight": Measure(
        tr_later("largest weight"), lambda r: np.abs(summary(r)["weights"]).max()
    ),
    "support_vectors": Measure(
        tr_later("support vectors"), lambda r: len(r.require().display.flagged()["support"])
    ),
    "auc": Measure(tr_later("AUC"), lambda r: summary(r)["auc"]),
    "recall": Measure(tr_later("recall of {last}"), lambda r: summary(r)["recall"][-1], "share"),
    "precision": Measure(
        tr_later("precision of {last}"), lambda r: summary(r)["precision"][-1], "share"
    ),
    "explained": Measure(
        tr_later("explained variance"),
        lambda r: sum(summary(r)["explained_variance_ratio"]),
        "share",
    ),
    "top_kernel_weight": Measure(
        tr_later("largest kernel weight"), lambda r: max(summary(r)["kernel_weights"])
    ),
    "least_eigenvalue": Measure(tr_later("least eigenvalue"), _least_eigenvalue),
    "distance_ratio": Measure(
        tr_later("nearest over farthest"),
        lambda r: distance_ratio(r.require().learned.problem.inputs),
        "share",
    ),
}
