"""No panel is seen as a window of its own while the window is being built."""

import pytest
from PySide6.QtCore import QEvent, QObject

from playground.engine import edits
from playground.engine.edits import opening
from playground.files.samples import sample_named
from playground.models import model_named
from playground.ui.window import Window


class Shown(QObject):
    def __init__(self):
        super().__init__()
        self.windows = []

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Show and watched.isWindowType():
            self.windows.append(watched.objectName())
        return False


@pytest.mark.parametrize(("sample", "model"), [(None, "polynomial"), ("spam", "perceptron")])
def test_no_panel_flashes_before_the_window(app, open_window, sample, model):
    experiment = sample_named(sample).load(opening()) if sample else opening()
    shown = Shown()
    app.installEventFilter(shown)
    try:
        window = Window(edits.choose_model(experiment, model_named(model)))
    finally:
        app.removeEventFilter(shown)
    open_window(window)
    assert shown.windows == []
    assert window.data.isVisible() and window.model.isVisible() and window.notices.isVisible()
    assert window.player.isVisible() == window.inspector.isVisible() == bool(sample)
