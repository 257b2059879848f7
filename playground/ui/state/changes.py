"""What a change of the experiment touches, and what it leaves as it was."""

from dataclasses import fields, replace
from itertools import takewhile

import numpy as np

from playground.core.arrays import Ints
from playground.core.messages import tr
from playground.engine.edits.comparing import with_counterpart_following
from playground.engine.evaluate import unfitted
from playground.engine.experiment import Experiment
from playground.engine.notices import Notice
from playground.engine.scene.picture import Picture


def still_of_use(pictures: list[Picture], before: Experiment, now: Experiment) -> list[Picture]:
    """What may stay on show until the new pictures come."""
    if not pictures or before.origin != now.origin:
        return []
    if before.space != now.space or before.task is not now.task or len(now.data) == 0:
        if now.data.is_plane or pictures[0].map is None:
            return []
        # Without its map, the points would vanish for as long as the fit takes.
        return [Picture(unfitted(now, Notice("hint", tr("Fitting…"))), map=pictures[0].map)]
    followed = with_counterpart_following(before, replace(now, pins=before.pins))
    if now.pins in (before.pins, followed.pins) and len(before.panes()) == len(now.panes()):
        return pictures
    by_fit = {picture.report.experiment.fit_key(): picture for picture in pictures}
    live, *pinned = (pane.fit_key() for pane in now.panes())
    known = takewhile(by_fit.__contains__, pinned)
    return [by_fit.get(live, pictures[0]), *(by_fit[fit] for fit in known)]


def still_selected(ids: Ints, before: Experiment, now: Experiment) -> Ints:
    """None on other axes, in another sample, or once points have been put out of sight."""
    grounds = [(e.space, e.task, e.data.recipe and e.data.recipe.seed) for e in (before, now)]
    if grounds[0] != grounds[1] or {"train", "test"} & (now.display.hidden - before.display.hidden):
        return ids[:0]
    return ids if now.data.ids is before.data.ids else ids[np.isin(ids, now.data.ids)]


def only_selects(before: Experiment, now: Experiment) -> bool:
    return replace(before, display=replace(before.display, selected=now.display.selected)) == now


def only_tuned(before: Experiment, now: Experiment) -> bool:
    alike = before.data is now.data and type(before.model) is type(now.model)
    return alike and replace(before, model=now.model, kernel=now.kernel) == now


def only_moved(before: Experiment, now: Experiment) -> bool:
    kept = (field.name for field in fields(now.data) if field.name != "values")
    same_rows = all(getattr(before.data, name) is getattr(now.data, name) for name in kept)
    return same_rows and replace(before, data=now.data) == now
