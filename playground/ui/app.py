"""Starts the window."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from playground.engine.edits import opening
from playground.ui.faults import notice_of, start_logging
from playground.ui.window import Window


def prepare() -> QApplication:
    """The application, set up for a window with worker threads."""
    from pyqtgraph.util.garbage_collector import GarbageCollector

    app = QApplication.instance() or QApplication(["ML Playground"])
    assert isinstance(app, QApplication)
    app.setApplicationName("ML Playground")
    app.setStyle("Fusion")
    # Collecting on a worker thread would destroy widgets there, and crash.
    app.collector = GarbageCollector()  # type: ignore[attr-defined]
    # By default, each call into Qt could wait 5 ms for a busy worker to let go of the interpreter.
    sys.setswitchinterval(0.0002)
    return app


def report_faults_in(window: Window) -> None:
    sys.excepthook = lambda kind, failure, trace: window.store.said.emit(notice_of(failure))


def run(path: Path | None = None) -> int:
    app = prepare()
    start_logging()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = Window(opening())
    report_faults_in(window)
    app.aboutToQuit.connect(window.stop)
    if path is not None:
        window.commands.open(path)
    window.show()
    gc.freeze()  # what exists now lives on, so collections need not walk through it
    return app.exec()
