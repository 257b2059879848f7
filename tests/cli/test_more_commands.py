"""sweep, gram, export, and saved experiments on the command line."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from playground.cli import main
from playground.files.resources import SAMPLE_DATA


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def figures(capsys):
    def run(command, *more):
        assert main([*command.split(), *map(str, more), "--json"]) == 0
        return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)

    return run


def test_sweep_gives_ripleys_figures_and_chooses_by_cross_validation(figures):
    found = figures("sweep ripley --model knn --over k --values 1,3,21 --cv 10")
    assert found["test_error"] == [0.15, 0.134, 0.092]
    assert found["best"] == found["values"][np.argmin(found["cv_error"])]
    assert figures("fit ripley --model knn --set k=3 --cv 10")["cv_error"] == found["cv_error"][1]


def test_a_part_of_a_built_kernel_can_be_swept(figures):
    found = figures("sweep iris --model svm --set kernel=linear+rbf --over gamma --values 1,100")
    assert found["over"] == "kernel.2.gamma" and found["train_error"][1] < found["train_error"][0]


def test_leave_one_out_on_strings_and_graphs_gives_the_published_errors(figures):
    for path, kernel, errors in (
        ("promoters.csv", "spectrum(n=4)", 6 / 106),
        ("MUTAG", "wl(depth=3)", 23 / 188),
    ):
        command = f"fit --model svm --set c=10 --set kernel=normalize({kernel}) --cv loo"
        assert figures(command, SAMPLE_DATA / path)["cv_error"] == pytest.approx(errors)


def test_gram(figures):
    Path("words.csv").write_text("word\ncat\ncar\n")
    found = figures("gram words.csv --kernel subsequence(n=2,decay=0.5)")
    assert found["matrix"] == [[0.140625, 0.0625], [0.0625, 0.140625]]
    assert found["min_eigenvalue"] == pytest.approx(0.078125) and found["positive_semidefinite"]
    assert figures("gram --kernel wl(depth=3)", SAMPLE_DATA / "MUTAG")["matrix"][0][:3] == [
        374,
        210,
        206,
    ]
    assert not figures("gram ripley --x x1,x2 --kernel sigmoid(gamma=3)")["positive_semidefinite"]


def test_a_saved_experiment_gives_the_same_report_and_takes_changes(figures):
    first = figures(
        "fit penguins --model svm --standardize --test-fraction 0.3 --seed 4 --save a.playground"
    )
    assert figures("fit a.playground") == first
    assert figures("fit a.playground --set c=5")["hyperparameters"]["c"] == 5


def test_corrections_to_the_reading(figures, capsys):
    Path("t.csv").write_text("x;y\n1;1,234\n2;2,468\n")
    command = "fit t.csv --model polynomial --set degree=1"
    assert main(command.split()) == 2 and "1,234" in capsys.readouterr().err
    assert figures(command, "--decimal", "comma")["target_mean"] == pytest.approx(1.851)
    assert figures(command, "--decimal", ".")["target_mean"] == 1851


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("fit promoters --model svm --set kernel=rbf", "for vectors. These inputs are strings"),
        ("fit iris --model knn --set kernel=wl", "for graphs"),
        ("fit mutag --model lda", "needs numbers"),
        ("gram trees.csv --kernel subtree", "Row 3|row 3|Line 3|line 3"),
        ("gram iris", "--kernel"),
        ("sweep iris --model knn --over metric", "cannot be swept"),
        ("fit iris --model knn --save trees.csv", "not an experiment"),
        ("export trees.csv -o a.png", "fit --save"),
        ("--lesson nothing", "no lesson"),
    ],
)
def test_mistakes(command, cause, capsys):
    Path("trees.csv").write_text("tree,label\n(S (A a)),x\n(S (A a),y\n")
    assert main(command.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert any(word in line for word in cause.split("|"))


def test_export_needs_no_display_and_keeps_names_as_text(figures):
    Path("t.csv").write_text('a<b,=1+1,c\n0,0,"=cmd()"\n1,0,<i>&\n0,1,"=cmd()"\n1,1,<i>&\n')
    figures("fit t.csv --model perceptron --set kernel=linear --save a.playground")
    names = "a.png --size 500x400", "a.svg", "a.pdf", "a.gif --size 300x240", "a.csv"
    script = f"""from playground.cli import main
for name in {names}: assert main(f"export a.playground -o {{name}}".split()) == 0"""
    bare = {
        key: value for key, value in os.environ.items() if "DISPLAY" not in key and "QT_" not in key
    }
    subprocess.run([sys.executable, "-c", script], env=bare, check=True)

    assert Image.open("a.png").size == (500, 400)
    assert Image.open("a.gif").n_frames > 1
    svg = ElementTree.parse("a.svg")
    assert {"a<b", "<i>&", "train 0.0 %"} <= {(node.text or "").strip() for node in svg.iter()}
    assert not any(node.tag.endswith("image") for node in svg.iter())
    assert (
        Path("a.pdf").read_bytes().startswith(b"%PDF")
        and b"/Subtype /Image" not in Path("a.pdf").read_bytes()
    )
    rows = list(csv.reader(Path("a.csv").read_text("utf-8-sig").splitlines()))
    assert rows[:2] == [
        ["a<b", "'=1+1", "c", "role", "prediction"],
        ["0.0", "0.0", "'=cmd()", "train", "'=cmd()"],
    ]
