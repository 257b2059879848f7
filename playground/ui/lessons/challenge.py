"""A challenge's card: its goals as they stand, what is locked, and the way to commit."""

from collections.abc import Callable
from functools import partial
from itertools import zip_longest

from PySide6.QtWidgets import QFrame, QLabel

from playground.core.messages import tr, trn
from playground.lessons.challenges import Outcome, Verdict
from playground.lessons.rules import Rules
from playground.ui.lessons.question import mark
from playground.ui.lessons.step import OpenStep, Phase
from playground.ui.lessons.story import Story
from playground.ui.widgets.basic import column, configured, label, push_button, row

_SIGNS = {True: "✓", False: "✗", None: "?"}
_STATES = {True: "met", False: "missed", None: ""}


class ChallengeCard(QFrame):
    def __init__(self, story: Story) -> None:
        super().__init__()
        configured(self, objectName="card")
        self._story = story
        self.verdict = label(name="verdict", wrap=True)
        self.attempts = label(name="help")
        self.goals: list[QLabel] = []
        self._goals = column(spacing=2)
        self.remark = label(name="help", wrap=True)
        self.hint = push_button(tr("Hint"), partial(self._act, OpenStep.hint))
        self.solution = push_button(
            tr("Show a solution"), partial(self._act, OpenStep.show_solution)
        )
        self.again = push_button(tr("Try again"), partial(self._act, OpenStep.try_again))
        self.commit = push_button(
            tr("Commit"),
            partial(self._act, OpenStep.commit),
            tr("Make this your answer, and see how it does"),
        )
        configured(self.commit, objectName="primary")
        top = row(self.verdict, self.attempts)
        top.setStretch(0, 1)
        # Try again is not where Commit was, or a double click would hide the verdict.
        buttons = row(self.hint, self.again, self.solution, None, self.commit)
        self.setLayout(column(top, self._goals, self.remark, buttons, spacing=4, margin=8))

    def _act(self, act: Callable[[OpenStep], None]) -> None:
        if self._story.step is not None:
            act(self._story.step)

    def show_step(self, step: OpenStep, verdict: Verdict | None, failure: str) -> None:
        challenge, rules = step.page.step.challenge, step.rules
        self.setVisible(challenge is not None and not self._story.ended)
        if challenge is None or rules is None:
            return
        is_open = step.phase is Phase.OPEN
        self._show_goals([goal.text(rules.start) for goal in challenge.goals], verdict)
        self.verdict.setText(_heading(step.phase, verdict))
        mark(self.verdict, "" if is_open or verdict is None else _STATES[verdict.solved])
        self.attempts.setText(_attempt(step, self._story.notebook.attempts_left(step.index)))
        remarks = [failure or (verdict.broken if verdict else ""), _locked(rules) * is_open]
        if step.notes.commits and rules.start.has_test_points:
            remarks.append(tr("You have now seen the test set, so a new try is no fair test."))
        self.remark.setText(" ".join(filter(None, remarks)))
        self.remark.setVisible(any(remarks))
        self.hint.setVisible(step.may_commit and bool(challenge.hint) and not step.notes.hinted)
        self.commit.setVisible(step.may_commit)
        self.again.setVisible(step.may_try_again)
        self.solution.setVisible(step.may_show_solution)

    def _show_goals(self, texts: list[str], verdict: Verdict | None) -> None:
        while len(self.goals) < len(texts):
            self.goals.append(label(name="goal", wrap=True))
            self._goals.addWidget(self.goals[-1])
        for line, text, outcome in zip_longest(
            self.goals, texts, verdict.outcomes if verdict else ()
        ):
            line.setVisible(text is not None)
            if text is not None:
                line.setText(_goal_line(text, outcome))
                mark(line, _STATES[outcome.met] if outcome else "")


def _goal_line(goal: str, outcome: Outcome | None) -> str:
    line = goal[:1].upper() + goal[1:]
    if outcome and outcome.met is None:
        line = tr("{goal} (hidden)", goal=line)
    elif outcome:
        line = tr("{goal} (now {figure})", goal=line, figure=outcome.shown.replace(" ", "\u00a0"))
    return f"{_SIGNS[outcome.met if outcome else None]} {line}"


def _heading(phase: Phase, verdict: Verdict | None) -> str:
    if phase is Phase.OPEN:
        return tr("Goals")
    if phase is Phase.SOLUTION:
        return tr("A solution")
    if verdict is None:
        return tr("Checking…")
    return tr("Solved") if verdict.solved else tr("Not solved")


def _attempt(step: OpenStep, left: int | None) -> str:
    made = len(step.notes.commits)
    number = made + step.may_commit
    if step.phase is Phase.SOLUTION:
        return trn("after {count} attempt", "after {count} attempts", made)
    if left is not None:
        return tr("Attempt {number} of {count}", number=number, count=made + left)
    return tr("Attempt {number}", number=number) if made else ""


def _locked(rules: Rules) -> str:
    start, free = rules.start, Rules(rules.start, rules.keep, rules.controls)
    knobs = [*start.model.knobs(), *(start.data.recipe.knobs() if start.data.recipe else ())]
    texts = {
        (True, True): tr("You cannot move points or switch models."),
        (True, False): tr("You cannot move points."),
        (False, True): tr("You cannot switch models."),
    }
    text = texts.get(("points" in rules.keep, not free.allows("model")), "")
    # A setting that has no control needs no mention.
    kept = [knob for knob in knobs if knob.path in rules.keep]
    shown = Rules(start, (), rules.controls)
    panels = "settings", "data"
    names = [tr(k.param.label) for k in kept if any(shown.allows(k.path, p) for p in panels)]
    fixed = tr("Fixed: {names}.", names=", ".join(names)) if names else ""
    return f"{text} {fixed}".strip()
