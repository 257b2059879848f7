"""The real event loop, with a timer that notes how long the window goes without a turn of it."""

import time

from PySide6.QtCore import QEventLoop, Qt, QTimer

_BEAT_MS = 2


def pause(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def settle(window, seconds):
    """Until all on show is up to date, or the time is up. It says which."""
    deadline, calm = time.monotonic() + seconds, 0
    while calm < 3 and time.monotonic() < deadline:
        pause(20)
        calm = calm + 1 if window.idle else 0
    return calm == 3


class Heartbeat:
    def __init__(self):
        self._timer = QTimer(interval=_BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.beat)
        self._timer.start()
        self.restart()

    @staticmethod
    def _now():
        return time.perf_counter(), time.thread_time()

    def restart(self):
        # In milliseconds: the longest gap, and the most that the GUI thread itself worked in one.
        self.longest = 0.0, 0.0
        self._last = self._now()

    def beat(self):
        before, self._last = self._last, self._now()
        gaps = (1000 * (now - then) for now, then in zip(self._last, before, strict=True))
        self.longest = tuple(map(max, self.longest, gaps))
