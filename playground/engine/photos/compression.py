"""A picture in a fit's colours, with what that loses and what it saves."""

import io
import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from playground.core.arrays import Array, Floats, Ints, batches
from playground.core.data.photo import Photo
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Experiment
from playground.engine.training import FitAtStep
from playground.models.codebooks import Codebook

BITS_A_COLOUR = 24
_MOST_SHOWN = 750_000  # pixels


@dataclass(frozen=True, eq=False)
class Pixels:
    """A picture and its distinct colours, so that each colour is encoded once."""

    image: Array  # rows × columns × 3 bytes
    colours: Floats  # C × 3
    index: Ints  # rows × columns: each pixel's row of the colours
    counts: Ints  # C

    @classmethod
    def of(cls, image: Array) -> Self:
        packed = image @ np.array([1 << 16, 1 << 8, 1], np.int32)
        found, index, counts = np.unique(packed, return_inverse=True, return_counts=True)
        colours = np.array([found >> 16, found >> 8 & 255, found & 255], float).T
        return cls(image, colours, index.reshape(packed.shape), counts)


@lru_cache(maxsize=1)
def shown_pixels(photo: Photo) -> Pixels:
    """Of a large picture, evenly spaced ones. Averaging would make colours that it lacks."""
    height, width, _ = photo.pixels.shape
    shrink = min(1.0, math.sqrt(_MOST_SHOWN / (height * width)))
    rows, columns = (
        np.linspace(0, side, math.ceil(side * shrink), endpoint=False).astype(int)
        for side in (height, width)
    )
    return Pixels.of(photo.pixels[rows[:, None], columns])


@dataclass(frozen=True, eq=False)
class Compression:
    """The bits are those of the whole picture. All else is measured on the pixels shown."""

    trained: FitAtStep
    photo: Photo
    original: Array
    redrawn: Array
    palette: Array  # K × 3 bytes
    shares: Floats  # K
    distortion: float  # the mean of ‖pixel − its redrawn colour‖²

    @property
    def pixel_count(self) -> int:
        return self.photo.pixels.size // 3

    @property
    def bits_a_pixel(self) -> int:
        """⌈log₂ K⌉."""
        return (len(self.palette) - 1).bit_length()

    @property
    def original_bits(self) -> int:
        return BITS_A_COLOUR * self.pixel_count

    @property
    def bits(self) -> int:
        return self.bits_a_pixel * self.pixel_count + BITS_A_COLOUR * len(self.palette)

    @property
    def saved(self) -> float:
        """As a share. It is negative where the palette costs more than it saves."""
        return 1 - self.bits / self.original_bits


def _palette(trained: FitAtStep) -> Array:
    """In the picture's own units, and rounded to the 24 bits that a colour is counted at."""
    assert isinstance(trained.fit, Codebook)
    return trained.scaler.undo(trained.fit.codebook()).round().clip(0, 255).astype(np.uint8)


def _codes(trained: FitAtStep, pixels: Pixels) -> Ints:
    assert isinstance(trained.fit, Codebook)
    return trained.fit.encode(trained.scaler.apply(pixels.colours))


def compress(trained: FitAtStep) -> Compression:
    photo = trained.learned.experiment.data.photo
    assert photo is not None
    shown, palette = shown_pixels(photo), _palette(trained)
    codes = _codes(trained, shown)
    colours = palette.take(codes, axis=0)
    weights = shown.counts / shown.index.size
    distortion = float((weights @ np.square(shown.colours - colours)).sum())
    shares = np.bincount(codes, weights, len(palette)).astype(float)
    redrawn = colours.take(shown.index, axis=0)
    return Compression(trained, photo, shown.image, redrawn, palette, shares, distortion)


def redrawn_png(experiment: Experiment) -> bytes:
    """At full size. The file holds what the bits count: a palette, and an index for each pixel."""
    from PIL import Image

    trained, photo = evaluate(experiment).require(), experiment.data.photo
    assert photo is not None
    height, width, _ = photo.pixels.shape
    codes = np.empty((height, width), np.uint8)
    for rows in batches(height, width):
        band = Pixels.of(photo.pixels[rows])
        codes[rows] = _codes(trained, band)[band.index]
    image, stream = Image.fromarray(codes), io.BytesIO()
    image.putpalette(_palette(trained).tobytes())
    image.save(stream, "PNG")
    return stream.getvalue()
