"""What an estimator shows of itself, and what it cannot."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from playground.core.arrays import Ints
from playground.core.marks import Curve, Detail, Dots, Mark, Note, View, segments
from playground.core.messages import tr, tr_later, trn
from playground.core.styles import DotStyle, LineStyle, MarkStyle
from playground.core.task import Task
from playground.core.text import listed
from playground.models.display import ModelDisplay
from playground.models.estimators.fits import (
    NOISE,
    ClusterFit,
    EstimatorFit,
    ProjectionFit,
    last_step,
)
from playground.models.estimators.model import EstimatorModel
from playground.models.posteriors import PosteriorDisplay

_MOST_PROJECTIONS = 2000


class EstimatorDisplay(ModelDisplay[EstimatorModel, EstimatorFit]):
    styles: ClassVar = {
        **PosteriorDisplay.styles,
        "noise": MarkStyle(
            tr_later("Noise"), dots=DotStyle("paper", 11, True, "circle", 1.6, "muted")
        ),
        "projection": MarkStyle(switch=tr_later("Projections"), line=LineStyle("muted", 1.0, 0.55)),
        "projected": MarkStyle(tr_later("Rebuilt point"), dots=DotStyle("accent", 5, width=0.5)),
    }

    @classmethod
    def styles_for(cls, model: EstimatorModel) -> Mapping[str, MarkStyle]:
        roles = {Task.CLUSTERING: ["noise"], Task.PROJECTION: ["projection", "projected"]}
        if model.task is Task.CLASSIFICATION and model.has_probabilities:
            roles[model.task] = ["posterior"]
        return {role: cls.styles[role] for role in roles.get(model.task, [])}

    def marks(self, view: View) -> list[Mark]:
        if not isinstance(fit := self.fit, ProjectionFit):
            return []
        rebuilt = fit.rebuilt(fit.coordinates[:_MOST_PROJECTIONS])
        links = segments(fit.inputs[:_MOST_PROJECTIONS], rebuilt)
        return [Curve("projection", links), Dots("projected", rebuilt)]

    def flagged(self) -> dict[str, Ints]:
        if isinstance(self.fit, ClusterFit):
            return {"noise": np.flatnonzero(self.fit.labels == NOISE)}
        return {}

    def summary(self) -> dict[str, Any]:
        fit = self.fit
        own: dict[str, Any] = {"estimator": self._call()}
        if isinstance(fit, ClusterFit):
            own["objective"] = fit.fitted(fit.inputs)[1].sum()
            own |= {"n_clusters": len(fit.clusters), "n_noise": np.sum(fit.labels == NOISE)}
        if isinstance(fit, ProjectionFit):
            own["explained_variance_ratio"] = fit.spectrum
        return own

    def details(self) -> list[Detail]:
        return [Note(text) for text in (self._call(), *self._remarks())]

    def _call(self) -> str:
        return " ".join(repr(self.model.estimator(self.problem.seed)).split())

    def _remarks(self) -> list[str]:
        fit, remarks = self.fit, []
        if chosen := getattr(last_step(fit.estimator), "best_params_", None):
            values = listed(f"{name} = {value}" for name, value in chosen.items())
            remarks.append(tr("Its search chose {values}.", values=values))
        if isinstance(fit, ClusterFit):
            found, noise = len(fit.clusters), int(np.sum(fit.labels == NOISE))
            remarks.append(
                trn("It finds {count:,} cluster.", "It finds {count:,} clusters.", found)
            )
            if noise:
                remarks.append(
                    trn(
                        "{count:,} point is noise. In J it counts from the nearest centre.",
                        "{count:,} points are noise. In J they count from the nearest centre.",
                        noise,
                    )
                )
            if not self.model.has_regions:
                remarks.append(
                    tr(
                        "It labels only its training points, so it has no regions. "
                        "Another point is labelled after the nearest of them."
                    )
                )
        if isinstance(fit, ProjectionFit):
            if fit.back is not None:
                remarks.append(
                    tr("It has no inverse, so points are rebuilt by the best linear map.")
                )
            if not hasattr(last_step(fit.estimator), "explained_variance_ratio_"):
                remarks.append(tr("Explained variance is what a linear map can rebuild."))
            if not hasattr(fit.estimator, "transform"):
                remarks.append(tr("A new point gets the nearest training point's coordinates."))
        return remarks
