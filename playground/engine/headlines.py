"""A report's errors in words."""

from dataclasses import dataclass

from playground.core.task import Task
from playground.core.text import counted, number, percent
from playground.engine.evaluate import Report, Score

NO_FIGURE = "–"
_TITLES = {"train": "Train", "test": "Test"}


@dataclass(frozen=True)
class Headline:
    title: str
    value: str
    footnote: str


def error_text(task: Task, error: float) -> str:
    if task is Task.CLASSIFICATION:
        return percent(error)
    return f"{error:.3f}" if 0.1 <= error < 1 else number(error, 4 if 1 <= error < 1e7 else 3)


def headlines(report: Report | None) -> dict[str, Headline]:
    found = {}
    for role, title in _TITLES.items():
        if report is not None and role in report.scores:
            found[role] = _headline(title, report, report.scores[role])
        else:
            why = f"no {role} points" if report and report.trained else ""
            found[role] = Headline(f"{title} error", NO_FIGURE, why)
    return found


def _headline(title: str, report: Report, score: Score) -> Headline:
    task, count = report.experiment.task, len(score.rows)
    if not task.supervised:
        each = f"{number(score.error, 3)} × {counted(count, 'point')}"
        return Headline(f"{title} J", number(float(score.losses.sum()), 6), each)
    if task is Task.CLASSIFICATION:
        wrong = f"{int(score.losses.sum()):,} of {count:,} wrong"
        return Headline(f"{title} error", percent(score.error), wrong)
    # A curve through every point leaves only rounding, which would read as a real error.
    size = abs(report.experiment.data.targets(task)[score.rows]).max()
    error = 0.0 if score.error < 1e-14 * size else score.error
    return Headline(f"{title} error", error_text(task, error), f"RMS, {counted(count, 'point')}")
