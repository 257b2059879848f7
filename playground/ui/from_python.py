"""The process that shows a window, or draws a picture, for api/showing.py.

It reads one pickled request, and writes one pickled reply: some bytes, or a PlaygroundError.
"""

import pickle
import sys
from collections.abc import Callable

import numpy as np

from playground.core.errors import PlaygroundError
from playground.engine.experiment import Experiment
from playground.models import all_models, register

_PICTURE = 1280, 960


def _window(experiment: Experiment, reply: Callable[[object], None]) -> None:
    from playground.ui.app import run_windows
    from playground.ui.window import Window

    def opened() -> list[Window]:
        window = Window(experiment)
        window.show()
        reply(b"")
        return [window]

    run_windows(opened)


@np.errstate(all="ignore")
def _picture(experiment: Experiment, reply: Callable[[object], None]) -> None:
    from playground.ui.export.formats import CANVAS, ExportRequest, export, start_without_a_display

    start_without_a_display()
    try:
        reply(export(experiment, ExportRequest("png", CANVAS, *_PICTURE)))
    except PlaygroundError as refusal:
        reply(PlaygroundError(str(refusal)))


def _serve() -> None:
    replies = sys.stdout.buffer
    sys.stdout = sys.stderr

    def reply(value: object) -> None:
        pickle.dump(value, replies)
        replies.flush()

    wanted, experiment, display = pickle.load(sys.stdin.buffer)
    kind = type(experiment.model)
    if kind not in all_models():  # the caller's own
        register(kind, display)
    {"window": _window, "picture": _picture}[wanted](experiment, reply)


if __name__ == "__main__":
    _serve()
