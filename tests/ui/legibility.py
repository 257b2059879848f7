"""Finds text that is cut off, and counts what there is to operate."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenuBar,
    QScrollArea,
    QScrollBar,
    QStyle,
    QStyleOptionComboBox,
    QWidget,
)

from playground.ui.prose.view import ProseView
from playground.ui.widgets.basic import FittedLabel


def shown(root, kinds=QWidget):
    return [w for w in root.findChildren(QWidget) if isinstance(w, kinds) and w.isVisible()]


def controls(window):
    """A slider and its box are one. Menus and the legend do not count."""
    kinds = QAbstractButton, QAbstractSlider, QComboBox, QLineEdit
    parts = QAbstractSpinBox, QComboBox, QMenuBar
    return [
        w.accessibleName() or w.text()
        for w in shown(window, kinds)
        if not isinstance(w, QScrollBar) and not isinstance(w.parent(), parts)
    ]


def _is_cut(widget):
    metrics = widget.fontMetrics()
    if isinstance(widget, ProseView):
        return widget.heightForWidth(widget.width()) > widget.height()
    if isinstance(widget, FittedLabel):
        return widget.fitted()[0] != widget.text()
    if isinstance(widget, QLabel) and widget.wordWrap():
        needed = metrics.boundingRect(
            widget.contentsRect(), Qt.TextFlag.TextWordWrap, widget.text()
        )
        return needed.height() > widget.height() + 1 or needed.width() > widget.width() + 1
    if isinstance(widget, QComboBox):
        option = QStyleOptionComboBox()
        widget.initStyleOption(option)
        field = widget.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox,
            option,
            QStyle.SubControl.SC_ComboBoxEditField,
            widget,
        )
        return metrics.horizontalAdvance(widget.currentText()) > field.width()
    if isinstance(widget, QAbstractSpinBox):
        return metrics.horizontalAdvance(widget.text()) > widget.lineEdit().width()
    return bool(widget.text()) and widget.width() < widget.sizeHint().width()


def clipped(root):
    """Texts that lack room, or that stick out of the side of what holds them."""
    found = []
    for widget in shown(root, (QLabel, QAbstractButton, QComboBox, QAbstractSpinBox)):
        text = widget.currentText() if isinstance(widget, QComboBox) else widget.text()
        place = QRect(widget.mapTo(widget.window(), widget.rect().topLeft()), widget.size())
        outside = place.left() < 0 or place.right() >= widget.window().width()
        if text and (outside or _is_cut(widget)):
            found.append(text)
    for area in shown(root, QScrollArea):
        fixed = area.horizontalScrollBarPolicy() == Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        if fixed and area.widget() and area.widget().width() > area.viewport().width():
            found.append(f"a column of {area.widget().width()} px in {area.viewport().width()}")
    return found
