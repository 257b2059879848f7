"""Kernels as text. The text is parsed into a syntax tree and never run."""

import ast
import re
from dataclasses import dataclass
from typing import Any

from playground.core.errors import PlaygroundError
from playground.core.inputs import indices_of
from playground.core.messages import tr, tr_later
from playground.core.params import UNIT, Param, Scale
from playground.core.text import listed, quoted
from playground.kernels.algebra import Composed, Normalized, Product, Scaled, Sum
from playground.kernels.base import Kernel
from playground.kernels.catalogue import BASE_KERNELS, default_kernel
from playground.kernels.views import View

MAX_LENGTH = 1500  # not counting the inputs of views

_NO_POWERS = tr_later("Write a power as a product, or as compose(poly(degree=2, c=0), …).")
_NOT_KERNELS = {
    ast.Sub: tr_later("A difference of kernels need not be a kernel. Use + or *."),
    ast.Div: tr_later("Kernels cannot be divided. Multiply by a number, as in 0.5*linear."),
    ast.Pow: _NO_POWERS,
    ast.BitXor: _NO_POWERS,
}


class ExpressionError(PlaygroundError):
    """A mistake, and the characters from `start` up to `end` where it lies."""

    def __init__(self, cause: str, start: int, end: int) -> None:
        super().__init__(tr("At character {at} of the kernel: {cause}", at=start + 1, cause=cause))
        self.cause, self.start, self.end = cause, start, max(end, start + 1)


def parse_kernel(text: str, scale: Scale = UNIT) -> Kernel:
    """Settings that are not named get their defaults for inputs of this size."""
    # Names may have any character, so they are blanked, and put back once the text is parsed.
    names = {found.span(): _unquoted(found[0]) for found in _QUOTED.finditer(text)}
    text = _QUOTED.sub(lambda found: f'"{"_" * (len(found[0]) - 2)}"', text)
    if len(_INPUT.sub("", text)) > MAX_LENGTH:
        cause = tr("It is over {limit:,} characters long.", limit=MAX_LENGTH)
        raise ExpressionError(cause, MAX_LENGTH, len(text))
    # Every character keeps its place, so that a mistake can be pointed at.
    plain = "".join(" " if c.isspace() else c for c in text.translate(_TYPESET))
    body, indent = plain.strip(), len(plain) - len(plain.lstrip())
    if not body:
        raise ExpressionError(tr("Type a kernel, such as rbf(gamma=2)."), 0, 0)
    if unclosed := re.search("[\"'“]", _QUOTED.sub(lambda found: " " * len(found[0]), plain)):
        raise ExpressionError(tr("This quotation mark is never closed."), *unclosed.span())
    if odd := [at for at, c in enumerate(plain) if not " " <= c <= "~" or c in "#\\"]:
        cause = tr(
            "{text} has no meaning here. Write, say, rbf(gamma=2).", text=quoted(text[odd[0]])
        )
        raise ExpressionError(cause, odd[0], odd[0])
    if joined := _NUMBER_THEN_WORD.search(plain):  # of which Python's parser would print a warning
        cause = tr("A word cannot follow a number directly. Write a multiple as 2*linear.")
        raise ExpressionError(cause, *joined.span())
    _check_brackets(plain)
    try:
        tree = ast.parse(body, mode="eval").body
        _restore_names(tree, {(a - indent, b - indent): name for (a, b), name in names.items()})
        return _kernel(tree, scale).on_inputs(scale.names)
    except ExpressionError as mistake:
        raise ExpressionError(mistake.cause, mistake.start + indent, mistake.end + indent) from None
    except SyntaxError as error:
        at = indent + min((error.offset or len(body)) - 1, len(body) - 1)
        cause = tr("Something is missing or out of place. Write, say, 0.3*linear + rbf(gamma=2).")
        raise ExpressionError(cause, at, at) from None
    except (RecursionError, MemoryError):
        raise ExpressionError(tr("It is nested too deeply."), 0, len(text)) from None


_TYPESET = str.maketrans("−×·", "-**")
_NUMBER_THEN_WORD = re.compile(r"\b[0-9][0-9._]*+(?:e[+-]?[0-9]+)?+[a-z]\w*", re.IGNORECASE)
_QUOTED = re.compile(r""""(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|“[^“”]*+”""", re.DOTALL)
_INPUT = re.compile(r', ?(?:"_*+"|[0-9]{1,6})(?=[,)])')


def _unquoted(literal: str) -> str:
    """A backslash stays as it is, unless a quotation mark or another backslash follows."""
    return re.sub(r"""\\(["'\\])""", r"\1", literal[1:-1])


def _restore_names(tree: ast.expr, names: dict[tuple[int, int], str]) -> None:
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            if (span := (node.col_offset, node.end_col_offset or 0)) not in names:
                raise _mistake(node, tr("Put each name in quotation marks, with commas between."))
            node.value = names[span]


def _check_brackets(text: str) -> None:
    opened = []
    for at, character in enumerate(text):
        if character == "(":
            opened.append(at)
        elif character == ")" and not opened:
            raise ExpressionError(tr("This bracket closes nothing."), at, at)
        elif character == ")":
            opened.pop()
    if opened:
        raise ExpressionError(tr("This bracket is never closed."), opened[-1], opened[-1])


