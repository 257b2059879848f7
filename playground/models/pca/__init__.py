"""Principal component analysis, with or without a kernel."""

from playground.models.display import FitsOwnDisplay
from playground.models.pca.model import PCA

MODELS = {PCA: FitsOwnDisplay}
