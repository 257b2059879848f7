"""The entries of the canvas's legend. Each switches a layer: the marks of one role."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from playground.core.data.dataset import Role
from playground.core.marks import Key
from playground.core.messages import tr
from playground.core.styles import MarkStyle
from playground.core.task import Task
from playground.engine.experiment import Experiment
from playground.engine.guess.rules import active_guess, withheld_layers
from playground.engine.guess.styles import guess_keys
from playground.kernels import Linear


def _key(text: str, role: str, line: bool = False, area: bool = False) -> Key:
    return Key(text, role, line=line, area=area, layer=role)


def own_key(role: str, style: MarkStyle) -> Key:
    area = style.field is not None or not (style.line or style.dots or style.legend)
    return _key(tr(style.legend or style.switch), role, style.line is not None, area)


def layer_keys(
    experiment: Experiment, own: Mapping[str, MarkStyle], drawn: Collection[str] = ()
) -> list[Key]:
    """Every layer that applies, on or off, in an order that switching does not change."""
    data, task, hidden = experiment.data, experiment.task, experiment.display.hidden
    counts = np.bincount(data.roles[data.usable(task)], minlength=len(Role))
    keys = [_key(tr("Training"), "train")]
    if counts.sum() > counts[Role.TRAIN] + counts[Role.FRESH]:
        keys.append(_key(tr("Test"), "test"))
    if counts[Role.FRESH]:
        keys.append(Key(tr("Fresh test set"), "fresh", layer="test"))
    if (guess := active_guess(experiment)) is not None:
        keys += guess_keys(guess)
    if task is Task.CLASSIFICATION:
        keys.append(_key(tr("Misclassified"), "mistake"))
    # These have marks only at times, such as during a step, and are listed only then.
    occasional = [_key(tr("Validation"), "held"), _key(tr("In the chosen cell"), "lit")]
    tools = []
    if data.is_plane:
        if task is Task.REGRESSION:
            keys.append(_key(tr("Fit"), "fit", line=True))
            if experiment.truth is not None:
                keys.append(_key(tr("True curve"), "truth", line=True))
            keys.append(_key(tr("Residuals"), "residual", line=True))
        elif task not in (Task.PROJECTION, Task.RANKING) and experiment.model.has_regions:
            keys.append(_key(tr("Boundary"), "boundary", line=True))
        if task is not Task.REGRESSION and experiment.truth is not None:
            bayes = task is Task.CLASSIFICATION
            name = tr("Bayes boundary") if bayes else tr("True clusters")
            keys.append(_key(name, "truth", line=True))
        for role, style in own.items():
            if style.switch or style.legend:
                (keys if style.switch else occasional).append(own_key(role, style))
        occasional.append(_key(tr("Resampled fits"), "resample", line=True))
        occasional.append(_key(tr("Their mean"), "mean", line=True))
        if experiment.model.used_kernel not in (None, Linear()):
            tools.append(_key(tr("Shade k(x, ·)"), "similarity", area=True))
            if not task.numeric:
                tools.append(_key(tr("Feature space"), "features", area=True))
    keys += [key for key in occasional if key.role in drawn or key.role in hidden]
    withheld = withheld_layers(experiment)
    keys = [key for key in keys if key.layer not in withheld]
    return [replace(key, off=True) if key.layer in hidden else key for key in (*keys, *tools)]
