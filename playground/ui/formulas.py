"""Typesets LaTeX."""

from functools import lru_cache

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer


@lru_cache(maxsize=128)
def _svg(latex: str, colour: str) -> bytes:
    import ziamath  # slow to import, so kept off the way to the first paint

    ziamath.config.svg2 = False  # QtSvg cannot follow SVG 2's references
    return str(ziamath.Latex(latex, size=16, color=colour, inline=True).svg()).encode()


@lru_cache(maxsize=128)
def typeset(latex: str, colour: str, scale: float, widest: int, ratio: float) -> QImage:
    """The formula at `scale`, or smaller if it would be wider than `widest`."""
    renderer = QSvgRenderer(QByteArray(_svg(latex, colour)))
    size = renderer.viewBoxF().size()
    size *= min(scale, widest / size.width()) * ratio
    image = QImage(size.toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        renderer.render(painter, QRectF(image.rect()))
    image.setDevicePixelRatio(ratio)
    return image
