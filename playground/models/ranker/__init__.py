"""The kernel ranker."""

from playground.models.ranker.display import RankerDisplay
from playground.models.ranker.model import Ranker

MODELS = {Ranker: RankerDisplay}
