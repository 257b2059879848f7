"""What PCA shows of itself, with or without a kernel."""

from typing import Any

import numpy as np

from playground.core.arrays import Array, Floats, grid_nodes
from playground.core.marks import Bars, Detail, Note
from playground.core.text import counted, listed, number, percent, subscript
from playground.models.capabilities import Projection
from playground.models.display import Explanation

MOST_BARS = 10


class PCAFit(Projection):
    def __init__(self, variances: Floats, total: float, wanted: int) -> None:
        """`variances` are along the axes that were found, and `total` along all that there are."""
        self.spectrum, self.kept = variances / total, min(wanted, len(variances))
        if self.kept < wanted:
            self.warnings = (
                f"These points spread along only {counted(self.kept, 'axis', 'axes')}, "
                f"so it keeps {self.kept:,} and not {wanted:,}.",
            )

    def regions(self, xs: Floats, ys: Floats) -> Floats:
        """Shape (len(ys), len(xs), components)."""
        return self.predict(grid_nodes(xs, ys)).reshape(len(ys), len(xs), -1)

    def summary(self) -> dict[str, Any]:
        return {"explained_variance_ratio": self.spectrum[: self.kept]}

    def details(self) -> list[Detail]:
        kept, share = counted(self.kept, "component"), percent(self.spectrum[: self.kept].sum())
        bars = tuple(
            (f"z{subscript(j + 1)}{'' if j < self.kept else ' (dropped)'}", float(each))
            for j, each in enumerate(self.spectrum[:MOST_BARS])
        )
        return [Note(f"With {kept} it keeps {share} of the variance."), Bars(bars)]

    def explain(self, point: Array) -> Explanation:
        inputs = np.array([point])
        (z,), (loss,) = self.predict(inputs), self.losses(inputs)
        where = listed((f"z{subscript(j + 1)} = {number(v, 3)}" for j, v in enumerate(z)), most=4)
        return Explanation(
            f"{where}. Squared reconstruction error: {number(loss, 3)}", np.empty(0, int)
        )
