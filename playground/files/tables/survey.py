"""What each row of a grid looks like, before it is known which rows are data."""

import re

import numpy as np

from playground.core.arrays import Array, Ints, Mask
from playground.core.caching import cached_property
from playground.files.tables import cells
from playground.files.tables.grid import Grid
from playground.files.tables.limits import check_size
from playground.files.tables.splitting import COMMENT_SIGNS

_RULE = re.compile(r"[-=_+:| ]*[-=_]{3}[-=_+:| ]*|:-+:?|-+:")


class Survey:
    """Arrays with one entry a row, but for `used` and `numeric`, which have one a column."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        worded = np.flatnonzero(grid.kinds[grid.starts] == cells.TEXT)
        self.signed = np.zeros(len(grid), bool)
        self.signed[worded] = [text.startswith(COMMENT_SIGNS) for text in self.texts(worded, 0)]
        # Where most rows begin with "#", those are colours or tags.
        voters = ~self.signed if np.sum(~self.signed) > 1 else np.ones(len(grid), bool)
        # The smallest wins a tie, so that one long row does not widen a tiny table.
        votes = np.bincount(grid.lengths[voters], np.minimum(grid.filled[voters], 3))
        self.width = int(np.argmax(votes))
        check_size(grid.name, cells=len(grid) * self.width)
        self.kinds = np.array([grid.kinds[grid.at(slice(None), p)] for p in range(self.width)]).T
        is_number, is_text = self.kinds >= cells.NUMBER, self.kinds == cells.TEXT

        # Titles and footers lie outside the stretch of rows that have numbers.
        counted = np.flatnonzero(voters & is_number.any(axis=1))
        enough = len(counted) >= max(1, voters.sum() / 10)
        core = voters.copy()
        if enough:
            core[: counted[0]] = core[counted[-1] + 1 :] = False
        numbers, texts = (
            np.sum(mask, axis=0, where=core[:, None]) for mask in (is_number, is_text)
        )
        self.numeric: Mask = (numbers >= np.maximum(texts, 1)) & enough
        present = np.sum(self.kinds != cells.BLANK, axis=0, where=core[:, None])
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
            sign = self.opening(row).partition(" ")[0]
            comments[row] = sign in COMMENT_SIGNS or sign.startswith("```")
        return comments

    @cached_property
    def rules(self) -> Mask:
        """Rows of dashes, drawn under a header or around a table."""
        rules = np.zeros(len(self.grid), bool)
        rows = np.flatnonzero(self.numbers == 0)
        for row, opening in zip(rows.tolist(), self.texts(rows, self.first), strict=True):
            if opening[:1] in "-=_+:":
                words = [word for word in self.grid.words(row) if word]
                rules[row] = all(len(word) < 1000 and _RULE.fullmatch(word) for word in words)
        return rules

    @cached_property
    def like_data(self) -> Mask:
        fits = self.numbers > self.strays if self.numeric.any() else ~self.lone
        return fits & ~self.comments & ~self.rules

    def texts(self, rows: Ints | int, places: Ints | int) -> Array:
        return self.grid.texts(self.grid.at(rows, places))

    def opening(self, row: int) -> str:
        """The row's first cell that is not blank."""
        return next(word for word in self.grid.words(row) if word)
