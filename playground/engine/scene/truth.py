"""The truth behind the points, as marks."""

import numpy as np

from playground.core.marks import Curve, Mark, View
from playground.engine.experiment import Experiment


def truth_marks(experiment: Experiment, view: View) -> list[Mark]:
    if experiment.truth is None:
        return []
    x = np.linspace(0, 1, 400)
    return [Curve("truth", np.column_stack([x, experiment.truth(x)]))]
