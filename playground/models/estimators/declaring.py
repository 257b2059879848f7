"""From an estimator's parameters to declared settings."""

import inspect
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.params import Param, Switch
from playground.core.text import listed
from playground.models.estimators.known import MINOR, OTHER_MEANINGS, PLUMBING, USUAL, Usual
from playground.models.estimators.params import Options, Quantity

_FAR, _NEAR = 1e12, 1e-12  # for the ends that a constraint leaves open
_LONGEST_HELP, _LONGEST_WORD = 90, 16  # characters
_SHARES = "max_features", "max_samples"  # counts too, but no count suits all data


class Parameter(NamedTuple):
    path: str  # as `set_params` takes it
    owner: Any
    value: Any
    searched: bool = False  # whether a search around it chooses its value

    @property
    def name(self) -> str:
        return self.path.rpartition("__")[2]

    @property
    def usual(self) -> Usual | None:
        kind = type(self.owner)
        if {*kind.__module__.split("."), kind.__name__} & {*OTHER_MEANINGS.get(self.name, ())}:
            return None
        return USUAL.get(self.name) or MINOR.get(self.name)

    @property
    def rank(self) -> int:
        """Lowest for those that matter most: the usual ones, and then a user's own."""
        if self.name in USUAL and self.usual is not None:
            return list(USUAL).index(self.name)
        is_own = self.usual is None and not type(self.owner).__module__.startswith("sklearn.")
        return len(USUAL) + (not is_own)


def parameters(estimator: Any) -> Iterator[Parameter]:
    """Nested ones too, but no plumbing."""
    every = estimator.get_params()
    searched = set(_searched(every))
    for path, value in every.items():
        owner = every.get(path.rpartition("__")[0], estimator)
        parameter = Parameter(path, owner, value, path in searched)
        if not {parameter.name, f"{type(owner).__name__}.{parameter.name}"} & PLUMBING:
            yield parameter


def _searched(every: dict[str, Any]) -> Iterator[str]:
    for path, grids in every.items():
        owner, nested, name = path.rpartition("__")
        if name in ("param_grid", "param_distributions"):
            for grid in grids if isinstance(grids, list) else [grids]:
                yield from (f"{owner}{nested}estimator__{key}" for key in grid)


def declaration(parameter: Parameter, label: str) -> tuple[Param, Any] | None:
    """Its setting and that one's default. None if no control could show its value."""
    name, value = parameter.name, parameter.value
    if name == "random_state" or parameter.searched or not parameter.path.isidentifier():
        return None
    rules = getattr(parameter.owner, "_parameter_constraints", {}).get(name, [])
    rules = rules if isinstance(rules, list) else []
    words = _words(rules)
    intervals = [rule for rule in rules if type(rule).__name__ == "Interval"]
    layers = 0
    if name == "hidden_layer_sizes" and isinstance(value, tuple | list) and len(set(value)) == 1:
        layers, value = len(value), value[0]
    is_switch = isinstance(value, bool | np.bool_)
    is_number = isinstance(value, Real) and not is_switch
    is_word = isinstance(value, str | bool | None) and any(value is w or value == w for w in words)
    about = _about(parameter)
    if len(label) > _LONGEST_WORD:  # it must wrap, or it would widen the panel
        label = label.replace("_", "_\N{ZERO WIDTH SPACE}")
    if is_switch and len(words) <= 2:
        return Switch(label, about), bool(value)
    if is_number or (is_word and intervals):
        slider = _quantity(parameter, value, intervals, label, about)
        words = [word for word in words if not isinstance(word, bool)]
        words += [value] if is_number and math.isinf(value) else []
        if len(words):
            hint = tr("Or type {words}.", words=listed(map(str, words)))
            slider = replace(slider, words=tuple(words), help=f"{tr(slider.help)} {hint}")
        try:
            return replace(slider, layers=layers), slider.parse(value)
        except PlaygroundError:
            return None
    if is_word and len(words) > 1:
        texts = {str(word): str(word) for word in words}
        return Options(label, about, texts, {str(word): word for word in words}), str(value)
    return None


