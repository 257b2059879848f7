"""Typesets LaTeX. Setting it is slow, and is done off the GUI thread; drawing it is quick."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from playground.core.progress import checkpoint

_INK, _MOST_KEPT = "#010203", 400
_set: dict[str, str] = {}  # SVG, by LaTeX


def is_set(latex: str) -> bool:
    return latex in _set


def set_formulas(formulas: Iterable[str]) -> Iterator[str]:
    """Yields each as it becomes ready."""
    import ziamath  # slow to import, so kept off the way to the first paint

    ziamath.config.svg2 = False  # QtSvg cannot follow SVG 2's references
    for latex in formulas:
        checkpoint()
        if latex not in _set:
            _set[latex] = str(ziamath.Latex(latex, size=16, color=_INK, inline=True).svg())
            yield latex
    for oldest in list(_set)[:-_MOST_KEPT]:
        _set.pop(oldest, None)


def formula_image(
    latex: str, colour: str, scale: float, widest: int, ratio: float
) -> QImage | None:
    """At `scale`, or smaller if it would be wider than `widest`. None until it has been set."""
    svg = _set.get(latex)
    return None if svg is None else _image(svg, colour, scale, widest, ratio)


@lru_cache(maxsize=128)
def _image(svg: str, colour: str, scale: float, widest: int, ratio: float) -> QImage:
    renderer = QSvgRenderer(QByteArray(svg.replace(_INK, colour).encode()))
    size = renderer.viewBoxF().size()
    size *= min(scale, widest / size.width()) * ratio
    image = QImage(size.toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        renderer.render(painter, QRectF(image.rect()))
    image.setDevicePixelRatio(ratio)
    return image
