import pytest
from PySide6.QtWidgets import QApplication

from playground.engine.edits import opening
from playground.ui.plots.chart_view import ChartView
from playground.ui.state.store import Store


@pytest.fixture
def chart(app):
    """Shows any figure in a chart of its own."""
    picks = []
    view = ChartView(Store(opening()), lambda *xy: picks.append(xy), lambda *xy: None)
    view.picks = picks
    view.resize(360, 280)
    view.show()

    def show(figure, topic=None):
        view.show_figure(figure, "", False, topic)
        view.clearFocus()
        QApplication.processEvents()
        return view

    yield show
    view.hide()
    view.deleteLater()
