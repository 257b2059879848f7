"""Changes to what is on show: layers, selections, and the settings pinned for comparison."""

from dataclasses import fields, replace
from typing import Any

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.engine.edits.settings import choose_model
from playground.engine.experiment import Experiment, Pin

MAX_PINS = 4


def set_display(experiment: Experiment, **changes: Any) -> Experiment:
    return replace(experiment, display=replace(experiment.display, **changes))


def show_layer(experiment: Experiment, role: str, shown: bool) -> Experiment:
    hidden = experiment.display.hidden
    return set_display(experiment, hidden=hidden - {role} if shown else hidden | {role})


def select(experiment: Experiment, *ids: int) -> Experiment:
    return set_display(experiment, selected=tuple(dict.fromkeys(ids))[:2])


def pin(experiment: Experiment) -> Experiment:
    if len(experiment.panes()) > MAX_PINS:
        raise PlaygroundError(
            tr("Up to {most} settings can be pinned. Close one first.", most=MAX_PINS)
        )
    new = Pin(**{field.name: getattr(experiment, field.name) for field in fields(Pin)})
    if new in experiment.pins:
        raise PlaygroundError(tr("These settings are pinned already. Change one, then pin again."))
    return replace(experiment, pins=(*experiment.pins, new))


def unpin(experiment: Experiment, pin: Pin) -> Experiment:
    return replace(experiment, pins=tuple(other for other in experiment.pins if other != pin))


def recall(experiment: Experiment, pin: Pin) -> Experiment:
    """Make a pin's settings the live ones."""
    return replace(choose_model(experiment, type(pin.model)), **vars(pin))
