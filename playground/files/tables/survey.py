"""What each row of a grid looks like, before it is known which rows are data."""

import re

import numpy as np

from playground.core.arrays import Ints, Mask
from playground.core.caching import cached_property
from playground.files.tables import cells
from playground.files.tables.grid import Grid
from playground.files.tables.splitting import COMMENT_SIGNS

_RULE = re.compile(r"[-=_+:| ]*[-=_]{3}[-=_+:| ]*|:-+:?|-+:")


class Survey:
    """Arrays with one entry a row, but for `used` and `numeric`, which have one a column."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        opening = grid.entries[grid.starts]
        self.signed = np.array([text.startswith(COMMENT_SIGNS) for text in grid.texts[opening]])
        self.signed &= grid.kinds[opening] == cells.TEXT
        # Where most rows begin with "#", those are colours or tags.
        voters = ~self.signed if np.sum(~self.signed) > 1 else np.ones(len(grid), bool)
        self.width = _commonest(grid.lengths[voters], np.minimum(grid.filled[voters], 3))
        self.block = grid.block(self.width)
        self.kinds = grid.kinds[self.block]
        is_number, is_text = self.kinds >= cells.NUMBER, self.kinds == cells.TEXT

        # Titles and footers lie outside the stretch of rows that have numbers.
        counted = np.flatnonzero(voters & is_number.any(axis=1))
        enough = len(counted) >= max(1, voters.sum() / 10)
        core = voters.copy()
        if enough:
            core[: counted[0]] = core[counted[-1] + 1 :] = False
        numbers, texts = is_number[core].sum(axis=0), is_text[core].sum(axis=0)
        self.numeric: Mask = (numbers >= np.maximum(texts, 1)) & enough
        present = (self.kinds[core] != cells.BLANK).sum(axis=0)
        self.used: Mask = present >= max(1, present.max() / 4)
        self.first = int(np.argmax(self.used))

        self.numbers: Ints = is_number[:, self.numeric].sum(axis=1)
        self.strays: Ints = is_text[:, self.numeric].sum(axis=1)  # text where numbers belong
        self.filled: Ints = (self.kinds[:, self.used] != cells.BLANK).sum(axis=1)
        self.full: Mask = self.filled == self.used.sum()
        self.after_gap: Mask = grid.blanks_above > np.median(grid.blanks_above)

    @cached_property
    def lone(self) -> Mask:
        """Rows with only their first cell filled, as titles and notes are."""
        alone = (self.grid.filled == 1) & (self.grid.extents <= self.first + 1)
        return alone & (self.used.sum() > 1)

    @cached_property
    def comments(self) -> Mask:
        """Rows that begin with a comment sign, unless they fit a table that begins with text."""
        fits = (self.grid.lengths == self.width) & (self.strays == 0) & ~self.lone
        if self.numeric.any():
            fits &= self.numbers > 0
        comments = self.signed.copy()
        for row in np.flatnonzero(self.signed & fits).tolist():
            sign = self.grid.texts[self.block[row, 0]].partition(" ")[0]
            comments[row] = sign in COMMENT_SIGNS or sign.startswith("```")
        return comments

    @cached_property
    def rules(self) -> Mask:
        """Rows of dashes, drawn under a header or around a table."""
        rules = np.zeros(len(self.grid), bool)
        opening = self.grid.texts[self.block[:, self.first]]
        for row in np.flatnonzero(self.numbers == 0).tolist():
            if opening[row][:1] in "-=_+:":
                words = [word for word in self.grid.words(row) if word]
                rules[row] = all(len(word) < 1000 and _RULE.fullmatch(word) for word in words)
        return rules

    @cached_property
    def like_data(self) -> Mask:
        fits = self.numbers > self.strays if self.numeric.any() else ~self.lone
        return fits & ~self.comments & ~self.rules

    def opening(self, row: int) -> str:
        """The row's first cell that is not blank."""
        return next(word for word in self.grid.words(row) if word)


def _commonest(values: Ints, weights: Ints) -> int:
    """The smallest wins a tie, so that one long row does not widen a tiny table."""
    return int(np.argmax(np.bincount(values, weights)))
