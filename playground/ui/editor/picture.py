"""A step's picture, which has the stage in place of the experiment."""

import io
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QLineEdit

from playground.core.data.photo import Photo
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.text import valid_text
from playground.files.importing.photos import JPEG, PNG
from playground.files.resources import ASSETS
from playground.files.tables.reading import read_bytes
from playground.lessons.lesson import Illustration
from playground.ui.editor.draft import Draft
from playground.ui.editor.parts import Fold, note, say
from playground.ui.file_dialogs import ask_for_file
from playground.ui.prose.illustration import IllustrationView
from playground.ui.state.document import Document
from playground.ui.widgets.basic import Chooser, boxed, column, configured, push_button, row

_LARGEST = 1600, 1200  # pixels: enough for a projector
_MOST_BYTES = 600_000  # of a PNG. A larger one is a photograph, and does better as a JPEG


def small_picture(path: Path) -> bytes:
    """Upright, small enough to mail, and without the camera's notes of time and place."""
    from PIL import Image

    file, name = read_bytes(path), valid_text(path.name)
    if not file.startswith((PNG, JPEG)):
        raise PlaygroundError(tr("{name} is not a PNG or JPEG picture.", name=name))
    image = Image.fromarray(Photo.read(file, name).pixels)
    image.thumbnail(_LARGEST, Image.Resampling.LANCZOS)
    if file.startswith(PNG):
        image.save(exact := io.BytesIO(), "PNG")
        if exact.tell() <= _MOST_BYTES:
            return exact.getvalue()
    image.save(rough := io.BytesIO(), "JPEG", quality=85)
    return rough.getvalue()


class PictureFold(Fold):
    def __init__(self, document: Document, draft: Draft) -> None:
        super().__init__(document.store, tr("Picture"))
        self._tasks, self._draft = document.tasks, draft
        self._shown: tuple[str, bytes] | None = None
        self.drawing = Chooser(tr("Built-in drawing"), self._choose_drawing)
        self.drawing.setPlaceholderText(tr("Built-in drawing"))
        self.view = configured(
            IllustrationView(document.store), minimumHeight=170, maximumHeight=170
        )
        self.description = QLineEdit(placeholderText=tr("Describe it, for those who cannot see it"))
        configured(self.description, accessibleName=tr("Description of the picture"))
        self.description.textEdited.connect(lambda text: self._change("alt", description=text))
        self.warning, self._how = note("mistake"), note()
        remove = push_button(tr("Remove the picture"), partial(draft.change_step, picture=None))
        self._chosen = boxed(column(self.view, self.description, row(None, remove)))
        sources = row(push_button(tr("Choose a PNG or JPEG…"), self._choose_file), self.drawing)
        self.hold(self._how, sources, self.warning, self._chosen)
        say(self._how, tr("In the lesson, it takes the stage in place of the experiment."))
        draft.replaced.connect(self.warning.hide)
        draft.changed.connect(self._refresh)

    def _refresh(self) -> None:
        own = self._draft.step.picture
        picture = own or Illustration()
        names = sorted(path.stem for path in (ASSETS / "lessons" / "pictures").glob("*.svg"))
        self.drawing.offer(zip(names, names, strict=True), picture.drawing)
        self._chosen.setVisible(own is not None)
        self.summary.setText("✓" if own else "")
        if self.description.text() != picture.description:
            self.description.setText(picture.description)
        if own and self._shown != (own.drawing, own.image):
            self._shown = own.drawing, own.image
            self.view.show_picture(own)

    def _change(self, typed_in: str | None = None, **changes: object) -> None:
        self.warning.hide()
        picture = replace(self._draft.step.picture or Illustration(), **changes)
        # A new picture hides whatever the step's controls would change.
        controls = self._draft.step.controls if self._draft.step.picture else ()
        self._draft.change_step(typed_in, picture=picture, controls=controls)

    def _choose_drawing(self, name: str) -> None:
        self._change(drawing=name, image=b"")

    def _choose_file(self) -> None:
        kinds = tr("Pictures ({known})", known="*.png *.jpg *.jpeg")
        path = ask_for_file(self, tr("Choose a picture"), kinds)
        place = self._draft.work, self._draft.index

        def take(image: bytes) -> None:
            if place == (self._draft.work, self._draft.index):
                self._change(drawing="", image=image)

        if path:
            read = partial(small_picture, path)
            self._tasks.run(tr("Reading…"), read, take, partial(say, self.warning))
