"""A PNG or JPEG picture, whose pixels are the rows of a data set."""

import io
import struct
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from playground.core.arrays import batches
from playground.core.caching import cached_property
from playground.core.errors import PlaygroundError, check_limit
from playground.core.messages import tr, tr_later

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 50_000_000
_ORIENTATION = 0x0112  # its number among the EXIF tags


@dataclass(frozen=True)
class Photo:
    """It is compared, pickled and saved as its file, which is far smaller than its pixels."""

    file: bytes = field(repr=False)

    @classmethod
    def read(cls, file: bytes, name: str) -> Self:
        """With its pixels decoded, so that any fault is found now."""
        photo = cls(file)
        vars(photo)["pixels"] = _decoded(file, name)
        return photo

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return type(self), (self.file,)

    @cached_property
    def pixels(self) -> NDArray[np.uint8]:
        """Height × width × 3: red, green and blue, upright, with the top row first."""
        return _decoded(self.file, "")


def check_photo_size(name: str, pixels: int) -> None:
    too_large = tr_later("{name} has more than {millions} million pixels, which is the limit.")
    check_limit(pixels, MAX_PIXELS, too_large, name=name, millions=MAX_PIXELS // 1_000_000)


def _decoded(file: bytes, name: str) -> NDArray[np.uint8]:
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"):  # about its size, or its metadata
            image = Image.open(io.BytesIO(file), formats=("PNG", "JPEG"))  # reads only the header
            size = image.width * image.height
            if size <= MAX_PIXELS:
                image.load()
                return _upright(image)
    except Image.DecompressionBombError:
        size = MAX_PIXELS + 1
    except (OSError, SyntaxError, ValueError):
        size = 0
    check_photo_size(name, size)
    raise PlaygroundError(tr("{name} is a damaged picture, or was cut short.", name=name))


def _upright(image: "Image") -> NDArray[np.uint8]:
    orientation = None
    with suppress(SyntaxError, ValueError, struct.error):  # damaged metadata spoil no pixel
        orientation = image.getexif().get(_ORIENTATION)
    width, height = image.size
    turned = orientation in (5, 6, 7, 8)
    pixels = np.empty((width, height, 3) if turned else (height, width, 3), np.uint8)
    # The same memory, laid out as the file is, so that turning takes no copy.
    as_stored = pixels.swapaxes(0, 1) if turned else pixels
    as_stored = as_stored[::-1] if orientation in (3, 4, 6, 7) else as_stored
    as_stored = as_stored[:, ::-1] if orientation in (2, 3, 7, 8) else as_stored
    for rows in batches(height, width):
        as_stored[rows] = _rgb(image.crop((0, rows.start, width, rows.stop)))
    pixels.flags.writeable = False
    return pixels


def _rgb(image: "Image") -> NDArray[np.uint8]:
    """What is transparent lies on white paper."""
    from PIL import Image

    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip at 255
        grey = np.asarray(image)
        grey = np.where(grey == image.info.get("transparency", -1), 255, grey >> 8)
        return grey.astype(np.uint8)[:, :, None]
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image.convert("RGB"))
