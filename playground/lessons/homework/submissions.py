"""Rebuilds what a student handed in on the lecturer's own data, and trusts nothing else in it."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from playground.core.data.dataset import Dataset, Role
from playground.core.data.recipe import Recipe
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.text import quoted
from playground.engine.edits.sources import with_recipe
from playground.engine.experiment import Experiment
from playground.files.experiments.saved_data import require
from playground.files.experiments.saving import errors_of_file
from playground.lessons.homework.answer_files import SavedAnswer, SavedAnswers
from playground.lessons.homework.identity import tidy_name
from playground.lessons.homework.storage import Book
from playground.lessons.lesson import Lesson
from playground.models import all_models
from playground.plugins import is_built_in

_LAST_DIGITS = 1e-9  # of a column's width: what another machine's sine may differ by


def _without_plugins(sent: SavedAnswer, allowed: set[str]) -> SavedAnswer:
    """Only the lecturer's lesson can bring in a model that is not built in."""
    saved = sent.experiment
    known = allowed | {kind.name for kind in all_models() if is_built_in(kind)}
    if saved.model.name not in known:
        raise PlaygroundError(
            tr("The model {name} is not built in.", name=quoted(saved.model.name))
        )
    pins = tuple(pin for pin in saved.pins if pin.model.name in known)
    return SavedAnswer(structs.replace(saved, pins=pins, shelf=()), sent.same_points)


def rebuilt(start: Experiment, saved: SavedAnswer) -> Experiment:
    """The student's model and training points, with the lecturer's truth and test points."""
    sent = _without_plugins(saved, {start.model.name}).restored(start)
    truth = _true_data(start, sent.data.recipe)
    data = truth if sent.data == truth else _on_grounds_of(truth, sent.data)
    return replace(
        sent, data=data, pins=(), test_share=start.test_share, split_seed=start.split_seed
    )


def _true_data(start: Experiment, sent: Recipe | None) -> Dataset:
    """A recipe's settings may be the student's, which the rules judge. Its truth never is."""
    if (recipe := start.data.recipe) is None or sent is None:
        return start.data
    settings = {name: getattr(sent, name) for name in Recipe.params() if name != "name"}
    changed = replace(recipe, **settings)
    return start.data if changed == recipe else with_recipe(start, changed).data


def _on_grounds_of(truth: Dataset, sent: Dataset) -> Dataset:
    shapes = [(d.kind, len(d.columns), len(d.groupings), d.grouping) for d in (truth, sent)]
    require(shapes[0] == shapes[1], tr("Its points are not those of this challenge."))
    _, theirs, ours = np.intersect1d(sent.ids, truth.ids, return_indices=True)
    widths = np.array([column.high - column.low for column in truth.columns])
    values = sent.values.astype(np.result_type(sent.values, truth.values))
    near = np.isclose(values[theirs], truth.values[ours], rtol=0, atol=_LAST_DIGITS * widths)
    values[theirs] = np.where(near, truth.values[ours], values[theirs])
    roles = sent.roles.copy()
    roles[theirs] = truth.roles[ours]
    own = {name: getattr(sent, name) for name in ("groupings", "codes", "ids", "used", "edited")}
    data = replace(truth, **own, values=values, roles=roles, objects=sent.objects)
    # Test points of the student's own count for nothing.
    data = data.rows((roles == Role.TRAIN) | np.isin(data.ids, truth.ids))
    given, true = (each.rows(each.roles != Role.TRAIN) for each in (data, truth))
    require(given.has_rows_of(true), tr("The test points are locked in this challenge."))
    return data.measured()


def as_left(lesson: Lesson, saved: SavedAnswers) -> Book:
    """To look at, with the student's own data."""
    book = Book.blank(lesson, tidy_name(saved.student))
    book.own = structs.replace(book.own)  # a copy is not in the course, so it leads nowhere
    allowed = {book.start(index).model.name for index in range(len(lesson.steps))}
    with errors_of_file(saved.student):
        book.take_in(book.unpacked(saved.converted(lambda _, a: _without_plugins(a, allowed))))
    if book.warning:
        book.warning = tr("Answers about other data or questions than this lesson's are left out.")
    return book
