"""What polynomial and RBF regression share: y(x) = Σ wⱼ φⱼ(x)."""

import numpy as np

from playground.core.arrays import Floats
from playground.core.marks import Curve, Mark, View, joined
from playground.models.base import Fit


class BasisFit(Fit):
    weights: Floats
    basis_role = "basis"

    def basis(self, x: Floats) -> Floats:
        """φⱼ(x), shape (len(x), number of weights)."""
        raise NotImplementedError

    def predict(self, inputs: Floats) -> Floats:
        return self.basis(inputs[:, 0]) @ self.weights

    def marks(self, view: View) -> list[Mark]:
        x = view.xs[::3]
        terms = (self.basis(x) * self.weights).T
        return [Curve(self.basis_role, joined(np.stack(np.broadcast_arrays(x, terms), axis=2)))]
