"""The confusion matrix and the ROC curve."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from playground.core.arrays import Ints
from playground.core.data.names import shown_classes
from playground.core.marks import Axis, Curve, Dots, Field, Figure, Label, Mark, outline
from playground.core.messages import notation, tr, tr_later
from playground.core.task import Task
from playground.core.text import local, percent, quoted, shortened
from playground.engine import edits
from playground.engine.charts.base import Action, Answer, Chart, Option, Plot
from playground.engine.evaluate import Report, evaluate
from playground.engine.experiment import Display, Experiment
from playground.engine.validation.metrics import (
    Roc,
    confusion,
    judged_on,
    precision_and_recall,
    roc,
)
from playground.models import Classifier, Threshold

_ROWS = {
    "train": tr_later("On the training points."),
    "validation": tr_later("On the validation points."),
    "test": tr_later("On the test points."),
}
_MOST_NUMBERED = 12


class _OfTheFit(Chart[Answer]):
    """About the very fit that the canvas shows."""

    def applies(self, experiment: Experiment) -> bool:
        return experiment.task is Task.CLASSIFICATION

    def question(self, experiment: Experiment) -> Experiment:
        display = Display(hide_test=experiment.display.hide_test)
        return replace(experiment.fit_key(), display=display)


@dataclass(frozen=True, eq=False)
class Confusion:
    classes: Ints
    names: list[str]
    counts: Ints
    rows: str


class ConfusionChart(_OfTheFit[Confusion]):
    name = "confusion"
    title = tr_later("Confusion matrix")

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[Confusion]:
        report = evaluate(question, report)
        report.require()
        classes, counts = confusion(report, judged_on(report))
        names = [shown_classes(question.data)[c] for c in classes]
        yield Confusion(classes, names, counts, _rows_text(report))

    def plot(self, answer: Confusion, experiment: Experiment) -> Plot:
        """Cell (true i, predicted j) lies at (j, −i). Recall is beside it, and precision below."""
        counts, size = answer.counts, len(answer.counts)
        precision, recall = precision_and_recall(counts)
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        marks: list[Mark] = [
            Field("count", np.sqrt(shares)[::-1], (-0.5, size - 0.5, 0.5 - size, 0.5))
        ]
        margin = max(1.0, size / 3.5)  # wide enough for its name to be written level
        edge = size - 0.5 + margin / 2
        foot = max(0.6, size / 9)
        base = size - 0.5 + foot / 2
        if size <= _MOST_NUMBERED:
            share = percent if size <= 2 else _whole_percent if size <= 4 else _short_share
            tall = 0.42 if size <= 4 else 0.7  # of a cell
            aside = 0.86, 0.9 * tall
            for (i, j), count in np.ndenumerate(counts):
                if count or size <= 4:
                    marks.append(
                        Label("value", np.array([j, -i]), local(f"{count:,}"), room=(0.92, tall))
                    )
            for i in range(size):
                marks.append(Label("aside", np.array([edge, -i]), share(recall[i]), room=aside))
                marks.append(Label("aside", np.array([i, -base]), share(precision[i]), room=aside))
        cell = experiment.display.cell
        if cell is not None and set(cell) <= set(answer.classes.tolist()):
            i, j = answer.classes.searchsorted(cell).tolist()
            marks.append(Curve("cell", outline((j - 0.5, j + 0.5, -i - 0.5, -i + 0.5))))
        names = [shortened(name, 16) for name in answer.names]
        named = range(0, size, size // 40 + 1)
        across = Axis(
            tr("predicted"),
            -0.5,
            edge + margin / 2,
            (*((i, names[i]) for i in named), (edge, tr("recall"))),
        )
        down = ((-base, tr("precision")), *((-i, names[i]) for i in reversed(named)))
        figure = Figure(
            across,
            Axis(tr("true"), -base - foot / 2, 0.5, down),
            tuple(marks),
            grid=False,
            tallest=(size + foot) / (size + margin),
        )
        cells = {f"predicted {name}": counts[:, j] for j, name in enumerate(answer.names)}
        columns = {"true": answer.names, **cells, "precision": precision, "recall": recall}
        clear = partial(edits.set_display, cell=None)
        actions = (Action(tr("Deselect"), clear),) if cell else ()
        hint = tr("Click a cell to find its points.")
        return Plot(figure, answer.rows, actions, columns=columns, hint=hint)

    def pick(self, experiment: Experiment, answer: Confusion, x: float, y: float) -> Experiment:
        i, j, size = round(-y), round(x), len(answer.classes)
        inside = 0 <= i < size and 0 <= j < size
        cell = (int(answer.classes[i]), int(answer.classes[j])) if inside else None
        return edits.set_display(experiment, cell=cell, selected=())


def _short_share(share: float) -> str:
    """0 and 100 are kept for none and all."""
    if np.isnan(share):
        return "–"
    return f"{np.clip(100 * share, 1, 99) if 0 < share < 1 else 100 * share:.0f}"


def _whole_percent(share: float) -> str:
    return _short_share(share) + ("" if np.isnan(share) else notation().percent)


@dataclass(frozen=True, eq=False)
class RocAnswer:
    positive: int
    curve: Roc | None
    rows: str
    now: tuple[float, float] = (0, 0)  # the fit's own false and true positive rates
    precision: float = np.nan


class RocChart(_OfTheFit[RocAnswer]):
    name = "roc"
    title = tr_later("ROC curve")

    def applies(self, experiment: Experiment) -> bool:
        return experiment.model.offers(Classifier)

    def _positive(self, experiment: Experiment) -> int:
        labels, chosen = experiment.data.labels, experiment.display.positive
        return chosen if chosen >= 0 and chosen in labels else int(labels.max(initial=0))

    def options(self, experiment: Experiment) -> list[Option]:
        data = experiment.data
        present = np.unique(data.labels[data.labels >= 0]).tolist()
        choices = tuple((c, shown_classes(data)[c]) for c in present)
        return [Option("positive", tr("Positive class"), choices, self._positive(experiment))]

    def question(self, experiment: Experiment) -> Experiment:
        return edits.set_display(super().question(experiment), positive=self._positive(experiment))

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[RocAnswer]:
        report, positive = evaluate(question, report), question.display.positive
        name = judged_on(report)
        report.require()
        curve, score = roc(report, name, positive), report.scores[name]
        if curve is None:
            yield RocAnswer(positive, None, _rows_text(report))
            return
        actual, accepted = (
            question.data.labels[score.rows] == positive,
            score.predictions == positive,
        )
        now = float(accepted[~actual].mean()), float(accepted[actual].mean())
        precision = float(actual[accepted].mean()) if accepted.any() else np.nan
        yield RocAnswer(positive, curve, _rows_text(report), now, precision)

    def plot(self, answer: RocAnswer, experiment: Experiment) -> Plot:
        name = quoted(shown_classes(experiment.data)[answer.positive])
        if answer.curve is None:
            why = tr("The AUC is undefined without both {name} and another class.", name=name)
            return Plot(note=f"{answer.rows} {why}")
        marks = (
            Curve("chance", np.array([[0.0, 0.0], [1, 1]])),
            Curve("roc", answer.curve.rates),
            Dots("knob", np.array([answer.now])),
            Label("value", np.array([0.97, 0.04]), local(f"AUC = {answer.curve.auc:.3f}"), (1, 1)),
        )
        axes = (
            Axis(tr("false positive rate"), -0.04, 1.04),
            Axis(tr("true positive rate"), -0.05, 1.05),
        )
        note = " ".join([tr("{name} against the rest.", name=name), answer.rows, _at_dot(answer)])
        columns = {
            "threshold": [None, *answer.curve.scores],
            "false_positive_rate": answer.curve.rates[:, 0],
            "true_positive_rate": answer.curve.rates[:, 1],
        }
        hint = tr("Drag the dot to move the threshold.")
        return Plot(Figure(*axes, marks, tallest=1.0), note, columns=columns, hint=hint)

    def pick(self, experiment: Experiment, answer: RocAnswer, x: float, y: float) -> Experiment:
        if answer.curve is None:
            return experiment
        nearest = int(np.hypot(*(answer.curve.rates - (x, y)).T).argmin())
        return edits.set_threshold(
            experiment, Threshold(answer.positive, answer.curve.threshold(nearest))
        )


def _at_dot(answer: RocAnswer) -> str:
    if np.isnan(answer.precision):
        return tr("At the dot, no point is given that class.")
    return tr(
        "At the dot, recall is {recall} and precision {precision}.",
        recall=percent(answer.now[1]),
        precision=percent(answer.precision),
    )


def _rows_text(report: Report) -> str:
    name = judged_on(report)
    score = report.scores[name]
    if score.sampled_from:
        return tr(
            "On a sample: {count:,} of {total:,} training points.",
            count=len(score.rows),
            total=score.sampled_from,
        )
    return tr(_ROWS[name])
