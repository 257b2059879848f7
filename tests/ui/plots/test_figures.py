"""What a figure looks like, judged by its pixels and by the text that is painted."""

from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtTest import QTest

from playground.core.marks import Axis, Curve, Dots, Field, Figure, Key, Label, Regions
from playground.core.styles import DotStyle, LineStyle, MarkStyle
from playground.ui.plots.axes import FittingAxis
from playground.ui.plots.lines import clipped
from playground.ui.plots.look import DOTS, Look, tint_of
from playground.ui.plots.symbols import sprite
from playground.ui.theme import DARK, LIGHT
from tests.ui.user import LEFT

UNIT = Axis("", 0, 1)


def colour_at(view, x, y):
    pixel = view.frame().point(x, y)
    return view.grab().toImage().pixelColor(int(pixel.x()), int(pixel.y())).name()


@pytest.fixture
def labels(monkeypatch):
    """The tick labels that an axis paints, each with its rectangle."""
    written, write = [], FittingAxis._write

    def spy(axis, painter, text, at, anchor):
        metrics = axis._look.metrics
        width, height = metrics.horizontalAdvance(text), metrics.height()
        box = QRectF(-anchor[0] * width, (0.1 - anchor[1]) * height, width, 0.8 * height)
        written.append((axis.orientation, text, painter.transform().mapRect(box)))
        write(axis, painter, text, at, anchor)

    def of(view, side):
        written.clear()
        view.plot.getAxis(side).update()
        view.grab()
        return [(text, box) for where, text, box in written if where == side and text]

    monkeypatch.setattr(FittingAxis, "_write", spy)
    return of


def test_every_plot_is_a_plot_item_whose_items_are_reused(user):
    plots = user.canvas.plot, user.window.chart.view.plot
    assert all(isinstance(plot, pg.PlotItem) for plot in plots)
    assert np.ravel(plots[0].vb.viewRange()).tolist() == list(user.canvas.frame().box)
    user.drag(user.points[0], user.points[0] + (0, 0.1)).wait()
    items = [list(plot.items) for plot in plots]
    user.drag(user.points[0], user.points[0] + (0, 0.1)).wait()
    assert [plot.items for plot in plots] == items


@pytest.mark.parametrize("far", [10.0, 1e12, 1e30, 1e200])
def test_a_curve_is_cut_at_its_true_slope(far):
    line = np.array([[0.25, 0.5], [far, 3 * far], [0.75, 0.5]])
    (_, leaves), (enters, _) = clipped(line, (0, 1, 0, 1))
    for (x, y), start in ((leaves, Fraction(1, 4)), (enters, Fraction(3, 4))):
        run = (Fraction(far) - start) / (Fraction(3 * far) - Fraction(1, 2))
        assert (x, y) == pytest.approx((float(start + run / 2), 1))


def test_a_dashed_curve_that_reaches_1e30_is_dashed_and_nowhere_else(chart):
    line = np.array([[0.25, 0.0], [0.35, 1e30], [0.75, 0.0]])
    view = chart(Figure(UNIT, UNIT, (Curve("validation", line),), grid=False))
    along = {colour_at(view, 0.25, y) == "#ffffff" for y in np.linspace(0.1, 0.9, 25)}
    assert along == {True, False}
    assert {colour_at(view, x, 0.5) for x in (0.1, 0.3, 0.5, 0.7)} == {"#ffffff"}


