"""The built-in classes and clusters. Each is a set of latent points, plus Gaussian noise."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.data.density import Density

XOR_SIDE = 0.8
PERIOD = 24  # every shape deals out its classes in a cycle that divides this


@dataclass(frozen=True)
class Draws:
    """The randomness that a generator shapes into points."""

    index: Ints  # N
    along: Floats  # N, uniform on [0, 1) and well spread, so that ten points leave no wide gap
    uniform: Floats  # N × 2, on [0, 1)
    noise: Floats  # N × 2, normal, with the recipe's standard deviation


Shape = Callable[[Draws], tuple[Floats, Ints]]


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def blobs(draws: Draws) -> tuple[Floats, Ints]:
    label = draws.index % 3
    return np.array([[-0.5, -0.35], [0.5, -0.3], [0.0, 0.45]])[label] + draws.noise, label


def pair(draws: Draws) -> tuple[Floats, Ints]:
    label = draws.index % 2
    return np.array([[-0.3, -0.3], [0.3, 0.3]])[label] + draws.noise, label


def moons(draws: Draws) -> tuple[Floats, Ints]:
    label = draws.index % 2
    upper = _polar(0.56, np.pi * draws.along) + np.array([-0.28, -0.14])
    return upper * (1 - 2 * label)[:, None] + draws.noise, label


def rings(draws: Draws) -> tuple[Floats, Ints]:
    label = draws.index % 2
    return _polar(np.where(label, 0.8, 0.35), 2 * np.pi * draws.along) + draws.noise, label


def xor(draws: Draws) -> tuple[Floats, Ints]:
    signs = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])[draws.index % 4]
    return signs * (0.08 + XOR_SIDE * draws.uniform) + draws.noise, draws.index % 2


def spirals(draws: Draws) -> tuple[Floats, Ints]:
    label = draws.index % 2
    turn = np.sqrt(0.02 + 0.98 * draws.along)
    return _polar(0.92 * turn, np.pi * (3 * turn + label)) + draws.noise, label


def uneven(draws: Draws) -> tuple[Floats, Ints]:
    label = np.array([0, 1, 2, 0, 0, 0, 0, 0])[draws.index % 8]
    centres = np.array([[-0.3, 0.0], [0.7, 0.3], [0.7, -0.25]])
    return centres[label] + draws.noise * np.array([1.8, 0.45, 0.45])[label, None], label


def stretched(draws: Draws) -> tuple[Floats, Ints]:
    label = draws.index % 3
    along = (1.7 * draws.along - 0.85)[:, None] * np.array([0.9, 0.44])
    across = (label - 1)[:, None] * np.array([-0.17, 0.35])
    return along + across + draws.noise, label


def latent(shape: Shape, index: Ints, along: Floats, uniform: Floats) -> Floats:
    """Rows of x, y, the factor on the noise there, and the class."""
    centres, labels = shape(Draws(index, along, uniform, np.zeros_like(uniform)))
    moved, _ = shape(Draws(index, along, uniform, np.ones_like(uniform)))
    return np.column_stack([centres, (moved - centres)[:, 0].round(9), labels])


def density_of(shape: Shape, noise: float) -> Density:
    """By the midpoint rule along the shape, in steps that are shorter than the noise is wide."""
    steps = max(64, round(6 / noise))
    index = np.arange(steps * PERIOD)
    along = (index // PERIOD + 0.5) / steps
    every = latent(shape, index, along, np.full((len(index), 2), 0.5))
    rows, counts = np.unique(every, axis=0, return_counts=True)
    side = XOR_SIDE if shape is xor else 0.0
    labels = rows[:, 3].astype(int)
    return Density(rows[:, :2], noise * rows[:, 2], labels, counts / len(index), side)
