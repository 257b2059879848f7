"""The complexity curve under the hand."""

import os
import threading
import time
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from playground.core.progress import add_work_time, checkpoint
from playground.engine import pool
from playground.engine.charts.errors.complexity import ComplexityChart
from playground.models import all_models, model_named
from playground.ui.workers.studies import StudyRunner
from playground.ui.workers.worker import Gate
from tests.benchmarks.cases import Case

pytestmark = pytest.mark.whole_curves
CHART = ComplexityChart()


def true_curves(experiment):
    *_, answer = CHART.study(CHART.question(experiment))
    return np.array(list(answer.curves.values()))


@pytest.mark.parametrize("data", ["Sine", "Moons"])
def test_each_curve_in_a_drag_is_whole_and_true_and_on_the_same_axes(user, data):
    user.choose("Data", data).wait()
    chart, start = user.window.chart, user.points[0]
    axes, moments, shown = (chart.plot.figure.x, chart.plot.figure.y), [user.experiment], []
    chart._runner.updated.connect(lambda: shown.append(chart._runner.answer))
    user.hold(start)
    for end in np.linspace(start, user.points.mean(axis=0), 4)[1:]:
        before = chart.plot
        moments.append(user.move(end).experiment)
        user.until(lambda before=before: chart.plot is not before)
        assert (chart.plot.figure.x, chart.plot.figure.y) == axes
    assert user.store.in_gesture and shown
    truths = [true_curves(moment) for moment in moments]
    for answer in shown:
        assert any(np.allclose(list(answer.curves.values()), truth) for truth in truths)
    settled = user.release(end).plot
    assert settled.figure.y == CHART.plot(chart._runner.answer, user.experiment).figure.y
    np.testing.assert_allclose(settled.columns["train_error"], truths[-1][0], atol=1e-9)


def test_a_draft_does_not_hold_up_the_curve(user):
    user.choose("Data", "Moons").wait()
    fitter, runner, drafts = user.window.fitter, user.window.chart._runner, []
    fitter._rest.setInterval(60_000)  # the hand never rests
    runner.updated.connect(lambda: drafts.append(user.store.report.draft))
    before, start = runner.answer, user.points[0]
    user.hold(start).move(start + 0.1).until(lambda: runner.answer is not before)
    assert drafts[-1]
    user.release(start + 0.1)


def test_a_study_in_a_drag_is_finished_though_the_frames_leave_no_gap(user):
    gate = Gate()
    gate.dragging = True
    runner, answers, begun = StudyRunner(gate), [], []
    runner.updated.connect(lambda: answers.append(runner.answer))

    def study(name):
        yield "half"
        if name == "first":
            begun.append(name)
            end = time.thread_time() + 0.17
            while time.thread_time() < end:
                checkpoint()
        yield name

    runner.expect("topic", None)
    runner._cost = 0.17
    answers.clear()
    for name in ("first", "skipped", "last"):
        runner.expect("topic", name)
        runner.ask(partial(study, name))
        user.until(lambda: begun)
    user.until(lambda: not runner.worker.busy)
    runner.worker.close()
    assert answers == ["first", "last"]


@pytest.mark.parametrize("model", [kind.name for kind in all_models() if kind.name != "mkl"])
def test_the_second_process_gives_the_same_curves(second_core, model):
    brief = {name: 3 for name in ("epochs", "trees") if name in model_named(model).params()}
    experiment = Case(model, brief).experiment(8)
    (answer,), _ = pool.send(partial(CHART.study, CHART.question(experiment)), 60).result()
    np.testing.assert_allclose(list(answer.curves.values()), true_curves(experiment), atol=1e-9)


def test_the_second_process_outlives_a_study_that_fails_or_takes_too_long(second_core):
    slow = partial(CHART.study, CHART.question(Case("svm").experiment(3000)))
    assert pool.send(slow, 0.01).result()[0] == []
    assert pool.send(partial(int, "x"), 1).result()[0] == []
    assert pool.send(lambda: [1], 1).exception() is not None
    assert pool.send(partial(range, 3), 1).result()[0] == [2]


def test_a_long_study_goes_to_the_second_process_and_comes_back_if_that_dies(user, second_core):
    gate = Gate()
    gate.dragging = True
    runner = StudyRunner(gate)

    def answered(question):
        runner.expect("topic", question)
        runner._cost = 0.1
        runner.ask(lambda: ["here"], partial(os.path.split, "over/there"))
        user.until(lambda: not runner.worker.busy)
        return runner.answer

    assert answered(1) == "there"
    second_core._process.kill()
    assert answered(2) == "here"
    runner.worker.close()


def test_a_first_partial_answer_does_not_wait_for_the_next_and_the_whole_one_is_kept(user):
    gate, seen, runs = Gate(), threading.Event(), []
    gate.set()
    runner = StudyRunner(gate)

    def study(name):
        runs.append(name)
        yield f"part of {name}"
        seen.wait(60)
        add_work_time(0.1)
        yield name

    def ask(name, topic="topic"):
        runner.expect(topic, name)
        runner.ask(partial(study, name), keep=True)

    ask("a")
    user.until(lambda: runner.answer == "part of a")
    seen.set()
    for name, topic in ("a", "topic"), ("b", "topic"), ("a", "topic"), ("a", "other"):
        ask(name, topic)
        user.until(lambda: not runner.worker.busy)
        assert runner.answer == name
    runner.worker.close()
    assert runs == ["a", "b", "a"]


def test_double_descent_is_reached_with_the_sliders_and_the_log_switch(user):
    user.choose("Model", "Radial basis functions").type("Points", 15).type("Width", 0.04)
    plot = user.keys("F6").wait().press("Log").plot
    test, up = plot.columns["test_error"], plot.figure.y
    assert up.log and up.low < test.min() and test.max() < up.high
    assert plot.figure.legend[-1].text == "Weights = points"
    assert plot.columns["count"][test.argmax()] in (14, 15)
    assert test.max() > 10 * max(test[7], *test[29:])
    slider = user.window.model.form.control("count").slider
    user.drag_over(slider, QPoint(slider.width() - 1, 5))
    assert float(user.errors[1]) == pytest.approx(test[user.experiment.model.count - 1], abs=1e-3)
    assert user.experiment.model.count == plot.columns["count"][-1] == 40


def test_a_draft_does_not_hold_up_the_validation_error(user):
    user.choose("Data", "Moons").wait()
    user.window.fitter._rest.setInterval(60_000)  # the hand never rests
    validator, start = user.window.scores._validator, user.points[0]
    before = validator.answer
    user.hold(start).move(start + 0.1).until(lambda: validator.answer is not before)
    assert user.store.report.draft
    user.release(start + 0.1)
