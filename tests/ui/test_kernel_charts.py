"""Setting c, and picking a pair of points, through the window."""

import numpy as np
from PySide6.QtTest import QTest

from playground.engine.scene.canvas import positions
from playground.files.experiments.saving import open_experiment, save_experiment
from playground.ui.export.sheets import CANVAS, sheet_of
from playground.ui.gallery.view import GalleryView
from tests.engine.charts.test_kernel_charts import texts
from tests.ui.user import LEFT


def test_c_is_set_by_hand_or_found_and_is_saved_and_exported(user, tmp_path):
    user.choose("Data", "Rings").choose("Model", "Support vector machine")
    user.choose("Chart", "Is it a kernel? cᵀKc").drag_on_chart((2, 0), (2, 0.75))
    user.wait().click(user.points[17])
    ids, c = map(np.array, zip(*user.wait().experiment.display.coefficients, strict=True))
    assert c.tolist() == [1, 0.75, 0.5, -0.5, 0.5] and ids[-1] == user.experiment.data.ids[17]
    xy = user.points[user.experiment.data.ids.searchsorted(ids)]
    gram = np.exp(-10 * np.sum((xy[:, None] - xy) ** 2, axis=2))
    assert f"cᵀKc = {c @ gram @ c:.3g}" in texts(user.plot)

    user.choose("Kernel", "Sigmoid (not valid)").wait().press("Make it negative")
    assert user.plot.note.startswith("Below 0")
    tags = [mark.text for mark in user.marks("tag")]
    (exported,) = sheet_of(user.experiment, CANVAS, 600, 400).figures
    assert tags == [mark.text for mark in exported.figure.marks if mark.role == "tag"] != []
    save_experiment(user.experiment, tmp_path / "c.playground")
    assert open_experiment(tmp_path / "c.playground") == user.experiment
    assert user.choose("Data", "Moons").experiment.display.coefficients == ()
    assert not user.choose("Chart", "Gram matrix").marks("tag")


def test_two_clicks_pick_the_pair_on_the_plane_and_among_strings(user):
    user.choose("Data", "Rings").choose("Model", "Support vector machine")
    user.choose("Chart", "Distance in feature space").wait()
    x, z = user.points[[3, 11]]
    user.click(x).wait().click(z)
    assert f"d = {(2 - 2 * np.exp(-10 * np.sum((x - z) ** 2))) ** 0.5:.3g}" in texts(user.plot)
    assert np.array_equal(user.marks("pair")[0].xy, [x, z])

    user.choose("Data", "DNA promoters").wait().choose("Chart", "Distance in feature space").wait()
    xy = positions(user.experiment, user.store.map)
    rows = [xy[:, 0].argmin(), xy[:, 0].argmax()]
    user.click(xy[rows[0]]).wait().click(xy[rows[1]])
    gram = user.experiment.model.kernel.matrix(user.experiment.data.objects[rows])
    assert f"d = {(gram.trace() - 2 * gram[0, 1]) ** 0.5:.3g}" in texts(user.plot)


def test_two_plain_clicks_in_the_gallery_pick_the_pair(user):
    user.choose("Data", "DNA promoters").until(lambda: user.experiment.data.objects is not None)
    user.wait().choose("Chart", "Distance in feature space").wait()
    view = user.window.findChild(GalleryView)

    def marked():
        return {card.caption[0]: card.id for card, _ in view.page() if card.marked}

    user.until(lambda: len(marked()) == 2)
    page = view.page()
    for card, rect in (page[6], page[3]):
        QTest.mouseClick(view, LEFT, pos=rect.center().toPoint())
        user.until(lambda card=card: marked().get("z") == card.id)
    assert marked() == {"x": page[6][0].id, "z": page[3][0].id}
    assert [card.id for card, _ in view.page()] == [card.id for card, _ in page]
    columns = user.wait().plot.columns
    assert columns["x"] + columns["z"] == [page[6][0].thing, page[3][0].thing]
