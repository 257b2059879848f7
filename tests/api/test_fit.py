"""The Python interface."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import playground
from playground import PlaygroundError
from playground.core.task import Task
from playground.models import all_models, models_for

X = [[0, 0], [0, 1], [1, 0], [4, 4], [4, 5], [5, 4]]
Y = [0, 0, 0, 1, 1, 1]


def test_importing_it_loads_neither_qt_nor_scipy():
    done = subprocess.run(
        [sys.executable, "-c", "import sys; from playground import *; print(*sys.modules)"],
        cwd=Path(playground.__file__).parent.parent,
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {name.partition(".")[0] for name in done.stdout.split()}
    assert "playground" in loaded
    assert not loaded & {"PySide6", "pyqtgraph", "qtawesome", "scipy", "sklearn"}


@pytest.mark.parametrize("kind", models_for(Task.CLASSIFICATION), ids=lambda kind: kind.name)
@pytest.mark.parametrize(
    "names", [(1, -1), (99, 100), ("spam", "ham"), (True, False), (0.5, 2.5)], ids=str
)
def test_labels_come_back_as_they_were_given(kind, names):
    y = [names[label] for label in Y]
    fit = playground.fit(kind.name, X, y)
    assert repr(fit.predict(X).tolist()) == repr(y)
    assert fit.regions([0, 0.5], [0]).tolist() == [[names[0]] * 2]
    assert fit.regions([4], [4, 4.5]).tolist() == [[names[1]]] * 2


@pytest.mark.parametrize("kind", all_models(), ids=lambda kind: kind.name)
def test_any_number_of_points_can_be_predicted_and_the_callers_arrays_stay_theirs(kind):
    x = np.array(X, float)[:, : 2 if kind.task.is_spatial else 1]
    queries, fit = x.copy(), playground.fit(kind.name, x, Y)
    expected = fit.predict(queries)
    x[:] = 0
    np.testing.assert_array_equal(fit.predict(queries), expected)
    assert fit.predict(queries[0]) == pytest.approx(expected[:1], abs=1e-9)
    assert len(fit.predict([])) == 0


def test_regression_takes_flat_lists_or_columns():
    for x, y in (([0, 1, 2], [1, 2, 5]), ([[0], [1], [2]], [[1], [2], [5]])):
        fit = playground.fit("polynomial", x, y, degree=2)
        assert fit.predict([3, -1]) == pytest.approx([10, 2])
        assert (fit.converged, fit.warnings) == (True, [])


def test_clustering_needs_no_y():
    assert playground.fit("kmeans", X, k=2).predict(X).tolist() == Y


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (("jungle", X, Y), {}, "no model"),
        (("knn", X), {}, "needs y"),
        (("knn", X, Y[1:]), {}, "6 rows"),
        (("knn", X, [[0], [0, 1], 0, 1, 1, 1]), {}, "6 rows"),
        (("knn", X, [0] * 6), {}, "one class"),
        (("knn", X, [np.nan, *Y[1:]]), {}, "missing"),
        (("knn", X, [np.nan, *"aabbb"]), {}, "missing"),
        (("knn", X, [None, *Y[1:]]), {}, "missing"),
        (("knn", X, [1, 1, 1, "1", "b", "b"]), {}, "all numbers or all text"),
        (("knn", np.arange(2000), np.arange(2000) / 7), {}, "too many for classes"),
        (("knn", X, Y), {"k": 7}, "k = 7"),
        (("knn", X, Y), {"neighbours": 1}, "neighbours"),
        (("knn", X, Y), {"seed": -1}, "seed"),
        (("kmeans", []), {}, "no training points"),
        (("kmeans", 3), {}, "table"),
        (("kmeans", [[1, 2], [3]]), {}, "equal length"),
        (("kmeans", [["a", "b"]]), {}, "numbers"),
        (("kmeans", [[1, np.nan]]), {}, "missing"),
        (("kmeans", [[1, 1e300]]), {}, "1e100"),
        (("kmeans", [[1, 10**400]]), {}, "1e100"),
        (("polynomial", X, Y), {}, "one input"),
        (("polynomial", [1, 2], ["a", "b"]), {}, "y must hold numbers"),
    ],
)
def test_a_mistake_raises_an_error_that_names_the_cause(arguments, settings, cause):
    with pytest.raises(PlaygroundError, match=cause):
        playground.fit(*arguments, **settings)


def test_queries_of_the_wrong_shape_are_refused():
    fit = playground.fit("knn", X, Y)
    with pytest.raises(PlaygroundError, match="2 columns"):
        fit.predict([[1, 2, 3]])
    with pytest.raises(PlaygroundError, match="list of numbers"):
        fit.regions([], [1])
    with pytest.raises(PlaygroundError, match="needs 2 inputs"):
        playground.fit("polynomial", [0, 1], [0, 1]).regions([0], [0])