@pytest.mark.parametrize("low, span", [(0, 1), (0, 1e-90), (0, 1e90), (1.7e12, 4000), (1e9, 1)])
def test_marks_are_drawn_in_place_in_any_unit(chart, labels, low, span):
    def at(*shares):
        return low + span * np.array(shares)

    axis = Axis("", low, low + span)
    marks = (
        Regions("regions", np.array([[0, 1], [2, 3]]), (*at(0, 1), *at(0, 1))),
        Curve("fit", np.column_stack([at(*np.linspace(0, 1, 500)), at(*[0.1] * 500)])),
        Dots("train", at(0.3, 0.7)[None]),
    )
    view = chart(Figure(axis, axis, marks, grid=False))
    assert colour_at(view, *at(0.8, 0.3)) == tint_of(Look(), "regions", 1).name()
    assert colour_at(view, *at(0.1, 0.8)) == tint_of(Look(), "regions", 2).name()
    assert colour_at(view, *at(0.4, 0.1)) == LIGHT.accent
    assert colour_at(view, *at(0.3, 0.7)) == LIGHT.train
    for value, text in view.plot.getAxis("left").ticks():
        assert float(text.replace("−", "-")) == pytest.approx(value, abs=span / 1000, rel=0)
    assert len(labels(view, "left")) >= 1 and len(labels(view, "bottom")) >= 1


def test_a_log_axis_takes_and_gives_plain_values(chart, labels):
    line = Curve("fit", np.array([[0.1, 10], [0.5, 10], [0.9, 0]]))
    view = chart(Figure(UNIT, Axis("error", 0.01, 100, log=True), (line,)))
    area = view.frame().area
    assert view.frame().point(0.5, 1).y() == pytest.approx(area.center().y())
    assert {"0.1", "1", "10"} <= {text for text, _ in labels(view, "left")}
    assert colour_at(view, 0.3, 10) == colour_at(view, 0.5, 0.012) == LIGHT.accent
    QTest.mouseClick(view, LEFT, pos=view.frame().point(0.5, 0.1).toPoint())
    assert view.picks[0] == pytest.approx((0.5, 0.1), rel=0.05)


@pytest.mark.parametrize("low, high", [(1e-30, 1e30), (0.3, 12), (0.31, 0.33), (0.9, 3)])
def test_a_log_axis_of_any_span_has_true_numbers(chart, low, high):
    ticks = chart(Figure(UNIT, Axis("", low, high, log=True))).plot.getAxis("left").ticks()
    assert 2 <= len(ticks) <= 12
    for value, text in ticks:
        assert float(text.replace("−", "-")) == pytest.approx(value, rel=1e-9, abs=0)


def test_a_second_scale_moves_with_the_first(chart):
    view = chart(Figure(UNIT, Axis("", 0, 10), right=Axis("", 1, 100, log=True)))
    view.move_view(np.zeros(2), 2)
    assert view.plot.getAxis("right").range == pytest.approx([0.5, 1.5])


def test_a_look_comes_from_the_model_or_the_table_or_is_plain(chart):
    marks = (
        Curve("new", np.array([[0, 0.2], [1, 0.2]]), weight=3),
        Curve("fit", np.array([[0, 0.4], [1, 0.4]])),
        Dots("new", np.array([[0.5, 0.6]])),
        Label("new", np.array([0.5, 0.9]), "word"),
        Field("new", np.ones((1, 1)), (0, 0.1, 0.9, 1)),
        Regions("new", np.ones((1, 1), int), (0.9, 1, 0.9, 1)),
    )
    figure = Figure(UNIT, UNIT, marks, (Key("a", "new"), Key("b", "new", line=True)), grid=False)
    own = {
        "new": MarkStyle(line=LineStyle("truth"), dots=DotStyle("mistake")),
        "fit": MarkStyle(switch="Fit"),
    }
    for styles, colours in (
        ({}, [LIGHT.ink, LIGHT.accent, LIGHT.ink]),
        (own, [LIGHT.truth, LIGHT.accent, LIGHT.mistake]),
    ):
        view = chart(replace(figure, styles=styles))
        assert [colour_at(view, 0.5, y) for y in (0.2, 0.4, 0.6)] == colours


def test_a_pinned_pane_keeps_the_looks_of_its_own_model(user):
    user.choose("Data", "Moons").choose("Model", "Support vector machine").keys("Ctrl+D")
    figure = user.choose("Model", "Naive Bayes").wait().window.stage.panes[1].canvas.plot.figure
    assert not figure.styles["support"].dots.filled


