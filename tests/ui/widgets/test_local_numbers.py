"""Numbers are shown the local way and typed either way, and what is saved does not change."""

import json
import math
import re
from dataclasses import fields, is_dataclass, replace

import numpy as np
import pytest
from babel import Locale, numbers
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtTest import QTest

from playground.cli import main
from playground.core import messages
from playground.core.data.formula import parse_formula
from playground.core.data.recipe import Recipe
from playground.core.dates import date_ticks
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, trn
from playground.core.notation import NOTATIONS
from playground.core.params import Number
from playground.core.task import Task
from playground.core.text import exact, listed_numbers, local, number, percent
from playground.engine import edits
from playground.engine.charts import charts_for
from playground.engine.edits.generated import generate
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Validation
from playground.engine.headlines import errors_line, headlines, title_of
from playground.engine.measures import MEASURES
from playground.engine.scene.verdict import outcome_text, verdict_of
from playground.files.experiments.saving import save_experiment
from playground.files.spreadsheets import as_csv, point_columns
from playground.kernels.expressions import parse_kernel
from playground.lessons.setups import Setup, set_up
from playground.models import all_models, model_named
from playground.ui.editing.cells import Sheet, read_number, write
from playground.ui.editing.pasting import read_block
from playground.ui.widgets import formulas
from playground.ui.widgets.expression_box import ExpressionBox
from playground.ui.widgets.typed_numbers import with_point, with_points
from tests.ui.editor.lecturer import Lecturer

DOUBT = "may mean"


@pytest.fixture
def speak(monkeypatch):
    """Only the numbers change, so that the words here need not follow the translations."""
    return lambda code: monkeypatch.setattr(messages, "language", lambda: code)


@pytest.mark.parametrize("code", messages.LANGUAGES)
def test_the_symbols_are_babels(code, speak):
    speak(code)
    assert local(f"{1234567.25:,}") == numbers.format_decimal(1234567.25, locale=code)
    if code != "en":
        theirs = Locale(code).percent_formats[None].apply(0.134, code, decimal_quantization=False)
        assert percent(0.134) == theirs.replace("\N{NO-BREAK SPACE}", " ")


def test_figures_lists_and_messages(speak):
    speak("it")
    assert [number(-1.5e-9), percent(1 / 20_000), exact(0.5)] == ["−1,5e−9", "0,005%", "0.5"]
    assert listed_numbers(map(number, (0.5, 2, 3)), most=2) == "0,5; 2; …"
    assert tr("{a} {b:g} {c}", a=np.float32(0.5), b=1.25, c="v1.2") == "0,5 1,25 v1.2"
    assert trn("{count:,} x", "{count:,} xs", 60000) == "60.000 xs"
    assert date_ticks(0.5, 0.5 + 1e-5, lambda _: 5e-6)[1][1] == "12:00:00,500"


@given(st.sampled_from([*NOTATIONS]), st.floats(-1e99, 1e99), st.integers(1, 17), st.integers())
def test_what_is_shown_can_be_typed_back(code, value, digits, count):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(messages, "language", lambda: code)
        for each in (value, count % 10**6 / 1000):
            assert read_number(local(exact(each))) == float(with_point(local(exact(each)))) == each
            shown = number(each, digits)
            assert float(with_point(shown)) == float(shown.replace(",", ".").replace("−", "-"))
        assert int(with_point(local(f"{count:,}"), whole=True)) == count


