"""A true curve as text, such as sin(2*pi*x). The text is parsed and never run."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from playground.core.arrays import Floats
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.text import number, quoted

Function = Callable[[Floats], Floats]

MAX_LENGTH = 400
FUNCTIONS: dict[str, Callable[..., Floats]] = {
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    "exp": np.exp,
    "ln": np.log,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sign": np.sign,
    "step": lambda x: np.heaviside(x, 1.0),
    "floor": np.floor,
    "ceil": np.ceil,
    "round": np.round,
    "min": np.minimum,
    "max": np.maximum,
}
_OF_TWO = "min", "max"
_CONSTANTS = {"pi": np.pi, "π": np.pi, "e": np.e}
_OPERATORS = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}
_TYPESET = str.maketrans("−×·÷", "-**/")
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
    r"|(?P<name>π|[A-Za-z_][A-Za-z_0-9]*)|(?P<sign>\*\*|[-+*/^(),])|(?P<other>\S)"
)
_DEEPEST = 40
_PROBES = 4000
_LARGEST = 1e9
_POLE = 1000  # times the largest value on the probes


class FormulaError(PlaygroundError):
    """A mistake, and the characters from `start` up to `end` where it lies."""

    def __init__(self, cause: str, start: int, end: int, whole: bool = False) -> None:
        placed = tr("At character {at} of the truth: {cause}", at=start + 1, cause=cause)
        super().__init__(cause if whole else placed)
        self.cause = cause
        self.start = start
        self.end = max(end, start + 1)


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str
    start: int

    def mistake(self, cause: str) -> FormulaError:
        return FormulaError(cause, self.start, self.start + len(self.text))


def _applied(function: Callable[..., Floats], *arguments: Function) -> Function:
    return lambda x: function(*[argument(x) for argument in arguments])


def _constant(value: float) -> Function:
    return lambda x: np.full(np.shape(x), value)


class _Parser:
    """Recursive descent: a sum of products of signed powers of atoms."""

    def __init__(self, text: str) -> None:
        found = _TOKEN.finditer(text.translate(_TYPESET))
        self._tokens = [_Token(each.lastgroup or "", each[0], each.start()) for each in found]
        self._tokens.append(_Token("end", "", len(text.rstrip()) - 1))
        self._depth = 0

    def whole(self) -> Function:
        function = self._sum()
        if (token := self._tokens[0]).kind != "end":
            raise self._out_of_place(token)
        return function

    def _take(self, *texts: str) -> _Token | None:
        return self._tokens.pop(0) if self._tokens[0].text in texts else None

    def _sum(self) -> Function:
        left = self._product()
        while sign := self._take("+", "-"):
            left = _applied(_OPERATORS[sign.text], left, self._product())
        return left

    def _product(self) -> Function:
        left = self._signed()
        while sign := self._take("*", "/"):
            left = _applied(_OPERATORS[sign.text], left, self._signed())
        return left

    def _signed(self) -> Function:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise self._tokens[0].mistake(tr("It is nested too deeply."))
        if sign := self._take("+", "-"):
            value = _applied(np.negative if sign.text == "-" else np.positive, self._signed())
        else:
            value = self._atom()
            if self._take("^", "**"):
                value = _applied(np.power, value, self._signed())
        self._depth -= 1
        return value

    def _atom(self) -> Function:
        token = self._tokens.pop(0)
        name = token.text.lower()
        if token.kind == "number":
            return _constant(float(token.text))
        if token.text == "(":
            return self._closed(token, self._sum())
        if name == "x":
            return lambda x: x
        if name in _CONSTANTS:
            return _constant(_CONSTANTS[name])
        if name in FUNCTIONS:
            return self._call(token, name)
        if token.kind == "name":
            unknown = tr(
                "{name} is unknown. Use x, pi, e or one of {functions}.",
                name=quoted(token.text),
                functions=", ".join(FUNCTIONS),
            )
            raise token.mistake(unknown)
        if token.kind == "other":
            raise self._out_of_place(token)
        if token.kind == "end":
            raise token.mistake(tr("A number, x or a function must follow this."))
        raise token.mistake(tr("A number, x or a function must come before this."))

    def _call(self, token: _Token, name: str) -> Function:
        if (bracket := self._take("(")) is None:
            raise token.mistake(tr("A function needs brackets, as in {name}(x).", name=name))
        arguments = [self._sum()]
        while self._take(","):
            arguments.append(self._sum())
        function = self._closed(bracket, _applied(FUNCTIONS[name], *arguments))
        if name in _OF_TWO and len(arguments) != 2:
            raise token.mistake(tr("It takes two values, as in {name}(x, 0.5).", name=name))
        if name not in _OF_TWO and len(arguments) != 1:
            raise token.mistake(tr("It takes one value, as in {name}(0.5*x).", name=name))
        return function

    def _closed(self, bracket: _Token, inside: Function) -> Function:
        if self._take(")"):
            return inside
        if self._tokens[0].kind == "end":
            raise bracket.mistake(tr("This bracket is never closed."))
        raise self._out_of_place(self._tokens[0])

    def _out_of_place(self, token: _Token) -> FormulaError:
        if token.text == ")":
            return token.mistake(tr("This bracket closes nothing."))
        if token.text == ",":
            return token.mistake(tr("Write decimals with a point, as in 0.5."))
        if token.kind == "other":
            cause = tr(
                "{text} has no meaning here. Write, say, x^2 - sin(2*pi*x).",
                text=quoted(token.text),
            )
            return token.mistake(cause)
        return token.mistake(tr("A sign is missing before this. Write a product as 2*x."))


@lru_cache(maxsize=32)
def parse_formula(text: str, low: float = 0.0, high: float = 1.0) -> Function:
    """The function, which is finite for every x from low to high."""
    if len(text) > MAX_LENGTH:
        cause = tr("It is over {limit:,} characters long.", limit=MAX_LENGTH)
        raise FormulaError(cause, MAX_LENGTH, len(text))
    if not text.strip():
        raise FormulaError(tr("Type a function of x, such as sin(2*pi*x)."), 0, 0, whole=True)
    raw = np.errstate(all="ignore")(_Parser(text).whole())
    if fault := _why_unusable(raw, low, high):
        raise FormulaError(fault, 0, len(text), whole=True)

    def function(x: Floats) -> Floats:
        x = np.asarray(x, float)
        y = raw(x)
        if np.isfinite(y).all():
            return y
        # A single gap, like that of sin(x)/x at 0, takes the value beside it.
        beside = raw(x + 1e-9 * (high - low) * np.where(x < (low + high) / 2, 1, -1))
        return np.where(np.isfinite(y), y, np.nan_to_num(beside, posinf=0.0, neginf=0.0))

    return function


@np.errstate(all="ignore")
def _why_unusable(function: Function, low: float, high: float) -> str:
    step = (high - low) / _PROBES
    x = low + step * (np.arange(_PROBES) + 0.5**0.5)  # no round number is among them
    y = function(x)
    ends = {"low": number(low, 3), "high": number(high, 3)}

    def place(at: float) -> str:
        return number(low + (high - low) * round((at - low) / (high - low), 3), 3)

    if np.isnan(y).any():
        return tr(
            "The curve is undefined at x = {x}. It needs a value for every x from {low} to {high}.",
            x=place(np.quantile(x[np.isnan(y)], 0.5, method="nearest")),
            **ends,
        )
    # A pole lies between two probes, at an end or where the curve is largest or bends most.
    most = min(_POLE * max(np.abs(y).max(), 1.0), _LARGEST)
    bends = 1 + np.argsort(-np.abs(np.diff(y, 2)))[:6]
    for start in np.append(bends, [np.abs(y).argmax(), 0, -1]):
        at, size = _peak(function, x[start], 2 * step, low, high)
        if size > most or np.abs(y[start]) > most:
            return tr(
                "The curve is infinite, or too large to draw points from, near x = {x}. "
                "It needs a finite value for every x from {low} to {high}.",
                x=place(at),
                **ends,
            )
    return ""


def _peak(
    function: Function, at: float, reach: float, low: float, high: float
) -> tuple[float, float]:
    """The place and size of the largest finite value near `at`, found by zooming in."""
    size = 0.0
    for _ in range(6):
        x = np.linspace(max(low, at - reach), min(high, at + reach), 101)
        sizes = np.nan_to_num(np.abs(function(x)), posinf=0.0)
        if sizes.max() > size:
            at = x[sizes.argmax()]
            size = sizes.max()
        reach /= 50
    return at, size
