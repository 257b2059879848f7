"""The data sets that ship with the app."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from playground.core.data.dataset import Dataset
from playground.core.data.generators import TEXTBOOK
from playground.core.data.recipe import Recipe
from playground.core.data.targets import HILLS, hills
from playground.core.messages import tr_later
from playground.core.structures.grammar import draw_trees
from playground.core.task import Task
from playground.engine import edits
from playground.engine.edits.generated import with_fresh_rows
from playground.engine.experiment import Experiment
from playground.files.importing.choosing import table_dataset
from playground.files.importing.idx import is_idx, read_idx
from playground.files.importing.photos import is_photo, read_photo
from playground.files.importing.tu import read_tu
from playground.files.resources import SAMPLE_DATA
from playground.files.rules import RULES, with_rule
from playground.files.tables.reading import read_table
from playground.models import Model, model_named

Preset = Callable[[], Model]  # made when it is wanted, since that imports its family


@dataclass(frozen=True)
class Sample:
    name: str
    title: str
    description: str
    credit: str  # marked too, unless it has only names and years
    tasks: tuple[Task, ...]  # those that it suits, its own first
    x: tuple[str, ...] = ()  # none: all that can be inputs
    y: str | None = None
    test_share: float = 0.0
    files: tuple[str, ...] | None = None  # training and test file, if it is not just NAME.csv
    # The models that it opens with, for those tasks that need others than the usual.
    models: tuple[Preset, ...] = ()
    referred_to: bool = False  # too large for saved files to hold, so its rows must never change

    @property
    def plane(self) -> bool:
        """Whether it has two columns to draw."""
        return len(self.x) + (self.tasks[0] is Task.REGRESSION) == 2

    @property
    def paths(self) -> list[Path]:
        files = (f"{self.name}.csv",) if self.files is None else self.files
        return [SAMPLE_DATA / file for file in files]

    def columns(self, task: Task, x: list[str], y: str | None) -> tuple[list[str], str | None]:
        """Its own inputs and target for this task, in place of those that were not chosen."""
        own, target = list(self.x), self.y
        if task is Task.REGRESSION and self.plane and self.tasks[0] is not task:
            *own, target = own
        elif self.tasks[0] is Task.REGRESSION and not task.supervised and target is not None:
            own, target = [*own, target], None
        return x or [name for name in own if name != y], y or (None if target in x else target)

    @cache  # noqa: B019  (samples live as long as the program)
    def dataset(self) -> Dataset:
        if self.title == HILLS:
            data = hills()
        elif not self.paths:
            data = Dataset.of_objects(*draw_trees(_TREES, seed=0))
        elif self.paths[0].is_dir():
            data = read_tu(self.paths[0])
        elif is_photo(self.paths[0]):
            data = read_photo(self.paths[0])
        elif is_idx(self.paths[0]):
            data = read_idx(self.paths[0], self.tasks[0], self.paths[1])
        else:
            train, *test = map(read_table, self.paths)
            data = table_dataset(train, self.tasks[0], self.x, self.y, next(iter(test), None))
        data = _with_its_sine(data) if self.name == TEXTBOOK else with_rule(self.name, data)
        return replace(self.marked(data), name=self.title, credit=self.credit).measured()

    def marked(self, data: Dataset) -> Dataset:
        """For rows that were read from its files."""
        return replace(data, sample=self.name) if self.referred_to else data

    def task_after(self, task: Task) -> Task:
        """The task that it opens in."""
        return task if task in self.tasks else self.tasks[0]

    def load(self, experiment: Experiment) -> Experiment:
        task = self.task_after(experiment.task)
        if self.name in RULES and experiment.data.objects is not None and experiment.task.numeric:
            task = experiment.task  # from one kind of object to the next
        share = self.test_share if task.supervised else 0.0
        loaded = edits.load(experiment, self.dataset(), task, share)
        return with_models(loaded, self.models)


def with_models(experiment: Experiment, presets: tuple[Preset, ...]) -> Experiment:
    """The last for each task becomes its model. The task stays."""
    task = experiment.task
    for model in sorted((make() for make in presets), key=lambda model: model.task is task):
        experiment = replace(edits.choose_model(experiment, type(model)), model=model, kernel=None)
    return edits.choose_task(experiment, task)


def _with_its_sine(data: Dataset) -> Dataset:
    """The textbook's points become the first ten of a sample from the truth that it gives."""
    recipe = Recipe.usual(TEXTBOOK)
    x, t = data.points.T
    first = zip(x, (t - recipe.curve(x)) / recipe.noise, strict=True)
    return with_fresh_rows(data, replace(recipe, first=tuple(first)))


def sample_named(name: str) -> Sample | None:
    return next((sample for sample in SAMPLES if sample.name == name), None)


def _preset(name: str, **settings: Any) -> Preset:
    return lambda: model_named(name)(**settings)


