"""k-NN with a learned metric. It has no draft: moving one point can change E's minimum a lot."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from playground.core.arrays import Floats, stable_order
from playground.core.data.scaler import Scaler
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later, trn
from playground.core.params import Number, declare
from playground.models.capabilities import Iterative, Run
from playground.models.contract import Problem
from playground.models.knn.fit import FARTHEST, KNNFit
from playground.models.knn.model import VotingModel
from playground.models.nca.algorithm import learn_metric
from playground.numerics.optimisers import Descent

MAX_INPUTS = 100
SAMPLE = 2000  # a step may measure every pair, so at most this many points teach the metric
_MOST_KEPT = 5  # numbers in a path, for each in its problem's inputs

# A chart asks about each fold for many numbers of steps. A short descent starts a long one.
_descents = WeakKeyDictionary[Problem, Descent]()


@dataclass(frozen=True, eq=False, kw_only=True)
class NCAFit(KNNFit):
    matrix: Floats  # A
    origin: Floats  # among the points, so that no digits are lost far from 0
    error: float  # E
    step: int
    last: int

    def mapped(self, inputs: Floats) -> Floats:
        offsets = (inputs - self.origin).clip(-FARTHEST, FARTHEST)
        # Unlike @, einsum rounds equal rows alike.
        return super().mapped(np.einsum("...j,kj->...k", offsets, self.matrix))


@dataclass(frozen=True)
class NCA(Iterative, VotingModel):
    name = "nca"
    title = tr_later("k-NN, learned metric")
    description = tr_later("Neighbours vote, by a distance that is learned.")
    fit_type = NCAFit
    objective = "E"
    learns_scales = True

    steps: int = declare(
        100,
        Number(
            tr_later("Steps"),
            tr_later("The most steps spent on learning the metric."),
            1,
            200,
            whole=True,
            scale="log",
            limits=(1, 1000),
            flexibility=1,
        ),
    )

    def check(self, problem: Problem) -> None:
        super().check(problem)
        if (count := problem.inputs.shape[1]) > MAX_INPUTS:
            raise PlaygroundError(
                tr(
                    "NCA takes up to {most} inputs, and there are {count:,}. Use plain k-NN.",
                    most=MAX_INPUTS,
                    count=count,
                )
            )

    def _known_descent(self, problem: Problem) -> Descent | None:
        known, kept = _descents.get(problem), self.steps + 1
        if known and kept < len(known.path):
            return Descent(known.path[:kept], known.values[:kept], converged=False)
        return known if known and known.converged and kept > len(known.path) else None

    def run(self, problem: Problem) -> Run:
        fields = self.fit_fields(problem)
        rows = stable_order(problem.ids, problem.seed)[:SAMPLE]
        rows = rows[np.lexsort(problem.inputs[rows].T)]  # so that their order changes no rounding
        x = problem.inputs[rows]
        scaler, varies = Scaler.of(x), np.ptp(x, axis=0) > 0
        assert scaler.mean is not None and scaler.spread is not None
        origin = np.where(varies, scaler.mean, x[0])
        widest = (scaler.spread * varies).max() or 1.0
        # Descent runs on each input divided by its own spread, or it would neglect the narrow ones.
        spreads = np.maximum(scaler.spread * varies, 1e-6 * widest)
        start = np.diag(spreads / widest)  # the plain distance
        if (descent := self._known_descent(problem)) is None:
            descent = learn_metric((x - origin) / spreads, problem.targets[rows], start, self.steps)
            if len(descent.path) * start.size <= _MOST_KEPT * x.size:
                _descents[problem] = descent
        last = len(descent.path) - 1
        warning = trn(
            "The metric was still changing after {count:,} step. Allow more steps.",
            "The metric was still changing after {count:,} steps. Allow more steps.",
            last,
        )

        def at(step: int) -> NCAFit:
            return NCAFit(
                **fields,
                matrix=descent.path[step].reshape(start.shape) / spreads,
                origin=origin,
                error=descent.values[step],
                step=step,
                last=last,
                converged=descent.converged,
                warnings=() if descent.converged else (warning,),
            )

        return Run(at, last, np.array(list(enumerate(descent.values))))
