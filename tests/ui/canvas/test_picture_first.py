"""Under the hand the picture is painted first, and the rest of the window then catches up."""

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from playground.engine import edits
from playground.engine.evaluate import evaluate
from playground.engine.headlines import headlines
from playground.models import all_models
from playground.ui.state.changes import only_tuned
from playground.ui.workers import fitter
from tests.ui.user import LEFT, send_move


class Paints(QObject):
    """At each paint of the canvas: the report on show, and the training error beside it."""

    def __init__(self, user):
        super().__init__(user.window)
        self.user, self.seen = user, []
        user.canvas.graphics.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self.seen.append(
                (self.user.store.report, self.user.window.scores.tiles["train"].headline)
            )
        return False


def carry(user, height):
    user.move((user.points[0][0], height))
    return user.until(lambda: user.store.report.experiment is user.experiment)


def test_a_picture_is_painted_with_its_score_before_the_panels_hear_of_it(user):
    carry(user.hold(user.points[0]), 1.0).wait()
    paints, painted = Paints(user), []
    user.store.reported.connect(
        lambda: painted.append(any(report is user.store.report for report, _ in paints.seen))
    )
    for height in (1.1, 1.2, 1.3):
        carry(user, height).wait()
    assert len(painted) >= 3 and all(painted)
    assert all(score == headlines(report)["train"] for report, score in paints.seen)


def test_letting_go_tells_the_panels_at_once(user):
    x = user.points[0][0]
    carry(user.hold(user.points[0]), 1.0).move((x, 1.3)).release((x, 1.3))
    assert user.window.document.work.value is user.experiment


def test_a_held_slider_shows_its_value_and_a_refusal_outlasts_the_move_before_it(user):
    control = user.window.model.form.control("degree")
    slider = control.findChild(QSlider)
    QTest.mousePress(slider, LEFT, pos=QPoint(2, 5))
    send_move(slider, QPoint(slider.width() // 2, 5), LEFT)
    user.wait()
    assert control.box.text() == str(user.experiment.model.degree) != "0"
    send_move(slider, QPoint(2, 5), LEFT)
    user.store.refuse("Not now.")
    assert "Not now." in user.wait().window.notices.text.text()


@pytest.mark.parametrize("kind", all_models(), ids=lambda kind: kind.name)
def test_every_slider_of_a_model_lets_the_picture_go_first(kind):
    before = edits.choose_model(edits.choose_task(edits.opening(), kind.task), kind)
    for path, (slider, value) in before.model.numbers().items():
        other = next(stop for stop in slider.stops(5)[1:] if stop != value)
        assert only_tuned(before, edits.set_knob(before, path, other)), path
    assert not only_tuned(before, edits.reshuffle(before))


def test_formulas_that_a_drag_left_out_come_when_the_hand_rests(user):
    carry(user.hold(user.points[0]), 1.0).wait()
    assert user.store.report.details == evaluate(user.experiment).details != ()


def test_formulas_on_show_follow_every_frame(user):
    user.window.inside.toggle.click()
    shown = []
    user.wait().store.published.connect(
        lambda: shown.append((user.store.report.experiment, user.window.inside.view.details))
    )
    carry(carry(user.hold(user.points[0]), 1.0), 1.2)
    assert len(shown) >= 2
    assert all(details == evaluate(experiment).details for experiment, details in shown)


def test_a_brief_report_is_completed_without_another_fit():
    experiment = edits.opening()
    brief = evaluate(experiment, hurried=True, brief=True)
    whole = evaluate(experiment, brief)
    assert brief.details == () and whole.trained is brief.trained
    assert whole.details == evaluate(experiment).details


def test_a_slow_fit_that_pauses_for_the_hand_still_comes(user, monkeypatch):
    monkeypatch.setattr(fitter, "_QUICK", 0)
    user.hold(user.points[0])
    for height in (1.0, 1.1, 1.2):
        user.move((user.points[0][0], height))
        user.until(lambda: user.canvas.drawn is user.experiment)
    user.until(lambda: user.store.report.experiment is user.experiment)
    assert headlines(user.store.report) == headlines(evaluate(user.experiment))
