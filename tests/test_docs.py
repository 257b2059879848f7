"""The manual's examples run, and its lists are complete."""

import re

import numpy as np
import pytest

from playground.engine.charts import CHARTS, chart_of
from playground.engine.evaluate import evaluate
from playground.engine.measures import MEASURES
from playground.lessons.course import shipped_lessons
from playground.models import all_models
from tests.support import experiment_on, sample
from tests.trial_models import ROOT, Centroid, run_example

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_readmes_example():
    assert run_example("README.md")["fit"].predict([[0.9, 0.8]]).tolist() == ["yes"]


@pytest.mark.filterwarnings("ignore")
def test_a_model_in_one_file_fits_and_gets_its_charts():
    from sklearn.neighbors import NearestCentroid

    data = sample("iris").dataset()
    experiment = experiment_on(data, Centroid)
    expected = NearestCentroid().fit(data.points, data.labels).predict(data.points)
    np.testing.assert_array_equal(evaluate(experiment).scores["train"].predictions, expected)
    chart = chart_of(experiment)
    *_, curve = chart.study(chart.question(experiment))
    assert curve.curves["validation"][curve.best] < 0.06 < curve.curves["validation"][-1]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")([^)"#]+)', page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_name_that_users_type_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    names = [*MEASURES, *shipped_lessons(), *(each.name for each in (*CHARTS, *all_models()))]
    assert [name for name in names if f"`{name}`" not in manual] == []
