"""The four values of a slider that are most worth seeing side by side."""

import math
from collections.abc import Iterable

import numpy as np

from playground.core.data.dataset import Role
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.params import Number
from playground.core.task import Task
from playground.core.text import listed
from playground.engine.experiment import Experiment
from playground.kernels import Linear

_COUNT = 4
_COUNTS = 1, 3, 9, 21
_FEW = 1, 2, 3, 5  # for a slider that ends before those do
_SHARES = 0, 0.2, 0.5, 1  # of a linear slider's length
_SIZES = 20, 60, 200, 600
_CURVE_SIZES = 10, 15, 100, 300
SPREADABLE_IN_RECIPE = "size", "noise"


def setting_values(experiment: Experiment, path: str) -> tuple[list[float], int]:
    """The values, and which of them is nearest to the present one."""
    numbers = experiment.model.numbers()
    if path not in numbers:
        raise PlaygroundError(
            tr("{path} has no slider. Choose from {offered}.", path=path, offered=listed(numbers))
        )
    declared, present = numbers[path]
    slider = declared.in_units(experiment.scale) if declared.units else declared
    if slider.landmarks:
        return _with_nearest(slider, _filled(slider, present), present)
    if slider.whole and slider.scale == "linear":
        return _with_nearest(slider, _counts(slider, _most(experiment)), present)
    return _with_nearest(slider, _along(slider), present)


def recipe_values(experiment: Experiment, name: str) -> tuple[list[float], int]:
    recipe = experiment.data.recipe
    if recipe is None or name not in SPREADABLE_IN_RECIPE:
        raise PlaygroundError(tr("Only a generator's points and noise can be compared this way."))
    slider, present = recipe.numbers()[name]
    sizes = _CURVE_SIZES if recipe.generator.task is Task.REGRESSION else _SIZES
    return _with_nearest(slider, sizes if name == "size" else _along(slider), present)


def _with_nearest(
    slider: Number, values: Iterable[float], present: float
) -> tuple[list[float], int]:
    ordered = sorted(set(values))
    gaps = [abs(slider.position(value) - slider.position(present)) for value in ordered]
    return ordered, gaps.index(min(gaps))


def _filled(slider: Number, present: float) -> list[float]:
    """The landmarks. If they are too few, the present value joins them, or one between two."""
    values = list(slider.landmarks)
    between = slider.value_at(float(np.mean([slider.position(value) for value in values[-2:]])))
    return list(dict.fromkeys([*values, present, between]))[:_COUNT]


def _most(experiment: Experiment) -> int:
    """Past this many neighbours, centres or components, the data allow no more."""
    data, task = experiment.data, experiment.task
    count = int(np.sum(data.usable(task) & (data.roles == Role.TRAIN)))
    flat = task is Task.PROJECTION and experiment.model.used_kernel in (None, Linear())
    return max(min(count, len(data.used)) if flat else count, 2)


def _counts(slider: Number, most: int) -> list[float]:
    fitting = (each for each in (_COUNTS, _FEW) if each[-1] <= min(slider.high, most))
    counts = next(fitting, range(1, min(most, _COUNT) + 1))
    return [min(max(count, slider.low), slider.high) for count in counts]


def _along(slider: Number) -> list[float]:
    """Round values, from near one end of the slider to near the other."""
    if slider.scale == "linear":
        return [float(f"{slider.low + s * (slider.high - slider.low):.2g}") for s in _SHARES]
    low, high = math.log10(slider.low), math.log10(slider.high)
    powers = low + (high - low) * (np.arange(_COUNT) + 0.5) / _COUNT
    wide = high - low > _COUNT - 0.01
    if wide:  # halves all go down, since rounding them to even would pair them up
        powers = np.ceil(powers.round(9) - 0.5)
    return [float(f"{10.0**power:.1g}") for power in powers]
