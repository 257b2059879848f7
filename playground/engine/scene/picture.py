"""All that the canvas needs to show an experiment, from one fit."""

from dataclasses import dataclass

from playground.core.marks import Mark, View
from playground.engine.evaluate import Report, evaluate
from playground.engine.experiment import Experiment
from playground.engine.guess.marks import GuessPicture, guess_picture
from playground.engine.photos import compresses
from playground.engine.photos.compression import Compression, compress
from playground.engine.scene.canvas import backdrop
from playground.engine.scene.maps import Map, map_of


@dataclass(frozen=True, eq=False)
class Picture:
    report: Report
    marks: tuple[Mark, ...] = ()  # what lies behind the points
    view: View | None = None
    map: Map | None = None
    guess: GuessPicture | None = None
    compression: Compression | None = None

    def is_sharp(self, view: View) -> bool:
        own = self.view
        return own is None or (own.box == view.box and own.width >= view.width)


def picture_of(
    experiment: Experiment,
    view: View,
    earlier: Picture | None = None,
    hurried: bool = False,
    brief: bool = False,
) -> Picture:
    report = evaluate(experiment, earlier.report if earlier else None, hurried, brief)
    if compresses(experiment):
        known = earlier.compression if earlier else None
        if known is None or known.trained is not report.trained:
            known = compress(report.trained) if report.trained else None
        return Picture(report, compression=known)
    if report.trained is not None:
        _ = report.trained.soft_colours  # here, so that drawing the points runs no model
    if not experiment.data.is_plane:
        return Picture(report, map=map_of(experiment, earlier.map if earlier else None))
    guess = guess_picture(report, view)
    if earlier and earlier.view and earlier.is_sharp(view):
        same_layers = earlier.report.experiment.display.hidden == experiment.display.hidden
        if report.trained and report.trained is earlier.report.trained and same_layers:
            return Picture(report, earlier.marks, earlier.view, guess=guess)
    return Picture(report, backdrop(report, view), view, guess=guess)
