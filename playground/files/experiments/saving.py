"""Experiments as `.playground` files: versioned JSON that holds the data. See docs/formats.md."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from playground.core.errors import PlaygroundError
from playground.core.task import Task
from playground.engine.edits import MAX_PINS
from playground.engine.experiment import Display, Experiment, Pin, Validation
from playground.files.experiments.migrations import from_version_1
from playground.files.experiments.saved_data import (
    Count,
    SavedData,
    require,
    restore_data,
    save_data,
)
from playground.files.tables.limits import MEGABYTE
from playground.files.tables.reading import read_bytes
from playground.files.writing import write_whole
from playground.kernels import parse_kernel
from playground.models import Model, Threshold, model_named

SUFFIX, FORMAT, VERSION = ".playground", "ml-playground experiment", 2
# Room for any table that opens, with its test table: a saved number takes up to 11 bytes.
MAX_SAVED_BYTES = 1000 * MEGABYTE

Setting = bool | int | float | str | list[float | list[float]]
Saved = TypeVar("Saved", bound=Struct)


class Header(Struct):
    format: str = ""
    version: int = 0


class SavedModel(Struct, forbid_unknown_fields=True):
    name: str
    settings: dict[str, Setting] = {}

    @classmethod
    def of(cls, model: Model) -> "SavedModel":
        return cls(model.name, model.plain())

    def restored(self) -> Model:
        kind = model_named(self.name)
        require(set(self.settings) <= set(kind.params()), f"{self.name} has an unknown setting.")
        return kind(**self.settings)


class SavedPin(Struct, forbid_unknown_fields=True):
    model: SavedModel
    standardize: bool = False
    step: Count | None = None
    seed: Count = 0
    threshold: Threshold | None = None


class SavedExperiment(Struct, forbid_unknown_fields=True, kw_only=True):
    format: str = FORMAT
    version: int = VERSION
    model: SavedModel
    standardize: bool = False
    step: Count | None = None
    seed: Count = 0
    threshold: Threshold | None = None
    test_share: Annotated[float, Meta(ge=0, lt=1)] = 0.0
    split_seed: Count = 0
    validation: Validation = Validation()
    fold: Count | None = None
    pins: Annotated[tuple[SavedPin, ...], Meta(max_length=MAX_PINS * len(Task))] = ()
    display: Display = Display()
    shelf: Annotated[tuple[SavedModel, ...], Meta(max_length=200)] = ()
    kernel: str | None = None
    data: SavedData


def saved_form(experiment: Experiment) -> SavedExperiment:
    pins = [
        SavedPin(SavedModel.of(p.model), p.standardize, p.step, p.seed, p.threshold)
        for p in experiment.pins
    ]
    return SavedExperiment(
        model=SavedModel.of(experiment.model),
        standardize=experiment.standardize,
        step=experiment.step,
        seed=experiment.seed,
        threshold=experiment.threshold,
        test_share=experiment.test_share,
        split_seed=experiment.split_seed,
        validation=experiment.validation,
        fold=experiment.fold,
        pins=tuple(pins),
        display=experiment.display,
        shelf=tuple(map(SavedModel.of, experiment.remembered_models)),
        kernel=None if experiment.kernel is None else str(experiment.kernel),
        data=save_data(experiment.data),
    )


def restored(saved: SavedExperiment) -> Experiment:
    pins = [Pin(p.model.restored(), p.standardize, p.step, p.seed, p.threshold) for p in saved.pins]
    experiment = Experiment(
        data=restore_data(saved.data),
        model=saved.model.restored(),
        standardize=saved.standardize,
        step=saved.step,
        seed=saved.seed,
        threshold=saved.threshold,
        test_share=saved.test_share,
        split_seed=saved.split_seed,
        validation=saved.validation,
        fold=saved.fold,
        pins=tuple(pins),
        display=saved.display,
        remembered_models=tuple(model.restored() for model in saved.shelf),
        kernel=None if saved.kernel is None else parse_kernel(saved.kernel),
    )
    data, display = experiment.data, experiment.display
    thresholds = filter(None, [saved.threshold, *(pin.threshold for pin in pins)])
    named = [*(display.cell or ()), max(display.positive, 0), *(t.positive for t in thresholds)]
    require(all(0 <= label < len(data.classes) for label in named), "It refers to a missing class.")
    require(all(0 <= id_ <= 2**53 for id_ in display.selected), "It selects a missing row.")
    tasks = [pin.model.task for pin in pins]
    require(all(tasks.count(task) <= MAX_PINS for task in tasks), "It has too many pins.")
    require(
        experiment.task is not Task.REGRESSION or len(data.used) > 1, "It has nothing to predict."
    )
    return from_version_1(experiment) if saved.version == 1 else experiment


def encoded(saved: Struct) -> bytes:
    text = msgspec.json.encode(saved, order="deterministic") + b"\n"
    if len(text) > MAX_SAVED_BYTES:
        limit = MAX_SAVED_BYTES // MEGABYTE
        raise PlaygroundError(f"The file would be over {limit} MB, and could not be opened again.")
    return text


@contextmanager
def blaming(name: str, data: bytes = b"") -> Iterator[None]:
    """Whatever is wrong inside a file becomes one sentence that names the file."""
    try:
        yield
    except RecursionError:
        raise PlaygroundError(f"{name} is nested too deeply to be a saved file.") from None
    except (msgspec.ValidationError, PlaygroundError) as fault:
        cause = str(fault).rstrip(".").replace("`", "")
        raise PlaygroundError(f"{name} is damaged: {cause[:1].lower()}{cause[1:200]}.") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as fault:
        cause = "was cut short" if "truncated" in str(fault) else "is not JSON text, or is damaged"
        if (place := re.search(r"byte (\d+)", str(fault))) and data.lstrip().startswith(b"{"):
            line = data.count(b"\n", 0, int(place[1])) + 1
            cause = f"is damaged: it stops being JSON on line {line:,}, at byte {int(place[1]):,}"
        raise PlaygroundError(f"{name} {cause}.") from None


def decoded(data: bytes, name: str, kind: type[Saved], expected: Header) -> Saved:
    data = data.removeprefix(b"\xef\xbb\xbf")
    if not data.strip():
        raise PlaygroundError(f"{name} is empty.")
    with blaming(name, data):
        header = msgspec.json.decode(data, type=Header)
    if header.format != expected.format or header.version < 1:
        raise PlaygroundError(f"{name} is not an {expected.format}.")
    if header.version > expected.version:
        raise PlaygroundError(
            f"{name} is from a newer ML Playground (format {header.version}): update to open it."
        )
    with blaming(name):
        return msgspec.json.decode(data, type=kind)


def holds(path: Path, format_: str, suffix: str) -> bool:
    """By its name, or by its start, since mail and browsers rename files."""
    start = b""
    with suppress(OSError):
        if path.is_file():  # a pipe can be read only once
            with path.open("rb") as stream:
                start = stream.read(120)
    declares = re.match(rb'\W*"format"\s*:\s*"' + format_.encode(), start)
    return path.suffix.lower() == suffix or bool(declares)


def is_experiment(path: Path) -> bool:
    return holds(path, FORMAT, SUFFIX)


def save_experiment(experiment: Experiment, path: Path) -> None:
    write_whole(path, encoded(saved_form(experiment)))


def open_experiment(path: Path) -> Experiment:
    saved = decoded(
        read_bytes(path, MAX_SAVED_BYTES), path.name, SavedExperiment, Header(FORMAT, VERSION)
    )
    with blaming(path.name):
        return restored(saved)
