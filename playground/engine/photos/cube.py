"""Colour space: the cube of red, green and blue, seen from one side."""

from itertools import combinations, product

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.marks import Box, ColouredDots, Label, Mark
from playground.core.messages import tr, tr_later

# From here no named corner lies behind the greys, near which most photographs lie.
USUAL_YAW = -0.3
_PITCH = 0.3
_MOST_DOTS = 3000
_DOTS_AN_EDGE = 110
_NAMES = {
    (0, 0, 0): tr_later("black"),
    (255, 0, 0): tr_later("red"),
    (0, 255, 0): tr_later("green"),
    (0, 0, 255): tr_later("blue"),
    (255, 255, 255): tr_later("white"),
}
_CORNERS = np.array(list(product((0, 255), repeat=3)))
_NAME_ROOM = 36, 4  # across and up


def _edges() -> Floats:
    """Colours along the twelve edges, so close together that they make lines."""
    ends = [(a, b) for a, b in combinations(_CORNERS, 2) if (a != b).sum() == 1]
    return np.concatenate([np.linspace(a, b, _DOTS_AN_EDGE) for a, b in ends])


def cube_marks(pixels: Floats, palette: Array, box: Box, yaw: float) -> list[Mark]:
    """Blue is up, and the yaw turns the cube about it."""
    right = np.array([np.cos(yaw), np.sin(yaw), 0])
    away = np.array([-np.sin(yaw), np.cos(yaw), 0])
    up = np.sin(_PITCH) * away + (0, 0, np.cos(_PITCH))
    towards = np.cross(right, up)
    middle, size = np.reshape(box, (2, 2)).mean(axis=1), np.diff(box)[::2]
    # It fits at any yaw, so that it keeps its size as it turns.
    widest = 255 * np.array([2**0.5, np.cos(_PITCH) + 2**0.5 * np.sin(_PITCH)])
    zoom = max(((size - (2 * _NAME_ROOM[0], _NAME_ROOM[1])) / widest).min(), 0.01)

    def placed(colours: Array) -> Floats:
        return middle + zoom * (colours - 127.5) @ np.array([right, up]).T

    def dots(role: str, colours: Array) -> ColouredDots:
        colours = colours[np.argsort(colours @ towards)]
        return ColouredDots(role, placed(colours), colours)

    marks: list[Mark] = [
        dots("cube-edge", _edges()),
        dots("pixel", pixels[:: 1 + (len(pixels) - 1) // _MOST_DOTS]),
        dots("cube-corner", _CORNERS),
        dots("centre-halo", palette),
        dots("centre", palette),
    ]
    for corner, name in _NAMES.items():
        xy = placed(np.array(corner))
        left = bool(xy[0] < middle[0])
        xy[0] += -8 if left else 8
        marks.append(Label("aside", xy, tr(name), (left, 0.5)))
    return marks
