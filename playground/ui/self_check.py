"""`playground --self-check`: uses each part that a package could have left out."""

import os
import pkgutil
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QTranslator
from PySide6.QtGui import QImage
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from playground.core.messages import LANGUAGES, catalogue_of
from playground.core.task import Task
from playground.engine import edits, pool
from playground.engine.evaluate import evaluate
from playground.engine.summary import summary
from playground.files.importing.choosing import table_dataset
from playground.files.samples import SAMPLES
from playground.files.tables.reading import read_table
from playground.lessons.course import shipped_lessons
from playground.models import algorithm_source, all_models
from playground.ui.app import prepare
from playground.ui.export.formats import ExportRequest, export
from playground.ui.widgets.formulas import pieces_of, renderer_of, set_formulas
from playground.ui.window import Window

_PATIENCE = 120  # seconds, for one thing to happen


def _until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + _PATIENCE
    QApplication.processEvents()
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
        QApplication.processEvents()


def _window(window: Window, folder: Path) -> None:
    window.show()
    _until(window.windowHandle().isExposed)
    assert not window.windowIcon().pixmap(32).isNull()


def _fit(window: Window, folder: Path) -> None:
    _until(lambda: window.idle and window.store.report)
    assert window.store.report and window.store.report.trained


def _modules(window: Window, folder: Path) -> None:
    for module in pkgutil.walk_packages(sys.modules["playground"].__path__, "playground."):
        # One would run the app, and the others may need scikit-learn.
        if not module.name.startswith(("playground.__main__", "playground.models.estimators.")):
            import_module(module.name)


def _models(window: Window, folder: Path) -> None:
    for kind in all_models():
        example = edits.load_example(edits.opening(), kind.task)
        assert evaluate(edits.choose_model(example, kind)).trained, kind.name
        assert "def " in algorithm_source(kind)[1], kind.name


def _formula(window: Window, folder: Path) -> None:
    latex = r"\sum_i \frac{w_i^2}{\lambda}"
    list(set_formulas([latex]))
    svg = pieces_of(latex)[0].svg
    assert "<path" in svg and renderer_of(svg).isValid()


def _languages(window: Window, folder: Path) -> None:
    qts = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    for code in LANGUAGES.keys() - {"en"}:
        assert catalogue_of(code, "program").info() and catalogue_of(code, "course").info(), code
        assert QTranslator().load(f"qtbase_{code}", qts), code


def _pool(window: Window, folder: Path) -> None:
    experiment = window.store.experiment
    study = partial(map, summary, map(evaluate, [experiment]))
    pool.warm()
    _until(partial(pool.send, partial(range, 1), _PATIENCE))
    sent = pool.send(study, _PATIENCE)
    assert sent is not None
    assert sent.result(_PATIENCE)[0] == [summary(evaluate(experiment))]


def _table(window: Window, folder: Path) -> None:
    path = folder / "años.csv"
    path.write_bytes("año;tamaño\n1;2,5\n2;3,5\n3;4,5\n".encode("cp1252"))
    data = table_dataset(read_table(path), Task.REGRESSION, ["año"], "tamaño")
    assert data.points.tolist() == [[1, 2.5], [2, 3.5], [3, 4.5]]


def _samples(window: Window, folder: Path) -> None:
    for sample in SAMPLES:
        assert len(sample.dataset()), sample.name


def _save_and_reopen(window: Window, folder: Path) -> None:
    path, store = folder / "work.playground", window.store
    saved = store.experiment.data.points.tolist()
    assert window.document.save_to(path)
    store.apply(edits.load_blank)
    assert store.experiment.data.points.tolist() != saved
    window.document.open(path)
    _until(lambda: window.idle)
    assert store.experiment.data.points.tolist() == saved


def _export(window: Window, folder: Path) -> None:
    png, svg, pdf = (
        export(window.store.experiment, ExportRequest(kind, width=800, height=600))
        for kind in ("png", "svg", "pdf")
    )
    image = QImage.fromData(png)
    assert image.width() == 800 and not image.allGray()
    assert b"<path" in svg and QSvgRenderer(svg).isValid()
    assert pdf.startswith(b"%PDF") and pdf.rstrip().endswith(b"%%EOF")


def _lesson(window: Window, folder: Path) -> None:
    window.lesson.start(next(iter(shipped_lessons().values())))
    _until(lambda: window.idle)
    assert window.lesson.step is not None


_CHECKS = (
    _window,
    _fit,
    _modules,
    _models,
    _formula,
    _languages,
    _pool,
    _table,
    _samples,
    _save_and_reopen,
    _export,
    _lesson,
)


def self_check() -> int:
    """Prints a line for each check. The status is 1 if any failed."""
    faults: list[BaseException] = []
    sys.excepthook = lambda kind, fault, trace: faults.append(fault)  # those within Qt's slots
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ.update(PLAYGROUND_HOME=home, PLAYGROUND_CORES="2")
        prepare()
        window = Window(edits.opening())
        for check in _CHECKS:
            before = len(faults)
            try:
                check(window, Path(home))
            except Exception as fault:  # the other checks may still tell something
                faults.append(fault)
            print(check.__name__[1:].ljust(16), "FAILED" if faults[before:] else "ok", flush=True)
        window.stop()
    for each in faults:
        traceback.print_exception(each)
    return 1 if faults else 0
