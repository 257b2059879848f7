"""Short ways to build experiments and to look at their results."""

from dataclasses import replace

import numpy as np

from playground.core.arrays import grid_nodes
from playground.core.data.dataset import Column, Dataset, Role
from playground.core.marks import View
from playground.engine import edits
from playground.engine.evaluate import evaluate
from playground.engine.scene.framing import home_box
from playground.files.resources import SAMPLE_DATA
from playground.files.samples import SAMPLES
from playground.models import model_named

UNIT_SQUARE = Column("x", 0, 1), Column("t", 0, 1)


def experiment_on(data, model, standardize=False, **settings):
    """`model` is a name or a class. Settings that are not given suit the data's units."""
    kind = model_named(model) if isinstance(model, str) else model
    experiment = edits.start(data, kind, standardize)
    return edits.with_settings(experiment, settings)


def points(xy, labels=None, classes=("A", "B", "C"), columns=()):
    return Dataset.of(np.reshape(np.array(xy, float), (-1, 2)), labels, classes, columns)


def with_test_rows(data, rows):
    roles = data.roles.copy()
    roles[rows] = Role.TEST
    return replace(data, roles=roles).measured()


def split_generator(name, start=None):
    """As a lesson has it: 30 % are held out, and there is no fresh test set."""
    loaded = edits.load_generator(start or edits.opening(), name)
    return edits.set_test_share(edits.set_recipe(loaded, "fresh", False), 0.3)


def sample(name):
    return next(each for each in SAMPLES if each.name == name)


def numbers_in(path, columns=None):
    """A CSV file of numbers, read without the app's own reader. A bare name is a sample's."""
    return np.loadtxt(SAMPLE_DATA / path, delimiter=",", skiprows=1, usecols=columns)


def fit_of(experiment):
    return evaluate(experiment).require().fit


def display_of(experiment):
    return evaluate(experiment).require().display


def view_of(experiment, width=23, height=17):
    return View(home_box(experiment), width, height)


def predicted_on_grid(fit, xs, ys):
    return fit.predict(grid_nodes(xs, ys)).reshape(len(ys), len(xs))


def with_role(marks, role):
    return [mark for mark in marks if mark.role == role]


def said(report):
    return " ".join(notice.text for notice in report.notices)
