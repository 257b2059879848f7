"""What a model or its fits may also do. Each is opted into by inheriting from it.

Class scores and probabilities are in classifiers.py.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.data.scaler import Scaler
from playground.core.errors import PlaygroundError
from playground.core.messages import tr_later
from playground.core.progress import checkpoint
from playground.models.contract import Fit, Model, Problem


@dataclass(frozen=True, eq=False)
class Run:
    """The fits that learning went through, from step 0 to `last`. Each is made when asked for."""

    at: Callable[[int], Fit]
    last: int = 0
    objective: Floats | None = None  # (step, value) rows, if the model names an objective

    @classmethod
    def of(cls, fit: Fit) -> Self:
        return cls(lambda step: fit)


class Iterative(Model):
    """It learns in steps, which the player shows."""

    objective: ClassVar[str] = ""  # the symbol of what learning lowers, if there is such a thing
    monotone: ClassVar[bool] = True  # whether no step can raise it
    steps_overfit: ClassVar[bool] = True  # whether more steps make it more flexible
    # If two kinds of step take turns: the legend's entries for odd steps and for even ones.
    phases: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def run(self, problem: Problem) -> Run: ...

    def learn(self, problem: Problem) -> Fit:
        run = self.run(problem)
        return run.at(run.last)


class Randomised(Model):
    """Its result depends on the problem's seed."""

    reseed_title: ClassVar[str]  # the label of the button that gives it a new one


class WarmStart(Model):
    @abstractmethod
    def draft(self, problem: Problem, earlier: Fit) -> Fit | None:
        """During a drag: the finished fit, found more quickly from that of a moment ago.

        `earlier` is of this kind of model, but its points and settings may differ. A draft must
        agree with `learn` on 99 % of the plane. None: there is no such shortcut now.
        """


class SharedSweep(Model):
    """Many values of one hyperparameter share their work.

    Each shortcut may leave any entry NaN, and the engine then fits the model in the plain way.
    """

    shared: ClassVar[str]  # that hyperparameter
    fine_stops: ClassVar[bool] = True  # whether further values cost so little that charts take more

    @abstractmethod
    def predict_for(self, values: Sequence[float], problem: Problem, queries: Array) -> Floats:
        """The predictions, values × queries."""

    def predict_for_each(
        self, values: Sequence[float], problems: Sequence[Problem], queries: Sequence[Array]
    ) -> list[Floats]:
        """`predict_for` on several folds or resamples. Override it if they can share work too.

        Each problem has passed `check`, and has its own queries. They may differ in size.
        """
        found = [np.full((len(values), len(each)), np.nan) for each in queries]
        for index, problem in enumerate(problems):
            checkpoint()
            with suppress(PlaygroundError):
                found[index] = self.predict_for(values, problem, queries[index])
        return found

    @classmethod
    def takes_many(cls) -> bool:
        return cls.predict_for_each is not SharedSweep.predict_for_each

    def leave_one_out(self, values: Sequence[float], problem: Problem) -> Floats:
        """Each row's prediction by a fit on all the other rows, values × rows."""
        return np.full((len(values), len(problem)), np.nan)


class WarmSweep(Model):
    """Whichever setting a chart varies, each fit is a good start for the next."""

    @abstractmethod
    def predict_along(
        self, models: Sequence[Self], problems: Sequence[Problem], queries: Sequence[Array]
    ) -> list[Floats]:
        """For each problem, models × queries. Where they are NaN, the engine fits the plain way.

        The models are this one and its neighbours. Only this one has checked the problems.
        """


class Handles(Model):
    """It can start from points that the user places. Its fits are `HandleFit`s."""

    @abstractmethod
    def with_handles(self, points: Floats) -> Self:
        """The model that starts from these points, in the data's units; with none, by itself."""

    @abstractmethod
    def placed_handles(self) -> tuple[tuple[float, ...], ...]:
        """The points that the user gave it to start from."""


class Counterpart(Model):
    """It is best understood beside another model, which one click puts there."""

    counterpart_title: ClassVar[str]  # the label of that button

    @abstractmethod
    def counterpart(self) -> Model: ...


class KernelMixture(Model):
    """It weighs the terms of its kernel, so of the user's kernels only a sum suits it."""

    @abstractmethod
    def symbols(self) -> list[str]:
        """A short name for each of the kernels that it mixes."""

    @abstractmethod
    def rivals(self) -> list[tuple[str, Model]]:
        """Simpler models that it ought to beat, with their names."""


class LinearInWeights(Model):
    """y(x) = Σ wⱼ φⱼ(x) on one input, so the user can set w. Its fits are `LinearFit`s."""

    @property
    @abstractmethod
    def weight_count(self) -> int: ...

    @property
    @abstractmethod
    def penalties(self) -> Floats:
        """For each weight, λ if the error has ½ λ wⱼ² added, and 0 if the weight is free."""

    @property
    def penalised(self) -> bool:
        """Whether its weights may be other than those with the least training error."""
        return bool(self.penalties.any())


class HandleFit(Fit):
    @abstractmethod
    def handles(self) -> Floats:
        """The points of the fit that the user may drag."""


class Weighted(Fit):
    @abstractmethod
    def named_weights(self) -> dict[str, float]: ...


class LinearFit(Weighted):
    weights: Floats

    @abstractmethod
    def basis(self, x: Floats) -> Floats:
        """φⱼ(x), shape (len(x), number of weights). φ₀ is 1."""


class Unsupervised(Fit):
    """A fit without targets has to say what its error is."""

    # What the mean of its losses is called: under a score, and on a chart's axis.
    loss_name: ClassVar[str] = tr_later("mean distance²")
    loss_title: ClassVar[str] = tr_later("mean distance²")

    @abstractmethod
    def losses(self, inputs: Array) -> Floats:
        """For each input, how badly it is fitted: its squared distance to what stands for it."""

    def fitted(self, inputs: Array) -> tuple[Array, Floats]:
        """The training rows' outputs and losses. In the middle of a run they may lag behind."""
        return self.predict(inputs), self.losses(inputs)


class Density(Unsupervised):
    """Its losses are −ln p(x), which may be negative. Held-out points can choose its settings."""

    loss_name = tr_later("mean −ln p(x)")
    loss_title = tr_later("−log-likelihood per point")


def log_volume(scaler: Scaler) -> float:
    """What −ln p gains on the way back from the scaler's units."""
    return 0.0 if scaler.spread is None else float(np.log(scaler.spread).sum())


class SoftClusters(Unsupervised):
    """Each input belongs to every cluster in part."""

    @abstractmethod
    def responsibilities(self, inputs: Floats) -> Floats:
        """Each cluster's share in each input, K × N."""

    def fitted_responsibilities(self, inputs: Floats) -> Floats:
        """Those of the training rows. In the middle of a run they may lag behind."""
        return self.responsibilities(inputs)


class Projection(Unsupervised):
    """Its `predict` gives each input's coordinates, and its model has a `components` setting."""

    loss_title = tr_later("reconstruction error")

    # The share of the training rows' variance along each axis, kept or not, largest first.
    spectrum: Floats

    def rebuild(self, inputs: Floats) -> Floats | None:
        """What the kept components make of the inputs. None where that has no place among them."""
        return None
