"""The kinds of learning problem."""

from enum import StrEnum

from playground.core.messages import tr


class Task(StrEnum):
    REGRESSION = "regression"
    CLASSIFICATION = "classification"
    CLUSTERING = "clustering"
    PROJECTION = "projection"

    @property
    def label(self) -> str:
        labels = tr("Regression"), tr("Classification"), tr("Clustering"), tr("Projection")
        return dict(zip(Task, labels, strict=True))[self]

    @property
    def supervised(self) -> bool:
        return self in (Task.REGRESSION, Task.CLASSIFICATION)

    @property
    def validated(self) -> bool:
        """Whether held-out error can choose between settings. More clusters always lower it."""
        return self.supervised

    @property
    def is_spatial(self) -> bool:
        """Whether both axes of the canvas are inputs."""
        return self is not Task.REGRESSION
