"""The commands destroy nothing, and fail in one line."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import playground
from playground.cli import main


def run(*arguments, stdout=None):
    """In a process of its own, because an export starts Qt."""
    command, root = [sys.executable, "-m", "playground"], Path(playground.__file__).parent.parent
    return subprocess.run(
        [*command, *arguments], stdout=stdout, stderr=subprocess.PIPE, text=True, cwd=root
    )


def test_export_replaces_its_own_table_but_not_the_users(tmp_path):
    source, saved, out = (str(tmp_path / name) for name in ("source.csv", "e.playground", "o.csv"))
    Path(source).write_text(table := "x,t\n1,2\n2,3\n3,5\n4,4\n5,7\n")
    assert main(["fit", source, "--model", "polynomial", "--save", saved]) == 0
    refused = run("export", saved, "-o", source)
    assert refused.returncode == 2
    assert "--force" in refused.stderr and Path(source).read_text() == table
    assert [run("export", saved, "-o", out).returncode for _ in range(2)] == [0, 0]
    assert run("export", saved, "-o", source, "--force").returncode == 0
    assert Path(source).read_bytes() == Path(out).read_bytes()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["list models", "--help", "gram iris --kernel rbf --json"])
def test_a_full_standard_output_gets_one_line(command):
    with open("/dev/full", "w") as full:
        done = run(*command.split(), stdout=full)
    assert done.returncode == 2
    assert done.stderr == "playground: Cannot write the output: No space left on device.\n"


@pytest.mark.parametrize("name", ["price €", "“price”", "‘a’ – €…"])
def test_a_windows_1252_table_opens(name, tmp_path, capsys):
    path = tmp_path / "prices.csv"
    path.write_bytes(f"{name};t\r\n1;2\r\n2;3\r\n".encode("cp1252"))
    assert main(["fit", str(path), "--model", "polynomial", "--x", name]) == 0
    assert name in capsys.readouterr().out
