"""The learning algorithms. A new model is one file, and one entry in MODELS."""

from playground.core.errors import PlaygroundError
from playground.core.task import Task
from playground.core.text import listed, quoted
from playground.models.base import Explanation, Fit, Model, Problem, Projection, Run
from playground.models.bayes import LDA, QDA, NaiveBayes
from playground.models.kernel_ridge import KernelRidge
from playground.models.kmeans import KMeans
from playground.models.knn import KNN
from playground.models.logistic import Logistic
from playground.models.mkl import MKL
from playground.models.nca import NCA
from playground.models.pca import PCA
from playground.models.perceptron import Perceptron
from playground.models.polynomial import Polynomial
from playground.models.rbf import RBFRegression
from playground.models.scores import Classifier, Threshold
from playground.models.svm import SVM

__all__ = [
    "MODELS",
    "Classifier",
    "Explanation",
    "Fit",
    "Model",
    "Problem",
    "Projection",
    "Run",
    "Threshold",
    "model_named",
    "models_for",
]

# The first model of each task is its default.
MODELS: tuple[type[Model], ...] = (
    Polynomial,
    RBFRegression,
    KernelRidge,
    KNN,
    NCA,
    Perceptron,
    SVM,
    MKL,
    NaiveBayes,
    LDA,
    QDA,
    Logistic,
    KMeans,
    PCA,
)


def models_for(task: Task) -> list[type[Model]]:
    return [model for model in MODELS if model.task is task]


def model_named(name: str) -> type[Model]:
    for model in MODELS:
        if model.name == name:
            return model
    names = listed((model.name for model in MODELS), most=len(MODELS))
    raise PlaygroundError(f"There is no model {quoted(name)}. The models are {names}.")
