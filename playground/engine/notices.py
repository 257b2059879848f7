"""What the user should know about an experiment, or about a change to it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

import numpy as np

from playground.core.data.columns import IDENTIFIES
from playground.core.data.dataset import Role
from playground.core.data.names import shown_classes, shown_column, shown_columns
from playground.core.errors import TooManyPoints
from playground.core.messages import tr, trn
from playground.core.text import listed, number, quoted, shortened
from playground.engine import edits
from playground.engine.edits.settings import with_views_narrowed
from playground.engine.edits.sources import multiplies_dates
from playground.engine.experiment import Experiment, Pin
from playground.engine.scales import uneven_inputs
from playground.kernels import kernel_name
from playground.kernels.views import measured_together, views_in

_PROMPT_FIT = 6000  # training points
_MOST_SHARE = 90  # per cent: the end of its slider


@dataclass(frozen=True)
class Notice:
    """Something to tell the user, perhaps with a button that deals with it."""

    kind: Literal["hint", "warning", "error"]
    text: str
    remedy: str = ""
    edit: Callable[[Experiment], Experiment] | None = field(default=None, compare=False)


def hints(experiment: Experiment) -> list[Notice]:
    kinds = _moved_threshold, _identifier_in_use, uneven_spreads, lost_truth
    return [notice for hint in kinds if (notice := hint(experiment)) is not None]


def input_warnings(experiment: Experiment) -> list[str]:
    """The hints about the inputs, for those who have no button to press."""
    how = tr("Give --standardize, or standardize=True in Python.")
    named, uneven = _identifier_in_use(experiment), uneven_spreads(experiment)
    return [*([named.text] if named else []), *([f"{uneven.text} {how}"] if uneven else [])]


def identifier_inputs(experiment: Experiment) -> list[str]:
    data = experiment.data
    inputs = data.input_columns(experiment.task) if data.objects is None else ()
    return list(dict.fromkeys(column.title for column in inputs if column.aside == IDENTIFIES))


def _identifier_in_use(experiment: Experiment) -> Notice | None:
    if not (names := identifier_inputs(experiment)):
        return None
    text = trn(
        "The input {names} is an identifier. In a sorted table it gives the answer away, "
        "so the scores may be too good.",
        "The inputs {names} are identifiers. In a sorted table they give the answer away, "
        "so the scores may be too good.",
        len(names),
        names=listed(map(quoted, names), 3),
    )
    return Notice("hint", text)


def _moved_threshold(experiment: Experiment) -> Notice | None:
    if (threshold := experiment.threshold) is None:
        return None
    text = tr(
        "The threshold is moved: it predicts {name} where that scores {least} or more.",
        name=quoted(shown_classes(experiment.data)[threshold.positive]),
        least=number(threshold.value),
    )
    return Notice("hint", text, tr("Reset"), partial(edits.set_threshold, threshold=None))


def uneven_spreads(experiment: Experiment) -> Notice | None:
    """Offers to standardise where one input would decide every distance."""
    model = experiment.model
    measures = model.isotropic or model.used_kernel is not None
    if experiment.standardize or not measures or model.scale_free or model.learns_scales:
        return None
    views = measured_together(model.used_kernel) if model.used_kernel else [()]
    pairs = (uneven_inputs(experiment.data, experiment.task, view) for view in views)
    if (pair := next(filter(None, pairs), None)) is None:
        return None
    wide, narrow = shown_columns(experiment.data, pair)
    text = tr(
        "{wide} spreads {times} times as widely as {narrow}, so it all but decides every "
        "distance. Standardising gives each input an equal say.",
        wide=quoted(wide.name),
        narrow=quoted(narrow.name),
        times=number((wide.high - wide.low) / (narrow.high - narrow.low), 3),
    )
    return Notice("hint", text, tr("Standardise"), partial(edits.set_standardize, on=True))


def lost_truth(experiment: Experiment) -> Notice | None:
    """It stays until the user has test points of their own."""
    data = experiment.data
    if data.recipe is None or data.recipe.is_empty or data.recipe.task is not experiment.task:
        return None
    if data.follows_truth or data.has_own_test_rows:
        return None
    of_curve = tr(
        "Most of the points are now your own, so the true curve and its fresh test points "
        "are gone. Undo brings them back, or place test points yourself."
    )
    of_classes = tr(
        "Most of the points are now your own, so the true classes and their fresh test points "
        "are gone. Undo brings them back, or place test points yourself."
    )
    return Notice("hint", of_curve if data.recipe.is_curve else of_classes)


def fewer_points(experiment: Experiment, refusal: TooManyPoints) -> Notice:
    """Offers a test share that leaves few enough points for the model, and for a prompt fit."""
    data = experiment.data
    count = int(np.sum(data.complete(experiment.task) & (data.roles <= Role.HELD_OUT)))
    share = min(math.ceil(100 - 100 * min(refusal.most, _PROMPT_FIT) / count), _MOST_SHARE)
    left = count - int(share / 100 * count + 0.5)
    if left > refusal.most:
        return Notice("error", str(refusal))
    advice = tr("A test share of {share} % leaves {count:,}.", share=share, count=left)
    edit = partial(edits.set_test_share, share=share / 100)
    return Notice("error", f"{refusal} {advice}", tr("Train on {count:,}", count=left), edit)


def _lose_fresh_rows(before: Experiment, after: Experiment) -> bool:
    old, new = before.data, after.data
    if old.has_own_test_rows or not new.has_own_test_rows or old.recipe != new.recipe:
        return False
    return new.knows_truth(after.task) and Role.FRESH in new.roles


def _narrowed_views(before: Experiment, after: Experiment) -> Notice | None:
    old, new = before.model.used_kernel, after.model.used_kernel
    if old is None or new is None or not old.has_views or after.data.objects is not None:
        return None
    left = with_views_narrowed(before.model, before.data, after.data)
    names = after.scale.names
    expected = (left.used_kernel or old).on_inputs(names)
    if left == before.model or kernel_name(expected) != kernel_name(new):
        return None
    viewed = dict.fromkeys(name for view in views_in(old).values() for name in view.labels)
    if not (lost := [quoted(shown_column(before.data, n)) for n in viewed if n not in names]):
        return None
    if new.has_views:
        text = tr("The views no longer have {inputs}. Undo goes back.", inputs=listed(lost, 3))
    else:
        text = tr(
            "The views' inputs are gone, so the kernel is now {kernel}. Undo goes back.",
            kernel=shortened(kernel_name(new), 40),
        )
    return Notice("hint", text)


def about_change(before: Experiment, after: Experiment) -> Notice | None:
    """What an edit did beyond what was asked."""
    model = after.model
    new_axes = before.space != after.space
    if new_axes and after.task is before.task and len(after.task_pins) < len(before.task_pins):
        text = tr("Pinned panes that do not suit these inputs were closed. Undo brings them back.")
        return Notice("hint", text)
    if new_axes and (narrowed := _narrowed_views(before, after)):
        return narrowed
    if after.pins != before.pins and after.fit_key() == before.fit_key() and not new_axes:
        new = [pin for pin in after.pins if pin not in before.pins]
        if new == [Pin.of(after)]:
            return Notice("hint", tr("Pinned. Now change a setting or the model, to compare."))
        if new == [Pin.of(after, with_points=True)]:
            return Notice("hint", tr("Pinned. Now change the points or a setting, to compare."))
    if new_axes and after.scales_inputs and uneven_inputs(after.data, after.task):
        text = tr("These inputs have very different spreads, so Standardise is on.")
        return Notice("hint", text, tr("Turn it off"), partial(edits.set_standardize, on=False))
    if new_axes and after.scales_inputs and multiplies_dates(after):
        text = tr("Dates are large numbers of days, so Standardise is on.")
        return Notice("hint", text, tr("Turn it off"), partial(edits.set_standardize, on=False))
    if _lose_fresh_rows(before, after):
        text = tr(
            "The test error now comes from your own test points alone. "
            "The fresh test set returns when there are none."
        )
        return Notice("hint", text)
    switched = type(model) is not type(before.model) and before.origin == after.origin
    if switched and edits.takes_chosen_kernel(after, model):
        own = edits.forget_chosen_kernel
        if own(after).model != model:
            kernel = shortened(str(model.used_kernel), 60)
            text = tr("The kernel that you chose came along: {kernel}.", kernel=kernel)
            return Notice("hint", text, tr("Use its own"), own)
    return None
