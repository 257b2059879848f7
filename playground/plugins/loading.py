"""Runs a plug-in's code and registers its models. No saved file ever leads here."""

import importlib.util
import inspect
import os
import re
import sys
import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.params import Number
from playground.core.task import Task
from playground.core.text import quoted, shortened, valid_text
from playground.models import (
    Model,
    ModelDisplay,
    Unsupervised,
    all_models,
    display_of,
    estimators,
    find_model,
    model_named,
    register,
    unregister,
)
from playground.plugins.adapter import adapted
from playground.plugins.guard import Guard, NeverReturned
from playground.plugins.simple import Learner
from playground.plugins.source import Source, file_of
from playground.plugins.wrapping import guarded_display, guarded_model

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP = "playground.models"
_MOST_IN_SIGHT, _LONGEST_LINE = 4, 90
_LIMITS = Number("", "", 0.01, 1e9)

Models = dict[type[Model], type[ModelDisplay[Any, Any]]]


@dataclass(frozen=True)
class Plugin:
    """Its models with their displays, or else why it has none."""

    source: Source
    models: Models = field(default_factory=dict)
    failure: str = ""


_loaded: dict[Path, Plugin] = {}


def failure_of(path: Path) -> tuple[Source | None, str]:
    """The code that was last read from this file, and why it did not load, if it did not."""
    plugin = _loaded.get(path)
    return (plugin.source, plugin.failure) if plugin else (None, "")


def is_loaded(path: Path) -> bool:
    """Whether it is a plug-in's file, under any name, even of one that failed to load."""
    files = filter(None, [*_loaded, *map(file_of, all_models())])
    return os.path.exists(path) and any(os.path.exists(f) and f.samefile(path) for f in files)


def read_file(path: Path) -> Plugin:
    """Runs the file. Nothing changes until the result is installed."""
    path = Path(os.path.realpath(path))
    try:
        if path.suffix.lower() != ".py" or (path.exists() and not path.is_file()):
            return _failed(Source(path), tr("A plug-in must be a .py file."))
        source = Source(path, importlib.util.decode_source(path.read_bytes()))
    except OSError as error:
        text = tr("Cannot read {path}: {cause}.", path=valid_text(str(path)), cause=error.strerror)
        return Plugin(Source(path), failure=text)
    except (SyntaxError, UnicodeError):
        return _failed(Source(path), tr("Save it as UTF-8 text."))
    return _attempt(source, lambda: _models_in(_run(source), source))


def _failed(source: Source, problem: str) -> Plugin:
    return Plugin(source, failure=source.message(None, problem))


def _attempt(source: Source, work: Callable[[], Models]) -> Plugin:
    os.environ.setdefault("MPLBACKEND", "Agg")  # a plot's own window would crash ours
    all_models()  # it may import any of them, which must not race with another thread's import
    try:
        models = Guard(source).run(work)
    except (PlaygroundError, NeverReturned) as failure:
        return Plugin(source, failure=str(failure))
    lack = tr("It has no model. Its class must inherit from Classifier, Regressor or Clusterer.")
    return Plugin(source, models) if models else _failed(source, lack)


def _run(source: Source) -> ModuleType:
    """From the text, since cached byte code can miss a second save within one second."""
    module = ModuleType(f"playground_plugin_{uuid.uuid4().hex}")
    module.__file__ = str(source.path)
    if str(source.path.parent) not in sys.path:  # it may import the files beside it
        sys.path.append(str(source.path.parent))
    importlib.invalidate_caches()
    sys.modules[module.__name__] = module  # dataclasses look for it there
    try:
        exec(compile(source.text, source.path, "exec", dont_inherit=True), vars(module))
    finally:
        del sys.modules[module.__name__]
    return module


def _models_in(module: ModuleType, source: Source) -> Models:
    """Its own classes and the estimators in its variables. An estimator's parts are left out."""

    def is_own(value: object) -> bool:
        home = value.__module__ if isinstance(value, type) else module.__name__
        return f"{home}.".startswith(f"{module.__name__}.") and _is_model(value)

    found = {name: v for name, v in vars(module).items() if name[0] != "_" and is_own(v)}
    instances = [value for value in found.values() if not isinstance(value, type)]
    parts = [part for each in instances for part in each.get_params().values()]
    parts += [type(each) for each in (*instances, *parts)]
    bases = {base for each in found.values() for base in getattr(each, "__bases__", ())}
    models: Models = {}
    for name, value in found.items():
        unfinished = isinstance(value, type) and value in bases and not _is_complete(value)
        if not unfinished and not any(value is part for part in parts):
            models |= _converted(name, value, source, vars(module).get("TIME_LIMIT"))
            parts.append(value)  # it may have a second name
    return models


