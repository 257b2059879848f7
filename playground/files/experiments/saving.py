"""Experiments as `.playground` files: versioned JSON that holds the data. See docs/formats.md."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from playground.core.errors import PlaygroundError, check_limit
from playground.core.messages import tr, tr_later
from playground.core.task import Task
from playground.engine.edits import MAX_PINS
from playground.engine.experiment import Display, Experiment, Pin, PinnedPoints, Validation
from playground.engine.guess.state import Guess
from playground.files.experiments import saved_data
from playground.files.experiments.migrations import from_version_1
from playground.files.experiments.saved_data import Count, SavedData, require
from playground.files.tables.limits import MEGABYTE
from playground.files.tables.reading import read_bytes
from playground.files.writing import write_whole
from playground.kernels import parse_kernel
from playground.models import Model, Threshold
from playground.plugins import is_built_in, model_or_missing, restored_model, task_of

SUFFIX, FORMAT, VERSION = ".playground", "ml-playground experiment", 2
# Room for any table that opens, with its test table: a saved number takes up to 11 bytes.
MAX_SAVED_BYTES = 1000 * MEGABYTE
# The fields that are saved just as they are.
_OF_PIN = "standardize", "step", "seed", "threshold"
_OF_POINTS = "test_share", "split_seed"
_OF_EXPERIMENT = *_OF_PIN, *_OF_POINTS, "validation", "fold", "display", "guess"

Setting = bool | int | float | str | list[float | list[float]]
Share = Annotated[float, Meta(ge=0, lt=1)]
Saved = TypeVar("Saved", bound=Struct)


class EmptyFile(PlaygroundError):
    """It holds nothing but space."""


class NewerFile(PlaygroundError):
    """Its format is of a later version than this app reads."""


class Header(Struct):
    format: str = ""
    version: int = 0


class SavedModel(Struct, forbid_unknown_fields=True):
    name: str
    settings: dict[str, Setting] = {}
    task: Task | UnsetType = UNSET  # of a model that is not built in, and so may be missing

    @classmethod
    def of(cls, model: Model) -> "SavedModel":
        return cls(model.name, model.plain(), UNSET if is_built_in(type(model)) else model.task)

    def kind(self, likely: Task) -> type[Model]:
        """`likely` is the task of an unknown model, if the file does not say."""
        return model_or_missing(self.name, self.task or task_of(self.name, likely))

    def restored(self, likely: Task = Task.CLASSIFICATION) -> Model:
        kind = self.kind(likely)
        if not is_built_in(kind):  # a plug-in's settings may have changed since
            return restored_model(kind, self.settings)
        known = set(self.settings) <= set(kind.params())
        require(known, tr("{model} has an unknown setting.", model=self.name))
        return kind(**self.settings)


class SavedPoints(Struct, forbid_unknown_fields=True):
    data: SavedData
    test_share: Share = 0.0
    split_seed: Count = 0


class SavedPin(Struct, forbid_unknown_fields=True):
    model: SavedModel
    standardize: bool = False
    step: Count | None = None
    seed: Count = 0
    threshold: Threshold | None = None
    points: SavedPoints | UnsetType = UNSET


class SavedExperiment(Struct, forbid_unknown_fields=True, kw_only=True):
    format: str = FORMAT
    version: int = VERSION
    model: SavedModel
    standardize: bool = False
    step: Count | None = None
    seed: Count = 0
    threshold: Threshold | None = None
    test_share: Share = 0.0
    split_seed: Count = 0
    validation: Validation = Validation()
    fold: Count | None = None
    pins: Annotated[tuple[SavedPin, ...], Meta(max_length=MAX_PINS * len(Task))] = ()
    display: Display = Display()
    guess: Guess | None = None
    shelf: Annotated[tuple[SavedModel, ...], Meta(max_length=200)] = ()
    kernel: str | None = None
    data: SavedData


def _fields(source: object, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(source, name) for name in names}


def _saved_pin(pin: Pin) -> SavedPin:
    own = pin.points
    points = (
        SavedPoints(saved_data.save_data(own.data), **_fields(own, _OF_POINTS)) if own else UNSET
    )
    return SavedPin(SavedModel.of(pin.model), **_fields(pin, _OF_PIN), points=points)


def _restored_pin(saved: SavedPin, task: Task) -> Pin:
    own, points = saved.points, None
    if isinstance(own, SavedPoints):
        points = PinnedPoints(saved_data.restore_data(own.data), **_fields(own, _OF_POINTS))
    return Pin(saved.model.restored(task), **_fields(saved, _OF_PIN), points=points)


def saved_form(experiment: Experiment) -> SavedExperiment:
    return SavedExperiment(
        **_fields(experiment, _OF_EXPERIMENT),
        model=SavedModel.of(experiment.model),
        pins=tuple(map(_saved_pin, experiment.pins)),
        shelf=tuple(map(SavedModel.of, experiment.remembered_models)),
        kernel=None if experiment.kernel is None else str(experiment.kernel),
        data=saved_data.save_data(experiment.data),
    )


def restored(saved: SavedExperiment) -> Experiment:
    data = saved_data.restore_data(saved.data)
    has_curve = len(data.used) > 1 and not data.labels.any()
    model = saved.model.restored(Task.REGRESSION if has_curve else Task.CLASSIFICATION)
    pins = [_restored_pin(pin, model.task) for pin in saved.pins]
    experiment = Experiment(
        **_fields(saved, _OF_EXPERIMENT),
        data=data,
        model=model,
        pins=tuple(pins),
        remembered_models=tuple(each.restored(model.task) for each in saved.shelf),
        kernel=None if saved.kernel is None else parse_kernel(saved.kernel),
    )
    display = experiment.display
    named = [(label, data) for label in (*(display.cell or ()), max(display.positive, 0))]
    for pane in (experiment, *map(experiment.pinned, pins)):
        named += [(pane.threshold.positive, pane.data)] if pane.threshold else []
        alike = pane.data.kind is data.kind and len(pane.data.used) == len(data.used)
        require(alike, tr("A pinned pane's points have other inputs than the live ones."))
    known = all(0 <= label < len(among.classes) for label, among in named)
    require(known, tr("It refers to a missing class."))
    ids = *display.selected, *(id_ for id_, _ in display.coefficients)
    require(all(0 <= id_ <= 2**53 for id_ in ids), tr("It selects a missing row."))
    counts = display.chart_step or 0, display.function
    sizes = *(abs(c) for _, c in display.coefficients), 0
    in_range = all(0 <= count <= 2**53 for count in counts) and max(sizes) <= 1
    require(in_range, tr("A chart's setting is out of range."))
    tasks = [pin.model.task for pin in pins]
    require(all(tasks.count(task) <= MAX_PINS for task in tasks), tr("It has too many pins."))
    has_target = experiment.task is not Task.REGRESSION or len(data.used) > 1
    valued = data.objects is not None and data.columns
    require(has_target or valued, tr("It has nothing to predict."))
    return from_version_1(experiment) if saved.version == 1 else experiment


def encoded(saved: Struct) -> bytes:
    text = msgspec.json.encode(saved, order="deterministic") + b"\n"
    too_large = tr_later("The file would be over {size} MB, and could not be opened again.")
    check_limit(len(text), MAX_SAVED_BYTES, too_large, size=MAX_SAVED_BYTES // MEGABYTE)
    return text


@contextmanager
def errors_of_file(name: str, data: bytes = b"") -> Iterator[None]:
    """Whatever is wrong inside a file becomes one line that names the file."""
    try:
        yield
    except RecursionError:
        raise PlaygroundError(
            tr("{name} is nested too deeply to be a saved file.", name=name)
        ) from None
    except (msgspec.ValidationError, PlaygroundError) as fault:
        cause = str(fault).replace("`", "")[:200].rstrip(".")
        raise PlaygroundError(tr("{name} is damaged: {cause}.", name=name, cause=cause)) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as fault:
        raise PlaygroundError(_why_not_json(name, data, str(fault))) from None


def _why_not_json(name: str, data: bytes, fault: str) -> str:
    """`fault` is msgspec's own text, which is never translated."""
    if (place := re.search(r"byte (\d+)", fault)) and data.lstrip().startswith(b"{"):
        at = int(place[1])
        where = tr_later("{name} is damaged or cut short (line {line:,}, byte {at:,}).")
        return tr(where, name=name, line=data.count(b"\n", 0, at) + 1, at=at)
    if "truncated" in fault:
        return tr("{name} was cut short.", name=name)
    return tr("{name} is not JSON text, or is damaged.", name=name)


def read_saved(path: Path, kind: type[Saved], expected: Header) -> Saved:
    name = path.name
    data = read_bytes(path, MAX_SAVED_BYTES).removeprefix(b"\xef\xbb\xbf")
    if not data.strip():
        raise EmptyFile(tr("{name} is empty.", name=name))
    with errors_of_file(name, data):
        header = msgspec.json.decode(data, type=Header)
    if header.format != expected.format or header.version < 1:
        if expected.format == FORMAT:
            raise PlaygroundError(tr("{name} is not an ml-playground experiment.", name=name))
        if expected.format.endswith("answers"):
            raise PlaygroundError(tr("{name} is not an ml-playground answers file.", name=name))
        raise PlaygroundError(tr("{name} is not an ml-playground lesson.", name=name))
    if header.version > expected.version:
        raise NewerFile(
            tr(
                "{name} is from a newer ML Playground (format {version}): update to open it.",
                name=name,
                version=header.version,
            )
        )
    with errors_of_file(name):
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
    saved = read_saved(path, SavedExperiment, Header(FORMAT, VERSION))
    with errors_of_file(path.name):
        return restored(saved)
