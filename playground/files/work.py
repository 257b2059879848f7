"""A piece of work, and whether it is safe on disk: in the user's file, or else in a backup."""

import os
import re
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Generic, TypeVar

from playground.core.data.dataset import Dataset, Role
from playground.core.data.generators import OWN_TRUTHS
from playground.core.data.names import shown_name
from playground.core.data.recipe import Recipe
from playground.core.messages import tr, trn
from playground.engine.edits.generated import generate, regenerate
from playground.engine.edits.splitting import without_test_points
from playground.engine.experiment import Experiment
from playground.files.experiments.saving import SUFFIX, save_experiment

T = TypeVar("T")

HOME = ".home"  # beside an autosave: the path of the work's own file, a zero byte, and its stamp


def stamp_of(path: Path) -> str:
    """Differs after any write to the file."""
    with suppress(OSError):
        status = path.stat()
        return f"{status.st_ino} {status.st_size} {status.st_mtime_ns}"
    return "missing"


def dated_name(description: str, suffix: str) -> str:
    safe = re.sub(r"[^\w ,.()-]", "_", description)
    return f"{time.strftime('%Y-%m-%d %H.%M')} {safe} {uuid.uuid4().hex[:6]}{suffix}"


@dataclass(frozen=True)
class Copy(Generic[T]):
    """A file as this window last read or wrote it. Another window may have changed it since."""

    path: Path
    stamp: str
    value: T | None

    @property
    def intact(self) -> bool:
        return stamp_of(self.path) == self.stamp


@dataclass(eq=False)
class Work(Generic[T]):
    value: T
    example: T | None = None  # a state that the app can make again, and so needs no saving
    file: Copy[T] | None = None
    backup: Copy[T] | None = None

    def write(self, value: T, path: Path) -> None:
        raise NotImplementedError

    def backup_name(self, value: T) -> str:
        raise NotImplementedError

    def is_hand_made(self, value: T) -> bool:
        """Whether it has more than settings that can be found nowhere else."""
        return True

    def is_saved(self, value: T) -> bool:
        return value == self.file.value and self.file.intact if self.file else value == self.example

    def save(self, path: Path, value: T | None = None) -> None:
        """`value` is the state that was asked for, if the work may have gone on since."""
        value = self.value if value is None else value
        self.write(value, path)
        self.file = Copy(path.absolute(), stamp_of(path), value)

    def back_up(self, value: T, path: Path | None) -> None:
        """The earlier backup goes only once the new one, if one is wanted, is on the disk."""
        old = self.backup
        if path is not None:
            if old and old.path.parent == path.parent and old.value == value and old.intact:
                return
            with suppress(OSError):  # then the write fails, and says why
                path.parent.mkdir(parents=True, exist_ok=True)
            self.write(value, path)
        self.backup = Copy(path, stamp_of(path), value) if path else None
        if old and old.path != path and old.intact:
            with suppress(OSError):
                old.path.unlink()
                old.path.with_suffix(HOME).unlink()


@dataclass(eq=False)
class ExperimentWork(Work[Experiment]):
    source: Dataset | None = None  # its points as a sample, a lesson or a table's file has them
    withholds_test: bool = False  # in a challenge, from every file that it writes

    def write(self, value: Experiment, path: Path) -> None:
        save_experiment(without_test_points(value) if self.withholds_test else value, path)

    def backup_name(self, value: Experiment) -> str:
        name = (self.file.path.stem if self.file else shown_name(value.data))[:36]
        if not self.is_hand_made(value):
            return dated_name(tr("{name}, settings only", name=name), SUFFIX)
        size = int((value.data.roles != Role.FRESH).sum())
        text = trn("{name}, {count:,} point", "{name}, {count:,} points", size, name=name)
        return dated_name(text, SUFFIX)

    def is_hand_made(self, value: Experiment) -> bool:
        saved = self.file.value if self.file and self.file.intact else None
        known = [each for each in (self.source, *(saved.data_sets if saved else ())) if each]
        return any(_is_new(data, known) for data in value.data_sets)


def _is_new(data: Dataset, known: list[Dataset]) -> bool:
    if recipe := data.recipe:
        alike = [each for each in known if each.recipe and _same_truth(each.recipe, recipe)]
        known = [regenerate(each, recipe) for each in alike]
        known += [] if recipe.name in OWN_TRUTHS else [generate(recipe)]
    return len(data) > 0 and not any(same_points(data, each) for each in known)


def _same_truth(a: Recipe, b: Recipe) -> bool:
    return (a.name, a.formula, a.knots, a.dabs) == (b.name, b.formula, b.knots, b.dabs)


def same_points(a: Dataset, b: Dataset) -> bool:
    return a.has_rows_of(b) and a.groupings == b.groupings


def path_to_save(file: Copy[T]) -> Path:
    """The file's own or, if it was changed elsewhere, a free one beside it."""
    names = (file.path.with_stem(f"{file.path.stem} ({number})") for number in count(2))
    replaceable = file.intact or not os.path.exists(file.path)
    return file.path if replaceable else next(name for name in names if not os.path.exists(name))
