"""The engine's figures in a lesson's text: {test_error}, {test_error degree=9}, {degree now}."""

import re
from dataclasses import replace
from functools import cache

from playground.core.errors import PlaygroundError
from playground.engine.edits import with_settings
from playground.engine.evaluate import Report, evaluate
from playground.engine.experiment import Experiment
from playground.engine.measures import is_measure, measure_named
from playground.lessons.markup import VERBATIM

_QUOTE = re.compile(VERBATIM + r"|\{(?P<name>\w+)(?P<now> now)?(?P<changes>(?: \w+=[^ {}]+)*)\}")


def quoted_names(text: str) -> list[str]:
    return [quote["name"] for quote in _QUOTE.finditer(text) if quote["name"]]


def unknown_quotes(text: str) -> list[str]:
    return [name for name in quoted_names(text) if not is_measure(name)]


def has_quotes(text: str) -> bool:
    return bool(quoted_names(text))


def filled(text: str, step: Experiment, shown: Report | None = None) -> str:
    """With a figure for each quote. `step` is what the text was written about.

    A quote has the step's settings, and its points as the student has edited them. With "now", it
    is about all that is `shown`.
    """
    now = shown.experiment if shown else step
    edited = replace(step, data=now.data) if _same_source(step, now) else step

    @cache
    def report_of(is_now: bool, changes: str) -> Report:
        settings = dict(pair.split("=", 1) for pair in changes.split())
        if is_now:
            return evaluate(with_settings(now, settings), shown)
        return evaluate(with_settings(replace(edited, fold=None), settings), shown)

    def figure(quote: re.Match[str]) -> str:
        if not (quote["name"] and is_measure(quote["name"])):
            return quote[0]
        measure = measure_named(quote["name"])
        try:
            report = report_of(bool(quote["now"]), quote["changes"])
        except PlaygroundError:
            if shown is None:
                raise
            return "?"  # the student has chosen a model without that setting
        return measure.text(measure.value(report), report.experiment).replace(" ", "\u00a0")

    return _QUOTE.sub(figure, text)


def _same_source(step: Experiment, now: Experiment) -> bool:
    """Whether the points differ only by edits. A sentence about ten points stays about ten."""
    grounds = [
        (each.task, each.test_share, each.data.recipe, each.data.name, each.data.used)
        for each in (step, now)
    ]
    return grounds[0] == grounds[1]
