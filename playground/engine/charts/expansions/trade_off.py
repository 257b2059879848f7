"""The loss and ‖f‖² of a kernel model as its penalty moves, or else as it learns."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from playground.core.arrays import Floats
from playground.core.errors import PlaygroundError
from playground.core.progress import part
from playground.engine import edits
from playground.engine.experiment import Experiment
from playground.engine.training import FitAtStep
from playground.engine.validation.sweep import slider_of
from playground.models.expansions import Representer

_STOPS = 21
_SPAN = 20  # of ln λ. Below it little changes, so that is left out unless the fit is there


@dataclass(frozen=True, eq=False)
class TradeOff:
    """NaN marks what is not worked out yet, and fits that failed."""

    values: Floats  # of the penalty, or steps
    losses: Floats
    squared_norms: Floats


@lru_cache(maxsize=2)
def _known(key: Hashable) -> dict[float, tuple[float, float]]:
    """What has been found for one sweep, so that moving the penalty costs a single fit."""
    return {}


def trade_off(experiment: Experiment, trained: FitAtStep, function: int) -> Iterator[TradeOff]:
    """Ever fuller curves for one f of the fit. The first takes no work."""
    model, problem, run = experiment.model, trained.learned.problem, trained.learned.run
    assert isinstance(model, Representer)
    if model.penalty:
        slider = slider_of(experiment, model.penalty)
        first, last = slider.ends
        if slider.position(model.numbers()[model.penalty][1]) >= last - _SPAN:
            first = max(first, last - _SPAN)
        values = sorted({slider.value_at(at) for at in np.linspace(first, last, _STOPS).tolist()})
        values = values[:: slider.flexibility or 1]  # stiff fits are quickest, so they come first
        models = [edits.varied(experiment, {model.penalty: value}) for value in values]
    else:
        values = np.unique(np.linspace(0, run.last, _STOPS).round()).tolist()
        models = [model] * len(values)
    # By content, because another process gets a new copy of the data with each question.
    x = problem.inputs
    inputs = tuple(x) if x.dtype == object else x.tobytes()
    rows = inputs, problem.targets.tobytes(), problem.ids.tobytes()
    known = _known((models[0], function, problem.seed, rows))

    def so_far() -> TradeOff:
        at = np.sort(values)
        return TradeOff(at, *np.transpose([known.get(value, (np.nan, np.nan)) for value in at]))

    yield so_far()
    for index, (value, variant) in enumerate(zip(values, models, strict=True)):
        if value in known:
            continue
        assert isinstance(variant, Representer)
        figures = np.nan, np.nan
        with part(index, len(values)), np.errstate(all="ignore"), suppress(PlaygroundError):
            fit = variant.learn(problem) if model.penalty else run.at(int(value))
            if fit.converged or not model.penalty:
                whole = variant.kernel_sums(fit, problem)[function]
                figures = whole.loss, whole.squared_norm
        known[value] = figures
        yield so_far()
