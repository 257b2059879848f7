"""The kinds of learning problem. Each with targets has its own measure of error."""

from enum import StrEnum

from playground.core.messages import tr, tr_later


class Task(StrEnum):
    REGRESSION = "regression"
    CLASSIFICATION = "classification"
    CLUSTERING = "clustering"
    PROJECTION = "projection"
    RANKING = "ranking"

    @property
    def label(self) -> str:
        return tr(_LABELS[self])

    @property
    def tab(self) -> "Task":
        """The task that it stands under in the window. One without a tab is chosen by its model."""
        return Task.REGRESSION if self is Task.RANKING else self

    @property
    def supervised(self) -> bool:
        return self.numeric or self is Task.CLASSIFICATION

    @property
    def numeric(self) -> bool:
        """Whether its targets and predictions are numbers."""
        return self in (Task.REGRESSION, Task.RANKING)

    @property
    def error_is_share(self) -> bool:
        """Whether its error lies between 0 and 1, and is shown in per cent."""
        return self in (Task.CLASSIFICATION, Task.RANKING)

    @property
    def is_spatial(self) -> bool:
        """Whether both axes of the canvas are inputs."""
        return self is not Task.REGRESSION


TABS = tuple(task for task in Task if task.tab is task)
_LABELS = {
    Task.REGRESSION: tr_later("Regression"),
    Task.CLASSIFICATION: tr_later("Classification"),
    Task.CLUSTERING: tr_later("Clustering"),
    Task.PROJECTION: tr_later("Projection"),
    Task.RANKING: tr_later("Ranking"),
}
