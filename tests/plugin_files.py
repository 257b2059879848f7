"""Plug-in files for tests."""

import re
import sys

import pytest

from playground.models import all_models, unregister
from playground.plugins import guard, loading
from tests.trial_models import ROOT

(EXAMPLE,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/plugins.md").read_text("utf-8"), re.S)


def homework(fit="pass", predict="return (X[:, 0] > 0) * 1", top="", base="Classifier"):
    """`top` is on line 3, `fit` on line 7 and `predict` on line 9."""
    return f"""import sys, time, numpy as np
from playground import {base}, slider
{top}
class Homework({base}):
    k = slider(3, 1, 9)
    def fit(self, X, y=None):
        {fit}
    def predict(self, X):
        {predict}
"""


@pytest.fixture
def write_plugin(tmp_path, monkeypatch):
    """It replaces the file, as many editors do. Afterwards no plug-in is left loaded."""
    monkeypatch.setattr(loading, "_loaded", {})
    monkeypatch.setattr(sys, "path", list(sys.path))
    known = all_models()

    def write(text, name="mine.py"):
        if "while True" in text or "sleep" in text:
            monkeypatch.setattr(guard, "TIME_LIMIT", 0.3)
        (tmp_path / "new").write_text(text, "utf-8")
        return (tmp_path / "new").replace(tmp_path / name)

    yield write
    for kind in set(all_models()) - set(known):
        unregister(kind)