def test_users_words_stay_text_and_numbers_take_no_prefix(chart, labels):
    view = chart(Figure(Axis("a<b&c", 0, 0.3), UNIT, legend=(Key("<i>x", "train"),)))
    assert view.plot.getAxis("bottom").label.toPlainText().strip() == "a<b&c"
    assert [key.text for key in view.legend.places()] == ["<i>x"]
    assert "0.2" in dict(labels(view, "bottom"))


def test_the_legend_wraps_above_the_data_and_never_shifts_the_plot(chart):
    keys = tuple(Key(f"Species {n}", "train", n) for n in range(12))
    view = chart(Figure(Axis("x", 0, 1), Axis("y", 0, 1), legend=keys[:6]))
    area = view.frame().area
    assert len({box.y() for box in view.legend.places().values()}) == 2
    for count in (12, 1, 6):
        chart(Figure(Axis("other", -1e6, 1e6), Axis("words", 0, 1e-5), legend=keys[:count]))
        legend = view.plot.legend
        assert view.frame().area == area
        above = QRectF(0, 0, view.width() + 1, area.top())
        boxes = list(legend.places().values())
        assert all(above.contains(box) for box in boxes)
        assert [legend.key_at(box.center()) for box in boxes] == list(keys[:count])


@pytest.mark.parametrize(
    "names, places",
    [
        (["setosa", "versicolor", "virginica"], [0.2, 0.5, 0.8]),
        ([f"species {n}" for n in range(12)], np.linspace(0.04, 0.96, 12)),
        ([str(n) for n in range(20)], np.linspace(0.02, 0.98, 20)),
        (["common", "rare", "rarer", "rarest"], [0.4, 0.97, 0.98, 0.99]),
    ],
)
def test_names_are_never_dropped_and_never_overlap(chart, labels, names, places):
    axis = Axis("class", 0, 1, tuple(zip(places, names, strict=True)))
    view = chart(Figure(axis, axis, grid=False))
    for side in ("left", "bottom"):
        texts, boxes = zip(*labels(view, side), strict=True)
        assert list(texts) == names
        assert not any(a.intersects(b) for a, b in combinations(boxes, 2))


def test_every_iris_is_named_on_the_confusion_and_gram_matrices(user, labels):
    user.choose("Data", "Iris").choose("Model", "Support vector machine")
    for title in ("Confusion matrix", "Gram matrix"):
        view = user.choose("Chart", title).wait().window.chart.view
        for side in ("left", "bottom"):
            assert {"setosa", "versicolor", "virginica"} <= set(dict(labels(view, side)))


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_forty_classes_have_forty_looks(app, theme):
    look = Look(theme)
    tints = np.array([tint_of(look, "regions", group).getRgb() for group in range(40)])
    assert min(np.linalg.norm(a - b) for a, b in combinations(tints, 2)) > 6
    outlines = [sprite(look, DOTS["train"], group, 20, 1).mask().toImage() for group in range(13)]
    assert all(a != b for a, b in combinations(outlines, 2))


def test_twelve_classes_have_twelve_regions(user):
    user.answer_file_dialog(Path(__file__).with_name("twelve_classes.csv")).keys("Ctrl+O").wait()
    preview = user.window.document.preview
    if preview is not None:
        user.choose("Task", "Classification", preview).wait().press("Open", preview)
    assert len(user.wait().experiment.data.classes) == 12
    user.choose("Model", "k nearest neighbours").type("Neighbours", 1).wait()
    image = user.canvas.grab().toImage()
    seen = {
        image.pixel(x, y) for x in range(0, image.width(), 3) for y in range(0, image.height(), 3)
    }
    tints = {tint_of(user.store.look, "regions", group).rgb() for group in range(12)}
    assert len(tints & seen) == 12
