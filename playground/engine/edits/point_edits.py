"""Changes that the hand makes on the canvas. Points are named by id, which no edit changes."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.data.dataset import (
    FIRST_FRESH_ID,
    FIRST_PLACED_ID,
    MAX_DRAWN_CLASSES,
    Dataset,
    Grouping,
    Role,
)
from playground.core.data.names import OWN_NAMES, shown_classes, shown_column
from playground.core.data.storage import same_cells
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.structures.objects import MAX_OBJECTS, Object
from playground.core.task import Task
from playground.core.text import exact, quoted
from playground.engine.edits.settings import set_handles, with_new_defaults
from playground.engine.edits.sources import with_views_renamed
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment


def next_id(data: Dataset) -> int:
    return max(FIRST_PLACED_ID, int(data.ids.max(initial=0)) + 1)


def _edited(data: Dataset, ids: Ints) -> Dataset:
    """Notes that these rows are no longer as their generator drew them."""
    new = set(ids[ids < FIRST_FRESH_ID].tolist()) - data.edited if data.recipe else None
    return replace(data, edited=data.edited | new) if new else data


def add_points(experiment: Experiment, xy: Array, label: int = 0, test: bool = False) -> Experiment:
    """`xy` holds the used columns, or objects. New rows have no value in a file's other columns."""
    data, count = experiment.data, len(xy)
    values = np.full((count, len(data.columns)), np.nan)
    if data.recipe is not None:
        values[:, 2:] = data.recipe.padding(count, stream=next_id(data))
    if data.objects is None:
        values[:, data.used] = xy
    codes = np.full((count, len(data.groupings)), -1)
    codes[:, data.grouping] = label
    roles = np.full(count, Role.TEST if test else Role.TRAIN)
    ids, objects = next_id(data) + np.arange(count), None if data.objects is None else xy
    if objects is not None and len(data) + count > MAX_OBJECTS:
        raise PlaygroundError(tr("A data set holds up to {most:,} objects.", most=MAX_OBJECTS))
    new = replace(data, values=values, codes=codes, roles=roles, ids=ids, objects=objects)
    return replace(experiment, data=data.joined(new))


def move_point(experiment: Experiment, point: int, xy: Floats) -> Experiment:
    return move_points(experiment, np.array([point]), np.array([xy]))


def move_points(experiment: Experiment, ids: Ints, xy: Floats) -> Experiment:
    """`xy` has the used columns for each id. Ids that are gone are passed over."""
    data = experiment.data
    rows = data.ids.searchsorted(ids)
    known = np.append(data.ids, -1)[rows] == ids
    rows, xy = rows[known], xy[known]
    moved = ~same_cells(data.points[rows], xy).all(axis=1)
    if not moved.any():
        return experiment
    return replace(experiment, data=_edited(data, data.ids[rows[moved]]).with_points(rows, xy))


def replace_object(experiment: Experiment, point: int, new: Object) -> Experiment:
    data = experiment.data
    assert data.objects is not None
    objects = data.objects.copy()
    objects[data.ids.searchsorted(point)] = new
    return replace(experiment, data=replace(data, objects=objects))


def set_values(experiment: Experiment, ids: Ints, values: Floats | float) -> Experiment:
    """The targets of strings, trees or graphs."""
    data = experiment.data
    changed = data.values.copy()
    changed[data.ids.searchsorted(ids), -1] = values
    return replace(experiment, data=replace(data, values=changed))


def remove_points(experiment: Experiment, ids: Ints) -> Experiment:
    gone = np.isin(experiment.data.ids, ids)
    if not gone.any():
        return experiment
    return replace(experiment, data=_edited(experiment.data, experiment.data.ids[gone]).rows(~gone))


def relabel(experiment: Experiment, ids: Ints, label: int) -> Experiment:
    data = experiment.data
    changed = np.isin(data.ids, ids) & (data.labels != label)
    if not changed.any():
        return experiment
    codes = data.codes.copy()
    codes[changed, data.grouping] = label
    return replace(experiment, data=replace(_edited(data, data.ids[changed]), codes=codes))


def set_test(experiment: Experiment, ids: Ints, test: bool) -> Experiment:
    """Makes them test points for good, or training points."""
    data, role = experiment.data, Role.TEST if test else Role.TRAIN
    changed = np.isin(data.ids, ids) & (data.roles != role) & (data.roles != Role.FRESH)
    if not changed.any():
        return experiment
    roles = np.where(changed, role, data.roles)
    # A table's spreads must owe nothing to its test rows.
    data = replace(_edited(data, data.ids[changed]), roles=roles).measured()
    return with_new_defaults(experiment, replace(experiment, data=data))


