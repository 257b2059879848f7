"""When a fit by hand applies, and which layers of the canvas it takes the place of."""

import numpy as np

from playground.core.data.dataset import Role
from playground.core.task import Task
from playground.engine.experiment import Experiment
from playground.engine.guess.state import Guess
from playground.models import LinearInWeights, display_of

_UNDER_A_BOUNDARY = frozenset({"regions", "posterior", "doubt", "mistake"})
# All that would show where a curve ought to go.
_ANSWERS = frozenset({"test", "fresh", "truth", "fit", "resample", "mean"})


def training_classes(experiment: Experiment) -> list[int]:
    data = experiment.data
    trains = data.usable(experiment.task) & (data.roles == Role.TRAIN)
    return [int(label) for label in np.unique(data.labels[trains])]


def takes_curve(experiment: Experiment) -> bool:
    return experiment.task is Task.REGRESSION and experiment.data.is_plane


def takes_boundary(experiment: Experiment) -> bool:
    return experiment.task is Task.CLASSIFICATION and experiment.data.is_plane


def weight_count(experiment: Experiment) -> int:
    """How many weights the user could set. 0 if the model has none that can be."""
    model = experiment.model
    if isinstance(model, LinearInWeights) and takes_curve(experiment):
        return model.weight_count
    return 0


def active_guess(experiment: Experiment) -> Guess | None:
    """The guess, while it suits the task, the model and the classes."""
    guess = experiment.guess
    if guess is None:
        return None
    if guess.kind == "weights":
        same_model = guess.model == experiment.model.name
        suits = same_model and len(guess.weights) == weight_count(experiment)
    elif guess.kind == "curve":
        suits = takes_curve(experiment)
    else:
        known = takes_boundary(experiment) and max(guess.sides) < len(experiment.data.classes)
        suits = known and set(training_classes(experiment)) <= set(guess.sides)
    return guess if suits else None


def is_secret(guess: Guess) -> bool:
    """Whether its test error, and all that could give that away, is still withheld."""
    return guess.kind == "curve" and not guess.revealed


def withheld_layers(experiment: Experiment) -> frozenset[str]:
    """They are left out for as long as the guess lasts. The user's own switches stay as set."""
    guess = active_guess(experiment)
    if guess is None:
        return frozenset()
    if guess.kind == "boundary":
        return _UNDER_A_BOUNDARY
    own = display_of(experiment.model).styles_for(experiment.model)
    return frozenset({"residual", *own, *(_ANSWERS if is_secret(guess) else ())})
