"""A redrawn picture on a page, as the stage shows it."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF

from playground.engine.evaluate import evaluate
from playground.engine.experiment import Experiment
from playground.engine.photos.compression import Pixels, compress
from playground.engine.photos.figure import photo_figure
from playground.engine.scene.panes import halves_of, on_show
from playground.ui.export.scene import Placed, Sheet

if TYPE_CHECKING:
    from PIL.Image import Image

PHOTO_ROOM = 960, 600  # the least, in the units of the screen
_MOST_EXACT, _LEAST_AREA = 150, 200  # colours; pixels


def with_photo(sheet: Sheet, experiment: Experiment, room: QRectF, repeats: bool) -> Sheet:
    order = on_show(experiment, repeats)[:: halves_of(experiment)]
    panes = [compress(evaluate(experiment.panes()[index]).require()) for index in order]
    rect = QRectF(room.toRect())
    size = rect.width(), rect.height()
    figure = photo_figure(panes, experiment.data.points, *size, order.index(0), on_paper=True)
    return replace(sheet, figures=[Placed(figure, rect), *sheet.figures])


def gif_frame(page: "Image") -> "Image":
    """A GIF has 256 colours. Flat areas keep theirs exactly, and the original is dithered."""
    from PIL import Image

    pixels = Pixels.of(np.asarray(page))
    exact = np.argsort(-pixels.counts)[: min((pixels.counts >= _LEAST_AREA).sum(), _MOST_EXACT)]
    others = Image.fromarray(pixels.colours.astype(np.uint8, order="C")[None])
    table = others.quantize(256 - len(exact), Image.Quantize.MAXCOVERAGE)
    palette = [*pixels.colours[exact].astype(int).ravel().tolist(), *(table.getpalette() or ())]
    table.putpalette(palette)
    places = np.full(len(pixels.colours), -1)
    places[exact] = np.arange(len(exact))
    dithered = np.asarray(page.quantize(palette=table))
    codes = np.where(places[pixels.index] < 0, dithered, places[pixels.index])
    frame = Image.fromarray(codes.astype(np.uint8))
    frame.putpalette(palette)
    return frame
