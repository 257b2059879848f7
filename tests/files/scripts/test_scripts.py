"""Exported scripts are run, and must print the app's numbers."""

import ast
import json
import re
import warnings
from dataclasses import dataclass, replace

import nbformat
import numpy as np
import pytest
from IPython.core.inputtransformer2 import TransformerManager
from matplotlib import pyplot
from matplotlib.collections import PathCollection
from matplotlib.text import Text
from sklearn.cluster import DBSCAN
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from playground.cli import main
from playground.core.data.dataset import Column, Dataset
from playground.core.errors import PlaygroundError
from playground.core.task import Task
from playground.engine import edits
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Validation
from playground.files.experiments.saving import save_experiment
from playground.files.scripts import plots, save_script, script_of
from playground.files.scripts.data import assigned, data_code, parts_of, with_unpacking
from playground.files.scripts.writing import imports_for
from playground.models import Threshold, register, unregister
from playground.models.estimators import model_of_estimator
from playground.plugins import loading
from playground.plugins.templates import template
from tests.support import experiment_on, points, sample, with_test_rows
from tests.trial_models import KINDS, Centroid

pytestmark = pytest.mark.usefixtures("trial_models")
TRICKY = [
    "a\"\"\"b'''\nimport os\\",
    "$\\frac{$ {x} %s",
    "_hidden\r\n%time\n!ls\n# %% x",
    "# -*- coding: rot13 -*-",
]


@pytest.fixture
def run(monkeypatch, capsys):
    pyplot.switch_backend("agg")
    monkeypatch.setattr(pyplot, "show", lambda: None)
    monkeypatch.setattr(plots, "_GRID", plots._GRID.replace("250", "9"))  # to be quick

    def run(experiment, **words):
        """The script and its variables, once it has printed the app's errors."""
        code, names = script_of(experiment, "py", **words), {}
        with pyplot.rc_context():
            exec(compile(code, "script.py", "exec"), names)
        pyplot.close("all")
        printed = dict(re.findall(r"(\w+) error: (\S+)", capsys.readouterr().out))
        labels = {"train": "Training", "validation": "Validation", "test": "Test"}
        scores = evaluate(experiment).scores
        assert printed == {labels[name]: f"{each.error:.4f}" for name, each in scores.items()}
        assert "model" in names
        for dots in names["fig"].axes[0].collections:
            if isinstance(dots, PathCollection):
                assert all(names["ax"].viewLim.contains(*xy) for xy in dots.get_offsets())
        return code.decode(), names

    return run


def crowd(classes=3, width=2, count=48):
    """Overlapping classes in real units. A test row stands between any two training rows."""
    rng, labels = np.random.default_rng(1), np.arange(count) // 2 % classes
    values = 50 + 9 * (rng.normal(0, 1, (count, width)) + np.eye(3, width)[labels])
    return with_test_rows(Dataset.of(values, labels, ("c", "b", "a")), slice(1, None, 3))


def rows_of(report):
    code, names = with_unpacking(data_code(report, parts_of(report)), ""), {}
    exec(f"{imports_for(code, {})}\n{code}", names)
    return code, names


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_every_model_gives_the_apps_numbers(run, kind):
    code, _ = run(experiment_on(crowd(), kind))
    assert len(code.splitlines()) < 120


@pytest.mark.parametrize(
    ("model", "settings", "expected"),
    [
        ("polynomial", {"lam": 0.01, "penalize_intercept": True}, "Ridge("),
        ("rbf", {"lam": 0.01}, "Ridge("),
        ("kernel-ridge", {}, "KernelPCA("),
        ("svm", {"kernel": '0.3 * view(rbf, "x2") * (linear + rbf)'}, "SVC("),
        ("gaussian-process", {"kernel": "rbf + 0.1 * poly"}, "GaussianProcessRegressor("),
        ("knn", {"k": 4}, "KNeighborsClassifier("),
        ("logistic", {"degree": 2}, "LogisticRegression("),
        ("naive-bayes", {"priors": (1, 2, 3), "smoothing": 0.5}, "GaussianNB("),
        ("kmeans", {}, "KMeans("),
        ("mixture", {"k": 2}, "GaussianMixture("),
        ("pca", {}, "PCA("),
    ],
)
def test_scikit_learn_is_used_where_it_matches(run, model, settings, expected):
    code, _ = run(experiment_on(crowd(), model, standardize=True, **settings))
    assert expected in code and "import playground" not in code


