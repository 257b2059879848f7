"""A fitted estimator as a fit, for each task."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core.arrays import Array, Floats, Ints, batches, grid_nodes, squared_distances
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.models.capabilities import Density, Projection, SoftClusters, Unsupervised
from playground.models.classifiers import Classifier
from playground.models.contract import Fit
from playground.models.estimators.calling import calling

NOISE = -1
_ROW_COST = 32  # as cells of a batch: an estimator's own tables are out of our sight


def last_step(estimator: Any) -> Any:
    return last_step(estimator.steps[-1][1]) if hasattr(estimator, "steps") else estimator


def dense(values: Any) -> Array:
    return np.asarray(values.toarray() if hasattr(values, "toarray") else values)


def nearest(inputs: Floats, among: Floats) -> Ints:
    from scipy.spatial import KDTree

    return np.asarray(KDTree(among).query(inputs)[1])


class WrongAnswer(PlaygroundError):
    """The function has returned, so no traceback leads to it."""

    def __init__(self, message: str, function: Any = None) -> None:
        super().__init__(message)
        self.function = function


@dataclass(frozen=True, eq=False, kw_only=True)
class EstimatorFit(Fit):
    estimator: Any

    def ask(self, method: str, inputs: Floats) -> Array:
        """The method's answer, with a row for each input. It gets copies, which it may change."""
        parts = []
        for rows in batches(len(inputs), max(_ROW_COST, inputs.shape[1])):
            with calling(self.estimator):
                parts.append(dense(getattr(self.estimator, method)(np.array(inputs[rows], float))))
            if method == "transform" and parts[-1].ndim == 1:  # SparsePCA drops an axis of 1
                parts[-1] = parts[-1].reshape(rows.stop - rows.start, -1)
            self._require(parts[-1].shape[:1] == (rows.stop - rows.start,), method, parts[-1])
        return np.concatenate(parts) if parts else np.empty(0)

    def _require(self, right: bool, method: str, answer: Array) -> None:
        if not right:
            raise WrongAnswer(
                tr(
                    "{estimator}.{method} must answer once for each point, and gave shape {shape}.",
                    estimator=type(self.estimator).__name__,
                    method=method,
                    shape=answer.shape,
                ),
                getattr(self.estimator, method, None),
            )

    def predict(self, inputs: Floats) -> Array:
        answer = self.ask("predict", inputs)
        self._require(answer.size == len(inputs), "predict", answer)
        return answer.ravel()

    def regions(self, xs: Floats, ys: Floats) -> Array:
        return self.predict(grid_nodes(xs, ys)).reshape(len(ys), len(xs))


@dataclass(frozen=True, eq=False, kw_only=True)
class LabelFit(EstimatorFit):
    classes: Ints

    def predict(self, inputs: Floats) -> Ints:
        labels = super().predict(inputs)
        if not np.isin(labels, self.classes).all():
            name = type(self.estimator).__name__
            raise PlaygroundError(tr("{name} predicts a class that no point has.", name=name))
        return labels.astype(np.int16)


@dataclass(frozen=True, eq=False, kw_only=True)
class ScoreFit(LabelFit, Classifier):
    """The estimator's own `predict` decides, since that need not follow its scores."""

    def scores(self, inputs: Floats) -> Floats:
        if not hasattr(self.estimator, "decision_function"):  # a setting has taken it away
            return (self.classes[:, None] == LabelFit.predict(self, inputs)).astype(float)
        f = self.ask("decision_function", inputs)
        return np.array([-f, f]) if f.ndim == 1 else f.T

    def predict(self, inputs: Floats) -> Ints:
        return (LabelFit if self.threshold is None else Classifier).predict(self, inputs)


@dataclass(frozen=True, eq=False, kw_only=True)
class ProbabilityFit(ScoreFit):
    probabilistic = True

    def scores(self, inputs: Floats) -> Floats:
        shares = self.ask("predict_proba", inputs)
        self._require(shares.shape[1:] == self.classes.shape, "predict_proba", shares)
        return shares.T.astype(float)


