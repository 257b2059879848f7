"""A picture from the clipboard, as a data set."""

import io

from PySide6.QtGui import QImage

from playground.core.data.dataset import Dataset
from playground.core.data.names import CLIPBOARD
from playground.core.data.photo import check_photo_size
from playground.files.importing.photos import photo_dataset


def pasted_photo(image: QImage) -> Dataset:
    name = CLIPBOARD
    check_photo_size(name, image.width() * image.height())
    file = io.BytesIO()
    if not image.isNull():
        from PIL import Image

        # Pillow lets the window run meanwhile.
        rgba = image.convertToFormat(QImage.Format.Format_RGBA8888)
        size = rgba.width(), rgba.height()
        Image.frombytes("RGBA", size, rgba.constBits()).save(file, "PNG", compress_level=1)
    return photo_dataset(file.getvalue(), name)
