"""The self-check passes on a whole app, and says what a broken one lacks."""

import sys

import pytest
from PySide6.QtCore import QTimer

from playground.cli import main
from playground.ui import self_check

SLOW = self_check._models, self_check._samples, self_check._pool


@pytest.fixture
def run(app, monkeypatch, capsys):
    # It changes these for good.
    monkeypatch.setenv("PLAYGROUND_CORES", "1")
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr("playground.engine.pool.warm", lambda: None)
    before = set(app.topLevelWidgets())

    def run_checks(*checks):
        monkeypatch.setattr(self_check, "_CHECKS", checks)
        status, (out, err) = main(["--self-check"]), capsys.readouterr()
        return status, dict(map(str.split, out.splitlines())), err

    yield run_checks
    for widget in set(app.topLevelWidgets()) - before:
        widget.hide()


def test_the_quick_checks_pass_and_leave_the_users_folder_alone(run, app_folder):
    quick = [check for check in self_check._CHECKS if check not in SLOW]
    status, results, errors = run(*quick)
    assert (status, list(results.values())) == (0, ["ok"] * len(quick)), errors
    assert not app_folder.exists()


def test_a_missing_module_and_a_fault_in_a_slot_both_fail_it(run, monkeypatch):
    def _slot(window, folder):
        reached = []
        QTimer.singleShot(0, lambda: reached.append(1) or 1 / 0)
        self_check._until(lambda: reached)

    monkeypatch.setitem(sys.modules, "playground.files.tables.formats.matlab", None)
    status, results, errors = run(self_check._modules, _slot, self_check._table)
    assert (status, results) == (1, {"modules": "FAILED", "slot": "FAILED", "table": "ok"})
    assert "matlab" in errors and "ZeroDivisionError" in errors
