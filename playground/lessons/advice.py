"""What is wrong with a challenge, in words for its author."""

import math
from collections.abc import Iterator

from playground.core.messages import tr
from playground.core.text import listed_numbers, quoted
from playground.engine.experiment import Experiment
from playground.lessons.challenges import judge
from playground.lessons.lazy import lazy_verdicts
from playground.lessons.lesson import Step
from playground.lessons.rules import sealed


def faults_of(step: Step, start: Experiment) -> Iterator[str]:
    """The quick checks come first."""
    start = sealed(start)
    challenge, rules = step.challenge, step.rules(start)
    assert challenge is not None and rules is not None
    verdicts = [at_start := judge(challenge, rules, start)]
    if at_start.solved:
        yield tr("The challenge starts solved. Tighten a goal, or start from a worse state.")
    if (solution := challenge.solution_from(start)) is not None:
        verdicts.append(verdict := judge(challenge, rules, solution))
        if verdict.broken:
            yield tr("The solution breaks a lock. {cause}", cause=verdict.broken)
        for outcome in verdict.outcomes:
            if not outcome.met and not math.isnan(outcome.value):
                missed = {"goal": quoted(outcome.goal, 80), "value": outcome.shown}
                yield tr("The solution misses {goal}, with {value}.", **missed)
    # The start may lack a measure that another model has, so the solution decides.
    for outcome in verdicts[-1].outcomes or at_start.outcomes:
        if math.isnan(outcome.value):
            name = quoted(outcome.goal, 80)
            yield tr("{goal} cannot be measured with these data and this model.", goal=name)
    for goal in challenge.goals:
        if goal.above is not None and goal.below is not None and goal.above >= goal.below:
            yield tr("No value is {goal}.", goal=quoted(goal.text(start), 80))
    if not at_start.solved and (wins := lazy_verdicts(step, start)):
        moves = (
            tr(
                "• {move}: {figures}",
                move=move,
                figures=listed_numbers(o.shown for o in won.outcomes),
            )
            for move, won in list(wins.items())[:3]
        )
        mend = tr("Set a limit that these figures miss, or add a goal that they would.")
        yield "\n".join([tr("It can be won without thought."), *moves, mend])
