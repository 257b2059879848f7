"""Under a pseudo-locale, the window has no word that a translator could not reach."""

import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QLineEdit, QWidget

from playground.core.data.recipe import Recipe
from playground.core.marks import Note, Table
from playground.core.task import Task
from playground.engine import edits
from playground.engine.charts import charts_for
from playground.engine.edits.generated import generate
from playground.engine.headlines import errors_line, title_of
from playground.models import all_models
from tests.pseudo_locale import plain_words, pseudo_locale

# What users type, which is the same in every language, and the names of keys.
NAMES = {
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
    "gt",  # the sign >, in a tooltip
    "Space",
    "Home",
    "End",
}


@pytest.fixture
def foreigner(open_window):
    with pseudo_locale():
        yield open_window()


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


@pytest.mark.parametrize("kind", all_models(), ids=lambda kind: kind.name)
def test_every_model_is_translated_with_its_charts(foreigner, kind):
    store, window = foreigner.store, foreigner.window
    data = generate(Recipe("sine" if kind.task is Task.REGRESSION else "moons", 16))
    store.apply(lambda _: edits.set_test_share(edits.start(data, kind, True), 0.3))
    window.more.toggle.click()
    window.inside.toggle.click()
    found = untranslated(foreigner.hover((0.2, 0.1)))
    for chart in charts_for(store.experiment) if kind.name in ("polynomial", "lda", "pca") else ():
        store.apply(lambda e, chart=chart: edits.set_display(e, chart=chart.name))
        found |= untranslated(foreigner)
    assert found == set()
