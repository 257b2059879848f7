"""Chooses what to export and how, with a preview."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontDatabase, QGuiApplication, QImage, QPageLayout, QPixmap
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from playground.core.messages import tr, tr_later, trn
from playground.core.text import shortened
from playground.engine.charts import chart_of
from playground.engine.edits.splitting import without_test_points
from playground.engine.experiment import Experiment
from playground.engine.headlines import title_of
from playground.engine.notices import Notice
from playground.engine.photos import compresses
from playground.engine.photos.compression import redrawn_png
from playground.engine.scene.panes import on_show
from playground.files import scripts
from playground.files.writing import write_whole
from playground.ui.export.formats import (
    CURVES,
    LARGEST,
    POINTS,
    SMALLEST,
    ExportRequest,
    export,
    image_of,
    print_on,
)
from playground.ui.export.sheets import BOTH, CANVAS, FEATURES, motions, subjects
from playground.ui.file_dialogs import ask_where_to_save
from playground.ui.state.store import Store
from playground.ui.state.viewport import Viewport
from playground.ui.widgets.basic import (
    Chooser,
    boxed,
    column,
    configured,
    label,
    push_button,
    row,
)
from playground.ui.workers.file_tasks import FileTasks
from playground.ui.workers.worker import single_shot

_FORMATS = {
    "png": tr_later("PNG picture"),
    "svg": tr_later("SVG (vector)"),
    "pdf": tr_later("PDF (vector)"),
    "gif": tr_later("GIF animation"),
    "csv": tr_later("CSV numbers"),
    "py": tr_later("Python script"),
    "ipynb": tr_later("Jupyter notebook"),
}
_AS_TEXT = "csv", "py"  # what Copy puts on the clipboard as text
_PREVIEW = QSize(560, 420)
_TYPING_MS = 350  # the preview waits for a pause


def _saver(contents: Callable[[Experiment], bytes]) -> Callable[[Experiment, Path], None]:
    return lambda experiment, path: write_whole(path, contents(experiment))


def _glimpse(script: bytes) -> str:
    """A packed array's one line is too long to lay out."""
    return "\n".join(shortened(line, 120) for line in script.decode().split("\n"))


