"""For loops that make and drop the same arrays of about a megabyte, many times."""

from functools import cache

import numpy as np

_LARGE_BLOCK = 16_000_000  # bytes


@cache
def reuse_freed_pages() -> None:
    """Once glibc has freed a large block, it keeps the memory of smaller ones for reuse.

    Otherwise a third of the time goes on asking the system for the same pages at each turn.
    """
    np.empty(_LARGE_BLOCK, np.uint8)
