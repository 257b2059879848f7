"""Follows plug-ins as they come, change and go."""

from dataclasses import replace

from playground.engine.experiment import Experiment
from playground.plugins import current


def renewed(experiment: Experiment) -> Experiment:
    """With each model as its plug-in now has it. If nothing has changed, the very same."""
    before = experiment.model, *(pin.model for pin in experiment.pins)
    before += experiment.remembered_models
    now = tuple(map(current, before))
    if all(new is old for new, old in zip(now, before, strict=True)):
        return experiment
    live, *others = now
    pins = tuple(replace(pin, model=m) for pin, m in zip(experiment.pins, others, strict=False))
    remembered = {type(model): model for model in reversed(others[len(pins) :])}
    remembered.pop(type(live), None)
    kept = tuple(reversed(remembered.values()))
    return replace(experiment, model=live, pins=pins, remembered_models=kept)
