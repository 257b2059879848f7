"""Seeded toy data. Point i depends on the seed and i alone, so a larger set extends a smaller."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.messages import tr_later
from playground.core.params import Choice, Number, Settings, declare
from playground.core.task import Task

MAX_GENERATED = 20_000
MAX_EXTRA = 200

_GOLDEN_RATIO = (1 + 5**0.5) / 2
_OUTLIER_SHARE = 0.12
_OUTLIER_JUMP = 1.5


@dataclass(frozen=True)
class Draws:
    """The randomness that a generator shapes into points."""

    index: Ints  # N
    along: Floats  # N, uniform on [0, 1) and well spread, so that ten points leave no wide gap
    uniform: Floats  # N × 2, on [0, 1)
    noise: Floats  # N × 2, normal, with the recipe's standard deviation


@dataclass(frozen=True)
class Generator:
    title: str
    description: str
    shape: Callable[[Draws], tuple[Floats, Ints]]
    size: int
    noise: float
    classes: int = 2
    task: Task = Task.CLASSIFICATION
    truth: Callable[[Floats], Floats] | None = None
    # The variance about the true curve that is there even at zero noise.
    extra_variance: float = 0.0
    # Whether its points have further columns, of pure noise, that can be switched on.
    padded: bool = False


def _curve(
    title: str,
    description: str,
    truth: Callable[[Floats], Floats],
    size: int,
    noise: float,
    outliers: float = 0.0,
) -> Generator:
    def shape(draws: Draws) -> tuple[Floats, Ints]:
        # Outliers go up as often as down, so the true curve stays the mean of the targets.
        jump = np.where(draws.uniform[:, 1] < 0.5, -_OUTLIER_JUMP, _OUTLIER_JUMP)
        t = truth(draws.along) + draws.noise[:, 0] + jump * (draws.uniform[:, 0] < outliers)
        return np.column_stack([draws.along, t]), np.zeros_like(draws.index)

    extra = outliers * _OUTLIER_JUMP**2
    return Generator(title, description, shape, size, noise, 2, Task.REGRESSION, truth, extra)


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blobs(draws: Draws) -> tuple[Floats, Ints]:
    label = draws.index % 3
    return np.array([[-0.5, -0.35], [0.5, -0.3], [0.0, 0.45]])[label] + draws.noise, label


def _pair(draws: Draws) -> tuple[Floats, Ints]:
    label = draws.index % 2
    return np.array([[-0.3, -0.3], [0.3, 0.3]])[label] + draws.noise, label


def _moons(draws: Draws) -> tuple[Floats, Ints]:
    label = draws.index % 2
    upper = _polar(0.56, np.pi * draws.along) + np.array([-0.28, -0.14])
    return upper * (1 - 2 * label)[:, None] + draws.noise, label


def _rings(draws: Draws) -> tuple[Floats, Ints]:
    label = draws.index % 2
    return _polar(np.where(label, 0.8, 0.35), 2 * np.pi * draws.along) + draws.noise, label


def _xor(draws: Draws) -> tuple[Floats, Ints]:
    signs = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])[draws.index % 4]
    return signs * (0.08 + 0.8 * draws.uniform) + draws.noise, draws.index % 2


def _spirals(draws: Draws) -> tuple[Floats, Ints]:
    label = draws.index % 2
    turn = np.sqrt(0.02 + 0.98 * draws.along)
    return _polar(0.92 * turn, np.pi * (3 * turn + label)) + draws.noise, label


def _uneven(draws: Draws) -> tuple[Floats, Ints]:
    label = np.array([0, 1, 2, 0, 0, 0, 0, 0])[draws.index % 8]
    centres = np.array([[-0.3, 0.0], [0.7, 0.3], [0.7, -0.25]])
    return centres[label] + draws.noise * np.array([1.8, 0.45, 0.45])[label, None], label


def _stretched(draws: Draws) -> tuple[Floats, Ints]:
    label = draws.index % 3
    along = (1.7 * draws.along - 0.85)[:, None] * np.array([0.9, 0.44])
    across = (label - 1)[:, None] * np.array([-0.17, 0.35])
    return along + across + draws.noise, label


GENERATORS = {
    "sine": _curve(
        tr_later("Sine"),
        tr_later("Ten noisy points on a smooth wave."),
        lambda x: np.sin(2 * np.pi * x),
        10,
        0.25,
    ),
    "step": _curve(
        tr_later("Step"),
        tr_later("A jump that no smooth curve can follow."),
        lambda x: np.where(x < 0.5, -0.75, 0.75),
        30,
        0.12,
    ),
    "outliers": _curve(
        tr_later("Line with outliers"),
        tr_later("A few wild points pull the fit away."),
        lambda x: 1.6 * x - 0.8,
        30,
        0.1,
        _OUTLIER_SHARE,
    ),
    "blobs": Generator(
        tr_later("Blobs"),
        tr_later("Three round groups: an easy start."),
        _blobs,
        150,
        0.2,
        classes=3,
    ),
    "moons": Generator(
        tr_later("Moons"), tr_later("Two arcs that no straight line parts."), _moons, 200, 0.13
    ),
    "rings": Generator(
        tr_later("Rings"), tr_later("One class surrounds the other."), _rings, 200, 0.07
    ),
    "xor": Generator(
        tr_later("XOR"), tr_later("Neither input tells anything alone."), _xor, 200, 0.06
    ),
    "spirals": Generator(
        tr_later("Spirals"), tr_later("Two arms, wound round each other."), _spirals, 300, 0.03
    ),
    "curse": Generator(
        tr_later("Noise dimensions"),
        tr_later("Easy, until you add useless inputs."),
        _pair,
        200,
        0.25,
        padded=True,
    ),
    "uneven": Generator(
        tr_later("Uneven clusters"),
        tr_later("One large group and two small ones."),
        _uneven,
        240,
        0.15,
        3,
        Task.CLUSTERING,
    ),
    "stretched": Generator(
        tr_later("Stretched clusters"),
        tr_later("Three long, slanted stripes."),
        _stretched,
        240,
        0.05,
        3,
        Task.CLUSTERING,
    ),
}


@dataclass(frozen=True)
class Recipe(Settings):
    """All that it takes to draw a generated data set again."""

    name: str = declare(
        "sine", Choice(tr_later("Generator"), "", {name: g.title for name, g in GENERATORS.items()})
    )
    size: int = declare(
        10,
        Number(
            tr_later("Points"),
            tr_later("How many points to draw."),
            2,
            MAX_GENERATED,
            whole=True,
            scale="log",
        ),
    )
    noise: float = declare(
        0.25,
        Number(
            tr_later("Noise"),
            tr_later("The standard deviation of the noise."),
            0,
            0.5,
            limits=(0, 10),
        ),
    )
    extra: int = declare(
        0,
        Number(
            tr_later("Extra inputs"),
            tr_later("How many more dimensions, of pure noise."),
            0,
            MAX_EXTRA,
            whole=True,
        ),
    )
    seed: int = declare(0, Number(tr_later("Seed"), "", 0, 2**53, whole=True))

    def applies(self, name: str) -> bool:
        return name != "extra" or self.generator.padded

    def padding(self, count: int, stream: int = 0) -> Floats:
        """The columns of noise. They tell nothing about the class."""
        width = MAX_EXTRA if self.generator.padded else 0
        return np.random.default_rng([self.seed, stream, 1]).uniform(-1, 1, (count, width))

    @classmethod
    def usual(cls, name: str) -> "Recipe":
        return cls(name, GENERATORS[name].size, GENERATORS[name].noise)

    @property
    def generator(self) -> Generator:
        return GENERATORS[self.name]

    @property
    def noise_variance(self) -> float:
        return self.noise**2 + self.generator.extra_variance

    def draw(self, count: int, stream: int = 0) -> tuple[Floats, Ints]:
        """Points and their classes. Each stream is an independent sample."""
        uniform, normal = np.random.default_rng([self.seed, stream]).spawn(2)
        index = np.arange(count)
        along = (uniform.random() + index * _GOLDEN_RATIO) % 1
        noise = self.noise * normal.standard_normal((count, 2))
        return self.generator.shape(Draws(index, along, uniform.random((count, 2)), noise))