def _is_model(value: object) -> bool:
    if isinstance(value, type) and issubclass(value, Model):
        return hasattr(value, "name")
    return (isinstance(value, type) and issubclass(value, Learner)) or estimators.is_estimator(
        value
    )


def _is_complete(kind: type) -> bool:
    methods = hasattr(kind, "fit") and (hasattr(kind, "predict") or hasattr(kind, "predict_proba"))
    return methods or (issubclass(kind, Model) and not inspect.isabstract(kind))


def _converted(name: str, value: Any, source: Source, limit: object) -> Models:
    seconds = None if limit is None else _LIMITS.parse(limit, "TIME_LIMIT")
    guard = Guard(source, source.place_of(name), seconds)
    kind: Any
    if isinstance(value, type) and issubclass(value, Learner):
        kind, display = adapted(value, guard), ModelDisplay
    else:
        if not (isinstance(value, type) and issubclass(value, Model)):
            value = estimators.model_of_estimator(value, name)
            value.title = name if name == value.title else f"{name} ({value.title})"
        kind, display = guarded_model(value, guard), guarded_display(display_of(value()), guard)
        if value in all_models() and source.package is None:  # the file has registered it
            unregister(value)
    if not (isinstance(kind.name, str) and re.fullmatch(r"\w[\w.-]{0,59}", kind.name)):
        raise guard.mistake(tr("A model's name must be one word, such as my-model."))
    if not (Task(kind.task).supervised or kind.offers(Unsupervised)):
        raise guard.mistake(tr("It has no targets, so its fit_type must be Unsupervised."))
    kind.title = str(getattr(kind, "title", kind.name))
    kind.description = shortened(kind.description or valid_text(source.path.name), _LONGEST_LINE)
    kind.in_sight = kind.in_sight or tuple(kind.params())[:_MOST_IN_SIGHT]
    kind.plugin_guard, kind.plugin_source = guard, source
    kind.plugin_file = None if source.package else source.path
    return {kind: display}


def installed_plugins() -> list[Plugin]:
    """Runs the packages that have an entry point, unless that has been done."""
    from importlib.metadata import entry_points

    done = {plugin.source.entry_point for plugin in list(_loaded.values())}
    return [_imported(point) for point in entry_points(group=GROUP) if point.value not in done]


def _imported(point: "EntryPoint") -> Plugin:
    # Finding a top-level package runs none of it.
    spec = importlib.util.find_spec(point.module.partition(".")[0])
    home = Path(spec.origin if spec and spec.origin else point.module)
    package = home.parent if home.stem == "__init__" else home
    source = Source(package / point.value, package=package, entry_point=point.value)

    def models() -> Models:
        value, module = point.load(), sys.modules[point.module]
        defining = inspect.getmodule(value) if isinstance(value, type) else None
        path = Path((defining or module).__file__ or home)
        text = path.read_text("utf-8", "replace") if path.suffix == ".py" else ""
        own = replace(source, path=path, text=text)
        if value is module:
            return _models_in(module, own)
        name, limit = getattr(value, "__name__", point.name), vars(module).get("TIME_LIMIT")
        return _converted(name, value, own, limit) if _is_model(value) else {}

    return _attempt(source, models)


def install(plugin: Plugin) -> Plugin:
    """Its models replace those that it had before. The result says if that was refused."""
    _remove(plugin.source.path)
    kinds = list(plugin.models)
    for index, kind in enumerate(kinds):
        if any(other.name == kind.name for other in (*all_models(), *kinds[:index])):
            clash = tr(
                "There is a model called {name} already. Rename yours.", name=quoted(kind.name)
            )
            guard: Guard = vars(kind)["plugin_guard"]
            plugin = Plugin(plugin.source, failure=str(guard.mistake(clash)))
    for kind, display in plugin.models.items():
        register(kind, display)
    _loaded[plugin.source.path] = plugin
    return plugin


def _remove(path: Path) -> None:
    for kind in _loaded.pop(path).models if path in _loaded else ():
        unregister(kind)


def load_plugin(path: str | os.PathLike[str]) -> list[str]:
    """Runs a plug-in file, and gives the names of its models."""
    plugin = install(read_file(Path(path).expanduser()))
    if plugin.failure:
        raise PlaygroundError(plugin.failure)
    return [kind.name for kind in plugin.models]


def requested_model(name: str) -> type[Model]:
    """For a name that the user has typed, which may be that of an installed plug-in."""
    failures: Iterable[str] = ()
    if not find_model(name):
        if name.startswith(estimators.PREFIX):
            return estimators.estimator_named(name)
        for plugin in installed_plugins():
            install(plugin)
        failures = [p.failure for p in _loaded.values() if p.failure and p.source.package]
    try:
        return model_named(name)
    except PlaygroundError as unknown:
        raise PlaygroundError(" ".join([str(unknown), *failures])) from None
