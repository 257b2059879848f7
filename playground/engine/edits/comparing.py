"""Changes to the panes that stand side by side."""

from collections.abc import Sequence
from dataclasses import replace

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.engine.edits.settings import choose_model, set_knob
from playground.engine.edits.showing import set_display
from playground.engine.edits.sources import set_recipe
from playground.engine.edits.spread_values import recipe_values, setting_values
from playground.engine.experiment import Experiment, Pin
from playground.models.capabilities import Counterpart

MAX_PINS = 4


def _row(experiment: Experiment) -> list[Pin | None]:
    """The task's pins in their order on screen, with None for the live pane."""
    row: list[Pin | None] = list(experiment.task_pins)
    row.insert(experiment.live_place, None)
    return row


def _with_row(experiment: Experiment, row: Sequence[Pin | None]) -> Experiment:
    others = (pin for pin in experiment.pins if pin.model.task is not experiment.task)
    pinned = replace(experiment, pins=(*others, *dict.fromkeys(filter(None, row))))
    return set_display(pinned, live_place=None if row[-1] is None else row.index(None))


def pin(experiment: Experiment, with_points: bool = False) -> Experiment:
    new = Pin.of(experiment, with_points)
    if new in experiment.pins:
        raise PlaygroundError(tr("These settings are pinned already. Change one, then pin again."))
    row = [each for each in _row(experiment) if not (each and _is_live(experiment, each))]
    _check_room(row)
    return _with_row(experiment, [*(each or new for each in row), None])


def _check_room(row: Sequence[Pin | None]) -> None:
    if len(row) > MAX_PINS:
        raise PlaygroundError(
            tr("Up to {most} settings can be pinned. Close one first.", most=MAX_PINS)
        )


def counterpart_pin(experiment: Experiment) -> Pin:
    assert isinstance(experiment.model, Counterpart)
    return Pin(experiment.model.counterpart(), experiment.standardize, seed=experiment.seed)


def pin_counterpart(experiment: Experiment) -> Experiment:
    """On the same points, in place of any pane of that model that shares them."""
    new = counterpart_pin(experiment)
    row = [e for e in _row(experiment) if not e or e.points or type(e.model) is not type(new.model)]
    _check_room(row)
    return set_display(_with_row(experiment, [new, *row]), stage="canvas")


def with_counterpart_following(before: Experiment, now: Experiment) -> Experiment:
    """A pane that was the live model's counterpart before an edit is still that after it."""
    same_kind = type(before.model) is type(now.model)
    if not (now.pins and same_kind and isinstance(now.model, Counterpart)):
        return now
    old, new = counterpart_pin(before), counterpart_pin(now)
    if old == new or old not in now.pins:
        return now
    return _with_row(now, [new if each == old else each for each in _row(now)])


def _is_live(experiment: Experiment, pin: Pin) -> bool:
    return experiment.pinned(pin).fit_key() == experiment.fit_key()


def recall(experiment: Experiment, pin: Pin) -> Experiment:
    """Make a pinned pane the live one, and pin the live one. Every pane shows what it did."""
    row, old = _row(experiment), Pin.of(experiment)
    row = [None if each == pin else each or old for each in row]
    if any(_is_live(experiment, each) for each in experiment.task_pins):
        row.pop(experiment.live_place)
    if pin.points is not None:  # those that shared the live points must now keep them
        points = Pin.of(experiment, with_points=True).points
        row = [each and replace(each, points=each.points or points) for each in row]
        row = [e and (replace(e, points=None) if e.points == pin.points else e) for e in row]
        experiment = set_display(experiment, positive=-1, cell=None, selected=())
    return _with_row(choose_model(experiment, type(pin.model)).following(pin), row)


def close_pane(experiment: Experiment, pin: Pin | None) -> Experiment:
    """A pin's pane, or else the live one, whose role then goes to the last of the others."""
    closed = (experiment.pinned(pin) if pin else experiment).fit_key()
    others = [each for each in experiment.task_pins if experiment.pinned(each).fit_key() != closed]
    if others and experiment.fit_key() == closed:
        experiment = recall(experiment, others[-1])
    row = _row(experiment)
    return _with_row(
        experiment, [e for e in row if e is None or experiment.pinned(e).fit_key() != closed]
    )


def stop_comparing(experiment: Experiment) -> Experiment:
    return set_apart(_with_row(experiment, [None]), False)


def set_apart(experiment: Experiment, on: bool) -> Experiment:
    """Whether each pane becomes two: one with its training points, one with its test points."""
    if on and not all(pane.has_test_points for pane in experiment.panes()):
        raise PlaygroundError(tr("There are no test points. Draw some, or set a share aside."))
    return set_display(experiment, points="apart" if on else "together", stage="canvas")


def spread(experiment: Experiment, path: str) -> Experiment:
    """Four panes for a model's setting, in place of the present ones."""
    values, live = setting_values(experiment, path)
    return _spread([set_knob(experiment, path, value) for value in values], live, False)


def spread_recipe(experiment: Experiment, name: str) -> Experiment:
    """Four panes for the generator's "size" or "noise", each with points of its own."""
    values, live = recipe_values(experiment, name)
    return _spread([set_recipe(experiment, name, value) for value in values], live, True)


def _spread(panes: list[Experiment], live: int, with_points: bool) -> Experiment:
    row = [None if at == live else Pin.of(pane, with_points) for at, pane in enumerate(panes)]
    return set_display(_with_row(panes[live], row), stage="canvas")
