"""What scikit-learn calls our models. Each is only a candidate, which an export then tries."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core.inputs import indices_of
from playground.core.messages import tr
from playground.files.scripts.data import assigned
from playground.files.scripts.writing import Code, call, literal
from playground.kernels import RBF, Kernel, Linear, Poly, Product, Scaled, Sigmoid, Sum, View
from playground.models import Problem

# scikit-learn cannot be cancelled, so it is tried only where it takes seconds.
_MOST_FOR_SVM, _MOST_FOR_GRAM, _MOST_SVM_STEPS = 5000, 2000, 1_000_000
_MOST_WEIGHTS = 1500


@dataclass(frozen=True)
class Equivalent:
    """Its code sees the inputs as the model does: after Standardise, if that is on."""

    steps: list[str]  # of a pipeline
    setup: str = ""
    note: str = ""
    # Without targets: the losses of the rows X. {last} is the last step, and {seen} its input.
    losses: str = ""
    centres: str = ""  # the last step's attribute that holds its codebook
    has_band: bool = False  # whether `predict` takes return_std


Candidates = Iterator[Equivalent]


def _least_squares(lam: float, **more: Any) -> str:
    return call("Ridge", alpha=lam, solver="svd", **more) if lam else call("LinearRegression")


def _mapped(formula: str) -> str:
    return f"FunctionTransformer(lambda x: {formula})"


def _polynomial(model: Any, fit: Any, problem: Problem) -> Candidates:
    powers, (low, high) = call("PolynomialFeatures", degree=model.degree), fit.domain.tolist()
    penalised = {"fit_intercept": False} if model.penalize_intercept else {}
    steps: list[str] = [powers, _least_squares(model.lam, **penalised)]
    if (low, high) == (0, 1):
        yield Equivalent(steps)
    if not model.lam:
        note = tr("Powers of x lose fewer digits when x is between −1 and 1.")
        yield Equivalent(["MinMaxScaler((-1, 1))", *steps], note=note)
    elif (low, high) != (0, 1):
        yield Equivalent(
            [_mapped("(x - low) / (high - low)"), *steps],
            f"low, high = {low!r}, {high!r}",
            tr("The penalty acts on powers of x after this range is mapped to 0 … 1."),
        )


def _rbf(model: Any, fit: Any, problem: Problem) -> Candidates:
    centres = call("np.linspace", fit.centres[0], fit.centres[-1], model.count)
    bumps = _mapped("np.exp(-0.5 * ((x - centres) / width) ** 2)")
    setup = f"centres = {centres}\nwidth = {literal(model.width)}"
    yield Equivalent([bumps, _least_squares(model.lam)], setup)


def _named_kernel(kernel: Kernel) -> dict[str, Any] | None:
    match kernel:
        case Linear():
            return {"kernel": "linear"}
        case RBF():
            return {"kernel": "rbf", "gamma": kernel.gamma}
        case Poly():
            return {"kernel": "poly", "degree": kernel.degree, "gamma": 1, "coef0": kernel.c}
        case Sigmoid():
            return {"kernel": "sigmoid", "gamma": kernel.gamma, "coef0": kernel.c}
    return None


def _gram(kernel: Kernel, columns: str = "") -> str | None:
    """The Gram matrix of A and B."""
    if settings := _named_kernel(kernel):
        name = settings.pop("kernel").replace("poly", "polynomial")
        return call(f"pairwise.{name}_kernel", Code(f"A{columns}"), Code(f"B{columns}"), **settings)
    if isinstance(kernel, View):
        return _gram(kernel.of[0], f"{columns}[:, {indices_of(kernel.inputs, kernel.names)}]")
    return _combined(kernel, [_gram(part, columns) for part in kernel.parts])


def _as_factor(text: str) -> str:
    return f"({text})" if " + " in text else text


def _combined(kernel: Kernel, texts: list[str | None]) -> str | None:
    """A sum, product or multiple, if each of its parts has a text."""
    parts = list(filter(None, texts))
    if not isinstance(kernel, Sum | Product | Scaled) or len(parts) < len(texts):
        return None
    if isinstance(kernel, Sum):
        return " + ".join(parts)
    factors = list(map(_as_factor, parts))
    return " * ".join([literal(kernel.weight), *factors] if isinstance(kernel, Scaled) else factors)


def _svm(model: Any, fit: Any, problem: Problem) -> Candidates:
    if not fit.converged or len(problem) > _MOST_FOR_SVM:
        return
    settings, setup = _named_kernel(model.kernel), ""
    if settings is None:
        if (gram := _gram(model.kernel)) is None:
            return
        if len(gram) > 80:
            gram = "(\n        " + gram.replace(" + ", "\n        + ") + "\n    )"
        settings, setup = {"kernel": Code("kernel")}, f"def kernel(A, B):\n    return {gram}\n\n"
    svc = call("SVC", C=model.c, **settings, tol=1e-6, max_iter=_MOST_SVM_STEPS)
    yield Equivalent([svc], setup)


def _kernel_ridge(model: Any, fit: Any, problem: Problem) -> Candidates:
    if model.kernel == Linear():
        yield Equivalent([_least_squares(model.lam)])
    elif (settings := _named_kernel(model.kernel)) and len(problem) <= _MOST_FOR_GRAM:
        note = tr(
            "Ridge regression on all the kernel's principal components is kernel ridge regression "
            "with a free intercept, which KernelRidge lacks."
        )
        yield Equivalent([call("KernelPCA", **settings), _least_squares(model.lam)], note=note)


def _covariance(kernel: Kernel) -> str | None:
    match kernel:
        case Linear():
            return "kernels.DotProduct(0)"
        case RBF() if kernel.gamma > 0:
            return call("kernels.RBF", length_scale=(2 * kernel.gamma) ** -0.5)
        case Poly():
            return f"{call('kernels.DotProduct', kernel.c**0.5)} ** {kernel.degree}"
    return _combined(kernel, [_covariance(part) for part in kernel.parts])


def _gaussian_process(model: Any, fit: Any, problem: Problem) -> Candidates:
    if len(problem) <= _MOST_FOR_GRAM and (kernel := _covariance(model.kernel)):
        settings = {"alpha": Code("(noise / spread) ** 2"), "optimizer": None, "normalize_y": True}
        yield Equivalent(
            [call("GaussianProcessRegressor", Code("prior"), **settings)],
            f"signal, noise, spread = {model.signal!r}, {model.noise!r}, y_train.std()\n"
            f"prior = (signal / spread) ** 2 * {_as_factor(kernel)}",
            tr("normalize_y takes off the targets' mean, and divides them by their spread."),
            has_band=True,
        )


def _knn(model: Any, fit: Any, problem: Problem) -> Candidates:
    if model.kernel != Linear() or model.approximations:
        return
    settings = {"n_neighbors": model.k, "metric": model.metric}
    yield Equivalent([call("KNeighborsClassifier", **settings)])
    yield Equivalent(
        [call("KNeighborsClassifier", **settings, weights=Code("votes"))],
        "def votes(distances):\n"
        "    return np.ones_like(distances) + 0.5 ** np.arange(2, distances.shape[1] + 2)\n\n",
        tr("Nearer neighbours count a little more, so that the nearest settles a tied vote."),
    )


def _knn_regression(model: Any, fit: Any, problem: Problem) -> Candidates:
    yield Equivalent([call("KNeighborsRegressor", n_neighbors=model.k, metric=model.metric)])


def _tree(model: Any, fit: Any, problem: Problem) -> Candidates:
    """scikit-learn chooses at random between equally good cuts, so a few seeds are tried."""
    name = "DecisionTreeRegressor" if model.task.numeric else "DecisionTreeClassifier"
    settings = {"max_depth": model.depth, "min_samples_leaf": model.min_leaf}
    for seed in range(1 if problem.inputs.shape[1] == 1 or problem.inputs.size > 20_000 else 8):
        yield Equivalent([call(name, **settings, random_state=seed)])


def _priors(model: Any, fit: Any) -> dict[str, Any]:
    return {"priors": fit.priors.tolist()} if model.priors else {}


def _naive_bayes(model: Any, fit: Any, problem: Problem) -> Candidates:
    bayes = call("GaussianNB", **_priors(model, fit), var_smoothing=model.smoothing)
    yield Equivalent([bayes])
    note = tr("On standardised inputs, the smoothing is a share of each input's own variance.")
    yield Equivalent(["StandardScaler()", bayes], note=note)


def _lda(model: Any, fit: Any, problem: Problem) -> Candidates:
    settings = _priors(model, fit) | ({"shrinkage": model.shrinkage} if model.shrinkage else {})
    yield Equivalent([call("LinearDiscriminantAnalysis", solver="lsqr", **settings)])


def _qda(model: Any, fit: Any, problem: Problem) -> Candidates:
    shrunk = {"solver": "eigen", "shrinkage": model.shrinkage} if model.shrinkage else {}
    yield Equivalent([call("QuadraticDiscriminantAnalysis", **_priors(model, fit), **shrunk)])


def _logistic(model: Any, fit: Any, problem: Problem) -> Candidates:
    if not fit.converged or fit.weights.size > _MOST_WEIGHTS:
        return
    s = model.divisor
    steps = [_mapped(f"x / {literal(s)}")] if s != 1 else []
    if model.degree > 1:
        steps.append(call("PolynomialFeatures", degree=model.degree, include_bias=False))
    c = s * s / model.lam if model.lam else math.inf
    for penalty in ({"C": c}, {"alpha": model.lam / (s * s)}):  # scikit-learn 1.10 deprecates C
        last = call("LogisticRegression", **penalty, solver="newton-cholesky", tol=1e-10)
        yield Equivalent([*steps, last])


def _kmeans(model: Any, fit: Any, problem: Problem) -> Candidates:
    start = fit.path[0]
    if start.size <= 1000:
        yield Equivalent(
            [call("KMeans", n_clusters=len(start), init=Code("start"), n_init=1, tol=0)],
            assigned("start", start),
            tr("The centres start where they did in the run that the app kept."),
            "{last}.transform({seen}).min(axis=1) ** 2",
            "cluster_centers_",
        )


def _mixture(model: Any, fit: Any, problem: Problem) -> Candidates:
    start, spread = fit.path[0], fit.units.spread
    precisions = 1 / (start.variances * spread**2)
    if start.axes is not None:
        scaled = start.axes / spread[:, None]
        precisions = (scaled / start.variances[:, None]) @ scaled.swapaxes(1, 2)
    if precisions.size > 150 or len(fit.path) < 3 or len(fit.collapsed):
        return
    arrays = {
        "weights": start.weights,
        "means": fit.units.undo(start.means),
        "precisions": precisions[:, 0] if model.covariance == "spherical" else precisions,
    }
    settings = {
        "n_components": len(start.weights),
        "covariance_type": model.covariance.replace("diagonal", "diag"),
        **{f"{name}_init": Code(name) for name in arrays},
        "reg_covar": 0,
        "max_iter": 1000,
    }
    in_units = "" if problem.scaler.spread is None else " + np.log(model[0].scale_).sum()"
    # scikit-learn takes one more step after the gain that stops it, so either of these may do.
    for gain in np.diff(fit.log_likelihoods)[-2:] / len(problem):
        tol = float(f"{max(1.001 * gain, 1e-12):.4g}")
        yield Equivalent(
            [call("GaussianMixture", **settings, tol=tol)],
            "\n".join(assigned(name, values) for name, values in arrays.items()),
            tr("EM starts where it did in the run that the app kept."),
            f"-model.score_samples(X){in_units}",
            "means_",
        )


def _pca(model: Any, fit: Any, problem: Problem) -> Candidates:
    if model.kernel == Linear():
        yield Equivalent(
            [call("PCA", n_components=fit.kept, svd_solver="full")],
            note=tr("An axis may point the opposite way to the app's."),
            losses="np.sum(({seen} - {last}.inverse_transform(model.transform(X))) ** 2, axis=1)",
        )


EQUIVALENTS: dict[str, Callable[[Any, Any, Problem], Candidates]] = {
    "polynomial": _polynomial,
    "rbf": _rbf,
    "kernel-ridge": _kernel_ridge,
    "gaussian-process": _gaussian_process,
    "svm": _svm,
    "knn": _knn,
    "knn-regression": _knn_regression,
    "tree": _tree,
    "tree-regression": _tree,
    "naive-bayes": _naive_bayes,
    "lda": _lda,
    "qda": _qda,
    "logistic": _logistic,
    "kmeans": _kmeans,
    "mixture": _mixture,
    "pca": _pca,
}
