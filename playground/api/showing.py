"""Windows and pictures, each in a process of its own.

Qt would take over the caller's event loop, garbage collector and signals, and it aborts a process
that has no display. Kept apart, a window also stays alive while a notebook's cell is busy.
"""

import pickle
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from subprocess import Popen

from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.processes import start_module
from playground.engine.experiment import Experiment
from playground.models import display_of

_FAILURES = {
    "window": tr_later("The window could not open. It needs a display. ({cause})"),
    "picture": tr_later("The picture could not be drawn. ({cause})"),
}


def open_window(experiment: Experiment, block: bool | None) -> None:
    # Python's prompt, IPython and Jupyter's kernel all define ps1.
    block = not hasattr(sys, "ps1") if block is None else block
    with _asked("window", experiment) as (process, _):
        if block:
            process.wait()
        else:
            threading.Thread(target=process.wait, daemon=True).start()


def png_of(experiment: Experiment) -> bytes:
    with _asked("picture", experiment) as (process, png):
        process.wait()
        return png


@contextmanager
def _asked(wanted: str, experiment: Experiment) -> Iterator[tuple[Popen[bytes], bytes]]:
    """The process and its reply. An error or an interrupt meanwhile ends the process."""
    import cloudpickle  # it can also send a model whose class was defined in a notebook

    request = cloudpickle.dumps((wanted, experiment, display_of(experiment.model)))
    with tempfile.TemporaryFile() as log:
        # In a session of its own, it is spared when a later cell is interrupted.
        process = start_module("playground.ui.from_python", stderr=log, start_new_session=True)
        try:
            reply = _reply(process, request)
            if reply is None:
                log.seek(0)
                raise PlaygroundError(tr(_FAILURES[wanted], cause=_cause(log.read())))
            if isinstance(reply, PlaygroundError):
                raise reply
            yield process, reply
        except BaseException:
            process.kill()
            process.wait()
            raise


def _reply(process: Popen[bytes], request: bytes) -> bytes | PlaygroundError | None:
    """None if the process died first."""
    assert process.stdin and process.stdout
    with suppress(OSError, EOFError), process.stdout:
        with process.stdin:
            process.stdin.write(request)
        return pickle.load(process.stdout)
    return None


def _cause(log: bytes) -> str:
    """Python gives it in its last line, and Qt in its first."""
    lines = log.decode(errors="replace").strip().splitlines() or [""]
    return lines[-1 if b"Traceback" in log else 0].strip()
