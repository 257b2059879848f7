"""The k-d tree's charts: what they draw and count is the fit's own search."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from playground.core.data.dataset import Dataset
from playground.engine import edits
from playground.engine.charts import charts_for
from playground.engine.evaluate import evaluate
from tests.engine.charts.test_charts import charted
from tests.support import experiment_on, points, with_role, with_test_rows

RNG = np.random.default_rng(0)
# Years and prices, to the nearest unit, so that some points coincide.
UNEVEN = with_test_rows(
    points((RNG.normal(size=(150, 2)) * (3, 12) + (2000, 500)).round(), np.arange(150) % 3),
    slice(0, 30),
)


def drawn(experiment, **display):
    """The plot, and the xy of each role on the canvas."""
    chart, answer, plot = charted(experiment, "kd-tree", **display)
    marks = chart.on_canvas(answer, edits.set_display(experiment, **display))
    return plot, {mark.role: mark.xy for mark in marks}


def inside(xy, corners):
    return ((corners[::2] <= xy[:, None]) & (xy[:, None] <= corners[1::2])).all(axis=2).any(axis=1)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
def test_the_canvas_shows_the_fits_neighbours_in_the_datas_units(metric, standardize):
    experiment = experiment_on(UNEVEN, "knn", standardize, k=5, metric=metric)
    trained = evaluate(experiment).require()
    train = UNEVEN.points[trained.learned.rows]
    for query in (2001.0, 503.0), (1990.5, 470.0), (2100.0, 0.0):
        plot, xy = drawn(experiment, query=query)
        (rows,) = trained.fit.neighbours(trained.scaler.apply(np.array([query])))
        assert np.array_equal(xy["kd-nearest"], train[rows])
        scale = train.std(axis=0) if standardize else 1
        name = metric.replace("manhattan", "cityblock")
        radius = np.sort(cdist([np.divide(query, scale)], train / scale, name))[0, 4]
        assert np.allclose(cdist([np.divide(query, scale)], xy["kd-radius"] / scale, name), radius)
        cells = np.vstack([xy["kd-visited"], xy["kd-pruned"]])
        area = np.prod(cells[1::2] - cells[::2], axis=1).sum()
        assert area == pytest.approx(np.prod(np.diff(xy["kd-ground"], axis=0)))
        assert inside(train, xy["kd-ground"]).all()
        assert plot.figure.legend[-1].text.endswith("of 120")


def test_the_counts_at_each_step_are_those_of_the_cells_on_the_canvas():
    data = points(RNG.normal(size=(60, 2)), np.arange(60) % 2)
    experiment = experiment_on(data, "knn")
    for step in drawn(experiment)[0].columns["step"].tolist():
        plot, xy = drawn(experiment, chart_step=step)
        measured = inside(data.points, xy["kd-visited"]).sum()
        visited, pruned = len(xy["kd-visited"]) // 2, len(xy["kd-pruned"]) // 2
        keys = [key.text for key in plot.figure.legend]
        assert keys == [f"Visited: {visited}", f"Pruned: {pruned}", f"Distances: {measured} of 60"]
        assert ("skipped" in plot.note) == plot.columns["pruned"][step - 1]
        assert ". " not in plot.note
    assert 3 <= measured < 30


def test_the_search_is_offered_only_where_it_finds_the_fits_neighbours():
    def offered(**settings):
        names = {chart.name for chart in charts_for(experiment_on(UNEVEN, "knn", **settings))}
        return names & {"kd-tree", "kd-dimensions"}

    assert len(offered(kernel="rbf")) == 2 and not offered(kernel="poly(degree=2)")
    assert offered(search="approximate") == {"kd-dimensions"}


def test_the_saving_vanishes_with_noise_and_owes_nothing_to_test_rows():
    experiment = experiment_on(UNEVEN, "knn", standardize=True)
    _, answer, plot = charted(experiment, "kd-dimensions")
    shares = dict(zip(answer.dimensions.tolist(), answer.shares, strict=True))
    assert 3 / 120 < shares[2] < 0.2 < shares[4] < shares[8] <= shares[64] == 1
    assert (with_role(plot.figure.marks, "brute")[0].xy[:, 1] == 100).all()
    values = UNEVEN.values.copy()
    values[:30] *= 7
    moved = replace(experiment, data=replace(UNEVEN, values=values))
    assert np.array_equal(charted(moved, "kd-dimensions")[1].shares, answer.shares)


def test_columns_that_repeat_a_plane_cost_the_tree_little():
    plane = RNG.normal(size=(300, 2))
    wide = np.hstack([np.zeros((300, 50)), np.tile(plane, 10)])
    data = Dataset.of(wide, np.arange(300) % 2, ("A", "B"))
    _, answer, plot = charted(experiment_on(data, "knn"), "kd-dimensions")
    assert answer.dimensions[-1] == 70 and answer.shares.max() < 0.5
    assert "in your 70 dimensions" in plot.note
