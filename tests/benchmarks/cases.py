"""The models to time, their data, and their counterparts in scikit-learn."""

from dataclasses import dataclass, field, replace

from sklearn.cluster import KMeans
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import (
    KNeighborsClassifier,
    KNeighborsRegressor,
    NeighborhoodComponentsAnalysis,
)
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from playground.core.data.dataset import Role
from playground.core.data.recipe import Recipe
from playground.core.task import Task
from playground.engine.edits.generated import generate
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
        own = experiment_on(data, self.model, **self.settings).model

        def network(kind):
            return kind(
                hidden_layer_sizes=own.layers,
                activation=own.activation,
                alpha=own.lam,
                batch_size=len(data),
                learning_rate_init=own.rate,
                max_iter=own.epochs,
                n_iter_no_change=own.epochs,
                random_state=0,
            )

        makers = {
            "knn": lambda: KNeighborsClassifier(own.k),
            "svm": lambda: SVC(C=own.c, gamma=own.kernel.gamma),
            "naive-bayes": GaussianNB,
            "lda": LinearDiscriminantAnalysis,
            "qda": QuadraticDiscriminantAnalysis,
            "logistic": lambda: LogisticRegression(C=1 / own.lam),
            "kmeans": lambda: KMeans(own.k, n_init=own.restarts, random_state=0),
            "mixture": lambda: GaussianMixture(own.k, n_init=own.restarts, random_state=0),
            "tree": lambda: DecisionTreeClassifier(max_depth=own.depth),
            "forest": lambda: RandomForestClassifier(own.trees, max_depth=own.depth),
            "network": lambda: network(MLPClassifier),
            "tree-regression": lambda: DecisionTreeRegressor(max_depth=own.depth),
            "forest-regression": lambda: RandomForestRegressor(own.trees, max_depth=own.depth),
            "network-regression": lambda: network(MLPRegressor),
            "knn-regression": lambda: KNeighborsRegressor(own.k),
        }
        if (data.roles == Role.TRAIN).sum() <= 2000:  # these hold several N × N matrices
            makers["nca"] = lambda: make_pipeline(
                NeighborhoodComponentsAnalysis(), KNeighborsClassifier(own.k)
            )
            makers["gaussian-process"] = lambda: GaussianProcessRegressor(
                own.signal**2 * RBF((2 * own.kernel.gamma) ** -0.5),
                alpha=own.noise**2,
                optimizer=None,
            )
        return makers[self.model]() if self.model in makers else None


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