def _mistake(node: ast.expr | ast.keyword, cause: str) -> ExpressionError:
    return ExpressionError(cause, node.col_offset, node.end_col_offset or 0)


def _kernel(node: ast.expr, scale: Scale | None) -> Kernel:
    try:
        return _built(node, scale)
    except ExpressionError:
        raise
    except PlaygroundError as refusal:
        raise _mistake(node, str(refusal)) from None


def _built(node: ast.expr, scale: Scale | None) -> Kernel:
    match node:
        case ast.BinOp(left, ast.Add(), right):
            return Sum((_kernel(left, scale), _kernel(right, scale)))
        case ast.BinOp(ast.BinOp(first, ast.Mult(), second), ast.Mult(), rest) if _is_number(
            first
        ) and _is_number(second):
            return _scaled(first, _scaled(second, _kernel(rest, scale)))
        case ast.BinOp(left, ast.Mult(), right):
            for weight, other in ((left, right), (right, left)):
                if _is_number(weight):
                    return _scaled(weight, _kernel(other, scale))
            return Product((_kernel(left, scale), _kernel(right, scale)))
        case ast.BinOp(op=operator) if type(operator) in _NOT_KERNELS:
            raise _mistake(node, tr(_NOT_KERNELS[type(operator)]))
        case ast.Name(name) if name in BASE_KERNELS:
            return default_kernel(name, scale)
        case ast.Call(ast.Name(name)) if name in BASE_KERNELS:
            return _basic(default_kernel(name, scale), node)
        case ast.Call(ast.Name("normalize" | "normalise"), [inner], []):
            return Normalized((_kernel(inner, scale),))
        case ast.Call(ast.Name("compose"), [outer, inner], []):
            return Composed((_kernel(outer, None), _kernel(inner, scale)))
        case ast.Call(ast.Name("view"), [inner, *inputs], []) if inputs:
            return _view(inner, inputs, scale)
        case ast.Call(ast.Name("view")) | ast.Name("view"):
            raise _mistake(node, tr("view takes a kernel and its inputs, as in view(rbf, 1, 2)."))
        case ast.Call(ast.Name("normalize" | "normalise")) | ast.Name("normalize"):
            raise _mistake(node, tr("normalize takes one kernel, as in normalize(poly)."))
        case ast.Call(ast.Name("compose")) | ast.Name("compose"):
            raise _mistake(node, tr("compose takes two kernels, as in compose(rbf, poly)."))
    called = node.func if isinstance(node, ast.Call) else node
    name, known = quoted(ast.unparse(called)), listed(BASE_KERNELS)
    raise _mistake(
        called, tr("{name} is not a kernel. The kernels are {known}.", name=name, known=known)
    )


def _view(inner: ast.expr, nodes: list[ast.expr], scale: Scale | None) -> Kernel:
    inputs = tuple(map(_input, nodes))
    names = scale.names if scale else ()
    try:
        if names:
            indices_of(inputs, names)
    except PlaygroundError as refusal:
        known = {*names, *range(1, len(names) + 1)}
        wrong = next(node for node, each in zip(nodes, inputs, strict=True) if each not in known)
        raise _mistake(wrong, str(refusal)) from None
    return View((_kernel(inner, scale and scale.viewed(inputs)),), inputs)


def _input(node: ast.expr) -> int | str:
    match node:
        case ast.Constant(str(value) | int(value)) if not isinstance(value, bool):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
            return -value
    cause = tr_later("{given} is no input. Give a position from 1, or a name in quotation marks.")
    raise _mistake(node, tr(cause, given=quoted(ast.unparse(node))))


def _is_number(node: ast.expr) -> bool:
    value = node.operand if isinstance(node, ast.UnaryOp) else node
    return isinstance(value, ast.Constant) and type(value.value) in (int, float)


def _scaled(weight: ast.expr, kernel: Kernel) -> Kernel:
    if ast.unparse(weight).startswith("-"):
        raise _mistake(weight, tr("A negative multiple of a kernel is not a kernel."))
    return Scaled((kernel,)).set("weight", ast.unparse(weight))


def _basic(kernel: Kernel, call: ast.Call) -> Kernel:
    names = listed(kernel.params())
    unnamed = tr_later("Name each setting of {kernel}: its settings are {names}.")
    unknown = tr_later("{name} is not a setting of {kernel}: its settings are {names}.")
    if not names:
        unnamed = unknown = tr_later("{kernel} has no settings.")
    if call.args:
        raise _mistake(call.args[0], tr(unnamed, kernel=kernel.name, names=names))
    for index, word in enumerate(call.keywords):
        if word.arg is None or word.arg not in kernel.params():
            cause = tr(unknown, name=quoted(word.arg), kernel=kernel.name, names=names)
            raise _mistake(word, cause)
        if word.arg in (earlier.arg for earlier in call.keywords[:index]):
            raise _mistake(word, tr("{name} is given twice.", name=word.arg))
        try:
            kernel = kernel.set(word.arg, ast.unparse(word.value))
        except PlaygroundError as refusal:
            raise _mistake(word.value, str(refusal)) from None
    return kernel


@dataclass(frozen=True)
class KernelParam(Param):
    """Declares a model's kernel, which may be given as an expression."""

    def parse(self, value: Any, name: str = "") -> Kernel:
        return value if isinstance(value, Kernel) else parse_kernel(str(value))

    def plain(self, value: Kernel) -> str:
        return str(value)
