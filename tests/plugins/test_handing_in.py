"""A student's plug-in is kept safe, travels with its script, and fails with its true cause."""

import os
import runpy
from contextlib import suppress

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

import playground
from playground.core.errors import PlaygroundError
from playground.engine import edits
from playground.engine.validation.sweep import sweep, sweep_grid
from playground.files.scripts import save_script
from playground.files.writing import write_whole
from playground.models import model_named
from playground.plugins import loading
from tests.plugin_files import homework

X, Y = np.random.default_rng(0).normal(size=(12, 2)), np.arange(12) % 2


def loaded(path):
    (name,) = playground.load_plugin(path)
    return edits.choose_model(edits.load_generator(edits.opening(), "moons"), model_named(name))


def test_nothing_replaces_a_loaded_plug_in(write_plugin, tmp_path):
    experiment = loaded(path := write_plugin(homework()))
    with pytest.raises(PlaygroundError, match="SyntaxError"):
        playground.load_plugin(broken := write_plugin("def f(:", "broken.py"))
    for target in (path, broken):
        with pytest.raises(PlaygroundError, match="loaded plug-in"):
            write_whole(target, b"")
    with pytest.raises(PlaygroundError, match="loaded plug-in"):
        save_script(edits.opening(), path, force=True)
    with pytest.raises(PlaygroundError, match="beside the plug-in"):
        save_script(experiment, tmp_path / "elsewhere" / path.name)
    assert (path.read_text(), broken.read_text()) == (homework(), "def f(:")


@pytest.mark.parametrize("make_link", [os.link, os.symlink])
def test_nor_does_a_link_to_it(make_link, write_plugin, tmp_path):
    loaded(path := write_plugin(homework()))
    with suppress(OSError):
        make_link(path, link := tmp_path / "link.png")
    if not link.exists():
        pytest.skip("no such link was made: Windows asks for a privilege, and wine makes none")
    with pytest.raises(PlaygroundError, match="loaded plug-in"):
        write_whole(link, b"")
    assert path.read_text() == homework()


def test_a_script_finds_the_plug_in_beside_it(write_plugin, tmp_path):
    (folder := tmp_path / "handed in").mkdir()
    save_script(loaded(path := write_plugin(homework())), script := folder / "run.py")
    script.write_text(script.read_text("utf-8").partition("# %% Plot")[0], "utf-8")
    loading._remove(path)
    with pytest.raises(PlaygroundError) as lack:
        runpy.run_path(str(script))
    assert str(folder / "mine.py") in str(lack.value)
    path.rename(folder / "mine.py")
    assert runpy.run_path(str(script))["model"].predict([[1, 0], [-1, 0]]).tolist() == [1, 0]


def test_a_slider_over_orders_of_magnitude_is_logarithmic():
    ends = [(0.01, 2), (0.1, 2), (0, 500), (-1, 500)]
    assert [playground.slider(1, *e).param.scale for e in ends] == ["log", *["linear"] * 3]
    assert playground.slider(1, 0.01, 2, log=False).param.scale == "linear"


def test_a_sweep_gives_the_fault_in_predict(write_plugin):
    experiment = loaded(write_plugin(homework(predict="return typo")))
    for study in (sweep(experiment, "k", [1]), sweep_grid(experiment, [experiment.model])):
        with pytest.raises(PlaygroundError, match="line 9: NameError"):
            list(study)


def test_show_says_that_the_data_come_first():
    for model in (RandomForestClassifier(), "knn"):
        with pytest.raises(PlaygroundError, match="data first"):
            playground.show(model, X, Y)


def test_a_fitted_estimator_prints_its_own_values():
    text = repr(playground.fit(RandomForestClassifier(2, random_state=7), X, Y))
    assert "class_weight=None" in text and "random_state=7" in text and "'None'" not in text
