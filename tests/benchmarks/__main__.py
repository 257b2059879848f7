"""Times ML Playground beside its peers, in turn and on the same data. See docs/performance.md."""

import argparse
import json
import os
import sys
import tempfile
from statistics import median

if not os.environ.get("DISPLAY") and sys.platform == "linux":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from tests.benchmarks import (
    charts,
    commands,
    engine,
    fits,
    homework,
    mnist,
    photos,
    process,
    stalls,
    svm,
    tables,
    window,
)
from tests.benchmarks.timing import print_table

PARTS = {
    "cold": engine.cold_fits,
    "sweep": engine.sweeps,
    "gram": engine.gram_matrices,
    "drag": window.drags,
    "slider": window.slides,
    "lesson": window.lesson_frames,
    "curve": window.curves,
    "digit": window.drawn_digit,
    "mnist": mnist.neighbour_search,
    "photo": photos.redraws,
    "tables": tables.reads,
    "mark": homework.marks,
    "fits": fits.fits,
    "charts": charts.charts,
    "wide": charts.wide_curves,
    "commands": commands.commands,
    "svm": svm.on_mnist,
    "stalls": stalls.stalls,
    "launch": process.launch,
    "memory": process.memory,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[200, 2000, 20_000])
    parser.add_argument("--models", nargs="+", default=[], help="by default, all")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory() as home:
        os.environ["PLAYGROUND_HOME"] = home
        for name in options.parts:
            for result in PARTS[name](options):
                results.append(result)
                print(f"{name}: {result.work}, {result.points}", file=sys.stderr)
    if options.json:
        print(json.dumps([result.plain() for result in results], allow_nan=False))
    else:
        print_table(results)
        if len(options.parts) > 1:
            print("\nThe longest waits")
            print_table(sorted(results, key=lambda result: -median(result.ours or [0]))[:20])


main()
