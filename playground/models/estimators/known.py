"""What scikit-learn's usual parameter names mean. Its constraints only say what is allowed."""

from typing import NamedTuple

from playground.core.messages import tr_later


class Usual(NamedTuple):
    low: float
    high: float
    log: bool = False
    flexibility: int = 0
    help: str = ""
    units: int = 0


_CLUSTERS = tr_later("How many clusters there are.")
_RADIUS = tr_later("How far a neighbourhood reaches.")
_PENALTY = tr_later("The strength of the penalty.")
_STEP = tr_later("The size of each step of learning.")

# Those that matter most come first.
USUAL = {
    "n_clusters": Usual(1, 12, False, 1, _CLUSTERS),
    "n_components": Usual(1, 12, False, 1, tr_later("How many components there are.")),
    "hidden_layer_sizes": Usual(1, 200, True, 1, tr_later("The units in each hidden layer.")),
    "gamma": Usual(1e-2, 1e3, True, 1, tr_later("Larger makes the kernel narrower."), -2),
    "degree": Usual(1, 12, False, 1, tr_later("The polynomial's highest power.")),
    "n_knots": Usual(2, 30, False, 1, tr_later("How many knots the spline has.")),
    "n_neighbors": Usual(1, 50, False, -1, tr_later("How many neighbours count.")),
    "max_depth": Usual(1, 20, False, 1, tr_later("The most splits on the way to a leaf.")),
    "C": Usual(1e-3, 1e4, True, 1, tr_later("Larger fits the training points more closely.")),
    "nu": Usual(0.01, 0.95, False, -1, tr_later("The least share of support vectors.")),
    "eps": Usual(0.01, 2, True, -1, _RADIUS, 1),
    "radius": Usual(0.02, 5, True, -1, _RADIUS, 1),
    "bandwidth": Usual(0.05, 3, True, -1, _RADIUS, 1),
    "length_scale": Usual(0.01, 10, True, 0, tr_later("How far the kernel reaches."), 1),
    "alpha": Usual(1e-6, 1e3, True, -1, _PENALTY),
    "min_cluster_size": Usual(2, 50, False, -1, tr_later("The fewest points in a cluster.")),
    "min_samples": Usual(1, 30, False, 0, tr_later("The neighbours that make a core point.")),
    "n_estimators": Usual(1, 300, True, 0, tr_later("How many models are combined.")),
    "min_samples_leaf": Usual(1, 50, False, -1, tr_later("The fewest points in a leaf.")),
    "learning_rate": Usual(1e-3, 2, True, 1, _STEP),
    "reg_param": Usual(0, 1, False, -1, _PENALTY),
    "var_smoothing": Usual(1e-9, 10, True, -1, tr_later("Widens every Gaussian.")),
    "perplexity": Usual(2, 100, True, 0, tr_later("About how many neighbours count.")),
    "n_nonzero_coefs": Usual(1, 20, False, 1, tr_later("The most weights that are not 0.")),
}
# Ranges for others, which stay under More.
MINOR = {
    "max_leaf_nodes": Usual(2, 200, True),
    "min_samples_split": Usual(2, 50),
    "max_iter": Usual(1, 5000, True),
    "ccp_alpha": Usual(1e-5, 0.3, True),
    "min_impurity_decrease": Usual(1e-5, 0.3, True),
    "learning_rate_init": Usual(1e-4, 1, True),
    "coef0": Usual(-2, 5),
    "p": Usual(1, 6),
    "power": Usual(0, 3),
    "tol": Usual(1e-8, 0.1, True),
}
# Where a name has another meaning than its usual one, or no effect: modules or classes.
OTHER_MEANINGS = {
    "eps": ("linear_model", "random_projection", "manifold", "OPTICS"),
    "alpha": ("ensemble", "semi_supervised", "cluster", "KernelPCA", "Perceptron"),
    "min_samples": ("linear_model",),
    "n_components": ("SpectralClustering", "LinearDiscriminantAnalysis"),
    "learning_rate": ("TSNE",),
    "radius": ("Isomap",),
    "gamma": ("SpectralEmbedding",),
    "n_neighbors": ("SpectralClustering", "semi_supervised"),
}
# The kernels that a parameter has an effect with.
KERNELS_USING = {
    "gamma": ("rbf", "poly", "polynomial", "sigmoid", "laplacian", "chi2"),
    "degree": ("poly", "polynomial"),
    "coef0": ("poly", "polynomial", "sigmoid"),
}
# These change how the work is done or reported, and not the fit.
PLUMBING = frozenset(
    """verbose verbose_interval verbose_feature_names_out n_jobs cache_size memory pre_dispatch
    copy copy_X copy_x copy_X_train warm_start leaf_size precompute oob_score compute_score
    compute_distances compute_labels store_centers store_covariance store_cv_results
    power_iteration_normalizer n_oversamples iterated_power store_precision
    decision_function_shape return_train_score use_legacy_attributes
    LinearRegression.tol""".split()  # noqa: SIM905
)
# Their `random_state` does not change the fit, or only in its last digits.
HARDLY_RANDOM = frozenset(
    """SVC NuSVC LinearSVC LinearSVR LogisticRegression LogisticRegressionCV Ridge RidgeClassifier
    Lasso LassoCV ElasticNet ElasticNetCV Lars LassoLars PCA KernelPCA TruncatedSVD
    GaussianProcessRegressor GaussianProcessClassifier""".split()  # noqa: SIM905
)
