"""Colours, light and dark, and the widgets' style sheet."""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette

from playground.files.resources import ASSETS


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
    # The first eight follow Okabe and Ito's palette for colour-blind readers.
    classes: str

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
    classes="#3d9be0 #f0ad1f #1fc093 #e093bd #f0742a #9ad6fa #f0e442 #b5b5b5 #a987ee #bd8a7c",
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


def palette(theme: Theme) -> QPalette:
    result = QPalette(QColor(theme.paper), QColor(theme.window))
    role = QPalette.ColorRole
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), theme.ink),
        ((role.Base, role.Button, role.HighlightedText, role.ToolTipBase), theme.paper),
        ((role.Highlight, role.Accent, role.Link), theme.accent),
        ((role.PlaceholderText,), theme.muted),
        ((role.AlternateBase,), theme.window),
    ):
        for each in roles:
            result.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        result.setColor(QPalette.ColorGroup.Disabled, each, theme.tint(theme.muted, 0.55))
    return result


def style_sheet(theme: Theme, size: int) -> str:
    """`size` is the height of ordinary text, in pixels."""
    chosen, hover = theme.tint(theme.accent, 0.16).name(), theme.tint(theme.accent, 0.08).name()
    small, knob = round(size * 0.88), round(size * 0.55) * 2
    tick = (ASSETS / "tick.svg").as_posix()
    return f"""
    QWidget {{ font-size: {size}px; }}
    #card, #notice {{ background: {theme.paper}; border: 1px solid {theme.line};
        border-radius: 6px; }}
    #notice[kind="hint"] {{ background: {hover}; border-color: {theme.accent}; }}
    #notice[kind="warning"] {{ background: {theme.tint(theme.warning, 0.14).name()};
        border-color: {theme.warning}; }}
    #notice[kind="error"] {{ background: {theme.tint(theme.mistake, 0.12).name()};
        border-color: {theme.mistake}; }}
    #heading {{ color: {theme.muted}; font-weight: 600; font-size: {small}px; }}
    #compact {{ min-width: {round(size * 5.2)}px; }}
    #caption {{ min-height: {round(2.5 * size)}px; max-height: {round(2.5 * size)}px; }}
    #lesson {{ background: {hover}; border: 1px solid {theme.accent}; border-radius: 6px; }}
    #prose {{ font-size: {round(size * 1.12)}px; background: transparent; }}
    #verdict {{ font-weight: 600; color: {theme.muted}; }}
    #verdict[solved="true"] {{ color: {theme.validation}; }}
    QPushButton#primary {{ background: {theme.accent}; color: {theme.paper}; }}
    QPushButton#primary:focus {{ border-color: {theme.ink}; }}
    #mistake {{ color: {theme.mistake}; }}
    #explanation {{ background: {theme.paper}; border: 1px solid {theme.line};
        border-radius: 5px; padding: 3px 6px; }}
    #veil {{ background: #a6{theme.paper[1:]}; color: {theme.muted}; padding: 8px; }}
    #strong {{ font-weight: 600; }}
    #footnote {{ color: {theme.muted}; font-size: {small}px; min-height: {round(2.5 * small)}px;
        max-height: {round(2.5 * small)}px; }}
    #help {{ color: {theme.muted}; font-size: {small}px; }}
    #divider {{ border: none; background: {theme.line}; margin: 5px 7px; min-width: 1px;
        max-width: 1px; }}
    QScrollArea, #bare {{ border: none; background: transparent; }}
    QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px 3px; }}
    QToolButton:hover {{ background: {hover}; border-color: {theme.line}; }}
    QToolButton:focus {{ border: 1px dashed {theme.accent}; }}
    QToolButton:checked {{ background: {chosen}; border-color: {theme.accent}; }}
    QToolButton::menu-indicator {{ image: none; }}
    QToolButton#framed {{ border-color: {theme.line}; padding: 2px 1px; }}
    QToolButton#tight {{ padding: 0; }}
    QToolButton#task {{ padding: 4px 4px; }}
    QToolButton#task:disabled {{ color: {theme.tint(theme.muted, 0.55).name()}; }}
    QToolButton#task:checked {{ background: {theme.accent}; color: {theme.paper}; }}
    QPushButton {{ background: {theme.paper}; border: 1px solid {theme.line}; border-radius: 5px;
        padding: 3px 9px; }}
    QPushButton:hover, QPushButton:focus, QPushButton:default {{ border-color: {theme.accent}; }}
    QPushButton#corner {{ padding: 0 5px; font-size: {small}px; }}
    QPushButton:pressed, QPushButton:checked {{ background: {chosen}; }}
    QCheckBox::indicator {{ width: {size}px; height: {size}px; border-radius: 3px;
        border: 1px solid {theme.muted}; background: {theme.paper}; }}
    QCheckBox::indicator:checked {{ background: {LIGHT.accent}; border-color: {LIGHT.accent};
        image: url("{tick}"); }}
    QCheckBox::indicator:focus {{ border-color: {theme.ink}; }}
    QCheckBox::indicator:disabled {{ border-color: {theme.line}; }}
    QSlider {{ min-height: {knob + 4}px; }}
    QSlider::groove:horizontal {{ height: 4px; background: {theme.line}; border-radius: 2px; }}
    QSlider::sub-page:horizontal {{ background: {theme.accent}; border-radius: 2px; }}
    QSlider::handle:horizontal {{ background: {theme.accent}; width: {knob}px;
        margin: -{knob // 2 - 2}px 0; border-radius: {knob // 2}px; }}
    QSlider::handle:horizontal:focus {{ background: {theme.ink}; }}
    QSlider::handle:horizontal:disabled, QSlider::sub-page:horizontal:disabled {{
        background: {theme.line}; }}
    QProgressBar {{ border: none; background: {theme.line}; border-radius: 2px; max-height: 4px; }}
    QProgressBar::chunk {{ background: {theme.accent}; border-radius: 2px; }}
    QScrollBar {{ background: transparent; border: none; width: 9px; height: 9px; margin: 0; }}
    QScrollBar::handle {{ background: {theme.tint(theme.muted, 0.45).name()}; border-radius: 3px;
        margin: 1px; min-width: 7px; min-height: 7px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    QSplitter::handle {{ background: transparent; }}
    QComboBox:disabled {{ color: {theme.ink}; }}
    QComboBox {{ combobox-popup: 0; }}
    """
