"""The error that no model can beat, where the truth is known."""

from playground.engine.experiment import Experiment


def irreducible_error(experiment: Experiment) -> float | None:
    """The noise's RMS, or the Bayes error. It is quick, and may be called for each frame."""
    if (recipe := experiment.truth) is None:
        return None
    if recipe.is_curve:
        return float(recipe.noise_variance**0.5)
    return recipe.density.bayes_error(recipe.label_noise)
