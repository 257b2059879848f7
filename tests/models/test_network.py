import math
import pickle
from dataclasses import replace

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier, MLPRegressor

from playground.core.errors import PlaygroundError
from playground.core.marks import Field
from playground.engine import edits
from playground.engine.evaluate import evaluate
from playground.engine.summary import summary
from playground.engine.training import problem_of
from playground.engine.validation.sweep import sweep
from playground.models import model_named
from playground.models.network import algorithm
from tests.support import (
    display_of,
    experiment_on,
    fit_of,
    points,
    predicted_on_grid,
    said,
    sample,
    view_of,
)

RNG = np.random.default_rng(0)
CLOUD = points(RNG.normal(size=(30, 2)) * [3, 50] + [10, -400], np.arange(30) % 3)
NAMES = "network", "network-regression"


def on(generator, name="network", **settings):
    return experiment_on(edits.load_generator(edits.opening(), generator).data, name, **settings)


@pytest.mark.parametrize("activation", algorithm.ACTIVATIONS)
@pytest.mark.parametrize("loss", [algorithm.squared_error, algorithm.cross_entropy])
def test_backpropagation_gives_the_numerical_gradient(activation, loss):
    rng = np.random.default_rng(1)
    w, x, t = rng.normal(size=39), rng.normal(size=(2, 7)), np.eye(3)[:, np.arange(7) % 3]

    def error(w):
        return algorithm.backpropagate(algorithm.layers_in(w, (2, 4, 3, 3)), activation, loss, x, t)

    numerical = [(error(w + h)[0] - error(w - h)[0]) / 2e-6 for h in 1e-6 * np.eye(len(w))]
    assert error(w)[1] == pytest.approx(numerical, rel=1e-5, abs=1e-7)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("name", "kind"), list(zip(NAMES, (MLPClassifier, MLPRegressor), strict=True))
)
def test_from_the_same_start_it_trains_as_scikit_learn_does(name, kind):
    learned = evaluate(experiment_on(CLOUD, name, layers="5,4", lam=0.5, epochs=25)).trained.learned
    start, end, t = learned.run.at(0), learned.run.at(25), learned.problem.targets
    x = start.scaler.apply(learned.problem.inputs)
    t = t if name == "network" else (t - t.mean()) / t.std()
    peer = kind(hidden_layer_sizes=(5, 4), activation="tanh", alpha=0.5, learning_rate_init=0.03)
    peer.set_params(epsilon=1e-6, warm_start=True, max_iter=1).fit(x, t)
    peer.coefs_ = [weights.T.copy() for weights, _ in start.layers]
    peer.intercepts_ = [biases[:, 0].copy() for _, biases in start.layers]
    peer.set_params(max_iter=25, n_iter_no_change=99).fit(x, t)
    assert end.losses[:25] == pytest.approx(peer.loss_curve_[1:], rel=1e-4)
    for (weights, _), expected in zip(end.layers, peer.coefs_, strict=True):
        assert pytest.approx(expected, abs=1e-4) == weights.T


@pytest.mark.parametrize("name", NAMES)
def test_units_change_nothing(name):
    usual, scaled = (
        evaluate(experiment_on(points(CLOUD.points * factor, CLOUD.labels), name, epochs=80))
        for factor in (1, [1e-6, 1e9])
    )
    expected = usual.scores["train"].predictions * (1 if name == "network" else 1e9)
    assert scaled.scores["train"].predictions == pytest.approx(expected, rel=1e-5)


def test_the_json_and_the_listed_equations_give_the_prediction():
    report = evaluate(experiment_on(CLOUD, "network-regression", layers="3,2", epochs=60))
    found, expected = summary(report), report.trained.predict(np.array([[11.0]]))[0]
    z = (np.array([11.0]) - found["input_origins"]) / found["input_units"]
    for weights, biases in zip(found["layer_weights"], found["layer_biases"], strict=True):
        z = np.tanh(a := np.array(weights) @ z + biases)
    assert found["target_origin"] + found["target_unit"] * a[0] == pytest.approx(expected)

    known = {"h": math.tanh, report.trained.learned.problem.input_names[0].replace("₁", "1"): 11.0}
    plain = str.maketrans("⁰¹²₁₂₃−", "012123-")
    for note in report.trained.display.details()[1:]:
        name, formula = note.text.translate(plain).split(" = ")
        known[name] = eval(formula.replace(" z", "*z").replace(" a", "*a"), known)
    assert known["y"] == pytest.approx(expected, abs=1e-2)


def test_width_and_depth_are_views_of_the_layers():
    model = model_named("network")().updated({"layers": "8, 4"})
    assert model.set("width", 16).layers == (16, 8)
    assert model.set("width", 1).layers == (1, 1)
    assert model.set("depth", 3).plain()["layers"] == "8,4,4"
    assert model.updated({"depth": 1, "width": 5}).layers == (5,)
    assert model.set("layers", 3).layers == model.set("layers", [3]).layers == (3,)


