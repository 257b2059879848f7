"""Taking times, and printing them."""

import time
from dataclasses import dataclass, field

import numpy as np


def timed(work):
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def in_turn(ours, theirs, seconds=1.5, most=25):
    """The times of both, taken alternately so that a busy moment hits both alike."""
    deadline, times = time.monotonic() + seconds, ([], [])
    while not times[0] or (len(times[0]) < most and time.monotonic() < deadline):
        times[0].append(timed(ours))
        times[1].append(timed(theirs))
    while len(times[0]) < 5 and sum(times[0]) < 1000 * seconds:  # the peer used up the time
        times[0].append(timed(ours))
    return times


@dataclass
class Result:
    work: str
    points: int
    ours: list[float] = field(default_factory=list)  # milliseconds
    peer: str = ""
    theirs: list[float] = field(default_factory=list)
    faster: float | None = None  # the target: at least so many times faster, by medians
    slower: float | None = None  # or at most so many times slower, at `percentile`
    percentile: int = 50
    note: str = ""

    def plain(self):
        def at(times, percentile):
            return round(float(np.percentile(times, percentile)), 3) if times else None

        found = {"work": self.work, "points": self.points, "peer": self.peer}
        for name, times in (("ours", self.ours), ("peer", self.theirs)):
            found |= {f"{name}_median_ms": at(times, 50), f"{name}_p95_ms": at(times, 95)}
        ratio = met = None
        if self.theirs:
            ratio = at(self.ours, self.percentile) / at(self.theirs, self.percentile)
            if self.faster or self.slower:
                met = ratio <= (self.slower or 1 / self.faster)
        target = (
            f"≥ {self.faster}× faster"
            if self.faster
            else f"≤ {self.slower}×"
            if self.slower
            else ""
        )
        return found | {
            "ours_over_peer": ratio,
            "percentile": self.percentile,
            "target": target,
            "met": met,
            "note": self.note,
        }


def print_table(results):
    rows = [
        ["work", "points", "median ms", "p95", "peer", "median ms", "p95", "ratio", "target", ""]
    ]
    for result in results:
        found = result.plain()
        times = [
            f"{ms:.1f}" if (ms := found[f"{who}_{what}_ms"]) is not None else ""
            for who in ("ours", "peer")
            for what in ("median", "p95")
        ]
        ratio = found["ours_over_peer"]
        shown = (
            ""
            if ratio is None
            else f"{ratio:.2f}× as long"
            if result.percentile == 95 or result.slower
            else f"{1 / ratio:.1f}× faster"
        )
        verdict = {True: "met", False: "MISSED", None: ""}[found["met"]]
        rows.append(
            [
                result.work,
                f"{result.points:,}",
                *times[:2],
                result.peer,
                *times[2:],
                shown,
                found["target"],
                f"{verdict} {result.note}",
            ]
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print(
            "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        )
