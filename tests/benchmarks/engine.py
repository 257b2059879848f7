"""Cold fits, sweeps and Gram matrices."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.linear_model import Ridge
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import PredefinedSplit, validation_curve
from sklearn.neighbors import KNeighborsClassifier

import playground
from playground.core.arrays import grid_nodes
from playground.core.data.dataset import Dataset, Role
from playground.core.task import Task
from playground.engine.experiment import Validation
from playground.engine.validation.cross_validation import Folding
from playground.engine.validation.sweep import sweep
from tests.benchmarks.cases import TARGETED_SIZES, Case, cases
from tests.benchmarks.timing import Result, in_turn, timed

AXIS = np.linspace(-1.2, 1.2, 512)


def cold_fits(options):
    for case in cases(options):
        for size in options.sizes:
            if case.experiment(2).task in (Task.CLASSIFICATION, Task.CLUSTERING):
                yield _cold_fit(case, size)
            elif case.experiment(2).task is Task.REGRESSION:
                yield from _cold_curve(case, size)


def _cold_curve(case, size):
    data, queries = case.experiment(size).data, np.linspace(0, 1, 512)[:, None]
    points = data.points[data.roles == Role.TRAIN]
    x, t = points[:, :1], points[:, 1]
    if (peer := case.peer(Dataset.of(points))) is not None:
        playground.fit(case.model, x[:40], t[:40]).predict(queries)  # imports
        ours, theirs = in_turn(
            lambda: playground.fit(case.model, x, t).predict(queries),
            lambda: peer.fit(x, t).predict(queries),
        )
        target = 1 if size in TARGETED_SIZES else None
        yield Result(f"cold fit and curve: {case}", size, ours, "scikit-learn", theirs, target)


def _cold_fit(case, size):
    data, nodes = case.experiment(size).data, grid_nodes(AXIS, AXIS)
    train = data.roles == Role.TRAIN
    x, y = data.points[train], data.labels[train]
    peer, grids, work = case.peer(Dataset.of(x, y)), {}, f"cold fit and regions: {case}"

    def ours():
        grids["ours"] = playground.fit(case.model, x, y, **case.settings).regions(AXIS, AXIS)

    def theirs():
        grids["theirs"] = peer.fit(x, y).predict(nodes)

    playground.fit(case.model, x[:40], y[:40], **case.settings).regions(AXIS, AXIS)  # imports
    if peer is None:
        return Result(work, size, [timed(ours) for _ in range(5 if size <= 2000 else 1)])
    times = in_turn(ours, theirs)
    counts = confusion_matrix(grids["ours"].ravel(), grids["theirs"])
    equal = counts[linear_sum_assignment(-counts)].sum() / counts.sum()  # clusters have no names
    target = (10 if case.model in ("knn", "svm") else 1) if size in TARGETED_SIZES else None
    return Result(
        work,
        size,
        times[0],
        "scikit-learn",
        times[1],
        target,
        note=f"{100 * equal:.3f} % of nodes equal",
    )


def sweeps(options):
    lambdas = np.exp(np.linspace(-30, 5, 50)).tolist()
    for size in options.sizes:
        yield _sweep(
            Case("knn"), size, "k", list(range(1, 51)), KNeighborsClassifier(), "n_neighbors"
        )
        yield _sweep(
            Case("polynomial", {"degree": 9}), size, "lam", lambdas, Ridge(solver="svd"), "alpha"
        )


def _sweep(case, size, path, values, peer, its_name):
    experiment = case.experiment(size)
    data = experiment.data.rows(experiment.data.roles == Role.TRAIN)
    experiment = replace(experiment, data=data, validation=Validation("folds", 10))
    x, y = data.inputs(experiment.task), data.targets(experiment.task)
    if experiment.task is Task.REGRESSION:
        x = np.vander(x[:, 0], 10, increasing=True)[:, 1:]
    folds = PredefinedSplit(Folding.of(experiment).folds)

    def ours():
        with np.errstate(all="ignore"):
            list(sweep(experiment, path, values))

    def theirs():
        validation_curve(peer, x, y, param_name=its_name, param_range=values, cv=folds)

    ours()
    times, target = in_turn(ours, theirs), 30 if size in TARGETED_SIZES else None
    return Result(
        f"50 values of {path}, 10-fold", size, times[0], "validation_curve", times[1], target
    )


_GRAM = """
import json, sys, time, scipy.sparse
from playground.files.samples import sample_named
from playground.kernels import parse_kernel
objects, kernel, times = sample_named(sys.argv[1]).dataset().objects, parse_kernel(sys.argv[2]), []
for _ in range(2):
    started = time.perf_counter()
    kernel.gram(objects, objects)
    times.append(1000 * (time.perf_counter() - started))
print(json.dumps([len(objects), *times]))
"""


def gram_matrices(options):
    """Each in a new process, so that nothing is remembered from before."""
    strings = "spectrum(n=4)", "subsequence(n=2)"
    kernels = {"promoters": strings, "spam": strings, "trees": ["subtree"], "mutag": ["walk", "wl"]}
    for name, expressions in kernels.items():
        for kernel in expressions:
            count, first, again = json.loads(
                subprocess.check_output([sys.executable, "-c", _GRAM, name, kernel])
            )
            yield Result(
                f"Gram matrix: {name}, {kernel}", count, [first], note=f"again: {again:.1f} ms"
            )
