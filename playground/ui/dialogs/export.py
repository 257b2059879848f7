"""Chooses what to export and how, with a preview."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPixmap
from PySide6.QtWidgets import QDialog, QFormLayout, QSpinBox, QWidget

from playground.core.messages import tr, tr_later, trn
from playground.engine.notices import Notice
from playground.files.writing import write_whole
from playground.ui.export.formats import (
    CURVES,
    LARGEST,
    POINTS,
    SMALLEST,
    ExportRequest,
    export,
    image_of,
)
from playground.ui.export.sheets import CANVAS, FEATURES, motions, sheet_of, subjects
from playground.ui.state.store import Store
from playground.ui.state.viewport import Viewport
from playground.ui.widgets.basic import (
    Chooser,
    ask_where_to_save,
    boxed,
    column,
    configured,
    label,
    push_button,
    row,
)
from playground.ui.workers.file_tasks import FileTasks

_FORMATS = {
    "png": tr_later("PNG picture"),
    "svg": tr_later("SVG (vector)"),
    "pdf": tr_later("PDF (vector)"),
    "gif": tr_later("GIF animation"),
    "csv": tr_later("CSV numbers"),
}
_PREVIEW, _GIF_SIZE = QSize(520, 390), (800, 600)


class Exporter(QDialog):
    """Exports run on after it is closed, with their progress in the notice bar."""

    def __init__(self, parent: QWidget, store: Store, viewport: Viewport) -> None:
        super().__init__(parent)
        self._store, self._viewport, self._request = store, viewport, ExportRequest()
        self.file_tasks, self.previews = FileTasks(store), FileTasks(store)
        self._folder = Path()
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
        self.preview = configured(
            label(wrap=True, name="card"), alignment=Qt.AlignmentFlag.AlignCenter
        )
        self.preview.setFixedSize(_PREVIEW + QSize(4, 4))
        self._copy = push_button(tr("Copy"), self._copy_chosen, tr("To the clipboard"))
        save = push_button(tr("Save…"), self._save)
        left = column(
            self._form, None, row(push_button(tr("Close"), self.reject), None, self._copy, save)
        )
        left.addStrut(290)
        self.setLayout(row(left, self.preview, spacing=12, margin=12))
        self.setWindowTitle(tr("Export"))

    def start(self) -> None:
        self._refresh()
        self.open()

    def _set(self, name: str, value: Any) -> None:
        before, self._request = self._request, replace(self._request, **{name: value})
        if (before.format == "gif") != (self._request.format == "gif"):
            width, height = (
                _GIF_SIZE if value == "gif" else (ExportRequest.width, ExportRequest.height)
            )
            self._request = replace(self._request, width=width, height=height)
        if self._request != before:
            self._refresh()

    def _refresh(self) -> None:
        experiment, request = self._store.experiment, self._request
        things, ways = subjects(experiment), motions(experiment)
        if request.format == "gif":
            things = {CANVAS: things[CANVAS]}
        elif request.format == "csv":
            charts = {
                name: title for name, title in things.items() if name not in (CANVAS, FEATURES)
            }
            things = {
                POINTS: tr("Points and predictions"),
                CURVES: tr("Curves on the canvas"),
                **charts,
            }
        request = self._request = replace(
            request,
            what=request.what if request.what in things else next(iter(things)),
            over=request.over if request.over in ways else next(iter(ways)),
            box=self._viewport.wanted,
        )
        formats = {name: tr(title) for name, title in _FORMATS.items()}
        for name, options in (("format", formats), ("what", things), ("over", ways)):
            self.choosers[name].offer(options.items(), getattr(request, name))
        for name, box in self.sides.items():
            box.blockSignals(True)
            box.setValue(getattr(request, name))
            box.blockSignals(False)
        self._form.setRowVisible(self.choosers["over"], request.format == "gif")
        self._form.setRowVisible(self._size, request.format != "csv")
        self._copy.setEnabled(request.format != "gif")
        self.preview.setText(tr("Drawing…"))
        ratio = self.devicePixelRatioF()

        def draw() -> QImage | str:
            if request.format == "csv":
                lines = export(experiment, request).decode("utf-8-sig").splitlines()
                count = trn("({count:,} row)", "({count:,} rows)", len(lines) - 1)
                return "\n".join([*(line[:60] for line in lines[:12]), count])
            size = QSize(request.width, request.height).scaled(
                _PREVIEW * ratio, Qt.AspectRatioMode.KeepAspectRatio
            )
            sheet = sheet_of(experiment, request.what, size.width(), size.height(), request.box)
            return image_of(sheet, size.width(), size.height())

        self.previews.run("", draw, self._show_preview, self.preview.setText)

    def _show_preview(self, preview: QImage | str) -> None:
        if isinstance(preview, str):
            self.preview.setText(preview)
        else:
            preview.setDevicePixelRatio(self.devicePixelRatioF())
            self.preview.setPixmap(QPixmap.fromImage(preview))

    def hideEvent(self, event: Any) -> None:
        self.previews.cancel()

    def _run(self, work: Callable[[], Any], done: Callable[[Any], object], message: str) -> None:
        def finish(result: Any) -> None:
            done(result)
            self._store.notice_posted.emit(Notice("hint", message))

        self.file_tasks.run(tr("Exporting…"), work, finish)

    def _save(self) -> None:
        request, experiment = self._request, self._store.experiment
        suggested = self._folder / f"{request.what}.{request.format}"
        if (
            path := ask_where_to_save(self, tr("Export"), suggested, f".{request.format}")
        ) is not None:
            self._folder = path.parent
            self.accept()
            self._run(
                lambda: write_whole(path, export(experiment, request)),
                lambda _: None,
                tr("Wrote {name}.", name=path.name),
            )

    def _copy_chosen(self) -> None:
        self.accept()
        self._copy_request(self._request)

    def copy(self, what: str) -> None:
        self._copy_request(ExportRequest(what=what, box=self._viewport.wanted))

    def _copy_request(self, request: ExportRequest) -> None:
        experiment, clipboard = self._store.experiment, QGuiApplication.clipboard()

        def put(data: bytes) -> None:
            if request.format == "csv":
                clipboard.setText(data.decode("utf-8-sig"))
            else:
                clipboard.setImage(QImage.fromData(data))

        request = request if request.format == "csv" else replace(request, format="png")
        self._run(lambda: export(experiment, request), put, tr("Copied to the clipboard."))
