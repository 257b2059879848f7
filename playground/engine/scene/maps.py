"""A 2D map of inputs that do not lie in a plane: their first two principal components."""

from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Array, Floats, Ints, stable_order
from playground.core.data.dataset import Role
from playground.core.data.scaler import Scaler
from playground.core.errors import PlaygroundError
from playground.core.task import Task
from playground.engine.experiment import Experiment
from playground.engine.training import blocks, problem_of
from playground.engine.validation.sampling import SAMPLE, is_large
from playground.kernels import Kernel, Linear
from playground.models import Fit, Problem, model_named

_MOST_OBJECTS, _MOST_VECTORS = 600, 20_000


def principal_axes(problem: Problem, kernel: Kernel, count: int, most: int) -> Fit:
    """Kernel PCA of up to `most` of the problem's rows."""
    chosen = np.sort(stable_order(problem.ids, 0)[:most])
    inputs, targets, ids = (a[chosen] for a in (problem.inputs, problem.targets, problem.ids))
    sample = replace(problem, inputs=inputs, targets=targets, ids=ids)
    model = model_named("pca")().updated({"components": count, "kernel": kernel})
    model.check(sample)
    return model.learn(sample)


def widened_to(coordinates: Floats, count: int) -> Floats:
    """With zeros for the components that the data do not have."""
    return np.pad(coordinates[:, :count], ((0, 0), (0, max(0, count - coordinates.shape[1]))))


def shows_useful_inputs(experiment: Experiment) -> bool:
    """Generated classes keep their own plane, since PCA would mix the noise inputs into it."""
    recipe = experiment.data.recipe
    return experiment.task is Task.CLASSIFICATION and recipe is not None and recipe.extra > 0


@dataclass(frozen=True, eq=False)
class Map:
    """It is only for looking at: fits and errors use the full inputs."""

    experiment: Experiment
    fit: Fit | None
    scaler: Scaler
    xy: Floats  # for each row of the experiment's data; NaN where it has no place

    def place(self, inputs: Array) -> Floats:
        if shows_useful_inputs(self.experiment):
            return np.asarray(inputs[:, :2], float)
        if self.fit is None:
            return np.zeros((len(inputs), 2))
        return widened_to(self.fit.predict(self.scaler.apply(inputs)), 2)

    def of_ids(self, ids: Ints) -> Floats:
        """For rows that may be newer than the map."""
        return places_by_id(self.experiment.data.ids, self.xy, ids)


def places_by_id(known: Ints, xy: Floats, ids: Ints) -> Floats:
    """`xy` has a row for each known id. An id that is not among them gets NaN."""
    if ids is known:
        return xy
    rows = known.searchsorted(ids)
    found = rows < len(known)
    found[found] = known[rows[found]] == ids[found]
    places = np.full((len(ids), 2), np.nan)
    places[found] = xy[rows[found]]
    return places


def measuring_kernel(experiment: Experiment) -> Kernel:
    """What says how far apart two inputs are, on a map and in its gallery."""
    own = experiment.model.used_kernel
    return own if own is not None and experiment.data.objects is not None else Linear()


def _still_holds(earlier: Experiment, now: Experiment) -> bool:
    def basis(of: Experiment) -> tuple[object, ...]:
        data = of.data
        inputs = data.used, of.task is Task.REGRESSION, shows_useful_inputs(of)
        return id(data.values), id(data.objects), inputs, measuring_kernel(of), of.scales_inputs

    return basis(earlier) == basis(now) and np.array_equal(_rows(earlier), _rows(now))


def _rows(experiment: Experiment) -> Ints:
    data = experiment.data
    return np.flatnonzero(data.usable(experiment.task) & (data.roles == Role.TRAIN))


@np.errstate(all="ignore")
def map_of(experiment: Experiment, earlier: Map | None = None) -> Map | None:
    """None for a plane. Its axes come from the training rows alone."""
    data = experiment.data
    if data.is_plane:
        return None
    if earlier is not None and _still_holds(earlier.experiment, experiment):
        return earlier
    xy = np.full((len(data), 2), np.nan)
    try:
        problem = problem_of(experiment, _rows(experiment))
        most = _MOST_VECTORS if data.objects is None else _MOST_OBJECTS
        most = SAMPLE if is_large(data) else most
        kernel = measuring_kernel(experiment)
        fit = None if shows_useful_inputs(experiment) else principal_axes(problem, kernel, 2, most)
        found = Map(experiment, fit, problem.scaler, xy)
    except PlaygroundError:  # the report says what is wrong
        found = Map(experiment, None, Scaler(), xy)
    usable = np.flatnonzero(data.usable(experiment.task))
    for rows in blocks(data, usable) if len(usable) else ():
        xy[rows] = found.place(data.inputs(experiment.task)[rows])
    return found
