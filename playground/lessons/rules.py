"""What a student may change in a challenge. The window and the marking go by the same rules."""

from dataclasses import dataclass, replace

import numpy as np

from playground.core.data.dataset import Dataset, Role
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.params import Knob, Settings
from playground.engine import edits
from playground.engine.charts import chart_of
from playground.engine.experiment import Experiment


def sealed(experiment: Experiment) -> Experiment:
    """With the test points and their error out of sight."""
    return edits.set_display(edits.show_layer(experiment, "test", False), hide_test=True, cell=None)


def unsealed(experiment: Experiment) -> Experiment:
    if (guess := experiment.guess) is not None:
        experiment = replace(experiment, guess=replace(guess, revealed=guess.kind == "curve"))
    return edits.set_display(edits.show_layer(experiment, "test", True), hide_test=False)


@dataclass(frozen=True)
class Rules:
    """Whatever the step has no control for is locked, and so is what it says to keep."""

    start: Experiment
    keep: tuple[str, ...]  # "points", "model", or a setting of the model or of the generator
    controls: tuple[str, ...] | None  # None: all
    committed: bool = False

    def allows(self, name: str, panel: str = "") -> bool:
        """Whether a setting, or a panel such as "model", is the student's to change."""
        offered = self.controls is None or not {name, panel}.isdisjoint(self.controls)
        return offered and name not in self.keep and not self.committed

    def allows_setting(self, path: str, panel: str) -> bool:
        if panel == "data" and "points" in self.keep:
            return path == "size" and path in (self.controls or ()) and self.allows(path)
        return not self._keeps(path) and any(
            self.allows(name, panel) for name in setting_names(path)
        )

    def _keeps(self, path: str) -> bool:
        return not setting_names(path).isdisjoint(self.keep)

    @property
    def locks_points(self) -> bool:
        return self.committed or "points" in self.keep

    def check(self, before: Experiment, after: Experiment) -> None:
        """Raises PlaygroundError if the student may not make this edit."""
        if self.committed:
            if _answer_in(before) != _answer_in(after):
                raise PlaygroundError(tr("Your answer is committed, so it cannot change."))
        elif cause := self.broken_by(after) or self._given_away_by(after):
            raise PlaygroundError(cause)

    def broken_by(self, now: Experiment) -> str:
        """Why this is no answer to the challenge, or "" if it is one."""
        return self._about_data(now) or self._about_model(now) or self._about_use(now)

    def _about_data(self, now: Experiment) -> str:
        start = self.start
        if now.task is not start.task and start.task.supervised:
            return tr("The task is locked in this challenge.")
        if now.validation != start.validation and not self.allows("validation"):
            return tr("The way of validating is locked in this challenge.")
        if "points" in self.keep and not self._same_points(now.data):
            return tr("The points are locked in this challenge.")
        if not _same_test_points(start, now):
            return tr("The test points are locked in this challenge.")
        return self._about_settings(start.data.recipe, now.data.recipe, "data")

    def _same_points(self, now: Dataset) -> bool:
        """With a slider for their number, they may be more or fewer, but none is placed by hand."""
        if now.recipe is None or not self.allows_setting("size", "data"):
            return _same(self.start.data, now)
        drawn = edits.set_recipe(self.start, "size", now.recipe.size).data
        return drawn.has_rows_of(now) and drawn.used == now.used

    def _about_model(self, now: Experiment) -> str:
        start = self.start
        if now.standardize != start.standardize and not self.allows("standardize", "data"):
            return tr("Standardising is locked in this challenge.")
        if now.seed != start.seed and not self.allows("seed", "settings"):
            return tr("The random start is locked in this challenge.")
        if type(now.model) is type(start.model):
            return self._about_settings(start.model, now.model, "settings")
        if not self.allows("model"):
            return tr("The model is locked in this challenge.")
        return self._about_settings(start.model, now.model, "settings", only_kept=True)

    def _about_use(self, now: Experiment) -> str:
        start = self.start
        stops_early = now.task.supervised and now.step not in (None, start.step)
        if stops_early and not self.allows("player", "chart"):
            return tr("The model learns to the end in this challenge.")
        if now.threshold not in (None, start.threshold) and not self.allows("chart"):
            return tr("The threshold is locked in this challenge.")
        if start.guess and (now.guess is None or now.guess.kind != start.guess.kind):
            return tr("The way of fitting by hand is locked in this challenge.")
        return ""

    def _about_settings(
        self, start: Settings | None, now: Settings | None, panel: str, only_kept: bool = False
    ) -> str:
        if start is None or now is None:
            return ""
        before, after = _knobs(start), _knobs(now)
        # A slider such as a network's width moves a declared setting with it.
        for path in (before.keys() & after.keys()) - now.params().keys():
            moved = "." not in path and before[path].value != after[path].value
            if moved and self.allows_setting(path, panel):
                start = start.set(path, after[path].value)
                before = _knobs(start)
        for path, knob in before.items():
            if path in after and not _differs(path, before, after):
                continue
            # One that has gone went with a model, a kernel or a choice, which is judged itself.
            free = only_kept or path not in after or self.allows_setting(path, panel)
            if self._keeps(path) or not free:
                return tr("“{setting}” is locked in this challenge.", setting=tr(knob.param.label))
        return ""

    def _given_away_by(self, now: Experiment) -> str:
        start, shown = self.start.display, now.display
        if not shown.hide_test or shown.points == "apart" or "test" not in shown.hidden:
            return tr("The test points stay hidden until you commit your answer.")
        if "truth" in start.hidden - shown.hidden or (now.guess and now.guess.revealed):
            return tr("The truth stays hidden until you commit your answer.")
        chart = chart_of(now)
        if chart.uses_truth and chart is not chart_of(self.start):
            return tr("That chart knows the truth, so it waits until you commit your answer.")
        return ""


def _knobs(settings: Settings) -> dict[str, Knob]:
    return {knob.path: knob for knob in settings.knobs()}


def _answer_in(experiment: Experiment) -> object:
    guess = experiment.guess
    return experiment.fit_key(), guess and replace(guess, revealed=False)


def setting_names(path: str) -> set[str]:
    """A kernel's γ goes by "kernel.gamma", "kernel" and "gamma"."""
    return {path, path.partition(".")[0], path.rpartition(".")[2]}


def _differs(path: str, before: dict[str, Knob], after: dict[str, Knob]) -> bool:
    """A kernel's own settings are judged one by one, unless it has become another kernel."""
    parts = [[each for each in knobs if each.startswith(f"{path}.")] for knobs in (before, after)]
    same_form = type(before[path].value) is type(after[path].value) and parts[0] == parts[1]
    return not (parts[0] and same_form) and before[path].value != after[path].value


def _same(a: Dataset, b: Dataset) -> bool:
    if a is b:
        return True
    return a.has_rows_of(b) and a.used == b.used and np.array_equal(a.roles, b.roles)


def _same_test_points(start: Experiment, now: Experiment) -> bool:
    if start.data is now.data:
        return True
    before, after = (each.data.rows(each.data.roles != Role.TRAIN) for each in (start, now))
    if not start.task.supervised:  # it has no use for a truth's fresh points
        before = before.rows(before.roles != Role.FRESH)
    # More points from a generator bring more test points with them.
    return _same(before, after.rows(np.isin(after.ids, before.ids)))
