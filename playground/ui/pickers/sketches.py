"""What the thumbnails show, as figures. They read files and fit models, so they run on a worker."""

from dataclasses import replace
from functools import cache

import numpy as np

from playground.core.arrays import Array, Floats, Ints, stable_order
from playground.core.data.dataset import Dataset, Role
from playground.core.data.targets import hills
from playground.core.marks import (
    Axis,
    Curve,
    Dots,
    Field,
    Figure,
    Label,
    Mark,
    Raster,
    View,
    segments,
)
from playground.core.structures.graphs import Graph
from playground.core.structures.trees import Tree
from playground.core.task import Task
from playground.engine import edits
from playground.engine.charts import chart_of
from playground.engine.experiment import Experiment
from playground.engine.scene.canvas import canvas_figure
from playground.engine.scene.framing import aspect, home_box, widened
from playground.engine.scene.maps import map_of
from playground.engine.scene.picture import picture_of
from playground.engine.scene.points import point_marks
from playground.engine.validation.resampling import resampled_marks
from playground.files.samples import Sample
from playground.lessons.course import shipped_lessons
from playground.lessons.lesson import revealed
from playground.models import Model

Size = tuple[int, int]  # width and height, in pixels

_MOST_POINTS = 300
_ROWS_OF_IMAGES, _LINES_OF_TEXT = 3, 5
# The generator and recipe that all the models of a task are fitted to.
_EXAMPLES: dict[Task, tuple[str, dict[str, float]]] = {
    Task.REGRESSION: ("step", {"size": 12}),
    Task.CLASSIFICATION: ("moons", {"size": 50, "noise": 0.18, "seed": 1}),
    Task.CLUSTERING: ("blobs", {"size": 60}),
    Task.PROJECTION: ("stretched", {"size": 30}),
}


def data_sketch(experiment: Experiment, size: Size) -> Figure:
    """Some of its training rows, with no fit."""
    data = experiment.data
    if data.photo is not None:
        return _middle_of(data.photo.pixels, size)
    rows = np.flatnonzero(data.usable(experiment.task) & (data.roles == Role.TRAIN))
    data = data.rows(np.sort(rows[stable_order(data.ids[rows], 0)[:_MOST_POINTS]]))
    if len(data) and (data.shows_images or data.objects is not None):
        return _things(data, size)
    few = replace(experiment, data=data)
    map_ = map_of(few)
    box = widened(home_box(few, False, map_), aspect(few), *size)
    return canvas_figure(few, box, point_marks(few, None, map_))


def _middle_of(pixels: Array, size: Size) -> Figure:
    """As much of a picture as fills this size."""
    scale = min(pixels.shape[1] / size[0], pixels.shape[0] / size[1])
    width, height = (max(1, round(side * scale)) for side in size)
    top, left = (pixels.shape[0] - height) // 2, (pixels.shape[1] - width) // 2
    step = max(1, int(scale))
    part = np.ascontiguousarray(pixels[top : top + height : step, left : left + width : step])
    picture = Raster("pixels", np.array([[0.0, 0], [1, 1]]), part)
    return Figure(Axis("", 0, 1), Axis("", 0, 1), (picture,))


@cache
def generator_sketch(name: str, size: Size) -> Figure:
    return data_sketch(edits.load_generator(edits.opening(), name), size)


@cache
def truth_sketch(task: Task, size: Size) -> Figure:
    """Strokes such as a user might make, and their sample."""
    example, along = edits.load_own_truth(edits.opening(), task), np.linspace(0, 1, 40)
    if task is Task.REGRESSION:
        stroke = np.column_stack([along, np.sin(9 * along**2) * (1.1 - 0.4 * along)])
        example = edits.sketch_truth(example, stroke)
        strokes = [Curve("truth", stroke, weight=2.5)]
    else:
        wave = np.column_stack([2.6 * along - 1.3, 0.25 * np.sin(7 * along)])
        paths = [wave + np.array([0, 0.4]), wave - np.array([0, 0.4])]
        groups = (0, 1) if task is Task.CLASSIFICATION else (None, None)
        if task is not Task.CLASSIFICATION:
            paths = [paths[0][:14], paths[1][24:]]
        strokes = []
        for path, group in zip(paths, groups, strict=True):
            example = edits.paint_truth(example, [(x, y, 0.18, group or 0) for x, y in path])
            strokes.append(Curve("resample", path, group, weight=30))
    figure = data_sketch(example, size)
    return replace(figure, marks=(*strokes, *figure.marks))


