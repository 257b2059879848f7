"""What a fit says about one input, in plain words first."""

from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.data.names import shown_classes, shown_columns, shown_target
from playground.core.messages import tr, trn
from playground.core.task import Task
from playground.core.text import listed_numbers, local, number, subscript
from playground.core.variables import estimate_text, variables
from playground.engine.evaluate import Report
from playground.engine.training import FitAtStep
from playground.models import Classifier
from playground.models.capabilities import SoftClusters
from playground.models.display import Explanation
from playground.models.regressors import Z_95, Uncertain

_MOST_BARS, _MOST_COORDINATES = 4, 3


@dataclass(frozen=True)
class Bar:
    name: str
    group: int
    share: float
    text: str


@dataclass(frozen=True)
class Verdict:
    answer: str
    group: int = -1  # the class or cluster whose symbol goes with it
    bars: tuple[Bar, ...] = ()
    remark: str = ""
    maths: str = ""  # shown on request


def class_name(name: str) -> str:
    """Alone, a number would read as a count, and a letter as a symbol."""
    is_word = len(name) > 1 and any(letter.isalpha() for letter in name)
    return name if is_word else tr("Class {name}", name=name)


def _cluster_name(cluster: int) -> str:
    return tr("Noise") if cluster < 0 else tr("Cluster {number}", number=cluster + 1)


def verdict_of(trained: FitAtStep, query: Array, explanation: Explanation | None) -> Verdict:
    """`query` holds one input, in the data's units."""
    why = explanation or Explanation("")
    verdict = _answer(trained, query, why)
    return replace(verdict, remark=why.remark or verdict.remark, maths=why.text)


def _answer(trained: FitAtStep, query: Array, why: Explanation) -> Verdict:
    experiment = trained.learned.experiment
    data = experiment.data
    (value,) = trained.predict(query)
    if experiment.task is Task.CLASSIFICATION:
        remark = "" if trained.threshold is None else tr("The threshold decides.")
        bars = _bars(trained, query, why, int(value))
        return Verdict(class_name(shown_classes(data)[value]), int(value), bars, remark)
    if experiment.task is Task.RANKING:
        scores = trained.fit.predict(trained.learned.problem.inputs)
        below = int(np.count_nonzero(scores < value))
        rank = 1 + int(np.count_nonzero(scores > value))
        remark = tr(
            "f = {f}, above {below:,} of the {count:,} training points",
            f=number(value, 3),
            below=below,
            count=len(scores),
        )
        return Verdict(tr("Rank {rank:,}", rank=rank), remark=remark)
    if (target := shown_target(data, experiment.task)) is not None:
        answer = tr("Fit: {value}", value=estimate_text(target, value))
        if isinstance(trained.fit, Uncertain):
            (std,) = trained.fit.std(trained.scaler.apply(query))
            if np.isfinite(std):
                shown = {"value": estimate_text(target, value), "margin": number(Z_95 * std, 2)}
                in_days = tr("Fit: {value} ± {margin} days", **shown)
                answer = in_days if target.dates else tr("Fit: {value} ± {margin}", **shown)
        if not data.is_plane:
            return Verdict(answer, remark=tr("predicted {target}", target=target.name))
        (x,) = variables(shown_columns(data, data.axes[:1]), shown_columns(data, data.columns))
        where = {"target": target.name, "name": x.name, "x": x.brief(query[0])}
        return Verdict(answer, remark=tr("predicted {target} at {name} = {x}", **where))
    if experiment.task is Task.PROJECTION:
        first, *others = (f"z{subscript(j + 1)} = {number(z, 3)}" for j, z in enumerate(value))
        return Verdict(first, remark=listed_numbers(others, _MOST_COORDINATES))
    if isinstance(trained.fit, SoftClusters):
        shares = trained.fit.responsibilities(trained.scaler.apply(query))[:, 0]
        likeliest = np.argsort(-shares, kind="stable")[:_MOST_BARS]
        bars = tuple(
            Bar(_cluster_name(c), c, float(shares[c]), _probability(shares[c]))
            for c in (range(len(shares)) if len(shares) <= _MOST_BARS else likeliest.tolist())
        )
        return Verdict(_cluster_name(value), int(value), bars)
    if (centres := trained.handles()) is None:
        return Verdict(_cluster_name(value), int(value))
    axes = shown_columns(data, data.axes)
    place = listed_numbers(map(estimate_text, axes, centres[value])) if data.is_plane else ""
    remark = tr("at ({place})", place=place) if place else ""
    return Verdict(tr("Centre {mu}", mu=f"μ{subscript(value + 1)}"), int(value), remark=remark)


def _predictions(report: Report, rows: Ints) -> Floats:
    """Those that the errors came from. NaN for a row that has none, or a hidden one."""
    found = np.full(len(rows), np.nan)
    for name, score in report.scores.items():
        if name != "test" or not report.experiment.display.hide_test:
            at = score.rows.searchsorted(rows).clip(max=len(score.rows) - 1)
            found = np.where(score.rows[at] == rows, score.predictions[at], found)
    return found


def outcome_text(report: Report, row: int) -> str:
    """A row's number or grade, and what the fit makes of it."""
    data, task = report.experiment.data, report.experiment.task
    named = data.learns_classes(task) and data.groupings[data.grouping].numbers is None
    column = shown_target(data, task)
    target = estimate_text(column, data.targets(task)[row])
    target = shown_classes(data)[data.labels[row]] if named else target
    (value,) = _predictions(report, np.array([row]))
    if np.isnan(value):
        return target
    if task is Task.RANKING:
        return f"{target} → f {number(value, 3)}"
    return f"{target} → {estimate_text(column, value)}"


def in_order(report: Report, rows: Ints) -> tuple[Ints, str]:
    """The rows as a gallery lists them, and the line that explains their captions."""
    data, task = report.experiment.data, report.experiment.task
    column = shown_target(data, task)
    name = column.name if column else tr("grade")
    if task is Task.REGRESSION:
        return rows, tr("Each shows its {name}: true → predicted. Click one.", name=name)
    text = tr("Each shows its {name} → its score f, highest f first. Click one.", name=name)
    return rows[np.argsort(-_predictions(report, rows), kind="stable")], text


def _bars(trained: FitAtStep, query: Array, why: Explanation, winner: int) -> tuple[Bar, ...]:
    fit, names = trained.fit, shown_classes(trained.learned.experiment.data)
    if not isinstance(fit, Classifier):
        return ()
    shares: Floats
    if why.votes is not None:
        shares = why.votes / why.votes.sum()
        texts = [trn("{count:,} vote", "{count:,} votes", count) for count in why.votes.tolist()]
    elif fit.probabilistic:
        shares = fit.scores(trained.scaler.apply(query))[:, 0]
        texts = [_probability(share) for share in shares.tolist()]
    else:
        return ()
    # A few classes keep their places, so that only the bars move with the mouse.
    order = np.arange(len(shares))
    if len(order) > _MOST_BARS:
        order = np.lexsort((-shares, fit.classes != winner))[:_MOST_BARS]
        order = order[(shares[order] > 0) | (fit.classes[order] == winner)]
    return tuple(
        Bar(class_name(names[fit.classes[i]]), int(fit.classes[i]), float(shares[i]), texts[i])
        for i in order.tolist()
    )


def _probability(share: float) -> str:
    """Rounding must not make it look certain."""
    if share < 0.001:
        return local("< 0.1 %")
    return local("> 99.9 %" if share > 0.999 else f"{100 * share:#.3g} %")
