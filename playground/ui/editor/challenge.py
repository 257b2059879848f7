"""A step's challenge: its goals, its locks, its help, and what is wrong with it."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from playground.core.messages import tr, tr_later
from playground.core.text import listed
from playground.engine.experiment import Experiment
from playground.engine.training import is_validated
from playground.files.experiments.saving import SavedExperiment
from playground.lessons.advice import faults_of
from playground.lessons.challenges import Challenge, Goal
from playground.lessons.lesson import Step
from playground.lessons.rules import Rules
from playground.ui.editor.controls import generator_settings, model_settings, with_named
from playground.ui.editor.draft import Draft
from playground.ui.editor.goals import GoalRow, first_goal
from playground.ui.editor.measuring import Measures
from playground.ui.editor.parts import CheckList, Fold, StateRow, note, say
from playground.ui.editor.states import States
from playground.ui.editor.text import TextTools
from playground.ui.state.store import Store
from playground.ui.widgets.basic import boxed, column, label, push_button, row
from playground.ui.workers.studies import StudyRunner
from playground.ui.workers.worker import Gate

# A new goal is on the first of these that applies and has no goal yet.
_USUAL = "test_error", "cv_error", "objective", "train_error"


def _lockable(step: Step, start: Experiment) -> tuple[dict[str, str], list[str]]:
    """The labels of what the step's controls can change, by name, and those of the rest."""
    rules = Rules(start, (), step.offered(revealed=True))
    parts = [
        ("model", {"model": tr("Choice of model")}),
        ("settings", model_settings(start)),
        ("data", generator_settings(start) | {"standardize": tr("Standardise")}),
        ("validation", {"validation": tr("Validation")} if is_validated(start) else {}),
    ]
    free, locked = {"points": tr("Moving the points")}, []
    for panel, labels in parts:
        for name, text in labels.items():
            if rules.allows_setting(name, panel):
                free[name] = text
            elif not step.challenge or name not in step.challenge.keep:
                locked.append(text)
    return free, locked


def _faults(step: Step, start: Experiment) -> Iterator[tuple[list[str], bool]]:
    """Those found so far, and whether that is all."""
    found: list[str] = []
    for fault in faults_of(step, start):
        yield (found := [*found, fault]), False
    yield found, True


