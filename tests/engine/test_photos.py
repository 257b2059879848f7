"""A picture redrawn by k-means, against brute force and the textbook's count of bits."""

import io

import numpy as np
import pytest
from PIL import Image

from playground.core.marks import Boxes, ColouredDots, Label, Raster
from playground.core.task import Task
from playground.engine import edits
from playground.engine.charts import chart_of
from playground.engine.evaluate import evaluate
from playground.engine.photos import compresses, compression
from playground.engine.photos.compression import compress, redrawn_png
from playground.engine.photos.figure import photo_figure
from playground.files.importing.photos import photo_dataset
from playground.numerics.centres import means


def opened(pixels, k):
    stream = io.BytesIO()
    Image.fromarray(np.asarray(pixels, np.uint8)).save(stream, "PNG")
    data = photo_dataset(stream.getvalue(), "a.png")
    experiment = edits.load(edits.opening(), data, Task.CLUSTERING)
    return edits.with_settings(experiment, {"k": k, "restarts": 1})


def noise(height, width):
    """Its blue is so narrow that a table like it would be standardised."""
    return np.random.default_rng(0).integers(0, (256, 256, 9), (height, width, 3))


def compressed(experiment):
    return compress(evaluate(experiment).require())


@pytest.mark.parametrize(("k", "bits"), [(2, 43_248), (3, 86_472), (10, 173_040)])
def test_bits_are_those_of_bishops_example(k, bits):
    found = compressed(edits.set_step(opened(noise(180, 240) // 32, k), 2))
    assert (found.original_bits, found.bits) == (1_036_800, bits)


@pytest.mark.parametrize("standardize", [False, True])
def test_picture_palette_and_figures_agree_at_every_step(standardize):
    pixels = noise(12, 15)
    experiment = opened(pixels, 5)
    assert compresses(experiment) and not experiment.standardize
    experiment = edits.set_standardize(experiment, standardize)
    for step in (0, 1, 2, 3, None):
        report = evaluate(edits.set_step(experiment, step))
        found, labels = compress(report.trained), report.scores["train"].predictions
        assert np.array_equal(found.original, pixels)
        assert np.array_equal(found.redrawn.reshape(-1, 3), found.palette[labels])
        assert found.shares == pytest.approx(np.bincount(labels) / 180)
        assert found.distortion == pytest.approx(np.square(pixels - found.redrawn).sum() / 180)
        if step in (2, None):
            averages = [pixels.reshape(-1, 3)[labels == c].mean(axis=0) for c in range(5)]
            assert np.abs(found.palette - averages).max() <= 0.5 + 1e-9


@pytest.mark.parametrize(
    ("pixels", "colours", "bits"),
    [([[[9, 8, 7]]], 1, 24), (np.full((4, 5, 3), 255), 1, 24), ([[0, 9], [200, 9]], 3, 80)],
)
def test_a_picture_of_few_colours_comes_back_exactly(pixels, colours, bits):
    found = compressed(opened(pixels, 64))
    assert (len(found.palette), found.bits, found.distortion) == (colours, bits, 0)
    assert np.array_equal(found.redrawn, found.original)


def test_a_large_picture_is_shown_smaller_says_so_and_is_saved_whole(monkeypatch):
    monkeypatch.setattr(compression, "_MOST_SHOWN", 600)
    pixels = noise(40, 60)
    experiment = opened(pixels, 4)
    found = compressed(experiment)
    assert np.array_equal(found.original, pixels[::2, ::2]) and found.bits == 2 * 2400 + 96
    marks = photo_figure([found], experiment.data.points, 1000, 600).marks
    assert "over the 600 pixels shown, of 2,400" in [m.text for m in marks if isinstance(m, Label)]
    saved = np.asarray(Image.open(io.BytesIO(redrawn_png(experiment))).convert("RGB"))
    centres = found.trained.fit.centres
    nearest = np.square(pixels[:, :, None] - centres).sum(axis=3).argmin(axis=2)
    assert np.array_equal(saved, found.palette[nearest])


@pytest.mark.parametrize("shape", [(20, 30), (30, 20), (1, 90), (90, 1)])
@pytest.mark.parametrize("size", [(1075, 615), (700, 900), (240, 380)])
def test_pictures_keep_their_shape_and_nothing_leaves_the_page(shape, size):
    experiment = opened(noise(*shape), 7)
    marks = photo_figure([compressed(experiment)], experiment.data.points, *size).marks
    first, second = (mark.xy for mark in marks if isinstance(mark, Raster))
    for width, height in (first[1] - first[0], second[1] - second[0]):
        assert height / width == pytest.approx(shape[0] / shape[1])
    assert first[1, 0] < second[0, 0] or first[0, 1] > second[1, 1]
    for mark in marks:
        if isinstance(mark, Raster | Boxes | ColouredDots):
            assert np.all((mark.xy >= 0) & (mark.xy <= size)), mark.role


def test_the_chart_has_the_stages_distortion():
    experiment = opened(noise(9, 9), 2)
    chart = chart_of(experiment)
    *_, answer = chart.study(chart.question(experiment))
    columns = chart.plot(answer, experiment).columns
    assert list(columns["k"][[0, 1, -1]]) == [1, 2, 128]
    assert columns["distortion"][1] == compressed(experiment).distortion


def test_a_drag_gets_a_close_draft_and_then_the_whole_run():
    before = evaluate(opened(noise(70, 70), 2))
    experiment = edits.set_knob(before.experiment, "k", 64)
    draft = evaluate(experiment, before, hurried=True)
    whole = evaluate(experiment, draft)
    assert draft.draft and not whole.draft
    assert draft.trained.fit.objective == pytest.approx(draft.scores["train"].losses.sum())
    assert 1 <= draft.error("train") / whole.error("train") < 1.1


@pytest.mark.parametrize("k", [3, 40])
def test_means_of_few_and_of_many_clusters(k):
    rng = np.random.default_rng(k)
    x, z = rng.random((200, 2)), rng.permuted(np.tile(np.arange(200) % k, (2, 1)), axis=1)
    expected = [[x[run == c].mean(axis=0) for c in range(k)] for run in z]
    assert np.allclose(means(x, z.astype(np.uint8), np.zeros((2, k, 2))), expected)