@pytest.mark.parametrize("bad", ["", "0", "8,x", "2.5", "999", "1,1,1,1,1,1,1", None, [[1, 2]]])
def test_bad_layers_are_refused_by_name(bad):
    with pytest.raises(PlaygroundError, match="layers must be up to 6 whole numbers"):
        model_named("network")(layers=bad)


@pytest.mark.parametrize(
    "settings", [{"rate": 10}, {"rate": 1e6, "activation": "relu", "depth": 6}]
)
@pytest.mark.parametrize(("generator", "name"), list(zip(("moons", "sine"), NAMES, strict=True)))
def test_a_rate_that_diverges_says_so(generator, name, settings):
    assert "Lower the learning rate" in said(evaluate(on(generator, name, epochs=30, **settings)))


def test_the_defaults_learn_the_spirals_and_real_units():
    report = evaluate(on("spirals"))
    assert report.error("test") < 0.01
    assert not any(report.trained.learned.run.at(epoch).warnings for epoch in range(301))
    crash = sample("motorcycle").load(edits.opening()).data
    assert evaluate(experiment_on(crash, "network-regression")).error("train") < 23


def test_width_and_epochs_overfit_and_decay_cures_it():
    def test_error(**settings):
        return evaluate(on("outliers", "network-regression", **settings)).error("test")

    overfitted = test_error(lam=0, epochs=1000)
    cures = {"width": 1}, {"epochs": 20}, {"lam": 0.3}
    assert all(test_error(**{"lam": 0, "epochs": 1000} | c) < 0.9 * overfitted for c in cures)


def test_a_shorter_run_is_the_start_of_a_longer_one():
    short, long = on("moons", epochs=20), on("moons", epochs=40)
    assert np.array_equal(fit_of(short).layers[0][0], fit_of(replace(long, step=20)).layers[0][0])
    *_, found = sweep(long, "epochs", [20, 40])
    assert found.curves["test"][0] == evaluate(short).error("test")


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("settings", [{}, {"activation": "relu", "rate": 1, "layers": "1,5"}])
def test_a_stack_of_networks_gives_exactly_what_each_gives_alone(name, settings):
    experiment = experiment_on(CLOUD, name, **settings)
    without_a_class = np.flatnonzero(np.arange(30) % 3)
    subsets = np.arange(20), np.arange(7), np.arange(10, 30), without_a_class, np.arange(3, 23)
    problems = [problem_of(experiment, rows) for rows in subsets]
    queries = [problem.inputs[place:] + 1 for place, problem in enumerate(problems)]
    found = experiment.model.predict_for_each([40, 3], problems, queries)
    for problem, asked, stacked in zip(problems, queries, found, strict=True):
        run = experiment.model.set("epochs", 40).run(problem)
        assert np.array_equal(stacked, [run.at(epoch).predict(asked) for epoch in (40, 3)])


def test_a_stack_gives_nothing_for_networks_that_overflow():
    experiment = on("sine", "network-regression", rate=1e6, activation="linear", depth=6)
    problem = problem_of(experiment, np.arange(10))
    with pytest.raises(PlaygroundError, match="diverges"):
        experiment.model.run(problem)
    assert np.isnan(experiment.model.predict_for([30], problem, problem.inputs)).all()


@pytest.mark.parametrize(("generator", "step"), [("spirals", None), ("blobs", 0), ("blobs", 9)])
def test_fine_regions_are_the_predictions(generator, step):
    experiment = replace(on(generator), step=step)
    fit, view = fit_of(experiment), view_of(experiment, 322, 241)
    assert np.array_equal(fit.regions(view.xs, view.ys), predicted_on_grid(fit, view.xs, view.ys))


def test_the_diagram_shows_each_unit_and_weight():
    experiment = on("moons", layers="3,2", epochs=40)
    display, view = display_of(experiment), view_of(experiment, 20, 10)
    diagram = pickle.loads(pickle.dumps(display.diagram(view)))
    assert sum(isinstance(mark, Field) for mark in diagram.figure.marks) == 2 + 3 + 2 + 2
    weights, biases = display.fit.layers[0]
    lit = diagram.at(*np.reshape(diagram.units[3].box, (2, 2)).mean(axis=1))
    z = np.tanh(
        weights[1] @ display.fit.scaler.apply(np.array([view.xs[4], view.ys[7]])) + biases[1]
    )
    assert lit.text.startswith("Layer 1, unit 2")
    assert lit.on_canvas[-1].values[7, 4] == pytest.approx((1 + z[0]) / 2)
    drawn = {"positive": 0, "negative": 0}
    for mark in diagram.figure.marks:
        if mark.role in drawn:
            drawn[mark.role] += np.isnan(mark.xy[:, 0]).sum()
    every = np.concatenate([w.ravel() for w, _ in display.fit.layers])
    assert drawn == {"positive": (every > 0).sum(), "negative": (every < 0).sum()}
    assert f"{abs(weights[2, 0]):.3g}" in diagram.at(*diagram.wires[4, 4]).text
