"""How far a setting is worth taking with these points. Sliders and charts share the answer."""

import math
from dataclasses import replace

import numpy as np

from playground.core.params import Knob, Number
from playground.core.task import Task
from playground.engine.experiment import Experiment
from playground.engine.photos import compresses
from playground.engine.training import Split
from playground.engine.validation.folds import folds_of
from playground.models.capacity import Growing

_PAST_THE_POINTS = 2
_MOST_COLOURS = 128
_PLENTY = 100  # times as many points as the slider's end
_LEAST_TOP = 9  # or the slider would change with each of the first few points


def interpolation_threshold(experiment: Experiment, path: str) -> int | None:
    """The value at which the model has as many weights as training points, if it has one."""
    model = experiment.model
    if isinstance(model, Growing) and path == model.size:
        return len(Split.of(experiment).train) - 1
    return None


def suited(experiment: Experiment, path: str, slider: Number) -> Number:
    """The slider, ending where the points say. Typed values keep their limits."""
    if not (slider.whole and slider.scale == "linear" and slider.flexibility):
        return slider
    pool, model = Split.of(experiment).pool, experiment.model
    if len(pool) < 2:
        return slider
    if compresses(experiment):  # each doubling of the colours costs one more bit a pixel
        return replace(slider, high=_MOST_COLOURS, scale="log", limits=slider.bounds)
    if isinstance(model, Growing) and path == model.size:
        if len(pool) - 1 > slider.bounds[1]:  # the weights can never equal the points
            return slider
        past = math.ceil(model.weights_per_point * len(pool)) + _PAST_THE_POINTS
        top = min(max(past, _LEAST_TOP), slider.bounds[1])
    elif experiment.task is Task.CLUSTERING:
        top = min(slider.high, len(pool))
    elif experiment.task.supervised and slider.flexibility < 0:
        # A count that stiffens a model is a count of points, and each fold must have so many.
        plenty = len(pool) > _PLENTY * slider.high  # and slow to deal
        held = 0 if plenty else int(np.bincount(folds_of(experiment, pool)).max())
        top = min(slider.high, len(pool) - held)
    else:
        return slider
    return replace(slider, high=max(top, slider.low), limits=slider.bounds)


def suited_knobs(experiment: Experiment) -> list[Knob]:
    """The model's knobs, each with the slider that suits the points."""
    return [
        replace(knob, param=suited(experiment, knob.path, knob.param))
        if isinstance(knob.param, Number)
        else knob
        for knob in experiment.model.knobs()
    ]
