"""Work that is shared with another process, and the partial answers on the way."""

import gettext
import os
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from playground.core import messages
from playground.core.progress import Cancelled, watched_by
from playground.engine import edits, pool
from playground.engine.charts import CHARTS
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Validation
from playground.engine.validation.cross_validation import validate
from playground.engine.validation.resampling import RESAMPLES
from playground.engine.validation.sweep import sweep_grid
from playground.engine.validation.trials import coarse_to_fine, families
from playground.models.estimators.adapting import model_of_estimator
from tests.benchmarks.cases import Case
from tests.support import experiment_on

CHART = {chart.name: chart for chart in CHARTS}


@pytest.fixture
def arrivals(second_core, monkeypatch):
    """What the other process has given. The caller dawdles, so that this is most of the work."""
    given, call, result = [], pool.Process.call, pool._Loop.result

    def noted(self, *arguments):
        found = call(self, *arguments)
        given.extend(found[0])
        return found

    def late(self, index):
        deadline = time.monotonic() + 5
        while not given and time.monotonic() < deadline:
            time.sleep(0.005)
        return result(self, index)

    monkeypatch.setattr(pool.Process, "call", noted)
    monkeypatch.setattr(pool._Loop, "result", late)
    return given


@np.errstate(all="ignore")
def answers(name, experiment):
    return list(CHART[name].study(CHART[name].question(experiment), evaluate(experiment)))


@pytest.mark.parametrize(
    ("model", "name"),
    [
        ("qda", "complexity"),
        ("kmeans", "complexity"),
        ("knn", "heat-map"),
        ("tree", "learning-curve"),
        ("knn-regression", "bias-variance"),
        ("tree", "early-stopping"),
    ],
)
def test_a_chart_has_the_same_numbers_on_two_cores(arrivals, monkeypatch, model, name):
    experiment = Case(model).experiment(16)
    shared = CHART[name].plot(answers(name, experiment)[-1], experiment).columns
    assert arrivals
    monkeypatch.setenv("PLAYGROUND_CORES", "1")
    alone = CHART[name].plot(answers(name, experiment)[-1], experiment).columns
    np.testing.assert_equal(shared, alone)


def test_an_estimator_is_shared_out_too(arrivals):
    from sklearn.model_selection import LeaveOneOut, cross_val_score
    from sklearn.svm import SVC

    data = Case("svm").experiment(16).data
    experiment = experiment_on(data, model_of_estimator(SVC(verbose=True)))
    found = validate(replace(experiment, validation=Validation("loo"))).error
    scores = cross_val_score(SVC(), data.points[:16], data.labels[:16], cv=LeaveOneOut())
    assert arrivals and found == pytest.approx(1 - scores.mean())


def test_the_other_process_speaks_the_users_language(arrivals, monkeypatch):
    german = gettext.GNUTranslations()
    german._catalog, german.plural = {"hold-out": "Prüfmenge"}, bool
    monkeypatch.setattr(messages, "_catalogue", german)
    assert {text for _, text in pool.shared_out(messages.tr, ["hold-out"] * 3)} == {"Prüfmenge"}
    assert arrivals


def test_a_failure_is_raised_in_the_caller(arrivals):
    with pytest.raises(ValueError, match="'x'"):
        list(pool.shared_out(int, ["1", "2", "x", "4"]))


def where(item):
    time.sleep(0.02)
    return os.getpid()


def test_the_users_own_code_stays_where_it_was_loaded(second_core):
    assert {pid for _, pid in pool.shared_out(where, range(4))} == {os.getpid()}


def test_cancelling_frees_the_other_process(second_core):
    chart, experiment = CHART["heat-map"], Case("svm").experiment(3000)
    endless = partial(
        chart.study, replace(chart.question(experiment), validation=Validation("loo"))
    )

    def watch(done):
        if second_core.turn.locked():
            time.sleep(0.05)
            raise Cancelled

    with pytest.raises(Cancelled), watched_by(watch):
        list(pool.shared_out(pool._last_answer, [endless] * 3))
    assert pool.send(partial(range, 3), 1).result(timeout=30)[0] == [2]


def test_a_script_is_not_run_again_and_leaves_no_process(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from playground.engine import pool\n"
        "print('ran')\n"
        "pool.warm()\n"
        "pool._warming[0].result()\n"
        "print(pool._processes[0]._process.pid)\n"
    )
    variables = os.environ | {"PLAYGROUND_CORES": "2", "PYTHONPATH": os.pathsep.join(sys.path)}
    ran, pid = subprocess.check_output([sys.executable, script], env=variables, text=True).split()
    assert ran == "ran"
    if os.name == "posix":
        with pytest.raises(ProcessLookupError):
            os.kill(int(pid), 0)


def test_a_heat_map_that_shares_sizes_has_the_errors_of_each_cell_alone():
    experiment = Case("rbf", {"lam": 0.001}).experiment(12)
    grid = [{"count": count, "width": width} for width in (0.1, 0.3) for count in (2, 5, 14)]
    variants = [edits.varied(experiment, cell) for cell in grid]
    assert families(variants) == [[0, 1, 2], [3, 4, 5]]
    *_, (found, _) = sweep_grid(experiment, variants)
    alone = [validate(replace(experiment, model=model)).error for model in variants]
    assert found == pytest.approx(alone)


def test_values_come_coarse_to_fine():
    assert coarse_to_fine([[i] for i in range(6)]) == [[0], [4], [2], [1], [3], [5]]


def test_a_partial_curve_joins_values_of_the_whole_one():
    experiment = Case("kmeans").experiment(16)
    *_, whole = found = answers("complexity", experiment)
    marks = CHART["complexity"].plot(found[2], experiment).figure.marks
    line = next(mark.xy for mark in marks if mark.role == "train")
    every = dict(zip(whole.values, whole.curves["train"], strict=True))
    assert len(line) == 3 and all(every[x] == y for x, y in line)


def test_a_heat_map_begins_at_the_present_setting():
    experiment = edits.set_knob(Case("knn").experiment(16), "metric", "chebyshev")
    first, *_, whole = answers("heat-map", experiment)
    known = np.isfinite(first.errors)
    assert [first.up.values[row] for row in np.flatnonzero(known.any(axis=1))] == ["chebyshev"]
    assert (first.errors[known] == whole.errors[known]).all()
    marks = CHART["heat-map"].plot(first, experiment).figure.marks
    ends = next(mark.xy for mark in marks if mark.role == "chance")
    struck = ends[np.isfinite(ends[:, 0])].reshape(-1, 2, 2).mean(axis=1)
    assert struck[:, ::-1].tolist() == np.argwhere(~known).tolist()


def test_a_first_picture_of_bias_and_variance_says_how_few_samples_it_has():
    experiment = Case("knn-regression").experiment(16)
    first, *_, whole = answers("bias-variance", experiment)
    assert "From 4 fresh" in CHART["bias-variance"].plot(first, experiment).note
    assert f"From {RESAMPLES} fresh" in CHART["bias-variance"].plot(whole, experiment).note
