"""Changes to what is on show: layers and selections."""

from dataclasses import replace
from typing import Any

from playground.engine.experiment import Experiment


def set_display(experiment: Experiment, **changes: Any) -> Experiment:
    return replace(experiment, display=replace(experiment.display, **changes))


def show_layer(experiment: Experiment, role: str, shown: bool) -> Experiment:
    hidden = experiment.display.hidden
    return set_display(experiment, hidden=hidden - {role} if shown else hidden | {role})


def select(experiment: Experiment, *ids: int) -> Experiment:
    return set_display(experiment, selected=tuple(dict.fromkeys(ids))[:2])
