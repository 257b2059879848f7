"""Weighing two views in the window, while the inputs change."""

from PySide6.QtWidgets import QApplication

from playground.core.marks import Bars, Table
from tests.ui.test_columns import BILL, BODY, inputs, tick


def test_the_bill_is_weighed_against_the_body(user):
    user.choose("Data", "Palmer penguins").press("Choose columns")
    user.press(
        "Done", tick("year", "body_mass_g", *(set(BILL + BODY[:1]) - set(inputs(user.experiment))))
    )
    user.choose("Model", "Multiple kernel learning").press("Weigh two views…")
    user.press("Done", tick(*BILL)).until(QApplication.activePopupWidget)
    user.press("Done", tick("year"))
    assert [view.labels for view in user.experiment.model.terms] == [BILL, BODY]

    user.keys("Ctrl+Z").press("Choose columns").press("Done", tick("year")).wait()
    assert "no longer have “year”" in user.notice
    (bars,) = (detail for detail in user.plot.details if isinstance(detail, Bars))
    assert [(name, round(weight, 1)) for name, weight in bars.rows] == [
        ("k₁ bill_length_mm, bill_depth_mm (rbf)", 0.7),
        ("k₂ flipper_length_mm, body_mass_g (rbf)", 0.3),
    ]
    (table,) = (detail for detail in user.plot.details if isinstance(detail, Table))
    assert [row[0] for row in table.rows] == ["Learned mix", "k₁ alone", "k₂ alone", "Even mix"]
    user.press(", ".join(BODY)).press("Done", tick("flipper_length_mm"))
    assert str(user.experiment.model.terms[1]) == 'view(rbf(gamma=2.5), "body_mass_g")'

    viewed = user.experiment.model
    assert user.choose("Data", "Moons").wait().store.report.trained
    assert "inputs are gone" in user.notice
    assert user.keys("Ctrl+Z").experiment.model == viewed
