"""Files as students bring them, fitted with the columns that their roles suggest."""

import json
from pathlib import Path

import numpy as np
import pytest

from playground.cli import main
from playground.files.resources import SAMPLE_DATA

CASES = Path(__file__).parent / "cases"


@pytest.fixture
def fit(capsys, tmp_path, monkeypatch):
    """The figures, or the message. A file may be given as its lines."""
    monkeypatch.chdir(tmp_path)

    def run(file, options):
        if isinstance(file, list):
            Path("t.csv").write_text("\n".join(file) + "\n", encoding="utf-8")
        path = "t.csv" if isinstance(file, list) else str(file)
        status = main(["fit", path, *options.split(), "--json"])
        out, err = capsys.readouterr()
        return err if status else json.loads(out)

    return run


@pytest.mark.parametrize(
    "case", json.loads((CASES / "expected.json").read_text()), ids=lambda case: case["file"]
)
def test_each_kind_of_file_gives_the_right_figures(fit, case):
    figures = fit(CASES / case["file"], case["options"])
    assert isinstance(figures, dict), figures
    for key, right in case["right"].items():
        if key in ("inputs", "classes"):
            assert figures[key] == right
        else:
            found = sorted(figures[key]) if key == "centers" else figures[key]
            assert np.array(found) == pytest.approx(np.array(right), abs=1e-5), key


def test_penguins_are_classed_by_species_and_never_by_year(fit):
    path = SAMPLE_DATA / "penguins.csv"
    figures = fit(path, "--model knn")
    assert figures["classes"] == ["Adelie", "Chinstrap", "Gentoo"]
    assert "year" not in figures["inputs"] and len(figures["inputs"]) == 4
    mass = fit(path, "--model polynomial --x flipper_length_mm")["target_mean"]
    assert mass == pytest.approx(4201.754, abs=1e-3)


def test_what_was_left_out_is_named_and_can_be_brought_back(fit):
    (warning,) = fit(CASES / "id_column.csv", "--model lda")["warnings"]
    assert "“Id” (an identifier)" in warning and "--x" in warning
    assert fit(CASES / "id_column.csv", "--model lda --x Id,width")["inputs"] == ["Id", "width"]


def test_a_measurement_becomes_classes_only_when_asked_and_with_a_warning(fit):
    lines = ["a,b,c", *(f"{n * 7 % 40}.5,{n * 3 % 40}.1,{n * n + 300}" for n in range(40))]
    message = fit(lines, "--model knn")
    assert all(part in message for part in ("“a”, “b”, “c”", "--x", "--y", "regression"))
    assert "its 40 values" in " ".join(fit(lines, "--model knn --y c")["warnings"])


def test_a_model_of_one_input_lists_the_candidates(fit):
    message = fit(["a,b,t", "1,5,2", "2,3,4", "4,4,5"], "--model polynomial")
    assert all(part in message for part in ("for “t”", "“a”, “b”", "--x", "--y"))


def test_a_day_and_month_that_could_be_swapped_are_asked_about(fit):
    lines = ["day,level", "01/02/2024,0", "01/03/2024,1", "01/04/2024,2"]
    assert "--dates day-first" in fit(lines, "--model polynomial")
    for order, days in (("day-first", [31, 60, 91]), ("month-first", [1, 2, 3])):
        figures = fit(lines, f"--model polynomial --set degree=1 --dates {order}")
        assert figures["input_means"] == pytest.approx([19723 + np.mean(days)])


def test_such_dates_are_no_obstacle_unless_they_are_used(fit):
    lines = ["x,t,day", "1,2,01/02/2024", "2,4,01/03/2024", "4,5,01/04/2024"]
    assert fit(lines, "--model polynomial --set degree=1")["inputs"] == ["x"]


def test_a_test_files_levels_line_up_and_never_shape_the_fit(fit):
    train = ["soil,yield", *["clay,1", "loam,5", "sand,9"] * 2]
    Path("test.csv").write_text("yield,soil\n9,Sand\n5,loam\n")
    options = "--model kernel-ridge --x soil"
    alone, tested = fit(train, options), fit(train, f"{options} --test test.csv")
    assert tested["inputs"] == ["soil = clay", "soil = loam", "soil = sand"]
    Path("same.csv").write_text("soil,yield\nloam,5\nsand,9\n")
    assert tested["test_error"] == fit(train, f"{options} --test same.csv")["test_error"]
    Path("test.csv").write_text("soil,yield\nchalk,3\nloam,5\n")
    new = fit(train, f"{options} --test test.csv")
    assert (new["inputs"], new["alpha"]) == (alone["inputs"], alone["alpha"])
    assert "1 test row has a value of “soil” that no training row has." in new["warnings"]


def test_a_kernel_for_strings_takes_words_that_recur_as_strings(fit):
    lines = ["word,label", *["abab,p", "abba,q"] * 3]
    assert fit(lines, "--model svm --x word")["inputs"] == ["word = abba"]
    assert fit(lines, "--model svm --x word --set kernel=spectrum(n=2)")["input_means"] is None


def test_an_encoding_can_be_named(fit):
    Path("t.csv").write_bytes("рост,вес\n1,2\n2,4\n3,5\n".encode("cp1251"))
    figures = fit("t.csv", "--model polynomial --set degree=1 --encoding windows-1251")
    assert figures["inputs"] == ["рост"]
    assert "cp1251" in fit("t.csv", "--model polynomial --encoding klingon")
