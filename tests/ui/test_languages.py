"""The window has no word that a translator could not reach, and room for every translation."""

from functools import partial

import pytest
from PySide6.QtGui import QAction, QFontMetrics
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QLineEdit, QWidget

from playground.core.data.recipe import Recipe
from playground.core.marks import Note, Table
from playground.core.messages import LANGUAGES, tr
from playground.core.task import Task
from playground.engine import edits
from playground.engine.charts import charts_for
from playground.engine.edits.generated import generate
from playground.engine.headlines import errors_line, title_of
from playground.files.samples import sample_named
from playground.lessons.course import shipped_lessons
from playground.models import all_models, model_named
from tests.pseudo_locale import plain_words, pseudo_locale, speaking
from tests.ui.legibility import clipped
from translating.catalogues import TRANSLATED

# What users type, which is the same in every language, and the names of keys.
NAMES = {
    *plain_words(" ".join(LANGUAGES.values())),
    "sum",
    "linear",
    "poly",
    "rbf",
    "gamma",
    "degree",
    "Ctrl",
    "Shift",
    "span",
    "AUC",
    "ln",
    "exp",
    "gt",  # the signs > and <, in a tooltip
    "lt",
    "Space",
    "Home",
    "End",
}


def figure_texts(figure):
    for axis in filter(None, (figure.x, figure.y, figure.right)):
        yield from (axis.label, *axis.ends, *(text for _, text in axis.ticks or ()))
    yield from (key.text for key in figure.legend)


def texts_of(user):
    window = user.wait().window
    for widget in filter(QWidget.isVisible, window.findChildren(QWidget)):
        yield from (widget.toolTip(), widget.accessibleName())
        if isinstance(widget, QLabel | QAbstractButton):
            yield widget.text()
        elif isinstance(widget, QComboBox):
            yield from map(widget.itemText, range(widget.count()))
        elif isinstance(widget, QLineEdit):
            yield widget.placeholderText()
    yield from (
        action.text() for action in window.findChildren(QAction) if action.associatedObjects()
    )
    for tile in window.scores.tiles.values():
        yield from vars(tile.headline).values()
    report, plot = user.store.report, window.chart.plot
    yield from (title_of(report.experiment), errors_line(report))
    for figure in filter(None, (user.canvas.figure(), plot.figure)):
        yield from figure_texts(figure)
    for detail in (*report.details, *plot.details):
        if isinstance(detail, Note):
            yield detail.text
        elif isinstance(detail, Table):
            yield from (cell for row in (detail.header, *detail.rows) for cell in row)


def untranslated(user):
    return {text for text in texts_of(user) if set(plain_words(text)) - NAMES}


def each_model_on_show(user):
    """With every panel open. Nothing needs painting."""
    user.window.setUpdatesEnabled(False)
    user.window.more.toggle.click()
    user.window.inside.toggle.click()
    for kind in all_models():
        data = generate(Recipe("sine" if kind.task is Task.REGRESSION else "moons", 16))
        example = edits.set_test_share(edits.start(data, kind, True), 0.3)
        user.store.apply(lambda _, example=example: example)
        yield kind.name


def test_every_model_is_translated_with_its_charts(open_window):
    with pseudo_locale():
        user, found = open_window(), set()
        for name in each_model_on_show(user):
            found |= untranslated(user.wait().hover((0.2, 0.1)))
            for chart in (
                charts_for(user.experiment) if name in ("polynomial", "lda", "pca") else ()
            ):
                user.store.apply(partial(edits.set_display, chart=chart.name))
                found |= untranslated(user)
    assert found == set()


@pytest.mark.parametrize("code", TRANSLATED)
def test_no_model_has_clipped_text(open_window, monkeypatch, code):
    with speaking(code):
        user = open_window()
        found = set(clipped(user.window))
        monkeypatch.setattr(user.window.chart._runner, "ask", lambda *_, **__: None)
        for _ in each_model_on_show(user):
            found.update(clipped(user.wait().window))
        assert (found, user.window.size().toTuple()) == (set(), (1280, 720))


@pytest.mark.parametrize("code", TRANSLATED)
def test_a_scores_title_stays_legible_under_a_lesson(open_window, code):
    with speaking(code):
        user = open_window()
        user.window.lesson.start(shipped_lessons()["overfitting"], 1)
        _, (title, font, _) = user.wait().window.scores.tiles["test"].lettering()
        assert title.startswith(tr("Test error")) and font.pixelSize() >= 9


@pytest.mark.parametrize("code", TRANSLATED)
def test_the_eye_stands_clear_of_the_scores_title_and_figure(open_window, code):
    with speaking(code):
        user = open_window()
        scores, eye = user.window.scores, user.window.scores._eye
        scores.setFixedWidth(205)  # as beside the lesson editor
        tile = scores.tiles["test"]
        QTest.mouseMove(user.canvas)
        for show in (partial(QTest.mouseMove, tile), scores.hide_test.trigger):
            show()
            user.wait().until(eye.isVisible, 5)
            figure, title = (
                QFontMetrics(f).horizontalAdvance(t) for t, f, _ in tile.lettering()[:2]
            )
            assert title <= eye.x() and eye.geometry().right() < tile.width() - figure
        QTest.mouseMove(user.window.menuBar())  # the pointer stays where it is for later tests


def show_sample(user, name, model, chart):
    def load(experiment):
        chosen = edits.choose_model(sample_named(name).load(experiment), model_named(model))
        return edits.set_display(chosen, chart=chart)

    assert user.store.apply(load)
    return user.wait()


def test_a_samples_names_are_translated_wherever_they_show(open_window):
    with pseudo_locale():
        user, found = open_window(), set()
        user.window.inside.toggle.click()
        for model, chart in (("tree", "diagram"), ("logistic", "roc"), ("lda", "confusion")):
            found |= untranslated(show_sample(user, "penguins", model, chart).hover((45, 17)))
    assert found == set()


@pytest.mark.parametrize("code", TRANSLATED)
def test_classes_and_a_charts_buttons_have_room(open_window, code):
    with speaking(code):
        user = show_sample(open_window(), "iris", "lda", "confusion")
        chips = [chip.text() for chip in user.window.classes.chips[:3]]
        assert chips == ["setosa", "versicolor", "virginica"] and not clipped(user.window)
        assert not clipped(show_sample(user, "anscombe", "gaussian-process", "complexity").window)
