"""Fixtures and settings for every test."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture
def trial_models():
    from tests.trial_models import registered

    with registered():
        yield


@pytest.fixture(scope="session")
def reference() -> Path:
    """The folder of published data that is for tests only, and is not part of the project."""
    folder = os.environ.get("PLAYGROUND_REFERENCE")
    if not folder:
        pytest.skip("PLAYGROUND_REFERENCE does not name the folder of reference data")
    return Path(folder)
