"""What the canvas shows under the mouse: the reasons for a prediction, and a kernel's reach."""

import numpy as np

from playground.core.arrays import Floats
from playground.core.marks import (
    Box,
    Curve,
    Dots,
    Field,
    Mark,
    View,
    segments,
)
from playground.core.task import Task
from playground.engine.evaluate import Report
from playground.engine.scene.canvas import as_model_sees, in_data_units, positions
from playground.engine.scene.snapping import snapped
from playground.engine.scene.verdict import Verdict, verdict_of


@np.errstate(all="ignore")
def explain(
    report: Report, xy: Floats, box: Box | None = None
) -> tuple[Verdict | None, list[Mark]]:
    """What the fit predicts at a place on the canvas, and marks that show why."""
    experiment, trained = report.experiment, report.trained
    if trained is None or not experiment.data.is_plane:
        return None, []
    query = xy
    if experiment.task is Task.REGRESSION:  # at the very date or level that the card names
        query = snapped(experiment.data, xy[None], box)[0, :1]
    explanation = trained.display.explain(trained.scaler.apply(query))
    marks: list[Mark] = []
    if experiment.task is Task.REGRESSION:
        xy = np.array([query[0], trained.predict(query[None])[0]])
        marks.append(Dots("probe", xy[None]))
    if explanation is not None:
        points = positions(experiment)[trained.learned.rows[explanation.rows]]
        own = in_data_units(trained.scaler, explanation.marks)
        marks = [*own, *links(xy, points, explanation.pulls), *marks]
    return verdict_of(trained, query[None], explanation), marks


def links(start: Floats, ends: Floats, pulls: Floats | None = None) -> list[Mark]:
    """Lines to the rows that decide a prediction. Dashed ones pull the other way."""
    if pulls is None:
        return [Curve("link", segments(start, ends)), Dots("chosen", ends)]
    strengths = np.abs(pulls) / (np.abs(pulls).max(initial=0) or 1)
    lines = [
        Curve("link" if pull > 0 else "push", np.array([start, end]), weight=0.6 + 3 * strength)
        for end, pull, strength in zip(ends, pulls, strengths, strict=True)
    ]
    return [*lines, Dots("chosen", ends)]


@np.errstate(all="ignore")
def similarity(report: Report, point: Floats, view: View) -> Field | None:
    """k(point, ·) over the view, from its lowest value there to its highest."""
    trained = report.trained
    if trained is None or (kernel := trained.display.kernel()) is None:
        return None
    grid = as_model_sees(trained, view.at_most(20_000))
    if report.experiment.task is Task.REGRESSION:
        values = kernel.gram(trained.scaler.apply(point[None, :1]), grid.xs[:, None])
        values = np.repeat(values, 2, axis=0)
    else:
        centre = trained.scaler.apply(point[None])
        (values,) = kernel.expand_on_grid(grid.xs, grid.ys, centre, np.ones((1, 1)))
    return Field("similarity", (values - values.min()) / (np.ptp(values) or 1), view.box)
