"""The part of a script that holds the rows, exactly."""

import base64
import io
import json
import math
import zlib
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Array, Ints
from playground.core.data.dataset import Dataset, Role
from playground.core.messages import tr, trn
from playground.core.progress import checkpoint
from playground.core.task import Task
from playground.engine.evaluate import Report
from playground.engine.photos import compresses
from playground.engine.validation.sampling import is_large
from playground.files.experiments.references import Source
from playground.files.samples import sample_named
from playground.files.scripts.writing import WIDTH, bracketed, comment, literal, names_in

_MOST_LINES = 60  # of one array that is written out
_LONGEST_SIDE = 640  # of a picture that is only there to be drawn
_UNPACK = """def unpack(text):
    return np.load(io.BytesIO(zlib.decompress(base64.b64decode(text))))"""


@dataclass(frozen=True)
class Part:
    """The training, validation or test rows, as the script's X_… and y_… have them."""

    name: str
    rows: Ints
    X: Array | list[str]
    y: Array | None
    scored: Ints | None  # the places of those that its error is from, if not all


def parts_of(report: Report) -> list[Part]:
    data, task = report.experiment.data, report.experiment.task
    parts = []
    for name in ("train", "validation", "test"):
        if len(rows := getattr(report.split, name)):
            X: Array | list[str]
            if data.objects is not None:
                X = [str(each) for each in data.objects[rows]]
            else:
                stored = data.stored_points[rows, : len(data.input_columns(task))]
                X = stored if is_large(data) else stored.astype(float)
            y = data.targets(task)[rows] if task.supervised else None
            score = report.scores[name]
            scored = rows.searchsorted(score.rows) if score.sampled_from else None
            parts.append(Part(name, rows, X, y, scored))
    return parts


def assigned(name: str, values: Array | list[str]) -> str:
    """Written out if that is short, and otherwise packed."""
    plain = values.tolist() if isinstance(values, np.ndarray) and _is_small(values) else values
    if isinstance(plain, list):
        start, end = ("[", "]") if plain is values else ("np.array([", "])")
        text = bracketed(f"{name} = {start}", map(literal, plain), end, fill=True)
        if text.count("\n") <= _MOST_LINES and len(text) <= _MOST_LINES * WIDTH:
            return text
    if isinstance(values, list):
        as_bytes = np.frombuffer(json.dumps(values).encode(), np.uint8)
        return f"{name} = json.loads({_packed(as_bytes)}.tobytes())"
    with np.errstate(invalid="ignore"):
        narrow = values.astype(np.uint8, copy=False)
    if narrow is not values and np.array_equal(narrow, values):
        return (
            f"{name} = {_packed(narrow)}.astype({'float' if values.dtype.kind == 'f' else 'int'})"
        )
    return f"{name} = {_packed(values)}"


def _is_small(values: Array) -> bool:
    return len(values) <= 400 and values.size <= 2000


def _packed(values: Array) -> str:
    checkpoint()
    np.save(stream := io.BytesIO(), values)
    return f'unpack("{base64.b64encode(zlib.compress(stream.getbuffer())).decode()}")'


def with_unpacking(code: str, later: str) -> str:
    """With the function that packed arrays need, if this code or the later code has any."""
    if "unpack" not in names_in(code) | names_in(later):
        return code
    note = comment(tr("Long arrays are packed into one line each. They keep every digit."))
    return f"{note}\n{_UNPACK}\n\n\n{code}"


def data_code(report: Report, parts: list[Part]) -> str:
    data, task = report.experiment.data, report.experiment.task
    blocks = [_names(data, task)]
    if (ready := _from_sample(data, task, parts)) is not None:
        blocks.append(ready)
    for part in parts:
        lines = [_count(part)]
        if ready is None:
            lines.append(assigned(f"X_{part.name}", part.X))
        if part.y is not None and not (ready and _is_whole_sample(data, task, parts)):
            lines.append(assigned(f"y_{part.name}", part.y))
        if part.scored is not None:
            lines.append(comment(tr("The app's error is from this sample of them.")))
            lines.append(assigned(f"some_{part.name}", part.scored))
        blocks += ["\n".join(lines)] * (len(lines) > 1)
    if data.photo is not None and compresses(report.experiment):
        blocks.append(_picture(data.photo.pixels, parts[0]))
    return "\n\n".join(filter(None, blocks))