@pytest.mark.parametrize("code", NOTATIONS)
@pytest.mark.parametrize(
    ("typed", "whole", "english", "other"),
    [
        ("0,5", False, 0.5, 0.5),
        ("0.125", False, 0.125, 0.125),
        ("−0,125", False, -0.125, -0.125),
        ("1234,567", False, 1234.567, 1234.567),
        ("1.000", False, 1, None),
        ("1,000", False, None, 1),
        ("1,234.5", False, 1234.5, 1234.5),
        ("1.234,5", False, 1234.5, 1234.5),
        ("1.000.000", False, 1e6, 1e6),
        ("1 000", False, 1000, 1000),
        ("1.000", True, None, 1000),
        ("1,000", True, 1000, None),
        ("2.500", True, 2500, 2500),
        ("2,500", True, 2500, 2500),
        ("0,500", True, 0.5, 0.5),
    ],
)
def test_a_mark_before_three_digits(code, typed, whole, english, other, speak):
    speak(code)
    wanted = english if code == "en" else other
    for read in [lambda text: float(with_point(text, whole)), *[read_number] * (not whole)]:
        if wanted is None:
            with pytest.raises(PlaygroundError, match=r"may mean 1000 or 1\. "):
                read(typed)
        else:
            assert read(typed) == wanted


@pytest.mark.parametrize("code", NOTATIONS)
def test_expressions_take_either_mark(code, speak):
    speak(code)
    at_two = {"0,5*x": 1, "max(0,5)": 5, "max(0,1-x)": 0, "min(x,0,5)": 0.5, "max(0,5; 0,25)": 0.5}
    for text, value in (at_two | {"max(0,abs(0,5))": 0.5, "1.125*x": 2.25}).items():
        assert parse_formula(with_points(text))(np.array([2.0])) == value
    for typed, meant in {
        "0,5*poly(degree=2,c=0,25)": "0.5*poly(degree=2, c=0.25)",
        "poly(degree=2; c=1,5e-3)": "poly(degree=2, c=0.0015)",
        "view(0,5*rbf,1,2)": "view(0.5*rbf, 1, 2)",
        'view(rbf, "1,000;2")': 'view(rbf, "1,000;2")',
        "compose(rbf*2,3*linear)": "compose(2*rbf, 3*linear)",
    }.items():
        assert parse_kernel(with_points(typed)) == parse_kernel(meant)
    with pytest.raises(PlaygroundError, match="two values"):
        parse_formula(with_points("max(1,2,3)"))
    for text in ["1,000*x", *["rbf(gamma=1.000)"] * (code != "en")]:
        with pytest.raises(PlaygroundError, match=DOUBT):
            with_points(text)


def test_the_table_copies_local_numbers_and_takes_them_back(speak):
    speak("es")

    def pasted(experiment, text):
        block = read_block(Sheet(experiment), text, 0, 0)
        return write(experiment, 0, block, 0, False)

    filled = pasted(edits.load_blank(edits.opening()), "1,125\t2,345\n")
    assert filled.data.points.tolist() == [[1.125, 2.345]]
    assert Sheet(filled).copied(np.arange(1), range(2), headed=False) == "1,125\t2,345\n"
    assert pasted(filled, "0.5\t0.25").data.points.tolist() == [[0.5, 0.25]]
    with pytest.raises(PlaygroundError, match=DOUBT):
        pasted(filled, "1.000\t2")


def test_a_decimal_comma_is_typeset_without_a_gap(speak):
    speak("es")
    list(formulas.set_formulas(["7,25", "7.25"]))
    comma, point = (formulas.pieces_of(text)[0].box[2] for text in ("7,25", "7.25"))
    assert comma == pytest.approx(point, abs=0.5)


def texts_in(thing):
    if isinstance(thing, str):
        yield thing
    elif is_dataclass(thing):
        yield from texts_in([getattr(thing, each.name) for each in fields(thing)])
    elif isinstance(thing, list | tuple):
        for each in thing:
            yield from texts_in(each)


def experiment_of(kind):
    data = generate(Recipe("sine" if kind.task is Task.REGRESSION else "moons", 16))
    experiment = edits.set_test_share(edits.start(data, kind, True), 0.3)
    return replace(experiment, validation=Validation("folds", 2))


