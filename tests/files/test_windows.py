"""Windows's rules for files. On other systems, its refusals are imitated."""

import gzip
import os
import tracemalloc
from pathlib import Path, PureWindowsPath

import pytest

from playground.cli import main
from playground.core.errors import PlaygroundError
from playground.engine.edits import opening
from playground.files import windows
from playground.files.experiments.saving import save_experiment
from playground.files.tables.reading import read_bytes
from playground.files.writing import write_whole


@pytest.fixture(autouse=True)
def on_windows(monkeypatch):
    monkeypatch.setattr(windows, "ON_WINDOWS", True)
    monkeypatch.setattr(windows, "_PAUSES", (0, 0))


def denied(*arguments):
    raise PermissionError(13, "Access is denied")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("nul", "keeps that name for a device"),
        ("con.playground", "keeps that name for a device"),
        ("COM1 .tar.gz", "keeps that name for a device"),
        ("why?.png", r"allows no \? in a name"),
        ("at 10:30.png", "allows no : in a name"),
    ],
)
def test_a_refused_name_is_explained(tmp_path, name, cause):
    with pytest.raises(PlaygroundError, match=cause):
        write_whole(tmp_path / name, b"1")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", ["csv", "py"])
def test_a_command_explains_it_too(tmp_path, capsys, suffix):
    save_experiment(opening(), saved := tmp_path / "sine.playground")
    assert main(["export", str(saved), "--output", str(tmp_path / f"aux.{suffix}")]) == 2
    assert "keeps that name for a device" in capsys.readouterr().err


@pytest.mark.parametrize("student", ["Con", "nul ", "Aux. Pérez", "a/b: c?", "..", "Conrad"])
def test_a_name_made_from_a_students_is_taken(tmp_path, student):
    name = windows.file_name(student, ".answers")
    write_whole(tmp_path / name, b"1")
    assert os.listdir(tmp_path) == [PureWindowsPath(name).name]
    assert student != "Conrad" or name == "Conrad.answers"


def test_a_file_that_is_open_elsewhere_is_left_whole(tmp_path, monkeypatch):
    write_whole(path := tmp_path / "marks.csv", b"old")
    with monkeypatch.context() as patch, path.open("rb"):
        if os.name != "nt":
            patch.setattr(os, "replace", denied)
        with pytest.raises(PlaygroundError, match=r"marks\.csv: it is open in another program\.$"):
            write_whole(path, b"new")
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"old"
    monkeypatch.setattr(Path, "open", denied)
    with pytest.raises(PlaygroundError, match="open in another program"):
        read_bytes(path)


def test_a_moments_refusal_is_waited_out(tmp_path, monkeypatch):
    tries = iter([denied, denied, os.replace])
    monkeypatch.setattr(os, "replace", lambda *paths: next(tries)(*paths))
    write_whole(tmp_path / "a.csv", b"new")
    assert (tmp_path / "a.csv").read_bytes() == b"new"


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_reading_takes_memory_for_the_file_and_not_for_the_limit(pack, tmp_path):
    (path := tmp_path / "table.csv").write_bytes(pack(data := b"1,2\n" * 700_000))
    tracemalloc.start()
    try:
        assert read_bytes(path) == data
        assert tracemalloc.get_traced_memory()[1] < 4 * len(data)
    finally:
        tracemalloc.stop()
