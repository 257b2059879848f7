"""Toy data."""

from dataclasses import replace

import numpy as np
import pytest

from playground.core.data.generators import GENERATORS
from playground.core.data.recipe import Recipe

CURVES = [name for name, generator in GENERATORS.items() if generator.formula]


@pytest.mark.parametrize("name", GENERATORS)
def test_a_larger_draw_extends_a_smaller_and_only_the_seed_and_stream_change_it(name):
    recipe = Recipe.usual(name)
    (few, few_labels), (many, many_labels) = recipe.draw(10), recipe.draw(50)
    np.testing.assert_array_equal(few, many[:10])
    np.testing.assert_array_equal(few_labels, many_labels[:10])
    assert not np.isin(replace(recipe, seed=1).draw(10)[0], few).any()
    assert not np.isin(recipe.draw(10, stream=1)[0], few).any()


@pytest.mark.parametrize("name", [name for name in GENERATORS if name not in CURVES])
def test_every_class_is_drawn_and_most_points_lie_in_the_square(name):
    xy, labels = Recipe.usual(name).draw(400)
    assert set(labels) == set(range(GENERATORS[name].classes))
    assert np.mean(np.abs(xy).max(axis=1) < 1) > 0.9


@pytest.mark.parametrize("name", CURVES)
@pytest.mark.parametrize("noise", [0, 0.3])
def test_targets_scatter_about_the_true_curve_by_the_stated_variance(name, noise):
    recipe = replace(Recipe.usual(name), noise=noise)
    x, t = recipe.draw(20_000)[0].T
    residuals = t - recipe.curve(x)
    assert x.min() >= 0 and x.max() < 1
    assert residuals.mean() == pytest.approx(0, abs=0.015)
    assert residuals.var() == pytest.approx(recipe.noise_variance, rel=0.06)


def test_xor_without_noise_is_xor():
    xy, labels = Recipe("xor", noise=0).draw(100)
    np.testing.assert_array_equal(labels, xy.prod(axis=1) < 0)
