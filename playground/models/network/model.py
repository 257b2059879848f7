"""The settings of a network, and its training run."""

import math
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any, ClassVar, Self

import numpy as np

from playground.core.arrays import Array, Floats, batches
from playground.core.data.scaler import Scaler
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.params import Choice, Knob, Number, declare
from playground.core.progress import checkpoint, part
from playground.core.task import Task
from playground.core.text import number
from playground.models.capabilities import Iterative, Randomised, Run, SharedSweep
from playground.models.contract import Problem
from playground.models.network import algorithm
from playground.models.network.algorithm import Loss, adam, backpropagate, layers_in
from playground.models.network.counts import Counts
from playground.models.network.fit import ClassesFit, CurveFit, NetworkFit, single

_MOST_LAYERS, _MOST_UNITS = 6, 256
_MOST_NUMBERS = 40_000_000  # in the inputs, and in the weights of all epochs
_CACHE_COST = 8  # of a unit at a point, so that a stack of networks fits the processor's cache
# Two sliders that are views of `layers`.
_WIDTH = Number(
    tr_later("Width"),
    tr_later("Units in a hidden layer."),
    1,
    32,
    whole=True,
    scale="log",
    limits=(1, _MOST_UNITS),
    flexibility=1,
)
_DEPTH = Number(
    tr_later("Depth"),
    tr_later("Hidden layers."),
    1,
    4,
    whole=True,
    limits=(1, _MOST_LAYERS),
    flexibility=1,
)


def _scaler(inputs: Floats) -> Scaler:
    """Like standardising, but a point's length does not grow with the number of inputs."""
    usual = Scaler.of(inputs)
    assert usual.spread is not None
    # An input that is nearly always the same, like a pixel near the edge, must not be blown up.
    spread = np.maximum(usual.spread, np.ptp(inputs, axis=0) / 6)
    return Scaler(usual.mean, spread * math.sqrt(max(len(spread) / 2, 1)))


@lru_cache(maxsize=4)  # every fold and every frame of a drag starts alike
def _start(sizes: tuple[int, ...], seed: int) -> Floats:
    """Random weights. They depend on no point, and a wider layer keeps those of a narrower one."""
    w: Array = np.zeros(sum(units * (inputs + 1) for inputs, units in pairwise(sizes)), np.float32)
    for k, (weights, biases) in enumerate(layers_in(w, sizes)):
        for unit in range(len(weights)):
            draws = np.random.default_rng([seed, k, unit]).standard_normal(sizes[k] + 1)
            draws /= math.sqrt(sizes[k] if k else min(sizes[0] / 2, 1))
            biases[unit], weights[unit] = draws[0], draws[1:]
    weights *= 0.1  # the last layer's, so that it starts with hardly an opinion
    biases[:] = 0
    w.flags.writeable = False
    return w


@dataclass(frozen=True, eq=False)
class _Examples:
    """A problem as the algorithm takes it, and the way from weights back to a fit."""

    x: Floats
    t: Floats
    sizes: tuple[int, ...]
    start: Floats
    make_fit: Callable[..., NetworkFit]

    def fit(self, w: Floats, **fields: Any) -> NetworkFit:
        return self.make_fit(layers=layers_in(w.astype(float), self.sizes), **fields)


