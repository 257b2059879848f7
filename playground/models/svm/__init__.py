"""The support vector machine."""

from playground.models.svm.display import SVMDisplay
from playground.models.svm.model import SVM

MODELS = {SVM: SVMDisplay}