class Exporter(QDialog):
    """Exports run on after it is closed, with their progress in the notice bar."""

    def __init__(self, parent: QWidget, store: Store, viewport: Viewport) -> None:
        super().__init__(parent)
        self._store, self._viewport, self._request = store, viewport, ExportRequest()
        self.file_tasks, self.previews = FileTasks(store), FileTasks(store)
        self._size_typed = False
        self._origin = store.experiment.origin  # of the work that the title and caption are about
        titles = {"format": tr("Format"), "what": tr("What"), "over": tr("Run through")}
        self.choosers = {name: Chooser(titles[name], partial(self._set, name)) for name in titles}
        sides = {"width": tr("Width value"), "height": tr("Height value")}
        self.sides = {name: QSpinBox(minimum=SMALLEST, maximum=LARGEST) for name in sides}
        self._form = QFormLayout()
        for chooser in self.choosers.values():
            self._form.addRow(chooser.accessibleName(), chooser)
        for name, box in self.sides.items():
            configured(box, accessibleName=sides[name], keyboardTracking=False)
            box.valueChanged.connect(partial(self._set, name))
        self._size = boxed(row(self.sides["width"], label("×"), self.sides["height"], None))
        self._form.addRow(tr("Pixels"), self._size)
        self.title = configured(QLineEdit(), accessibleName=tr("Title"))
        self.caption = configured(
            QPlainTextEdit(tabChangesFocus=True), accessibleName=tr("Caption")
        )
        self.caption.setPlaceholderText(tr("Optional, under the figure"))
        self.caption.setFixedHeight(5 * self.fontMetrics().height())
        self._typed = single_shot(self, _TYPING_MS)
        self._typed.timeout.connect(self._refresh)
        for field in (self.title, self.caption):
            self._form.addRow(field.accessibleName(), field)
            field.textChanged.connect(self._take_words)
        self.preview = configured(
            label(wrap=True, name="card"), alignment=Qt.AlignmentFlag.AlignCenter
        )
        self.preview.setFixedSize(_PREVIEW + QSize(4, 4))
        self.code = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        configured(self.code, accessibleName=tr("Code"), visible=False)
        family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self.code.setStyleSheet(f'QPlainTextEdit {{ font: 12px "{family}"; }}')
        self.code.setFixedSize(self.preview.size())
        self._copy = push_button(tr("Copy"), self._copy_chosen, tr("To the clipboard"))
        save = push_button(tr("Save…"), self._save)
        save.setObjectName("primary")
        self._print = push_button(tr("Print…"), self.print_figure)
        left = column(self._form, None)
        left.addStrut(320)
        buttons = row(push_button(tr("Close"), self.reject), None, self._print, self._copy, save)
        above = row(left, self.preview, self.code, spacing=12)
        self.setLayout(column(above, buttons, spacing=12, margin=12))
        self.setWindowTitle(tr("Export"))

    @property
    def _experiment(self) -> Experiment:
        """What may leave the window."""
        now = self._store.experiment
        return without_test_points(now) if self._store.withholds_test else now

    def start_script(self) -> None:
        if self._request.format not in scripts.FORMATS:
            self._request = replace(self._request, format="py")
        self.start()

    def start(self) -> None:
        if self._origin != self._store.experiment.origin:
            self._origin = self._store.experiment.origin
            self._request = replace(self._request, over="")
            self.title.clear()
            self.caption.clear()
        self._refresh()
        self.open()

    def _set(self, name: str, value: Any) -> None:
        before, self._request = self._request, replace(self._request, **{name: value})
        same_kind = (before.format == "gif") == (self._request.format == "gif")
        self._size_typed = name in self.sides or (self._size_typed and same_kind)
        if self._request != before:
            self._refresh()

    def _take_words(self) -> None:
        self._request = replace(
            self._request, title=self.title.text(), caption=self.caption.toPlainText()
        )
        self._typed.start()

    def _refresh(self) -> None:
        self._typed.stop()
        experiment, request = self._experiment, self._request
        things, ways = subjects(experiment), motions(experiment)
        if request.format == "gif":
            things = {CANVAS: things[CANVAS]}
        elif request.format == "csv":
            charts = {
                name: title
                for name, title in things.items()
                if name not in (CANVAS, BOTH, FEATURES)
            }
            things = {
                POINTS: tr("Points and predictions"),
                CURVES: tr("Curves on the canvas"),
                **charts,
            }
            if compresses(experiment):
                del things[CURVES]
        request = replace(
            request,
            what=request.what if request.what in things else next(iter(things)),
            over=request.over if request.over in ways else next(iter(ways)),
            box=self._viewport.wanted,
        )
        request = self._request = request if self._size_typed else request.at_usual_size(experiment)
        formats = {name: tr(title) for name, title in _FORMATS.items()}
        for name, options in (("format", formats), ("what", things), ("over", ways)):
            self.choosers[name].offer(options.items(), getattr(request, name))
        for name, box in self.sides.items():
            box.blockSignals(True)
            box.setValue(getattr(request, name))
            box.blockSignals(False)
        self._form.setRowVisible(self.choosers["over"], request.format == "gif")
        is_script = request.format in scripts.FORMATS
        self._form.setRowVisible(self.choosers["what"], not is_script)
        self._form.setRowVisible(self._size, request.format != "csv" and not is_script)
        for field in (self.title, self.caption):
            self._form.setRowVisible(field, request.format != "csv")
        several = request.what == CANVAS and len(on_show(experiment)) > 1 and not is_script
        self.title.setPlaceholderText(
            tr("Optional, above the panes") if several else title_of(experiment)
        )
        self._print.setEnabled(request.format not in ("gif", "csv") and not is_script)
        self._copy.setEnabled(request.format not in ("gif", "ipynb"))
        if not (self.title.hasFocus() or self.caption.hasFocus()):  # it would blink at each word
            self._show_preview(tr("Checking the script…") if is_script else tr("Drawing…"))
        if is_script:
            code = partial(export, experiment, replace(request, format="py"))
            self.previews.run("", lambda: _glimpse(code()), self._show_code, self._show_preview)
            return
        ratio = self.devicePixelRatioF()

        def draw() -> QImage | str:
            if request.format == "csv":
                lines = export(experiment, request).decode("utf-8-sig").splitlines()
                count = trn("({count:,} row)", "({count:,} rows)", len(lines) - 1)
                return "\n".join([*(line[:60] for line in lines[:12]), count])
            size = QSize(request.width, request.height).scaled(
                _PREVIEW * ratio, Qt.AspectRatioMode.KeepAspectRatio
            )
            sheet = replace(request, width=size.width(), height=size.height()).sheet(experiment)
            return image_of(sheet, size.width(), size.height())

        self.previews.run("", draw, self._show_preview, self._show_preview)

    def _show_code(self, code: str) -> None:
        self.code.setPlainText(code)
        self.preview.hide()
        self.code.show()

    def _show_preview(self, preview: QImage | str) -> None:
        self.code.hide()
        self.preview.show()
        if isinstance(preview, str):
            self.preview.setText(preview)
        else:
            preview.setDevicePixelRatio(self.devicePixelRatioF())
            self.preview.setPixmap(QPixmap.fromImage(preview))

    def hideEvent(self, event: Any) -> None:
        self._typed.stop()
        self.previews.cancel()

    def _run(self, work: Callable[[], Any], done: Callable[[Any], object], message: str) -> None:
        def finish(result: Any) -> None:
            done(result)
            self._store.notice_posted.emit(Notice("hint", message))

        self.file_tasks.run(tr("Exporting…"), work, finish)

    def _save(self) -> None:
        request = self._request
        if request.format in scripts.FORMATS:
            # The file dialog asks before it replaces anything.
            save = partial(
                scripts.save_script, title=request.title, caption=request.caption, force=True
            )
            self._write("experiment", request.format, save)
        else:
            self._write(request.what, request.format, _saver(partial(export, request=request)))

    def save_redrawn(self) -> None:
        self._write("redrawn", "png", _saver(redrawn_png))

    def _write(self, name: str, format_: str, save: Callable[[Experiment, Path], None]) -> None:
        experiment = self._experiment
        suggested = f"{name}.{format_}"
        if (path := ask_where_to_save(self, tr("Export"), suggested, f".{format_}")) is not None:
            self.accept()
            self._run(
                partial(save, experiment, path),
                lambda _: None,
                tr("Wrote {name}.", name=path.name),
            )

    def print_figure(self) -> None:
        """What the dialog shows or, while it is shut, what has the stage."""
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter  # slow to load, and seldom used

        experiment, request = self._experiment, self._request
        if not self.isVisible():
            what = chart_of(experiment).name if experiment.display.stage == "chart" else CANVAS
            request = self._plain_request(what)
        printer, ways = QPrinter(QPrinter.PrinterMode.HighResolution), QPageLayout.Orientation
        printer.setPageOrientation(
            ways.Landscape if request.width > request.height else ways.Portrait
        )
        printer.setDocName(request.title or title_of(experiment))
        dialog = QPrintDialog(printer, self if self.isVisible() else self.parentWidget())
        accepted = dialog.exec()
        dialog.deleteLater()
        if accepted:
            self.accept()
            done = tr("Sent to the printer.")
            if name := Path(printer.outputFileName()).name:
                done = tr("Wrote {name}.", name=name)
            self._run(lambda: print_on(printer, request.sheet(experiment)), lambda _: None, done)

    def _copy_chosen(self) -> None:
        self.accept()
        self._copy_request(self._request)

    def _plain_request(self, what: str) -> ExportRequest:
        request = ExportRequest(what=what, box=self._viewport.wanted)
        return request.at_usual_size(self._store.experiment)

    def copy(self, what: str) -> None:
        self._copy_request(self._plain_request(what))

    def _copy_request(self, request: ExportRequest) -> None:
        experiment, clipboard = self._experiment, QGuiApplication.clipboard()

        def put(data: bytes) -> None:
            if request.format in _AS_TEXT:
                clipboard.setText(data.decode("utf-8-sig"))
            else:
                clipboard.setImage(QImage.fromData(data))

        request = request if request.format in _AS_TEXT else replace(request, format="png")
        request = replace(request, separator="\t")  # so that numbers paste as columns
        self._run(lambda: export(experiment, request), put, tr("Copied to the clipboard."))
