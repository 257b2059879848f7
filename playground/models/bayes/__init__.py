"""Naive Bayes, LDA and QDA."""

from playground.models.bayes.display import BayesDisplay
from playground.models.bayes.model import LDA, QDA, NaiveBayes

MODELS = {NaiveBayes: BayesDisplay, LDA: BayesDisplay, QDA: BayesDisplay}
