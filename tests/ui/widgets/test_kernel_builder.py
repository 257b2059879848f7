"""Choosing, building and typing kernels, through the window."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QAbstractButton


@pytest.fixture
def svm(user):
    return user.choose("Data", "Rings").choose("Model", "Support vector machine").wait()


def from_menu(user, button, item):
    menu = user.find(QAbstractButton, button).menu()
    menu.aboutToShow.connect(lambda: QTimer.singleShot(0, lambda: user.pick(menu, item)))
    return user.press(button).wait()


def test_a_kernel_is_built_by_clicks_and_each_part_gets_a_slider(svm):
    from_menu(svm.press("Build"), "Build on k₁", "Add another")
    from_menu(svm, "Build on k₂", "Scale")
    svm.type("Weight a₁", 0.3).type("Sharpness γ₁", 2)
    assert str(svm.experiment.model.kernel) == "rbf(gamma=2) + 0.3*linear"
    assert "kernel.2.weight" in svm.choose("Hyperparameter", "a₁").plot.columns
    assert str(svm.press("Remove k₁").experiment.model.kernel) == "0.3*linear"
    assert str(svm.choose("Model", "Kernel perceptron").experiment.model.kernel) == "0.3*linear"


def test_a_typed_mistake_is_pointed_at_and_the_last_good_kernel_stays(svm):
    control = svm.press("Build").window.model.form.control("kernel")
    good = svm.write("Kernel expression", "linear*linear").keys("Return").experiment.model.kernel
    svm.write("Kernel expression", "linear + rbff(gamma=2)").keys("Return")
    assert control.expression.selectedText() == "rbff" and "not a kernel" in control.mistake.text()
    svm.write("Kernel expression", "spectrum").keys("Return")
    assert "for strings" in control.mistake.text()
    assert svm.experiment.model.kernel == good and svm.errors[0] == "0.0 %"
