"""The models to time, their data, and their counterparts in scikit-learn."""

from dataclasses import dataclass, field, replace

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA, KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression, LogisticRegression, Perceptron
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import (
    KNeighborsClassifier,
    KNeighborsRegressor,
    NeighborhoodComponentsAnalysis,
)
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from playground.core.data.dataset import Role
from playground.core.data.recipe import Recipe
from playground.core.task import Task
from playground.engine.edits.generated import generate
from playground.kernels import Linear
from playground.models import all_models, model_named
from tests.support import experiment_on

TARGETED_SIZES = 200, 2000


@dataclass(frozen=True)
class Case:
    model: str
    settings: dict = field(default_factory=dict)

    def __str__(self):
        return " ".join([self.model, *(f"{key}={value}" for key, value in self.settings.items())])

    def experiment(self, size):
        """`size` training points, and the 1,000 fresh test points that their truth gives."""
        name = "sine" if model_named(self.model).task is Task.REGRESSION else "moons"
        return experiment_on(
            generate(replace(Recipe.usual(name), size=size)), self.model, **self.settings
        )

    def peer(self, data):
        """scikit-learn's model with the settings that ours takes on these points, or None."""
        large = (data.roles == Role.TRAIN).sum() > 2000
        if large and self.model in ("nca", "gaussian-process"):  # several N × N matrices
            return None
        if self.model in ("polynomial", "rbf", "kernel-ridge"):  # the part `fits` has these
            return None
        return peer_of(experiment_on(data, self.model, **self.settings).model, len(data))


def peer_of(own, rows):
    """scikit-learn's estimator with the settings of our model, or None."""

    def network(kind):
        return kind(
            hidden_layer_sizes=own.layers,
            activation=own.activation,
            alpha=own.lam,
            batch_size=rows,
            learning_rate_init=own.rate,
            max_iter=own.epochs,
            n_iter_no_change=own.epochs,
            random_state=0,
        )

    def forest(kind):
        return kind(own.trees, max_depth=own.depth, min_samples_leaf=own.min_leaf)

    def bumps(x):
        return np.exp(-0.5 * ((x - np.linspace(x.min(), x.max(), own.count)) / own.width) ** 2)

    linear = own.used_kernel == Linear()

    def kernel():
        return {"kernel": "linear"} if linear else {"kernel": "rbf", "gamma": own.kernel.gamma}

    makers = {
        "polynomial": lambda: make_pipeline(PolynomialFeatures(own.degree), LinearRegression()),
        "rbf": lambda: make_pipeline(FunctionTransformer(bumps), LinearRegression()),
        "kernel-ridge": lambda: KernelRidge(own.lam, **kernel()),
        "gaussian-process": lambda: GaussianProcessRegressor(
            own.signal**2 * RBF((2 * own.kernel.gamma) ** -0.5), alpha=own.noise**2, optimizer=None
        ),
        "knn": lambda: KNeighborsClassifier(own.k, metric=own.metric),
        "nca": lambda: make_pipeline(NeighborhoodComponentsAnalysis(), KNeighborsClassifier(own.k)),
        "perceptron": lambda: Perceptron(max_iter=own.epochs, tol=None) if linear else None,
        "svm": lambda: SVC(C=own.c, **kernel()),
        "naive-bayes": GaussianNB,
        "lda": LinearDiscriminantAnalysis,
        "qda": lambda: QuadraticDiscriminantAnalysis(reg_param=own.shrinkage),
        "logistic": lambda: LogisticRegression(C=1 / own.lam),
        "kmeans": lambda: KMeans(own.k, n_init=own.restarts, random_state=0),
        "mixture": lambda: GaussianMixture(own.k, n_init=own.restarts, random_state=0),
        "pca": lambda: PCA(own.components) if linear else KernelPCA(own.components, **kernel()),
        "tree": lambda: DecisionTreeClassifier(max_depth=own.depth),
        "forest": lambda: forest(RandomForestClassifier),
        "network": lambda: network(MLPClassifier),
        "tree-regression": lambda: DecisionTreeRegressor(max_depth=own.depth),
        "forest-regression": lambda: forest(RandomForestRegressor),
        "network-regression": lambda: network(MLPRegressor),
        "knn-regression": lambda: KNeighborsRegressor(own.k),
    }
    return makers[own.name]() if own.name in makers else None


def cases(options):
    found = []
    for kind in all_models():
        if kind.name in options.models or not options.models:
            found += (
                [Case("knn", {"k": k}) for k in (1, 15)]
                if kind.name == "knn"
                else [Case(kind.name)]
            )
    return found