def test_without_scikit_learn_it_uses_the_app_and_says_why(run, monkeypatch):
    monkeypatch.setattr("playground.files.scripts.refitting.find_spec", lambda name: None)
    sine = edits.load_generator(edits.opening(), "sine")
    code, _ = run(edits.with_settings(sine, {"degree": 9, "lam": 1e-3}))
    assert "domain=[[0" in code and "was not installed" in code


@pytest.mark.parametrize(
    ("model", "changes"),
    [
        ("lda", {"validation": Validation("holdout")}),
        ("perceptron", {"fold": 2, "step": 5, "seed": 3}),
        ("kmeans", {"step": 2, "standardize": True}),
        ("mixture", {"step": 2, "standardize": True, "fold": 1}),
        ("logistic", {"threshold": Threshold(1, 0.2)}),
        ("svm", {"threshold": Threshold(0, -0.4), "step": 9}),
    ],
)
def test_the_state_on_show(run, model, changes):
    run(replace(experiment_on(crowd(), model), **changes))


def test_a_threshold_between_two_classes_is_scikit_learns(run):
    moved = edits.set_threshold(experiment_on(crowd(2), "logistic"), Threshold(0, 0.8))
    assert "FixedThresholdClassifier(" in run(moved)[0]


def test_dragged_centres(run):
    start = experiment_on(crowd(), "kmeans", standardize=True)
    run(edits.set_handles(start, np.array([[40.0, 41], [60, 62]])))


def test_priors_where_a_class_has_no_rows(run):
    run(replace(experiment_on(crowd(2), "lda", priors=(1, 5, 2)), threshold=Threshold(1, 0.5, 0.4)))


@pytest.mark.parametrize("model", ["kernel-ridge", "knn", "ranker", "kmeans", "pca"])
@pytest.mark.parametrize("width", [1, 4])
def test_other_widths_and_no_test_rows(run, model, width):
    data = crowd(width=width + (model == "kernel-ridge"))
    run(experiment_on(data.rows(data.roles == 0), model))


@pytest.mark.parametrize("name", ["trees", "mutag", "spam"])
def test_objects(run, name):
    data = sample(name).dataset()
    run(experiment_on(with_test_rows(data.rows(np.arange(0, len(data), 7)), [1, 2]), "svm"))


