"""The data sets that ship with the app."""

from dataclasses import dataclass, replace

from playground.core.dataset import Dataset
from playground.core.task import Task
from playground.engine import edits
from playground.engine.experiment import Experiment
from playground.files.importing import dataset_from
from playground.files.reading import read_table
from playground.files.resources import SAMPLE_DATA


@dataclass(frozen=True)
class Sample:
    name: str
    title: str
    credit: str
    tasks: tuple[Task, ...]  # those that it suits, its own first
    x: tuple[str, ...]
    y: str | None = None
    test_share: float = 0.0
    files: tuple[str, ...] = ()  # training and test file, if it is not just NAME.csv

    @property
    def paths(self) -> list[str]:
        return [str(SAMPLE_DATA / file) for file in self.files or (f"{self.name}.csv",)]

    def dataset(self) -> Dataset:
        train, *test = (read_table(SAMPLE_DATA / path) for path in self.paths)
        data = dataset_from(train, self.tasks[0], self.x, self.y, *test)
        return replace(data, name=self.title, credit=self.credit)

    def load(self, experiment: Experiment) -> Experiment:
        task = experiment.task if experiment.task in self.tasks else self.tasks[0]
        share = self.test_share if task.supervised else 0.0
        return edits.load(experiment, self.dataset(), task, share)


_CURVE, _CLASSES = (Task.REGRESSION,), (Task.CLASSIFICATION, Task.CLUSTERING)

SAMPLES = (
    Sample(
        "textbook_sine",
        "Textbook sine",
        "After C. Bishop, Pattern Recognition and Machine Learning",
        _CURVE,
        ("x",),
        "t",
    ),
    Sample(
        "motorcycle", "Motorcycle crash", "B. Silverman (1985)", _CURVE, ("times",), "accel", 0.3
    ),
    Sample("anscombe", "Anscombe's quartet", "F. Anscombe (1973)", _CURVE, ("x1",), "y1"),
    Sample(
        "ripley",
        "Ripley's data",
        "B. Ripley (1994)",
        (Task.CLASSIFICATION,),
        ("x1", "x2"),
        "class",
        files=("ripley_train.csv", "ripley_test.csv"),
    ),
    Sample(
        "iris",
        "Iris",
        "E. Anderson, R. Fisher (1936)",
        _CLASSES,
        ("petal_length", "petal_width"),
        "species",
        0.3,
    ),
    Sample(
        "penguins",
        "Palmer penguins",
        "K. Gorman, Palmer Station LTER; Horst and Hill",
        _CLASSES,
        ("bill_length_mm", "bill_depth_mm"),
        "species",
        0.3,
    ),
    Sample(
        "old_faithful",
        "Old Faithful",
        "Azzalini and Bowman (1990), Härdle (1991)",
        (Task.CLUSTERING,),
        ("eruptions", "waiting"),
    ),
)
