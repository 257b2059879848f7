"""What polynomial and RBF regression share: y(x) = Σ wⱼ φⱼ(x)."""

import math

import numpy as np

from playground.core.arrays import Floats
from playground.core.marks import Curve, Detail, Mark, Note, View, joined
from playground.core.text import number, subscript
from playground.models.capabilities import Weighted

MOST_DIGITS = 15


class BasisFit(Weighted):
    weights: Floats
    basis_role = "basis"

    def __init__(self, x: Floats) -> None:
        # Some training inputs, at which the printed numbers must give back the curve.
        self.probes = np.append(x[:: 1 + len(x) // 50], [x.min(), x.max()])

    def basis(self, x: Floats) -> Floats:
        """φⱼ(x), shape (len(x), number of weights)."""
        raise NotImplementedError

    def predict(self, inputs: Floats) -> Floats:
        return self.basis(inputs[:, 0]) @ self.weights

    def named_weights(self) -> dict[str, float]:
        return {f"w{subscript(j)}": weight for j, weight in enumerate(self.weights.tolist())}

    def marks(self, view: View) -> list[Mark]:
        x = view.xs[::3]
        terms = (self.basis(x) * self.weights).T
        return [Curve(self.basis_role, joined(np.stack(np.broadcast_arrays(x, terms), axis=2)))]

    def digits_needed(self, terms: Floats) -> int:
        """How many digits these terms (probes × weights) need for their sum to keep four."""
        y = self.predict(self.probes[:, None])
        height, rise = np.abs(y).max(), np.ptp(y)
        size = rise if rise > 1e-6 * height else height or 1.0
        cancelled = np.abs(terms).sum(axis=1).max() / size
        if not np.isfinite(cancelled):
            return MOST_DIGITS + 1
        return 4 + math.ceil(math.log10(max(1.0, cancelled)))

    def printed_weights(self) -> tuple[list[str], list[Detail]]:
        """The weights as text, and a note if even the most digits do not give back the curve."""
        digits = self.digits_needed(self.basis(self.probes) * self.weights)
        texts = [number(w, min(max(digits, 9), MOST_DIGITS)) for w in self.weights]
        note = Note(
            f"These weights all but cancel: rounded to {MOST_DIGITS} digits, "
            "they give the curve only roughly."
        )
        return texts, [note] if digits > MOST_DIGITS else []
