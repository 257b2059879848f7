"""Gives freed memory back to the system. Linux's allocator would keep hundreds of megabytes."""

import ctypes
import sys
import threading
import time
from collections.abc import Callable
from functools import cache

_ARENA_MAX = -8  # its number in malloc.h
_INTERVAL = 0.5
_BUSY, _WORTH_TRIMMING = 0.02, 0.2  # seconds of work: in one interval, and since the last trim


@cache
def keep_memory_low() -> None:
    """Call it before the workers start."""
    libc = ctypes.CDLL(None) if sys.platform == "linux" else None
    if libc is not None and hasattr(libc, "malloc_trim"):  # glibc has it, and musl needs none
        libc.mallopt(_ARENA_MAX, 1)  # so that each thread can use what another has freed
        threading.Thread(target=_trim_at_rest, args=[libc.malloc_trim], daemon=True).start()


def _trim_at_rest(trim: Callable[[int], int]) -> None:
    """Not during work, which would only have to ask for the pages again."""
    trimmed = now = time.process_time()
    while True:
        time.sleep(_INTERVAL)
        before, now = now, time.process_time()
        if now - before < _BUSY and now - trimmed > _WORTH_TRIMMING:
            trim(0)
            trimmed = time.process_time()
