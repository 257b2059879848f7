"""The ways in which a script can fit the model again, from the most wanted to the least."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from itertools import product
from typing import Any, TypeGuard

import numpy as np

from playground.core.inputs import indices_of
from playground.core.messages import tr
from playground.core.params import Shares
from playground.core.task import Task
from playground.engine.training import FitAtStep
from playground.engine.validation.sampling import is_large
from playground.files.scripts.data import assigned
from playground.files.scripts.equivalents import EQUIVALENTS, Equivalent
from playground.files.scripts.writing import (
    Code,
    Unwritable,
    arguments,
    bracketed,
    call,
    comment,
    folded,
    literal,
)
from playground.kernels import Kernel, View
from playground.kernels.algebra import Combination
from playground.models import Model, Threshold
from playground.models.estimators import EstimatorModel
from playground.models.regressors import Uncertain

_MOST_FOR_SCIKIT_LEARN = 4_000_000  # training numbers


@dataclass(frozen=True)
class Refit:
    """Code that leaves a fitted `model`, and the expressions that use it."""

    code: str
    scikit_learn: bool = False
    outputs: str = "model.predict"
    losses: str = "model.losses(X)"
    train_losses: str = ""  # if `losses` would not give them
    quantized: str = "model.quantize(pixels)"
    has_band: bool = False
    found: dict[str, str] = field(default_factory=dict)  # names to import, and their modules


def refits(trained: FitAtStep) -> Iterator[Refit]:
    experiment, problem = trained.learned.experiment, trained.learned.problem
    model, found = experiment.model, dict[str, str]()
    subject, equivalents = literal(model.name), iter(list[Equivalent]())
    if _is_estimator(model):
        # The fit's own has its seed, and class numbers in place of labels.
        estimator = getattr(trained.fit, "estimator", None)
        try:
            subject = literal(model.estimator() if estimator is None else estimator, found)
        except Unwritable:
            return
        equivalents = iter([Equivalent([subject])])
    elif model.name in EQUIVALENTS:
        equivalents = EQUIVALENTS[model.name](model, trained.fit, problem)

    if trained.step < trained.learned.run.last:
        why = tr("scikit-learn cannot stop at the step that the app showed, so this uses the app.")
    elif not found and model.name not in EQUIVALENTS:
        why = tr("scikit-learn has no model that learns just like this one, so this uses the app.")
    elif found and not experiment.task.supervised:
        why = tr("An estimator has no error without targets, so the app fits and measures it.")
    elif is_large(experiment.data) or problem.inputs.size > _MOST_FOR_SCIKIT_LEARN:
        why = tr("This uses the app: the rows are too many to check scikit-learn's numbers on.")
    elif find_spec("sklearn") is None:
        why = tr(
            "This uses the app, because scikit-learn was not installed beside it to check the "
            "numbers with. For scikit-learn's code, install it there and export again."
        )
    else:
        why = tr("scikit-learn does not give the app's numbers here, so this uses the app.")
        if experiment.data.objects is None:
            for each in equivalents:
                yield replace(_with_scikit_learn(each, trained), found=found)
    for refit in _with_playground(trained, subject, why):
        yield replace(refit, found=found)


def _is_estimator(model: Model) -> TypeGuard[EstimatorModel]:
    """One in a plug-in file goes by its name instead."""
    return isinstance(model, EstimatorModel) and not getattr(model, "plugin_file", None)


def _data_of(task: Task) -> list[Code]:
    return [Code("X_train"), Code("y_train")][: 1 + task.supervised]


def _threshold_of(trained: FitAtStep) -> Threshold | None:
    return getattr(trained.fit, "threshold", None) if trained.threshold else None


def _with_scikit_learn(equivalent: Equivalent, trained: FitAtStep) -> Refit:
    experiment = trained.learned.experiment
    scaled, task = experiment.scales_inputs, experiment.task
    steps = ["StandardScaler()"] * scaled + equivalent.steps
    lines = [comment(equivalent.note), equivalent.setup]
    piped = len(steps) > 1
    lines.append(
        bracketed("model = make_pipeline(", steps, ")") if piped else f"model = {steps[0]}"
    )
    if threshold := _threshold_of(trained):
        settings = {"threshold": threshold.value, "pos_label": threshold.positive}
        given = arguments([Code("model")], settings)
        lines.append(bracketed("model = FixedThresholdClassifier(", given, ")"))
    lines.append(call("model.fit", *_data_of(task)))
    last, seen = ("model[-1]", "model[:-1].transform(X)") if piped else ("model", "X")
    quantized = f"{last}.{equivalent.centres}[model.predict(pixels)]"
    return Refit(
        folded("\n".join(filter(None, lines))),
        scikit_learn=True,
        has_band=equivalent.has_band,
        outputs="model.transform" if task is Task.PROJECTION else "model.predict",
        losses=equivalent.losses.format(last=last, seen=seen),
        quantized=f"model[0].inverse_transform({quantized})" if scaled else quantized,
    )


def _with_playground(trained: FitAtStep, subject: str, why: str) -> Iterator[Refit]:
    """First without the rows' ids and the inputs' domain, which few models look at."""
    experiment, problem = trained.learned.experiment, trained.learned.problem
    model = experiment.model
    settings = {} if _is_estimator(model) else _settings(trained)
    settings |= {"standardize": True} if experiment.scales_inputs else {}
    settings |= {"seed": experiment.seed} if experiment.seed and not _is_estimator(model) else {}
    after = []
    if trained.step < trained.learned.run.last:
        after.append(f"model = {call('model.at_step', trained.step)}")
    if threshold := _threshold_of(trained):
        exactly = {} if threshold.log_odds is None else {"log_odds": threshold.log_odds}
        moved = call("model.with_threshold", threshold.positive, threshold.value, **exactly)
        after.append(f"model = {moved}")

    ids: list[dict[str, Any]] = [{}]
    if not np.array_equal(problem.ids, np.arange(len(problem))):
        ids.append({"ids": Code("ids")})
    domain: list[dict[str, Any]] = [{}]
    if experiment.data.objects is None and experiment.data.axes[0].spread is None:
        domain.append({"domain": problem.domain.tolist()})
    own = type(model).__module__.startswith("playground.models.") or _is_estimator(model)
    found_there = own or getattr(model, "plugin_file", None)
    elsewhere = [] if found_there else [tr("The model must be installed where this runs.")]
    has_band = isinstance(trained.fit, Uncertain)
    ways = [a | b for a, b in product(ids, domain)]
    for more in ways[-1:] if is_large(experiment.data) else ways:  # those are not tried
        lines = [comment(why, *elsewhere)]
        if "ids" in more:
            lines = [comment(tr("Each row's id seeds its random draws.")), *lines]
            lines.insert(1, assigned("ids", problem.ids) + "\n")
        given = arguments([Code(subject), *_data_of(experiment.task)], settings | more)
        lines += [bracketed("model = playground.fit(", given, ")", fill=True), *after]
        yield Refit("\n".join(lines), train_losses="model.losses()", has_band=has_band)


def _settings(trained: FitAtStep) -> dict[str, Any]:
    """All that apply, since one that is left unnamed would follow the data's units."""
    model, problem = trained.learned.experiment.model, trained.learned.problem
    if model.used_kernel is not None:
        model = model.set("kernel", _by_position(model.used_kernel))
    settings = {}
    for name, value in model.plain().items():
        if isinstance(model.params().get(name), Shares):  # the script's y may lack some classes
            fitting = len(value) == len(problem.classes)
            value = [value[c] for c in np.unique(problem.targets)] if fitting else ()
        if model.applies(name) and (value != () or model.default(name) != ()):
            settings[name] = value
    return settings


def _by_position(kernel: Kernel) -> Kernel:
    """Its views count their inputs, since the columns of an array have no names."""
    if not isinstance(kernel, Combination) or not kernel.has_views:
        return kernel
    kernel = replace(kernel, of=tuple(map(_by_position, kernel.of)))
    if isinstance(kernel, View):
        places = indices_of(kernel.inputs, kernel.names)
        return replace(kernel, inputs=tuple(place + 1 for place in places))
    return kernel
