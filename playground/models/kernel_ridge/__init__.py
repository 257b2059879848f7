"""Kernel ridge regression."""

from playground.models.display import FitsOwnDisplay
from playground.models.kernel_ridge.model import KernelRidge

MODELS = {KernelRidge: FitsOwnDisplay}
