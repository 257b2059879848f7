"""One half-step of k-means, as the canvas and the player show it."""

from typing import Any, ClassVar

import numpy as np

from playground.core.arrays import Floats
from playground.core.marks import Curve, Detail, Dots, Mark, Note, Table, View
from playground.core.messages import tr, tr_later, trn
from playground.core.styles import DotStyle, LineStyle, MarkStyle
from playground.core.text import local, number, subscript
from playground.models.display import Explanation, ModelDisplay
from playground.models.kmeans.model import KMeans, KMeansFit

_MOST_COLUMNS = 4
_TRAIL = MarkStyle(
    switch=tr_later("Centre trails"),
    line=LineStyle("ink", 2.0),
    dots=DotStyle("ink", 7, shape="circle", edge="ink"),
)
CROSS = DotStyle("muted", 21, shape="cross", width=1.8, edge="ink")


def _cost(objective: float, digits: int) -> str:
    """A large J is written out, so that one step's can be compared with the next's."""
    return (
        local(f"J = {objective:,.0f}")
        if 1e5 <= objective < 1e15
        else f"J = {number(objective, digits)}"
    )


class KMeansDisplay(ModelDisplay[KMeans, KMeansFit]):
    styles: ClassVar = {
        "trail": _TRAIL,
        "handle": MarkStyle(switch=tr_later("Centre"), dots=CROSS, in_front=True),
    }

    @classmethod
    def formulas(cls, model: KMeans) -> list[str]:
        return [
            r"J = \sum_i \|x_i - \mu_{z_i}\|^2",
            r"z_i = \arg\min_k \|x_i - \mu_k\|^2",
            r"\mu_k = \frac{1}{N_k} \sum_{i : z_i = k} x_i",
        ]

    def marks(self, view: View) -> list[Mark]:
        trails = self.fit.path[: self.fit.step // 2 + 1]
        if trails.shape[2] != 2:
            return []
        clusters = np.arange(trails.shape[1])
        return [
            *(Curve("trail", trails[:, cluster], int(cluster)) for cluster in clusters),
            Dots("trail", trails[:-1].reshape(-1, 2), np.tile(clusters, len(trails) - 1)),
            Dots("handle", self.fit.centres, clusters),
        ]

    def caption(self) -> str:
        fit = self.fit
        if fit.step == 0:
            return tr("Start: the centres are placed.")
        if fit.step == len(fit.costs) and fit.converged:
            said = [tr("Done: no point changes cluster.")]
        elif fit.step % 2:
            said = [tr("Assign: each point joins its nearest centre.")]
        else:
            said = [tr("Update: each centre moves to its points' mean.")]
            if empty := len(fit.centres) - len(np.unique(fit.assignment)):
                said.append(
                    trn(
                        "Reseeded {count:,} empty cluster.",
                        "Reseeded {count:,} empty clusters.",
                        empty,
                    )
                )
        return " ".join([*said, _cost(fit.objective, 6)])

    def summary(self) -> dict[str, Any]:
        centres = self.problem.scaler.undo(self.fit.centres)
        return {"objective": self.fit.objective, "centers": centres}

    def details(self) -> list[Detail]:
        centres = self.summary()["centers"]
        sizes = np.bincount(self.fit.assignment, minlength=len(centres))
        # Some of a centre's many coordinates would pass for all of them.
        shown = slice(_MOST_COLUMNS if centres.shape[1] <= _MOST_COLUMNS else 0)
        # Far from the origin, the first digits are the same for all centres.
        gaps = np.ptp(centres, axis=0)
        shared = np.max(np.abs(centres[0]) / np.where(gaps > 0, gaps, np.inf), initial=1)
        digits = 4 + int(np.log10(shared))
        rows = tuple(
            (
                f"μ{subscript(index + 1)}",
                *(number(v, digits) for v in centre[shown]),
                local(f"{size:,}"),
            )
            for index, (centre, size) in enumerate(zip(centres, sizes, strict=True))
        )
        header = tr("Centre"), *self.problem.input_names[shown], tr("Points")
        cost = _cost(self.fit.objective, 8)
        if self.problem.scaler.mean is not None:
            cost = tr("{cost}, on the standardised inputs", cost=cost)
        return [Note(cost), Table(header, rows)]

    def explain(self, point: Floats) -> Explanation:
        (cluster,), (square,) = self.fit.predict(point[None]), self.fit.losses(point[None])
        values = {"centre": f"μ{subscript(cluster + 1)}", "distance": number(square**0.5, 3)}
        if self.problem.scaler.mean is None:
            text = tr("Nearest centre: {centre}, at distance {distance}", **values)
        else:
            text = tr("Nearest centre: {centre}, at standardised distance {distance}", **values)
        link = Curve("link", np.array([point, self.fit.centres[cluster]]))
        return Explanation(text, marks=[link] if len(point) == 2 else [])