def test_dates_categories_and_missing_values(run):
    values = np.column_stack([19_000.25 + np.arange(12), np.arange(12) % 2])
    values[3, 0] = np.nan
    columns = Column("day", 19_000, 19_012, dates=True), Column("s = b", levels=("a", "b"))
    code, names = run(experiment_on(points(values, np.arange(12) // 6, columns=columns), "knn"))
    assert len(names["X_train"]) == 11 and "1 row with a missing value" in code
    assert "xaxis_date" in code


def test_a_picture_is_redrawn(run):
    loaded = sample("photo").load(edits.opening())
    few = edits.with_settings(replace(loaded, data=loaded.data.rows(slice(0, None, 300))), {"k": 4})
    for experiment in (few, replace(few, step=1, standardize=True)):
        names = run(experiment)[1]
        assert len(np.unique(names["redrawn"].reshape(-1, 3)[::50], axis=0)) == 4


def test_mnist_is_loaded_and_not_held():
    data = sample("mnist").dataset()
    few = data.rows(np.r_[0:600:3, 60_000:60_050])
    few = few.with_points(np.array([4]), np.full((1, 784), 7.0))
    report = evaluate(experiment_on(few, "naive-bayes"))
    code, names = rows_of(report)
    assert 'load_sample("mnist")' in code and len(code) < 6000
    assert np.array_equal(np.vstack([names["X_train"], names["X_test"]]), few.points)
    assert np.array_equal(np.append(names["y_train"], names["y_test"]), few.labels)


@pytest.mark.parametrize("count", [3, 500])
def test_rows_keep_every_digit_and_letter(count):
    numbers = np.random.default_rng(0).normal(size=(count, 2)) * [1e-300, 1e90]
    for values in (numbers, np.arange(count) % 300, np.ones(count), [*TRICKY, "\0\udcff"] * count):
        code, names = with_unpacking(assigned("a", values), ""), {}
        exec(f"{imports_for(code, {})}\n{code}".encode(), names)
        assert type(names["a"]) is type(values) and list(map(repr, names["a"])) == list(
            map(repr, values)
        )
        assert code.count("\n") < 10


@pytest.mark.filterwarnings("ignore:Glyph")
def test_users_text_stays_text_in_the_script_the_plot_and_the_notebook(run):
    columns = tuple(Column(name, 20, 80) for name in TRICKY[:2])
    data = points(crowd().values, crowd().labels, tuple(TRICKY[1:]), columns)
    experiment, words = experiment_on(data, "lda"), {"title": TRICKY[3], "caption": TRICKY[1]}
    code, names = run(experiment, **words)
    names["fig"].draw_without_rendering()
    assert set(TRICKY) <= {text.get_text() for text in names["fig"].findobj(Text)}
    assert not re.search(r"^\s*(import os|[%!]|# %% x|#.*coding)", code, re.MULTILINE)

    notebook = nbformat.reads(script_of(experiment, "ipynb", **words).decode(), 4)
    nbformat.validate(notebook)
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    as_run = "".join(map(TransformerManager().transform_cell, cells))
    assert ast.dump(ast.parse(as_run)) == ast.dump(ast.parse(code))


def test_an_estimator_is_written_as_itself(run):
    estimator = make_pipeline(StandardScaler(), LogisticRegression(C=0.5, class_weight={"a": 4}))
    code, _ = run(replace(experiment_on(crowd(), model_of_estimator(estimator)), seed=2))
    assert "LogisticRegression(C=0.5, class_weight={2: 4}" in code
    assert "import playground" not in code


def test_an_estimator_with_a_deprecated_setting_is_still_written_as_itself(run, monkeypatch):
    fit = LogisticRegression.fit

    def outdated_fit(*arguments, **options):
        warnings.warn_explicit("deprecated", FutureWarning, "sklearn/linear_model.py", 1)
        return fit(*arguments, **options)

    monkeypatch.setattr(LogisticRegression, "fit", outdated_fit)
    with pytest.warns(FutureWarning):
        code, _ = run(experiment_on(crowd(), model_of_estimator(LogisticRegression())))
    assert "import playground" not in code


def test_an_estimator_without_regions_is_drawn_without(run):
    code, _ = run(experiment_on(crowd(), model_of_estimator(DBSCAN(eps=4.0, min_samples=3))))
    assert "pcolormesh" not in code and "lightgrey" in code


def test_a_plugin_is_loaded_from_its_file(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "it's mine.py"
    path.write_text(template(Task.CLASSIFICATION, "homework", set()))
    (name,) = loading.load_plugin(path)
    try:
        code, _ = run(experiment_on(crowd(), name, k=5))
    finally:
        loading._remove(path)
    assert f"playground.load_plugin(folder / {path.name!r})" in code and "k=5" in code
    assert str(tmp_path) not in code and path.name in code.partition("import")[0]


def test_a_fit_that_cannot_be_repeated_is_not_passed_off(capsys):
    rng = np.random.default_rng(0)

    @dataclass(frozen=True)
    class Fickle(Centroid):
        name = "fickle"

        def learn(self, problem):
            return super().learn(replace(problem, targets=rng.permutation(problem.targets)))

    register(Fickle)
    try:
        exec(script_of(experiment_on(crowd(), Fickle), "py"), names := {})
    finally:
        unregister(Fickle)
    assert "cannot repeat" in capsys.readouterr().out
    assert "model" not in names and len(names["X_train"]) == 32


def test_without_a_fit_it_says_why():
    with pytest.raises(PlaygroundError, match="no training points"):
        script_of(edits.load_blank(edits.choose_task(edits.opening(), Task.REGRESSION)), "py")


@pytest.mark.parametrize("name", ["a.py", "a.ipynb"])
def test_only_an_unedited_export_is_replaced(tmp_path, name, capsys):
    saved, path = tmp_path / "a.playground", tmp_path / name
    save_experiment(experiment_on(crowd(), "lda"), saved)
    command = ["export", str(saved), "-o", str(path)]
    assert main(command) == 0
    if name.endswith("ipynb"):  # as after it was run
        path.write_text(json.dumps(json.loads(path.read_text("utf-8").replace("null", "1"))))
    assert main([*command, "--title", "Again"]) == 0 and b"Again" in path.read_bytes()
    for work in (path.read_bytes().replace(b"Again", b"Mine"), b"[1]", b"\xff"):
        path.write_bytes(work)
        assert main(command) != 0 and path.read_bytes() == work
        assert "--force" in capsys.readouterr().err
    assert main([*command, "--force"]) == 0 and b"X_train" in path.read_bytes()


def test_a_script_cannot_hide_a_library(tmp_path):
    with pytest.raises(PlaygroundError, match="hide the library"):
        save_script(edits.opening(), tmp_path / "sklearn.py")
