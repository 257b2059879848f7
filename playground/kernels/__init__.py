"""Kernels: similarities that are dot products in some feature space."""

from playground.kernels.algebra import Composed, Normalized, Product, Scaled, Sum
from playground.kernels.base import Kernel
from playground.kernels.catalogue import BASE_KERNELS, USUAL_KERNELS, default_kernel, kernels_for
from playground.kernels.expressions import ExpressionError, KernelParam, parse_kernel
from playground.kernels.typesetting import kernel_formulas, kernel_name, view_legend
from playground.kernels.vector import RBF, Linear, Poly, Sigmoid
from playground.kernels.views import View

__all__ = [
    "BASE_KERNELS",
    "RBF",
    "USUAL_KERNELS",
    "Composed",
    "ExpressionError",
    "Kernel",
    "KernelParam",
    "Linear",
    "Normalized",
    "Poly",
    "Product",
    "Scaled",
    "Sigmoid",
    "Sum",
    "View",
    "default_kernel",
    "kernel_formulas",
    "kernel_name",
    "kernels_for",
    "parse_kernel",
    "view_legend",
]
