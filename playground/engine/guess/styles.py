"""How a fit by hand looks, and its entries in the legend."""

from playground.core.marks import Key
from playground.core.messages import tr
from playground.core.styles import DotStyle, FieldStyle, LineStyle, MarkStyle
from playground.engine.guess.state import Guess

_SHADING = FieldStyle(
    (("warning", 0.0), ("warning", 0.16), ("warning", 0.27), ("warning", 0.36)), smooth=True
)
_RING = MarkStyle(dots=DotStyle("mistake", 17, filled=False, width=1.3, alpha=0.85, crowd=25))
# The model's curve has the accent colour and its boundary is ink, so the user's are the reverse.
_CURVE_STYLES = {
    "guess": MarkStyle(line=LineStyle("ink", 2.8)),
    "guess-handle": MarkStyle(dots=DotStyle("paper", 15, shape="circle", edge="ink", width=2.4)),
    "squares": MarkStyle(line=LineStyle("warning", 1.1, 0.85), field=_SHADING),
}
_BOUNDARY_STYLES = {
    "guess": MarkStyle(line=LineStyle("accent", 3.6)),
    "guess-handle": MarkStyle(dots=DotStyle("paper", 17, shape="circle", edge="accent", width=3)),
    "guess-mistake": _RING,
    "guess-test-mistake": _RING,
}


def guess_styles(guess: Guess) -> dict[str, MarkStyle]:
    return _BOUNDARY_STYLES if guess.kind == "boundary" else _CURVE_STYLES


def guess_keys(guess: Guess) -> list[Key]:
    if guess.kind == "boundary":
        return [
            Key(tr("Your line"), "guess", line=True, layer="guess"),
            Key(tr("Your mistakes"), "guess-mistake", layer="guess-mistake"),
        ]
    return [
        Key(tr("Your fit"), "guess", line=True, layer="guess"),
        Key(tr("Your squared residuals"), "squares", area=True, layer="squares"),
    ]
