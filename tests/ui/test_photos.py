"""A dropped picture on the stage, and in exports."""

import io

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QSlider

from playground.core.marks import Label
from playground.engine import edits
from playground.ui.export.formats import ExportRequest, export
from playground.ui.window import Window
from tests.engine.test_photos import opened
from tests.ui.test_files import drop

# Two reds and two blues, in bands from the top.
BANDS = np.array([[200, 0, 0], [220, 0, 0], [0, 10, 200], [0, 30, 200]], np.uint8)
PIXELS = BANDS[:, None].repeat(4, axis=0).repeat(24, axis=1)
AVERAGED = [[210, 0, 0]] * 2 + [[0, 20, 200]] * 2


def marks(user, role):
    return [m for m in user.wait().window.stage.photo.plot.figure.marks if m.role == role]


def on_screen(user):
    """The colour of each band, in each picture."""
    pictures, view = marks(user, "picture"), user.window.stage.photo
    image = view.grab().toImage()
    return [
        [
            list(image.pixelColor(view.frame().point(*place).toPoint()).getRgb()[:3])
            for place in np.linspace(*picture.xy[::-1], 9)[1::2]
        ]
        for picture in pictures
    ]


def words(user):
    figure = user.wait().window.stage.photo.plot.figure
    return {mark.text for mark in figure.marks if isinstance(mark, Label)}


def test_a_dropped_picture_is_redrawn_follows_k_and_is_saved(user, tmp_path):
    Image.fromarray(PIXELS).save(tmp_path / "bands.png")
    window = drop(user.keys("F6"), tmp_path / "bands.png").window
    assert on_screen(user) == [BANDS.tolist()] * 2
    for part in (window.canvas, window.inspector, window.scores, window.classes, window.chart):
        assert not part.isVisible()
    user.type("Clusters", 2)
    assert on_screen(user) == [BANDS.tolist(), AVERAGED]
    assert {"2 colours", "100", "50.0", "95.3 %", "8,784 bits"} <= words(user)
    assert "Now: 384 × 1 + 2 × 24 = 432 bits" in words(user)

    (before,) = marks(user, "centre")
    user.drag_over(window.stage.photo, QPoint(100, 100), QPoint(160, 100))
    assert not np.allclose(marks(user, "centre")[0].xy, before.xy)
    user.answer_file_dialog(tmp_path / "out.png").press("Save picture").wait()
    saved = np.asarray(Image.open(tmp_path / "out.png").convert("RGB"))
    assert saved.shape == PIXELS.shape and saved[::4, 0].tolist() == AVERAGED

    slider = user.find(QSlider, "Clusters")
    user.drag_over(slider, slider.rect().center(), slider.rect().topRight()).wait()
    assert user.experiment.model.k == 128 and "4 colours" in words(user)
    user.press("Blank").wait()
    assert window.canvas.isVisible() and window.scores.isVisible()
    assert not window.stage.photo.isVisible() and not window.commands.redrawn.isVisible()


def test_a_window_can_start_on_a_picture_and_compare_values_of_k(open_window):
    user = open_window(Window(opened(PIXELS, 2)))
    user.window.store.apply(edits.pin)
    assert on_screen(user.type("Clusters", 4)) == [BANDS.tolist(), AVERAGED, BANDS.tolist()]


@pytest.mark.parametrize(("format_", "picture"), [("svg", b"<image"), ("pdf", b"/Subtype /Image")])
def test_vector_exports_hold_both_pictures(app, format_, picture):
    assert export(opened(PIXELS, 2), ExportRequest(format_)).count(picture) == 2


def test_a_chart_with_a_log_scale_does_not_shift_the_next_export(app):
    def picture():
        return export(opened(PIXELS, 2), ExportRequest("png", "canvas", 320, 200))

    export(edits.opening(), ExportRequest())
    before = picture()
    export(edits.set_display(edits.opening(), log_scale=True), ExportRequest(what="complexity"))
    assert picture() == before


def test_a_png_and_a_gif_through_k_keep_the_palette_exactly(app):
    experiment = opened(PIXELS, 2)
    for format_ in ("png", "gif"):
        image = Image.open(
            io.BytesIO(export(experiment, ExportRequest(format_, "canvas", 320, 200)))
        )
        image.seek(format_ == "gif")  # k = 2
        colours = {colour for count, colour in image.convert("RGB").getcolors(10**6) if count > 999}
        assert {*map(tuple, AVERAGED), *map(tuple, BANDS.tolist())} <= colours
