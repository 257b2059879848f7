"""Starts another Python process."""

import os
import subprocess
import sys
from typing import Any

_THREAD_COUNTS = "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"


def start_module(name: str, **options: Any) -> subprocess.Popen[bytes]:
    """With pipes to and from it. Unlike multiprocessing, this never runs the user's script."""
    path = os.pathsep.join(map(str, sys.path))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", name],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": path, **dict.fromkeys(_THREAD_COUNTS, "1")},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        **options,
    )
