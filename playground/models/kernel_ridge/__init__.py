"""Kernel ridge regression."""

from playground.models.kernel_ridge.display import KernelRidgeDisplay
from playground.models.kernel_ridge.model import KernelRidge

MODELS = {KernelRidge: KernelRidgeDisplay}
