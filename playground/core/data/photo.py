"""A PNG or JPEG picture, whose pixels are the rows of a data set."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from playground.core.caching import cached_property
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.progress import checkpoint

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 50_000_000
_STRIP = 1_000_000  # pixels that are converted at once
_TOO_LARGE = tr_later("{name} has more than {limit} million pixels, which is the limit.")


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


@contextmanager
def _opened(file: bytes, name: str) -> Iterator["Image"]:
    """Only its header has been read when its size is checked."""
    from PIL import Image

    too_large = PlaygroundError(tr(_TOO_LARGE, name=name, limit=MAX_PIXELS // 1_000_000))
    try:
        with warnings.catch_warnings(action="ignore"):  # about its size, or its metadata
            image = Image.open(io.BytesIO(file), formats=("PNG", "JPEG"))
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        yield image
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        raise PlaygroundError(
            tr("{name} is a damaged picture, or was cut short.", name=name)
        ) from None


def _decoded(file: bytes, name: str) -> NDArray[np.uint8]:
    from PIL import ImageOps

    with _opened(file, name) as image:
        ImageOps.exif_transpose(image, in_place=True)
        width, height = image.size
        pixels = np.empty((height, width, 3), np.uint8)
        rows = max(1, _STRIP // width)
        for top in range(0, height, rows):
            checkpoint()
            pixels[top : top + rows] = _rgb(image.crop((0, top, width, min(top + rows, height))))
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
