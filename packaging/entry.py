"""What the packaged program runs."""

import os
import runpy
import sys

if sys.platform == "linux":
    # The file manager that the app opens must not load this package's libraries.
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so that our own processes set it anew

if sys.argv[1:3] == ["-P", "-m"]:  # here sys.executable is this program: see core/processes.py
    runpy.run_module(sys.argv[3], run_name="__main__", alter_sys=True)
else:
    runpy.run_module("playground", run_name="__main__")
