"""Neighbour search on all of MNIST: 60,000 training images and 10,000 queries."""

import json
import sys
import time

import numpy as np
from sklearn.neighbors import NearestNeighbors

import playground
from playground.models import Problem
from playground.models.knn.model import KNN
from tests.benchmarks.process import _run
from tests.benchmarks.timing import Result, timed

_PEER = "scikit-learn"
_MANHATTAN_QUERIES = 500  # scikit-learn needs minutes for them all
_FIT = """
import contextlib, io, json
from pathlib import Path
from playground.cli import main
with contextlib.redirect_stdout(io.StringIO()):
    main(["fit", "mnist", "--model", "knn", "--set", "k=1"])
print(int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1024)
"""


def _with_time(work, *arguments):
    started = time.perf_counter()
    return work(*arguments), 1000 * (time.perf_counter() - started)


def neighbour_search(options):
    x, y, queries, truth = playground.load_sample("mnist")
    pixels, queries = x.astype(np.uint8), queries.astype(float)
    problem = Problem(pixels, y, np.arange(len(y)), np.tile([0.0, 255.0], (x.shape[1], 1)))

    def theirs(k, some, metric="euclidean"):
        peer = NearestNeighbors(n_neighbors=k, metric=metric).fit(x.astype(float))
        return _with_time(lambda: peer.kneighbors(some, return_distance=False))

    def result(work, ours, peer, **rest):
        return Result(work, len(y), [ours], _PEER, [peer], **rest)

    def errors(predicted):
        return f"{np.count_nonzero(predicted != truth)} errors"

    # An index lives only as long as its fits, so each `learn` here starts from nothing.
    for k in 1, 7:
        true, peer = theirs(k, queries)
        predicted, ours = _with_time(lambda k=k: KNN(k=k).learn(problem).predict(queries))
        yield result(
            f"exact, k = {k}, with the index", ours, peer, faster=3, note=errors(predicted)
        )

        fit = KNN(k=k, search="approximate").learn(problem)
        index = timed(lambda fit=fit: fit.searcher)
        rows, ours = _with_time(fit.neighbours, queries)
        found = (rows[:, :, None] == true[:, None]).any(axis=2).mean()
        note = f"{found:.1%} found, {errors(fit.predict(queries))}, index {index:.0f} ms"
        yield result(f"approximate, k = {k}", ours, peer, faster=10, note=note)
        if k == 7:
            singly = [
                timed(lambda q=q, fit=fit: fit.exact.neighbours(q[None])) for q in queries[:50]
            ]
            yield Result("exact, k = 7, one query", len(y), singly)
        del fit

    some = queries[:_MANHATTAN_QUERIES]
    _, ours = _with_time(lambda: KNN(k=1, metric="manhattan").learn(problem).neighbours(some))
    yield result(f"Manhattan, {len(some)} queries", ours, theirs(1, some, "manhattan")[1])
    if sys.platform == "linux":
        peak, ours = _with_time(_run, _FIT)
        yield Result("playground fit mnist", len(y), [ours], note=f"peak {json.loads(peak)} MB")
