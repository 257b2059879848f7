"""The data sets that ship with the app."""

from dataclasses import replace

import numpy as np
import pytest

from playground.core.data.dataset import Role
from playground.engine import edits
from playground.engine.evaluate import evaluate
from playground.files.samples import SAMPLES
from playground.models import model_named
from tests.support import said, sample


@pytest.mark.parametrize("each", SAMPLES, ids=lambda each: each.name)
def test_a_sample_is_credited_and_fits_every_model_of_its_tasks(each):
    for task in each.tasks:
        loaded = each.load(edits.choose_task(edits.opening(), task))
        assert loaded.task is task
        assert loaded.data.is_plane == each.plane and loaded.data.credit
        shuffled = np.random.default_rng(0).permutation(len(loaded.data))
        trains = loaded.data.roles[shuffled] == Role.TRAIN
        rows = np.concatenate([shuffled[trains][:100], shuffled[~trains][:30]])
        loaded = replace(loaded, data=loaded.data.rows(np.sort(rows)))
        for kind in edits.suited(loaded.data, task):
            report = evaluate(edits.choose_model(loaded, kind))
            too_wide = (each.name, kind.name) in (("digits", "nca"), ("mnist", "nca"))
            assert report.trained or too_wide, said(report)


@pytest.mark.parametrize(
    ("name", "train", "test"),
    [
        ("textbook_sine", 10, 1000),
        ("motorcycle", 93, 40),
        ("anscombe", 11, 0),
        ("ripley", 250, 1000),
        ("iris", 105, 45),
        ("penguins", 239, 103),
        ("old_faithful", 272, 0),
        ("promoters", 74, 32),
        ("mutag", 132, 56),
    ],
)
def test_its_rows(name, train, test):
    split = evaluate(sample(name).load(edits.opening())).split
    assert (len(split.train), len(split.test)) == (train, test)


def test_ripleys_figures_do_not_depend_on_what_came_before():
    before = edits.reshuffle(edits.set_standardize(sample("iris").load(edits.opening()), True))
    ripley = sample("ripley").load(before)
    errors = [evaluate(edits.set_knob(ripley, "k", k)).error("test") for k in (1, 3, 21)]
    assert errors == [0.15, 0.134, 0.092]


def test_anscombes_four_sets_share_one_line():
    anscombe = edits.set_knob(sample("anscombe").load(edits.opening()), "degree", 1)
    for index in range(4):
        fit = evaluate(edits.choose_columns(anscombe, (index, index + 4))).trained.fit
        assert fit.coefficients == pytest.approx([3, 0.5], abs=0.003)


def test_the_digits_open_with_neighbours_and_bring_a_wide_network():
    loaded = sample("digits").load(edits.opening())
    assert loaded.model.name == "knn"
    assert edits.choose_model(loaded, model_named("network")).model.layers == (32,)
