"""Choosing, building and typing kernels, through the window."""

import pytest
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLabel,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QTextEdit,
    QWidget,
)

from playground.engine import edits
from playground.kernels import BASE_KERNELS, parse_kernel
from playground.kernels.typesetting import outline
from playground.models import model_named
from playground.ui.widgets.form import KnobForm
from tests.trial_models import SHIPPED
from tests.ui.user import LEFT, send_move

COLUMN = 175  # the narrowest that the column gets: 184 px, less a scroll bar
DEEP = "0.5*normalize(compose(poly, 2*(sigmoid + rbf*linear))) + rbf(gamma=0.123456)"


@pytest.fixture
def svm(user):
    user.choose("Data", "Rings").wait().store.apply(edits.choose_model, model_named("svm"))
    return user.wait()


def from_menu(user, button, item):
    menu = user.find(QAbstractButton, button).menu()
    menu.aboutToShow.connect(lambda: QTimer.singleShot(0, lambda: user.pick(menu, item)))
    return user.press(button).wait()


def enter(user, text):
    box = user.find(QTextEdit, "Kernel expression")
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, text)
    return user.keys("Return").wait()


def from_top_to_bottom(form):
    controls = [*form.findChildren(QComboBox), *form.findChildren(QSlider)]
    controls.sort(key=lambda control: control.mapTo(form, QPoint()).y())
    return [control.accessibleName() for control in controls if control.isVisible()]


def clipped(form):
    """What does not show whole when the form is as narrow as the column."""
    if form.minimumSizeHint().width() > COLUMN:
        yield "the form"
    for widget in filter(QWidget.isVisible, form.findChildren(QWidget)):
        if isinstance(widget, QComboBox):
            option = QStyleOptionComboBox()
            widget.initStyleOption(option)
            field = (
                QStyle.ComplexControl.CC_ComboBox,
                option,
                QStyle.SubControl.SC_ComboBoxEditField,
            )
            room = widget.style().subControlRect(*field, widget).width()
            texts = map(widget.itemText, range(widget.count()))
            yield from (t for t in texts if widget.fontMetrics().horizontalAdvance(t) > room)
        elif isinstance(widget, QLabel) and widget.minimumSizeHint().width() > widget.width():
            yield widget.text()
        elif isinstance(widget, QTextEdit) and widget.verticalScrollBar().maximum():
            yield widget.toPlainText()


@pytest.fixture
def form(user):
    form = KnobForm(user.store, lambda path, value: None)
    form.setParent(user.window)
    form.setGeometry(0, 0, COLUMN, 3000)
    form.show()
    return form


def test_a_kernel_is_built_by_clicks_and_each_part_gets_a_slider(svm):
    from_menu(svm.press("Build"), "Build on k₁", "Add another")
    from_menu(svm, "Build on k₂", "Scale")
    svm.type("Weight a₁", 0.3).type("Sharpness γ₁", 2)
    assert str(svm.experiment.model.kernel) == "rbf(gamma=2) + 0.3*linear"
    svm.keys("F6")
    assert "kernel.2.weight" in svm.choose("Hyperparameter", "a₁").plot.columns
    assert str(svm.press("Remove k₁").experiment.model.kernel) == "0.3*linear"
    assert str(svm.choose("Model", "Kernel perceptron").experiment.model.kernel) == "0.3*linear"


def test_a_typed_mistake_is_pointed_at_and_the_last_good_kernel_stays(svm):
    control = svm.press("Build").window.model.form.control("kernel")
    good = enter(svm, "linear*linear").experiment.model.kernel
    enter(svm, "linear + rbff(gamma=2)")
    assert control.expression.textCursor().selectedText() == "rbff"
    assert control.mistake.isVisible() and "not a kernel" in control.mistake.text()
    enter(svm, "spectrum")
    assert "for strings" in control.mistake.text()
    assert svm.experiment.model.kernel == good and svm.errors[0] == "0.0 %"
    svm.keys("Esc")
    assert control.expression.toPlainText() == "linear*linear" and control.mistake.isHidden()
    assert svm.keys("Ctrl+Z").experiment.model.kernel.name == "rbf"


