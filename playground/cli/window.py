"""The command that opens the window."""

import gc
import os
import sys
from argparse import Namespace

from playground.core.errors import PlaygroundError
from playground.core.messages import tr


def window(options: Namespace) -> int:
    if options.file is not None and not os.path.exists(options.file):
        raise PlaygroundError(
            tr("There is no file or command “{name}”. See “playground --help”.", name=options.file)
        )
    lesson = None
    if options.lesson is not None:
        from playground.lessons.course import lesson_named

        lesson = lesson_named(options.lesson)
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(os.environ.get(name) for name in screens):
        raise PlaygroundError(
            tr("There is no display for the window. “playground fit” needs none.")
        )
    if options.self_check:
        from playground.ui.self_check import self_check

        return self_check()
    gc.disable()  # it takes a tenth of the launch, and the window does its own collecting
    from playground.ui.app import run

    return run(options.file, lesson, options.plugin_files)