class ChallengeFold(Fold):
    def __init__(
        self,
        store: Store,
        draft: Draft,
        states: States,
        tools: TextTools,
        measures: Measures,
        gate: Gate,
    ) -> None:
        super().__init__(store, tr("Challenge"))
        self._store, self._draft, self._states, self._measures = store, draft, states, measures
        self.runner = StudyRunner(gate)
        self.goals: list[GoalRow] = []
        self._goals = column(spacing=4)
        self.warning, self.advice = note("mistake"), note()
        self.locks = CheckList(tr_later("Lock {name}"), lambda keep: self._change(keep=keep))
        self.locked_anyway = note()
        self.hint = tools.field(
            tr("Hint"), tr("A hint, shown on request"), lambda text: self._change("hint", hint=text)
        )
        self.debrief = tools.field(
            tr("Debrief"),
            tr("What to learn from it, shown at the end"),
            lambda text: self._change("debrief", debrief=text),
            "solution",
        )
        self.state = StateRow(store, states, "solution", tr("Use the current state"), self._keep)
        # What the checks say comes under the buttons, so that it moves none of them.
        self._solution = boxed(column(label(tr("Solution"), "heading"), self.state))
        self._said = boxed(column(self.warning, self.advice, None, spacing=0))
        rest = column(
            label(tr("Locked"), "heading"),
            self.locks,
            self.locked_anyway,
            label(tr("Hint and debrief"), "heading"),
            self.hint,
            self.debrief,
        )
        self._rest = boxed(rest)
        add = push_button(tr("Add a goal"), self._add_goal)
        self.hold(self._goals, row(add, None), self._solution, self._said, self._rest)
        draft.replaced.connect(self._fill)
        for signal in (draft.changed, states.loaded):
            signal.connect(self._refresh)
        measures.updated.connect(self._show_goals)
        self.runner.updated.connect(self._show_faults)

    @property
    def _challenge(self) -> Challenge:
        return self._draft.step.challenge or Challenge((), keep=("points",))

    @property
    def _start(self) -> Experiment:
        return self._states.known.get("start", self._store.experiment)

    def _fill(self) -> None:
        self._said.setMinimumHeight(0)
        self.hint.show_text(self._challenge.hint)
        self.debrief.show_text(self._challenge.debrief)

    def _refresh(self) -> None:
        step, challenge = self._draft.step, self._challenge
        for part in (self._solution, self._rest):
            part.setVisible(step.challenge is not None)
        self._measures.follow_solution(self._states.known.get("solution"))
        self._show_goals()
        self.state.show_kept(bool(challenge.solution or challenge.solved))
        free, locked = _lockable(step, self._start)
        self.locks.offer(with_named(free, challenge.keep), challenge.keep)
        anyway = tr(
            "Locked anyway, as the step has no control for them: {names}.", names=listed(locked)
        )
        say(self.locked_anyway, anyway if locked else "")
        self._check()

    def _show_goals(self) -> None:
        goals = self._challenge.goals
        for index in range(len(self.goals), len(goals)):
            self.goals.append(GoalRow(self._store, self._measures, partial(self._set_goal, index)))
            self._goals.addWidget(self.goals[-1])
        for index, line in enumerate(self.goals):
            line.setVisible(index < len(goals))
            if index < len(goals):
                line.show_goal(goals[index], self._start)

    def _check(self) -> None:
        step, start = self._draft.step, self._states.known.get("start")
        if step.challenge is None or start is None or self._states.loading:
            self.runner.expect(None, None)
        else:  # without its words, so that typing them does not start the checks again
            wordless = replace(step.challenge, hint="", debrief="")
            bare = Step(controls=step.offered(revealed=True), challenge=wordless)
            self.runner.expect((bare, start), (bare, start))
            self.runner.ask(partial(_faults, bare, start))
        self._show_faults()

    def _show_faults(self) -> None:
        challenge, notice = self._draft.step.challenge, self.runner.notice
        faults, finished = ([notice.text], True) if notice else self.runner.answer or ([], False)
        if challenge is None:
            advice = tr("Students change the settings until every goal is met.")
        elif faults:
            advice = ""
        elif not finished:
            advice = tr("Checking the challenge…")
        elif challenge.solution or challenge.solved:
            advice = tr("✓ The solution meets every goal, and no lazy move does.")
        else:
            advice = tr(
                "No lazy move wins. Now solve it in the window, and use that as the solution."
            )
        if self._said.isVisible():  # it keeps its room while the checks run again
            self._said.setMinimumHeight(0 if finished else self._said.height())
        say(self.warning, "\n".join(faults))
        say(self.advice, advice)
        self.summary.setText("" if challenge is None else tr("needs a look") if faults else "✓")

    def _change(self, typed_in: object | None = None, **changes: object) -> None:
        challenge = replace(self._challenge, **changes)
        self._draft.change_step(typed_in, challenge=challenge if challenge.goals else None)

    def _add_goal(self) -> None:
        goals, offered = self._challenge.goals, self._measures.offered()
        taken = {goal.measure for goal in goals}
        names = (name for name in (*_USUAL, *offered) if name in offered and name not in taken)
        name = next(names, "train_error")
        self._change(goals=(*goals, first_goal(name, self._measures)))
        self._fill()

    def _set_goal(self, index: int, goal: Goal | None, typed_in: str) -> None:
        goals = list(self._challenge.goals)
        goals[index : index + 1] = [goal] if goal else []
        self._change((index, typed_in) if typed_in else None, goals=tuple(goals))

    def _keep(self, state: SavedExperiment | None) -> None:
        self._change(solution=None, solved=state)
