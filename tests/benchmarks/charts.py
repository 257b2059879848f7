"""Every chart of every model on shipped examples: the first picture, and the complete one."""

import time
import warnings
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEventLoop
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from playground.api.building import build
from playground.api.models import model_of
from playground.core.task import Task
from playground.engine import edits, pool
from playground.engine.charts import charts_for
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Validation
from playground.engine.validation.cross_validation import Folding
from playground.files.samples import sample_named
from playground.models import all_models
from playground.ui.app import prepare
from playground.ui.workers.studies import StudyRunner
from playground.ui.workers.worker import Gate, single_shot
from tests.benchmarks.cases import Case
from tests.benchmarks.fits import tables
from tests.benchmarks.timing import Result, timed

EXAMPLES = {
    Task.REGRESSION: ("sine", "motorcycle"),
    Task.CLASSIFICATION: ("moons", "ripley", "penguins"),
    Task.CLUSTERING: ("blobs", "old_faithful"),
    Task.PROJECTION: ("old_faithful",),
    Task.RANKING: ("hills",),
}
FIRST_MS, WHOLE_MS, LEAVE_ONE_OUT_MS = 100, 1000, 10_000
WIDE_ROWS, WIDE_MS = 1000, 30_000
PEER_CELLS = 6  # scikit-learn would take an hour over all the grids, so it gets a sample of each


def example(name, kind):
    """As the window has it after choosing the data and then the model."""
    start, sample = edits.opening(), sample_named(name)
    loaded = sample.load(start) if sample else edits.load_generator(start, name)
    return edits.choose_model(edits.choose_task(loaded, kind.task), kind)


def _kinds(options):
    prepare()
    pool.warm()
    time.sleep(2)  # as in a window that has been open for a moment
    return [kind for kind in all_models() if kind.name in options.models or not options.models]


def charts(options):
    """Worst first, by the share of its limit that each takes."""
    found = []
    for kind in _kinds(options):
        for index, name in enumerate(EXAMPLES[kind.task]):
            found += _charts_of(example(name, kind), f"{kind.name}, {name}", index == 0)
    return sorted(found, key=lambda result: -_badness(result))


def wide_curves(options):
    """The complexity curve on a table with many columns and classes."""
    _, x, classes, values, _ = next(tables())
    for kind in _kinds(options):
        y = {Task.REGRESSION: values, Task.CLASSIFICATION: classes}.get(kind.task)
        if kind.one_input or (y is None and kind.task is not Task.CLUSTERING):
            continue
        rows = slice(WIDE_ROWS)
        model = model_of(kind.name, {}, None)
        experiment = build(model, x[rows], None if y is None else y[rows], None, False).experiment
        (chart,) = [each for each in charts_for(experiment) if each.name == "complexity"]
        work = f"{kind.name}, {WIDE_ROWS:,} × {x.shape[1]}"
        first, whole, answer = _times(chart, experiment, evaluate(experiment), WIDE_MS)
        note = f"first picture in {first:,.0f}" if whole < WIDE_MS else "stopped unfinished"
        theirs = answer is not None and whole < WIDE_MS and _grid_search(chart, experiment, answer)
        peer = ("GridSearchCV", [theirs], 1) if theirs else ()
        yield Result(f"{chart.name}: {work}", WIDE_ROWS, [whole], *peer, note=note)


def _badness(result):
    return result.ours[0] / result.theirs[0] * (result.faster or 1)


def _charts_of(experiment, about, thorough):
    report = evaluate(experiment)
    limited = partial(Result, points=len(report.split.train), peer="the limit", slower=1)
    for chart in charts_for(experiment):
        work = f"{chart.name}: {about}"
        first, whole, answer = _times(chart, experiment, report)
        if answer is None:
            continue
        if whole > FIRST_MS:
            yield limited(f"first picture of {work}", ours=[first], theirs=[FIRST_MS])
        yield limited(work, ours=[whole], theirs=[WHOLE_MS])
        if thorough and (theirs := _grid_search(chart, experiment, answer)):
            yield Result(work, len(report.split.train), [whole], "GridSearchCV", [theirs], 5)
        if thorough and chart.name == "heat-map":
            each = replace(experiment, validation=Validation("loo"))
            first, whole, _ = _times(chart, each, report, 1.2 * LEAVE_ONE_OUT_MS)
            note = "" if whole < 1.2 * LEAVE_ONE_OUT_MS else "stopped unfinished"
            work = f"leave-one-out {work}"
            yield limited(f"first picture of {work}", ours=[first], theirs=[FIRST_MS])
            yield limited(work, ours=[whole], theirs=[LEAVE_ONE_OUT_MS], note=note)


def _times(chart, experiment, report, most=120_000):
    """Through the window's own runner. There is no answer if the chart only says why not."""
    gate, loop, times = Gate(), QEventLoop(), []
    gate.set()
    runner, limit = StudyRunner(gate), single_shot(loop, round(most))

    def note():
        if runner.answer is not None:
            chart.plot(runner.answer, experiment)
            times.append(1000 * (time.perf_counter() - started))

    runner.updated.connect(note)
    runner.worker.settled.connect(loop.quit)
    limit.timeout.connect(loop.quit)
    started, question = time.perf_counter(), chart.question(experiment)
    runner.expect(chart, question)
    runner.ask(partial(chart.study, question, report))
    limit.start()
    loop.exec()
    times += [most] if runner.worker.busy or not times else []
    runner.worker.close()
    return times[0], times[-1], runner.answer


def _peer(model, data):
    """scikit-learn's model with the same settings, or None."""
    if model.name == "polynomial":
        return make_pipeline(PolynomialFeatures(model.degree), Ridge(model.lam, solver="svd"))
    if model.name == "logistic":
        inverse = 1 / max(model.lam, 1e-12)
        return make_pipeline(PolynomialFeatures(model.degree), LogisticRegression(C=inverse))
    if model.name == "kernel-ridge":
        return KernelRidge(model.lam, kernel="rbf", gamma=model.kernel.gamma)
    settings = {name: getattr(model, name) for name in model.params()}
    return Case(model.name, settings).peer(data)


def _grid_search(chart, experiment, answer):
    """The time that it would take over the same grid and folds."""
    if chart.name == "heat-map":
        across, up = answer.across, answer.up
        grid = [{across.path: x, up.path: y} for y in up.values for x in across.values]
    elif chart.name == "complexity":
        fitted = np.isfinite(answer.curves["train"])  # a value that is declined takes no time
        grid = [{answer.path: value} for value in answer.values[fitted].tolist()]
    else:
        return None
    data, task = experiment.data, experiment.task
    cells = np.random.default_rng(0).permutation(len(grid))[:PEER_CELLS]
    peers = [_peer(edits.varied(experiment, grid[cell]), data) for cell in cells]
    if not task.supervised or peers[0] is None:
        return None
    folding = Folding.of(experiment)
    search = GridSearchCV(
        Pipeline([("model", peers[0])]),
        {"model": peers},
        cv=PredefinedSplit(folding.folds),
        refit=False,
    )
    x, y = data.inputs(task)[folding.pool], data.targets(task)[folding.pool]
    with warnings.catch_warnings(action="ignore"):
        return timed(lambda: search.fit(x, y)) * len(grid) / len(cells)