@cache
def sample_sketch(sample: Sample, size: Size) -> Figure:
    return data_sketch(edits.load(edits.opening(), sample.dataset(), sample.tasks[0]), size)


@cache
def model_sketch(kind: type[Model], size: Size) -> Figure:
    if kind.task is Task.RANKING:
        return _fitted(edits.show_layer(edits.start(hills(40), kind), "uphill", False), size)
    name, recipe = _EXAMPLES[kind.task]
    example = edits.set_test_share(edits.load_generator(edits.opening(), name), 0)
    for setting, value in recipe.items():
        example = edits.set_recipe(example, setting, value)
    data = example.data
    if kind.task is Task.CLASSIFICATION:
        # With half of one moon gone, the classes differ in shape, and so do the models' answers.
        data = data.rows((data.labels == 0) | (data.points[:, 0] < 0.3))
    example = edits.start(data, kind)
    return _fitted(edits.show_layer(example, "truth", False), size)


@cache
def lesson_sketch(name: str, size: Size) -> Figure:
    lesson = shipped_lessons()[name]
    experiment = revealed(lesson.steps[lesson.cover], lesson.start(lesson.cover))
    if experiment.display.stage == "chart":
        chart = chart_of(experiment)
        *_, answer = chart.study(chart.question(experiment))
        if figure := chart.plot(answer, experiment).figure:
            return replace(figure, marks=tuple(m for m in figure.marks if type(m) is not Label))
    return _fitted(experiment, size) if experiment.data.is_plane else data_sketch(experiment, size)


def _fitted(experiment: Experiment, size: Size) -> Figure:
    experiment = edits.show_layer(experiment, "test", False)
    box = widened(home_box(experiment, False), aspect(experiment), *size)
    view = View(box, *size)
    picture = picture_of(experiment, view)
    marks = [*picture.marks, *point_marks(experiment, picture.report)]
    if chart_of(experiment).shows_resamples:
        marks += resampled_marks(experiment, view)
    return canvas_figure(experiment, box, [mark for mark in marks if mark.role != "mistake"])


def _things(data: Dataset, size: Size) -> Figure:
    """Pictures, strings, trees or graphs, as many as fit side by side, in the unit square."""
    shape = size[0] / size[1]
    order = stable_order(data.ids, 1)
    if data.objects is None:
        marks = _images(data.points[order], data, shape)
    elif isinstance(data.objects[0], str):
        marks = _strings(data.objects[order][:_LINES_OF_TEXT].tolist(), data.labels[order])
    else:
        shown = order[: max(1, int(shape))]
        marks = []
        for place, row in enumerate(shown):
            corner = np.array([place + 0.1, 0.12])
            for mark in _nodes(data.objects[row], int(data.labels[row])):
                marks.append(replace(mark, xy=(corner + (0.8, 0.76) * mark.xy) / (len(shown), 1)))
    return Figure(Axis("", 0, 1), Axis("", 0, 1), tuple(marks))


def _images(rows: Floats, data: Dataset, shape: float) -> list[Mark]:
    assert data.image_shape is not None
    (height, width), (low, high) = data.image_shape, data.brightness
    down = _ROWS_OF_IMAGES if shape > 1.5 else 2
    across = max(1, round(down * shape * height / width))
    images = np.resize((rows - low) / (high - low), (down, across, height, width))
    return [Field("pixels", np.hstack(list(np.hstack(list(images))))[::-1], (0, 1, 0, 1))]


def _strings(texts: list[str], labels: Ints) -> list[Mark]:
    heights = 1 - (np.arange(len(texts)) + 0.75) / (_LINES_OF_TEXT + 0.5)
    starts = np.column_stack([np.full(len(texts), 0.07), heights])
    lines = (
        Label("value", start + np.array([0.06, 0]), " ".join(text[:60].split()), (0, 0.5))
        for start, text in zip(starts, texts, strict=True)
    )
    return [Dots("train", starts, labels[: len(texts)]), *lines]


def _nodes(thing: Tree | Graph, group: int) -> list[Curve | Dots]:
    if isinstance(thing, Graph):
        xy, edges = thing.layout(), np.array(thing.edges, int).reshape(-1, 2)
    else:
        _, xy, parents = thing.layout()
        edges = np.column_stack([np.arange(len(parents)), parents])[parents >= 0]
        xy = (xy - xy.min(axis=0)) / np.maximum(np.ptp(xy, axis=0), 1)
    xy = (0, 1) + (1, -1) * xy  # layouts run downwards
    links = Curve("link", segments(xy[edges[:, 0]], xy[edges[:, 1]]))
    return [links, Dots("train", xy, np.full(len(xy), group))]
