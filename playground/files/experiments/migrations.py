"""Brings an experiment that was saved in an earlier format up to date. See docs/formats.md."""

import math
from dataclasses import replace

import numpy as np

from playground.core.data.dataset import FIRST_PLACED_ID, Dataset
from playground.core.params import UNIT, Scale
from playground.engine.edits.generated import sample_of
from playground.engine.edits.settings import ALL_DIGITS
from playground.engine.experiment import Experiment


def from_version_1(old: Experiment) -> Experiment:
    """It kept no spreads and no list of edited points, and sized the inputs another way."""
    new = replace(old, data=_with_edits(_with_spreads(old.data)))
    models = []
    for model in old.remembered_models:
        then, now = _version_1_scale(replace(old, model=model)), replace(new, model=model).scale
        models.append(model.rescaled(UNIT, then).rescaled(now, UNIT, ALL_DIGITS))
    kernel = old.kernel and old.kernel.rescaled(UNIT, _version_1_scale(old))
    kernel = kernel and kernel.rescaled(new.scale, UNIT, ALL_DIGITS)
    return replace(new, remembered_models=tuple(models), kernel=kernel)


def _version_1_scale(experiment: Experiment) -> Scale:
    """The reach was rounded to 1, 2 or 5 times a power of ten, and no penalty had units."""
    reach = experiment.scale.reach
    rounds = [float(f"{digit}e{math.floor(math.log10(reach))}") for digit in (1, 2, 5, 10)]
    return Scale(min(rounds, key=lambda candidate: abs(math.log(candidate / reach))))


def _with_spreads(data: Dataset) -> Dataset:
    if data.recipe is not None or not np.any(data.ids < FIRST_PLACED_ID):
        return data
    return replace(data, columns=tuple(replace(c, spread=0.0) for c in data.columns)).measured()


def _with_edits(data: Dataset) -> Dataset:
    if data.recipe is None:
        return data
    # The share of outliers was no setting, but the generator's own. Only curves had fresh points.
    recipe = replace(
        data.recipe, outliers=data.recipe.generator.outliers, fresh=data.recipe.is_curve
    )
    drawn = sample_of(recipe, recipe.size)
    _, now, then = np.intersect1d(data.ids, drawn.ids, return_indices=True)
    # Another machine's sine may differ in the last digit.
    same = np.isclose(data.values[now], drawn.values[then], rtol=0, atol=1e-12).all(axis=1)
    same &= data.labels[now] == drawn.labels[then]
    edited = frozenset(np.delete(drawn.ids, then[same]).tolist())
    return replace(data, recipe=recipe, edited=edited)