def clear(experiment: Experiment) -> Experiment:
    """No rows at all, on the same axes and with the same classes."""
    data = experiment.data
    if len(data) == 0:
        return experiment
    name = OWN_NAMES[data.kind]
    fixed = tuple(replace(column, spread=None) for column in data.columns)
    empty = replace(data.rows(np.empty(0, int)), name=name, columns=fixed, credit="", notes=())
    empty = replace(empty, recipe=None, edited=frozenset(), photo=None, sample="")
    cleared = replace(experiment, data=empty, step=None, fold=None, threshold=None, test_share=0.0)
    return with_new_defaults(experiment, cleared)


def _with_classes(experiment: Experiment, classes: tuple[str, ...]) -> Experiment:
    data = experiment.data
    groupings = list(data.groupings)
    groupings[data.grouping] = replace(groupings[data.grouping], classes=classes)
    return replace(experiment, data=replace(data, groupings=tuple(groupings)))


def add_class(experiment: Experiment) -> Experiment:
    classes = experiment.data.classes
    if len(classes) >= MAX_DRAWN_CLASSES:
        raise PlaygroundError(tr("You can draw up to {most} classes.", most=MAX_DRAWN_CLASSES))
    if experiment.task is Task.RANKING and (grades := Grouping("", classes).numbers) is not None:
        return _with_classes(experiment, (*classes, exact(float(grades.max()) + 1)))
    letters = "ABCDEFGH"[len(classes) :] + "ABCDEFGH"
    return _with_classes(experiment, (*classes, next(n for n in letters if n not in classes)))


def with_classes_named(experiment: Experiment, names: Sequence[str]) -> Experiment:
    """Adds those that it does not have."""
    classes = tuple(dict.fromkeys([*experiment.data.classes, *names]))
    if classes == experiment.data.classes:
        return experiment
    if (
        experiment.task is Task.RANKING
        and Grouping("", experiment.data.classes).numbers is not None
    ):
        if words := [name for name in names if Grouping("", (name,)).numbers is None]:
            raise PlaygroundError(tr("{text} is not a number.", text=quoted(words[0])))
    elif len(classes) > MAX_DRAWN_CLASSES:
        text = tr(
            "There is no class {name}, and no room for more than {most} classes.",
            name=quoted(classes[max(len(experiment.data.classes), MAX_DRAWN_CLASSES)]),
            most=MAX_DRAWN_CLASSES,
        )
        raise PlaygroundError(text)
    return _with_classes(experiment, classes)


def _in_every_pane(experiment: Experiment, change: Callable[[Dataset], Dataset]) -> Experiment:
    """The panes share their axes and their legend."""
    pins = tuple(
        replace(pin, points=replace(pin.points, data=change(pin.points.data)))
        if pin.points
        else pin
        for pin in experiment.pins
    )
    return replace(experiment, data=change(experiment.data), pins=pins)


def rename_axis(experiment: Experiment, axis: int, name: str) -> Experiment:
    """`axis` counts the used columns."""
    live, name = experiment.data, " ".join(name.split())
    old = live.axes[axis].title
    if name in ("", old, shown_column(live, old)):
        return experiment
    taken = [c.title for c in live.columns] + [g.name for g in live.groupings]
    if name in taken or name in (shown_column(live, each) for each in taken):
        raise PlaygroundError(tr("Another column is already called {name}.", name=quoted(name)))

    def renamed(data: Dataset) -> Dataset:
        columns = tuple(c.retitled(name) if c.title == old else c for c in data.columns)
        # A column that also holds the classes is known by its name, and kept from the inputs.
        groupings = tuple(replace(g, name=name) if g.name == old else g for g in data.groupings)
        return replace(data, columns=columns, groupings=groupings)

    changed = _in_every_pane(experiment, renamed)
    for was, now in zip(live.columns, changed.data.columns, strict=True):
        if was.name != now.name:
            changed = with_views_renamed(changed, was.name, now.name)
    return changed


def rename_class(experiment: Experiment, label: int, name: str) -> Experiment:
    classes, name = list(experiment.data.classes), " ".join(name.split())
    shown = shown_classes(experiment.data)
    if name in ("", classes[label], shown[label]):
        return experiment
    if name in classes or name in shown:
        raise PlaygroundError(tr("Another class is already called {name}.", name=quoted(name)))
    classes[label] = name

    def renamed(data: Dataset) -> Dataset:
        if data.classes != experiment.data.classes:
            return data
        return _with_classes(replace(experiment, data=data), tuple(classes)).data

    return _in_every_pane(experiment, renamed)


def remove_class_points(experiment: Experiment, label: int) -> Experiment:
    data = experiment.data
    return remove_points(experiment, data.ids[(data.labels == label) & (data.roles != Role.FRESH)])


def carried_on(experiment: Experiment, shown: Report | None) -> Experiment:
    """Before points change in the middle of a run: make the run go on from the step on show."""
    if experiment.step is None or shown is None or shown.trained is None:
        return experiment
    handles = shown.trained.handles()
    # A step that is not on show yet must not be taken back.
    behind = (shown.experiment.model, shown.experiment.step) != (experiment.model, experiment.step)
    if handles is None or behind:
        return experiment
    return set_handles(experiment, handles, step=min(shown.trained.step, 1))
