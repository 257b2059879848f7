"""Starts another Python process."""

import os
import subprocess
import sys
from typing import Any


def start_module(name: str, **options: Any) -> subprocess.Popen[bytes]:
    """With pipes to and from it. Unlike multiprocessing, this never runs the user's script."""
    path = os.pathsep.join(map(str, sys.path))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", name],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        **options,
    )
