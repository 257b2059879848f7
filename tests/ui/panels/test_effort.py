"""Approximate search and its chart, through the window."""

from types import SimpleNamespace

import pytest

from playground.engine import edits
from playground.engine.charts.search import effort
from playground.engine.charts.search.effort import EffortChart
from playground.engine.headlines import title_of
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


def test_approximate_search_is_in_plain_sight_and_one_click_ends_it(user):
    exact = experiment_on(sample("ripley").dataset(), "knn", k=5)
    window = user.window
    window.store.apply(lambda _: exact)
    figure = user.choose("Chart", "Approximate search").plot.figure
    assert "effort 1" in [mark.text for mark in with_role(figure.marks, "result")]
    (line,) = with_role(figure.marks, "exact")
    assert len(set(line.xy[:, 0])) == 1  # a level line could be read on either axis
    user.drag_on_chart(with_role(figure.marks, "found")[-1].xy[0]).wait()
    assert all(window.model.form.control(name).isVisible() for name in ("search", "effort"))
    assert all("approx." in tile.headline.title for tile in window.scores.tiles.values())
    assert title_of(user.experiment) == "k nearest neighbours (approximate): k = 5, effort = 1"
    assert "(approximate)" in title_of(user.experiment, [exact, user.experiment])
    user.press("Use exact search").wait()
    assert user.experiment.model.search == "exact"
    assert window.scores.tiles["test"].headline.title == "Test error"
    assert "k-means deals" in user.press("Enlarge to read more").plot.note


def test_while_the_test_error_is_hidden_it_asks_validation_points():
    chart, shown = EffortChart(), experiment_on(sample("ripley").dataset(), "knn")
    hidden = edits.set_display(shown, hide_test=True)
    *_, answer = chart.study(chart.question(hidden))
    columns = chart.plot(answer, hidden).columns
    assert "test_error" not in columns
    assert columns["validation_error"][-1] == pytest.approx(validate(shown).error)
    earlier = next(chart.study(chart.question(shown)))
    assert chart.plot(earlier, hidden).figure is None


@pytest.mark.parametrize("seconds", [0.0001, 0.005, 0.03])
def test_a_search_is_timed_truly_by_a_clock_that_ticks_as_on_windows(seconds, monkeypatch):
    now, tick, search = [0.0], 1 / 64, effort.neighbours

    def steady_search(*arguments):
        now[0] += seconds
        return search(*arguments)

    clocks = {"perf_counter": lambda: now[0], "thread_time": lambda: now[0] // tick * tick}
    monkeypatch.setattr(effort, "time", SimpleNamespace(**clocks))
    monkeypatch.setattr(effort, "_TICK", tick)
    monkeypatch.setattr(effort, "neighbours", steady_search)
    chart, experiment = EffortChart(), experiment_on(sample("ripley").dataset(), "knn", k=5)
    *_, trials = chart.study(chart.question(experiment))
    for trial in trials.every:
        assert trial.microseconds == pytest.approx(1e6 * seconds / 1000)  # test points
