import pytest

from playground.ui.languages import switching
from playground.ui.languages.choosing import speak


@pytest.fixture(autouse=True)
def back_to_english(app, monkeypatch):
    monkeypatch.setattr(switching, "report_faults_in", str)  # they must reach pytest
    yield
    while switching._made:
        window = switching._made.pop()
        window.stop()
        window.hide()
        window.deleteLater()
    speak("en")
