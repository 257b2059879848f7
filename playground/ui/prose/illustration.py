"""A step's picture: a drawing in the theme's colours, or a lecturer's own image."""

import re

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from playground.core.messages import tr
from playground.core.text import local
from playground.files.resources import ASSETS
from playground.lessons.lesson import Illustration
from playground.ui.state.store import Store
from playground.ui.theme import Theme
from playground.ui.widgets.formulas import renderer_of

_COLOUR = re.compile(r"\{(?:class(\d)|(ink|muted|accent|paper|train|validation|test))\}")
_FIGURE = re.compile(r"(?<=>)\d+\.\d+(?=<)")
_MARGIN = 16

Loaded = QSvgRenderer | QImage | None


def loaded(picture: Illustration, theme: Theme) -> Loaded:
    """None if it is missing or damaged."""
    if picture.image:
        # Named formats, since an SVG could draw in other files.
        image = QImage.fromData(picture.image, "PNG" if picture.image[1:4] == b"PNG" else "JPEG")  # type: ignore[arg-type]
        return None if image.isNull() else image
    drawings = {path.stem: path for path in (ASSETS / "lessons" / "pictures").glob("*.svg")}
    if picture.drawing not in drawings:
        return None
    svg = _COLOUR.sub(
        lambda name: getattr(theme, name[2]) if name[2] else theme.group(int(name[1])).name(),
        drawings[picture.drawing].read_text("utf-8"),
    )
    return renderer_of(_FIGURE.sub(lambda figure: local(figure[0]), svg))


def size_within(picture: QSvgRenderer | QImage, room: QSizeF) -> QSizeF:
    size = QSizeF(picture.size()) if isinstance(picture, QImage) else picture.viewBoxF().size()
    return size.scaled(room, Qt.AspectRatioMode.KeepAspectRatio)


def draw(painter: QPainter, picture: QSvgRenderer | QImage, room: QRectF) -> None:
    place = QRectF(room.topLeft(), size_within(picture, room.size()))
    place.moveCenter(room.center())
    if isinstance(picture, QImage):
        painter.drawImage(place, picture)
    else:
        picture.render(painter, place)


class IllustrationView(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.picture = Illustration()
        self._loaded: Loaded = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        store.look_changed.connect(self._load)

    def show_picture(self, picture: Illustration) -> None:
        if picture != self.picture:
            self.picture = picture
            self.setAccessibleName(picture.description or tr("Picture"))
            self._load()

    def _load(self) -> None:
        self._loaded = loaded(self.picture, self._store.look.theme)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._store.look.theme
        room = QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.paper))
            shown, ratio = self._loaded, self.devicePixelRatioF()
            if isinstance(shown, QImage):  # the painter's own scaling would drop thin lines
                size = (size_within(shown, room.size()) * ratio).toSize()
                shown = shown.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
            if shown is not None:
                draw(painter, shown, room)
            else:
                text = f"{tr('The picture cannot be shown.')}\n{self.picture.description}"
                painter.setPen(QColor(theme.muted))
                painter.drawText(
                    room, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text
                )
