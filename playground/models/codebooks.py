"""Vector quantisation: a few vectors stand for all the inputs, so a fit can compress a picture."""

from abc import abstractmethod

from playground.core.arrays import Floats, Ints
from playground.models.capabilities import Unsupervised


class Codebook(Unsupervised):
    """Its model has a `k` setting, for the number of vectors, and a `restarts` setting."""

    @abstractmethod
    def codebook(self) -> Floats:
        """The vector that stands for each cluster, K × D."""

    def encode(self, inputs: Floats) -> Ints:
        """Each input's row of the codebook. In the middle of a run it may lag behind `predict`."""
        return self.predict(inputs)
