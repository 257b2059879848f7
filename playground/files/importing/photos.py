"""A PNG or JPEG as a data set: a row of red, green and blue for each pixel. See docs/tables.md."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from playground.core.data.dataset import Dataset, measured_columns
from playground.core.data.photo import Photo
from playground.core.errors import PlaygroundError
from playground.core.messages import in_english, tr
from playground.core.text import valid_text
from playground.files.tables.reading import read_bytes, start_of

# A picture of up to MOST_PIXELS gives them all. A larger one gives SAMPLED_PIXELS.
MOST_PIXELS, SAMPLED_PIXELS = 100_000, 20_000
PNG, JPEG = b"\x89PNG", b"\xff\xd8\xff"
# How GIF, WebP, TIFF, BMP, and HEIC or AVIF files start.
_OTHERS = re.compile(
    rb"(?s)GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0{4}|\0...ftyp(hei|mif|avi)"
)


def is_photo(path: Path) -> bool:
    start = start_of(path)
    return start.startswith((PNG, JPEG)) or bool(_OTHERS.match(start))


def read_photo(path: Path, seed: int = 0) -> Dataset:
    return photo_dataset(read_bytes(path), valid_text(path.name), seed)


def photo_dataset(file: bytes, name: str, seed: int = 0) -> Dataset:
    """A row's id is its pixel's number, counted row by row."""
    if _OTHERS.match(file):
        raise PlaygroundError(
            tr("{name} is another kind of picture: save it as PNG or JPEG.", name=name)
        )
    photo = Photo.read(file, name)
    colours = photo.pixels.reshape(-1, 3)
    count, notes = len(colours), []
    if count <= MOST_PIXELS:
        ids = np.arange(count)
    else:
        ids = np.sort(np.random.default_rng(seed).choice(count, SAMPLED_PIXELS, replace=False))
        with in_english():  # as it is saved
            notes.append(sampling_note(photo))
    values = colours[ids].astype(float)
    data = Dataset.of(values, columns=measured_columns(("red", "green", "blue"), values), name=name)
    return replace(data, ids=ids, photo=photo, notes=tuple(notes))


def sampling_note(photo: Photo) -> str:
    return tr(
        "The rows are a random {rows:,} of the picture's {pixels:,} pixels.",
        rows=SAMPLED_PIXELS,
        pixels=photo.pixels.size // 3,
    )
