"""Choosing a scikit-learn estimator in the window."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from playground.models import unregister
from playground.ui.dialogs.estimators import EstimatorChooser, choose_estimator


def test_an_estimator_is_found_by_name_and_gets_sliders(user):
    choose_estimator(user.window, user.window.store)
    chooser = user.window.findChild(EstimatorChooser)
    user.until(chooser.names.count)
    QTest.keyClicks(chooser.search, "decision tree")
    QTest.keyClick(chooser.search, Qt.Key.Key_Return)
    user.until(lambda: user.experiment.model.name == "sklearn.DecisionTreeRegressor").wait()
    try:
        user.window.activateWindow()
        user.until(user.window.isActiveWindow)
        assert user.window.store.report.error("train") == 0
        user.type("max_depth", "1").wait()
        assert user.window.store.report.error("train") > 0.1
        user.type("max_depth", "None").wait()
        assert user.window.store.report.error("train") == 0
    finally:
        unregister(type(user.experiment.model))
