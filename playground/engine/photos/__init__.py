"""Clustering as compression: a picture redrawn with the colours of a fit."""

from playground.engine.experiment import Experiment
from playground.models.codebooks import Codebook


def compresses(experiment: Experiment) -> bool:
    """Whether the stage shows a redrawn picture, in place of the canvas."""
    data = experiment.data
    return data.photo is not None and data.used == (0, 1, 2) and experiment.model.offers(Codebook)
