"""Principal component analysis, with or without a kernel."""

from playground.models.pca.display import PCADisplay
from playground.models.pca.model import PCA

MODELS = {PCA: PCADisplay}