def _about(parameter: Parameter) -> str:
    """The first sentence on it in the estimator's docstring, if that is short."""
    kind = type(parameter.owner)
    entry = rf"^{re.escape(parameter.name)} ?:.*\n((?: +\S.*\n?)+)"
    found = re.search(entry, inspect.getdoc(kind) or "", re.MULTILINE)
    text = re.sub(r":\w+:|[`~*]", "", " ".join(found[1].split())) if found else ""
    first = re.split(r"(?<=[.:]) (?=[A-Z])", text)[0].rstrip(".:")
    if 0 < len(first) <= _LONGEST_HELP:
        return f"{first}."
    return tr("A parameter of {estimator}.", estimator=kind.__name__)


def _words(rules: list[Any]) -> list[Any]:
    """The values other than numbers that the rules allow."""
    words: list[Any] = []
    for rule in rules:
        if type(rule).__name__ == "StrOptions":
            # The canvas has points, never a table of their distances.
            offered = rule.options - rule.deprecated
            words += sorted(word for word in offered if not word.startswith("precomputed"))
        elif rule is None:
            words.append(None)
        elif rule is bool or (isinstance(rule, str) and rule == "boolean"):
            words += [True, False]
    return words


def _quantity(
    parameter: Parameter, value: Any, intervals: list[Any], label: str, about: str
) -> Quantity:
    counts = [each for each in intervals if each.type is Integral]
    reals = [each for each in intervals if each.type is not Integral]
    usual = parameter.usual
    if not intervals:
        whole = isinstance(value, Integral) and (usual is None or isinstance(usual.low, int))
    elif counts and reals:
        shared = parameter.name in _SHARES
        whole = isinstance(value, Integral) if isinstance(value, Real) else not shared
        usual = usual if whole else None
    else:
        whole = bool(counts)
    least, most = _limits((counts if whole else reals)[:1], whole)
    known = float(value) if isinstance(value, Real) and math.isfinite(value) else None
    usual = usual or _guessed(known, least, most, whole)
    low, high = max(usual.low, least), min(usual.high, most)
    if low >= high:
        usual = _guessed(known, least, most, whole)
        low, high = max(usual.low, least), min(usual.high, most)
    if known is not None and (known > 0 or not usual.log):
        low, high = min(low, known), max(high, known)
    if whole:
        low, high = math.ceil(low), math.floor(high)
    return Quantity(
        label,
        usual.help or about,
        low,
        high,
        symbol=label,
        whole=whole,
        scale="log" if usual.log else "linear",
        limits=(min(least, low), max(most, high)),
        measure="spread",
        flexibility=usual.flexibility,
        slider_units=0 if whole else usual.units,
        unlimited=parameter.name.startswith(("max_", "n_components")),
    )


def _limits(intervals: list[Any], whole: bool) -> tuple[float, float]:
    least, most = -_FAR, _FAR
    for each in intervals:
        gap = 1 if whole else _NEAR
        if each.left is not None:
            least = max(least, each.left + gap * (each.closed in ("right", "neither")))
        if each.right is not None:
            most = min(most, each.right - gap * (each.closed in ("left", "neither")))
    return least, most


def _guessed(value: float | None, least: float, most: float, whole: bool) -> Usual:
    """A range from the constraints where they are narrow, and else around the value."""
    if whole:
        low = least if least > -_FAR else min(1, value if value is not None else 1)
        high = max(20, 4 * (value or 0), 4 * low)
        return Usual(max(low, 1), high, True) if high > 100 else Usual(low, high)
    if most - least <= 10 and not 0 < (value or 0) < 0.01:
        # An open end is just inside a round number, where a slider's stop would be refused.
        low, high = round(least, 6), round(most, 6)
        return Usual(low + 0.01 * (low != least), high - 0.01 * (high != most))
    if (value or 0) > 0 or least >= 0:
        middle = 10.0 ** round(math.log10(value or 0.1))
        return Usual(max(middle / 100, round(least, 6) * 1.1), middle * 100, True)
    reach = 5 * max(1, abs(value or 0))
    return Usual(-reach, reach)
