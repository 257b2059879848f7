"""Places the cards of a gallery on a page."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from playground.core.structures.graphs import Graph
from playground.core.structures.trees import Tree
from playground.engine.gallery.cards import Card
from playground.ui.gallery.cards import text_height
from playground.ui.plots.look import Look

_GAP, _THUMBNAIL, _LARGEST, _STRUCTURE = 3, 43, 150, 190  # pixels; the last three are heights


def _grid(count: int, width: float, height: float) -> tuple[int, int]:
    """The columns and rows in which so many squares are largest."""
    grids = ((-(-count // rows), rows) for rows in range(1, min(count, 12) + 1))
    return max(grids, key=lambda grid: min(width / grid[0], height / grid[1]))


def has_subject(cards: Sequence[Card]) -> bool:
    """Whether the first card is what the others are about, and so stays on every page."""
    return [card.leading for card in cards[:2]] in ([True], [True, False])


def placed_cards(
    every: Sequence[Card], start: int, width: float, height: float, look: Look
) -> list[tuple[Card, QRectF]]:
    """As many as a page holds, from `start` on."""
    kept = int(has_subject(every))
    has_pairs = len(set(every)) < len(every)  # a centre recurs, each time beside an example
    cards = [*every[:kept], *every[kept + start :]]
    if not cards:
        return []
    width, height = max(width - 2, 1), max(height - 2, 1)
    placed: list[tuple[Card, QRectF]] = []
    if isinstance(cards[0].thing, str):
        top = 1.0
        for card in cards:
            rect = QRectF(1, top, width, text_height(card, width, look))
            if placed and rect.bottom() > height + 1:
                break
            placed.append((card, rect))
            top = rect.bottom() + card.leading * 2
        return placed
    caption = look.em
    if isinstance(cards[0].thing, Tree | Graph):
        shape = 2.0 if isinstance(cards[0].thing, Tree) else 0.95
        # Whichever grid gives the largest cards, with as many as stay legible.
        count = int(width * height / shape / (_STRUCTURE * look.scale) ** 2)
        columns, rows = _grid(max(2, min(len(every), count)), width / shape, height)
        cell = (width + _GAP) / columns, (height + _GAP) / rows
    else:
        side = _THUMBNAIL * look.scale
        if not has_pairs:
            columns, rows = _grid(len(every), width, height / 1.2)
            fits = min((width + _GAP) / columns, (height + _GAP) / rows - caption) - _GAP
            in_a_row = min((width + _GAP) / len(every) - _GAP, height - caption)
            fits = in_a_row if in_a_row >= max(side, 0.8 * fits) else fits
            side = max(side, min(fits, _LARGEST * look.scale))
        cell = side + _GAP, side + caption + _GAP
        # An even number keeps pairs together.
        columns = max(2, int((width + _GAP + 0.01) / cell[0]))
        columns -= columns % 2 * has_pairs
        rows = -(-len(every) // columns)
        if not has_pairs and rows * cell[1] <= height + _GAP + 0.01:
            columns = -(-len(every) // rows)  # even rows leave no card alone on the last
    place = 0
    for index, card in enumerate(cards):
        if has_pairs and index and cards[index - 1].leading and not card.leading:
            place += -place % columns
        down, across = divmod(place, columns)
        if down and (down + 1) * cell[1] > height + _GAP + 0.01:
            break
        corner = 1 + across * cell[0], 1 + down * cell[1]
        placed.append((card, QRectF(*corner, cell[0] - _GAP, cell[1] - _GAP)))
        place += 1
    return placed