PHOTO_MODELS = (
    _preset("mixture", k=8, covariance="spherical", restarts=1),
    _preset("kmeans", k=8, restarts=1),
)
IMAGE_MODELS = (
    _preset("network", layers=(32,)),
    _preset("knn", k=7),
    _preset("mixture", k=10, covariance="spherical", restarts=1),
    _preset("kmeans", k=10, restarts=1),
    _preset("pca", components=20),
)
_TREES = 120
_CURVE, _OBJECTS = (Task.REGRESSION,), (Task.CLASSIFICATION, Task.PROJECTION, Task.RANKING)
_CLASSES = Task.CLASSIFICATION, Task.CLUSTERING, Task.PROJECTION

SAMPLES = (
    Sample(
        TEXTBOOK,
        tr_later("Textbook sine"),
        tr_later("The ten points of the classic example."),
        tr_later("After C. Bishop, Pattern Recognition and Machine Learning"),
        _CURVE,
        ("x",),
        "t",
    ),
    Sample(
        "motorcycle",
        tr_later("Motorcycle crash"),
        tr_later("A head's acceleration during an impact."),
        "B. Silverman (1985)",
        _CURVE,
        ("times",),
        "accel",
        0.3,
    ),
    Sample(
        "anscombe",
        tr_later("Anscombe's quartet"),
        tr_later("Four sets with the same best line."),
        "F. Anscombe (1973)",
        _CURVE,
        ("x1",),
        "y1",
    ),
    Sample(
        "ripley",
        tr_later("Ripley's data"),
        tr_later("Overlapping classes, 1,000 test points."),
        "B. Ripley (1994)",
        (Task.CLASSIFICATION,),
        ("x1", "x2"),
        "class",
        files=("ripley_train.csv", "ripley_test.csv"),
    ),
    Sample(
        "iris",
        tr_later("Iris"),
        tr_later("Three species, by their petals."),
        "E. Anderson, R. Fisher (1936)",
        _CLASSES,
        ("petal_length", "petal_width"),
        "species",
        0.3,
    ),
    Sample(
        "penguins",
        tr_later("Palmer penguins"),
        tr_later("Three species, by their bills."),
        tr_later("K. Gorman, Palmer Station LTER; Horst and Hill"),
        _CLASSES,
        ("bill_length_mm", "bill_depth_mm"),
        "species",
        0.3,
    ),
    Sample(
        "old_faithful",
        tr_later("Old Faithful"),
        tr_later("A geyser's short and long eruptions."),
        tr_later("Azzalini and Bowman (1990), Härdle (1991)"),
        (Task.CLUSTERING, Task.PROJECTION),
        ("eruptions", "waiting"),
    ),
    Sample(
        "hills",
        HILLS,
        tr_later("Five grades, to put in order."),
        tr_later("Graded by the height of two hills"),
        (Task.RANKING,),
        ("x₁", "x₂"),
        "grade",
        0.3,
        files=(),
    ),
    Sample(
        "digits",
        tr_later("Handwritten digits"),
        tr_later("5,000 pictures. Draw one yourself."),
        tr_later("MNIST: LeCun, Cortes and Burges (CC BY-SA 3.0)"),
        _CLASSES,
        y="label",
        test_share=0.2,
        files=("mnist_5k.csv.gz",),
        models=IMAGE_MODELS,
        referred_to=True,
    ),
    Sample(
        "mnist",
        tr_later("All of MNIST"),
        tr_later("60,000 digits, and 10,000 to test."),
        tr_later("MNIST: LeCun, Cortes and Burges (CC BY-SA 3.0)"),
        _CLASSES,
        files=("mnist/train-images-idx3-ubyte.gz", "mnist/t10k-images-idx3-ubyte.gz"),
        models=IMAGE_MODELS,
        referred_to=True,
    ),
    Sample(
        "photo",
        tr_later("Photograph"),
        tr_later("Redraw it with a few colours."),
        tr_later("danielbuechele on Flickr (CC BY 2.0)"),
        (Task.CLUSTERING,),
        files=("pagoda.jpg",),
        models=PHOTO_MODELS,
        referred_to=True,
    ),
    Sample(
        "promoters",
        tr_later("DNA promoters"),
        tr_later("Which strings switch a gene on?"),
        tr_later("Harley and Reynolds; Towell, Shavlik and Noordewier"),
        _OBJECTS,
        ("sequence",),
        "label",
        0.3,
    ),
    Sample(
        "spam",
        tr_later("Spam or not"),
        tr_later("Short messages. Type one yourself."),
        tr_later("Made-up messages, model-labelled"),
        _OBJECTS,
        ("message",),
        "label",
        0.3,
    ),
    Sample(
        "trees",
        tr_later("Parse trees"),
        tr_later("Sentences, by their structure."),
        tr_later("Drawn from a small grammar"),
        _OBJECTS,
        test_share=0.3,
        files=(),
    ),
    Sample(
        "mutag",
        tr_later("MUTAG molecules"),
        tr_later("Which graphs cause mutations?"),
        "Debnath et al. (1991)",
        _OBJECTS,
        test_share=0.3,
        files=("MUTAG",),
    ),
)
