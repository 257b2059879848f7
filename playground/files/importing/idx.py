"""IDX files, in which MNIST and its relatives come. See docs/tables.md."""

import gzip
import math
import re
import struct
import zlib
from contextlib import suppress
from dataclasses import replace
from io import BufferedIOBase
from pathlib import Path

import numpy as np

from playground.core.arrays import Array, Ints
from playground.core.data.dataset import Dataset, Grouping, Role, measured_columns
from playground.core.data.storage import narrowed, stored
from playground.core.errors import PlaygroundError, check_limit
from playground.core.messages import tr, tr_later
from playground.core.progress import checkpoint
from playground.core.task import Task
from playground.core.text import exact, valid_text
from playground.files.tables import limits
from playground.files.tables.classes import MAX_CLASSES
from playground.files.tables.reading import GZIP, start_of
from playground.files.windows import why_unreadable

MAX_IDX_BYTES = 200 * limits.MEGABYTE  # of one file's numbers, unpacked
_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
_NAME = re.compile(r"([-._]idx\d+-[a-z]+|\.idx\d*)(\.gz)?$", re.IGNORECASE)
_USUAL_RANKS = {"images": "3", "labels": "1"}
_CHUNK = 1 << 20


def is_idx(path: Path) -> bool:
    """By its start, or by its name, so that a damaged one is called so."""
    start = start_of(path)
    if start.startswith(GZIP):
        with suppress(OSError, EOFError, zlib.error), gzip.open(path) as stream:
            start = stream.read(4)
    return _is_header(start) or bool(_NAME.search(path.name) and not path.is_dir())


def _is_header(start: bytes) -> bool:
    return len(start) >= 4 and start[:2] == b"\0\0" and start[2] in _TYPES


def read_array(path: Path) -> tuple[Array, tuple[int, ...]]:
    """A row for each item, and the shape of one item."""
    name = valid_text(path.name)
    try:
        with gzip.open(path) if start_of(path).startswith(GZIP) else path.open("rb") as stream:
            return _array(stream, name)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise PlaygroundError(
            tr("{name} is a damaged gzip file, or was cut short.", name=name)
        ) from None
    except OSError as error:
        raise PlaygroundError(
            tr("Cannot read {path}: {cause}.", path=path, cause=why_unreadable(error, path))
        ) from None


def _array(stream: BufferedIOBase, name: str) -> tuple[Array, tuple[int, ...]]:
    start = stream.read(4)
    if not _is_header(start):
        raise PlaygroundError(tr("{name} does not start as an IDX file does.", name=name))
    if len(sizes := stream.read(4 * start[3])) < 4 * start[3]:
        raise PlaygroundError(tr("{name} was cut short, inside its header.", name=name))
    count, *shape = struct.unpack(f">{start[3]}I", sizes) or (1,)
    width, dtype = math.prod(shape), np.dtype(_TYPES[start[2]])
    _check_claim(name, count, width, dtype.itemsize)

    buffer = np.empty(count * width * dtype.itemsize, np.uint8)
    for done in range(0, len(buffer), _CHUNK):
        checkpoint()
        part = buffer[done : done + _CHUNK]
        if (got := stream.readinto(part.data)) < len(part):
            text = tr_later("{name} was cut short: it has {whole:,} of its {count:,} rows.")
            whole = (done + got) // (width * dtype.itemsize)
            raise PlaygroundError(tr(text, name=name, whole=whole, count=count))
    if stream.read(1):
        raise PlaygroundError(tr("{name} holds more than its header says.", name=name))
    rows = buffer.view(dtype).astype(dtype.newbyteorder("="), copy=False).reshape(count, width)
    if dtype.kind == "f" and np.isinf(rows).any():
        raise PlaygroundError(tr("{name} has infinite values.", name=name))
    return rows, tuple(shape)


