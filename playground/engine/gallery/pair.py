"""The two rows, x and z, that the chart of distance is about."""

import numpy as np

from playground.core.arrays import Ints, stable_order
from playground.engine import edits
from playground.engine.experiment import Experiment
from playground.engine.training import Split

PAIR_CHART = "distance"


def picks_pair(experiment: Experiment) -> bool:
    return experiment.display.chart == PAIR_CHART and experiment.model.used_kernel is not None


def pair_ids(experiment: Experiment) -> Ints:
    """Those that are selected. Training rows make up the two, if there are any."""
    data = experiment.data
    usable, train = data.ids[data.usable(experiment.task)], data.ids[Split.of(experiment).train]
    picked = [id_ for id_ in experiment.display.selected if id_ in usable]
    spare = train[stable_order(train, 0)[:2]].tolist()
    return np.array(list(dict.fromkeys([*picked, *spare]))[:2], int)


def pick_for_pair(experiment: Experiment, id_: int) -> Experiment:
    """The last two to be clicked are x and z."""
    others = [other for other in pair_ids(experiment).tolist() if other != id_]
    return edits.select(experiment, *others[-1:], id_)
