"""Calls into an estimator: its warnings are collected, and its errors made plain."""

import inspect
import re
import threading
import traceback
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.text import shortened

_LONGEST = 260  # characters

# Python's warning filters belong to the process, so overlapping calls share one change to them.
_lock = threading.Lock()
_listening: dict[int, list[Warning]] = {}
_restore = ExitStack()


def _start_listening() -> None:
    _restore.enter_context(warnings.catch_warnings())
    usual = warnings.showwarning

    def show(message: Any, *where: Any) -> None:
        if (heard := _listening.get(threading.get_ident())) is None:
            usual(message, *where)
        else:
            heard.append(message)

    warnings.simplefilter("always")
    warnings.showwarning = show  # type: ignore[assignment]


@contextmanager
def calling(estimator: Any) -> Iterator[list[Warning]]:
    """Gives the list that this thread's warnings go to."""
    heard: list[Warning] = []
    with _lock:
        if not _listening:
            _start_listening()
        outer = _listening.get(threading.get_ident())
        _listening[threading.get_ident()] = heard
    try:
        yield heard
    except PlaygroundError:
        raise
    except Exception as failure:
        raise PlaygroundError(_explained(estimator, failure)) from failure
    finally:
        with _lock:
            del _listening[threading.get_ident()]
            if outer is not None:
                _listening[threading.get_ident()] = outer
            if not _listening:
                _restore.close()


def said_by(estimator: Any, message: object) -> str:
    """On one line, without the advice and the links that follow its first paragraph."""
    first = re.split(r"\n\s*\n|\nSTOP", str(message).strip())[0]
    text = shortened(" ".join(first.split()).rstrip(":"), _LONGEST)
    return tr("{estimator}: {message}", estimator=type(estimator).__name__, message=text)


def _explained(estimator: Any, failure: Exception) -> str:
    """With the place, if it is in a class of the user's own."""
    parts = estimator.get_params().values() if hasattr(estimator, "get_params") else ()
    kinds = map(type, [estimator, *parts])
    own = {
        function.__code__.co_filename
        for kind in kinds
        for function in vars(kind).values()
        if inspect.isfunction(function) and not function.__module__.startswith("sklearn.")
    }
    frames = [f for f in traceback.extract_tb(failure.__traceback__) if f.filename in own]
    if not frames:
        return said_by(estimator, str(failure) or type(failure).__name__)
    return tr(
        "{file}, line {line}: {message}",
        file=Path(frames[-1].filename).name,
        line=frames[-1].lineno,
        message=said_by(estimator, f"{type(failure).__name__}: {failure}"),
    )
