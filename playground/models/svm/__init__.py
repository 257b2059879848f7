"""The support vector machine."""

from playground.models.display import FitsOwnDisplay
from playground.models.svm.model import SVM

MODELS = {SVM: FitsOwnDisplay}
