"""The stage for a picture: the original and the redrawn one, colour space, palette and figures.

It is one figure, laid out for its place. Its units are pixels at the ordinary size of type.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.marks import Axis, Box, Boxes, Figure, Label, Mark, Raster, box_corners
from playground.core.messages import tr, trn
from playground.core.styles import DotStyle, LineStyle, MarkStyle
from playground.core.task import Task
from playground.core.text import local, percent
from playground.engine.headlines import error_text
from playground.engine.photos.compression import BITS_A_COLOUR, Compression
from playground.engine.photos.cube import USUAL_YAW, cube_marks

_GAP, _LINE, _HEADING = 14, 17, 26
_LEAST_UNDER, _LEAST_BESIDE = 220, 290  # the height, or the width, of the three cards
_MOST_UNDER, _MOST_BESIDE = 330, 420
_LEAST_FOR_CARDS = 640, 440
_MOST_WITH_CARDS = 3  # pictures
_FIGURES_HEIGHT = 200
_STYLES = {
    "card": MarkStyle(line=LineStyle("muted", alpha=0.11)),
    "strip": MarkStyle(line=LineStyle(width=0)),
    "swatch": MarkStyle(line=LineStyle("muted", 1.0, 0.35)),
    "pixel": MarkStyle(dots=DotStyle(size=3.4, width=0)),
    "cube-edge": MarkStyle(dots=DotStyle(size=2.0, width=0)),
    "cube-corner": MarkStyle(dots=DotStyle(size=7, width=0.6, edge="muted")),
}


def _centre_styles(count: int) -> dict[str, MarkStyle]:
    """Ringed in ink and in paper, they show on any colour. Many are small, to hide fewer pixels."""
    size = 11 if count <= 16 else 8 if count <= 40 else 6
    return {
        "centre-halo": MarkStyle(dots=DotStyle(size=size, width=0.3 * size, edge="ink")),
        "centre": MarkStyle(dots=DotStyle(size=size, width=0.13 * size, edge="paper")),
    }


class Room(NamedTuple):
    """A rectangle. As on any figure, y runs upwards."""

    left: float
    top: float
    width: float
    height: float

    @property
    def box(self) -> Box:
        return self.left, self.left + self.width, self.top - self.height, self.top

    def below(self, height: float) -> "Room":
        return self._replace(top=self.top - height, height=self.height - height)

    def inset(self, by: float) -> "Room":
        return Room(self.left + by, self.top - by, self.width - 2 * by, self.height - 2 * by)

    def cells(self, count: int, columns: int, gap: float) -> list["Room"]:
        rows = -(-count // columns)
        across, down = (self.width + gap) / columns, (self.height + gap) / rows
        places = (divmod(index, columns) for index in range(count))
        return [
            Room(self.left + column * across, self.top - row * down, across - gap, down - gap)
            for row, column in places
        ]

    def line(self, role: str, text: str, size: float = 1.0, end: float = 0.0) -> Label:
        """Text along its top, at its left (`end` = 0) or its right (1). Large type is bold."""
        xy = np.array([self.left + end * self.width, self.top])
        room = max(self.width, 1), max(self.height, 1)
        return Label(role, xy, text, (end, 0), room, size, bold=size > 1)


class _Grid(NamedTuple):
    """Pictures of one size, each under a heading."""

    width: float  # of a picture
    columns: int
    size: tuple[float, float]  # of them all


def _largest_grid(count: int, shape: float, width: float, height: float) -> _Grid:
    """`shape` is a picture's height over its width. A few pictures leave no cell empty."""
    grids = []
    for columns in range(1, count + 1):
        if count % columns and count <= _MOST_WITH_CARDS + 1:
            continue
        rows = -(-count // columns)
        across, down = (width + _GAP) / columns - _GAP, (height + _GAP) / rows - _GAP - _HEADING
        each = max(min(across, down / shape), 1)
        # A very narrow picture still has room for its heading.
        cell = max(each, min(across, 170)) + _GAP, each * shape + _HEADING + _GAP
        grids.append(_Grid(each, columns, (columns * cell[0] - _GAP, rows * cell[1] - _GAP)))
    return max(grids)


def _layout(count: int, shape: float, page: Room) -> tuple[_Grid, Room, list[Room]]:
    """The pictures and their room, then the cards, wherever they leave the pictures largest."""
    left, top, width, height = page
    if count > _MOST_WITH_CARDS or width < _LEAST_FOR_CARDS[0] or height < _LEAST_FOR_CARDS[1]:
        return _largest_grid(count, shape, width, height), page, []
    over = _largest_grid(count, shape, width, height - _LEAST_UNDER - _GAP)
    beside = _largest_grid(count, shape, width - _LEAST_BESIDE - _GAP, height)
    if over.width >= beside.width:
        tall = min(height - over.size[1] - _GAP, _MOST_UNDER)
        wide = over.size[0] if over.size[0] > 0.85 * width else width  # their edges line up
        cube = Room(left + (width - wide) / 2, top - height + tall, 0.29 * wide, tall)
        palette = cube._replace(left=cube.left + cube.width + _GAP, width=0.42 * wide - 2 * _GAP)
        figures = cube._replace(left=cube.left + wide - cube.width)
        return over, page._replace(height=height - tall - _GAP), [cube, palette, figures]
    wide = min(width - beside.size[0] - _GAP, _MOST_BESIDE)
    rest = height - _FIGURES_HEIGHT - 2 * _GAP
    cube = Room(left + width - wide, top, wide, 0.57 * rest)
    palette = cube._replace(top=top - cube.height - _GAP, height=rest - cube.height)
    figures = cube._replace(top=top - height + _FIGURES_HEIGHT, height=_FIGURES_HEIGHT)
    return beside, page._replace(width=width - wide - _GAP), [cube, palette, figures]


def photo_figure(
    panes: Sequence[Compression],
    pixels: Floats,
    width: float,
    height: float,
    live: int = 0,
    yaw: float = USUAL_YAW,
    on_paper: bool = False,
) -> Figure:
    """The cards are about the `live` pane. `pixels` are the colours to show in the cube."""
    shown = panes[live]
    rows, columns, _ = shown.photo.pixels.shape
    page = Room(0, height, width, height).inset(_GAP)
    grid, room, cards = _layout(len(panes) + 1, rows / columns, page)
    spare = np.subtract(room[2:], grid.size) / 2
    block = Room(room.left + spare[0], room.top - spare[1], *grid.size)
    cells = block.cells(len(panes) + 1, grid.columns, _GAP)
    size = tr("{width:,} × {height:,} pixels", width=columns, height=rows)
    marks = [*_picture(shown.original, tr("Original"), size, cells[0], grid.width)]
    for pane, cell in zip(panes, cells[1:], strict=True):
        title = _name(pane, panes)
        if len(panes) > 1 and pane is shown and not on_paper:
            title = tr("Live · {title}", title=title)
        remark = _remark(pane, with_figures=len(panes) > 1 or not cards)
        marks += _picture(pane.redrawn, title, remark, cell, grid.width)
    if cards:
        cube, palette, figures = (card.inset(10) for card in cards)
        learned = len(shown.trained.learned.rows)
        note = trn("fitted on {count:,} pixel", "fitted on {count:,} pixels", learned)
        note = tr("a quick draft") if shown.trained.learned.draft else note
        whose = _name(shown, panes) if len(panes) > 1 else ""
        note = whose if whose and not shown.trained.learned.draft else note
        marks += [
            Boxes("card", box_corners([card.box for card in cards])),
            *_heading(tr("Colour space"), note, cube),
            *cube_marks(pixels, shown.palette, cube.below(_HEADING).box, yaw),
            *_heading(_of(tr("Palette"), whose), tr("per cent of the pixels"), palette),
            *_palette(shown, palette.below(_HEADING)),
            *_figures(shown, whose, figures),
        ]
    axes = Axis("", 0, width, ()), Axis("", 0, height, ())
    styles = _STYLES | _centre_styles(len(shown.palette))
    return Figure(*axes, tuple(marks), grid=False, framed=False, styles=styles)


def _name(pane: Compression, panes: Sequence[Compression]) -> str:
    """Its number of colours, or its model where that is what differs."""
    colours = trn("{count:,} colour", "{count:,} colours", len(pane.palette))
    if len({each.trained.learned.experiment.model.name for each in panes}) == 1:
        return colours
    model = tr(pane.trained.learned.experiment.model.title)
    return model if len({len(each.palette) for each in panes}) == 1 else _of(model, colours)


def _of(title: str, whose: str) -> str:
    """Beside several pictures, a card says which it is about."""
    return f"{title} · {whose}" if whose else title


def _remark(pane: Compression, with_figures: bool) -> str:
    if with_figures:
        error = error_text(Task.CLUSTERING, pane.distortion)
        return tr("distortion {error}, saves {share}", error=error, share=saving(pane))
    run = pane.trained.learned.run
    if pane.trained.step < run.last:
        return tr("step {step} of {last}", step=pane.trained.step, last=run.last)
    return trn("{count:,} bit a pixel", "{count:,} bits a pixel", pane.bits_a_pixel)


def saving(pane: Compression) -> str:
    """The palette always costs something, so it is never rounded up to all."""
    return percent(min(pane.saved, 0.999)).replace("-", "−")


def _heading(title: str, remark: str, room: Room) -> Iterator[Label]:
    split = room.width * 1.3 * len(title) / (1.3 * len(title) + len(remark))
    yield room._replace(width=split - 4).line("value", title, 1.17)
    rest = Room(room.left + split, room.top - 2, room.width - split, room.height)
    yield rest.line("aside", remark, end=1)


def _picture(pixels: Array, title: str, remark: str, cell: Room, width: float) -> Iterator[Mark]:
    yield from _heading(title, remark, cell.below(2))
    place = cell.below(_HEADING)._replace(width=width)
    # An outline, for a picture that is as white as the paper.
    yield Boxes("card", box_corners([place.inset(-1).box]))
    yield Raster("picture", box_corners([place.box]), pixels)


def _palette(pane: Compression, room: Room) -> Iterator[Mark]:
    """A strip in which each colour is as wide as its share, and under it a swatch of each."""
    strip, count = room._replace(height=14), len(pane.palette)
    ends = strip.left + strip.width * np.append(0, pane.shares.cumsum())
    parts = [(a, b, *strip.box[2:]) for a, b in pairwise(ends)]
    yield Boxes("strip", box_corners(parts), pane.palette)
    room = room.below(strip.height + 8)
    columns = max(
        range(1, count + 1),
        key=lambda n: (min(room.width / n, 1.1 * room.height / -(-count // n)), -(-count % n)),
    )
    swatches = []
    for cell, share in zip(room.cells(count, columns, 3), pane.shares.tolist(), strict=True):
        words = min(_LINE, 0.55 * cell.height)
        swatches.append(cell._replace(height=cell.height - words).box)
        text = percent(share).rstrip(" %")
        yield cell.below(cell.height - words + 1).line("value", text, end=0.5)
    yield Boxes("swatch", box_corners(swatches), pane.palette)


def _figures(pane: Compression, whose: str, room: Room) -> Iterator[Label]:
    count, measured = pane.pixel_count, pane.original.size // 3
    where = trn("over its {count:,} pixel", "over all {count:,} pixels", count)
    if measured < count:
        where = tr("over the {shown:,} pixels shown, of {count:,}", shown=measured, count=count)
    costs = {"count": count, "each": pane.bits_a_pixel, "full": BITS_A_COLOUR}
    distortion = [tr("mean squared distance to the true colour,"), where]
    bits = [
        tr("Before: {count:,} × {full} = {bits:,} bits", bits=pane.original_bits, **costs),
        tr(
            "Now: {count:,} × {each} + {k} × {full} = {bits:,} bits",
            k=len(pane.palette),
            bits=pane.bits,
            **costs,
        ),
    ]
    spared = local(f"{pane.original_bits - pane.bits:,}").replace("-", "−")
    blocks = (
        (tr("Distortion"), error_text(Task.CLUSTERING, pane.distortion), "", distortion),
        (tr("Bits saved"), saving(pane), tr("{count} bits", count=spared), bits),
    )
    for (title, value, amount, lines), cell in zip(blocks, room.cells(2, 1, 8), strict=True):
        large = min(cell.height - _LINE * (len(lines) + 1), 50)
        yield cell.line("value", _of(title, whose), 1.17)
        figure = cell.below(_LINE)._replace(height=large)
        yield figure._replace(width=cell.width * (0.56 if amount else 1)).line("result", value, 3.0)
        if amount:
            beside = figure._replace(left=cell.left + 0.58 * cell.width, width=0.42 * cell.width)
            yield beside.below(0.4 * large).line("value", amount)
        for index, text in enumerate(lines, 1):
            yield cell.below(large + index * _LINE).line("aside", text)
