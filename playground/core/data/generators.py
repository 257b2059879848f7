"""The built-in truths, and the two kinds that users draw."""

from dataclasses import dataclass

from playground.core.data import shapes
from playground.core.messages import tr_later
from playground.core.task import Task

CURVE, PAINTED, TEXTBOOK = "curve", "painted", "textbook_sine"


@dataclass(frozen=True)
class Generator:
    title: str
    description: str
    shape: shapes.Shape | None  # None for a curve, and for painted classes
    size: int
    noise: float
    classes: int = 2
    task: Task = Task.CLASSIFICATION
    formula: str = ""
    outliers: float = 0.0
    # Whether its points have further columns, of pure noise, that can be switched on.
    padded: bool = False


def _curve(
    title: str, description: str, formula: str, size: int, noise: float, outliers: float = 0.0
) -> Generator:
    return Generator(title, description, None, size, noise, 2, Task.REGRESSION, formula, outliers)


GENERATORS = {
    "sine": _curve(
        tr_later("Sine"),
        tr_later("Ten noisy points on a smooth wave."),
        "sin(2*pi*x)",
        10,
        0.25,
    ),
    "step": _curve(
        tr_later("Step"),
        tr_later("A jump that no smooth curve can follow."),
        "1.5*step(x - 0.5) - 0.75",
        30,
        0.12,
    ),
    "outliers": _curve(
        tr_later("Line with outliers"),
        tr_later("A few wild points pull the fit away."),
        "1.6*x - 0.8",
        30,
        0.1,
        0.12,
    ),
    "blobs": Generator(
        tr_later("Blobs"),
        tr_later("Three round groups: an easy start."),
        shapes.blobs,
        150,
        0.2,
        classes=3,
    ),
    "moons": Generator(
        tr_later("Moons"),
        tr_later("Two arcs that no straight line parts."),
        shapes.moons,
        200,
        0.13,
    ),
    "rings": Generator(
        tr_later("Rings"), tr_later("One class surrounds the other."), shapes.rings, 200, 0.07
    ),
    "xor": Generator(
        tr_later("XOR"), tr_later("Neither input tells anything alone."), shapes.xor, 200, 0.06
    ),
    "spirals": Generator(
        tr_later("Spirals"),
        tr_later("Two arms, wound round each other."),
        shapes.spirals,
        300,
        0.03,
    ),
    "curse": Generator(
        tr_later("Noise dimensions"),
        tr_later("Easy, until you add useless inputs."),
        shapes.pair,
        200,
        0.25,
        padded=True,
    ),
    "uneven": Generator(
        tr_later("Uneven clusters"),
        tr_later("One large group and two small ones."),
        shapes.uneven,
        240,
        0.15,
        3,
        Task.CLUSTERING,
    ),
    "stretched": Generator(
        tr_later("Stretched clusters"),
        tr_later("Three long, slanted stripes."),
        shapes.stretched,
        240,
        0.05,
        3,
        Task.CLUSTERING,
    ),
}
OWN_TRUTHS = {
    CURVE: _curve(tr_later("Your own curve"), "", "", 15, 0.25),
    PAINTED: Generator(tr_later("Your own painting"), "", None, 150, 0.0),
}
TRUTHS = {
    **GENERATORS,
    **OWN_TRUTHS,
    TEXTBOOK: _curve(tr_later("Textbook sine"), "", GENERATORS["sine"].formula, 10, 0.3),
}
