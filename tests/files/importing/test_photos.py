"""PNG and JPEG pictures as data."""

import io
import json
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps

from playground.cli import main
from playground.core.errors import PlaygroundError
from playground.files.importing.photos import SAMPLED_PIXELS, is_photo, photo_dataset

COLOURS = np.random.default_rng(0).integers(0, 256, (6, 9, 3), np.uint8)


def file_of(image, format_="PNG", **options):
    image.save(file := io.BytesIO(), format_, **options)
    return file.getvalue()


def pixels_of(*arguments, **options):
    return photo_dataset(file_of(*arguments, **options), "p").photo.pixels


@pytest.mark.parametrize("format_", ["PNG", "JPEG"])
@pytest.mark.parametrize("orientation", range(10))
def test_it_is_the_right_way_up(format_, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    file = file_of(Image.fromarray(COLOURS), format_, exif=exif)
    upright = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(file))))
    data = photo_dataset(file, "p")
    assert np.array_equal(data.photo.pixels, upright) and not data.notes
    assert np.array_equal(data.points, upright.reshape(-1, 3))


def test_damaged_metadata_spoil_no_pixel():
    assert np.array_equal(pixels_of(Image.fromarray(COLOURS), exif=b"Exif\0\0junk"), COLOURS)


@pytest.mark.parametrize(
    ("mode", "colour", "options", "expected"),
    [
        ("1", 1, {}, [255, 255, 255]),
        ("L", 70, {}, [70, 70, 70]),
        ("I;16", 70 * 257, {}, [70, 70, 70]),
        ("I;16", 300, {"transparency": 300}, [255, 255, 255]),
        ("P", (10, 20, 30), {}, [10, 20, 30]),
        ("P", (10, 20, 30), {"transparency": 0}, [255, 255, 255]),
        ("LA", (0, 51), {}, [204, 204, 204]),
        ("RGBA", (255, 0, 0, 51), {}, [255, 204, 204]),
        ("CMYK", (255, 0, 0, 0), {"format_": "JPEG"}, [0, 255, 255]),
    ],
)
def test_every_kind_of_pixel_becomes_red_green_and_blue(mode, colour, options, expected):
    assert pixels_of(Image.new(mode, (2, 1), colour), **options).tolist() == [[expected] * 2]


def test_a_large_picture_gives_a_seeded_sample_and_says_so():
    image = Image.fromarray(COLOURS).resize((900, 600))
    file = file_of(image, compress_level=0)
    data, again, other = (photo_dataset(file, "p", seed) for seed in (0, 0, 1))
    assert data == again != other and len(data) == SAMPLED_PIXELS and "540,000" in data.notes[0]
    assert np.array_equal(data.photo.pixels, image)
    assert np.array_equal(data.points, np.reshape(image, (-1, 3))[data.ids])


@pytest.mark.parametrize("side", [7_100, 12_000, 100_000])
def test_a_huge_picture_is_refused_by_its_header(side):
    file = bytearray(file_of(Image.new("L", (1, 1))))
    file[16:24] = struct.pack(">II", side, side)
    file[29:33] = struct.pack(">I", zlib.crc32(file[12:29]))
    with pytest.raises(PlaygroundError, match="more than 50 million pixels"):
        photo_dataset(bytes(file), "p")


@pytest.mark.parametrize("format_", ["PNG", "JPEG"])
def test_a_picture_that_is_cut_short_is_refused(format_):
    file = file_of(Image.fromarray(COLOURS), format_)
    for length in range(4, len(file) - 30, 13):
        with pytest.raises(PlaygroundError, match="p is a damaged picture"):
            photo_dataset(file[:length], "p")


@pytest.mark.parametrize("format_", ["GIF", "BMP", "TIFF", "WEBP"])
def test_other_kinds_of_picture_are_told_apart_from_tables(tmp_path, format_):
    (path := tmp_path / "p").write_bytes(file_of(Image.fromarray(COLOURS), format_))
    assert is_photo(path)
    with pytest.raises(PlaygroundError, match="save it as PNG or JPEG"):
        photo_dataset(path.read_bytes(), "p")


def test_the_command_line_clusters_a_picture(tmp_path, capsys):
    pixels = np.array([[[0, 0, 0], [0, 0, 10], [200, 90, 0], [200, 110, 0]]], np.uint8)
    Image.fromarray(pixels).save(path := tmp_path / "p.png")
    assert main(["fit", str(path), "--set", "k=2", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert sorted(found["centers"]) == [[0, 0, 5], [200, 100, 0]] and found["objective"] == 250
    assert found["inputs"] == ["red", "green", "blue"]
    assert main(["fit", str(path), "--model", "knn"]) == 2
    assert "nothing to predict" in capsys.readouterr().err
