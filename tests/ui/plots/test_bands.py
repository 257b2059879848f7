"""A band of uncertainty, in the window and in exports."""

import numpy as np

from playground.ui.export.formats import ExportRequest, export
from tests.ui.plots.test_legend import click_entry


def test_a_band_is_filled_switched_and_exported_and_the_likelihood_chooses(user):
    user.choose("Model", "Gaussian process").wait()
    click_entry(user, "Samples")
    click_entry(user, "Fresh test set")
    (band,), (fit,) = user.wait().marks("curve-band"), user.marks("fit")
    low, high = np.split(band.xy, 2)
    x = 0.66
    inside = x, (np.interp(x, *high[::-1].T) + np.interp(x, *fit.xy.T)) / 2 + 0.1
    assert np.interp(x, *low.T) < inside[1] < np.interp(x, *high[::-1].T)
    both = user.colour_at(inside)
    assert b'fill-opacity="0.22' in export(user.experiment, ExportRequest("svg"))
    click_entry(user, "95 % of f")
    assert user.wait().colour_at(inside) != both
    assert b'fill-opacity="0.22' not in export(user.experiment, ExportRequest("svg"))

    likelihoods = user.plot.columns["log_marginal_likelihood"]
    user.press("Likeliest").wait()
    assert np.isclose(user.store.report.trained.fit.log_marginal_likelihood(), likelihoods.max())
