"""A Gaussian as the canvas and the panels show it."""

import math
from dataclasses import replace

import numpy as np

from playground.core.arrays import Floats
from playground.core.data.scaler import Scaler
from playground.core.marks import joined
from playground.core.text import listed_numbers, number
from playground.numerics.gaussians import Gaussian

_CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 73)).view(float).reshape(-1, 2)


def ellipses(density: Gaussian) -> Floats:
    """At 1 and 2 standard deviations, as the xy of one Curve."""
    return joined(density.mean + np.array([_CIRCLE, 2 * _CIRCLE]) @ density.root)


def in_data_units(density: Gaussian, scaler: Scaler) -> Gaussian:
    spread = 1.0 if scaler.spread is None else scaler.spread
    return replace(density, mean=scaler.undo(density.mean), scales=density.scales * spread)


def shape_texts(density: Gaussian) -> tuple[str, str, str]:
    """μ, σ and ρ on a plane. A thin ellipse, or one far from the origin, needs more digits."""
    sigma = np.hypot(*density.root)
    unit = np.where(sigma > 0, sigma, np.inf)
    rho = round(float(np.dot(*(density.root / unit).T)), 14)
    ratio = max(*np.abs(density.mean) / unit, 1) / max(1 - rho**2, 1e-13)
    digits = min(4 + int(math.log10(ratio)), 16)
    mean, spread = (
        listed_numbers(number(v, digits) for v in pair) for pair in (density.mean, sigma)
    )
    return mean, spread, number(rho, digits)


def density_text(log: float) -> str:
    """exp(log) as text, also where floating point cannot hold it."""
    return number(math.exp(log), 3) if abs(log) < 700 else f"exp({number(log, 5)})"
