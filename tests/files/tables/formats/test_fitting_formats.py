import json
from pathlib import Path

import numpy as np
import pytest
import scipy.io

from playground.cli import main

EXAMPLES = Path(__file__).parent / "examples"


@pytest.fixture
def fit(capsys):
    def fit(*arguments):
        assert main(["fit", *map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return fit


@pytest.mark.parametrize(
    "name", ["numeric_target.tab", "records.json", "points.npy", "points.ods", "points.xls"]
)
def test_each_format_can_be_fitted_and_tested_on(fit, name):
    found = fit(EXAMPLES / name, "--test", EXAMPLES / name, "--model", "polynomial")
    assert (found["n_train"], found["n_test"]) == (12, 12)
    assert found["input_means"] == pytest.approx([4.903333])
    assert found["target_mean"] == pytest.approx(2.588333)
    assert found["test_error"] == pytest.approx(found["train_error"])


def test_a_libsvm_test_file_is_matched_by_the_features_numbers(fit, tmp_path):
    (tmp_path / "train").write_text("+1 1:1 3:1\n-1 2:1\n")
    for test, notes in [("1 1:2\n-1 2:1\n", 0), ("1 3:1 9:50\n-1\n", 1)]:
        (tmp_path / "test").write_text(test)
        found = fit(
            tmp_path / "train", "--test", tmp_path / "test", "--model", "knn", "--set", "k=1"
        )
        assert (len(found["inputs"]), found["n_test"], found["test_error"]) == (3, 2, 0)
        assert sum("“feature 9”" in warning for warning in found["warnings"]) == notes


def test_a_mat_files_own_test_rows_are_tested_on_and_not_learned_from(fit, tmp_path):
    x = np.arange(6.0)
    scipy.io.savemat(tmp_path / "a.mat", {"X": x, "y": 2 * x, "Xval": [7, 8], "yval": [17, 19]})
    found = fit(tmp_path / "a.mat", "--model", "polynomial", "--set", "degree=1")
    assert (found["n_train"], found["n_test"]) == (6, 2)
    assert found["coefficients"] == pytest.approx([0, 2], abs=1e-9)
    assert found["test_error"] == pytest.approx(3)