def test_each_slider_stands_under_its_part_and_the_plot_stays_put(svm):
    svm.store.apply(edits.choose_model, model_named("mkl"))
    form, area = svm.wait().window.model.form, svm.canvas.geometry()
    parts = ["Kernel k₁", "Kernel k₂", "Degree d₂", "Offset c₂", "Kernel k₃", "Sharpness γ₃"]
    assert from_top_to_bottom(form)[1:7] == parts
    assert from_top_to_bottom(svm.press("Build").wait().window.model.form)[1:7] == parts
    assert svm.canvas.geometry() == area
    assert form.control("kernel.2.degree").box.text() == "2"
    svm.choose("Kernel k₁", "RBF (Gaussian)").wait()
    assert from_top_to_bottom(form)[1:4] == ["Kernel k₁", "Sharpness γ₁", "Kernel k₂"]
    assert svm.choose("Kernels", "Linear").experiment.model.kernel.name == "linear"


def test_a_slider_stays_under_the_hand_while_the_expression_above_it_grows(svm):
    enter(svm.press("Build"), "linear + rbf(gamma=1)")
    slider = svm.find(QSlider, "Sharpness γ₂")
    box, where = svm.find(QTextEdit, "Kernel expression"), slider.mapToGlobal(QPoint())
    QTest.mousePress(slider, LEFT, pos=QPoint(60, 5))
    for x in (40, 20, 9):
        send_move(slider, QPoint(x, 5), LEFT)
        assert svm.wait() and slider.mapToGlobal(QPoint()) == where
    QTest.mouseRelease(slider, LEFT, pos=QPoint(9, 5))
    assert box.toPlainText() == str(svm.wait().experiment.model.kernel) != "linear + rbf(gamma=1)"
    assert box.verticalScrollBar().maximum() == 0


def test_half_typed_text_is_dropped_when_the_builder_goes(svm):
    box = svm.press("Build").find(QTextEdit, "Kernel expression")
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, "linear")
    svm.store.apply(edits.choose_model, model_named("lda"))
    assert svm.wait().experiment.model.name == "lda"
    assert svm.keys("Ctrl+Z").experiment.model.kernel.name == "rbf"


def test_the_sliders_of_a_kernel_work_without_the_kernel(user, form):
    knobs = model_named("mkl")().knobs()
    form.show_knobs(knobs)
    form.show_knobs([knob for knob in knobs if knob.path in ("kernel.3.gamma", "kernel.2.degree")])
    user.wait()
    assert from_top_to_bottom(form) == ["Degree d₂", "Sharpness γ₃"]
    assert form.control("kernel.3.gamma").box.text() == "10"


@pytest.mark.parametrize("building", [False, True])
def test_every_kernel_fits_the_column(user, form, building):
    for text in (DEEP, *BASE_KERNELS, *(f"2*normalize({k} + {k})" for k in BASE_KERNELS)):
        form.show_knobs(model_named("svm")(kernel=parse_kernel(text)).knobs())
        form.control("kernel").build.setChecked(building)
        user.wait()
        assert not list(clipped(form)), text


def test_the_settings_of_every_model_fit_the_column(user, form):
    for kind in SHIPPED:
        form.show_knobs(kind().knobs())
        user.wait()
        assert form.minimumSizeHint().width() <= COLUMN, kind.name


def test_the_outline_keeps_the_brackets_that_matter():
    kernel = parse_kernel("0.5*(linear + rbf)*normalize(2*poly) + compose(poly, rbf)")
    assert outline(kernel) == "a₁ × (k₁ + k₂) × normalize(a₂ × k₃) + compose(k₄, k₅)"
