"""The chart of examples and their neighbours."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from playground.engine import edits
from playground.engine.charts import charts_for
from playground.engine.charts.search.examples import ExamplesChart
from playground.engine.evaluate import evaluate
from playground.files.samples import sample_named
from playground.models import model_named
from playground.ui.export.sheets import plot_of

CHART = ExamplesChart()


@pytest.fixture(scope="module")
def digits():
    some = sample_named("mnist").dataset().rows(np.r_[:250, 60_000:60_060])
    return edits.start(some, model_named("knn"))


def answer_of(experiment, report=None, **display):
    (answer,) = CHART.study(CHART.question(edits.set_display(experiment, **display)), report)
    return answer


@pytest.mark.parametrize(("k", "metric"), [(1, "euclidean"), (11, "euclidean"), (3, "manhattan")])
def test_the_rows_are_the_seven_nearest_and_the_fit_s_own_predictions(digits, k, metric):
    experiment = edits.with_settings(digits, {"k": k, "metric": metric})
    report, points = evaluate(experiment), digits.data.points
    answer, train = answer_of(experiment, report), report.split.train
    own = answer.rows[:, 0]
    distances = cdist(points[own], points[train], metric.replace("manhattan", "cityblock"))
    assert np.array_equal(answer.rows[:, 1:], train[distances.argsort()[:, :7]])
    assert set(own) <= set(report.split.test)
    assert np.array_equal(answer.predictions, report.trained.predict(points[own]))


def test_the_pages_of_mistakes_hold_each_mistake_once(digits):
    report = evaluate(digits)
    score = report.scores["test"]
    wrong = score.rows[score.losses > 0].tolist()
    pages = [
        answer_of(digits, report, only_mistakes=True, chart_step=page)
        for page in range(-(-len(wrong) // 6))
    ]
    assert sorted(row for page in pages for row in page.rows[:, 0]) == wrong
    beyond = answer_of(digits, report, only_mistakes=True, chart_step=999)
    assert np.array_equal(beyond.rows, pages[-1].rows)
    plot = CHART.plot(beyond, digits)
    assert sum(mark.role == "mistake" for mark in plot.figure.marks) == len(beyond.rows)
    assert plot.actions[1].edit is None


def test_hidden_test_rows_stay_out_of_it(digits):
    answer = answer_of(digits, hide_test=True)
    assert set(answer.rows.flat) <= set(evaluate(digits).split.train)
    perfect = edits.set_display(edits.set_knob(digits, "k", 1), hide_test=True, only_mistakes=True)
    plot = plot_of(perfect, CHART.name)
    assert plot.figure is None and plot.note.startswith("0 of")


def test_it_needs_pictures_and_neighbours(digits):
    others = edits.choose_model(digits, model_named("svm")), edits.load_generator(digits, "moons")
    offered = [CHART.name in [c.name for c in charts_for(each)] for each in (digits, *others)]
    assert offered == [True, False, False]


def test_paging_and_picking_in_the_window(user, digits):
    user.store.apply(lambda _: digits)
    user.wait().choose("Chart", "Neighbours of examples")
    assert "Here are 1 to 6" in user.plot.note
    assert "Here are 7 to 12" in user.press("Next").plot.note
    assert "Here are 13 to 18" in user.keys("PgDown").plot.note
    columns = user.choose("Examples", "Mistakes").plot.columns
    assert "Here are 1 to 6" in user.plot.note
    assert (columns["true"] != columns["prediction"]).all()
    ids = digits.data.ids[answer_of(digits, only_mistakes=True).rows]
    for stage in ("canvas", "chart"):  # a column for each example, and then a row
        user.store.apply(lambda e, stage=stage: edits.set_display(e, stage=stage, selected=()))
        marks = user.wait().window.chart.view.plot.figure.marks
        box = [mark.box for mark in marks if mark.role == "picture"][8 + 2]
        user.drag_on_chart(np.reshape(box, (2, 2)).mean(axis=1))
        assert user.experiment.display.selected == (ids[1, 2],)
