"""The error that no model can beat, where the truth is known."""

from playground.engine.experiment import Experiment


def irreducible_error(experiment: Experiment) -> float | None:
    """The noise's RMS, or the Bayes error. It is quick, and may be called for each frame."""
    recipe = experiment.data.recipe
    return recipe.noise_variance**0.5 if recipe and experiment.truth else None
