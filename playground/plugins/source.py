"""A plug-in's code, and the line in it that a message should name."""

import ast
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Any

from playground.core.messages import tr
from playground.core.text import valid_text
from playground.models import Model

Place = tuple[str, int]  # a file and a line


@dataclass(frozen=True)
class Source:
    path: Path
    text: str = ""  # as it was when it was run
    package: Path | None = None  # the folder or module of an installed plug-in
    entry_point: str = ""

    def own_place(self, frames: Iterable[tuple[FrameType, int]]) -> Place | None:
        """The first of these frames that runs its code."""
        places = ((frame.f_code.co_filename, line) for frame, line in frames)
        own = self.package or self.path
        return next((place for place in places if Path(place[0]).is_relative_to(own)), None)

    def place_of(self, name: str) -> Place | None:
        """Where the file defines this class or variable."""
        for node in self._tree().body:
            targets = [*getattr(node, "targets", ()), getattr(node, "target", node)]
            if any(name in (getattr(t, "name", ""), getattr(t, "id", "")) for t in targets):
                return str(self.path), node.lineno
        return None

    def result_of(self, function: Callable[..., Any]) -> Place | None:
        """The function's `return`, or its first line unless it has exactly one."""
        code = getattr(function, "__code__", None)
        if code is None or not Path(code.co_filename).is_relative_to(self.package or self.path):
            return None
        lines = {line for *_, line in code.co_lines()}
        nodes = ast.walk(self._tree()) if code.co_filename == str(self.path) else ()
        returns = [n.lineno for n in nodes if isinstance(n, ast.Return) and n.lineno in lines]
        return code.co_filename, returns[0] if len(returns) == 1 else code.co_firstlineno

    def message(self, place: Place | None, problem: str) -> str:
        file = valid_text(os.path.basename(place[0] if place else self.path))
        if place is None:
            return tr("{file}: {problem}", file=file, problem=problem)
        return tr("{file}, line {line}: {problem}", file=file, line=place[1], problem=problem)

    def _tree(self) -> ast.Module:
        with suppress(SyntaxError, ValueError):
            return ast.parse(self.text)
        return ast.Module([], [])


def source_of(kind: type[Model]) -> Source | None:
    """None for a model that no plug-in gave."""
    return getattr(kind, "plugin_source", None)


def file_of(kind: type[Model]) -> Path | None:
    """The file that the user loaded the model from."""
    return getattr(kind, "plugin_file", None)
