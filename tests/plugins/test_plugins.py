"""Plug-ins from the command line and from Python."""

import json
import re
import sys
import threading

import numpy as np
import pytest

import playground
from playground.cli import main
from playground.core.arrays import grid_nodes
from playground.core.task import Task
from playground.engine import edits
from playground.engine.charts import charts_for
from playground.engine.edits.renewing import renewed
from playground.engine.evaluate import evaluate
from playground.files.experiments.saving import open_experiment, save_experiment, saved_form
from playground.lessons.setups import Setup, set_up
from playground.models import all_models, model_named
from playground.plugins import grids, template
from tests.plugin_files import EXAMPLE, homework
from tests.trial_models import ROOT

(FULL,) = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text("utf-8"), re.S
)


def run(capsys, *argv):
    status = main([*map(str, argv)])
    out, err = capsys.readouterr()
    return (json.loads(out) if "--json" in argv else out) if status == 0 else err


def on_moons(name):
    return edits.choose_model(edits.load_generator(edits.opening(), "moons"), model_named(name))


@pytest.mark.filterwarnings("ignore")
def test_the_manuals_example_agrees_with_scikit_learn(write_plugin):
    from sklearn.datasets import load_iris
    from sklearn.neighbors import NearestCentroid

    x, y = load_iris(return_X_y=True)
    assert playground.load_plugin(write_plugin(EXAMPLE)) == ["nearest-mean"]
    ours = playground.fit("nearest-mean", x, y).predict(x)
    np.testing.assert_array_equal(ours, NearestCentroid().fit(x, y).predict(x))


def test_the_option_goes_before_or_after_any_command(write_plugin, capsys):
    path = write_plugin(EXAMPLE)
    assert run(capsys, "--plugin", path, "fit", "iris", "--json")["model"] == "nearest-mean"
    assert "nearest-mean" in run(capsys, "list", "models", f"--plugin={path}")
    assert "best" in run(capsys, "sweep", "iris", "--over", "pull", "--plugin", path)
    assert "no plug-in file" in run(capsys, "--plugin", "absent.py")


@pytest.mark.parametrize(
    ("task", "data", "wanted"),
    [
        (Task.REGRESSION, "sine", {"complexity", "learning-curve", "bias-variance"}),
        (Task.CLASSIFICATION, "moons", {"complexity", "confusion", "roc"}),
        (Task.CLUSTERING, "blobs", {"complexity"}),
    ],
)
def test_each_template_has_its_charts(write_plugin, task, data, wanted):
    text = template(task, "knn", {kind.name for kind in all_models()})
    assert playground.load_plugin(write_plugin(text)) == ["my-knn"]
    few = edits.set_recipe(edits.load_generator(edits.opening(), data), "size", 20)
    experiment = edits.choose_model(few, model_named("my-knn"))
    charts = [chart for chart in charts_for(experiment) if chart.name in wanted]
    assert len(charts) == len(wanted)
    for chart in charts:
        *_, answer = chart.study(chart.question(experiment))
        assert chart.plot(answer, experiment).figure is not None


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (homework(top="def f(:"), 3, "SyntaxError"),
        (homework(top="import absent_module"), 3, "ModuleNotFoundError"),
        (homework(top="sys.exit(3)"), 3, "exit"),
        (homework(top="while True: pass"), 3, "Still running"),
        (homework(top="slider(0, 1, 2)"), 3, "low ≤ default"),
        (homework(fit="np.linalg.inv(X)"), 7, "LinAlgError"),
        (homework(fit="raise KeyboardInterrupt"), 7, "KeyboardInterrupt"),
        (homework(fit="while True: pass"), 7, "Still running"),
        (homework(predict="time.sleep(1)"), 9, "Still running"),
        (homework(predict="sys.exit()"), 9, "exit"),
        (homework(predict="return X"), 9, "shape"),
        (homework(predict="return X[:, 0] * np.nan"), 9, "NaN"),
        (homework(predict="return np.full(len(X), -1)"), 9, "the classes are 0, 1"),
        (homework(predict="return X[:, 0]", base="Clusterer"), 9, "clusters are numbered"),
        (homework(predict="return ['a'] * len(X)"), 9, "array of numbers"),
        (homework(predict="pass"), 8, "None"),
        (homework().replace("def predict", "def guess"), 4, "method called predict"),
        (homework().replace(", y=None", ""), 4, "TypeError"),
        (homework().replace("Homework", "KNN"), 4, "called “knn” already"),
        (homework().replace("k =", "learn ="), 4, "cannot be called"),
        (FULL.replace("return -squared", "return [1] or -squared"), 18, "shape"),
        (FULL.replace("classes = np.unique(y)", "while True: pass"), 34, "Still running"),
    ],
    ids=lambda value: "" if "\n" in str(value) else str(value),
)
def test_a_fault_is_told_with_its_line(write_plugin, capsys, text, line, cause):
    message = run(capsys, "fit", "moons", "--plugin", write_plugin(text))
    assert message.startswith(f"playground: mine.py, line {line}: ") and cause in message
    assert message.count("\n") == 1


def test_a_loop_that_was_given_up_ends(write_plugin, capsys):
    before = set(threading.enumerate())
    run(capsys, "fit", "moons", "--plugin", write_plugin(homework(fit="while True: pass")))
    for thread in set(threading.enumerate()) - before:
        thread.join(20)
        assert not thread.is_alive()


