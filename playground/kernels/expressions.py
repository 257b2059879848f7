"""Kernels as text. The text is parsed into a syntax tree and never run."""

import ast
from dataclasses import dataclass
from typing import Any

from playground.core.errors import PlaygroundError
from playground.core.params import Param
from playground.core.text import listed, quoted
from playground.kernels.base import Kernel
from playground.kernels.vector import RBF, Linear, Poly

BASE_KERNELS: dict[str, type[Kernel]] = {kernel.name: kernel for kernel in (Linear, Poly, RBF)}

_MAX_LENGTH = 500


def parse_kernel(text: str) -> Kernel:
    if len(text) > _MAX_LENGTH:
        raise PlaygroundError(f"A kernel expression has at most {_MAX_LENGTH} characters.")
    try:
        return _kernel(ast.parse(text.strip(), mode="eval").body)
    except PlaygroundError:
        raise
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # the last two: nested too deep
        raise PlaygroundError(f"{quoted(text)} is not a kernel such as rbf(gamma=2).") from None


def _kernel(node: ast.expr) -> Kernel:
    match node:
        case ast.Name(id=name) if name in BASE_KERNELS:
            return BASE_KERNELS[name]()
        case ast.Call(func=ast.Name(id=name), args=[]) if name in BASE_KERNELS:
            given = {str(word.arg): ast.unparse(word.value) for word in node.keywords}
            if len(given) < len(node.keywords):
                raise PlaygroundError(f"{quoted(ast.unparse(node))} gives a setting twice.")
            return BASE_KERNELS[name]().updated(given)
    raise PlaygroundError(
        f"{quoted(ast.unparse(node))} is not a kernel such as rbf(gamma=2). "
        f"The kernels are {listed(BASE_KERNELS)}."
    )


@dataclass(frozen=True)
class KernelParam(Param):
    """Declares a model's kernel, which may be given as an expression."""

    def parse(self, value: Any) -> Kernel:
        return value if isinstance(value, Kernel) else parse_kernel(str(value))

    def plain(self, value: Kernel) -> str:
        return str(value)
