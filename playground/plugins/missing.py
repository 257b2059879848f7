"""What stands in for a model whose plug-in is not loaded, or does not load."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Self

from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.task import Task
from playground.core.text import quoted, shortened, valid_text
from playground.models import Fit, Model, Problem, find_model, models_for
from playground.plugins.loading import failure_of
from playground.plugins.source import Source, source_of


@dataclass(frozen=True)
class MissingModel(Model):
    """It keeps its settings as they were saved, and only says why it cannot learn."""

    description = tr_later("Its plug-in is not loaded.")

    kept: dict[str, Any] = field(default_factory=dict, hash=False)
    before: Model | None = None  # what it was, if its plug-in has been loaded
    failure: str = ""  # why that does not load now

    def plain(self) -> dict[str, Any]:
        return dict(self.kept)

    def updated(self, changes: Mapping[str, Any]) -> Self:
        return replace(self, kept={**self.kept, **changes}, before=None) if changes else self

    def check(self, problem: Problem) -> None:
        self.learn(problem)

    def learn(self, problem: Problem) -> Fit:
        missing = tr(
            "The model {name} is missing. Load its plug-in from the File menu, or with --plugin.",
            name=quoted(self.name),
        )
        raise PlaygroundError(self.failure or missing)


@cache
def _missing(name: str, task: Task, source: Source | None = None) -> type[MissingModel]:
    title = shortened(" ".join(valid_text(name).split()), 60)
    facts = {"name": name, "title": title, "task": task, "plugin_source": source}
    return type(MissingModel.__name__, (MissingModel,), facts)


def task_of(name: str, likely: Task) -> Task:
    """That of the model with this name, if there is one."""
    return kind.task if (kind := find_model(name)) else likely


def model_or_missing(name: str, task: Task) -> type[Model]:
    """The model of this name for this task, or a stand-in. It never loads anything."""
    if (kind := find_model(name)) and kind.task is task:
        return kind
    # An estimator that was saved from Python has not the name that its plug-in gives it.
    named = [kind for kind in models_for(task) if getattr(kind, "alias", None) == name]
    return named[0] if named else _missing(name, task)


def carried_over(model: Model, kind: type[Model]) -> Model:
    """With the settings that it still takes. One left at its default follows the new default."""
    if isinstance(model, MissingModel) and model.before is not None:
        model = model.before
    usual = type(model)().plain()
    return restored_model(kind, {k: v for k, v in model.plain().items() if v != usual.get(k)})


def restored_model(kind: type[Model], settings: Mapping[str, Any]) -> Model:
    """With those of the settings that it takes. A stand-in takes them all."""
    model = kind()
    if isinstance(model, MissingModel):
        return model.updated(settings)
    for name in (name for name in kind.params() if name in settings):
        with suppress(PlaygroundError):
            model = model.set(name, settings[name])
    return model


def current(model: Model) -> Model:
    """The model as its plug-in now has it. If nothing has changed, the very same."""
    source = source_of(type(model))
    if source is None and not isinstance(model, MissingModel):
        return model
    kind = model_or_missing(model.name, model.task)
    if not issubclass(kind, MissingModel):
        return model if kind is type(model) else carried_over(model, kind)
    source, failure = failure_of(source.path) if source else (None, "")
    before = model.before if isinstance(model, MissingModel) else model
    stand_in = _missing(model.name, model.task, source)(model.plain(), before, failure)
    return model if stand_in == model else stand_in
