"""The command line in another language: its words change, and its data do not."""

import json
from pathlib import Path

import pytest

from playground.cli import main
from playground.core.messages import tr, trn
from playground.engine.evaluate import evaluate
from playground.files.experiments.saving import open_experiment
from playground.files.spreadsheets import as_csv, point_columns
from playground.kernels import BASE_KERNELS
from playground.lessons.course import shipped_lessons
from playground.models import all_models
from tests.pseudo_locale import plain_words, pseudo_locale

FILES = {
    "clean.csv": "x,t\n0,1\n1,2\n2,5\n",
    "messy.csv": "zz\nx,u,t,v\n0,1 cm,aaa,\n1,2 cm,aaa,\n2,3 cm,AAA,\n3,4 cm\n4,7 cm,bbb,\n",
    "cut.csv": "x,t\n0,1\n1,2\n2,5\n3",
    "empty.csv": "",
    "cell.csv": "x,t\n1,2\nzz,3\n2,4\n",
    "mark.csv": "x;t\n1,234;2\n",
    "ragged.csv": "x,t\n1,5,2,5\n3,5,4,5\n",
    "trees.csv": "x,t\n(S (A a),a\n(S (A a)),a\n(S,b\n(S,b\n",
    "wide.csv": "1," * 5000 + "1\n",
    "cut.playground": '{"format": "ml-play',
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


def test_the_pseudo_locale_changes_marked_words_and_nothing_else():
    with pseudo_locale():
        assert tr("{name} is empty.", name="a.csv") == "⟦a.csv íš éɱþţý.⟧"
        assert trn("line {lines}", "lines {lines}", 2, lines="1, 2") == "⟦ĺíñéš 1, 2⟧"
        assert tr("A name of the user's own") == "A name of the user's own"
    assert tr("{name} is empty.", name="a.csv") == "a.csv is empty."


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("fit", "FILE"),
        ("fit iris --fast", ""),
        ("fit iris --seed x", ""),
        ("fit iris --cv 1", ""),
        ("list animals", "what models samples generators lessons"),
        ("fti", ""),
        ("--lesson zz", " ".join(shipped_lessons())),
        ("fit iris", " ".join(model.name for model in all_models())),
        ("fit iris --model knn --set k", ""),
        ("fit iris --model knn --set k=0", ""),
        ("fit iris --model knn --set metric=zz", "euclidean manhattan chebyshev"),
        ("fit iris --model kmeans --set centers=zz", ""),
        ("fit clean.csv --model polynomial --set lam=-1", ""),
        ("fit clean.csv --model polynomial --set penalize_intercept=zz", ""),
        ("fit clean.csv --model polynomial --set zz=1", "degree lam penalize_intercept"),
        ("fit clean.csv --model polynomial --x zz", ""),
        ("fit clean.csv --model polynomial --separator :", ""),
        ("fit mutag --model svm --sheet zz", ""),
        ("fit empty.csv --model knn", ""),
        ("fit cell.csv --model polynomial", "zz"),
        ("fit mark.csv --model polynomial", ""),
        ("fit ragged.csv --model polynomial", ""),
        ("fit wide.csv --model pca", ""),
        ("fit cut.playground", ""),
        ("gram trees.csv --kernel subtree", ""),
        ("gram iris --kernel zz", " ".join(BASE_KERNELS)),
        ("gram iris --kernel rbf(", ""),
        ("gram iris --kernel rbf(zz=1)", "gamma"),
        ("gram iris --kernel linear+wl", "depth"),
        ("gram iris --kernel wl", "depth"),
        ("sweep clean.csv --model polynomial --over penalize_intercept", "degree lam"),
        ("export clean.csv -o a.png", ""),
    ],
)
def test_a_mistake_is_wholly_translated_but_for_names(command, names, capsys):
    with pseudo_locale():
        assert main(command.split()) == 2
    line = capsys.readouterr().err.strip().removeprefix("playground: ")
    assert line.startswith("⟦") and line.endswith("⟧")
    assert plain_words(line) <= plain_words(f"playground {command} {names}")


@pytest.mark.parametrize("command", ["", "fit", "sweep", "gram", "export", "mark", "list"])
def test_help_is_translated_and_keeps_the_names_of_options(command, capsys):
    def helped():
        with pytest.raises(SystemExit):
            main([*command.split(), "--help"])
        return capsys.readouterr().out

    usage = helped().partition("\n\n")[0].removeprefix("usage:")
    with pseudo_locale():
        words = plain_words(helped())
    commands = "" if command else "fit sweep gram export mark list"
    assert words - {"help", "output", "standardise"} == plain_words(f"{usage} {commands}")


def both_languages(command, capsys, written=None):
    """What the command prints as JSON, or the file that it writes, in English and translated."""

    def result():
        assert main(command.split()) == 0
        printed = capsys.readouterr().out
        return Path(written).read_bytes() if written else json.loads(printed)

    english = result()
    with pseudo_locale():
        return english, result()


@pytest.mark.parametrize(
    "command",
    [
        "fit messy.csv --model lda --json",
        "fit cut.csv --model polynomial --set degree=1 --json",
        "fit old_faithful --model pca --json",
        "gram messy.csv --kernel linear --json",
        "sweep messy.csv --model knn --over k --values 1,9 --json",
    ],
)
def test_warnings_are_translated_and_the_rest_of_the_json_is_not(command, capsys):
    english, translated = both_languages(command, capsys)
    warnings = translated.pop("warnings")
    assert len(warnings) == len(english.pop("warnings")) > 0
    assert translated == english
    assert all(text.startswith("⟦") and text.endswith("⟧") for text in warnings)
    names = plain_words(f"{command} {FILES['messy.csv']} eruptions waiting")
    assert plain_words(" ".join(warnings)) <= names


@pytest.mark.parametrize(
    "fit", ["iris --model knn", "clean.csv --model pca", "trees --model svm", "mutag --model svm"]
)
def test_saved_experiments_and_exported_tables_are_the_same_in_every_language(fit, capsys):
    english, translated = both_languages(f"fit {fit} --save a.playground", capsys, "a.playground")
    assert translated == english
    experiment = open_experiment(Path("a.playground"))
    table = as_csv(point_columns(evaluate(experiment)))
    with pseudo_locale():
        assert as_csv(point_columns(evaluate(experiment))) == table


def test_only_the_notes_on_a_table_are_saved_in_the_language_that_it_was_read_in(capsys):
    command = "fit messy.csv --model lda --save a.playground"
    english, translated = map(json.loads, both_languages(command, capsys, "a.playground"))
    assert len(translated["data"].pop("notes")) == len(english["data"].pop("notes"))
    assert translated == english
    assert open_experiment(Path("a.playground")).data.name == "messy.csv"
