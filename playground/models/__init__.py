"""The learning algorithms, a package for each family. Start reading at any algorithm.py."""

from playground.models import (
    bayes,
    kernel_ridge,
    kmeans,
    knn,
    logistic,
    mkl,
    nca,
    pca,
    perceptron,
    polynomial,
    ranker,
    rbf,
    svm,
)
from playground.models.capabilities import (
    HandleFit,
    Handles,
    Iterative,
    KernelMixture,
    LinearFit,
    LinearInWeights,
    Projection,
    Randomised,
    Run,
    SharedSweep,
    Unsupervised,
    WarmStart,
    Weighted,
)
from playground.models.classifiers import Classifier, Threshold
from playground.models.contract import Fit, Model, Problem
from playground.models.diagram import Diagram, Highlight
from playground.models.display import Explanation, ModelDisplay
from playground.models.registry import (
    algorithm_source,
    all_models,
    display_of,
    model_named,
    model_names,
    models_for,
    register,
    unregister,
)

__all__ = [
    "Classifier",
    "Diagram",
    "Explanation",
    "Fit",
    "HandleFit",
    "Handles",
    "Highlight",
    "Iterative",
    "KernelMixture",
    "LinearFit",
    "LinearInWeights",
    "Model",
    "ModelDisplay",
    "Problem",
    "Projection",
    "Randomised",
    "Run",
    "SharedSweep",
    "Threshold",
    "Unsupervised",
    "WarmStart",
    "Weighted",
    "algorithm_source",
    "all_models",
    "display_of",
    "model_named",
    "model_names",
    "models_for",
    "register",
    "unregister",
]

# In the order that they are offered.
for _family in (
    polynomial,
    rbf,
    kernel_ridge,
    knn,
    nca,
    perceptron,
    svm,
    mkl,
    bayes,
    logistic,
    kmeans,
    pca,
    ranker,
):
    for _kind, _display in _family.MODELS.items():
        register(_kind, _display)
