"""Python source from values. Users' text only ever gets into it through `literal`."""

import ast
import inspect
import math
import re
import sys
import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

WIDTH = 100
_LONG_CALL = re.compile(r"(model = | +(?:\w+=)?)([A-Z]\w*\(.+\))(,?)")
_IMPORTS = {
    "base64": "import base64",
    "io": "import io",
    "json": "import json",
    "zlib": "import zlib",
    "plt": "import matplotlib.pyplot as plt",
    "np": "import numpy as np",
    "playground": "import playground",
    "Patch": "from matplotlib.patches import Patch",
}
_SCIKIT_LEARN = {
    "cluster": "KMeans",
    "decomposition": "KernelPCA PCA",
    "discriminant_analysis": "LinearDiscriminantAnalysis QuadraticDiscriminantAnalysis",
    "gaussian_process": "GaussianProcessRegressor kernels",
    "linear_model": "LinearRegression LogisticRegression Ridge",
    "metrics": "pairwise",
    "mixture": "GaussianMixture",
    "model_selection": "FixedThresholdClassifier",
    "naive_bayes": "GaussianNB",
    "neighbors": "KNeighborsClassifier KNeighborsRegressor",
    "pipeline": "make_pipeline",
    "preprocessing": "FunctionTransformer MinMaxScaler PolynomialFeatures StandardScaler",
    "svm": "SVC",
    "tree": "DecisionTreeClassifier DecisionTreeRegressor",
}


class Unwritable(Exception):
    """The value has no form that another process could read."""


class Code(str):
    """Source that `literal` leaves as it is."""


def literal(value: Any, found: dict[str, str] | None = None) -> str:
    """On one line. Estimators, classes and functions add their names and modules to `found`."""
    match value:
        case Code():
            return value
        case np.generic():
            return literal(value.item())
        case np.ndarray():
            return f"np.array({literal(value.tolist(), found)})"
        case str():
            text = repr(str(value))  # it escapes whatever cannot be printed
            return text if '"' in value or "'" in value else f'"{text[1:-1]}"'
        case float() if not math.isfinite(value):
            return repr(value).replace("inf", "np.inf").replace("nan", "np.nan")
        case None | bool() | int() | float():
            return repr(value)
        case list():
            return f"[{', '.join(literal(item, found) for item in value)}]"
        case tuple():
            return f"({literal(list(value), found)[1:-1]}{',' * (len(value) == 1)})"
        case dict():
            pairs = (f"{literal(k, found)}: {literal(v, found)}" for k, v in value.items())
            return f"{{{', '.join(pairs)}}}"
    if found is None:
        raise Unwritable
    if isinstance(value, type) or not hasattr(value, "get_params"):
        return _imported(value, found)
    usual, given = inspect.signature(type(value)).parameters, value.get_params(deep=False)
    changed = {
        name: Code(literal(setting, found))
        for name, setting in given.items()
        if name not in usual or repr(setting) != repr(usual[name].default)
    }
    return call(_imported(type(value), found), **changed)


def _imported(thing: Any, found: dict[str, str]) -> str:
    """Its name, which the shortest module path that has it is to provide."""
    name, path = getattr(thing, "__name__", ""), getattr(thing, "__module__", "").split(".")
    for depth in range(1, len(path) + 1):
        module = sys.modules.get(dotted := ".".join(path[:depth]))
        importable = dotted != "__main__" and all(map(str.isidentifier, [*path, name]))
        has_it = importable and getattr(module, name, None) is thing
        if has_it and found.setdefault(name, dotted) == dotted:
            return name
    raise Unwritable


def call(name: str, /, *given: Any, **named: Any) -> Code:
    return Code(f"{name}({', '.join(arguments(given, named))})")


def arguments(given: Iterable[Any], named: Mapping[str, Any]) -> list[str]:
    return [*map(literal, given), *(f"{name}={literal(value)}" for name, value in named.items())]


def bracketed(start: str, items: Iterable[str], end: str, fill: bool = False) -> str:
    """On one line if they fit. Otherwise each item has its own, unless they are to `fill` them."""
    items = list(items)
    if len(line := f"{start}{', '.join(items)}{end}") <= WIDTH:
        return line
    lines: list[str] = []
    for item in items:
        if fill and lines and len(lines[-1]) + len(item) + 2 <= WIDTH:
            lines[-1] += f" {item},"
        else:
            lines.append(f"    {item},")
    return "\n".join([start, *lines, end])


def folded(code: str) -> str:
    """With each call that is too long for its line broken at its arguments."""
    lines = []
    for line in code.split("\n"):
        indent, found = line[: len(line) - len(line.lstrip())], _LONG_CALL.fullmatch(line)
        if len(line) <= WIDTH or not found:
            lines.append(line)
            continue
        start, whole, end = found.groups()
        node = ast.parse(whole, mode="eval").body
        assert isinstance(node, ast.Call)
        given = [ast.get_source_segment(whole, each) for each in (*node.args, *node.keywords)]
        inner = folded("\n".join(f"{indent}    {each}," for each in given))
        lines += [f"{start}{ast.unparse(node.func)}(", inner, f"{indent}){end}"]
    return "\n".join(lines)


def comment(*sentences: str) -> str:
    """For our own words only."""
    return textwrap.fill(" ".join(sentences), WIDTH, initial_indent="# ", subsequent_indent="# ")


def names_in(code: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}


def imports_for(code: str, found: Mapping[str, str]) -> str:
    """The import statements for the names that it uses."""
    used = names_in(code)
    homes = {n: f"sklearn.{home}" for home, names in _SCIKIT_LEARN.items() for n in names.split()}
    modules: dict[str, list[str]] = {}
    for name, module in sorted({**homes, **found}.items()):
        if name in used:
            modules.setdefault(module, []).append(name)
    lines = [line for name, line in _IMPORTS.items() if name in used]
    lines += [f"from {module} import {', '.join(modules[module])}" for module in sorted(modules)]
    return "\n".join(lines)