@dataclass(frozen=True)
class Network(Iterative, Randomised, SharedSweep):
    title = tr_later("Neural network")
    objective = "E"
    monotone = False
    reseed_title = tr_later("New starting weights")
    shared = "epochs"
    isotropic = False
    learns_scales = True
    scale_free = True
    loss: ClassVar[Loss]

    layers: tuple[int, ...] = declare(
        (8, 8),
        Counts(
            tr_later("Layers"),
            tr_later("The units in each hidden layer, such as 8,4."),
            _MOST_LAYERS,
            _MOST_UNITS,
        ),
    )
    activation: str = declare(
        "tanh",
        Choice(
            tr_later("Activation"),
            tr_later("The bend in each hidden unit."),
            {
                "tanh": tr_later("tanh"),
                "relu": tr_later("ReLU"),
                "sigmoid": tr_later("Sigmoid"),
                "linear": tr_later("Linear"),
            },
        ),
    )
    rate: float = declare(
        0.03,
        Number(
            tr_later("Learning rate"),
            tr_later("About how far a weight moves in one epoch."),
            0.001,
            10,
            "η",
            scale="log",
            limits=(1e-9, 1e6),
        ),
    )
    lam: float = declare(
        math.exp(-3),
        Number(
            tr_later("Decay"),
            tr_later("Penalises large weights."),
            math.exp(-8),
            math.exp(3),
            "ln λ",
            scale="ln",
            limits=(0, 1e6),
            flexibility=-1,
        ),
    )
    epochs: int = declare(
        300,
        Number(
            tr_later("Epochs"),
            tr_later("Passes through the points."),
            1,
            2000,
            whole=True,
            scale="log",
            limits=(1, 5000),
            flexibility=1,
        ),
    )

    def knobs(self) -> list[Knob]:
        usual = self.default("layers")
        width = Knob("width", _WIDTH, max(self.layers), max(usual))
        return [width, Knob("depth", _DEPTH, len(self.layers), len(usual)), *super().knobs()]

    def set(self, path: str, value: Any) -> Self:
        """Uneven layers keep their proportions, and a new layer is like the last."""
        if path == "width":
            factor = _WIDTH.parse(value, path) / max(self.layers)
            return replace(self, layers=tuple(max(round(n * factor), 1) for n in self.layers))
        if path == "depth":
            longest = self.layers + self.layers[-1:] * _MOST_LAYERS
            return replace(self, layers=longest[: int(_DEPTH.parse(value, path))])
        return super().set(path, value)

    @property
    def takes_bytes(self) -> bool:
        return True  # it refuses a table that large unread

    def check(self, problem: Problem) -> None:
        super().check(problem)
        self.check_count(problem, _MOST_NUMBERS // 4 // problem.inputs.shape[1])

    @abstractmethod
    def _goal(self, targets: Array) -> tuple[Floats, Callable[..., NetworkFit]]:
        """What the outputs should be, and what makes a fit."""

    def _examples(self, problem: Problem) -> _Examples:
        t, make_fit = self._goal(problem.targets)
        scaler = _scaler(problem.inputs)
        sizes = problem.inputs.shape[1], *self.layers, len(t)
        start = _start(sizes, problem.seed)
        if self.epochs > (most := _MOST_NUMBERS // len(start)):
            text = tr("With so many weights it can keep up to {most:,} epochs.", most=most)
            raise PlaygroundError(text)
        make_fit = partial(make_fit, activation=self.activation, scaler=scaler)
        # Single precision is twice as fast, and ample for steps of this size.
        return _Examples(single(scaler.apply(problem.inputs).T), single(t), sizes, start, make_fit)

    def run(self, problem: Problem) -> Run:
        own = self._examples(problem)
        path, losses = self._train(
            own.start.copy(), own.sizes, own.x, own.t, range(self.epochs + 1)
        )
        if not np.isfinite(losses).all():
            raise PlaygroundError(self._diverged())

        def at(epoch: int) -> NetworkFit:
            warnings = self._warnings(losses[: epoch + 1])
            return own.fit(path[epoch], losses=losses, epoch=epoch, warnings=warnings)

        return Run(at, self.epochs, np.column_stack([np.arange(len(losses)), losses]))

    def _train(
        self, w: Floats, sizes: Sequence[int], x: Floats, t: Floats, kept: Container[int]
    ) -> tuple[dict[int, Floats], Floats]:
        """The weights after the epochs that are `kept`, and E at the start and after each epoch."""
        decay = np.zeros_like(w)
        for weights, _ in layers_in(decay, sizes):
            weights[:] = self.lam / x.shape[-1]
        layers, loss = layers_in(w, sizes), type(self).loss
        objective = partial(backpropagate, layers, self.activation, loss, x, t)
        descent = adam(w, objective, decay, self.rate)
        path, losses = {}, np.empty((self.epochs + 1, *w.shape[:-1]))
        with np.errstate(all="ignore"):
            for epoch in range(len(losses)):
                checkpoint(epoch / len(losses))
                losses[epoch] = next(descent)
                if epoch in kept:
                    path[epoch] = w.copy()
        return path, losses

    def _diverged(self) -> str:
        return tr(
            "Training diverges: steps of η = {rate} overshoot, and raise the loss. "
            "Lower the learning rate.",
            rate=number(self.rate),
        )

    def _warnings(self, losses: Floats) -> tuple[str, ...]:
        """The first few steps may overshoot at any rate, so a small rise is no divergence."""
        recent = float(np.median(losses[-20:]))
        return (self._diverged(),) if recent > 1.1 * losses[0] + 0.1 else ()

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Array) -> Floats:
        return self.predict_for_each(values, [problem], [queries])[0]

    def predict_for_each(
        self, values: Sequence[float], problems: Sequence[Problem], queries: Sequence[Array]
    ) -> list[Floats]:
        """A shorter run is the start of the longest, and problems of one shape train as a stack.

        None is padded to another's shape, so each is rounded just as it would be alone.
        """
        epochs = [int(value) for value in values]
        longest = replace(self, epochs=max(epochs))
        examples = [longest._examples(problem) for problem in problems]
        alike = defaultdict(list)
        for index, own in enumerate(examples):
            alike[own.sizes, len(problems[index])].append(index)
        stacks = [
            (sizes, indices[some])
            for (sizes, count), indices in alike.items()
            for some in batches(len(indices), _CACHE_COST * count * max(sizes))
        ]
        found = [np.full((len(epochs), len(asked)), np.nan) for asked in queries]
        for done, (sizes, stack) in enumerate(stacks):
            arrays = [(examples[i].start, examples[i].x, examples[i].t) for i in stack]
            w, x, t = map(np.stack, zip(*arrays, strict=True))
            with part(done, len(stacks)):
                path, losses = longest._train(w, sizes, x, t, set(epochs))
            for place in np.flatnonzero(np.isfinite(losses).all(axis=0)):
                index = stack[place]
                for row, epoch in enumerate(epochs):
                    fit = examples[index].fit(
                        path[epoch][place], losses=losses[:, place], epoch=epoch
                    )
                    found[index][row] = fit.predict(queries[index])
        return found


@dataclass(frozen=True)
class NetworkClassifier(Network):
    name = "network"
    description = tr_later("Layers of simple units learn their own features.")
    task = Task.CLASSIFICATION
    fit_type = ClassesFit
    loss = algorithm.cross_entropy

    def _goal(self, targets: Array) -> tuple[Floats, Callable[..., NetworkFit]]:
        classes = np.unique(targets)
        t = classes[:, None] == targets
        return t, partial(ClassesFit, classes=classes)


@dataclass(frozen=True)
class NetworkRegression(Network):
    name = "network-regression"
    description = tr_later("Builds a curve out of learned bends.")
    task = Task.REGRESSION
    fit_type = CurveFit
    loss = algorithm.squared_error

    def _goal(self, targets: Array) -> tuple[Floats, Callable[..., NetworkFit]]:
        scaler = Scaler.of(targets[:, None])
        assert scaler.mean is not None and scaler.spread is not None
        varies = np.ptp(targets) > 0  # otherwise the curve is that one value, in any units
        fit = partial(CurveFit, mean=float(scaler.mean[0]), spread=float(scaler.spread[0] * varies))
        return scaler.apply(targets[:, None]).T * varies, fit
