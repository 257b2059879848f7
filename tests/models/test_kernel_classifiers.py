"""What the perceptron, the SVM and MKL all promise: of units, printed numbers and drags."""

import re
from dataclasses import replace

import numpy as np
import pytest

import playground
from playground.core.data.recipe import Recipe
from playground.core.marks import Table
from playground.engine.edits import point_edits
from playground.engine.evaluate import evaluate
from playground.kernels import parse_kernel
from playground.models import Threshold
from tests.support import display_of, experiment_on, points, sample

QUERIES = np.random.default_rng(0).uniform(-1, 1, (300, 2))
UNITS, SHIFT = np.array([30, 4]), np.array([100, -7])
BARE = [(model, k) for model in ("perceptron", "svm") for k in ("linear", "poly", "rbf")]


@pytest.mark.parametrize(("model", "kernel"), [*BARE, ("mkl", "linear + poly + rbf")])
def test_penguins_bills_predict_alike_in_any_unit(model, kernel):
    data = sample("penguins").dataset()
    known = ~np.isnan(data.points).any(axis=1)
    x, y = data.points[known], data.labels[known]
    queries = x.mean(axis=0) + QUERIES * [15, 5]
    expected = playground.fit(model, x, y, kernel=kernel)
    for unit in (0.001, 25.4):
        fit = playground.fit(model, x * unit, y, kernel=kernel)
        np.testing.assert_array_equal(fit.predict(queries * unit), expected.predict(queries))
        if model != "perceptron":
            assert fit.converged and fit.summary()["train_error"] < 0.05


def voted(duels):
    """From (positive, negative, f) for each machine."""
    votes, total = np.zeros((2, 3, len(QUERIES)))
    for positive, negative, f in duels:
        votes[[positive, negative]] += f > 0, f <= 0
        total[[positive, negative]] += f, -f
    return (votes + np.arctan(total) / 4).argmax(axis=0)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("name", ["moons", "blobs"])
@pytest.mark.parametrize(("model", "kernel"), [*BARE, ("mkl", "linear + poly + rbf")])
def test_the_json_and_the_training_rows_give_the_predictions(model, kernel, name, standardize):
    x, y = Recipe(name, 60, 0.25).draw(60)
    x, raw = x * UNITS + SHIFT, QUERIES * UNITS + SHIFT
    fit = playground.fit(model, x, y, kernel=kernel, standardize=standardize)
    json, queries = fit.summary(), raw
    if standardize or model == "mkl":
        spreads = x.std(axis=0) if standardize else 1
        x, queries = ((each - json["input_means"]) / spreads for each in (x, raw))
    if model == "mkl":
        terms = zip(json["kernels"], json["kernel_weights"], json["kernel_scales"], strict=True)
        gram = sum(mu / s * parse_kernel(k).gram(queries, x) for k, mu, s in terms)
    else:
        gram = parse_kernel(json["hyperparameters"]["kernel"]).gram(queries, x)

    def f(entry):
        if "w" in entry:
            assert entry["margin_width"] == pytest.approx(2 / np.linalg.norm(entry["w"]))
            return raw @ entry["w"] + entry["b"]
        return gram[:, entry["support"]] @ entry["coefficients"] + entry["b"]

    if model == "perceptron":
        scores = [f(entry) for entry in json["functions"]]
        expected = scores[0] > 0 if name == "moons" else np.argmax(scores, axis=0)
    else:
        expected = voted((int(m["positive"]), int(m["negative"]), f(m)) for m in json["machines"])
    np.testing.assert_array_equal(fit.predict(raw), expected)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("name", ["moons", "blobs"])
def test_the_printed_w_and_b_give_the_predictions_in_the_datas_units(name, standardize):
    x, y = Recipe(name, 60, 0.25).draw(60)
    queries = QUERIES * UNITS + SHIFT
    experiment = experiment_on(points(x * UNITS + SHIFT, y), "svm", standardize, kernel="linear")
    details = display_of(experiment).details()
    tables = [detail for detail in details if isinstance(detail, Table)]
    w, b = re.search(r"w = (\(.*\)), b = (\S+)\. |$", details[0].text).groups()
    duels = []
    for positive, negative, _, bias, normal, _ in (
        tables[0].rows if tables else [(*"BA ", b, w, "")]
    ):
        *weights, offset = map(float, f"{normal[1:-1]},{bias}".replace("−", "-").split(","))
        duels.append(("ABC".index(positive), "ABC".index(negative), queries @ weights + offset))
    np.testing.assert_array_equal(evaluate(experiment).require().predict(queries), voted(duels))


@pytest.mark.parametrize("model", ["perceptron", "svm", "mkl"])
@pytest.mark.parametrize(
    ("name", "count", "noise", "standardize"),
    [
        ("moons", 200, 0.25, True),
        ("spirals", 200, 0.05, False),
        ("blobs", 300, 0.35, False),
        ("moons", 1000, 0.3, False),
        ("blobs", 2000, 0.25, False),
    ],
)
@pytest.mark.sampled(3)
def test_resting_after_a_long_drag_changes_under_a_hundredth_of_the_plane(
    model, name, count, noise, standardize
):
    x, y = Recipe(name, count, noise).draw(count)
    experiment = experiment_on(points(x, y), model, standardize)
    report, grid = evaluate(experiment), np.linspace(-1.3, 1.3, 70)
    row = int(report.scores["train"].losses.argmax())
    path = np.linspace(x[row], [1.2, -1.2], 3 if model == "perceptron" else 21)[1:]
    for frame, xy in enumerate(path, start=1):
        experiment = point_edits.move_point(experiment, experiment.data.ids[row], xy)
        report = evaluate(experiment, report, hurried=True)
        assert report.draft == (model != "perceptron")
        if frame % 10 == 0 or frame == len(path):
            dragged, rested = (
                r.require().regions(grid, grid) for r in (report, evaluate(experiment))
            )
            assert np.mean(dragged != rested) < 0.01


@pytest.mark.parametrize("model", ["perceptron", "svm", "mkl"])
def test_an_explanation_names_the_predicted_class(model):
    experiment = experiment_on(points(*Recipe("blobs", 45, 0.2).draw(45)), model)
    trained = evaluate(experiment).require()
    for query, label in zip(QUERIES[:10], trained.predict(QUERIES[:10]), strict=True):
        assert f"→ “{'ABC'[label]}”" in trained.display.explain(query).text
    moved = replace(trained, threshold=Threshold(2, -1e9))
    assert re.search("threshold.*→ “C”", moved.display.explain(QUERIES[0]).text)