@dataclass(frozen=True, eq=False, kw_only=True)
class ClusterFit(EstimatorFit, Unsupervised):
    loss_name = loss_title = tr_later("J per point")

    inputs: Floats
    labels: Ints

    @property
    def clusters(self) -> Ints:
        return np.unique(self.labels[self.labels != NOISE])

    @property
    def centres(self) -> Floats:
        """Each cluster's mean, unless the estimator has centres of its own."""
        if len(own := getattr(self.estimator, "cluster_centers_", ())) and len(self.clusters):
            return np.asarray(own)[self.clusters]
        means = [self.inputs[self.labels == each].mean(axis=0) for each in self.clusters]
        return np.array(means or [self.inputs.mean(axis=0)])

    def predict(self, inputs: Floats) -> Ints:
        if hasattr(self.estimator, "predict"):
            return super().predict(inputs).astype(int)
        labels = self.labels[nearest(inputs, self.inputs)]
        # DBSCAN's own rule: what no core point reaches is noise.
        cores = getattr(self.estimator, "core_sample_indices_", ())
        if len(cores) and self.estimator.metric == "euclidean":
            core = cores[nearest(inputs, self.inputs[cores])]
            reached = np.linalg.norm(inputs - self.inputs[core], axis=1) <= self.estimator.eps
            labels = np.where(reached, np.where(labels == NOISE, self.labels[core], labels), NOISE)
        return labels

    def losses(self, inputs: Floats) -> Floats:
        return self._losses(inputs, self.predict(inputs))

    def fitted(self, inputs: Floats) -> tuple[Ints, Floats]:
        return self.labels, self._losses(inputs, self.labels)

    def _losses(self, inputs: Floats, labels: Ints) -> Floats:
        """Noise counts from the nearest centre, or J would fall by calling every point noise."""
        centres, clusters = self.centres, self.clusters
        own = np.searchsorted(clusters, labels)
        if (stray := ~np.isin(labels, clusters)).any():
            own[stray] = squared_distances(inputs[stray], centres).argmin(axis=1)
        return np.square(inputs - centres[own]).sum(axis=1)


@dataclass(frozen=True, eq=False, kw_only=True)
class MixtureFit(ClusterFit, Density, SoftClusters):
    loss_name, loss_title = Density.loss_name, Density.loss_title

    def responsibilities(self, inputs: Floats) -> Floats:
        return self.ask("predict_proba", inputs).T

    def _losses(self, inputs: Floats, labels: Ints) -> Floats:
        return -self.ask("score_samples", inputs)


@dataclass(frozen=True, eq=False, kw_only=True)
class ProjectionFit(EstimatorFit, Projection):
    inputs: Floats
    coordinates: Floats
    spectrum: Floats
    back: Floats | None  # without `inverse_transform`: the best linear map from (z, 1) to x

    def predict(self, inputs: Floats) -> Floats:
        if hasattr(self.estimator, "transform"):
            return self.ask("transform", inputs)
        return self.coordinates[nearest(inputs, self.inputs)]

    def rebuilt(self, z: Floats) -> Floats:
        if self.back is None:
            return self.ask("inverse_transform", z)
        return z @ self.back[:-1] + self.back[-1]

    def losses(self, inputs: Floats) -> Floats:
        return self._losses(inputs, self.predict(inputs))

    def fitted(self, inputs: Floats) -> tuple[Floats, Floats]:
        return self.coordinates, self._losses(inputs, self.coordinates)

    def _losses(self, inputs: Floats, z: Floats) -> Floats:
        """Rounding alone would read as a real error."""
        lost = np.square(inputs - self.rebuilt(z)).sum(axis=1)
        return np.where(lost < 1e-28 * np.square(self.inputs).sum(axis=1).max(), 0, lost)


def projection_fit(estimator: Any, x: Floats, z: Floats) -> ProjectionFit:
    back = None
    if not hasattr(estimator, "inverse_transform") or not getattr(
        last_step(estimator), "fit_inverse_transform", True
    ):
        back = np.linalg.lstsq(np.column_stack([z, np.ones(len(z))]), x, rcond=None)[0]
    spectrum = getattr(last_step(estimator), "explained_variance_ratio_", None)
    spectrum = _linear_shares(x, z) if spectrum is None else spectrum
    return ProjectionFit(estimator=estimator, inputs=x, coordinates=z, spectrum=spectrum, back=back)


def _linear_shares(x: Floats, z: Floats) -> Floats:
    """The share of x's variance that each coordinate explains, beyond those before it."""
    left, rest, shares = x - x.mean(axis=0), z - z.mean(axis=0), np.zeros(z.shape[1])
    total, sizes = np.square(left).sum() or 1.0, np.linalg.norm(rest, axis=0)
    for j in range(min(z.shape[1], len(z))):
        if (size := np.linalg.norm(rest[:, j])) > 1e-9 * sizes[j]:
            axis = rest[:, j] / size
            shares[j] = np.square(axis @ left).sum() / total
            rest -= np.outer(axis, axis @ rest)
    return shares
