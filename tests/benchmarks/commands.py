"""Each command, and a first call from Python, as a whole process from its start to its end."""

import tempfile
from functools import partial
from pathlib import Path
from subprocess import TimeoutExpired

from tests.benchmarks.process import run_python
from tests.benchmarks.stalls import write_table
from tests.benchmarks.timing import Result, in_turn, timed

SHAPES = (200, 2, 2), (10_000, 10, 4)  # rows, columns and classes
PEERS = {
    "knn": "from sklearn.neighbors import KNeighborsClassifier as M; m = M(3)",
    "svm": "from sklearn.svm import SVC as M; m = M()",
    "logistic": "from sklearn.linear_model import LogisticRegression as M; m = M()",
    "forest": "from sklearn.ensemble import RandomForestClassifier as M; m = M()",
    "kmeans": "from sklearn.cluster import KMeans as M; m = M(3, n_init=10)",
}
_MOST_SECONDS = 30
_READ = """
import numpy as np
cells = np.loadtxt({!r}, str, delimiter=",", skiprows=1)
x, y = cells[:, :-1].astype(float), cells[:, -1]
"""
_CURVE = """
from sklearn.model_selection import validation_curve
validation_curve(m, x, y, param_name="n_neighbors", param_range=[1, 5, 15])
"""


def _command(*arguments):
    return partial(run_python, "-m", "playground", *map(str, arguments))


def _beside(work, rows, ours, script):
    ours, theirs = in_turn(ours, partial(run_python, "-c", script), seconds=1, most=3)
    return Result(work, rows, ours, "a scikit-learn script", theirs, faster=1)


def _on_a_table(folder, rows, columns, classes):
    table, saved = folder / f"{rows}.csv", folder / f"{rows}.playground"
    write_table(table, columns, classes, rows)
    read = _READ.format(str(table))
    for model, peer in PEERS.items():
        script = f"{read}{peer}\nm.fit(x, y).predict(x)"
        yield _beside(
            f"fit --model {model}", rows, _command("fit", table, "--model", model), script
        )
    knn = f"{read}{PEERS['knn']}\n"
    python = f"{read}import playground\nplayground.fit('knn', x, y).predict(x)"
    ours = partial(run_python, "-c", python)
    yield _beside("playground.fit, with its import", rows, ours, f"{knn}m.fit(x, y).predict(x)")
    sweep = _command("sweep", table, "--model", "knn", "--over", "k", "--values", "1,5,15")
    yield _beside("sweep --over k", rows, sweep, knn + _CURVE)
    alone = {"fit --save": _command("fit", table, "--model", "logistic", "--save", saved)}
    for end in ("png", "svg", "pdf", "gif", "csv", "py", "ipynb"):
        alone[f"export {end}"] = _command("export", saved, "-o", folder / f"{rows}-out.{end}")
    for chart in ("complexity", "heat-map"):
        output = folder / f"{chart}.png"
        alone[f"export {chart}"] = _command("export", saved, "-o", output, "--what", chart)
    for work, run in alone.items():
        try:
            yield Result(work, rows, [timed(partial(run, timeout=_MOST_SECONDS))])
        except TimeoutExpired:
            yield Result(work, rows, [1000 * _MOST_SECONDS], note="stopped unfinished")


def commands(options):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        others = {
            "--help": _command("--help"),
            "list models": _command("list", "models"),
            "gram promoters": _command("gram", "promoters", "--kernel", "spectrum(n=4)"),
            "export a handout": _command("export", "overfitting", "-o", folder / "handout.pdf"),
        }
        for work, run in others.items():
            run()  # which leaves byte code
            yield Result(work, 0, [timed(run)])
        for shape in SHAPES:
            yield from _on_a_table(folder, *shape)
