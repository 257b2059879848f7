"""Reading tables as people have them, beside numpy.loadtxt on the same numbers with commas."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from playground.files.tables.reading import read_table
from tests.benchmarks.timing import Result, in_turn

_PEAK = """
import sys
from pathlib import Path
from playground.files.tables.reading import read_table
read_table(Path(sys.argv[1]))
print(int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1024)
"""


def spellings(rows):
    """Each kind of file, and the plain one that holds the same numbers."""
    rng = np.random.default_rng(0)
    form = ",".join(["%.6f"] * 10)
    lines = [form % tuple(row) for row in rng.normal(size=(rows, 10)).tolist()]
    plain = "\n".join(lines) + "\n"
    labelled = [f'{line},"{("red oak", "elm")[n % 2]}"' for n, line in enumerate(lines)]
    labelled[::97] = ["NA," + line.partition(",")[2] for line in labelled[::97]]
    yield "commas", plain, plain
    yield "header, quoted labels, gaps", "\n".join(["a,b,c,d,e,f,g,h,i,j,kind", *labelled]), plain
    yield "semicolons, decimal commas", plain.replace(",", ";").replace(".", ","), plain
    yield "space-aligned", plain.replace(",-", "  -").replace(",", "   "), plain
    pixels = rng.integers(-1000, 256, (rows // 20, 785)).clip(0)
    wide = "".join(",".join(map(str, row)) + "\n" for row in pixels.tolist())
    yield "785 columns", wide, wide


def reads(options):
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = Path(folder, "ours.csv"), Path(folder, "theirs.csv")
        for kind, text, plain in spellings(100_000):
            ours.write_text(text)
            theirs.write_text(plain)
            mine, peer = in_turn(
                partial(read_table, ours), partial(np.loadtxt, theirs, delimiter=",")
            )
            yield Result(
                f"read a table: {kind}", plain.count("\n"), mine, "loadtxt", peer, slower=4
            )
        if sys.platform == "linux":
            ours.write_text(next(spellings(100_000))[1] * 10)
            peak = subprocess.check_output([sys.executable, "-c", _PEAK, ours], text=True)
            yield Result("memory: read a table", 1_000_000, note=f"peak {peak.strip()} MB")
