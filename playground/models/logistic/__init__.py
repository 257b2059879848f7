"""Logistic regression."""

from playground.models.logistic.display import LogisticDisplay
from playground.models.logistic.model import Logistic

MODELS = {Logistic: LogisticDisplay}