def _count(part: Part) -> str:
    count = len(part.rows)
    texts = {
        "train": trn("{count:,} training row.", "{count:,} training rows.", count),
        "validation": trn(
            "{count:,} row held out for validation.",
            "{count:,} rows held out for validation.",
            count,
        ),
        "test": trn("{count:,} test row.", "{count:,} test rows.", count),
    }
    return comment(texts[part.name])


def _names(data: Dataset, task: Task) -> str:
    lines, notes = [], []
    if data.objects is None and not data.shows_images:
        lines.append(assigned("inputs", [column.name for column in data.input_columns(task)]))
    if task is Task.CLASSIFICATION:
        notes.append(tr("y holds each row's place in the list of classes."))
        lines.append(assigned("classes", list(data.classes)))
    if data.credit:
        lines.append(f"credit = {literal(tr(data.credit))}")
    used = data.axes if data.objects is None else data.columns
    if any(column.dates for column in used):
        notes.append(tr("Dates are days since 1970-01-01."))
    if any(column.levels for column in used):
        notes.append(tr("A category's column is 1 for the level in its name, and otherwise 0."))
    if missing := int(np.sum(~data.complete(task))):
        notes.append(
            trn(
                "{count:,} row with a missing value is left out, as in the app.",
                "{count:,} rows with missing values are left out, as in the app.",
                missing,
            )
        )
    return "\n".join(filter(None, [comment(*notes), *lines]))


def _shipped(data: Dataset) -> Dataset | None:
    sample = sample_named(data.sample) if data.sample and data.photo is None else None
    return sample.dataset() if sample else None


def _is_whole_sample(data: Dataset, task: Task, parts: list[Part]) -> bool:
    """Whether the parts are just what `load_sample` returns."""
    shipped = _shipped(data)
    return (
        shipped is not None
        and task is Task.CLASSIFICATION
        and [part.name for part in parts] == ["train", "test"]
        and data.used == shipped.used
        and shipped.classes == tuple(map(str, range(len(shipped.classes))))
        and np.array_equal(data.roles == Role.TRAIN, shipped.roles == Role.TRAIN)
        and data.has_rows_of(shipped)
    )


def _from_sample(data: Dataset, task: Task, parts: list[Part]) -> str | None:
    """The X of each part, taken from a sample that is too large to hold."""
    shipped = _shipped(data)
    if shipped is None or not (source := Source(data.sample, None)).fits(data):
        return None
    load = f"playground.load_sample({literal(data.sample)})"
    if _is_whole_sample(data, task, parts):
        return f"X_train, y_train, X_test, y_test = {load}"
    if not is_large(data) and sum(np.size(part.X) for part in parts) < 100_000:
        return None
    lines = [f"sample = {load}", "X_all = np.concatenate([sample.X, sample.X_test])"]
    columns = np.array(data.used[: len(data.input_columns(task))])
    if tuple(columns) != shipped.used:
        lines += [assigned("columns", columns), "X_all = X_all[:, columns]"]
    held = source.holds(data)
    places = np.where(held, data.ids, 0)
    if not held.all():
        places[~held] = len(shipped) + np.arange(np.sum(~held))
        lines.append(comment(tr("The rows that were changed or added in the app.")))
        lines.append(assigned("X_own", data.values[np.ix_(~held, columns)]))
        lines.append("X_all = np.concatenate([X_all, X_own])")
    for part in parts:
        lines.append(assigned(f"rows_{part.name}", places[part.rows]))
        as_floats = "" if is_large(data) else ".astype(float)"
        lines.append(f"X_{part.name} = X_all[rows_{part.name}]{as_floats}")
    return "\n".join(lines)


def _picture(pixels: Array, train: Part) -> str:
    height, width, _ = pixels.shape
    if len(train.rows) == height * width and np.array_equal(train.X, pixels.reshape(-1, 3)):
        return f"picture = X_train.reshape({height}, {width}, 3)"
    stride = math.ceil(max(height, width) / _LONGEST_SIDE)
    note = comment(tr("The picture to redraw, at up to {most} pixels a side.", most=_LONGEST_SIDE))
    return f"{note}\n{assigned('picture', pixels[::stride, ::stride])}"
