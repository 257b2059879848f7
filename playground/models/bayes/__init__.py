"""Naive Bayes, LDA and QDA."""

from playground.models.bayes.model import LDA, QDA, NaiveBayes
from playground.models.display import FitsOwnDisplay

MODELS = {NaiveBayes: FitsOwnDisplay, LDA: FitsOwnDisplay, QDA: FitsOwnDisplay}
