"""How each role of mark looks."""

from collections.abc import Mapping
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QGuiApplication, QPen

from playground.core.caching import cached_property
from playground.core.styles import Colour, DotStyle, FieldStyle, LineStyle, MarkStyle
from playground.ui.theme import LIGHT, Theme

Styles = Mapping[str, MarkStyle]


@dataclass(frozen=True)
class Look:
    theme: Theme = LIGHT
    scale: float = 1.0  # of type, lines and symbols
    dots: float = 1.0  # a further factor for symbols
    lines: float = 1.0  # and one for the lines of marks
    vector: bool = False  # whether the device keeps shapes, so that bitmaps must be avoided
    ratio: float = 1.0  # the screen's pixels to a unit

    @cached_property
    def font(self) -> QFont:
        font = QFont(QGuiApplication.font())
        font.setPixelSize(round(12 * self.scale))
        if self.vector:  # its widths must not depend on how far the page is enlarged
            font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        return font

    @cached_property
    def metrics(self) -> QFontMetricsF:
        return QFontMetricsF(self.font)

    @cached_property
    def em(self) -> float:
        """The height of a line of text."""
        return self.metrics.height()

    def colour(self, name: str, group: int | None = None, alpha: float = 1.0) -> QColor:
        """The group's colour if there is a group, or else the theme's colour of that name."""
        grouped = group is not None and group >= 0
        colour = self.theme.group(group or 0) if grouped else QColor(getattr(self.theme, name))
        colour.setAlphaF(alpha)
        return colour

    def pen(self, style: LineStyle, group: int | None = None, weight: float = 1.0) -> QPen:
        width = style.width * self.scale * self.lines * weight
        pen = QPen(self.colour(style.colour, group, style.alpha), width)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        pen.setDashPattern(style.dashes)
        return pen


def line_style(role: str, styles: Styles) -> LineStyle:
    """The look that a model declares, or else the common one, or else a plain one."""
    return styles.get(role, _PLAIN).line or LINES.get(role, LineStyle())


def dot_style(role: str, styles: Styles) -> DotStyle:
    return styles.get(role, _PLAIN).dots or DOTS.get(role, DotStyle())


def field_style(role: str, styles: Styles) -> FieldStyle:
    return styles.get(role, _PLAIN).field or FIELDS.get(role, FieldStyle())


def tint_of(look: Look, role: str, group: int) -> QColor:
    return look.theme.tint(look.theme.group(group), TINTS.get(role, TINTS["regions"]))


_PLAIN = MarkStyle()
_ERRORS: tuple[Colour, ...] = "train", "validation", "test"
LINES = {
    "grid": LineStyle("ink", 1.0, 0.07),
    "fit": LineStyle("accent", 2.8),
    "truth": LineStyle("truth", 2.0, dashes=(4, 3)),
    "boundary": LineStyle("ink", 2.2),
    "residual": LineStyle("train", 1.3, 0.6),
    "link": LineStyle("ink", 1.2, 0.75),
    "brush": LineStyle("muted", 1.2, dashes=(3, 3)),
    "marker": LineStyle("accent", 2.0, 0.8),
    "train": LineStyle("train", 2.0),
    "validation": LineStyle("validation", 2.2, dashes=(3, 1.2)),
    "test": LineStyle("test", 2.2, dashes=(1, 1)),
    "resample": LineStyle("accent", 1.0, 0.22),
    "mean": LineStyle("warning", 2.4, dashes=(3, 1.2)),
    "bias": LineStyle("warning", 2.0, dashes=(3, 1.2)),
    "variance": LineStyle("accent", 2.0, dashes=(1, 1)),
    "noise": LineStyle("muted", 1.2),
    "total": LineStyle("ink", 2.2),
    "cell": LineStyle("ink", 2.4),
    "negative": LineStyle("warning", 2.4),
    "roc": LineStyle("accent", 2.4),
    "push": LineStyle("ink", 1.2, 0.75, dashes=(3, 2)),
    "mesh": LineStyle("muted", 1.0, 0.25),
    "pointer": LineStyle("ink", 1.2),
    "bar": LineStyle("accent", 3.0, 0.55),
    "chance": LineStyle("muted", 1.0, dashes=(4, 4)),
}


FIELDS = {
    "heat": FieldStyle((("validation", 0.04), ("validation", 1.0))),
    "count": FieldStyle((("accent", 0.03), ("accent", 0.45))),
    "gram": FieldStyle((("warning", 1.0), ("paper", 1.0), ("accent", 1.0))),
    "pixels": FieldStyle((("paper", 1.0), ("ink", 1.0))),
    "doubt": FieldStyle((("paper", 0.0), ("paper", 1.0)), smooth=True),
    "features": FieldStyle((("muted", 0.1), ("muted", 0.6))),
    "similarity": FieldStyle((("paper", 0.8), ("accent", 0.75)), smooth=True),
}

# How strongly regions take their class's colour.
TINTS = {"regions": 0.2, "sum": 0.6, "posterior": 0.36}

LABELS = {
    "value": "ink",
    "aside": "muted",
    "alarm": "warning",
    "result": "accent",
    "mistake": "mistake",
}

DOTS = {
    "train": DotStyle("train", 10),
    "test": DotStyle("test", 10, filled=False, width=1.4, crowd=250),
    "any-train": DotStyle("muted", 10),
    "any-test": DotStyle("muted", 10, filled=False, width=1.4),
    "fresh": DotStyle("test", 4, filled=False, width=0.9, alpha=0.3),
    "any-fresh": DotStyle("muted", 5, filled=False, width=0.9),
    "mistake": DotStyle("mistake", 17, filled=False, width=1.3, alpha=0.85, crowd=25),
    "chosen": DotStyle("ink", 17, filled=False, width=1.6),
    "selected": DotStyle("accent", 28, filled=False, width=3.0),
    "pointed": DotStyle("ink", 24, filled=False, width=2.5),
    "query": DotStyle("accent", 18, shape="cross", edge="ink"),
    "cursor": DotStyle("accent", 22, filled=False, shape="diamond", width=2.0),
    "carried": DotStyle("accent", 26, shape="diamond", edge="accent", width=2.0, alpha=0.3),
    "probe": DotStyle("accent", 10),
    "held": DotStyle("validation", 22, shape="square", edge="validation", width=1.4, alpha=0.25),
    "lit": DotStyle("accent", 26, edge="accent", width=1.4, alpha=0.4),
    "grip": DotStyle("accent", 12, shape="diamond"),
    "knob": DotStyle("accent", 16, width=2.0),
    "best": DotStyle("warning", 14, shape="star", edge="ink"),
    "peak": DotStyle("ink", 9, shape="circle"),
    **{f"{role}-point": DotStyle(role, 5, shape="circle", width=0.5) for role in _ERRORS},
    "assign": DotStyle("ink", 8),
    "knot": DotStyle("paper", 10, shape="square", edge="truth", width=2.0),
    "update": DotStyle("paper", 7, shape="square", edge="ink", width=1.6),
}
