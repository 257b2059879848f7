"""Every registered model works in the window, those from outside the project too."""

import pytest
from PySide6.QtGui import QImage

from playground.core.task import Task
from playground.engine import edits
from playground.engine.charts import charts_for
from playground.models import algorithm_source
from playground.ui.export.formats import ExportRequest, export
from tests.trial_models import KINDS, SHIPPED

EXAMPLES = {Task.REGRESSION: "sine", Task.CLASSIFICATION: "moons"}


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
@pytest.mark.sampled(2)
def test_it_is_painted_and_explained_on_screen_and_on_paper(kind, trial_models, user):
    example = edits.load_generator(edits.opening(), EXAMPLES.get(kind.task, "blobs"))
    user.store.apply(lambda _: edits.choose_model(edits.set_recipe(example, "size", 30), kind))
    assert user.hover((0.3, 0.1)).wait().store.report.trained
    assert len(user.marks("train")[0].xy) == len(user.store.report.split.train)
    assert not user.window.grab().isNull() and "fault" not in user.notice
    assert charts_for(user.experiment) and (user.plot.figure or user.plot.details or user.plot.note)
    assert (
        QImage.fromData(export(user.experiment, ExportRequest(width=300, height=200))).width()
        == 300
    )


def test_the_algorithm_on_show_is_that_of_the_model(user):
    viewer = user.press("Inside the model").press("Read the algorithm").window.inside.algorithm
    for kind in SHIPPED[:2]:
        user.store.apply(edits.choose_model, kind)
        assert viewer.isVisible() and viewer.page.toPlainText() == algorithm_source(kind)[1]
    assert "rbf/algorithm.py" in viewer.heading.text()
