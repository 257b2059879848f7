"""What a fit by hand predicts, and its errors: on the same rows, and by the same sums."""

from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.messages import tr
from playground.engine.evaluate import Report, Score
from playground.engine.guess.rules import active_guess, is_secret
from playground.engine.guess.state import Guess
from playground.engine.headlines import Headline, headlines
from playground.engine.training import FitAtStep, error_of, losses
from playground.models import LinearFit


def basis_at(trained: FitAtStep, x: Floats) -> Floats:
    """Φ, for x in the data's units."""
    assert isinstance(trained.fit, LinearFit)
    return trained.fit.basis(trained.scaler.apply_to_axis(x, 0))


def side_classes(guess: Guess, x: Floats, y: Floats) -> Ints:
    """The class that a boundary gives to each place. One exactly on it counts as to the left."""
    (x0, y0), (x1, y1) = guess.points
    return np.where((x1 - x0) * (y - y0) >= (y1 - y0) * (x - x0), *guess.sides)


def predict(guess: Guess, report: Report, inputs: Floats) -> Array:
    """A freehand curve is straight between its knots, and level beyond its ends."""
    if guess.kind == "boundary":
        return side_classes(guess, inputs[:, 0], inputs[:, 1])
    if guess.kind == "curve":
        return np.interp(inputs[:, 0], *np.transpose(guess.points))
    return basis_at(report.require(), inputs[:, 0]) @ np.array(guess.weights)


@dataclass(frozen=True, eq=False)
class Judged:
    guess: Guess
    report: Report  # the model's
    scores: dict[str, Score]  # the user's, like the report's. Empty while there is no fit to judge

    def headlines(self) -> dict[str, Headline]:
        found = headlines(replace(self.report, scores=self.scores))
        if is_secret(self.guess) and "test" in self.scores:
            found["test"] = Headline(found["test"].title, "?", tr("hidden"))
        return found


@np.errstate(all="ignore")
def judge(report: Report) -> Judged | None:
    experiment = report.experiment
    if (guess := active_guess(experiment)) is None:
        return None
    data, task = experiment.data, experiment.task
    predicts = report.trained is not None if guess.kind == "weights" else bool(guess.points)
    scores = {}
    for name, rows in vars(report.split).items():
        if predicts and len(rows):
            predictions = predict(guess, report, data.inputs(task)[rows])
            each = losses(task, predictions, data.targets(task)[rows])
            scores[name] = Score(rows, predictions, each, error_of(task, each))
    return Judged(guess, report, scores)