def test_no_model_or_chart_shows_a_decimal_point(speak, monkeypatch):
    monkeypatch.setattr("playground.engine.validation.resampling.RESAMPLES", 2)
    monkeypatch.setattr(Number, "stops", lambda n, most: [n.value_at(end) for end in n.ends])
    speak("es")
    shown, charted = [], set()
    for kind in all_models():
        report = evaluate(experiment := experiment_of(kind))
        trained, point = report.require(), report.require().learned.problem.inputs[0] + 0.05
        why = trained.display.explain(point)
        shown += title_of(experiment), errors_line(report), [*headlines(report).values()]
        shown += report.details, report.warnings, trained.display.caption(), why
        shown += (
            verdict_of(trained, point[None], why),
            kind.task.numeric and outcome_text(report, 0),
        )
        shown += [str(knob) for knob in experiment.model.knobs() if knob.path != "kernel"]
        for chart in charts_for(experiment):
            if (key := (chart.name, kind.task)) not in charted or chart.name == "diagram":
                charted.add(key)
                with np.errstate(all="ignore"):
                    *_, answer = chart.study(chart.question(experiment))
                shown.append(chart.plot(answer, experiment))
    for measure in MEASURES.values():
        shown += measure.text(0.125, experiment), measure.limit_text(0.125, experiment)
    texts = set(texts_in(shown))
    assert len(charted) > 25 and sum(bool(re.search(r"\d,\d", text)) for text in texts) > 300
    # Thousands have points, and so has a kernel's expression.
    exempt = r"(?<![\d,])[1-9]\d{0,2}(\.\d{3})+(?!\d)|rbf\(gamma=[\d.]+\)"
    assert {text for text in texts if re.search(r"\d\.\d", re.sub(exempt, "", text))} == set()
    assert {text for text in texts if re.search(r"\d,\d+, −?\d", text)} == set()


def test_files_and_json_are_alike_and_commands_take_points(speak, tmp_path, capsys):
    def written(code):
        speak(code)
        found = []
        for name in ("svm", "network", "polynomial"):
            experiment = experiment_of(model_named(name))
            save_experiment(experiment, path := tmp_path / "a.playground")
            found += path.read_bytes(), as_csv(point_columns(evaluate(experiment)))
        assert main(["fit", "iris", "--model", "svm", "--set", "c=1.500", "--json"]) == 0
        return found, json.loads(capsys.readouterr().out)

    assert written("en") == written("es")
    assert main(["fit", "iris", "--model", "svm", "--set", "c=1.500"]) == 0
    assert "c=1,5" in capsys.readouterr().out
    assert main(["fit", "iris", "--model", "svm", "--set", "c=1,5"]) != 0
    assert "with a point" in capsys.readouterr().err


def test_typing_in_the_window(speak, open_window):
    speak("es")
    user = open_window()
    box = user.window.model.form.control("lam").box
    for typed in ("-2,5", "-2.5"):
        user.type("Regularisation", 1).type("Regularisation", typed)
        assert (user.experiment.model.lam, box.text()) == (math.exp(-2.5), "−2,5")
    assert DOUBT in user.type("Regularisation", "-2.500").notice
    assert "not “2,5”" in user.type("Degree", "2,5").notice
    user.store.apply(edits.type_truth, "x")
    curve = user.wait().find(ExpressionBox, "True curve")
    curve.selectAll()
    QTest.keyClicks(curve, "0,5*x\r")
    assert user.experiment.data.recipe.formula == "0.5*x"

    user.store.apply(lambda now: set_up(now, Setup(data="sine", recipe={"size": 20})))
    lecturer = Lecturer(user)
    lecturer.press("Add the current state as a step", "Challenge", "Add a goal")
    user.until(lambda: not lecturer.editor.states.loading)
    for typed, below, shown in (("0.25", 0.25, "0,25"), ("1,125", 1.125, "1,125")):
        user.type("Upper limit", typed)
        assert lecturer.step.challenge.goals[0].below == below
        assert lecturer.form.challenge.goals[0].limits["below"].text() == shown
    assert DOUBT in user.type("Upper limit", "1.000").notice
