"""Declared settings."""

import math

import pytest

from playground import PlaygroundError
from playground.core.params import UNIT, Number, Scale
from playground.kernels import BASE_KERNELS, RBF, Poly
from playground.models import all_models
from playground.models.kmeans import KMeans
from playground.models.knn import KNN
from playground.models.perceptron import Perceptron
from playground.models.polynomial import Polynomial

SLIDERS = {
    f"{kind.name}.{name}": param
    for kind in (*all_models(), *BASE_KERNELS.values())
    for name, param in kind.params().items()
    if isinstance(param, Number)
}


@pytest.mark.parametrize("name", SLIDERS)
def test_a_slider_reaches_both_ends_and_rests_on_its_stops(name):
    slider = SLIDERS[name]
    stops = slider.stops(25)
    assert stops[0] == (0 if slider.scale == "ln" else slider.low)
    assert stops[-1] == slider.high
    assert [slider.parse(stop) for stop in stops] == stops
    assert [slider.value_at(slider.position(stop)) for stop in stops] == stops


def test_lambda_shows_as_its_logarithm_from_minus_40_to_5_with_0_at_the_end():
    lam = SLIDERS["polynomial.lam"]
    assert [lam.show(lam.value_at(at)) for at in (-41, -40, -18, 5)] == ["−∞", "−40", "−18", "5"]


@pytest.mark.parametrize("value", [-1, 21, 2.5, "three", "", None, True, math.nan, 10**400, [3]])
def test_a_bad_number_is_refused_with_the_range(value):
    with pytest.raises(PlaygroundError, match="degree must be a whole number from 0 to 20"):
        Polynomial(degree=value)


def test_text_is_read_as_the_value():
    typed = {"degree": "9", "lam": "1e-3", "penalize_intercept": "TRUE"}
    assert Polynomial().updated(typed) == Polynomial(9, 0.001, True)
    assert KMeans(centers="0,0; 1,2").centers == ((0, 0), (1, 2))


@pytest.mark.parametrize(
    ("kind", "changes", "cause"),
    [
        (KNN, {"metric": "cosine"}, "euclidean, manhattan, chebyshev"),
        (KNN, {"neighbours": 3}, "Choose from k, metric"),
        (Polynomial, {"penalize_intercept": "maybe"}, "true or false"),
        (KMeans, {"centers": "0,0;1"}, "list of points"),
        (KMeans, {"centers": "0,nan"}, "list of points"),
        (Perceptron, {"kernel": "linear", "gamma": 2}, "gamma"),
    ],
)
def test_other_bad_settings_are_refused_with_the_choices(kind, changes, cause):
    with pytest.raises(PlaygroundError, match=cause):
        kind().updated(changes)


def test_nested_settings_apply_after_the_kernel_that_has_them():
    assert Perceptron().updated({"degree": 5, "kernel": "poly"}).kernel == Poly(5)
    assert Perceptron().set("kernel.gamma", 3).kernel == RBF(3)


def test_rescaling_follows_each_settings_units():
    assert Perceptron(RBF(2), 7).rescaled(UNIT, Scale(10)) == Perceptron(RBF(0.02), 7)
    assert Poly(4, 3).rescaled(UNIT, Scale(10)) == Poly(4, 300)


def test_rescaling_from_the_smallest_unit_to_the_largest_stays_in_bounds():
    assert RBF(1).rescaled(UNIT, Scale(1e-100)).gamma == pytest.approx(1e200)
