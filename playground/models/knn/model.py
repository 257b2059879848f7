"""k nearest neighbours: its settings, and its shortcuts for drags and for sweeps over k."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from playground.core.arrays import Array, Floats, Ints, batches
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.params import Choice, Number, declare
from playground.core.task import Task
from playground.kernels import Kernel, KernelParam, Linear
from playground.models.capabilities import SharedSweep, WarmStart
from playground.models.contract import Fit, Problem
from playground.models.knn.approximate import ApproximateFit
from playground.models.knn.drag import after_move
from playground.models.knn.fit import KNNFit, VoteFit
from playground.models.knn.kernel_fit import KernelFit, simplest
from playground.models.knn.shared import POWERS, check_k, declare_k, declare_metric, without_selves
from playground.numerics.search.copies import Copies

_SEARCHES = {"exact": tr_later("Exact"), "approximate": tr_later("Approximate")}


@dataclass(frozen=True)
class VotingModel(SharedSweep):
    """What k-NN and NCA share. One search for the largest k serves every smaller k."""

    task = Task.CLASSIFICATION
    max_points = 200_000
    shared = "k"

    k: int = declare_k(tr_later("More voters give a smoother boundary."))

    def fit_fields(self, problem: Problem) -> dict[str, Any]:
        """The fields that every `VoteFit` has."""
        check_k(self.k, problem)
        classes, labels = np.unique(problem.targets, return_inverse=True)
        points = problem.stored_inputs
        return {"k": self.k, "points": points, "classes": classes, "labels": labels}

    def _nearest_rows(self, k: float, problem: Problem, queries: Array) -> Ints:
        fit = replace(self, k=1).learn(problem)  # what it learns does not depend on k
        assert isinstance(fit, VoteFit)
        return replace(fit, k=min(int(k), fit.largest_shared_k(queries))).neighbours(queries)

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Array) -> Floats:
        rows = self._nearest_rows(max(values), problem, queries)
        return _winners_for(values, problem.targets[rows])


@dataclass(frozen=True)
class KNN(VotingModel, WarmStart):
    name = "knn"
    title = tr_later("k nearest neighbours")
    description = tr_later("The k nearest training points vote.")
    fit_type = KNNFit

    metric: str = declare_metric()
    kernel: Kernel = declare(
        Linear(), KernelParam(tr_later("Kernel"), tr_later("Linear gives the plain distance."))
    )
    search: str = declare(
        "exact",
        Choice(
            tr_later("Search", "how neighbours are found"),
            tr_later("Approximate may miss a neighbour."),
            _SEARCHES,
        ),
    )
    effort: int = declare(
        11,
        Number(
            tr_later("Effort"),
            tr_later("How many cells of points it searches."),
            1,
            32,
            whole=True,
            limits=(1, 256),
        ),
    )

    def applies(self, name: str) -> bool:
        if name == "effort":
            return self.applies("search") and self.search == "approximate"
        return name not in ("metric", "search") or self.kernel == Linear()

    @property
    def takes_bytes(self) -> bool:
        return self.kernel == Linear()

    @property
    def approximations(self) -> tuple[str, ...]:
        return ("search", "effort") if self.applies("effort") else ()

    def check(self, problem: Problem) -> None:
        # The linear kernel cannot overflow, and to try it on every row would copy the table.
        super().check(replace(problem, inputs=problem.inputs[:1]) if self.takes_bytes else problem)

    def updated(self, changes: Mapping[str, Any]) -> Self:
        model = super().updated(changes)
        if "metric" in changes and model.metric != "euclidean" and not model.applies("metric"):
            raise PlaygroundError(
                tr(
                    "The {metric} metric needs the linear kernel: "
                    "{kernel} has a distance of its own.",
                    metric=model.metric,
                    kernel=model.kernel,
                )
            )
        if changes.get("search") == "approximate" and not model.applies("search"):
            raise PlaygroundError(
                tr("Approximate search needs the linear kernel, not {kernel}.", kernel=model.kernel)
            )
        if "effort" in changes and "search" not in changes and not model.applies("effort"):
            raise PlaygroundError(
                tr("Only approximate search has an effort: set search=approximate.")
            )
        return model

    def plain(self) -> dict[str, Any]:
        """What is left over from before the kernel was chosen is not written down."""
        unused = [name for name in ("metric", "search") if not self.applies(name)]
        return super().plain() | {name: self.default(name) for name in unused}

    def learn(self, problem: Problem) -> VoteFit:
        fields = self.fit_fields(problem)
        if not self.kernel.valid:
            fields["warnings"] = (
                tr("This kernel is not valid, so its d² can be negative: it is no distance."),
            )
        if (kernel := simplest(self.kernel)) != Linear():
            return KernelFit(**fields, kernel=kernel)
        fields["p"] = POWERS[self.metric] if self.applies("metric") else 2.0
        if self.applies("effort"):
            return ApproximateFit(**fields, effort=self.effort, ids=problem.ids, seed=problem.seed)
        return KNNFit(**fields)

    def draft(self, problem: Problem, earlier: Fit) -> Fit | None:
        fit = self.learn(problem)
        if type(fit) is KNNFit and isinstance(earlier, KNNFit):
            return after_move(fit, earlier)
        return None

    def leave_one_out(self, values: Sequence[float], problem: Problem) -> Floats:
        if self.applies("effort"):  # without a point, the cells are different
            return super().leave_one_out(values, problem)
        rows = self._nearest_rows(max(values) + 1, problem, problem.stored_inputs)
        copies = Copies.among(problem.stored_inputs)
        return _winners_for(values, copies.labels_left_out(problem.targets, without_selves(rows)))


def _winners_for(ks: Sequence[float], voters: Ints) -> Floats:
    """The vote among each query's first k voters, for each k. NaN where there are fewer.

    A class stands by its votes, and then by how near its first voter is. Both go into one number,
    which only rises as voters are added, so the winner for each k is a running maximum.
    """
    (count, most), classes = voters.shape, int(voters.max(initial=0)) + 1
    found = np.full((most + 1, count), np.nan)
    for batch in batches(count, max(most, classes)):
        some = voters[batch]
        query = np.arange(len(some))
        standing, reached = np.zeros(len(some) * classes, int), some.T + query * classes
        for turn, cells in enumerate(reached.copy()):
            standing[cells] = reached[turn] = np.maximum(standing[cells], most - 1 - turn) + most
        found[:-1, batch] = some[query, most - 1 - np.maximum.accumulate(reached) % most]
    return found[np.minimum(np.array(ks, int), most + 1) - 1]
