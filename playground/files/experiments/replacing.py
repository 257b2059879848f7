"""Saves under a name that was typed, with no dialog to ask before a file is replaced."""

import os
from pathlib import Path

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.engine.experiment import Experiment
from playground.files.experiments.saving import is_experiment, save_experiment


def save_without_harm(experiment: Experiment, path: Path) -> None:
    """A mistyped name must not overwrite the user's data."""
    if os.path.isfile(path) and not is_experiment(path):
        raise PlaygroundError(
            tr("{path} exists and is not an experiment. Choose another name.", path=path)
        )
    save_experiment(experiment, path)
