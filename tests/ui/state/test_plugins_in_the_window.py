"""Writing, breaking and mending a plug-in while the window is open."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from playground.engine import edits
from playground.files.experiments.saving import save_experiment
from playground.plugins import loading, model_or_missing, restored_model
from playground.ui.pickers.models import ModelPicker
from playground.ui.state import plugins
from tests.plugin_files import homework, write_plugin  # noqa: F401


@pytest.fixture
def save(user, write_plugin, monkeypatch):  # noqa: F811
    """Writes the file, and waits until the window has taken it."""
    user.window.plugins._poll.setInterval(10)

    def write(text):
        path = write_plugin(text)
        return user.until(
            lambda: user.window.plugins._stamps[path] == plugins.stamp_of(path)
        ).wait()

    user.answer_file_dialog(write_plugin(homework()))
    user.menu("File", "Load a plug-in")
    user.until(lambda: user.experiment.model.name == "homework").wait()
    return write


def test_a_template_is_one_click_away(user, write_plugin, tmp_path):  # noqa: F811
    user.press("Model").answer_file_dialog(tmp_path / "my_first.py")
    user.press("Write your own…", QApplication.activePopupWidget())
    user.until(lambda: user.experiment.model.name == "my-first").type("k", "1")
    assert user.wait().store.report.error("train") == 0 and user.plot.figure is not None


def test_saving_reloads_and_keeps_the_work(user, save):
    user.type("k", "7")
    points, before = user.points.copy(), user.wait().store.report.error("train")
    save(homework(predict="return (X[:, 0] <= 0) * 1"))
    assert user.store.report.error("train") == pytest.approx(1 - before)
    for text, message in [
        (homework(top="def f(:"), "mine.py, line 3: SyntaxError"),
        (homework(top="time.sleep(1)"), "mine.py, line 3: Still running"),
        (homework(predict="while True: pass"), "mine.py, line 9: Still running"),
        (homework(predict="return X[:400, 0] * 0"), "mine.py, line 9: predict returned shape"),
    ]:
        assert message in save(text).notice and user.store.report.trained is None
        assert message in user.window.chart.view.message.text()
    save(homework().replace("Homework", "Renamed"))
    assert (user.experiment.model.name, user.experiment.model.k) == ("renamed", 7)
    assert user.store.report.error("train") == before and "mine.py," not in user.notice
    np.testing.assert_array_equal(user.points, points)


def test_a_pinned_fault_leaves_other_models_working(user, save):
    user.store.apply(edits.pin)
    save(homework(fit="while True: pass")).choose("Model", "Kernel perceptron").wait()
    live, pinned = (picture.report for picture in user.store.pictures)
    assert live.trained and "line 7" in pinned.notices[0].text


def test_the_window_closes_while_a_plug_in_hangs(user, save, write_plugin):  # noqa: F811
    write_plugin(homework(top="TIME_LIMIT = 1e6", fit="while True: pass"))
    user.until(lambda: user.window.fitter.slow).window.stop()
    assert not user.window.fitter.worker._thread.is_alive()


def test_a_missing_model_offers_to_load_its_plug_in(user, write_plugin, tmp_path):  # noqa: F811
    moons = edits.load_generator(edits.opening(), "moons")
    kind = model_or_missing("homework", moons.task)
    saved = edits.with_settings(edits.choose_model(moons, kind), {"k": 6})
    assert saved.model == restored_model(kind, {"k": 6})
    save_experiment(saved, tmp_path / "a.playground")
    user.window.document.open(tmp_path / "a.playground")
    assert "“homework” is missing" in user.notice
    user.answer_file_dialog(write_plugin(homework()))
    user.press("Load the plug-in…").until(lambda: user.store.report and user.store.report.trained)
    assert user.experiment.model.k == 6


def test_a_missing_model_offers_the_file_that_gave_it(user, save, tmp_path):
    save_experiment(user.experiment, tmp_path / "a.playground")
    loading._remove(tmp_path / "mine.py")  # as after a restart
    user.window.document.open(tmp_path / "a.playground")
    assert str(tmp_path / "mine.py") in (missing := user.notice)
    assert user.find(ModelPicker, "Model").name == "homework (missing)"
    assert user.store.report.trained is None
    assert "Saved" in user.menu("File", "Save").notice and user.window.notices.remedy.isVisible()
    user.window.notices.expiry.timeout.emit()
    assert user.notice == missing
    assert user.press("Load mine.py").until(lambda: user.store.report.trained)


def test_pick_best_keeps_a_better_value_between_the_stops(user, save):
    text = homework(predict="return (X[:, 1] < 0) * (self.k == 0.07 or X[:, 0] > 0.5) * 1")
    save(text.replace("3, 1, 9", "0.07, 0.01, 2"))
    assert "Your setting stays" in user.press("Pick best").notice
    assert user.experiment.model.k == 0.07


def test_scripts_have_their_own_menu_entry(user):
    for entry, shown in [("a figure", "PNG picture"), ("script or notebook", "Python script")]:
        user.menu("File", entry)
        assert user.window.exporter.choosers["format"].currentText() == shown
        user.window.exporter.reject()
