"""Colours, light and dark."""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication


@dataclass(frozen=True)
class Theme:
    window: str
    paper: str
    ink: str
    muted: str
    line: str
    grid: str
    accent: str
    train: str
    test: str
    validation: str
    truth: str
    mistake: str
    warning: str
    positive: str  # with `negative`, for signs where blue and amber would be read as classes
    negative: str
    # The first eight follow Okabe and Ito's palette for colour-blind readers.
    classes: str
    faintness: float = 1.0  # the power to which a symbol's opacity is raised

    def group(self, index: int) -> QColor:
        chosen = self.classes.split()
        if index < len(chosen):
            return QColor(chosen[index])
        further = _further_colours()
        return QColor(further[(index - len(chosen)) % len(further)])

    def tint(self, colour: QColor | str, strength: float) -> QColor:
        """The colour thinned with paper."""
        full, paper = QColor(colour), QColor(self.paper)
        return QColor.fromRgbF(
            paper.redF() + strength * (full.redF() - paper.redF()),
            paper.greenF() + strength * (full.greenF() - paper.greenF()),
            paper.blueF() + strength * (full.blueF() - paper.blueF()),
        )


LIGHT = Theme(
    window="#f1f3f6",
    paper="#ffffff",
    ink="#1b222c",
    muted="#5b6675",
    line="#cfd5de",
    grid="#e8ebf0",
    accent="#3556c9",
    train="#2b4a8b",
    test="#c2410c",
    validation="#0b8068",
    truth="#2f9e44",
    mistake="#d0143c",
    warning="#b7791f",
    positive="#8e3bb0",
    negative="#4d8a1e",
    classes="#0072b2 #e69f00 #009e73 #cc79a7 #d55e00 #56b4e9 #b0a400 #555555 #7b4fc9 #8c564b",
)
DARK = Theme(
    window="#15181d",
    paper="#1f242b",
    ink="#e8ecf2",
    muted="#9ca7b6",
    line="#3b434f",
    grid="#2b313a",
    accent="#7f9cff",
    train="#9db8f5",
    test="#ff9459",
    validation="#3fd0ae",
    truth="#63d178",
    mistake="#ff5c7c",
    warning="#e5b04d",
    positive="#c98af0",
    negative="#8fc95a",
    classes="#3d9be0 #f0ad1f #1fc093 #e093bd #f0742a #9ad6fa #f0e442 #b5b5b5 #a987ee #bd8a7c",
    faintness=0.55,
)


@cache
def _further_colours() -> list[str]:
    """For the classes after ten. Each shows on both papers, and is furthest from those before."""
    every = np.array(list(product(range(0, 256, 17), repeat=3)))
    lightness = every @ (0.3, 0.59, 0.11)
    free = every[
        (lightness > 80) & (lightness < 185) & (np.ptp(every, axis=1) < 180)
    ]  # and not garish
    chosen = bytes.fromhex(f"{LIGHT.classes} {DARK.classes}".replace("#", ""))
    taken = np.reshape(list(chosen), (-1, 3))
    gaps = np.linalg.norm(free[:, None] - taken, axis=2).min(axis=1)
    found = []
    for _ in range(90):
        best = free[gaps.argmax()]
        gaps = np.minimum(gaps, np.linalg.norm(free - best, axis=1))
        found.append(QColor(*best.tolist()).name())
    return found


def system_theme() -> Theme:
    return DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
