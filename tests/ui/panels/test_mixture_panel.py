import numpy as np
import pytest

from playground.engine import edits
from playground.engine.edits import point_edits
from playground.models.kmeans.model import KMeans
from playground.models.mixture.model import Mixture


@pytest.fixture
def mixture(user):
    user.press("Clustering").choose("Data", "Stretched clusters")
    user.store.apply(edits.choose_model, Mixture)
    return user.choose("Chart", "Objective at each step").wait()


def test_one_click_puts_k_means_beside_it(mixture):
    validation = mixture.window.scores.tiles["validation"].headline  # it needs no test share
    assert float(mixture.errors[0]) < float(validation.value)
    mixture.press("Compare with k-means").wait()
    assert not mixture.window.model.beside.isEnabled()
    live, pinned = mixture.type("Components", 2).experiment.panes()
    assert not mixture.window.model.beside.isEnabled()
    assert isinstance(live.model, Mixture) and isinstance(pinned.model, KMeans)
    assert pinned.model.k == 2 and pinned.data is live.data


def test_a_mean_dragged_onto_a_lone_point_collapses(mixture):
    lone = np.array([-0.95, 0.8])
    mixture.store.apply(point_edits.add_points, lone[None])
    mixture.wait().drag(mixture.marks("handle")[0].xy[0], lone)
    assert mixture.wait().window.player.caption.text().startswith("E:")
    mixture.press("To the end").wait()
    assert "μ₁ has collapsed onto one point" in mixture.notice
