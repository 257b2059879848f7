"""A feed-forward network, trained by backpropagation.

    a = W z + b, and then z = h(a), layer after layer. The last layer has no h.
    E = (Σₙ Eₙ + ½ λ ‖W‖²) / N

Eₙ is ½ (a − t)² for a curve, and −ln p(yₙ) with p = softmax(a) for classes.

x is inputs × N, and t is outputs × N, with a 1 for each point's class. The vector w holds all
weights and biases, and `decay` is λ / N for each weight and 0 for each bias. With one more
axis in front of w, x and t, the same code trains a stack of separate networks.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, pairwise

import numpy as np

from playground.core.arrays import Array, Floats

Layer = tuple[Floats, Floats]  # W and b
Loss = Callable[[Floats, Floats], tuple[Floats, Floats]]  # a, t → Σₙ Eₙ, ∂Eₙ/∂a

# h(a), and its slope in terms of z = h(a).
ACTIVATIONS: dict[str, tuple[Callable[[Floats], Floats], Callable[[Floats], Array]]] = {
    "tanh": (np.tanh, lambda z: 1 - z * z),
    "relu": (lambda a: np.maximum(a, 0), lambda z: z > 0),
    "sigmoid": (lambda a: (1 + np.tanh(a / 2)) / 2, lambda z: z * (1 - z)),
    "linear": (lambda a: a, np.ones_like),
}


def layers_in(w: Floats, sizes: Sequence[int]) -> list[Layer]:
    """Views of w, so they follow it as it changes."""
    layers = []
    for inputs, units in pairwise(sizes):
        weights, biases, w = np.split(w, [units * inputs, units * (inputs + 1)], axis=-1)
        layers.append((weights.reshape(*w.shape[:-1], units, inputs), biases[..., None]))
    return layers


def forward(layers: list[Layer], activation: str, x: Floats) -> list[Floats]:
    """The inputs, each hidden layer's z, and the last layer's a."""
    h, _ = ACTIVATIONS[activation]
    z = [x]
    for weights, biases in layers:
        a = weights @ z[-1]
        a += biases
        z.append(h(a) if len(z) < len(layers) else a)
    return z


def squared_error(a: Floats, t: Floats) -> tuple[Floats, Floats]:
    delta = a - t
    return np.vecdot(delta, delta).sum(axis=-1) / 2, delta


def cross_entropy(a: Floats, t: Floats) -> tuple[Floats, Floats]:
    a = a - a.max(axis=-2, keepdims=True)  # changes no p, and prevents overflow
    odds = np.exp(a)
    total = odds.sum(axis=-2, keepdims=True)
    return np.vecdot(np.log(total) - a, t).sum(axis=-1), odds / total - t


def backpropagate(
    layers: list[Layer], activation: str, loss: Loss, x: Floats, t: Floats
) -> tuple[Floats, Floats]:
    """The mean of Eₙ, and its gradient. Each unit's δ is ∂Eₙ/∂a."""
    _, slope = ACTIVATIONS[activation]
    z = forward(layers, activation, x)
    error, delta = loss(z[-1], t)
    gradient: list[Floats] = []
    for k in reversed(range(len(layers))):
        by_weight, by_bias = delta @ z[k].mT, delta.sum(axis=-1)  # ∂E/∂W = δ zᵀ, ∂E/∂b = δ
        gradient[:0] = by_weight.reshape(*x.shape[:-2], -1), by_bias
        if k > 0:
            delta = slope(z[k]) * (layers[k][0].mT @ delta)  # δ goes back through the weights
    return error / x.shape[-1], np.concatenate(gradient, axis=-1) / x.shape[-1]


def adam(
    w: Floats, objective: Callable[[], tuple[Floats, Floats]], decay: Floats, rate: float
) -> Iterator[Floats]:
    """Changes w in place, and yields E before each step. A step sees all points: one epoch.

    It is gradient descent with momentum, in which each weight's gradient is divided by its
    usual size, so that one rate suits them all.
    """
    mean, square = np.zeros_like(w), np.zeros_like(w)
    for epoch in count(1):
        error, gradient = objective()
        pull = decay * w
        yield error + np.vecdot(pull, w) / 2
        gradient += pull
        mean += 0.1 * (gradient - mean)
        square += 0.001 * (gradient * gradient - square)
        unbiased = (1 - 0.999**epoch) ** 0.5 / (1 - 0.9**epoch)  # both averages began at 0
        w -= rate * unbiased * mean / (np.sqrt(square) + 1e-6)
