"""Icons, from the Material Design font that comes with qtawesome.

Importing qtawesome would load twelve fonts, and on Windows install them. Only its files are read.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPixmap

from playground.ui.theme import Theme

_SIDE, _GLYPH = 80, 70  # pixels


@cache
def _glyphs() -> tuple[QFont, dict[str, str]]:
    """The font, and each icon's code point in hexadecimal."""
    package = find_spec("qtawesome")
    assert package is not None and package.origin is not None
    folder = Path(package.origin).with_name("fonts")
    file, codes = (max(folder.glob(f"materialdesignicons6-*.{end}")) for end in ("ttf", "json"))
    loaded = QFontDatabase.addApplicationFontFromData(file.read_bytes())
    font = QFont(QFontDatabase.applicationFontFamilies(loaded))
    font.setPixelSize(_GLYPH)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font, json.loads(codes.read_bytes())


@cache
def icon_named(name: str, theme: Theme) -> QIcon:
    font, codes = _glyphs()
    icon = QIcon()
    colours = {QIcon.Mode.Normal: theme.ink, QIcon.Mode.Disabled: theme.tint(theme.muted, 0.45)}
    for mode, colour in colours.items():
        pixmap = QPixmap(_SIDE, _SIDE)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setFont(font)
            painter.setPen(QColor(colour))
            painter.drawText(pixmap.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
        icon.addPixmap(pixmap, mode)
    return icon
