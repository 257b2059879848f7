"""Approximate search and its chart, through the window."""

import pytest

from playground.engine import edits
from playground.engine.charts.search.effort import EffortChart
from playground.engine.validation.cross_validation import validate
from tests.support import experiment_on, sample, with_role


@pytest.fixture(autouse=True)
def short_timings(monkeypatch):
    monkeypatch.setattr("playground.engine.charts.search.effort._LEAST_SECONDS", 0.002)


def test_a_click_sets_the_effort_and_the_chart_agrees_with_the_scores(user):
    user.window.store.apply(lambda _: experiment_on(sample("ripley").dataset(), "knn", k=5))
    user.choose("Chart", "Approximate search")
    with pytest.raises(AssertionError, match="no visible"):
        user.type("Effort", 2)
    columns = user.plot.columns
    dots = with_role(user.plot.figure.marks, "found")[-1].xy
    assert columns["neighbours_found"][0] < columns["neighbours_found"][-2] == 1
    assert user.errors[-1] == f"{100 * columns['test_error'][-1]:.1f} %"

    model = user.drag_on_chart(dots[0]).experiment.model
    assert (model.search, model.effort) == ("approximate", 1)
    assert user.errors[-1] == f"{100 * columns['test_error'][0]:.1f} %"
    assert user.type("Effort", 2).plot.note.startswith("Effort 2 ")
    assert list(user.plot.columns["microseconds_per_query"]) == list(
        columns["microseconds_per_query"]
    )
    assert user.choose("Search", "Exact").plot.note.startswith("Exact search")


def test_while_the_test_error_is_hidden_it_asks_validation_points():
    chart, shown = EffortChart(), experiment_on(sample("ripley").dataset(), "knn")
    hidden = edits.set_display(shown, hide_test=True)
    *_, answer = chart.study(chart.question(hidden))
    columns = chart.plot(answer, hidden).columns
    assert "test_error" not in columns
    assert columns["validation_error"][-1] == pytest.approx(validate(shown).error)
    earlier = next(chart.study(chart.question(shown)))
    assert chart.plot(earlier, hidden).figure is None
