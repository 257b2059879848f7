"""Pictures and IDX files, through the window."""

import numpy as np
from PIL import Image
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QColor, QGuiApplication, QImage

from playground.core.task import Task
from tests.files.importing.test_idx import IMAGES, write
from tests.files.importing.test_photos import COLOURS
from tests.ui.test_files import drop


def test_dropped_pictures_and_idx_files_open_at_once(user, tmp_path):
    Image.fromarray(COLOURS).save(tmp_path / "p.png")
    drop(user, tmp_path / "p.png")
    assert user.wait().experiment.model.name == "kmeans"
    assert np.array_equal(user.experiment.data.photo.pixels, COLOURS)
    write(tmp_path / "labels.idx", [0, 0, 1, 1])
    drop(user, write(tmp_path / "images.idx", IMAGES))
    assert user.wait().experiment.task is Task.CLASSIFICATION and user.experiment.data.shows_images
    drop(user, write(tmp_path / "alone.idx", np.arange(9)))
    assert user.wait().experiment.data.points.tolist() == [[n] for n in range(9)]


def test_a_picture_is_pasted_unless_it_shows_cells_that_came_with_it(user):
    image = QImage(5, 3, QImage.Format.Format_RGB32)
    image.fill(QColor(10, 20, 30))
    QGuiApplication.clipboard().setImage(image)
    pixels = user.keys("Ctrl+V").wait().experiment.data.photo.pixels
    assert pixels.tolist() == [[[10, 20, 30]] * 5] * 3
    cells = QMimeData()
    cells.setImageData(image)
    cells.setText("x\ty\n1\t2\n2\t4\n")
    user.window.document.take(cells)
    assert user.wait().window.document.preview is not None
