"""Regression and ranking on strings, trees and graphs, and the way between the two on tables."""

import json
import shutil

import numpy as np
import pytest

import playground
from playground.cli import main
from playground.core.data.kinds import Kind
from playground.core.errors import PlaygroundError
from playground.core.task import Task
from playground.engine import edits
from playground.engine.charts.parts import name_of
from playground.engine.edits import point_edits
from playground.engine.evaluate import evaluate
from playground.engine.summary import summary
from playground.files.experiments.saving import open_experiment, save_experiment
from playground.files.importing.choosing import suggestion
from playground.files.importing.tu import read_tu
from playground.files.resources import SAMPLE_DATA
from playground.files.spreadsheets import point_columns
from playground.files.tables.reading import read_table
from tests.support import sample

WORDS = ["aab", "abb", "bbb", "aaa", "ba", "b", "abab"]
VALUES = [1.5, -0.25, -3.0, 4.0, 0.5, -1.0, 0.75]


@pytest.fixture
def figures(capsys):
    def run(*words):
        assert main(["fit", *map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "words.csv"
    path.write_text("word,value\n" + "".join(map("{},{}\n".format, WORDS, VALUES)))
    return path


def test_ridge_on_letter_counts_is_ridge_on_those_counts():
    counts = np.array([[word.count("a"), word.count("b")] for word in [*WORDS, "aaaab"]], float)
    centred = counts - counts[:-1].mean(axis=0)
    w = np.linalg.solve(centred[:-1].T @ centred[:-1] + np.eye(2), centred[:-1].T @ VALUES)
    fit = playground.fit("kernel-ridge", WORDS, VALUES, kernel="spectrum(n=1)", lam=1)
    assert fit.predict(["aaaab"]) == pytest.approx(np.mean(VALUES) + centred[-1] @ w)
    on_words = playground.fit("ranker", WORDS, VALUES, kernel="spectrum(n=1)", lam=1)
    on_counts = playground.fit("ranker", counts[:-1], VALUES, kernel="linear", lam=1)
    assert on_words.predict(["aaaab"]) == pytest.approx(on_counts.predict(counts[-1:]))


@pytest.mark.parametrize("lam", [0, 1e-20])
def test_ridge_on_repeated_strings_needs_no_penalty(lam):
    fit = playground.fit(
        "kernel-ridge", ["a", "a", "b"], [1, 3, 7], kernel="spectrum(n=1)", lam=lam
    )
    assert fit.converged and fit.predict(["a", "b"]) == pytest.approx([2, 7])


@pytest.mark.parametrize("model", ["kernel-ridge", "ranker"])
def test_a_table_of_text_and_numbers(figures, table, model):
    expected = playground.fit(model, WORDS, VALUES, kernel="spectrum(n=2)").summary()["alpha"]
    for columns in ([], ["--x", "word"], ["--y", "value"], ["--x", "word", "--y", "value"]):
        found = figures(table, "--model", model, "--set", "kernel=spectrum(n=2)", *columns)
        assert found["alpha"] == pytest.approx(expected)
    assert suggestion(read_table(table)) == (Task.REGRESSION, ["word"], "value")


def test_graph_attributes(figures, tmp_path):
    folder = shutil.copytree(SAMPLE_DATA / "MUTAG", tmp_path / "graphs")
    rings, path = sample("mutag").dataset().values[:, 0], folder / "MUTAG_graph_attributes.txt"
    path.write_text("".join(f"{count}, 7\n" for count in rings))
    own, shipped = (figures(source, "--model", "kernel-ridge") for source in (folder, "mutag"))
    assert own["alpha"] == shipped["alpha"]
    for text, cause in (("1\n", "a row for each graph"), ("x\n" * 188, "not a number")):
        path.write_text(text)
        with pytest.raises(PlaygroundError, match=cause):
            read_tu(folder)


@pytest.mark.parametrize("name", ["promoters", "spam", "trees", "mutag"])
def test_the_shipped_objects_have_something_to_learn(name, tmp_path):
    start = sample(name).load(edits.opening())
    for task in (Task.REGRESSION, Task.RANKING):
        experiment = edits.change_task(start, task, None)
        report = evaluate(experiment)
        chance = experiment.data.targets(task).std() if task is Task.REGRESSION else 0.5
        assert experiment.data is start.data and report.error("test") < 0.75 * chance
    save_experiment(edits.choose_task(experiment, Task.REGRESSION), tmp_path / "a.playground")
    found = edits.choose_task(open_experiment(tmp_path / "a.playground"), Task.RANKING)
    assert summary(evaluate(found)) == summary(report)
    assert found.data.columns[0].name in dict(point_columns(report))


def test_the_rules():
    promoters, trees, mutag = (sample(n).dataset() for n in ("promoters", "trees", "mutag"))
    text, tree = promoters.objects[0], str(trees.objects[0])
    assert promoters.values[0, 0] == pytest.approx((text.count("g") + text.count("c")) / 0.57)
    assert trees.values[0, 0] == sum(word[0] != "(" for word in tree.split())
    assert (mutag.kind, mutag.values[0, 0]) == (Kind.GRAPHS, 3)  # 17 atoms and 19 bonds


def test_a_tables_target_becomes_the_grade_and_comes_back(figures, tmp_path):
    start = edits.change_task(sample("penguins").load(edits.opening()), Task.REGRESSION, None)
    start = edits.choose_columns(start, (0, 1, 3))
    ranking = edits.change_task(start, Task.RANKING, None)
    assert ranking.data.is_plane
    np.testing.assert_array_equal(ranking.data.targets(Task.RANKING), start.data.values[:, 3])
    save_experiment(start, tmp_path / "a.playground")
    found = figures(tmp_path / "a.playground", "--model", "ranker")
    assert found["test_error"] == evaluate(ranking).error("test")

    added = point_edits.add_points(ranking, np.array([[40.0, 18.0]]), label=0)
    back = edits.change_task(added, Task.REGRESSION, None)
    assert back.data.points[-1].tolist() == [40, 18, 2700]  # the lightest penguin's mass
    assert edits.change_task(added, Task.CLASSIFICATION, None).data.classes[0] == "Adelie"


@pytest.mark.parametrize("source", ["hills", "sine", "moons", "motorcycle", "trees", "promoters"])
def test_the_command_line_ranks_every_kind_of_source(figures, source):
    found = figures(source, "--model", "ranker", "--cv", "3")
    assert found["train_error"] < 0.3 and found["cv_error"] < 0.5 and found["converged"]


def test_the_penalty_and_a_kernels_decay_have_different_names():
    experiment = edits.change_task(sample("trees").load(edits.opening()), Task.RANKING, None)
    names = [name_of(slider) for slider, _ in experiment.model.numbers().values()]
    assert names == ["δ", "λ"]
