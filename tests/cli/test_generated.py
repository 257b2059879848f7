"""Generators and typed truths on the command line."""

import json

import pytest

from playground.cli import main


@pytest.fixture
def figures(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command):
        assert main([*command.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_a_generators_name_stands_for_a_file(figures):
    command = "fit moons --model knn --points 500 --noise 0.2"
    found = figures(command)
    assert (found["n_train"], found["n_test"], found["test_sources"]) == (500, 1000, ["fresh"])
    floor = found["irreducible_error"]
    flipped = figures(f"{command} --label-noise 0.1")["irreducible_error"]
    assert flipped == pytest.approx(0.9 * floor + 0.1 * (1 - floor), abs=1e-5)
    assert figures(f"{command} --seed 1")["input_means"] != found["input_means"]
    assert figures(f"{command} --test-fraction 0.3")["n_test"] == 150
    assert figures("fit moons --model kmeans")["irreducible_error"] is None


def test_every_listed_generator_draws_its_points(figures):
    for each in figures("list generators"):
        truth = "--truth x" * (each["name"] == "curve")
        assert figures(f"fit {each['name']} --model pca {truth}")["n_train"] == each["points"]


def test_a_typed_truth_is_fitted_swept_and_saved(figures):
    command = "curve --truth -x^2+3 --model polynomial"
    exact = figures(f"fit {command} --noise 0 --set degree=2 --save a.playground")
    assert exact["coefficients"] == pytest.approx([3, 0, -1], abs=1e-9)
    again = figures("fit a.playground --noise 0.4 --outliers 0.04 --points 40")
    assert (again["n_train"], again["irreducible_error"]) == (40, pytest.approx(0.5))
    assert figures(f"sweep {command} --noise 0.001 --over degree --values 1,2")["best"] == 2
    assert len(figures("gram rings --points 7 --kernel linear")["matrix"]) == 7


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("curve", "--truth"),
        ("curve --truth sin(2*pi*y)", "character 10"),
        ("curve --truth 1/(x-0.5)", "near x = 0.5"),
        ("moons --truth x", "--truth does not apply"),
        ("moons --outliers 0.1", "--outliers does not apply"),
        ("sine --label-noise 0.1", "--label-noise does not apply"),
        ("sine --points 1", "--points must be"),
        ("sine --noise nan", "--noise must be"),
        ("sine --y t", "--y does not apply"),
        ("iris --points 9", "not generated data"),
    ],
)
def test_an_option_that_cannot_be_met_is_refused(options, words, capsys):
    assert main(["fit", *options.split(), "--model", "polynomial"]) == 2
    assert words in capsys.readouterr().err
