"""What a plug-in's predictions must be like."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.task import Task
from playground.core.text import listed, number, quoted
from playground.plugins.guard import Guard

MOST_CLUSTERS = 256


@dataclass(frozen=True)
class Checks:
    """Of what one function returned."""

    guard: Guard
    function: Callable[..., Any]

    def predictions(self, result: Any, count: int, task: Task, allowed: Array) -> Array:
        if task is Task.PROJECTION:
            return result
        values = self.numbers(result, (count,))
        if task.numeric:
            return values
        if len(strange := values[~np.isin(values, allowed)]):
            names = {"function": self._name, "value": number(strange[0])}
            if task is Task.CLASSIFICATION:
                known = listed(map(str, allowed))
                text = tr(
                    "{function} returned {value}, but the classes are {known}.",
                    known=known,
                    **names,
                )
            else:
                text = tr(
                    "{function} returned {value}, but clusters are numbered from 0 to {last}.",
                    last=MOST_CLUSTERS - 1,
                    **names,
                )
            raise self._mistake(text)
        return values.astype(int)

    def probabilities(self, result: Any, count: int, classes: int) -> Floats:
        values = self.numbers(result, (count, classes))
        if (values < -1e-9).any() or not np.allclose(values.sum(axis=1), 1, atol=1e-4):
            raise self._mistake(
                tr(
                    "{function} must return rows of probabilities that add up to 1.",
                    function=self._name,
                )
            )
        return values.clip(0, 1)

    def numbers(self, result: Any, shape: tuple[int, ...]) -> Floats:
        try:
            values = None if result is None or np.iscomplexobj(result) else np.array(result, float)
        except (TypeError, ValueError, OverflowError):
            values = None
        if values is None:
            raise self._mistake(
                tr(
                    "{function} must return an array of numbers, not {given}.",
                    function=self._name,
                    given=quoted(result),
                )
            )
        if values.shape not in (shape, (*shape, 1)):
            raise self._mistake(
                tr(
                    "{function} returned shape {given}, but it must be {wanted}.",
                    function=self._name,
                    given=values.shape,
                    wanted=shape,
                )
            )
        if not np.isfinite(values).all():
            raise self._mistake(tr("{function} returned NaN or infinity.", function=self._name))
        return values.reshape(shape)

    @property
    def _name(self) -> str:
        return getattr(self.function, "__name__", "predict")

    def _mistake(self, problem: str) -> PlaygroundError:
        return self.guard.mistake(problem, self.guard.source.result_of(self.function))
