"""scikit-learn's estimators as models. Nothing here imports it until one is asked for."""

from playground.models.estimators.adapting import is_estimator, model_of_estimator
from playground.models.estimators.catalogue import estimator_named, estimators_for, installed
from playground.models.estimators.model import PREFIX, EstimatorModel

__all__ = [
    "PREFIX",
    "EstimatorModel",
    "estimator_named",
    "estimators_for",
    "installed",
    "is_estimator",
    "model_of_estimator",
]
