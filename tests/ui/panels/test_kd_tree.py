"""A search of the k-d tree, by mouse."""

import numpy as np
import pytest


def ringed(user):
    return user.marks("kd-nearest")[0].xy


def nearest(user, query):
    return user.points[np.linalg.norm(user.points - query, axis=1).argsort()[:3]]


def test_the_search_follows_the_query_and_the_points_and_goes_in_steps(user):
    user.press("Classification").wait().choose("Model", "k nearest neighbours").wait()
    user.choose("Chart", "k-d tree search")
    assert "Drag the query" in user.plot.hint
    before = user.experiment.data
    user.drag(user.marks("kd-query")[0].xy[0], (-0.5, -0.4))
    (query,) = user.marks("kd-query")[0].xy
    assert query == pytest.approx((-0.5, -0.4), abs=0.02) and user.experiment.data is before
    assert np.array_equal(ringed(user), nearest(user, query))

    place = query + np.array([0.1, 0])
    user.hold(user.points[0])
    user.move(place)
    user.until(lambda: np.allclose(user.store.chart_layer.marks[-2].xy[0], place, atol=0.02))
    user.release(place)
    assert np.array_equal(ringed(user), nearest(user, query))

    assert "These 200 points" in user.press("Step through").plot.note
    assert "These 100 points" in user.press("Next").plot.note
    assert user.press("Back").plot.figure.legend[-1].text == "Distances: 0 of 200"
    step = int(user.plot.columns["pruned"].argmax()) + 1
    user.drag_on_chart((2, 50), (step, 50))
    assert "skipped" in user.plot.note and len(user.marks("kd-pruned")[0].xy) == 2
    user.choose("Chart", "Complexity curve")
    assert not user.marks("kd-cuts")
