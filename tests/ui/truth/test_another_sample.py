"""The key for another sample: tapped, held, and with the traces that it leaves."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from playground.ui.truth import traces
from tests.ui.user import PLAIN


def seed(user):
    return user.experiment.data.recipe.seed


def press_a(user, repeated):
    QTest.simulateEvent(user.window.focusWidget(), True, Qt.Key.Key_A, PLAIN, "a", repeated)


def hold_a(user, samples):
    """The key repeats far faster than any keyboard's."""
    last = seed(user) + samples
    press_a(user, False)
    user.until(lambda: seed(user) == last or press_a(user, True), seconds=20)
    QTest.simulateEvent(user.window.focusWidget(), False, Qt.Key.Key_A, PLAIN, "a", False)
    return user.wait()


def spread(user):
    x = np.linspace(0.1, 0.9, 50)
    return np.std([np.interp(x, *trace.xy.T) for trace in user.marks("resample")], axis=0).mean()


def test_each_tap_is_a_sample_and_a_step(user):
    first = user.points
    assert seed(user.keys("A").keys("A")) == 2 and not np.array_equal(user.points, first)
    assert seed(user.keys("Ctrl+Z")) == 1
    assert seed(user.press("Another sample (A)")) == 2


def test_a_hold_shows_every_fit_and_is_one_step_even_while_presenting(user):
    before, shown = user.keys("F5").wait().experiment, set()
    user.store.reported.connect(lambda: shown.add(user.store.report.experiment.data.recipe.seed))
    weights = [trace.weight for trace in hold_a(user, 4).marks("resample")]
    assert shown >= {1, 2, 3, 4}
    assert len(weights) == 4 and weights == sorted(set(weights), reverse=True)
    assert user.keys("Ctrl+Z").experiment == before and not user.marks("resample")


def test_a_flexible_model_moves_more_than_a_stiff_one(user):
    spreads = []
    for degree in (1, 9):
        user.type("Degree", degree).wait()
        assert not user.marks("resample")
        spreads.append(spread(hold_a(user, 4)))
    assert spreads[1] > 2 * spreads[0]


def test_a_trace_is_the_earlier_boundary_and_soon_fades(user, monkeypatch):
    (boundary,) = user.press("Classification").marks("boundary")
    np.testing.assert_array_equal(user.keys("A").marks("resample")[0].xy, boundary.xy)
    monkeypatch.setattr(traces, "_LINGER_MS", 1)
    monkeypatch.setattr(traces, "_FADE_MS", 1)
    user.keys("A").until(lambda: not user.marks("resample"), seconds=10)