def test_a_file_may_ask_for_more_time(write_plugin, capsys):
    path = write_plugin(homework(top="TIME_LIMIT = 60", fit="time.sleep(0.4)"))
    assert run(capsys, "fit", "moons", "--plugin", path, "--json")["model"] == "homework"


def test_what_it_prints_stays_out_of_the_json(write_plugin, capsys):
    path = write_plugin(homework(top="print(1)", fit="print(X.shape)"))
    assert run(capsys, "fit", "moons", "--plugin", path, "--json")["model"] == "homework"


def test_a_plug_in_cannot_change_the_points(write_plugin):
    playground.load_plugin(write_plugin(homework("X *= 0; y *= 0", "X *= 0; return X[:, 0]")))
    experiment = on_moons("homework")
    problem = evaluate(experiment).trained.learned.problem
    assert problem.inputs.all() and problem.targets.any() and experiment.data.points.all()


def test_an_estimator_needs_no_wrapper(write_plugin, capsys):
    from sklearn.datasets import load_iris
    from sklearn.svm import SVC

    text = "from sklearn.svm import SVC\nmine = SVC(C=0.1)\n"
    assert playground.load_plugin(write_plugin(text)) == ["mine"]
    x, y = load_iris(return_X_y=True)
    ours = playground.fit("mine", x, y).predict(x)
    np.testing.assert_array_equal(ours, SVC(C=0.1).fit(x, y).predict(x))
    path = write_plugin(text.replace("C=0.1", "kernel='precomputed'"))
    assert "mine.py, line 2: " in run(capsys, "fit", "iris", "--plugin", path)


def test_an_estimator_class_of_ones_own_gets_its_line(write_plugin, capsys):
    top = "from sklearn.base import BaseEstimator, ClassifierMixin"
    for fit, predict, line in [("1 / 0", "pass", 7), ("pass", "return np.zeros(7)", 9)]:
        text = homework(fit, predict, top).replace(
            "(Classifier)", "(ClassifierMixin, BaseEstimator)"
        )
        message = run(capsys, "fit", "moons", "--plugin", write_plugin(text))
        assert f"mine.py, line {line}: " in message and message.count("mine.py") == 1


def test_slow_regions_are_refined_along_their_edges(monkeypatch):
    def predict(points):
        asked.append(len(points))
        return (np.hypot(*points.T) < 0.7) + 2 * (points[:, 0] > 0.81)

    asked, xs, ys = [], np.linspace(-1, 1, 301), np.linspace(-1, 1, 204)
    monkeypatch.setattr(grids, "_WORTH_WAITING", 0)
    found = grids.regions(predict, xs, ys).ravel()
    assert sum(asked) < found.size / 10
    assert np.mean(found != predict(grid_nodes(xs, ys))) < 0.001


def test_a_missing_model_keeps_its_settings_and_comes_back(write_plugin, tmp_path):
    path, file = write_plugin(homework()), tmp_path / "a.playground"
    playground.load_plugin(path)
    pinned = edits.pin(edits.set_knob(on_moons("homework"), "k", 5))
    live = edits.set_knob(pinned, "k", 7)
    playground.load_plugin(write_plugin(EXAMPLE))  # the same file, without that model
    write_plugin("raise SystemExit", "homework.py")
    for experiment in (live, edits.choose_model(live, model_named("knn"))):
        save_experiment(experiment, file)
        opened = open_experiment(file)
        assert saved_form(opened) == saved_form(experiment)
        assert "“homework” is missing" in evaluate(opened.panes()[1]).notices[0].text
    playground.load_plugin(write_plugin(homework()))
    back = edits.choose_model(renewed(opened), model_named("homework"))
    assert (back.model.k, back.pins[0].model.k) == (7, 5) and evaluate(back).trained


def test_a_name_in_a_file_is_never_imported(tmp_path, write_plugin):
    write_plugin("raise SystemExit", "homework.py")
    sys.path.append(str(tmp_path))
    save_experiment(edits.opening(), file := tmp_path / "a.playground")
    file.write_text(file.read_text().replace('"polynomial"', '"homework"'))
    opened = open_experiment(file)
    assert opened.task is Task.REGRESSION and opened.model.plain() == edits.opening().model.plain()
    assert "homework" not in sys.modules and not evaluate(opened).trained


def test_a_lessons_step_may_name_a_missing_model(write_plugin):
    step = set_up(edits.opening(), Setup(data="moons", model="homework", set={"k": 8}))
    assert len(step.data) and "is missing" in evaluate(step).notices[0].text
    playground.load_plugin(write_plugin(homework()))
    assert renewed(step).model.k == 8


def test_an_entry_point(write_plugin, tmp_path, capsys, monkeypatch):
    write_plugin(homework(predict="return X[:, 0] * 0 if self.k == 3 else X"), "course.py")
    write_plugin("\nwhile True: pass", "broken_course.py")
    (info := tmp_path / "course-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: course\nVersion: 1\n")
    points = "[playground.models]\na = course:Homework\nb = broken_course\n"
    (info / "entry_points.txt").write_text(points)
    monkeypatch.syspath_prepend(tmp_path)
    assert main(["list", "models"]) == 0
    out, err = capsys.readouterr()
    assert "homework" in out and "broken_course.py, line 2: Still running" in err
    message = run(capsys, "fit", "moons", "--model", "homework", "--set", "k=4")
    assert "course.py, line 9: predict returned shape" in message
    del sys.modules["course"]
