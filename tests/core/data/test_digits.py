"""Digits drawn with the mouse."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from playground.core.data.digits import as_mnist
from tests.support import numbers_in


def arc(x, y, across, down, start, stop):
    """Part of an ellipse. With y down, rising degrees go clockwise from the right."""
    angles = np.radians(np.linspace(start, stop, 40))
    return np.column_stack([x + across * np.cos(angles), y + down * np.sin(angles)])


def path(*parts):
    return np.vstack(parts).astype(float)


STROKES = [
    [arc(5, 5, 3.5, 5, 270, -90)],
    [path((5.5, 0), (4.5, 10))],
    [path(arc(5, 2.5, 3, 2.5, 200, 400), (1.5, 10), (9.5, 9.7))],
    [path(arc(4.5, 2.4, 3, 2.4, 215, 450), arc(4.5, 7.4, 3.5, 2.6, 270, 510))],
    [path((2.5, 0), (1, 5.5), (8.5, 5)), path((7.5, 0), (6.5, 10))],
    [path((9, 0), (3.2, 0.4), (2.4, 4.4), arc(4, 7.1, 3.4, 2.9, 255, 510))],
    [path(arc(6.5, 7, 4.5, 7, 265, 180), arc(5, 7.4, 3, 2.6, 180, -180))],
    [path((1, 0.3), (8, 0), (4, 10))],
    [arc(5.4, 2.3, 2.5, 2.3, 90, 450), arc(4.6, 7.3, 2.7, 2.7, 270, 630)],
    [path(arc(4.6, 2.5, 2.8, 2.5, 0, -360), (6.3, 10))],
]


@pytest.fixture(scope="module")
def seven_nearest():
    table = numbers_in("mnist_5k.csv.gz")
    return KNeighborsClassifier(7).fit(table[:, :-1], table[:, -1])


@pytest.mark.parametrize(("scale", "shift"), [(30, 0), (0.002, 0.5), (4, (900, -70))])
def test_each_digit_is_recognised_at_any_size_and_place(seven_nearest, scale, shift):
    rng = np.random.default_rng(0)
    shaky = [[line + rng.normal(0, 0.08, line.shape) for line in digit] for digit in STROKES]
    pictures = [as_mnist([line * scale + shift for line in digit]) for digit in shaky]
    assert seven_nearest.predict(pictures).tolist() == list(range(10))


@pytest.mark.parametrize("digit", range(10))
def test_the_ink_fits_twenty_pixels_and_is_centred_by_mass(digit):
    picture = as_mnist(STROKES[digit]).reshape(28, 28)
    assert (picture.min(), picture.max()) == (0, 255) and len(np.unique(picture)) > 10
    assert np.ptp(np.flatnonzero(picture.max(axis=1) > 127)) + 1 in (19, 20, 21)
    centre = [np.average(np.arange(28), weights=picture.sum(axis=axis)) for axis in (0, 1)]
    assert centre == pytest.approx([14, 14], abs=0.1)


def test_the_shape_is_kept_and_y_points_down():
    picture = as_mnist([path((0, 0), (0, 1), (4, 1))]).reshape(28, 28) > 127
    rows, columns = np.nonzero(picture)
    assert np.ptp(columns) in (19, 20) and np.ptp(rows) in (6, 7)
    assert picture[rows.min()].sum() <= 3 and picture[rows.max() - 1].sum() >= 19


def test_the_speed_of_the_hand_does_not_matter_and_lifting_the_pen_does():
    slow = np.linspace((0, 0), (3, 10), 5000)
    assert np.abs(as_mnist([slow]) - as_mnist([slow[[0, -1]]])).max() <= 1
    assert as_mnist([slow[:1000], slow[-1000:]]).reshape(28, 28)[14].max() == 0


def test_nothing_is_blank_and_a_click_is_a_dot():
    assert as_mnist([]).tolist() == as_mnist([np.empty((0, 2))]).tolist() == [0] * 784
    dot = as_mnist([np.array([[3.0, 4.0]])]).reshape(28, 28)
    assert dot[14, 14] == 255 and np.count_nonzero(dot) == 9