def _check_claim(name: str, count: int, width: int, itemsize: int) -> None:
    if count * width == 0:
        raise PlaygroundError(tr("{name} is empty.", name=name))
    rows = tr_later("{name} claims {count:,} rows, and the limit is {limit:,}.")
    check_limit(count, limits.MAX_LINES, rows, name=name)
    columns = tr_later("{name} claims more than {limit:,} numbers in a row, which is the limit.")
    check_limit(width, limits.MAX_COLUMNS, columns, name=name)
    size = tr_later("{name} claims {count:,} MB of numbers, and the limit is {limit:,} MB.")
    megabytes = math.ceil(count * width * itemsize / limits.MEGABYTE)
    check_limit(megabytes, MAX_IDX_BYTES // limits.MEGABYTE, size, name=name)


def _partner_name(path: Path, word: str, other: str) -> str:
    """train-images-idx3-ubyte goes with train-labels-idx1-ubyte."""
    name = re.sub(f"(.*){word}", rf"\g<1>{other}", path.name, flags=re.IGNORECASE)
    return re.sub(r"(?<=idx)\d+", _USUAL_RANKS.get(other, r"\g<0>"), name, flags=re.IGNORECASE)


def _partner(path: Path, word: str, other: str) -> Path | None:
    """Either may have been unpacked, and their ranks and types may differ."""

    def stem(name: str) -> str:
        return _NAME.sub("", name).lower().removesuffix(".gz")

    if word not in path.name.lower():
        return None
    wanted, found = _partner_name(path, word, other), []
    with suppress(OSError):
        found = [p for p in path.parent.iterdir() if stem(p.name) == stem(wanted) and p.is_file()]
    return min(found, key=lambda each: (each.name != wanted, each.name), default=None)


def _missing_labels(path: Path) -> str:
    name = valid_text(path.name)
    if "images" not in name.lower():
        text = tr_later("{name} has no labels: name the two files NAME-images and NAME-labels.")
        return tr(text, name=name)
    wanted = valid_text(_partner_name(path, "images", "labels"))
    return tr("{name} has no labels: {labels} is not beside it.", name=name, labels=wanted)


def _labels(path: Path, count: int) -> Array | None:
    if (file := _partner(path, "images", "labels")) is None:
        return None
    labels, names = read_array(file)[0], {"name": path.name, "labels": file.name}
    if labels.shape[1] != 1:
        raise PlaygroundError(tr("{name} must hold one label for each row.", name=file.name))
    if len(labels) != count:
        text = tr_later("{name} and {labels} differ in length: {rows:,} and {count:,}.")
        raise PlaygroundError(tr(text, **names, rows=count, count=len(labels)))
    return labels[:, 0].astype(float)


def _inputs_file(path: Path) -> Path:
    """A labels file stands for the images beside it."""
    if "labels" not in path.name.lower() or "images" in path.name.lower() or not path.exists():
        return path
    if (images := _partner(path, "labels", "images")) is None:
        text = tr_later("{name} has only labels: {images} is not beside it.")
        wanted = _partner_name(path, "labels", "images")
        raise PlaygroundError(tr(text, name=path.name, images=wanted))
    return images


def _items(path: Path) -> tuple[Array, tuple[int, ...]]:
    rows, shape = read_array(path)
    if path.name.lower().startswith("emnist") and len(shape) == 2:  # stored column by column
        return rows.reshape(-1, *shape).transpose(0, 2, 1).reshape(rows.shape), shape[::-1]
    return rows, shape


def _classes(name: str, labels: Array) -> tuple[Grouping, Ints]:
    known = np.unique(labels[~np.isnan(labels)])
    many = tr_later("{name} has {count:,} different labels. The limit for classes is {limit:,}.")
    check_limit(len(known), MAX_CLASSES, many, name=name)
    codes = np.where(np.isnan(labels), -1, known.searchsorted(labels))
    return Grouping("label", tuple(map(exact, known.tolist())) or Grouping.classes), codes


def _are_measurements(labels: Array) -> bool:
    return bool(np.any(labels % 1 > 0)) or len(np.unique(labels)) > MAX_CLASSES


def open_idx(path: Path) -> tuple[Dataset, Task]:
    """For the task that its labels suggest, and with the test file that lies beside it."""
    path, task = _inputs_file(path), Task.CLUSTERING
    if labels := _partner(path, "images", "labels"):
        numbers = read_array(labels)[0].astype(float)
        task = Task.REGRESSION if _are_measurements(numbers) else Task.CLASSIFICATION
    test = _partner(path, "train", "t10k") or _partner(path, "train", "test")
    usable = test and task.supervised and _partner(test, "images", "labels")
    return read_idx(path, task, test if usable else None).measured(), task


def read_idx(path: Path, task: Task, test: Path | None = None) -> Dataset:
    """Regression predicts the labels as numbers. Unsupervised tasks can do without them."""
    paths = [_inputs_file(each) for each in (path, test) if each is not None]
    name = valid_text(paths[0].name)
    parts, shapes = zip(*map(_items, paths), strict=True)
    if parts[0].shape[1] != parts[-1].shape[1]:
        text = tr_later("The rows of {name} and {test} differ in size: {own:,} and {other:,}.")
        sizes = {"own": parts[0].shape[1], "other": parts[-1].shape[1]}
        raise PlaygroundError(tr(text, name=name, test=paths[-1].name, **sizes))
    found, notes = [], []
    for each, part in zip(paths, parts, strict=True):
        if (own := _labels(each, len(part))) is None:
            if task.supervised:
                raise PlaygroundError(_missing_labels(each))
            notes.append(_missing_labels(each))
        found.append(np.full(len(part), np.nan) if own is None else own)
    values, labels = np.concatenate(parts), np.concatenate(found)
    count, trained = len(values), len(parts[0])

    shape = [size for size in shapes[0] if size > 1]
    image_shape = (shape[0], shape[1]) if len(shape) == 2 else None
    names = [f"{'pixel' if image_shape else 'x'}{i + 1}" for i in range(values.shape[1])]
    if task is Task.REGRESSION:
        limits.check_size(name, columns=len(names) + 1)
        values = np.column_stack([values, narrowed(labels, values.dtype)])
        names, image_shape = [*names, "label"], None
    grouping, codes = Grouping(), np.zeros(count, int)
    has_classes = not (np.isnan(labels).all() or _are_measurements(labels))
    if task is not Task.REGRESSION and (task.supervised or has_classes):
        grouping, codes = _classes(name, labels)
    values = stored(values)
    data = Dataset.of(values, codes, columns=measured_columns(names, values[:trained]), name=name)
    roles = np.where(np.arange(count) < trained, Role.TRAIN, Role.TEST)
    return replace(
        data, groupings=(grouping,), roles=roles, image_shape=image_shape, notes=tuple(notes)
    )
