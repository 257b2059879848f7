"""Single figures of an experiment, by name: what a lesson quotes and what a challenge checks."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from playground.core.data.names import shown_classes
from playground.core.data.recipe import Recipe
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.params import Number, Settings
from playground.core.text import local, number, percent, quoted
from playground.engine.charts.dimensions import distance_ratio
from playground.engine.charts.parts import error_scale
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment
from playground.engine.floors import irreducible_error
from playground.engine.gram import Gram
from playground.engine.guess.judging import judge
from playground.engine.headlines import error_text
from playground.engine.summary import summary
from playground.engine.validation.cross_validation import validate
from playground.models import Iterative, all_models

_COUNTS = "size", "count", "k", "components"  # settings whose labels name what they count


@dataclass(frozen=True)
class Measure:
    title: str
    of: Callable[[Report], float | None]
    form: str = "number"  # or "error", "share", or "ln" for a λ, which its slider shows so
    on_test: bool = False  # whether it comes from the test points, if there are any
    setting: str = ""  # the name of the setting that it reads, which each model has its word for
    whole: bool = False

    def label(self, experiment: Experiment) -> str:
        if self.setting in experiment.model.params():
            return tr(experiment.model.declaration(self.setting).label)
        symbol = experiment.model.objective if isinstance(experiment.model, Iterative) else ""
        return tr(
            self.title, last=quoted(shown_classes(experiment.data)[-1]), symbol=symbol
        ).strip()

    def things(self, experiment: Experiment) -> str:
        """What it counts, such as "points". It is empty for a degree, or an error."""
        counts = self.whole and (not self.setting or self.setting in _COUNTS)
        return self.label(experiment).lower() if counts else ""

    def value(self, report: Report) -> float:
        """NaN where it does not apply."""
        try:
            found = self.of(report) if report.trained else None
        except (PlaygroundError, KeyError):
            found = None
        return math.nan if found is None else float(found)

    def limit_text(self, limit: float, experiment: Experiment) -> str:
        """Without the zeros that a figure is padded with."""
        if self.form == "ln":
            return self.text(limit, experiment)
        is_rate = self.form == "error" and error_scale(experiment.task) != 1
        if is_rate or self.form == "share":
            return number(100 * limit, 6) + local(" %")
        return local(f"{limit:,.0f}") if abs(limit) >= 1000 else number(limit, 6)

    def text(self, value: float, experiment: Experiment) -> str:
        if self.form == "error":
            return error_text(experiment.task, 0 if abs(value) < 1e-12 else value)
        if self.form == "share":
            return percent(value)
        if self.form == "ln" and value >= 0:
            return tr("ln λ = {value}", value=number(math.log(value) if value else -math.inf))
        return local(f"{value:,.0f}") if abs(value) >= 1000 else number(value, 3)


def _least_eigenvalue(report: Report) -> float | None:
    kernel, problem = report.experiment.model.used_kernel, report.require().learned.problem
    if kernel is None:
        return None
    gram = Gram.of(kernel, problem.inputs)
    return 0.0 if abs(gram.eigenvalues[-1]) <= gram.rounding else gram.eigenvalues[-1]


def _network_weights(report: Report) -> float:
    figures = summary(report)
    return sum(np.size(each) for each in figures["layer_weights"] + figures["layer_biases"])


def _own_error(report: Report, name: str) -> float | None:
    judged = judge(report)
    return judged.scores[name].error if judged else None


MEASURES = {
    "own_train_error": Measure(
        tr_later("your training error"), lambda r: _own_error(r, "train"), "error"
    ),
    "own_test_error": Measure(
        tr_later("your test error"), lambda r: _own_error(r, "test"), "error", True
    ),
    "train_error": Measure(tr_later("training error"), lambda r: r.error("train"), "error"),
    "test_error": Measure(tr_later("test error"), lambda r: r.error("test"), "error", True),
    "cv_error": Measure(
        tr_later("validation error"), lambda r: validate(r.experiment).error, "error"
    ),
    "irreducible_error": Measure(
        tr_later("irreducible error"), lambda r: irreducible_error(r.experiment), "error"
    ),
    "objective": Measure(tr_later("objective {symbol}"), lambda r: summary(r)["objective"]),
    "log_likelihood": Measure(tr_later("log-likelihood"), lambda r: summary(r)["log_likelihood"]),
    "points": Measure(tr_later("training points"), lambda r: len(r.split.train), whole=True),
    "steps": Measure(tr_later("steps"), lambda r: r.require().learned.run.last, whole=True),
    "largest_weight": Measure(
        tr_later("largest weight"), lambda r: np.abs(summary(r)["weights"]).max()
    ),
    "weight_norm": Measure(
        tr_later("norm of the weights"), lambda r: float(np.linalg.norm(summary(r)["weights"]))
    ),
    "support_vectors": Measure(
        tr_later("support vectors"),
        lambda r: len(r.require().display.flagged()["support"]),
        whole=True,
    ),
    "leaves": Measure(
        tr_later("leaves"), lambda r: summary(r)["nodes"]["left"].count(None), whole=True
    ),
    "network_weights": Measure(tr_later("weights"), _network_weights, whole=True),
    "evidence": Measure(
        tr_later("ln marginal likelihood"), lambda r: summary(r)["log_marginal_likelihood"]
    ),
    "auc": Measure(tr_later("AUC"), lambda r: summary(r)["auc"], on_test=True),
    "recall": Measure(
        tr_later("recall of {last}"), lambda r: summary(r)["recall"][-1], "share", True
    ),
    "precision": Measure(
        tr_later("precision of {last}"), lambda r: summary(r)["precision"][-1], "share", True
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


@cache
def _settings() -> dict[str, Measure]:
    """Each number that a built-in model or a generator declares, such as "degree" or "size"."""
    owners: list[type[Settings]] = [Recipe, *all_models()]
    return {
        name: Measure(
            param.label,
            partial(_setting, name),
            "ln" if param.scale == "ln" else "number",
            setting=name,
            whole=param.whole,
        )
        for owner in reversed(owners)
        for name, param in owner.params().items()
        if isinstance(param, Number)
    }


def _setting(name: str, report: Report) -> float | None:
    owners = report.experiment.model, report.experiment.data.recipe
    return next((getattr(each, name) for each in owners if each and name in each.params()), None)


def is_measure(name: str) -> bool:
    return name in MEASURES or name in _settings()


def measure_named(name: str) -> Measure:
    return MEASURES.get(name) or _settings()[name]
