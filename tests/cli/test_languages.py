"""The command line in another language: its words change, and its data do not."""

import json
from dataclasses import replace as replace_fields
from pathlib import Path

import pytest
from msgspec.structs import replace

from playground.cli import main
from playground.core.data.names import shown_column, shown_name
from playground.core.messages import LANGUAGES, language, tr, trn
from playground.engine.evaluate import evaluate
from playground.files.experiments.saving import open_experiment
from playground.files.samples import sample_named
from playground.files.spreadsheets import as_csv, point_columns
from playground.kernels import BASE_KERNELS
from playground.lessons.course import shipped_lessons
from playground.lessons.homework.answer_files import save_answers
from playground.lessons.homework.answers import StepAnswers
from playground.lessons.homework.storage import Book
from playground.models import all_models
from tests.pseudo_locale import plain_words, pseudo_locale, speaking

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


def in_each_language(command, capsys, written=None):
    """What the command prints, or the file that it writes."""
    results = []
    for tongue in (*map(speaking, LANGUAGES), pseudo_locale()):
        with tongue:
            assert main(command.split()) == 0
        printed = capsys.readouterr().out
        results.append(Path(written).read_bytes() if written else printed)
    return results


@pytest.mark.parametrize(
    "command",
    [
        "fit messy.csv --model lda",
        "fit cut.csv --model polynomial --set degree=1",
        "fit old_faithful --model pca",
        "gram messy.csv --kernel linear",
        "sweep messy.csv --model knn --over k --values 1,9",
    ],
)
def test_warnings_are_translated_in_a_table_and_not_in_json(command, capsys):
    english, *others = in_each_language(f"{command} --json", capsys)
    assert set(others) == {english} and json.loads(english)["warnings"]
    with pseudo_locale():
        assert main(command.split()) == 0
    lines = [line for line in capsys.readouterr().out.splitlines() if line.startswith("warning")]
    warnings = [line.split(maxsplit=1)[1] for line in lines]
    assert warnings and all(text.startswith("⟦") and text.endswith("⟧") for text in warnings)
    names = plain_words(f"{command} {FILES['messy.csv']} eruptions waiting")
    assert plain_words(" ".join(warnings)) <= names


@pytest.mark.parametrize(
    "fit", ["iris --model knn", "clean.csv --model pca", "trees --model svm", "mutag --model svm"]
)
def test_saved_experiments_and_exported_tables_are_the_same_in_every_language(fit, capsys):
    assert len(set(in_each_language(f"fit {fit} --save a.playground", capsys, "a.playground"))) == 1
    report = evaluate(open_experiment(Path("a.playground")))
    table = as_csv(point_columns(report))
    for tongue in (speaking("es"), pseudo_locale()):
        with tongue:
            assert as_csv(point_columns(report)) == table


def test_a_sweep_names_its_method_in_the_users_language(capsys):
    with speaking("es"):
        assert main(["sweep", "iris", "--model", "knn", "--over", "k", "--values", "1,3"]) == 0
    assert "(según 5 pliegues)" in capsys.readouterr().out


def test_a_script_is_the_same_in_every_language(capsys):
    assert main(["fit", "textbook_sine", "--model", "polynomial", "--save", "a.playground"]) == 0
    assert len(set(in_each_language("export a.playground -o a.py", capsys, "a.py"))) == 1


def test_answers_and_their_marks_are_the_same_in_every_language(capsys):
    Path("in").mkdir()
    Path("in/empty.answers").touch()
    files = set()
    for code in LANGUAGES:
        with speaking(code):
            book = Book.blank(shipped_lessons()["overfitting"], "Ana")
            answers = replace(book.answers.with_step(1, StepAnswers(choice=1)), changed=1e9)
            save_answers(book.packed(answers), Path("in/ana.answers"), book.lesson)
        files.add(Path("in/ana.answers").read_bytes())
    sheets = set(in_each_language("mark overfitting in -o marks.csv", capsys, "marks.csv"))
    assert len(files) == len(sheets) == 1 and b"Ana,marked,1," in sheets.pop()


def test_only_the_notes_on_a_table_are_saved_in_the_language_that_it_was_read_in(capsys):
    command = "fit messy.csv --model lda --save a.playground"
    english, *_, translated = map(json.loads, in_each_language(command, capsys, "a.playground"))
    assert len(translated["data"].pop("notes")) == len(english["data"].pop("notes"))
    assert translated == english
    assert open_experiment(Path("a.playground")).data.name == "messy.csv"


def test_the_apps_own_names_are_shown_translated_and_the_users_never():
    ours = sample_named("trees").dataset()
    theirs = replace_fields(ours, credit="")
    with pseudo_locale():
        assert plain_words(f"{shown_name(ours)} {shown_column(ours, 'words')}") == set()
        assert (shown_name(theirs), shown_column(theirs, "words")) == ("Parse trees", "words")


@pytest.mark.parametrize(
    ("variables", "code"),
    [
        ({"LANG": "es_AR.UTF-8"}, "es"),
        ({"LANG": "es_AR.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_GB.UTF-8", "LANGUAGE": "de:it:en"}, "it"),
        ({"LANG": "es_AR.UTF-8", "PLAYGROUND_LANG": "en"}, "en"),
    ],
)
def test_the_commands_follow_the_system(variables, code, monkeypatch):
    monkeypatch.setattr("os.environ", variables)
    with speaking("en"):
        assert main(["fit"]) == 2 and language() == code
