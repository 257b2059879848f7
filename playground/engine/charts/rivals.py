"""A model's errors beside those of the simpler ones that it ought to beat."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from playground.core.marks import Bars, Detail, Note, Table
from playground.core.messages import tr, tr_later
from playground.core.progress import part
from playground.engine.charts.base import Chart, Plot
from playground.engine.evaluate import Report, evaluate
from playground.engine.experiment import Experiment
from playground.engine.headlines import ERROR_NAMES, NO_FIGURE, error_text
from playground.engine.validation.cross_validation import validate
from playground.models import KernelMixture


@dataclass(frozen=True)
class Standings:
    names: tuple[str, ...]
    errors: tuple[dict[str, float | None], ...]
    weights: tuple[Bars, ...] = ()
    symbols: tuple[str, ...] = ()  # of the single kernels, which follow the first name


class RivalsChart(Chart[Standings]):
    name = "rivals"
    title = tr_later("Against single kernels")

    def applies(self, experiment: Experiment) -> bool:
        return isinstance(experiment.model, KernelMixture)

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[Standings]:
        assert isinstance(question.model, KernelMixture)
        field = [(tr("Learned mix"), question.model), *question.model.rivals()]
        details = evaluate(question, report).require().display.details()
        weights = tuple(detail for detail in details if isinstance(detail, Bars))
        errors = []
        for index, (_, model) in enumerate(field):
            with part(index, len(field)):
                rival = replace(question, model=model)
                own, held_out = evaluate(rival, report), validate(rival).error
            validation = None if math.isnan(held_out) else held_out
            errors.append(
                {"train": own.error("train"), "validation": validation, "test": own.error("test")}
            )
            names = tuple(name for name, _ in field[: index + 1])
            yield Standings(names, tuple(errors), weights, tuple(question.model.symbols()))

    def plot(self, answer: Standings, experiment: Experiment) -> Plot:
        roles = [role for role in ERROR_NAMES if answer.errors[0][role] is not None]
        roles = [role for role in roles if role != "test" or not experiment.display.hide_test]
        columns = {role: [errors[role] for errors in answer.errors] for role in roles}
        texts = (
            [NO_FIGURE if error is None else error_text(experiment.task, error) for error in column]
            for column in columns.values()
        )
        names = list(answer.names)
        for index, symbol in zip(range(1, len(names)), answer.symbols, strict=False):
            names[index] = tr("{kernel} alone", kernel=symbol)
        table = Table(
            (tr("Error"), *(tr(ERROR_NAMES[role]) for role in roles)),
            tuple(zip(names, *texts, strict=True)),
        )
        note = tr("SVMs with the same C, centring and scaling, on each kernel and their even mix.")
        exported = {f"{role}_error": column for role, column in columns.items()}
        details: tuple[Detail, ...] = (Note(tr("Learned weights")), *answer.weights, table)
        return Plot(None, note, details=details, columns={"kernel": answer.names, **exported})
