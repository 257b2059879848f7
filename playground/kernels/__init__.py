"""Kernels: similarities that are dot products in some feature space."""

from playground.kernels.base import Kernel
from playground.kernels.expressions import BASE_KERNELS, KernelParam, parse_kernel
from playground.kernels.vector import RBF, Linear, Poly

__all__ = ["BASE_KERNELS", "RBF", "Kernel", "KernelParam", "Linear", "Poly", "parse_kernel"]
