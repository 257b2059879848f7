"""The command line."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import playground
from playground.cli import main
from playground.files.resources import SAMPLE_DATA
from playground.files.samples import SAMPLES
from playground.models import all_models


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = {
        "parabola.csv": "x,t\n0,1\n1,2\n2,5\n3,\n",
        "huge.csv": "x,t\n1e300,1\n1,2\n",
        "infinite.csv": "x,t\ninf,1\n-inf,2\n1,2\n",
        "far.csv": "x,t\n1e300,1\n",
        "empty.csv": "",
    }
    for name, text in texts.items():
        Path(name).write_text(text)


@pytest.fixture
def output(capsys):
    def run(command, *more):
        assert main([*command.split(), *map(str, more)]) == 0
        out, err = capsys.readouterr()
        assert err == ""
        return out

    return run


@pytest.fixture
def figures(output):
    def run(*command):
        return json.loads(output(*command, "--json"), parse_constant=pytest.fail)

    return run


def test_a_polynomial_is_reported_in_the_files_own_x(figures):
    found = figures("fit parabola.csv --model polynomial --set degree=2")
    expected = {
        "n_train": 3,
        "n_test": 0,
        "n_skipped": 1,
        "input_means": [1],
        "target_mean": 8 / 3,
        "train_error": 0,
        "test_error": None,
        "coefficients": [1, 0, 1],
        "converged": True,
        "warnings": [],
    }
    assert {key: found[key] for key in expected} == expected


def test_ripley_from_files_or_by_name(figures):
    train, test = SAMPLE_DATA / "ripley_train.csv", SAMPLE_DATA / "ripley_test.csv"
    found = figures("fit --model knn --set k=21", train, "--test", test)
    assert (found["train_error"], found["test_error"], found["n_test"]) == (0.112, 0.092, 1000)
    assert figures("fit ripley --model knn --set k=21") == found
    assert figures("fit --model knn", train)["n_test"] == 0


def test_kmeans_uses_every_numeric_column(figures):
    found = figures("fit --model kmeans --set k=3", SAMPLE_DATA / "iris.csv")
    assert found["objective"] == pytest.approx(78.851441, abs=5e-7)
    assert found["centers"][0] == pytest.approx([5.006, 3.428, 1.462, 0.246])


def test_means_and_centres_stay_in_the_files_units_when_standardised(figures):
    found = figures("fit old_faithful --model kmeans --set k=1 --standardize")
    assert found["input_means"] == pytest.approx([3.487783, 70.897059])
    assert found["centers"][0] == pytest.approx(found["input_means"])
    assert found["objective"] == pytest.approx(2 * 272)


def test_the_seed_alone_decides_the_output(figures):
    command = "fit iris --model perceptron --test-fraction 0.2"
    assert figures(command)["n_test"] == 30
    assert figures(command) == figures(command, "--seed", 0) != figures(command, "--seed", 1)


def test_a_figure_that_overflows_is_null_with_a_warning(figures):
    found = figures("fit parabola.csv --model polynomial --set degree=2 --test far.csv")
    assert found["test_error"] is None
    assert "too large" in found["warnings"][0]


@pytest.mark.parametrize("kind", all_models(), ids=lambda kind: kind.name)
def test_the_table_shows_the_same_error_as_the_json(kind, output, figures):
    name = next(each.name for each in SAMPLES if kind.task in each.tasks)
    command = f"fit {name} --model {kind.name}"
    rows = dict(line.split(maxsplit=1) for line in output(command).splitlines())
    assert float(rows["train_error"]) == pytest.approx(figures(command)["train_error"], rel=1e-7)


@pytest.mark.parametrize(("what", "listed"), [("models", all_models()), ("samples", SAMPLES)])
def test_list(what, listed, output, figures):
    names = [each.name for each in listed]
    assert [entry["name"] for entry in figures("list", what)] == names
    assert [line.split()[0] for line in output("list", what).splitlines()[1:]] == names


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("fit", "FILE"),
        ("fit iris", "--model"),
        ("fit iris --model oracle", "oracle"),
        ("fit absent.csv --model knn", "absent.csv"),
        ("fit empty.csv --model knn", "empty.csv"),
        ("fit iris --model knn --test absent.csv", "absent.csv"),
        ("fit iris --model knn --test parabola.csv", "petal_length"),
        ("fit iris --model knn --set k", "key=value"),
        ("fit iris --model knn --set k=0", "k must be"),
        ("fit iris --model knn --set k=151", "150"),
        ("fit iris --model knn --set depth=2", "depth"),
        ("fit iris --model knn --x stem", "stem"),
        ("fit iris --model knn --y genus", "genus"),
        ("fit iris --model knn --seed -1", "--seed"),
        ("fit iris --model knn --test-fraction 1", "--test-fraction"),
        ("fit iris --model knn --test-fraction nan", "--test-fraction"),
        ("fit iris --model knn --test-fraction 0.999", "no training points"),
        ("fit iris --model knn --test-fraction 0.2 --test far.csv", "--test"),
        ("fit iris --model knn --fast", "--fast"),
        ("fit iris --model polynomial --y species", "species"),
        ("fit iris --model polynomial --x sepal_width,petal_length --y petal_width", "one input"),
        ("fit iris --model perceptron --set kernel=rbf(", "never closed"),
        ("fit huge.csv --model polynomial", "1e100"),
        ("fit infinite.csv --model kmeans", "inf|1e100"),
        ("list animals", "animals"),
        ("fti", "fti"),
        pytest.param("x" * 300, "no file", id="a name too long for a file"),
    ],
)
def test_a_mistake_gives_one_line_that_names_the_cause_and_status_2(command, cause, capsys):
    assert main(command.split()) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert len(err.splitlines()) == 1
    assert any(word in err for word in cause.split("|"))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_window_is_refused_in_words(monkeypatch, capsys):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    assert main([]) == 2
    assert "no display" in capsys.readouterr().err


def test_python_dash_m_fits_without_loading_qt():
    command = "-X importtime -m playground fit ripley --model knn --json"
    done = subprocess.run(
        [sys.executable, *command.split()],
        cwd=Path(playground.__file__).parent.parent,
        capture_output=True,
        text=True,
        check=True,
    )
    assert json.loads(done.stdout)["test_error"] == 0.134
    assert "numpy" in done.stderr and "PySide6" not in done.stderr
