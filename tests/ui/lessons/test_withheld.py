"""A step leaves out what it has not taught, and the next may bring it in."""

from msgspec.structs import replace

from playground.lessons.lesson import Step
from playground.lessons.setups import Setup
from tests.ui.lessons.small_course import SINE, begin


def without_then_with(user, setup, *parts):
    first = Step("Without", controls=(), setup=replace(setup, hide=list(parts)))
    begin(user, first, Step("With", controls=(), setup=Setup(show=list(parts))))
    yield False
    user.keys("PgDown").wait()
    yield True


def test_a_charts_note_formulas_and_canvas(user):
    setup = replace(SINE, chart="design", stage="chart")
    for shown in without_then_with(user, setup, "note", "formulas", "canvas"):
        plot = user.plot
        assert plot.figure is not None
        assert bool(plot.note) == bool(plot.details) == user.canvas.isVisible() == shown


def test_a_charts_figure(user):
    for shown in without_then_with(user, replace(SINE, chart="design", stage="chart"), "figure"):
        assert (user.plot.figure is not None) == shown


def test_one_of_a_charts_lines(user):
    setup = replace(SINE, chart="complexity", stage="chart")
    for shown in without_then_with(user, setup, "chart.noise"):
        for parts in (user.plot.figure.marks, user.plot.figure.legend):
            roles = {part.role for part in parts}
            assert "train" in roles and ("noise" in roles) == shown


def test_the_models_formulas_and_the_adding_of_points(user):
    for shown in without_then_with(user, replace(SINE, stage="inside"), "formulas"):
        assert "w₃" in user.inside and ("y = " in user.inside) == shown
    for shown in without_then_with(user, SINE, "adding"):
        assert len(user.drag((0.5, 1.2), (0.6, 1.2)).points) == 10 + shown
        before = user.points.copy()
        assert (user.drag(before[2], (0.3, -1)).points != before).any(axis=1).sum() == 1


def test_advice_and_its_remedy(user):
    inputs = ["bill_length_mm", "body_mass_g"]
    setup = Setup(data="penguins", model="knn", inputs=inputs, standardize=False)
    for shown in without_then_with(user, setup, "advice"):
        assert ("Standardising" in user.notice) == user.window.notices.remedy.isVisible() == shown
