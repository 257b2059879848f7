"""What each way in may import before it answers. Every module costs the user a millisecond."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import playground
from playground import models
from playground.cli import commands
from playground.cli.arguments import parse

WINDOW = """
from PySide6.QtCore import QTimer
from playground.cli import main
from pyqtgraph import GraphicsView
paint, first = GraphicsView.paintEvent, []
def wait_for_the_last_family():
    if "playground.models.ranker" in sys.modules:
        print(*first, flush=True)
        os._exit(0)
    QTimer.singleShot(20, wait_for_the_last_family)
def watched(self, event):
    paint(self, event)
    picture = getattr(self.parent(), "picture", None)
    if picture and picture.report.trained and not first:
        first.extend(sys.modules)
        wait_for_the_last_family()
GraphicsView.paintEvent = watched
main([])
"""
COMMAND = """
from contextlib import redirect_stdout, suppress
from playground.cli import main
with redirect_stdout(sys.stderr), suppress(SystemExit):
    assert main({}) == 0
print(*sys.modules)
"""


def imported_by(script, home):
    done = subprocess.run(
        [sys.executable, "-c", f"import os, sys\n{script}"],
        cwd=Path(playground.__file__).parent.parent,
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen", "PLAYGROUND_HOME": str(home)},
        capture_output=True,
        text=True,
        check=True,
        timeout=120,
    )
    return set(done.stdout.split())


def families_among(modules):
    return {name for name in models.FAMILIES if f"playground.models.{name}" in modules}


def test_the_first_picture_waits_for_little_and_the_other_models_follow(tmp_path):
    modules = imported_by(WINDOW, tmp_path)
    assert families_among(modules) == {"polynomial", "knn"}  # charts of neighbours name k-NN
    libraries = "scipy sklearn ziamath qtawesome qtpy charset_normalizer PIL pandas"
    ours = "api cli.commands files.tables.assembly ui.editor.panel lessons.homework.mark_sheet"
    assert not modules & {*libraries.split(), *(f"playground.{name}" for name in ours.split())}


def test_help_needs_no_numpy(tmp_path):
    modules = imported_by(COMMAND.format(["--help"]), tmp_path)
    assert "playground.cli.arguments" in modules and "numpy" not in modules


def test_a_fit_imports_its_own_family_and_no_chart(tmp_path):
    modules = imported_by(COMMAND.format(["fit", "sine", "--model", "rbf"]), tmp_path)
    assert families_among(modules) == {"rbf"}
    assert not modules & {"playground.engine.charts", "playground.lessons", "PySide6", "sklearn"}


def test_every_family_is_listed_and_its_models_are_found():
    folders = {path.parent.name for path in Path(models.__file__).parent.glob("*/algorithm.py")}
    assert folders <= set(models.FAMILIES)
    for family in models.FAMILIES:
        for kind, display in models.import_family(family).items():
            assert models.model_named(kind.name) is kind and models.is_built_in(kind)
            assert models.display_of(kind()) is display
            assert not models.is_built_in(type("Own", (kind,), {}))


def test_every_listing_can_be_asked_for():
    assert [parse(["list", what]).what for what in commands.LISTINGS] == list(commands.LISTINGS)


def test_the_package_has_the_names_that_it_declares():
    for name in playground.__all__:
        assert getattr(playground, name).__name__ == name and name in dir(playground)
    with pytest.raises(AttributeError, match="no attribute 'fits'"):
        playground.fits  # noqa: B018
