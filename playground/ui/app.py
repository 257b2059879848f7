"""Starts the window."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from playground.engine.edits import opening
from playground.lessons.lesson import Lesson
from playground.models import FAMILIES, import_family
from playground.ui.faults import notice_of, start_logging
from playground.ui.finder import Application
from playground.ui.languages.choosing import speak_at_launch
from playground.ui.state.last_time import offer_kept_work
from playground.ui.state.recovery import orphans
from playground.ui.window import Window
from playground.ui.workers.memory import keep_memory_low

_TITLE_BAR = 32
_PAUSE_MS = 20  # between two imports in idle time


def prepare() -> QApplication:
    """The application, set up for a window with worker threads."""
    from pyqtgraph.util.garbage_collector import GarbageCollector

    keep_memory_low()
    # The arrays are small: more threads would only spin on the core that paints. The variable is
    # for scipy's own copy of the library, which loads later.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    threadpool_limits(1, "blas")
    app = QApplication.instance() or Application(["ML Playground"])
    assert isinstance(app, QApplication)
    app.setApplicationName("ML Playground")
    app.setStyle("Fusion")
    # Collecting on a worker thread would destroy widgets there, and crash.
    app.collector = GarbageCollector()  # type: ignore[attr-defined]
    # By default, each call into Qt could wait 5 ms for a busy worker to let go of the interpreter.
    sys.setswitchinterval(0.0002)
    return app


def report_faults_in(window: Window) -> None:
    sys.excepthook = lambda kind, failure, trace: window.store.notice_posted.emit(
        notice_of(failure)
    )


def import_models_when_idle(window: Window) -> None:
    """One family at a time, so that neither the first picture nor the first click waits."""
    waiting, timer = list(FAMILIES), QTimer(window, interval=_PAUSE_MS)

    def import_next() -> None:
        if window.store.report is not None and window.idle and not window.store.in_gesture:
            import_family(waiting.pop(0))
        if not waiting:
            timer.stop()

    timer.timeout.connect(import_next)
    timer.start()


def open_windows(path: Path | None = None, lesson: Lesson | None = None) -> list[Window]:
    """The window that was asked for, and one for the work of each that was killed."""
    windows = []
    for orphan in orphans():
        windows.append(Window(opening()))
        windows[-1].document.recover(*orphan)
    if path or lesson or not windows:
        windows.append(Window(opening()))
        if lesson is not None:
            windows[-1].lesson.resume(lesson)
        elif path is not None:
            windows[-1].document.open(path)
        else:
            offer_kept_work(windows[-1].store, windows[-1].document.open, windows[-1].lesson.resume)
    for index, window in enumerate(windows):
        window.show()
        if index:
            window.move(windows[0].x() + 32 * index, windows[0].y() + 32 * index)
    return windows


def run(
    path: Path | None = None, lesson: Lesson | None = None, plugins: Sequence[Path] = ()
) -> int:
    return run_windows(lambda: open_windows(path, lesson), plugins, not (path or lesson))


def run_windows(
    opened: Callable[[], list[Window]], plugins: Sequence[Path] = (), choose: bool = False
) -> int:
    """Until they are all closed. `choose` shows the first plug-in's model."""
    app = prepare()
    speak_at_launch()
    start_logging()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    windows = opened()
    for window in windows:
        # On a projector there is no room for the usual size and a title bar too.
        room = window.screen().availableSize()
        if room.width() < window.width() or room.height() < window.height() + _TITLE_BAR:
            window.showMaximized()
    report_faults_in(windows[-1])
    windows[-1].plugins.start(plugins, choose)
    import_models_when_idle(windows[-1])
    for window in windows:
        app.aboutToQuit.connect(window.stop)
    gc.freeze()  # what exists now lives on, so collections need not walk through it
    return app.exec()
