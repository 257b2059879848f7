"""The moves that take no thought. An honest challenge is won by none of them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.params import Choice
from playground.core.progress import checkpoint
from playground.engine import edits
from playground.engine.charts import chart_of
from playground.engine.edits.truths import another_sample
from playground.engine.experiment import Experiment, Validation
from playground.lessons.challenges import Verdict, judge
from playground.lessons.lesson import Step
from playground.lessons.rules import Rules
from playground.models import Iterative, Randomised

_SEEDS = 3

Move = tuple[str, Callable[[], list[Experiment]]]


def lazy_wins(step: Step, start: Experiment) -> list[str]:
    """The names of the lazy moves that solve the step's challenge."""
    return list(lazy_verdicts(step, start))


def lazy_verdicts(step: Step, start: Experiment) -> dict[str, Verdict]:
    """How each of those does, by its name."""
    challenge, rules = step.challenge, step.rules(start)
    assert challenge is not None and rules is not None
    wins: dict[str, Verdict] = {}
    for name, answers in lazy_moves(rules):
        checkpoint()
        with suppress(PlaygroundError):  # a move that the app refuses wins nothing
            verdicts = (judge(challenge, rules, answer) for answer in answers())
            if won := next((verdict for verdict in verdicts if verdict.solved), None):
                wins.setdefault(name, won)
    return wins


def lazy_moves(rules: Rules) -> Iterator[Move]:
    start = rules.start
    yield tr("Doing nothing"), lambda: [start]
    if start.step is not None:
        yield tr("Letting it run"), lambda: [edits.set_step(start, None)]
    for shown in _charts(rules):
        yield (
            tr("The chart's best point, which the View menu shows in any step"),
            partial(_picked, shown),
        )
    for kind in edits.suited(start.data, start.task):
        default = replace(start, model=edits.start(start.data, kind, start.standardize).model)
        if not rules.broken_by(default):
            name = tr("{model} with its default settings", model=tr(kind.title))
            yield name, partial(list, [replace(default, step=None)])
    if isinstance(start.model, Randomised):
        yield tr("A new random start"), partial(_repeated, edits.reseed, start)
    yield tr("Another sample"), partial(_repeated, another_sample, start)
    methods = Validation.params()["method"]
    assert isinstance(methods, Choice)
    validated = [edits.set_validation(start, "method", method) for method in methods.options]
    yield tr("Another way of validating"), lambda: validated


def _charts(rules: Rules) -> Iterator[Experiment]:
    """The step's own chart, and those that choose one setting or the step to stop at."""
    start = rules.start
    if rules.allows("chart") and chart_of(start).name != "complexity":
        yield start
    for path in start.model.numbers():
        if rules.allows_setting(path, "settings"):
            yield edits.set_display(start, chart="complexity", over=path)
    if isinstance(start.model, Iterative) and start.task.supervised and rules.allows("player"):
        yield edits.set_display(start, chart="early-stopping")


def _picked(experiment: Experiment) -> list[Experiment]:
    chart = chart_of(experiment)
    answers = list(chart.study(chart.question(experiment)))
    actions = chart.plot(answers[-1], experiment).actions if answers else ()
    return [action.edit(experiment) for action in actions if action.shortcut and action.edit]


def _repeated(edit: Callable[[Experiment], Experiment], start: Experiment) -> list[Experiment]:
    results = [start]
    for _ in range(_SEEDS):
        results.append(edit(results[-1]))
    return results[1:]
