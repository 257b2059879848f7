"""Fixtures and settings for every test."""

import math
import os
import zlib
from collections import defaultdict
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ["PLAYGROUND_LANG"] = "en"  # whatever the machine's language
os.environ["PLAYGROUND_CORES"] = "1"  # each core has a test process already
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


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run every case of the widest tests")


def pytest_collection_modifyitems(config, items):
    """Without --all, a test marked `sampled(n)` runs one case in n, always the same ones."""
    cases = defaultdict(list)
    for item in items:
        if (marker := item.get_closest_marker("sampled")) and not config.getoption("all"):
            cases[item.nodeid.partition("[")[0], marker.args[0]].append(item)
    left_out = set()
    for (_, every), group in cases.items():
        shuffled = sorted(group, key=lambda item: zlib.crc32(item.name.encode()))
        left_out.update(shuffled[math.ceil(len(group) / every) :])
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


@pytest.fixture(scope="module")
def second_core():
    """The pool's first process, started."""
    from playground.engine import pool

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLAYGROUND_CORES", "2")
        pool.warm()
        pool._warming[0].result()
        yield pool._processes[0]
    pool.close()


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
